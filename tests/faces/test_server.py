import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import mcp
import pytest

from support.pages import article, cli, failure, manual
from support.server import Server
from support.steps import go, step
from support.waiting import until
from webken.model.caller import Caller

TOKEN = "a-long-random-token"


@pytest.fixture
def server(site, services):
    with Server(WEBKEN_ALLOW=site.origin) as running:
        yield running


def test_web_access_kits_clients(server, site):
    health = server.http.get("/health").json()
    assert health["directToolEndpoints"]["web_fetch_page"] == "/web-access-kit/tools/web_fetch_page"
    url = site.serve("/", manual(200))
    reply = server.call("web_fetch_page", {"url": url}).json()
    assert reply["content"][0]["text"].startswith(f"HTTP 200 {url}\nContent-Type: text/html; charset=utf-8\nBytes: ")
    assert {"url": url, "finalUrl": url, "status": 200, "truncated": True}.items() <= reply["details"].items()
    assert server.call("web_fetch_page", {"url": url, "method": "HEAD"}).json()["details"]["bytes"] == 0
    details = server.call("web_search", {"query": "kit", "recency": "week", "timeout_seconds": 20}).json()["details"]
    assert {"query", "engine", "durationMs", "unresolvedGroundingUrls"} <= details.keys()

    failures = [server.call("web_fetch_page", {}), server.call("nothing", {}), server.http.get("/tools/web_search")]
    failures += [server.http.post("/tools/web_search", content=body) for body in (b"{", b" " * (2**20 + 1))]
    assert [(each.status_code, "error" in each.json()) for each in failures] == [
        (n, True) for n in (400, 404, 405, 400, 413)
    ]
    assert "/web-access-kit/tools/web_fetch" in server.http.get("/openapi.json").json()["paths"]


def test_callers_get_nothing_of_the_operators(server, site, other_site, home, tmp_path):
    (tmp_path / "page.html").write_text(article())
    assert "no local files" in server.call("web_fetch", {"url": str(tmp_path / "page.html")}).json()["error"]
    assert server.call("web_browser", {"steps": [go(site.origin)]}).status_code == 404
    assert server.call("web_fetch", {"url": other_site.origin}).json()["code"] == "not_permitted"
    assert server.call("web_fetch", {"url": site.origin, "via": "render"}).json()["code"] == "no_browser"
    long = server.call("web_fetch", {"url": site.serve("/", manual()), "output": "file"})
    assert "Continue: " in long.text
    assert str(home) not in long.text
    assert server.call("web_recall", {"query": "Berth7"}).status_code == 400
    assert "Berth7" in server.call("web_recall", {"id": long.json()["details"]["id"], "query": "Berth7"}).text


def test_the_token_host_and_origin_are_checked_on_every_route():
    assert "needs a bearer token" in cli("serve", "--host", "0.0.0.0", "--port", "0").stderr
    with Server(WEB_ACCESS_KIT_TOKEN=TOKEN, WEBKEN_SERVE_NAMES="tools.test", PREFIX="/kit/") as server:
        assert server.url.endswith("/kit")
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        for path in ("/health", "/openapi.json", "/mcp", "/read", "/tools/web_fetch"):
            assert server.http.post(path, headers=bearer | {"Host": "evil.test"}).status_code == 421
            assert server.http.post(path, headers=bearer | {"Origin": "http://localhost:9"}).status_code == 403
            assert (server.http.post(path).status_code == 401) == (path != "/health")
        assert server.http.get("/openapi.json", headers=bearer | {"Host": "tools.test"}).status_code == 200


def test_a_full_server_says_429_and_finishes_its_calls_when_told_to_stop(site):
    release = threading.Event()
    site["/"] = lambda _: release.wait() and article()
    with Server(WEBKEN_ALLOW=site.origin, WEBKEN_SERVE_MAX_CALLS="1") as server, ThreadPoolExecutor() as threads:
        slow = threads.submit(server.call, "web_fetch", {"url": site.origin})
        until(lambda: site.requests)
        assert server.call("web_fetch", {"url": site.origin}).status_code == 429
        assert server.http.get("/health").status_code == 200
        server.process.send_signal(signal.SIGTERM)
        threading.Timer(0.5, release.set).start()
        assert "harbour pilot" in slow.result().text
        assert server.process.wait(20) == 0


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_one_caller_never_sees_anothers_browser(site, mode):
    read = {"steps": [step("get_text")]}
    with Server(WEBKEN_ALLOW=site.origin, WEBKEN_SERVE_BROWSER="true") as server:
        async with (
            mcp.Client(f"{server.url}/mcp", mode=mode) as one,
            mcp.Client(f"{server.url}/mcp", mode=mode) as other,
        ):
            opened = (await one.call_tool("web_browser", {"steps": [go(site.serve("/", article()))]})).content[0].text
            handle = {"session": opened.split('"')[-2]} if mode == "auto" else {}
            assert "harbour pilot" in (await one.call_tool("web_browser", read | handle)).content[0].text
            for guess in ({}, {"session": "0" * 40}, {"profile": "chrome"}):
                assert (await other.call_tool("web_browser", read | guess)).is_error


async def test_public_calls_go_to_the_users_server_after_the_local_check(
    online, site, other_site, services, monkeypatch
):
    reading = {"document": {"markdown": "From afar."}, "url": "https://port.test/", "how": "Markdown"}
    other_site["/read"] = {"details": reading}
    monkeypatch.setenv("WEB_ACCESS_KIT_URL", other_site.origin)
    monkeypatch.setenv("WEB_ACCESS_KIT_TOKEN", TOKEN)
    monkeypatch.setenv("WEBKEN_DENY", "denied.test")

    def fetch(url):
        return online.call("web_fetch", {"url": url}, caller=Caller(forwards=True, typed=frozenset([site.origin])))

    assert "From afar." in (await fetch("https://port.test/")).text
    assert (await failure(fetch("https://denied.test/"))).code == "refused"
    assert "harbour pilot" in (await fetch(site.serve("/", article()))).text
    assert [request.headers["Authorization"] for request in other_site.requests] == [f"Bearer {TOKEN}"]

    # The server has the same variables, and still does the work itself.
    with Server(WEBKEN_ALLOW=site.origin) as server:
        monkeypatch.setenv("WEB_ACCESS_KIT_URL", server.url)
        assert "The server asked Tavily (keyless)." in cli("search", "kit").stdout
        assert "port.test could not be resolved" in cli("fetch", "https://port.test/").stderr
        relayed = server.http.post("/read", json={"url": site.origin}, headers={"Authorization": f"Bearer {TOKEN}"})
        assert "harbour pilot" in relayed.json()["details"]["document"]["markdown"]
    assert len(other_site.requests) == 1


def test_a_cancellation_in_a_session_stops_its_download(server, site):
    def send(method, params, **more):
        return server.http.post("/mcp", json={"jsonrpc": "2.0", "method": method, "params": params, **more})

    server.http.headers["Accept"] = "application/json, text/event-stream"
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    server.http.headers["mcp-session-id"] = send("initialize", hello, id=0).headers["mcp-session-id"]
    with ThreadPoolExecutor() as threads:
        fetch = {"name": "web_fetch", "arguments": {"url": site.serve("/", site.drip)}}
        call = threads.submit(send, "tools/call", fetch, id=7)
        until(lambda: site.requests)
        send("notifications/cancelled", {"requestId": 7})
        assert "cancelled" in call.result().text
    assert until(lambda: site.hang_ups)


def test_only_open_browsers_count_and_the_operators_toolset_does_not(site):
    with Server(WEBKEN_SERVE_BROWSER="true", WEBKEN_TOOLSET="supi-web", WEBKEN_ALLOW=site.origin) as server:
        assert {server.call("web_browser", {"steps": [step("close")]}).status_code for _ in range(10)} == {200}
        assert server.http.post("/read", json={"url": site.serve("/", article())}).status_code == 200
