import asyncio
import functools
import json
import shutil
import stat

import pytest

from support.chrome import UsersChrome
from support.pages import article, cli, failure
from support.site import Response, redirect
from support.steps import go, ref, step
from support.waiting import eventually
from webken import Session
from webken.browsing.browsers import Browsers
from webken.browsing.chrome import installing
from webken.browsing.chrome.profile import ChromeProfile
from webken.browsing.profile import CdpError
from webken.faces.toolsets import pi_browser
from webken.model.caller import Caller


class Agent(Session):
    """A session whose user allows `origins` as `answer` says, and denies all else."""

    def __init__(self, *origins, answer="session+act", **options):
        def ask(question):
            self.asked.append(question)
            if not question.targets:
                return "yes" if "Run" in question.title and "steal" not in question.detail else "deny"
            return answer if question.targets[0].startswith(origins) else "deny"

        super().__init__(ask=ask, **options)
        self.asked = []

    async def __call__(self, *steps):
        return await self.browser(steps, profile="chrome")

    @property
    def link(self):
        return self.resources.shared(ChromeProfile).link

    @property
    def active_tab(self):
        return self.resources.shared(Browsers).of(self.resources.shared(ChromeProfile)).active

    async def tab(self):
        return (await self.link.request("tabs", name=self.resources.name))["tabs"][0]["id"]


@pytest.fixture
def page(site, chrome):
    return site.serve("/", article())


async def test_a_signed_in_page_is_read_and_its_cookie_is_not(chrome, site):
    cookie = {"name": "sid", "value": "a1b2c3d4e5f6g7h8", "url": site.origin, "path": "/inbox"}
    chrome.send("Storage.setCookies", cookies=[cookie])
    site["/inbox"] = lambda request: "<h1>Your inbox</h1>" if "a1b2" in request.headers.get("Cookie", "") else "Sign in"
    async with Agent(site.origin) as agent:
        assert "Your inbox" in (await agent(go(f"{site.origin}/inbox"))).text
        assert "a1b2" not in (await agent(step("evaluate", script="document.cookie"))).text
        assert (await failure(agent(step("get_cookies")))).code == "refused"
        for method in ("Network.getAllCookies", "Storage.getCookies", "Target.attachToTarget", "Fetch.enable"):
            with pytest.raises(CdpError, match="not allowed"):
                await agent.link.request("cdp", tab=await agent.tab(), method=method, params={})
        (socket,) = installing.socket_folder().glob("*.sock")
        assert (stat.S_IMODE(socket.stat().st_mode), stat.S_IMODE(socket.parent.stat().st_mode)) == (0o600, 0o700)
    assert not socket.exists()


async def test_sessions_cannot_see_or_touch_other_tabs(chrome, site, page):
    users_tab = chrome.in_worker(f"chrome.tabs.create({{url: '{site.origin}/own'}})")["id"]
    async with Agent(site.origin, name="api") as api, Agent(site.origin, name="docs") as docs:
        await asyncio.gather(api(go(f"{page}?api")), docs(go(f"{page}?docs")))
        listing = await api(step("list_tabs"))
        assert [tab["url"] for tab in listing.data.steps[0].value] == [f"{page}?api"]
        assert "other tabs are out of reach" in listing.text
        groups = chrome.groups()
        assert groups["webken · api"]["color"] != groups["webken · docs"]["color"]
        for tab in (users_tab, await docs.tab()):
            for op in ("cdp", "close", "front"):
                with pytest.raises(CdpError, match="not in your group"):
                    await api.link.request(op, tab=tab, method="Runtime.evaluate", params={"expression": "1"})

        dragged = await docs.tab()
        chrome.in_worker(f"chrome.tabs.group({{tabIds: {dragged}, groupId: {groups['webken · api']['id']}}})")
        assert len((await api(step("list_tabs"))).data.steps[0].value) == 2
        assert "harbour pilot" in (await api(step("switch_tab", index=1))).text
        assert (await failure(docs(step("get_text")))).code == "no_page"


async def test_a_group_is_renamed_ended_and_resumed(chrome, site, page):
    async with Agent(site.origin, id="resumable", name="first") as agent:
        await agent(go(page))
        agent.resources.name = "second"
        await agent(step("list_tabs"))
        assert "webken · second" in chrome.groups()
    await eventually(lambda: "webken · second (ended)" in chrome.groups())
    async with Agent(site.origin, id="resumable", name="second") as agent:
        assert "harbour pilot" in (await agent(step("get_text"))).text
        assert "webken · second" in chrome.groups()


async def test_every_face_needs_somebody_to_ask(chrome, site, page, monkeypatch):
    monkeypatch.setenv("WEBKEN_ALLOW_CHROME_READ", site.origin)
    async with Session() as web:
        assert "nobody can be asked" in (await failure(web.browser([go(page)], profile="chrome"))).message


async def test_reading_is_not_acting_and_a_script_is_asked_about_every_time(chrome, site, page):
    async with Agent(site.origin, answer="session") as agent:
        await agent(go(page), step("get_text"))
        assert {"session", "session+act"} <= set(agent.asked[0].choices)
        await agent(step("click", "h1"), step("evaluate", script="1"), step("evaluate", script="1"))
        assert [question.capability for question in agent.asked] == ["chrome-read", "chrome-act", None, None]
        assert (await failure(agent(step("evaluate", script="steal()")))).code == "declined"
        for script in ("1\n" * 21, "1" * 1501, "1\n\n\n2", "1\u202e", "1\u3164"):
            assert "not shown to the user" in (await failure(agent(step("evaluate", script=script)))).message
        assert (await failure(agent(go("file:///etc/hostname")))).code == "refused"


async def test_nothing_comes_from_an_unapproved_page(chrome, site, other_site):
    hidden = other_site.serve(
        "/private-path", "<title>Private title</title><script>console.error('Private log')</script>"
    )
    async with Agent(site.origin) as agent:
        said = [await failure(agent(go(site.serve("/away", redirect(hidden)))))]
        said += [await failure(agent(step(action))) for action in ("get_text", "screenshot", "get_console_logs")]
        listing = await agent(step("list_tabs"))
        back = await agent(go(site.serve("/", article())), step("get_console_logs"), step("get_network_logs", all=True))
    assert {error.code for error in said} == {"not_permitted"}
    assert "private" not in f"{said}{listing.text}{listing.data}{back.text}".lower()


async def test_a_background_tab_is_filmed_although_chrome_refuses_at_first(chrome, site, monkeypatch):
    send, refusals, filmed = ChromeProfile.send, [CdpError("Not attached to an active page")], asyncio.Event()

    async def refuse_once(self, tab, session, method, params):
        if method == "Page.startScreencast" and refusals:
            raise refusals.pop()
        reply = await send(self, tab, session, method, params)
        if method == "Page.startScreencast":
            filmed.set()
        return reply

    monkeypatch.setattr(ChromeProfile, "send", refuse_once)
    async with Agent(site.origin) as agent:
        await agent(go(site.serve("/", "Shop")))
        assert await asyncio.wait_for(filmed.wait(), 10)


async def test_an_unapproved_frame_is_left_out_and_masked(chrome, site, other_site):
    other_site["/"] = lambda request: f"<p style='color:{request.query['colour']}'>Private frame {request.query}"
    site["/"] = lambda request: (
        f"<iframe src='http://localhost:{other_site.port}/?colour={request.query['colour']}'></iframe>"
    )
    async with Agent(site.origin) as agent:
        # Chrome's debugging bar slides in, and changes the window's own height.
        await agent(step("set_viewport", width=400, height=300))
        red, blue = [await agent(go(f"{site.origin}/?colour={each}"), step("screenshot")) for each in ("red", "blue")]
    assert "Left out: this frame's site is not approved." in red.text
    assert "Private frame" not in red.text
    assert red.images == blue.images


async def test_a_dialog_is_reported_and_left_for_the_user(chrome, site):
    url = site.serve("/", "<button onclick=\"this.after(confirm('Sure?') ? 'Agreed' : 'Refused')\">Go</button>")
    async with Agent(site.origin) as agent:
        await agent(go(url))
        user = chrome.attach(url)
        chrome.send("Page.enable", user)
        error = await failure(agent(step("click", "button")))
        assert (error.code, error.quote.text) == ("dialog_open", "Sure?")
        chrome.send("Page.handleJavaScriptDialog", user, accept=True)
        await eventually(lambda: not agent.active_tab.has_dialog)
        assert "Agreed" in (await agent(step("get_text"))).text


async def test_the_overlay_is_out_of_reach_and_its_button_stops_the_agent(chrome, site):
    url = site.serve(
        "/", "<button style='position:fixed;bottom:20px;left:45%;width:10%' onclick='this.remove()'>Under</button>"
    )
    overlay = "document.querySelector('webken-overlay')"
    async with Agent(site.origin) as agent:
        await agent(step("set_viewport", width=700, height=300), go(url), step("click", "text=Under"))
        await eventually(lambda: chrome.evaluate(url, f"!!{overlay}"))
        assert chrome.evaluate(url, f"[{overlay}.shadowRoot, {overlay}.click(), window.overlay]") == [None] * 3
        shown = await agent(step("screenshot"), step("get_content"))
        assert "webken" not in shown.data.steps[1].text

        waiting = asyncio.ensure_future(failure(agent(step("wait_for", text="never"))))
        await asyncio.sleep(0.5)
        user, spot = chrome.attach(url), {"x": chrome.evaluate(url, "innerWidth / 2"), "y": 30, "clickCount": 1}
        for kind in ("mousePressed", "mouseReleased"):
            chrome.send("Input.dispatchMouseEvent", user, type=kind, button="left", **spot)
        assert (await waiting).code == "stopped"
        await eventually(lambda: not chrome.evaluate(url, f"!!{overlay}"))
        assert (await agent(go(site.serve("/blank", " ")), step("screenshot"))).images == shown.images


async def test_cancel_takes_control_from_every_session_until_the_icon_is_clicked(chrome, site, page):
    async with Agent(site.origin) as agent, Agent(site.origin) as other:
        await agent(go(page))
        chrome.in_worker(f"chrome.debugger.onDetach.dispatch({{tabId: {await agent.tab()}}}, 'canceled_by_user')")
        for each in (agent, other):
            assert (await failure(each(go(page)))).code == "cancelled_by_user"
        chrome.in_worker("chrome.action.onClicked.dispatch({})")
        assert "harbour pilot" in (await agent(step("get_text"))).text


async def test_messages_of_over_a_megabyte_pass_both_ways(chrome, site):
    async with Agent(site.origin) as agent:
        text = '"é\\' * 400_000
        url = site.serve("/", "<input oninput='window.kept = (window.kept ?? ``) + event.data; this.remove()'>")
        result = await agent(go(url), step("type", "input", text=text), step("evaluate", script="kept"))
    assert result.data.steps[2].value == text


async def test_a_killed_host_and_a_restarted_worker_recover(chrome, site, page):
    async with Agent(site.origin) as agent:
        await agent(go(page))
        begin = step("evaluate", script="void fetch('/begun')")
        waiting = asyncio.ensure_future(failure(agent(begin, step("wait_for", text="never"))))
        await eventually(lambda: "/begun" in site.paths)
        chrome.host().kill()
        assert "The link to Chrome broke" in (await waiting).message
        assert "harbour pilot" in (await agent(step("get_text"))).text

        host, user = chrome.host(), chrome.attach("about:blank")
        chrome.send("ServiceWorker.enable", user)
        chrome.send("ServiceWorker.stopAllWorkers", user)
        await eventually(lambda: not host.is_running() and not agent.link.browser)
        chrome.send("Target.createTarget", url=f"{site.origin}/wakes-the-worker")
        await eventually(chrome.host)
        result = await agent(step("get_text"))
    assert "The link to Chrome broke" in result.text
    assert "harbour pilot" in result.text


async def test_a_session_stays_with_the_first_browser_that_reached_it(chrome, site, page, tmp_path):
    async with Agent(site.origin) as agent:
        await agent(go(page))
        with await asyncio.to_thread(UsersChrome, tmp_path / "second") as second:
            await asyncio.sleep(0.5)
            await agent(step("new_tab", url=page))
            assert second.groups() == {}


async def test_pi_browsers_own_actions(chrome, site):
    url = site.serve("/", "<form><input name=q aria-label=Query></form>")
    async with Session() as web:
        call = functools.partial(pi_browser_call, web)
        field = int(ref(await call("navigate", url=url), "textbox")[1:])
        await call("navigate", url=url, newTab=True)
        await call("type", ref=field, text="tides", tabId=0)
        await call("keys", keys="Enter")
        assert "?q=tides 200" in (await call("network")).text
        assert f"0 (active): {url}?q=tides" in (await call("tabs")).text


async def allow_all(question):
    return "session+act" if question.targets else "yes"


def pi_browser_call(web, action, **fields):
    return pi_browser.browser.run(web, {"action": action, **fields}, Caller(ask=allow_all))


@pytest.mark.parametrize(
    "field", ["<textarea id=box>Hi </textarea>", "<div id=box role=textbox contenteditable>Hi&nbsp;</div>"]
)
async def test_pi_browser_types_at_the_cursor_and_presses_neither_enter_nor_tab(chrome, site, field):
    chat = """<button>Send</button><script>
        const pressed = [];
        box.addEventListener("keydown", ({key}) => ["Enter", "Tab"].includes(key) && pressed.push(key));
        box.onfocus = () =>
            box.setSelectionRange ? box.setSelectionRange(2, 2) : getSelection().collapse(box.firstChild, 2);
        box.focus();
    </script>"""
    async with Session() as web:
        box = int(ref(await pi_browser_call(web, "navigate", url=site.serve("/", field + chat)), "textbox")[1:])
        await pi_browser_call(web, "type", ref=box, text=",one\ntwo\tthree\nfour")
        code = "`${pressed.length} keys; ${(box.value ?? box.innerText).split(/\\s+/).join('|')}`"
        assert "0 keys; Hi,one|two|three|four|" in (await pi_browser_call(web, "eval", code=code)).text


async def test_pi_browsers_tab_ids_outlast_a_closed_tab_and_a_reload(chrome, site):
    first, second, third = (site.serve(f"/{name}", f"<h1>Page {name}</h1>") for name in ("one", "two", "three"))
    async with Agent(site.origin, id="reloaded") as agent:
        await agent(go(first), step("new_tab", url=second), step("new_tab", url=third), step("close_tab", index=0))
    async with Session(id="reloaded") as web:
        assert "Page two" in (await pi_browser_call(web, "read", tabId=1)).text
        assert "Page three" in (await pi_browser_call(web, "read", tabId=2)).text
        await failure(pi_browser_call(web, "read", tabId=0))


async def test_a_stale_extension_is_named(site, tmp_path):
    stale = shutil.copytree(installing.EXTENSION, tmp_path / "extension")
    (stale / "manifest.json").write_text(json.dumps(installing.extension_manifest() | {"version": "0.1"}))
    with UsersChrome(tmp_path / "profile", extension=stale):
        async with Agent(site.origin) as agent:
            assert "reload webken" in (await failure(agent(go(site.origin)))).remedy


def test_the_command_tests_each_link(chrome):
    done = cli("chrome", "--user-data-dir", chrome.folder)
    assert (done.returncode, done.stdout.count("\nok  ")) == (0, 3)


def test_the_command_installs_names_the_broken_link_and_uninstalls(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    assert "No browser's user data folder" in cli("chrome").stderr
    brave = tmp_path / ".config/BraveSoftware/Brave-Browser"
    brave.mkdir(parents=True)
    done = cli("chrome")
    assert (done.returncode, done.stdout.count("\nok  ")) == (1, 2)
    assert f"Load unpacked (or reload): {installing.EXTENSION}" in done.stderr
    assert cli("chrome", "uninstall").returncode == 0
    assert not list(brave.rglob("*.json"))


async def test_a_frame_is_asked_about_when_named_and_its_warnings_are_kept_out_until_then(chrome, site, other_site):
    other_site["/"] = Response(
        "<p>Inner text<script>1</script>", headers={"Content-Security-Policy": "script-src inner.test"}
    )
    url = site.serve("/", f"<iframe src={other_site.origin}></iframe>")
    async with Agent(site.origin, other_site.origin) as agent:
        assert "inner" not in (await agent(go(url), step("get_console_logs"))).text.lower()
        assert "Inner text" in (await agent(step("get_text", frame="iframe"))).text
    assert agent.asked[1].targets == (f"{other_site.origin}/",)


async def test_stop_works_over_a_modal_dialog(chrome, site):
    url = site.serve("/modal", "<dialog id=d style='translate:9px'>Sure?</dialog><script>d.showModal()</script>")
    async with Agent(site.origin) as agent:
        await agent(step("set_viewport", width=700, height=300), go(url))
        waiting = asyncio.ensure_future(failure(agent(step("wait_for", text="never", timeout=10))))
        await eventually(lambda: chrome.evaluate(url, "!!d.querySelector('webken-overlay')"))
        user = chrome.attach(url)
        for kind in ("mousePressed", "mouseReleased"):
            chrome.send("Input.dispatchMouseEvent", user, type=kind, button="left", x=350, y=270, clickCount=1)
        assert (await waiting).code == "stopped"
