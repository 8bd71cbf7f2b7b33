"""An old toolset's replies name only what it has."""

import pytest

from support.pages import article, failure
from webken.faces.offering import find_offer
from webken.faces.toolsets import offers_of
from webken.model.caller import Caller
from webken.present.vocabulary import as_offered

NAMES = {"web_fetch": "fetch_page", "web_browser": None, "timeout": "timeout_ms", "raw": None, "via": None}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Try again, or give a longer `timeout`.", "Try again, or give a longer `timeout_ms`."),
        ("Left out 5%; `raw` gives the whole page.", "Left out 5%."),
        ("Leave `via` out. To run its scripts, open it with web_browser.", ""),
        ("Leave `via` out, or give its URL to web_fetch.", "Give its URL to fetch_page."),
        ("Use another source, or try `raw`. It may be gone.", "Use another source. It may be gone."),
        ('Read https://a.test/web_fetch (HTML). More: web_browser {"steps":[]}',) * 2,
    ],
)
def test_sentences(ours, theirs):
    assert as_offered(ours, NAMES) == theirs


def call(web, toolset, tool, **arguments):
    return find_offer(list(offers_of(toolset)), tool).run(web, arguments, Caller())


async def test_a_result_offers_raw_only_where_there_is_one(web, site):
    url = site.serve("/", article().replace("<body>", "<body><nav><a href=/a>Home</a> <a href=/b>Shop</a></nav>"))
    assert "`raw`" in (await call(web, "pi-topping-web-tools", "fetch_markdown", url=url)).text
    assert "`raw`" not in (await call(web, "supi-web", "web_fetch_md", url=url)).text


async def test_a_remedy_has_the_toolsets_name(web, site):
    error = await failure(call(web, "supi-web", "web_fetch_md", url=site.serve("/", site.drip), timeout_ms=200))
    assert "`timeout_ms`" in error.remedy


async def test_head_goes_to_the_users_server(online, internet, other_site, monkeypatch):
    port = internet.host("port.test")
    details = {"url": "x", "finalUrl": "https://port.test/", "status": 204, "contentType": "a/b", "bytes": 0}
    other_site["/tools/web_fetch_page"] = {"details": details | {"method": "HEAD", "truncated": False}}
    monkeypatch.setenv("WEB_ACCESS_KIT_URL", other_site.origin)
    head = find_offer(list(offers_of("web-access-kit")), "web_fetch_page")
    result = await head.run(online, {"url": "https://port.test/", "method": "HEAD"}, Caller(forwards=True))
    assert result.text.startswith("HTTP 204")
    assert (other_site.requests[0].json["method"], port.requests) == ("HEAD", [])


async def test_pi_topping_waits_thirty_seconds_for_an_element(web, monkeypatch):
    async def record(name, arguments, caller):
        return arguments["steps"][0]["timeout"]

    monkeypatch.setattr(web, "call", record)
    assert await call(web, "pi-topping-web-tools", "web_browser", action="click", selector="#late") == 30
    assert await call(web, "pi-topping-web-tools", "web_browser", action="click", selector="#late", timeout=500) == 0.5
