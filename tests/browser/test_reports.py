"""A step waits for what it started, and its report claims no more than was seen."""

import asyncio
import base64
import hashlib
import threading
import time
from pathlib import Path

import pytest

from support.pages import failure
from support.site import Response, redirect
from support.steps import go, picture_size, step
from webken import Session
from webken.browsing import sockets
from webken.browsing.actions import navigation

TESTS = Path(__file__).parents[1]


@pytest.fixture
async def slow_echo():
    """The port of a WebSocket server that repeats each short message after a while."""

    async def serve(reader, writer):
        key = (await reader.readuntil(b"\r\n\r\n")).partition(b"Sec-WebSocket-Key: ")[2].split()[0]
        accept = base64.b64encode(hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest())
        writer.write(b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n")
        writer.write(b"Sec-WebSocket-Accept: " + accept + b"\r\n\r\n")
        while len(frame := await reader.read(200)) > 6 and frame[0] == 0x81:
            await asyncio.sleep(0.4)
            writer.write(
                bytes([0x81, len(frame) - 6, *(byte ^ frame[2 + at % 4] for at, byte in enumerate(frame[6:]))])
            )
        writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1")
    yield server.sockets[0].getsockname()[1]
    server.close()


async def test_a_step_waits_for_its_socket_debounce_and_timer_but_not_for_a_worker(site, slow_echo):
    site["/worker.js"] = Response("onconnect = () => {}", content_type="text/javascript")
    site["/found"] = "Found it"
    site["/"] = f"""<button id=ask onclick="socket.send('Answer')">Ask</button><p id=out></p>
        <button id=late onclick="setTimeout(() => out.textContent = 'Late', 1200)">Later</button>
        <input oninput="clearTimeout(window.timer); timer = setTimeout(search, 800)"><script>
        new SharedWorker("/worker.js").port.start(); socket = new WebSocket("ws://127.0.0.1:{slow_echo}")
        socket.onopen = () => socket.send("Hello"); socket.onmessage = (event) => out.textContent = event.data
        search = async () => out.textContent = await (await fetch("/found")).text()</script>"""
    async with Session(allow=[site.origin, f"http://127.0.0.1:{slow_echo}"]) as web:
        steps = [go(site.origin), step("click", "#ask"), step("type", "input", text="a"), step("click", "#late")]
        for each, expected in zip(steps, ("Hello", "+ Answer", "+ Found it", "+ Late"), strict=True):
            text = (await web.browser([each])).text
            assert expected in text
            assert "wait_for" not in text


async def test_a_page_that_its_server_draws_is_awaited_past_its_toolbar(site, slow_echo):
    site["/"] = f"""<a href=#out style="position:absolute;left:-999px">Skip</a>
        <header><button>Deploy</button></header><p id=out></p><script>
        socket = new WebSocket("ws://127.0.0.1:{slow_echo}"); socket.onopen = () => socket.send("Run")
        socket.onmessage = () => setTimeout(() => out.textContent = "Drawn", 1500)</script>"""
    async with Session(allow=[site.origin, f"http://127.0.0.1:{slow_echo}"]) as web:
        assert "Drawn" in (await web.browser([go(site.origin)])).text


async def test_a_terminal_is_awaited_until_it_shows_its_prompt(site, slow_echo):
    for path in ("lib/xterm.js", "css/xterm.css"):
        body = (TESTS / "node_modules/@xterm/xterm" / path).read_bytes()
        site[f"/{path}"] = Response(body, content_type="text/css" if path.endswith("css") else "text/javascript")
    site["/"] = f"""<link rel=stylesheet href=/css/xterm.css><script src=/lib/xterm.js></script>
        <button onclick="start()">Open</button><div id=shell></div><script>function start() {{
          terminal = new Terminal({{rows: 3}}); terminal.open(shell); terminal.focus()
          socket = new WebSocket("ws://127.0.0.1:{slow_echo}")
          socket.onopen = () => {{ tick = setInterval(() => {{ clearInterval(tick); socket.send("ada$") }}, 700) }}
          socket.onmessage = (event) => terminal.write(event.data)
        }}</script>"""
    async with Session(allow=[site.origin, f"http://127.0.0.1:{slow_echo}"]) as web:
        await web.browser([go(site.origin)])
        assert "ada$" in (await web.browser([step("click", "button")])).text
        assert "does not show the text" in (await web.browser([step("type", "#shell", text="ls")])).text


async def test_an_answer_that_comes_late_and_is_drawn_later_still(browse, site):
    site["/rows"] = lambda _: time.sleep(0.7) or "Bolt"
    await browse.open("""<button onclick="load()">Load</button><canvas id=table></canvas><script>async function load() {
        const rows = await (await fetch("/rows")).text()
        table.before("Loaded"); setTimeout(() => table.textContent = rows, 200) }</script>""")
    assert "+ Bolt" in await browse.changes(step("click", "button"))


async def test_a_ripple_is_not_awaited_but_what_follows_a_frame_is(browse):
    await browse.open("""<style>i { pointer-events: none; position: absolute }</style>
        <button id=save>Save</button><p id=out></p><script>save.onclick = () => {
          ripple = save.appendChild(document.createElement("i"))
          // It all but stands still, so that a wait for it would never end.
          ripple.animate({scale: 2}, 550).playbackRate = 0.001
          requestAnimationFrame(() => out.textContent = "Saved")
        }</script>""")
    assert "+ Saved" in await browse.changes(step("click", "#save"))
    assert await browse.value("ripple.getAnimations()[0].currentTime < 20")


async def test_a_blank_page_is_awaited_while_its_script_loads(browse, site, stop_waiting, monkeypatch):
    script = Response("document.body.append('Started')", content_type="text/javascript")
    gave_up, has_crashed = threading.Event(), navigation.has_crashed
    site["/app.js"] = lambda _: gave_up.wait() and script
    # That is asked only once the usual wait has ended, and the page has been found blank.
    monkeypatch.setattr(navigation, "has_crashed", lambda tab: gave_up.set() or has_crashed(tab))
    stop_waiting()
    result = await browse.open("<script>onload = () => import('/app.js')</script>")
    assert "Started" in result.text
    assert "wait_for" not in result.text


async def test_a_remark_names_its_step_and_a_closed_pop_up_is_mentioned(browse, site):
    site["/pop"] = "<button id=done onclick=window.close()>Done</button>"
    await browse.open("<input id=a><input id=b type=checkbox checked><button onclick=window.open('/pop')>Add</button>")
    result = await browse(step("type", "#a", text="x"), step("click", "#b"), step("click", "button"))
    assert result.text.startswith("Step 1 ran. Step 2 (click) ran. The box is now unticked.")
    assert "The tab closed, so the one at index 0 is now active." in (await browse(step("click", "#done"))).text


async def test_check_says_what_it_judged(browse, site):
    site["/private"] = redirect(site.serve("/login", "<label>Password <input type=password></label>"))
    site["/old"] = redirect(site.serve("/new", "<h1>Orders</h1>"))
    site["/blank"] = "<div id=root></div>"
    site["/crash"] = "<p role=alert>ZeroDivisionError: division by zero"
    site["/total.js"] = Response("src/Total.jsx:2:47 Unexpected token", 500, content_type="text/plain")
    site["/broken"] = "<h1>Shop</h1><script type=module src=/total.js></script>"
    site["/debug"] = Response("<title>KeyError: &#39;march&#39;</title><h1>Traceback</h1>", 500)
    expected = {
        "/debug": "500, a page titled \"KeyError: 'march'\"",
        "/private": "not checked: it redirects to a sign-in page",
        "/old": f"size. It was redirected, so the page judged is {site.origin}/new",
        "/blank": "blank page",
        "/crash": "error shown: ZeroDivisionError",
        "/broken": "500: src/Total.jsx:2:47 Unexpected token",
    }
    for path, words in expected.items():
        assert words in (await browse(step("check", url=site.origin + path))).text


async def test_a_page_that_floods_its_console_can_be_left_and_its_errors_stay_behind(browse, site):
    flood = "setInterval(() => { for (let n = 0; n < 500; n++) console.error('OLD'.repeat(300) + n) })"
    await browse.open(f"<p>Busy<script>{flood}</script>", step("wait_for", timeout=0.5))
    result = await browse(go(site.serve("/calm", "<p>Quiet<script>console.error('NEW')</script>")))
    assert "Quiet" in result.text
    assert "OLD" not in result.text
    assert "NEW" in (await browse(step("get_console_logs", text="new"))).text


async def test_a_read_after_a_cancelled_navigation(browse, site):
    asked = threading.Event()
    site["/slow"] = lambda _: asked.set() or site.closing.wait()
    await browse.open("<p>Still here")
    navigation = asyncio.create_task(browse(go(f"{site.origin}/slow")))
    await asyncio.to_thread(asked.wait)
    navigation.cancel()
    assert await browse.changes(step("get_text")) == "Still here"


async def test_a_request_with_its_bodies_masked(browse, site):
    site["/api"] = Response('{"detail": "age is missing", "access_token": "t0k3n"}', 422, "application/json")
    body = "JSON.stringify({name: 'Ada', password: 'hunter2'})"
    await browse.open(
        f"<script>fetch('/api', {{method: 'POST', body: {body}}}).then((r) => r.text()); fetch('/x')</script>"
    )
    (entry,) = (await browse(step("get_network_logs", text="/API"))).data.steps[0].value
    assert (await browse.changes(step("get_network_logs", index=entry["index"]))).splitlines()[1:] == [
        "Request body:",
        '{"name":"Ada","password":"REDACTED"}',
        "Response body (application/json):",
        '{"detail": "age is missing", "access_token": "REDACTED"}',
    ]
    assert "/x 404" in await browse.changes(step("get_network_logs"))


async def test_clicks_devices_and_a_pane_in_a_full_page_picture(browse):
    await browse.open("""<meta name=viewport content="width=device-width"><style>body {margin: 0}</style>
        <main style="height:100vh;overflow:auto" onscroll="window.row?.remove()"><p id=row>Row<p style="height:2000px">
        </main><script>seen = []; for (const type of ["dblclick", "contextmenu", "click"])
        addEventListener(type, (event) => seen.push(type + (event.shiftKey ? "+shift" : "")))</script>""")
    await browse(step("click", "#row", count=2), step("click", x=5, y=5, button="right"))
    await browse(step("click", "#row", modifiers=["Shift"]))
    assert await browse.value("seen") == ["click", "click", "dblclick", "contextmenu", "click+shift"]
    assert "The pane shows" in (await browse(step("scroll", "#row", delta_y=300))).text
    result = await browse(step("set_viewport", device="phone", color_scheme="dark"), step("screenshot", full_page=True))
    assert result.data.steps[1].value["height"] > 2000
    assert picture_size(result.images[0].data)[1] > 1900
    state = "[innerWidth, innerHeight, matchMedia('(prefers-color-scheme: dark)').matches, navigator.maxTouchPoints]"
    assert await browse.value(state) == [390, 844, True, 5]


async def test_a_tab_keeps_its_number(run, site):
    await run.open(
        "<p>First", step("new_tab", url=site.serve("/2", "Second")), step("new_tab", url=site.serve("/3", "Third"))
    )
    assert "Third" in (await run(step("close_tab", index=1), step("switch_tab", index=2))).text
    assert (await failure(run(step("switch_tab", index=1)))).code == "no_tab"
    if run.profile == "chrome":
        await run(step("close"))
        listed = await run(step("list_tabs"))
        assert [tab["index"] for tab in listed.data.steps[-1].value] == [0, 2]


WRONG_STEPS = {
    "does not use `url`": step("get_text", url="http://localhost/"),
    "`x` and `y` together": step("click", x=1),
    "needs `selector` or `x`": step("click"),
    "`frame` only with a `selector`": step("evaluate", script="1", frame="iframe"),
}


@pytest.mark.parametrize("words, wrong", WRONG_STEPS.items())
async def test_a_wrong_step_stops_the_call_before_any_runs(browse, site, words, wrong):
    assert words in (await failure(browse(go(site.origin), wrong))).message
    assert site.requests == []


async def test_the_console_log_places_errors_and_keeps_the_end_of_a_long_one(browse, site):
    site["/app.js"] = Response(
        "\nconsole.error('Advice. '.repeat(200) + '\\n+ client')", content_type="text/javascript"
    )
    site["/node_modules/ui/ui.js"] = Response("console.error('No key')", content_type="text/javascript")
    await browse.open("<p>Shop<script src=/app.js></script><script src=/node_modules/ui/ui.js></script>")
    logged = await browse.changes(step("get_console_logs"))
    assert f"…\n+ client at {site.origin}/app.js:2\n" in logged
    assert logged.endswith("No key (reported by a library, at node_modules/ui/ui.js:1)")


def test_an_acknowledgement_is_awaited_only_once(monkeypatch):
    now = 10.0
    monkeypatch.setattr(sockets, "monotonic", lambda: now)
    tracked = sockets.Sockets()

    def is_awaited(payload, delay):
        """Two seconds after it was sent, `delay` after a message came to a new page."""
        nonlocal now
        tracked.clear()
        since = now
        for event in ("Created", "HandshakeResponseReceived", "FrameReceived"):
            tracked.event(f"Network.webSocket{event}", "1", "built")
        now += delay
        tracked.event("Network.webSocketFrameSent", "1", payload)
        now += 2
        return tracked.are_awaited(since)

    assert is_awaited("seen 1", 0.01)
    tracked.give_up()
    assert not is_awaited("seen 22", 0.01)
    assert is_awaited("run", 0.01)
    assert is_awaited("seen 3", 0.5)


async def test_an_answer_that_is_streamed_with_a_pause(browse, site):
    def parts():
        yield b"Loading"
        time.sleep(0.7)
        yield b"42 sold"

    site["/report"] = lambda _: Response(parts(), content_type="text/x-component")
    await browse.open("""<button onclick="load()">Load</button><p id=out></p><script>async function load() {
        const text = (await fetch("/report")).body.pipeThrough(new TextDecoderStream())
        for await (const part of text) out.textContent = part }</script>""")
    assert "42 sold" in await browse.changes(step("click", "button"))
