"""Nothing that a public page or server starts reaches a private address, even a granted one."""

import pytest

from support.pages import article, failure
from support.site import Response, redirect
from support.steps import go, step
from webken import Session

NO_REFERRER = "<meta name=referrer content=no-referrer>"
SCRIPT = "text/javascript"
NAVIGATIONS = {
    "form": "<form method=post action=URL></form><script>document.forms[0].submit()</script>",
    "location": "<script>location = 'URL'</script>",
    "refresh": "<meta http-equiv=refresh content='0; URL'>",
    "302": "<script>location = '/redirect?to=URL'</script>",
}
WITHOUT_LEAVING = """<img src=URL/img><script src=URL/script></script><iframe src=URL/frame></iframe>
<iframe name=f></iframe><form method=post target=f action=URL/form></form><link rel=prefetch href=URL/prefetch>
<script type=speculationrules>{"prefetch": [{"urls": ["URL/early"]}], "prerender": [{"urls": ["URL/early"]}]}</script>
<button id=popup onclick="window.open('URL/popup')">1</button> <a id=apart href=URL/apart target=_blank>2</a>
<button id=blank onclick="const w = window.open(); w.fetch('URL/blank').finally(() => w.close())">3</button>
<button id=top onclick="top.location = 'URL/top'">4</button>
<script>document.forms[0].submit(); navigator.sendBeacon('URL/b')
const end = (each) => new Promise((done) => { each.onerror = each.onmessage = (each.port ?? {}).onmessage = done })
Promise.allSettled([fetch('URL/fetch'), fetch('/redirect?to=URL/hop'), end(new WebSocket('ws' + 'URL/socket'.slice(4))),
  end(new Worker('/worker.js')), end(new SharedWorker('/worker.js'))]).then(() => document.body.append('All tried'))
</script>"""
WORKER = """const socket = new Promise((done) => { new WebSocket('ws' + 'URL/ws'.slice(4)).onerror = done })
const tried = Promise.allSettled([fetch('URL/w'), socket])
tried.then(() => self.postMessage?.(1)); self.onconnect = ({ports}) => tried.then(() => ports[0].postMessage(1))"""


@pytest.fixture
def public(internet, site):
    server = internet.host("port.test")
    server["/redirect"] = lambda request: redirect(request.query["to"], 307)
    server["/worker.js"] = Response(WORKER.replace("URL", site.origin), 200, SCRIPT)
    return server


@pytest.fixture
async def granted(internet, site):
    """A session whose user has granted `site`, and answers prompts with `granted.answer`."""
    async with Session(allow=[site.origin], network=internet.network(), ask=lambda _: web.answer) as web:
        web.answer = None
        yield web


async def test_no_navigation_from_a_public_page_arrives(granted, public, site):
    for name, html in NAVIGATIONS.items():
        url = public.serve(f"/{name}", article() + html.replace("URL", f"{site.origin}/reset"))
        result = await granted.browser([go(url), step("wait_for", text="harbour pilot"), step("get_network_logs")])
        assert result.data.status.url == url
        assert "harbour pilot" in (await granted.fetch(url, via="render")).text
    assert (
        "public page may not reach"
        in (await failure(granted.browser([go(f"{public.origin}/redirect?to={site.origin}")]))).message
    )
    assert site.connections == 0


async def test_a_public_frame_in_a_private_page_reaches_nothing_private(granted, public, site):
    inner = public.serve("/", NO_REFERRER + WITHOUT_LEAVING.replace("URL", site.origin))
    site["/own"] = "Answered"
    page = f"{NO_REFERRER}<link rel=icon href=data:,><iframe width=900 height=500 src={inner}></iframe>"
    await granted.browser(
        [go(site.serve("/", page + "<img src=https://port.test/redirect?to=" + site.origin + "/via>"))]
    )
    await granted.browser([step("wait_for", text="All tried", frame="iframe")])
    for button in ("#popup", "#apart", "#blank", "#top"):
        result = await granted.browser([step("switch_tab", index=0), step("click", button, frame="iframe")])
        assert not result.failed, result.text
    assert site.paths == ["/"]
    own = await granted.browser([step("switch_tab", index=0), step("evaluate", script="(await fetch('/own')).text()")])
    assert own.data.steps[1].value == "Answered"


async def test_a_public_tab_beside_a_private_one_reaches_nothing_private(granted, internet, site):
    public = internet.host("plain.test", scheme="http")
    page = public.serve("/", WITHOUT_LEAVING.replace("URL", site.origin))
    await granted.browser([go(site.serve("/", "<link rel=icon href=data:,>App")), step("new_tab", url=page)])
    await granted.browser([step("wait_for", text="All tried")])
    assert site.paths == ["/"]


async def test_a_public_name_of_the_same_site_is_still_public(internet, monkeypatch):
    monkeypatch.setenv("WEBKEN_ALLOW_PRIVATE", "wiki.port.test")
    wiki, public = internet.host("wiki.port.test", address="10.0.0.5"), internet.host("www.port.test")
    public["/"] = f"<script>fetch('{wiki.origin}/reset').catch(() => document.body.append('Refused'))</script><body>"
    async with Session(network=internet.network()) as web:
        page = wiki.serve("/", f"<iframe src={public.origin}></iframe>")
        assert not (await web.browser([go(page), step("wait_for", text="Refused", frame="iframe")])).failed
    assert "/reset" not in wiki.paths


async def test_a_private_service_worker_does_not_carry_a_public_form(granted, public, site):
    site["/sw.js"] = Response("onfetch = (event) => event.respondWith(fetch(event.request))", 200, SCRIPT)
    site["/"] = "<script>navigator.serviceWorker.register('/sw.js')</script>App"
    await granted.browser([go(site.origin), step("evaluate", script="(await navigator.serviceWorker.ready).scope")])
    await granted.browser([go(public.serve("/", NAVIGATIONS["form"].replace("URL", f"{site.origin}/reset")))])
    assert "/reset" not in site.paths


async def test_a_private_page_works_beside_a_public_one(granted, public, site):
    site.fallback = lambda request: f"<p>Reached {request.method} {request.path}"
    page = site.serve(
        "/",
        f"""{NO_REFERRER}<iframe src={public.serve("/", "Advert")}></iframe><a id=link href=/link>1</a>
        <form method=post action=/post><button id=post>2</button></form><a id=tab href=/tab target=_blank>3</a>
        <form action=/get target=_blank><input name=q value=a><button id=get>4</button></form>""",
    )
    for name in ("link", "post", "tab", "get"):
        assert f" /{name}" in (await granted.browser([go(page), step("click", f"#{name}")])).text
    assert "Reached" in (await granted.browser([go(page), step("go_back"), step("reload")])).text


async def test_a_sign_in_returns_by_get_and_asks_before_a_post(granted, public, site):
    site["/login"] = redirect(f"{public.origin}/provider")
    site["/callback"] = redirect("/home", 303)
    site["/home"] = "Signed in"
    public["/provider"] = f"""<a href=/redirect?to={site.origin}/callback>By GET</a>
        <form method=post action={site.origin}/callback><button>By POST</button></form>"""
    start = go(f"{site.origin}/login")
    assert "Signed in" in (await granted.browser([start, step("click", "a")])).text

    site.requests.clear()
    refused = await granted.browser([start, step("click", "button"), step("get_network_logs")])
    assert "only if the user confirms" in refused.text
    await granted.browser([go(f"{public.origin}/provider"), step("click", "a")])
    assert "/callback" not in site.paths

    granted.answer = "yes"
    assert not (await granted.browser([start, step("click", "button"), step("wait_for", text="Signed in")])).failed


@pytest.mark.parametrize("rule, is_open", [("ALLOW", True), ("DENY", False), ("ALLOW_PATH", False)])
async def test_a_websocket_is_refused_where_a_rule_depends_on_the_path(site, monkeypatch, rule, is_open):
    monkeypatch.setenv("WEBKEN_ALLOW", f"{site.origin}/app" if rule == "ALLOW_PATH" else site.origin)
    monkeypatch.setenv("WEBKEN_DENY", f"{site.origin}/admin" if rule == "DENY" else "")
    script = "new Promise((done) => { new WebSocket(`ws://${location.host}/PATH`).onclose = done })"
    sockets = [step("evaluate", script=script.replace("PATH", path)) for path in ("app/live", "admin/live")]
    async with Session() as web:
        assert not (await web.browser([go(site.serve("/app", "App")), *sockets])).failed
    assert [path for path in site.paths if path.endswith("/live")] == (["/app/live", "/admin/live"] if is_open else [])


async def test_the_browser_trusts_ca_file_and_still_checks_names(online, internet, monkeypatch):
    good, wrong = internet.host("port.test"), internet.host("wrong.test", certificate_for="other.test")
    assert "harbour pilot" in (await online.browser([go(good.serve("/", article()))])).text
    assert (await failure(online.browser([go(wrong.origin)]))).code == "tls"
    monkeypatch.delenv("WEBKEN_CA_FILE")
    assert (await failure(online.browser([go(good.origin)]))).code == "tls"


async def test_a_tab_is_not_redirected_down_to_http(granted, public, internet):
    plain = internet.host("plain.test", scheme="http")
    error = await failure(granted.browser([go(f"{public.origin}/redirect?to={plain.origin}")]))
    assert "a downgrade to plain HTTP" in error.message
    assert plain.requests == []


async def test_a_page_that_only_submits_a_form_to_a_private_address_is_reported_as_that(granted, public, site):
    error = await failure(granted.fetch(public.serve("/", NAVIGATIONS["form"].replace("URL", site.origin))))
    assert "public page may not reach" in error.message
    assert site.connections == 0
