import pytest

from support.pages import article, failure
from support.site import Response

PAGE = "https://blog.test/post"
TEXT = "# Tides\n\nThe tide turns twice a day."


def scraped(markdown=TEXT, warning=None, **metadata):
    return {"success": True, "data": {"markdown": markdown, "warning": warning, "metadata": metadata}}


@pytest.fixture
def blog(internet):
    return internet.host("blog.test")


@pytest.fixture
def readers(site, blog, monkeypatch):
    for name in ("FIRECRAWL", "JINA"):
        monkeypatch.setenv(f"WEBKEN_{name}", "true")
        monkeypatch.setenv(f"WEBKEN_{name}_URL", site.origin)
    site["/v2/scrape"] = scraped(statusCode=200, title=["Tides"], cacheState="hit", cachedAt="2026-03-01T10:00:00Z")
    site[f"/{PAGE}"] = {"data": {"title": "Tides", "url": PAGE, "content": TEXT}}
    return site


@pytest.mark.parametrize("via", ["firecrawl", "firecrawl_fallback", "jina"])
async def test_a_reader_that_is_off_fails_before_any_look_up(online, internet, via):
    assert (await failure(online.fetch(PAGE, via=via))).code == "reader_off"
    assert internet.looked_up == []


async def test_firecrawl_states_its_provenance(online, readers, blog, monkeypatch):
    monkeypatch.setenv("FIRECRAWL_API_KEY", "fc-0123456789")
    result = await online.fetch(PAGE, via="firecrawl", timeout=900)
    assert result.data.markdown == TEXT
    assert "through Firecrawl, from its cache of 2026-03-01" in result.text
    assert result.data.pages[0].provenance["cache_state"] == "hit"
    assert readers.requests[0].headers["Authorization"] == "Bearer fc-0123456789"
    assert readers.requests[0].json["timeout"] == 300_000
    assert blog.connections == 0


@pytest.mark.parametrize(("status", "falls_back"), [(403, True), (401, False), (404, False), (429, False)])
async def test_the_fallback_mode_is_for_403_alone(online, readers, blog, status, falls_back):
    blog["/post"] = Response("No", status)
    result = await online.fetch([PAGE, blog.serve("/fine", article())], via="firecrawl_fallback")
    assert (TEXT in result.text) == falls_back
    assert len(readers.requests) == falls_back


async def test_a_reader_is_the_fallback_only_when_the_user_says_so(online, readers, blog, monkeypatch):
    blog["/post"] = Response("No", 403)
    assert (await failure(online.fetch(PAGE))).status == 403
    monkeypatch.setenv("WEBKEN_READER_FALLBACK", "jina")
    assert (await failure(online.fetch(PAGE, via="direct"))).status == 403
    assert readers.requests == []
    assert "through Jina Reader" in (await online.fetch(PAGE)).text


@pytest.mark.parametrize("via", ["firecrawl", "jina"])
@pytest.mark.parametrize(
    "url", ["http://localhost:9/", "https://inside.test/", f"{PAGE}?X-Amz-Signature=abc", "https://a:b@blog.test/"]
)
async def test_private_and_signed_urls_are_never_shared(online, internet, readers, monkeypatch, via, url):
    internet.names["inside.test"] = ["10.0.0.5"]
    monkeypatch.setenv("WEBKEN_ALLOW_PRIVATE", "https://inside.test,http://localhost:9")
    assert (await failure(online.fetch(url, via=via))).code == "refused"
    assert readers.connections == 0


FALSE_SUCCESSES = {
    "the target's 404": ("firecrawl", scraped(statusCode=404), "http_error"),
    "a warning": ("firecrawl", scraped(warning="Partly loaded"), "reader_failed"),
    "nothing": ("firecrawl", scraped(" "), "reader_failed"),
    "a block page": ("firecrawl", scraped("Verify you are human\n\nRay ID 1", title="Just a moment..."), "blocked"),
    "no success": ("firecrawl", {"success": False, "error": "No"}, "reader_failed"),
    "no credit": ("firecrawl", Response({"success": False}, 402), "out_of_quota"),
    "not JSON": ("jina", "<html>", "reader_failed"),
    "a wrapped 403": ("jina", {"data": {"content": "No", "warning": "Target URL returned error 403"}}, "http_error"),
    "a captcha": ("jina", {"data": {"content": "Hi", "warning": "This page maybe requiring CAPTCHA"}}, "reader_failed"),
    "a rate limit": ("jina", Response({}, 429), "rate_limited"),
}


@pytest.mark.parametrize(("via", "reply", "code"), FALSE_SUCCESSES.values(), ids=list(FALSE_SUCCESSES))
async def test_failures(online, readers, via, reply, code):
    readers["/v2/scrape"] = readers[f"/{PAGE}"] = reply
    assert (await failure(online.fetch(PAGE, via=via))).code == code
    assert len(readers.requests) == 1


async def test_jina_takes_its_quick_path_and_a_harmless_warning_is_a_notice(online, readers):
    warning = "This page contains iframe that are currently hidden.\nThis page contains shadow DOM that are hidden."
    readers[f"/{PAGE}"] = {"data": {"content": TEXT, "warning": warning}}
    result = await online.fetch(PAGE, via="jina")
    assert result.data.markdown == TEXT
    assert result.data.pages[0].receipt == "its frames were not read; its web components were not read"
    assert int(readers.requests[0].headers["X-Timeout"]) < 20
