"""The user's own SearXNG instance."""

import re

from msgspec import Struct, field

from webken.context import Context
from webken.searching.failures import Failure, body_of, http_failure
from webken.searching.provider import Answer, Provider
from webken.searching.request import PERIOD_DAYS, Request, today
from webken.searching.sources import source_of

# SearXNG reads `!name`, `!!`, `:lang` and `<3` as orders: choose an engine, redirect, and so on.
_ORDER = re.compile(r"(?<!\S)[!:<]\S+")
# Its limiter refuses a request that lacks either.
_HEADERS = {"Accept": "application/json, text/html;q=0.9", "Accept-Language": "en, *;q=0.5"}
_LIMITED = "Its limiter allows few API calls. Its owner can add this machine to `pass_ip` in limiter.toml."
_NO_JSON = "Its owner must add `json` to `search.formats` in SearXNG's settings.yml."


class _Result(Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    date: str | None = field(default=None, name="publishedDate")


class _Reply(Struct):
    results: list[_Result] | None
    unresponsive_engines: list[object] | None = None


async def _search(context: Context, request: Request) -> Answer:
    params = {"q": _ORDER.sub(r'"\g<0>"', request.query) + request.site_operators, "format": "json"}
    if request.freshness:
        age = (today() - request.freshness.first).days
        if period := request.freshness.period or next((name for name, days in PERIOD_DAYS.items() if age <= days), ""):
            params["time_range"] = period
    url = f"{context.settings.searxng_url.rstrip('/').removesuffix('/search')}/search"
    response = await context.http.service("GET", url, params=params, headers=_HEADERS)
    if response.status == 403:
        raise http_failure(response, remedy=_NO_JSON)
    if response.status == 429:
        raise http_failure(response, remedy=_LIMITED)
    reply = body_of(response, _Reply)
    if not reply.results and reply.unresponsive_engines:
        said = str(reply.unresponsive_engines)
        is_blocked = re.search("captcha|access denied", said, re.IGNORECASE)
        raise Failure("blocked" if is_blocked else "outage", said, remedy="Its engines failed. Try again later.")
    return Answer([source_of(each.url, each.title, each.date, each.content) for each in reply.results or []])


PROVIDER = Provider(
    name="SearXNG",
    search=_search,
    account=lambda settings: settings.searxng_url,
    setup="The user can run: webken config set searxng_url URL",
    applies=frozenset({"period"}),
)
