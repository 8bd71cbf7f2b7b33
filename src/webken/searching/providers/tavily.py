"""Tavily's API, with a key or in its keyless mode."""

import re
from datetime import timedelta

from msgspec import Struct

from webken.context import Context
from webken.searching.failures import body_of, http_failure
from webken.searching.provider import Answer, Filter, Provider
from webken.searching.request import Request
from webken.searching.sources import source_of

_PLAN_LIMITS = (432, 433)
_RETRY_AFTER = re.compile(r'"retry_after_seconds":\s*(\d{1,9})')
_FILTERS = frozenset[Filter]({"period", "dates"})
_WITH_A_KEY = "To search beyond the keyless limits, the user can run: webken config set tavily_api_key KEY"


class _Result(Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    published_date: str | None = None


class _Reply(Struct):
    results: list[_Result] | None


async def _search(context: Context, request: Request) -> Answer:
    key = context.settings.tavily_api_key
    body = {"query": request.query, "max_results": request.size, "include_published_date": True}
    if request.domains:
        body["include_domains"] = request.hosts
    if freshness := request.freshness:
        # Otherwise it keeps the pages whose date it does not know.
        body["filter_by_published_date"] = True
    if freshness and freshness.period:
        body["time_range"] = freshness.period
    elif freshness:
        # It refuses a range whose two dates are equal.
        last = max(freshness.last, freshness.first + timedelta(1))
        body |= {"start_date": str(freshness.first), "end_date": str(last)}
    headers = {"Authorization": f"Bearer {key}"} if key else {"X-Tavily-Access-Mode": "keyless"}
    url = f"{context.settings.tavily_url.rstrip('/')}/search"
    response = await context.http.service("POST", url, headers=headers, json=body)
    if response.status != 200 and (wait := _RETRY_AFTER.search(response.text)):
        raise http_failure(response, "rate_limited", float(wait[1]), "" if key else _WITH_A_KEY)
    if response.status in _PLAN_LIMITS:
        raise http_failure(response, "out_of_quota")
    results = body_of(response, _Reply).results or []
    sources = [source_of(each.url, each.title, each.published_date, each.content) for each in results]
    if freshness and freshness.first == freshness.last:
        sources = [source for source in sources if not freshness.excludes(source.date)]
    return Answer(sources)


PROVIDER = Provider(
    name="Tavily",
    search=_search,
    account=lambda settings: settings.tavily_api_key and settings.tavily_url + settings.tavily_api_key,
    setup="With a Tavily key, the user can run: webken config set tavily_api_key KEY",
    applies=_FILTERS,
)
KEYLESS = Provider(
    name="Tavily (keyless)",
    search=_search,
    account=lambda settings: settings.tavily_url,
    setup=_WITH_A_KEY,
    applies=_FILTERS,
)
