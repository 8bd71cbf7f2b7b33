"""A public server cannot lead the HTTP client to a private address, even a granted one."""

import pytest

from support.pages import article, failure
from support.site import Response, redirect
from webken import Session


@pytest.fixture
async def granted(internet, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_ALLOW_PRIVATE", "wiki.test")
    async with Session(allow=[site.origin], network=internet.network(), ask=lambda _: "session") as web:
        yield web


async def test_redirects_refreshes_and_alternates_reach_nothing_private(granted, internet, site):
    public = internet.host("port.test", scheme="http")
    wiki = internet.host("wiki.test", address="10.0.0.5", scheme="http")
    for target in (site.origin, wiki.origin):
        for page in (redirect(target), f"<meta http-equiv=refresh content='0; url={target}'>"):
            error = await failure(granted.fetch(public.serve("/", page), fresh=True))
            assert error.code == "refused"
            assert "a public page may not reach a private address" in error.message
        public["/"] = Response(article(), headers={"Link": f'<{target}/a.md>; rel=alternate; type="text/markdown"'})
        assert "harbour pilot" in (await granted.fetch(public.origin, fresh=True)).text
        public["/"] = redirect(target)
        assert (await failure(granted.docs(public.origin, "harbour"))).code == "refused"
    assert site.connections == wiki.connections == 0


async def test_a_private_server_may_redirect_to_another_but_not_by_way_of_a_public_one(granted, internet, site):
    wiki, public = internet.host("wiki.test", address="10.0.0.5"), internet.host("port.test")
    wiki["/"] = article()
    assert "harbour pilot" in (await granted.fetch(site.serve("/direct", redirect(wiki.origin)))).text
    wiki.requests.clear()
    for page in (redirect(wiki.origin), f"<meta http-equiv=refresh content='0; url={wiki.origin}'>"):
        detour = site.serve("/detour", redirect(public.serve("/", page)))
        assert (await failure(granted.fetch(detour))).code == "refused"
    assert wiki.requests == []


async def test_a_public_search_service_leads_to_nothing_private(granted, internet, site, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "a-made-up-key")
    monkeypatch.setenv("WEBKEN_SEARCH", "tavily")
    service = internet.host("api.tavily.com")
    service["/search"] = {"results": [{"url": f"{site.origin}/reset", "title": "Reset", "content": "Harbour"}]}
    (source,) = (await granted.search("harbour", read=1)).data.sources
    assert source.read_error["code"] == "refused"
    assert site.connections == 0
