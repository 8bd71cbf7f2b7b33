"""What only one service does."""

from support.pages import failure
from support.services import HITS, Hit, output
from support.site import Response


async def test_tavily_leaves_out_undated_pages_under_a_date_filter_and_takes_a_single_day(online, services):
    services.use("tavily")
    services.hits = [*HITS, Hit("https://late.test/", "Late", "A day later.", "2026-03-02")]
    result = await online.search("kit", freshness="2026-03-01to2026-03-01")
    assert [source.url for source in result.data.sources] == ["https://kit.test/retries"]


async def test_keyless_exa_filters_with_its_advanced_tool(online, services):
    services.use("exa-keyless")
    result = await online.search("kit", domains=["kit.test"], freshness="2026-02-01to2026-04-01")
    asked = services.calls[0][1].json["params"]["arguments"]
    assert (asked["query"], asked["includeDomains"]) == ("kit", ["kit.test"])
    assert (asked["startPublishedDate"][:10], asked["endPublishedDate"][:10]) == ("2026-02-01", "2026-04-01")
    assert result.data.sources[0].excerpts == ["Kit retries a request three times."]
    services.hits = []
    assert (await online.search("nothing", domains=["kit.test"])).text.startswith("No results")


async def test_searxngs_limiter_is_answered_by_its_pass_list(online, services, monkeypatch):
    monkeypatch.setenv("WEBKEN_SEARCH_RETRIES", "0")
    services.use("searxng")
    services.reply("searxng", Response("Too Many Requests", 429))
    assert "pass_ip" in (await failure(online.search("kit"))).remedy


async def test_a_model_that_agy_has_retired_is_no_outage(online, services):
    services.use("agy")
    services.reply(
        "agy", output(stderr='Error: invalid model selection (--model "old")\nAvailable models:\nNew', code=1)
    )
    error = await failure(online.search("kit"))
    assert (error.code, services.called) == ("not_set_up", ["agy"])
    assert "agy_model" in error.remedy
    assert "New" in error.quote.text
