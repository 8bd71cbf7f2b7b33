"""Every action, in both profiles."""

import threading
import time
from pathlib import Path

import pytest

from support.pages import failure, quoted
from support.site import Response, redirect
from support.steps import go, picture_size, ref, step
from support.waiting import eventually
from webken.browsing.running_step import Run

SIGNUP = """<h1>Create account</h1><form id=f><label>Name <input></label> <label>Password <input type=password></label>
<label><input type=checkbox> Accept terms</label> <button>Sign up</button></form><p id=s></p>
<script>f.onsubmit = async (event) => { event.preventDefault(); const reply = await fetch("/api?token=abc123");
console.error("signup failed"); s.textContent = "Server error " + reply.status }</script>"""


async def test_a_journey_returns_what_changed_with_new_errors(run, site):
    site["/api"] = lambda _: time.sleep(0.1) or Response("", 500)
    page = await run.open(SIGNUP)
    assert "# Create account" in page.text
    result = await run(
        step("type", ref(page, 'textbox "Name"'), text="Ada"),
        step("type", "label=Password", text="correct horse"),
        step("click", "label=Accept terms"),
        step("click", "role=button[name='Sign up']"),
    )
    assert "Server error 500" in result.text
    assert "failed: GET /api?token=REDACTED 500" in result.text
    assert "Create account" not in result.text
    logs = await run(step("get_console_logs"), step("get_content"), step("evaluate", script="f[1].value"))
    assert "signup failed" in logs.text
    assert "correct horse" not in f"{result.text}{result.data}{logs.text}{logs.data}"


@pytest.mark.parametrize("app", ["react.jsx", "vue.js", "shoelace.js"])
async def test_real_frameworks(run, site, bundle, app):
    site["/app.js"] = Response(
        (bundle(app) / Path(app).with_suffix(".js")).read_bytes(), content_type="text/javascript"
    )
    await run.open("<div id=app></div><script src=/app.js></script>")
    result = await run(
        step("type", "role=textbox[name='Name']", text="Ada"), step("select_option", "role=combobox", values="Pro")
    )
    assert "ADA is on Pro" in result.text


async def test_targets_that_cannot_be_used_say_why(run):
    page = await run.open("""<button id=a onclick="this.remove()">Go</button><button>Go</button>
        <button disabled>Pay</button><p><button style="position:fixed;top:200px">Buy</button>
        <div style="position:fixed;top:150px;left:0;width:100%;height:150px;background:#eee">Cookie notice</div>""")
    ambiguous = await failure(run(step("click", "text=Go")))
    assert (ambiguous.code, len(ambiguous.quote.text.splitlines())) == ("ambiguous_selector", 2)
    covered = await failure(run(step("click", "text=Buy", timeout=0.3)))
    assert "Cookie notice" in covered.quote.text
    assert "is disabled" in (await failure(run(step("click", "text=Pay", timeout=0.3)))).message
    assert (await failure(run(step("click", "[[")))).code == "bad_selector"

    first = ref(page, 'button "Go"')
    result = await run(step("click", first), step("click", first), step("reload"))
    assert result.failed
    assert [each.ok for each in result.data.steps] == [True, False]
    assert "Step 3 did not run" in result.text
    assert f"The ref {first} is stale" in result.text


async def test_an_action_waits_for_its_target_but_not_for_a_long_poll(run, site, stop_waiting):
    site["/poll"] = lambda _: site.closing.wait()
    await run.open("""<button id=b disabled onclick="fetch('/poll'); this.textContent = 'Polling'">Start</button>
        <script>setTimeout(() => b.disabled = false, 900)</script>""")
    stop_waiting()
    result = await run(step("click", "#b", timeout=30))
    assert "Polling" in result.text
    assert "awaiting a request" in result.text


async def test_keys_hover_editors_and_elements_with_no_role(run):
    page = await run.open("""<style>#menu p {display:none} #menu:hover p {display:block}</style>
        <div id=menu>Menu<p>Settings</div><div id=editor contenteditable>old</div><input id=q><div id=tile>Tile</div>
        <script>q.onkeydown = (event) => { if (event.isTrusted && event.key == "Enter") q.after("Sent " + q.value) }
        tile.addEventListener("click", () => tile.textContent = "Chosen")</script>""")
    assert "Settings" in (await run(step("hover", "#menu"))).text
    assert "Chosen" in (await run(step("click", ref(page, 'clickable "Tile"')))).text
    assert "Sent hi" in (await run(step("type", "#q", text="hi", mode="press"), step("press", key="Enter"))).text
    assert quoted((await run(step("type", "#editor", text="new"), step("get_text", "#editor"))).text)[-1] == "new"


async def test_a_click_never_lands_on_what_slid_under_the_mouse(run, monkeypatch):
    await run.open("""<div id=late hidden><button onmousedown="log.append('Removed')">Remove</button></div>
        <div><button id=keep onclick="log.append('Kept')">Keep</button></div><p id=log></p>""")
    send_input = Run.send_input

    async def shift_first(self, tab, *commands):
        await tab.send("Runtime.evaluate", expression="late.hidden = false")
        await send_input(self, tab, *commands)

    monkeypatch.setattr(Run, "send_input", shift_first)
    assert quoted((await run(step("click", "#keep"), step("get_text", "#log"))).text)[-1] == "Kept"


async def test_a_hover_follows_an_element_that_a_closing_menu_moves(run):
    await run.open("""<style>p {display:none; height:100px} div:hover p {display:block}</style>
        <div id=file>File<p>Open</div><div id=edit>Edit<p style="height:20px">Undo</div>""")
    await run(step("hover", "#file"))
    assert "Undo" in (await run(step("hover", "#edit"))).text


async def test_scroll_drag_and_upload(run, tmp_path):
    (tmp_path / "notes.txt").write_text("five!")
    await run.open("""<p id=card draggable=true>Card</p>
        <p id=bin style="height:60px" ondragover="event.preventDefault()"
        ondrop="this.textContent = 'Dropped'">Bin</p><input type=file onchange="this.after('Size ' + files[0].size)">
        <div style="height:5000px"></div>""")
    assert "Dropped" in (await run(step("drag", "#card", target_selector="#bin"))).text
    assert "Size 5" in (await run(step("upload_file", "input", files=["notes.txt"]))).text
    assert (await run(step("scroll", delta_y=300))).data.steps[0].value["y"] == 300


async def test_a_cross_site_frame(run, site, other_site):
    other_site["/"] = "<button onclick=\"this.textContent = 'Paid'\">Pay</button>"
    inner = f"http://localhost:{other_site.port}/"
    await run(go(inner))
    page = await run.open(f"<h1>Shop</h1><iframe src='{inner}'></iframe>")
    assert "Paid" in (await run(step("click", ref(page, 'button "Pay"')))).text
    assert quoted((await run(step("get_text", frame="iframe"))).text) == ["Paid"]


async def test_long_pages_are_budgeted_continued_scoped_and_searched(run):
    rows = "".join(f"<tr id=r{number}><td>Row {number}<td><a href=/{number}>Open</a>" for number in range(400))
    page = await run.open(f"<h2>Ledger</h2><table>{rows}</table>", max_chars=2000)
    assert len(page.text) <= 2000
    offset = int(page.text.rpartition('"offset":')[2].partition("}")[0])
    following = await run(step("get_accessibility_snapshot", offset=offset), max_chars=2000)
    assert page.data.steps[0].text[offset:].startswith(quoted(following.text)[0])
    assert len(quoted((await run(step("find", text="row 399"))).text)[0].splitlines()) == 2
    assert quoted((await run(step("get_accessibility_snapshot", "#r7"))).text)[0].startswith("Row 7 |")
    assert "| Row 1 | [Open](" in (await run(step("get_markdown"))).text


async def test_screenshots_stay_small_and_keep_the_original(run):
    await run.open("<p id=a style='width:120px;height:40px'>A</p><div style='height:9000px'>Tall</div>")
    result = await run(step("set_viewport", width=390, height=844), step("screenshot", full_page=True))
    assert all(max(picture_size(image.data)) < 2000 for image in result.images)
    assert picture_size(Path(result.data.steps[1].files[0]).read_bytes())[1] > 9000
    assert picture_size((await run(step("screenshot", "#a"))).images[0].data) == (120, 40)


async def test_history_tabs_and_logs_that_outlive_a_page(run, site):
    site["/next"] = "<h1>Next page</h1>"
    await run.open("<a href=/next>Next</a> <a href=/next target=_blank>Popup</a><img src=/missing.png>")
    assert "Next page" in (await run(step("click", "text=Next"))).text
    assert "missing.png 404" in (await run(step("get_network_logs"))).text
    assert "Popup" in (await run(step("go_back"))).text
    assert "Next page" in (await run(step("go_forward"))).text
    assert "/next 200" in (await run(step("reload"), step("get_network_logs", all=True))).text

    result = await run(step("go_back"), step("click", "text=Popup"), step("list_tabs"))
    assert [tab["active"] for tab in result.data.steps[-1].value] == [False, True]
    assert "Popup" in (await run(step("close_tab"), step("switch_tab", index=0))).text
    assert "Next page" in (await run(step("new_tab", url=f"{site.origin}/next"))).text


async def test_evaluate_and_wait_for(run):
    await run.open("<script>setTimeout(() => document.body.append('Ready now'), 900)</script><p>Waiting")
    assert "Ready now" in (await run(step("wait_for", text="Ready now"))).text
    assert (await run(step("evaluate", script="Promise.resolve({a: [1]})"))).data.steps[0].value == {"a": [1]}
    for script in ("() => 3", "return 3"):
        assert (await run(step("evaluate", script=script))).data.steps[0].value == 3
    assert "nope" in (await failure(run(step("evaluate", script="nope()")))).quote.text
    assert (await failure(run(step("evaluate", script="while (true);", timeout=0.5)))).code == "timeout"
    assert (await run(step("evaluate", script="1 + 1"))).data.steps[0].value == 2


async def test_a_server_that_is_down(run, closed_port):
    assert (await failure(run(go(f"http://127.0.0.1:{closed_port}")))).code == "connection_refused"


async def test_a_password_is_masked_in_any_spelling_even_if_it_was_filled_in_for_us(run):
    form = "<form action=/login><input name=a type=password value=autofilled99><input name=b type=password><button>Go"
    result = await run.open(form, step("type", "[name=b]", text="Tr0ub4 dor&3*!"), step("click", "button"))
    assert "/login?a=[hidden]&b=[hidden]" in result.data.status.url
    assert all(secret not in f"{result.text}{result.data}" for secret in ("autofilled", "Tr0ub4"))


async def test_a_function_that_a_script_only_returns_is_not_run(run):
    await run.open("<p>Kept<script>function wipe() { document.body.remove() }</script>")
    result = await run(step("evaluate", script="window.wipe"), step("get_text"))
    assert quoted(result.text) == ["function wipe() { document.body.remove() }", "Kept"]


async def test_a_slow_form_is_not_cancelled_or_sent_twice(run, site, monkeypatch):
    answer = threading.Event()
    site["/pay"] = lambda _: answer.wait() and "<p>Paid"
    await run.open("<form method=post action=/pay><button>Pay")
    send_input = Run.send_input

    async def send_and_await_arrival(self, tab, *commands):
        await send_input(self, tab, *commands)
        await eventually(lambda: "/pay" in site.paths)

    # The step's time runs out when the server has the form, and no sooner.
    with monkeypatch.context() as patch:
        patch.setattr(Run, "send_input", send_and_await_arrival)
        patch.setattr(Run, "remaining", property(lambda _: 0 if "/pay" in site.paths else 1))
        assert "do not repeat it" in (await failure(run(step("click", "button")))).message
    answer.set()
    assert "Paid" in (await run(step("wait_for", text="Paid"))).text


async def test_an_inner_pane_and_an_empty_error_page(run, site):
    result = await run.open(
        "<div style='height:200px;overflow:auto'><p style='height:5000px;margin:0'>", step("scroll", "div", delta_y=900)
    )
    assert "The pane shows 900-1100 of 5000 pixels." in result.text
    assert "HTTP 500" in (await run(go(site.serve("/broken", Response("", 500))))).text


async def test_half_of_an_emoji_is_replaced(run, monkeypatch):
    monkeypatch.setenv("EXA_API_KEY", "a-key-that-is-masked")
    html = "<p id=p></p><script>p.textContent = 'Day \\ud83d'</script>"
    result = await run.open(html, step("evaluate", script="[p.textContent, '\\\\ud83d', '😀']"))
    assert result.data.steps[1].value == ["Day \ufffd", "\\ud83d", "😀"]


async def test_the_log_has_each_hop_of_a_redirect_and_no_header_or_body(run, site):
    site["/old"] = redirect(site.serve("/new", "moved"))
    script = (
        "fetch('/old', {method: 'POST', headers: {Authorization: 'Bearer tok-1'}, body: 'key=tok-2'}).then(() => 1)"
    )
    result = await run.open("<p>App", step("evaluate", script=script), step("get_network_logs", all=True))
    assert "302" in result.text and f"{site.origin}/new" in result.text
    assert "tok-" not in result.text
