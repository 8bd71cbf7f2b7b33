import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

from support.pages import SENTENCE, article, failure
from support.site import Response
from webken import Session


def text(body, **headers):
    return Response(
        body, content_type="text/plain", headers={name.replace("_", "-"): headers[name] for name in headers}
    )


def on_disk(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


async def test_another_session_reads_from_the_cache_with_no_network(internet, online):
    url = internet.host("a.test").serve("/", article())
    await online.fetch(url)
    internet.names.clear()
    async with Session(network=internet.network()) as offline:
        assert "cached" in (await offline.fetch(url)).text
        assert "harbour" in (await offline.fetch(url, raw=True)).text
        assert (await failure(offline.fetch(url, fresh=True))).code == "dns"


@pytest.mark.parametrize(("header", "condition"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")])
async def test_an_old_page_is_revalidated(internet, online, monkeypatch, header, condition):
    site = internet.host("a.test")
    site["/"] = lambda request: Response(status=304) if request.headers[condition] else text("first", **{header: "v1"})
    await online.fetch(site.origin)
    monkeypatch.setenv("WEBKEN_CACHE_SECONDS", "0")
    assert "first" in (await online.fetch(site.origin)).text
    assert [request.headers[condition] for request in site.requests] == [None, "v1"]
    site["/"] = text("second")
    assert "second" in (await online.fetch(site.origin)).text


async def test_fresh_replaces_the_cached_page_and_a_404_removes_it(internet, online):
    site = internet.host("a.test")
    await online.fetch(site.serve("/", text("first")))
    await online.fetch(site.serve("/", text("second")), fresh=True)
    assert "second" in (await online.fetch(site.serve("/", site.fallback))).text
    await failure(online.fetch(site.origin, fresh=True))
    assert (await failure(online.fetch(site.origin))).status == 404


async def test_no_store_is_obeyed(internet, online, home):
    site = internet.host("a.test")
    for _ in range(2):
        await online.fetch(site.serve("/", text("confidential", Cache_Control="private, no-store")))
    assert len(site.requests) == 2
    assert b"confidential" not in on_disk(home)


async def test_a_signed_url_stays_off_the_disk_and_out_of_the_line_that_is_logged(internet, online, home):
    result = await online.fetch(internet.host("a.test").serve("/", text("confidential")) + "?token=opensesame")
    assert "opensesame" not in result.parts[0]
    assert b"confidential" not in on_disk(home)
    assert b"opensesame" not in on_disk(home)


async def test_a_private_page_is_never_stale_and_never_on_disk(web, site, home):
    for version in ("confidential one", "confidential two"):
        site["/"] = lambda request, body=version: (
            Response(status=304) if request.headers["If-Modified-Since"] else text(body, Last_Modified="same second")
        )
        assert version in (await web.fetch(site.origin)).text
    assert b"confidential" not in on_disk(home)


async def test_simultaneous_calls_share_a_download(web, site):
    site["/"] = lambda _: time.sleep(0.3) or text("shared")
    results = await asyncio.gather(*(web.fetch(site.origin) for _ in range(5)))
    assert all("shared" in result.text for result in results)
    assert len(site.requests) == 1


async def test_cancelling_one_of_them_leaves_the_other_its_page(web, site):
    site["/"] = lambda _: time.sleep(0.3) or text("shared")
    first, second = (asyncio.create_task(web.fetch(site.origin)) for _ in range(2))
    while not site.requests:
        await asyncio.sleep(0.01)
    first.cancel()
    assert "shared" in (await second).text
    assert first.cancelled()


async def test_a_page_reached_by_a_signed_refresh_stays_off_the_disk(internet, online, home):
    site = internet.host("a.test")
    site.serve("/report", article())
    site.fallback = lambda _: '<meta http-equiv=refresh content="0; url=/report">'
    assert "harbour" in (await online.fetch(f"{site.origin}/s?X-Amz-Signature=abc")).text
    assert not any(b"sandbank" in path.read_bytes() for path in home.rglob("*.sqlite*"))


@pytest.mark.parametrize(
    ("headers", "is_reused", "is_on_disk"),
    [
        ({"Cache_Control": "public, max-age=600"}, True, True),
        ({"Cache_Control": "Private, max-age=600"}, True, False),
        ({"Cache_Control": "no-store"}, False, False),
        ({"Cache_Control": "no-cache"}, False, True),
        ({"Cache_Control": 'max-age="0", must-revalidate'}, False, True),
        ({"Cache_Control": "max-age=600", "Age": "600"}, False, True),
        ({"Cache_Control": "s-maxage=0, max-age=600"}, True, True),
        ({"Pragma": "no-cache"}, False, True),
    ],
)
async def test_the_servers_word_on_caching_is_obeyed(internet, online, home, headers, is_reused, is_on_disk):
    site = internet.host("a.test")
    await online.fetch(site.serve("/", text("first edition", **headers)))
    assert (b"first edition" in on_disk(home)) == is_on_disk
    again = await online.fetch(site.serve("/", text("second edition", **headers)))
    assert ("first edition" in again.text) == is_reused


async def test_a_bare_304_does_not_lift_no_cache(internet, online):
    site = internet.host("a.test")
    await online.fetch(site.serve("/", text("first", Cache_Control="no-cache", ETag="1")))
    assert "first" in (await online.fetch(site.serve("/", Response(status=304)))).text
    assert "second" in (await online.fetch(site.serve("/", text("second")))).text


@pytest.mark.parametrize(("marked", "rule"), [("/", "no-store"), ("/data", "private"), ("/data", "max-age=0")])
async def test_a_rendered_page_obeys_its_document_and_its_data(internet, online, home, marked, rule):
    site = internet.host("app.test", scheme="http")
    script = "fetch('/data').then(reply => reply.text()).then(text => app.innerHTML = text)"
    site["/"] = Response(f"<div id=app></div><script>{script}</script>")
    for edition in ("first edition", "second edition"):
        site["/data"] = text(article(text=f"{SENTENCE} {edition}"))
        site.pages[marked].headers["Cache-Control"] = rule
        assert edition in (await online.fetch(site.origin)).text
    async with Session(network=internet.network()) as later:
        is_kept = rule == "max-age=0"
        assert (b"second edition" in on_disk(home), "app.test" in (await later.recall(query="edition")).text) == (
            is_kept,
            is_kept,
        )


async def test_a_cache_that_another_process_has_locked_is_a_miss(internet, online, home):
    site = internet.host("a.test")
    await online.fetch(site.serve("/", article()))
    with closing(sqlite3.connect(next(home.rglob("pages-*.sqlite")), isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for number in range(20):
            assert "harbour" in (await online.fetch(site.serve(f"/{number}", article()), timeout=10)).text


@pytest.mark.parametrize(
    ("rule", "via"), [("no-store", "direct"), ("no-cache", "direct"), ("private", "direct"), ("no-store", "render")]
)
async def test_a_redirect_that_may_not_be_reused_is_asked_again(internet, online, rule, via):
    site = internet.host("a.test")
    for name in ("first", "second"):
        site[f"/{name}"] = article(f"The {name} release")
        site["/latest"] = Response(status=302, headers={"Location": f"/{name}", "Cache-Control": rule})
        assert f"The {name} release" in (await online.fetch(f"{site.origin}/latest", via=via)).text


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Expires": "0"}, "second"),
        ({"Expires": "Thu, 19 Nov 1981 08:52:00 GMT"}, "second"),
        ({"Expires": "Fri, 01 Jan 2100 00:00:00 GMT"}, "first"),
        ({"Expires": "0", "Cache_Control": "max-age=600"}, "first"),
    ],
)
async def test_expires_counts_where_no_max_age_is_given(internet, online, headers, expected):
    site = internet.host("a.test")
    await online.fetch(site.serve("/", text("first", **headers)))
    assert expected in (await online.fetch(site.serve("/", text("second")))).text
