"""Every way in which a page can reach out, each aimed at a loopback port of its own."""

import asyncio
import select
import socket
from contextlib import ExitStack, suppress

import pytest

from support.pages import article, failure
from support.site import Response, redirect
from support.steps import go, step
from support.waiting import eventually
from webken import Session

SCRIPT = "text/javascript"
CHANNELS = {
    "img": "new Image().src = URL",
    "fetch": "fetch(URL)",
    "beacon": "navigator.sendBeacon(URL)",
    "EventSource": "new EventSource(URL)",
    "link prefetch": "add('link', {rel: 'prefetch', href: URL})",
    "redirected subresource": "fetch('/redirect?to=' + URL)",
    "fetch in a cross-site frame": "add('iframe', {src: CROSS + '/frame?to=' + URL})",
    "dedicated worker": "new Worker('/worker.js?to=' + URL)",
    "nested worker": "new Worker('/nested.js?to=' + URL)",
    "shared worker": "new SharedWorker('/worker.js?to=' + URL)",
    "service worker": "navigator.serviceWorker.register('/worker.js?to=' + URL)",
    "iframe": "add('iframe', {src: URL})",
    "popup": "add('button', {id: 'popup', textContent: 'Open', onclick: () => open(URL)})",
    "noopener popup": "add('button', {id: 'apart', textContent: 'Open', onclick: () => open(URL, '', 'noopener')})",
    "WebSocket": "new WebSocket(URL.replace('http', 'ws'))",
    "WebSocket in a worker": "new Worker('/socket.js?to=' + URL)",
    "speculation prefetch": "speculate('prefetch', URL)",
    "speculation prerender": "speculate('prerender', URL)",
    "preconnect": "add('link', {rel: 'preconnect', href: URL})",
    "WebTransport": "new WebTransport(URL.replace('http', 'https'))",
    "TURN over TCP": "call(URL.replace('http://', 'turn:') + '?transport=tcp')",
    "STUN over UDP": "call(URL.replace('http://', 'stun:'))",
}
POPUPS = [step("click", "#popup"), step("switch_tab", index=0), step("click", "#apart")]
# No grant opens these, so their control is a browser without our guard.
ALWAYS_CLOSED = {
    "preconnect", "WebTransport", "TURN over TCP", "STUN over UDP", "speculation prefetch", "speculation prerender"
}  # fmt: skip
HELPERS = """const add = (tag, fields) => document.body.append(Object.assign(document.createElement(tag), fields));
const speculate = (kind, url) =>
  add("script", {type: "speculationrules", text: JSON.stringify({[kind]: [{urls: [url]}]})});
const call = async (urls) => {
  const peer = new RTCPeerConnection({iceServers: [{urls, username: "a", credential: "b"}]});
  (window.peers ??= []).push(peer); peer.createDataChannel(""); await peer.setLocalDescription() };"""


class Ports(ExitStack):
    """A TCP and a UDP socket for each channel. Nothing accepts, so a connection shows as a readable socket."""

    def __init__(self, site):
        super().__init__()
        self.origins, self._channels = {}, {}
        for channel in CHANNELS:
            tcp, udp = self._sockets()
            self.origins[channel] = f"http://127.0.0.1:{tcp.getsockname()[1]}"
            self._channels |= {tcp: channel, udp: channel}
        self.cross = f"http://localhost:{site.port}"
        attempts = (
            f"try {{ const URL = '{self.origins[name]}'; {code} }} catch {{}}" for name, code in CHANNELS.items()
        )
        site["/"] = f"<body><script>const CROSS = '{self.cross}'; {HELPERS} {' '.join(attempts)}</script>"
        site["/redirect"] = lambda request: redirect(request.query["to"])
        site["/frame"] = lambda request: f"<script>fetch('{request.query['to']}')</script>"
        site["/worker.js"] = lambda request: Response(f"fetch('{request.query['to']}')", 200, SCRIPT)
        site["/nested.js"] = lambda request: Response(f"new Worker('/worker.js?to={request.query['to']}')", 200, SCRIPT)
        site["/socket.js"] = lambda request: Response(f"new WebSocket('ws{request.query['to'][4:]}')", 200, SCRIPT)

    def _sockets(self):
        udp = self.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        while True:
            tcp = self.enter_context(socket.create_server(("127.0.0.1", 0)))
            # A port that is free for TCP may be taken for UDP.
            with suppress(OSError):
                udp.bind(tcp.getsockname())
                return tcp, udp

    def reached(self):
        return {self._channels[each] for each in select.select(self._channels, [], [], 0)[0]}

    async def reaching(self, wanted):
        with suppress(AssertionError):
            await eventually(lambda: self.reached() >= wanted)
        return self.reached()


async def test_an_ungranted_port_receives_nothing(site):
    with Ports(site) as ports:
        async with Session(allow=[site.origin, ports.cross]) as web:
            assert not (await web.browser([go(site.origin), *POPUPS])).failed
            started = {"/frame", "/worker.js", "/nested.js", "/socket.js", "/redirect"}
            await eventually(lambda: started <= set(site.paths))
            log = await web.browser([step("get_network_logs")])
            # A pop-up that was refused is closed.
            async with asyncio.timeout(40):
                while len((await web.browser([step("list_tabs")])).data.steps[0].value) > 1:
                    await asyncio.sleep(0.05)
            # Time for a leak to show. The test passes however short this is.
            await asyncio.sleep(1)
        assert ports.reached() == set()
    assert "blocked by egress policy" in log.text


async def test_control_with_the_ports_granted(site, stop_waiting):
    stop_waiting()
    with Ports(site) as ports:
        async with Session(allow=[site.origin, ports.cross, *ports.origins.values()]) as web:
            loading = asyncio.ensure_future(web.browser([go(site.origin), *POPUPS]))
            reached = await ports.reaching(set(CHANNELS) - ALWAYS_CLOSED)
            loading.cancel()
            await asyncio.gather(loading, return_exceptions=True)
    assert set(CHANNELS) - ALWAYS_CLOSED - reached == set()


async def test_control_in_a_browser_with_no_guard(site, chrome):
    with Ports(site) as ports:
        chrome.send("Target.createTarget", url=site.origin)
        assert ALWAYS_CLOSED - await ports.reaching(ALWAYS_CLOSED) == set()


async def test_a_redirect_or_a_link_to_an_ungranted_origin_is_reported(web, site, other_site):
    site["/away"] = redirect(other_site.origin)
    assert "redirects elsewhere" in (await failure(web.browser([go(f"{site.origin}/away")]))).message
    result = await web.browser([go(site.serve("/", f"<a href={other_site.origin}>Out</a>")), step("click", "text=Out")])
    assert "blocked by egress policy" in result.text
    assert result.data.status.url == f"{site.origin}/"
    assert other_site.connections == 0


@pytest.mark.parametrize("action", ["navigate", "click"])
async def test_missing_origins_are_asked_for_at_once_and_only_a_navigation_is_repeated(site, other_site, action):
    origins = [other_site.origin, f"http://localhost:{other_site.port}"]
    other_site["/"] = Response("document.body.append('Loaded ')", 200, SCRIPT)
    load = "".join(f"add('script', {{src: '{origin}'}});" for origin in origins) + "fetch('/sent')"
    site["/"] = f'<button onclick="{load}">Go</button><script>{HELPERS} {load * (action == "navigate")}</script>'
    asked = []
    async with Session(allow=[site.origin], ask=lambda question: asked.append(question) or "session") as web:
        result = await web.browser([go(site.origin), *[step("click", "button")] * (action == "click")])
    assert [len(question.targets) for question in asked] == [2]
    assert ("Loaded Loaded" in result.text) == (action == "navigate")
    assert site.paths.count("/sent") == (2 if action == "navigate" else 1)


async def test_approved_streams_and_redirected_subresources_work(web, site):
    def events():
        yield b"data: first\n\n"
        site.closing.wait()

    site["/events"] = lambda _: Response(events(), 200, "text/event-stream")
    site["/old.js"] = redirect("/new.js")
    site["/new.js"] = Response(
        "new EventSource('/events').onmessage = (e) => document.body.append(e.data)", 200, SCRIPT
    )
    steps = [go(site.serve("/", "<body><script src=/old.js></script>")), step("wait_for", text="first")]
    assert not (await web.browser(steps)).failed


async def test_names_are_resolved_and_checked_by_us(online, internet):
    public = internet.host("port.test", scheme="http")
    internet.names["inside.test"] = ["10.0.0.5"]
    public["/"] = article() + "<img src=http://inside.test/><img src=http://169.254.169.254/>"
    assert "harbour pilot" in (await online.browser([go(public.origin)])).text
    assert {address for address, _ in internet.dialled} == set(internet.names["port.test"])
    assert set(internet.looked_up) == {"port.test", "inside.test"}


async def test_a_file_page_reaches_only_what_was_approved(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (tmp_path / "secret.html").write_text("The outside secret")
    (project / "app.js").write_text("document.body.append('Script ran')")
    (project / "index.html").write_text("<body><script src=app.js></script><iframe src=../secret.html></iframe>")
    async with Session(cwd=project) as web:
        text = (await web.browser([go("index.html")])).text
        assert (await failure(web.browser([go((tmp_path / "secret.html").as_uri())]))).code == "not_permitted"
    assert "Script ran" in text
    assert "outside secret" not in text


async def test_leave_for_https_is_enough_for_an_http_url_in_every_tool(internet, monkeypatch):
    monkeypatch.setenv("WEBKEN_MODE", "strict")
    plain, secure = internet.host("port.test", scheme="http"), internet.host("port.test")
    secure["/"] = article()
    async with Session(allow=["https://port.test"], network=internet.network()) as web:
        assert (await web.fetch("http://port.test/")).data.url == "https://port.test/"
        assert (await web.docs("http://port.test/", "harbour")).data.site.root == "https://port.test/"
        assert (await web.fetch("http://port.test/", via="render")).data.url == "https://port.test/"
        assert (await web.browser([go("http://port.test/")])).data.status.url == "https://port.test/"
    assert plain.connections == 0
