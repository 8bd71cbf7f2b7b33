import asyncio
import gzip
import itertools
import time
import zlib

import brotli
import h2.config
import h2.connection
import h2.events
import pytest

from support.network import PUBLIC
from support.pages import article, cli, failure
from support.site import Response, Site, redirect
from webken import Session
from webken.net import network


async def test_https_is_verified_kept_alive_and_honestly_named(internet, online):
    site = internet.host("docs.test")
    for path in ("/a.txt", "/b.txt"):
        assert path in (await online.fetch(site.serve(path, Response(path, content_type="text/plain")))).data.markdown
    assert site.connections == 1
    assert site.requests[0].headers["Host"] == "docs.test"
    assert site.requests[0].headers["User-Agent"].startswith("webken/")


async def test_a_certificate_for_another_name_is_refused(internet, online):
    site = internet.host("docs.test", certificate_for="other.test")
    error = await failure(online.fetch(site.serve("/", article())))
    assert (error.code, site.requests) == ("tls", [])
    assert "https://docs.test/" in error.message


async def test_an_unknown_authority_needs_the_ca_file(internet, monkeypatch):
    with Site(internet.tls("127.0.0.1")) as site:
        async with Session(allow=[site.origin]) as web:
            assert "harbour" in (await web.fetch(site.serve("/", article()))).text
            monkeypatch.delenv("WEBKEN_CA_FILE")
            assert "`ca_file`" in (await failure(web.fetch(site.origin))).remedy


def test_an_authority_in_the_systems_store_is_trusted(internet, monkeypatch):
    monkeypatch.delenv("WEBKEN_CA_FILE")
    monkeypatch.setenv("SSL_CERT_FILE", str(internet.ca_file))
    with Site(internet.tls("127.0.0.1")) as site:
        assert "harbour" in cli("fetch", site.serve("/", article())).stdout


async def test_http2(internet, online):
    async def serve(reader, writer):
        connection = h2.connection.H2Connection(h2.config.H2Configuration(client_side=False))
        connection.initiate_connection()
        while data := await reader.read(65536):
            for event in connection.receive_data(data):
                if isinstance(event, h2.events.RequestReceived):
                    connection.send_headers(event.stream_id, [(":status", "200"), ("content-type", "text/plain")])
                    connection.send_data(event.stream_id, b"over h2", end_stream=True)
            writer.write(connection.data_to_send())

    tls = internet.tls("h2.test")
    tls.set_alpn_protocols(["h2"])
    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls)
    internet.names["h2.test"] = [PUBLIC]
    internet.listeners[PUBLIC, 443] = server.sockets[0].getsockname()[1]
    result = await online.fetch([f"https://h2.test/{n}" for n in range(3)])
    server.close()
    assert result.text.count("over h2") == 3
    assert len(internet.dialled) == 1


async def test_a_public_http_url_is_tried_as_https_first(internet, online):
    plain, secure = internet.host("both.test", scheme="http"), internet.host("both.test")
    secure["/"] = article()
    assert (await online.fetch("http://both.test/")).data.url == "https://both.test/"
    assert plain.connections == 0


async def test_http_is_used_only_when_nothing_listens_for_https(internet, online):
    internet.host("old.test", scheme="http")["/"] = article()
    assert (await online.fetch("http://old.test/")).data.url == "http://old.test/"
    plain = internet.host("bad.test", scheme="http")
    internet.host("bad.test", certificate_for="other.test")
    assert (await failure(online.fetch("http://bad.test/"))).code == "tls"
    assert plain.connections == 0


async def test_the_connection_goes_to_the_address_that_was_checked(internet, online, site, monkeypatch):
    monkeypatch.setattr(network, "_ANSWER_SECONDS", 0)
    public = internet.host("rebind.test", address=PUBLIC)
    public["/a.txt"] = Response("public", content_type="text/plain")
    answers = itertools.chain([[PUBLIC]], itertools.repeat(["127.0.0.1"]))
    internet.names["rebind.test"] = lambda: next(answers)
    assert "public" in (await online.fetch("https://rebind.test/a.txt")).data.markdown
    error = await failure(online.fetch("https://rebind.test/b.txt"))
    assert "webken allow https://rebind.test --private" in error.remedy
    assert internet.dialled == [(PUBLIC, 443)]


@pytest.mark.parametrize(
    ("addresses", "expected"),
    [([PUBLIC, "10.0.0.1"], "private address"), (["169.254.169.254"], "metadata"), (["198.18.0.5"], "vpn_addresses")],
)
async def test_a_name_with_a_bad_address_is_never_dialled(internet, online, addresses, expected):
    internet.names["bad.test"] = addresses
    assert expected in str(await failure(online.fetch("https://bad.test/")))
    assert internet.dialled == []


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("http://other.test/", "downgrade"),
        ("https://other.test:25/", "not a web port"),
        ("https://169.254.169.254/", "metadata"),
        ("https://10.0.0.1/", "private address"),
        ("file:///etc/passwd", "only http and https"),
        ("https://user:hunter2@other.test/", "user name or password"),
    ],
)
async def test_a_redirect_is_a_new_decision(internet, online, target, expected):
    error = await failure(online.fetch(internet.host("a.test").serve("/", redirect(target))))
    assert expected in error.message
    assert "hunter2" not in str(error)
    assert len(internet.dialled) == 1


async def test_a_sites_redirect_to_its_own_http_url_stays_on_https(internet, online):
    site = internet.host("a.test")
    site["/docs"], site["/docs/"] = redirect("http://a.test/docs/"), article()
    assert (await online.fetch("https://a.test/docs")).data.url == "https://a.test/docs/"


async def test_a_cookie_lasts_for_one_chain_and_one_origin(site, other_site):
    site["/"] = lambda request: (
        redirect(other_site.serve("/", article()))
        if request.headers["Cookie"] == "seen=1"
        else Response(status=302, headers={"Location": "/", "Set-Cookie": "seen=1; Path=/"})
    )
    async with Session(allow=[site.origin, other_site.origin]) as web:
        await web.fetch(site.origin)
        await web.fetch(site.origin)
    assert [request.headers["Cookie"] for request in site.requests] == [None, "seen=1"] * 2
    assert not any(request.headers["Cookie"] for request in other_site.requests)


async def test_a_redirect_loop_ends(web, site):
    assert (await failure(web.fetch(site.serve("/", redirect("/"))))).code == "too_many_redirects"
    assert len(site.requests) == 11


async def test_one_retry_obeys_retry_after(web, site):
    times = []
    replies = iter([Response(status=503, headers={"Retry-After": 1}), Response("back", content_type="text/plain")])
    site["/"] = lambda _: times.append(time.monotonic()) or next(replies)
    assert "back" in (await web.fetch(site.origin)).text
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize(
    ("status", "headers", "requests"), [(503, {}, 2), (429, {"Retry-After": 600}, 1), (404, {}, 1)]
)
async def test_what_is_retried(web, site, status, headers, requests):
    error = await failure(web.fetch(site.serve("/", Response("No.", status, headers=headers))))
    assert (error.status, len(site.requests)) == (status, requests)
    assert f"{site.origin}/ was not read: HTTP {status}" in error.message


@pytest.mark.parametrize(
    ("name", "compress"), [("gzip", gzip.compress), ("deflate", zlib.compress), ("br", brotli.compress)]
)
async def test_compression_and_its_bombs(web, site, monkeypatch, name, compress):
    monkeypatch.setenv("WEBKEN_MAX_PAGE_BYTES", "100000")
    site["/"] = Response(compress(article().encode()), headers={"Content-Encoding": name})
    site["/bomb"] = Response(compress(b"a" * 2_000_000), headers={"Content-Encoding": name})
    site["/cut"] = Response(iter([compress(article().encode())[:-12]]), headers={"Content-Encoding": name})
    assert "harbour" in (await web.fetch(site.origin)).text
    assert (await failure(web.fetch(site.origin + "/bomb"))).code == "too_large"
    if name in site.requests[0].headers["Accept-Encoding"]:
        assert "truncated" in (await failure(web.fetch(site.origin + "/cut"))).message


async def test_a_body_that_never_ends(web, site):
    error = await failure(web.fetch(site.serve("/", Response(itertools.repeat(b"<p>more</p>" * 9000)))))
    assert "limit of 10 MB" in error.message


async def test_a_body_that_drips_ends_at_the_deadline(web, site):
    error = await failure(web.fetch(site.serve("/", site.drip), timeout=0.5))
    assert error.code == "timeout"
    assert site.origin in error.message


async def test_a_truncated_body(web, site):
    site["/"] = lambda _: Response(iter([b"<p>half"]), headers={"Content-Length": 500})
    assert "truncated" in (await failure(web.fetch(site.origin))).message


async def test_nothing_listens_and_no_such_name(online):
    assert (await failure(online.fetch("https://nowhere.test/"))).code == "dns"
    with Site() as closed:
        pass
    async with Session(allow=[closed.origin]) as web:
        assert "Connection refused" in (await failure(web.fetch(closed.origin))).message


@pytest.mark.parametrize("value", ["²", "9" * 5000, "-1", "Mon, 01 Jan 99999999999 00:00:00 GMT"], ids=range(4))
async def test_an_unusable_retry_after_is_an_ordinary_failure(web, site, value):
    error = await failure(web.fetch(site.serve("/", Response("Busy", status=503, headers={"Retry-After": value}))))
    assert (error.code, error.status) == ("http_error", 503)


async def test_part_of_a_page_is_not_passed_off_as_the_page(web, site):
    def answer(content_range):
        page = Response("0123456789", status=206, content_type="text/plain", headers={"Content-Range": content_range})
        return web.fetch(site.serve("/", page))

    assert "10 of its 5,000 bytes" in (await failure(answer("bytes 0-9/5000"))).message
    assert (await failure(answer("bytes 10-19/20"))).code == "bad_response"
    assert "0123456789" in (await answer("bytes 0-9/10")).text


async def test_a_document_that_comes_with_an_error_status_is_not_parsed(web, site, monkeypatch):
    monkeypatch.delattr("webken.reading.obstacles.convert")
    error = await failure(web.fetch(site.serve("/", Response(b"%PDF-1.7 ...", status=404))))
    assert (error.status, error.quote) == (404, None)
