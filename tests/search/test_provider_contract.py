"""What every provider does alike."""

import time

import psutil
import pytest

from support.pages import failure, quoted
from support.services import KEY, PROVIDERS, Hit
from support.site import Response

COMMANDS = ("bx", "agy")


@pytest.fixture(params=PROVIDERS)
def provider(request, services, monkeypatch):
    monkeypatch.setattr("webken.searching.pacing.WINDOW_SECONDS", 0.05)
    services.use(request.param)
    return request.param


async def test_sources_have_title_url_and_date_and_the_provider_is_named(online, provider):
    result = await online.search("kit retries")
    first, second = result.data.sources
    assert (first.title, first.url, first.date) == ("Retries", "https://kit.test/retries", "2026-03-01")
    assert second.date is None
    assert provider.split("-")[0] in result.text.splitlines()[0].lower()
    assert "Kit retries a request three times." in "".join(quoted(result.text))


async def test_no_results_is_an_answer(online, services, provider):
    services.hits = []
    assert (await online.search("nothing")).text.startswith("No results from")


async def test_null_fields(online, services, provider):
    services.hits = [Hit("https://bare.test/page")]
    (source,) = (await online.search("bare")).data.sources
    assert (source.title, source.date, source.excerpts) == ("bare.test", None, [])


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("malformed", "bad_response"),
        ("bad_key", "bad_key"),
        ("blocked", "blocked"),
        ("out_of_quota", "out_of_quota"),
        ("rate_limit", "rate_limited"),
        ("outage", "outage"),
    ],
)
async def test_failures_are_told_apart(online, services, provider, monkeypatch, fault, code):
    monkeypatch.setenv("WEBKEN_SEARCH_RETRIES", "0")
    services.fail(provider, fault)
    error = await failure(online.search("kit"))
    assert error.code == code
    assert error.remedy
    assert KEY not in str(error)


async def test_a_rate_limit_is_waited_out_once(online, services, provider):
    services.fail(provider, "rate_limit", times=1)
    assert (await online.search("kit")).data.sources
    assert services.called == [provider, provider]


async def test_a_hang_ends_at_the_deadline(online, services, provider):
    services.fail(provider, "hang")
    assert (await failure(online.search("kit", timeout=4 if provider in COMMANDS else 0.8))).code == "timeout"
    assert provider not in COMMANDS or not psutil.pid_exists(services.calls[0][1].json["pid"])


async def test_filters_are_applied_or_reported(online, services, provider):
    result = await online.search("kit", domains=["kit.test"], goal="choose a retry count")
    assert [source.url for source in result.data.sources] == ["https://kit.test/retries"]
    sent = services.calls[0][1]
    assert b"choose a retry count" in sent.body or "`goal` was not used" in result.text

    result = await online.search("kit", freshness="2026-04-01to2026-05-01")
    sent = services.calls[1][1]
    assert "2026-04-01" in f"{sent.body}{sent.query}" or "`freshness` was applied here" in result.text


async def test_retry_after_is_obeyed(online, services):
    services.use("exa")
    services.reply("exa", Response({}, 429, headers={"Retry-After": 1}), times=1)
    started = time.monotonic()
    assert (await online.search("kit")).data.sources
    assert time.monotonic() - started >= 1
