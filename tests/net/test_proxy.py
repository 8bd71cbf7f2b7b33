import asyncio
import socket

import pytest

from support.network import PUBLIC
from support.pages import article, failure
from webken import Session


class Proxy:
    """Speaks CONNECT and SOCKS5, notes what it was asked for, and sends it all to one loopback port."""

    def __init__(self, port):
        self.port, self.asked, self.status = port, [], 200

    async def serve(self, reader, writer):
        if await reader.readexactly(1) == b"\x05":
            await reader.readexactly(2)
            writer.write(b"\x05\x00")
            self.asked.append(socket.inet_ntoa((await reader.readexactly(10))[4:8]))
            writer.write(b"\x05\x00\x00\x01" + bytes(6))
        else:
            self.asked.append("C" + (await reader.readuntil(b"\r\n\r\n")).decode())
            writer.write(b"HTTP/1.1 %d X\r\n\r\n" % self.status)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.port)
        await asyncio.gather(self.pump(reader, far_writer), self.pump(far_reader, writer), return_exceptions=True)

    async def pump(self, reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()


@pytest.fixture
async def proxy(internet):
    site = internet.host("docs.test", address=PUBLIC)
    site["/"] = article()
    proxy = Proxy(site.port)
    server = await asyncio.start_server(proxy.serve, "127.0.0.1", 0)
    proxy.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    yield proxy
    server.close()


async def fetch(internet):
    async with Session(network=internet.network()) as web:
        return (await web.fetch("https://docs.test/")).text


async def test_the_tunnel_goes_to_the_checked_address(internet, proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:p%40ss@{proxy.address}")
    assert "harbour" in await fetch(internet)
    assert proxy.asked[0].startswith(f"CONNECT {PUBLIC}:443 ")
    assert "Proxy-Authorization: Basic bWU6cEBzcw==" in proxy.asked[0]


async def test_socks(internet, proxy, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks5://{proxy.address}")
    assert "harbour" in await fetch(internet)
    assert proxy.asked[0] == PUBLIC


async def test_no_proxy(internet, proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", proxy.address)
    monkeypatch.setenv("NO_PROXY", ".test")
    assert "harbour" in await fetch(internet)
    assert proxy.asked == []


async def test_a_network_where_only_the_proxy_resolves_names(internet, proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", proxy.address)
    del internet.names["docs.test"]
    assert "proxy_resolves_names" in (await failure(fetch(internet))).remedy
    monkeypatch.setenv("WEBKEN_PROXY_RESOLVES_NAMES", "true")
    assert "harbour" in await fetch(internet)
    assert proxy.asked[0].startswith("CONNECT docs.test:443 ")


async def test_a_refusal_names_the_proxy_and_not_its_password(internet, proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:hunter2@{proxy.address}")
    proxy.status = 407
    error = await failure(fetch(internet))
    assert f"{proxy.address} refused" in error.message
    assert "hunter2" not in str(error)


async def test_search_git_and_the_browser_use_the_proxy_too(internet, proxy, monkeypatch):
    for name in ("HTTPS_PROXY", "http_proxy"):
        monkeypatch.setenv(name, f"http://{proxy.address}")
    for name in ("SEARXNG", "GITHUB", "GITHUB_API"):
        monkeypatch.setenv(f"WEBKEN_{name}_URL", "https://docs.test")
    monkeypatch.setenv("WEBKEN_SEARCH", "searxng")
    async with Session(network=internet.network()) as web:
        # That host is none of these services, and the browser does not trust its certificate.
        assert (await failure(web.search("kit"))).status == 404
        assert "has no repository" in str(await failure(web.fetch("https://github.com/acme/kit")))
        assert any("User-Agent: git/" in request for request in proxy.asked)
        proxy.asked.clear()
        assert not (await web.browser([{"action": "navigate", "url": "https://docs.test/"}])).failed
    assert proxy.asked[0].startswith(f"CONNECT {PUBLIC}:443")
    assert {address for address, _ in internet.dialled} == {"127.0.0.1"}
