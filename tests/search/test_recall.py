import sqlite3
from contextlib import closing

from support.pages import article, failure, manual, quoted
from webken import Session


async def test_a_result_comes_back_offline_in_a_later_session(online, internet, services):
    port = internet.host("port.test")
    fetched = await online.fetch([port.serve("/a", article()), port.serve("/manual", manual())])
    searched = await online.search("kit")
    async with Session() as later:
        assert "1: https://port.test/manual" in (await later.recall(fetched.data.id)).text
        assert "Berth52 is kept" in (await later.recall(fetched.data.id, item=1, query="Berth52")).text
        assert "three times" in (await later.recall(searched.data.id, item="kit")).text

        offset, pieces = 0, []
        while offset is not None:
            part = await later.recall(fetched.data.id, item="https://port.test/manual", offset=offset, max_chars=6000)
            assert len(part.text) <= 6000
            pieces.append(quoted(part.text)[0])
            offset = part.data.next_offset
    assert " ".join(pieces).split() == fetched.data.pages[1].markdown.split()


async def test_a_query_searches_what_this_project_has_read_and_no_other(online, internet, tmp_path):
    await online.fetch(internet.host("port.test").serve("/manual", manual()))
    async with Session() as same, Session(cwd=tmp_path) as other:
        assert "https://port.test/manual#c7" in (await same.recall(query="Berth7")).text
        assert "No passage" in (await other.recall(query="Berth7")).text


async def test_a_private_page_expires_with_its_session(web, site):
    url = site.serve("/", article())
    result = await web.fetch(url)
    assert "harbour pilot" in (await web.recall(query="sandbank")).text
    await web.aclose()
    async with Session(allow=[site.origin]) as later:
        error = await failure(later.recall(result.data.id))
        assert (error.code, error.call) == ("expired", None)
        assert "No passage" in (await later.recall(query="sandbank")).text


async def test_recall_obeys_a_later_denial(online, internet, monkeypatch):
    result = await online.fetch(internet.host("port.test").serve("/", article()))
    monkeypatch.setenv("WEBKEN_DENY", "port.test")
    assert (await failure(online.recall(result.data.id))).code == "refused"
    assert "No passage" in (await online.recall(query="sandbank")).text


async def test_an_unknown_id(online):
    assert (await failure(online.recall("nothing"))).code == "unknown_id"


async def test_a_url_that_failed_keeps_its_index(web, site):
    result = await web.fetch([f"{site.origin}/gone", site.serve("/", article())])
    assert "harbour pilot" in (await web.recall(result.data.id, item=1)).text
    assert "harbour pilot" in (await web.recall(result.data.id, query="pilot")).text
    assert "failed" in (await failure(web.recall(result.data.id, item=0))).message


async def test_a_locked_cache_is_not_said_to_hold_nothing(internet, site, home):
    url = internet.host("port.test").serve("/manual", manual())
    async with Session(network=internet.network()) as earlier:
        fetched = await earlier.fetch(url)
    with closing(sqlite3.connect(next(home.glob("cache/recall-*/*.sqlite")), isolation_level=None)) as other:
        other.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE")
        async with Session(allow=[site.origin]) as later:
            for arguments in ({"query": "Berth7"}, {"id": fetched.data.id}, {"item": url}):
                assert (await failure(later.call("web_recall", arguments))).code == "cache_unreadable"
            await later.fetch(site.serve("/", article()))
            assert "only what this session holds in memory" in (await later.recall(query="harbour")).text
