"""Brave Search's API."""

import re
from html import unescape
from typing import TYPE_CHECKING

from msgspec import Struct

from webken.context import Context
from webken.searching.failures import Failure, Kind, body_of, http_failure
from webken.searching.findings import Source
from webken.searching.provider import Answer, Provider
from webken.searching.request import Freshness, Request
from webken.searching.sources import source_of

if TYPE_CHECKING:
    from webken.net.response import Response

_LONGEST_QUERY = 400
_MOST_WORDS = 50
_MOST_RESULTS = 20


class _Result(Struct):
    url: str | None = None
    title: str | None = None
    description: str | None = None
    page_age: str | None = None
    extra_snippets: list[str | None] | None = None


class _Web(Struct):
    results: list[_Result] | None = None


class _Reply(Struct):
    query: object = None
    web: _Web | None = None


def freshness_code(freshness: Freshness) -> str:
    return f"p{freshness.period[0]}" if freshness.period else f"{freshness.first}to{freshness.last}"


def kind_in(said: str) -> Kind | None:
    """Brave's statuses mislead: a bad key is a 422, and a spent month is a 429."""
    if "SUBSCRIPTION_TOKEN_INVALID" in said:
        return "bad_key"
    return "out_of_quota" if re.search("QUOTA_LIMITED|USAGE_LIMIT_EXCEEDED", said) else None


async def _search(context: Context, request: Request) -> Answer:
    settings = context.settings
    query = request.query + request.site_operators
    fits = len(query) <= _LONGEST_QUERY and len(query.split()) <= _MOST_WORDS
    params = {
        "q": query if fits else request.query,
        "count": request.size if fits else _MOST_RESULTS,
        "result_filter": "web,query",
        "extra_snippets": "true",
        "text_decorations": "false",
    }
    if request.freshness:
        params["freshness"] = freshness_code(request.freshness)
    url = f"{settings.brave_url.rstrip('/')}/web/search"
    headers = {"X-Subscription-Token": settings.brave_api_key, "Accept": "application/json"}
    response = await context.http.service("GET", url, headers=headers, params=params)
    if response.status != 200:
        raise _failure(response)
    reply = body_of(response, _Reply)
    if reply.web is None and reply.query is None:
        raise Failure("bad_response", response.text)
    results = (reply.web.results if reply.web else None) or []
    return Answer([_source(each) for each in results], per_second=next(iter(_limits(response, "limit")), None))


def _source(result: _Result) -> Source:
    excerpts = [unescape(result.description or ""), *(result.extra_snippets or ())]
    return source_of(result.url, unescape(result.title or ""), result.page_age, *excerpts)


def _limits(response: "Response", name: str) -> list[int]:
    """For the second, then for the month."""
    return [int(each) for each in re.findall(r"\d{1,12}", response.headers.get(f"x-ratelimit-{name}", ""))]


def _failure(response: "Response") -> Failure:
    if response.status != 429 or response.retry_after is not None:
        return http_failure(response, kind_in(response.text))
    limit, left, reset = (_limits(response, name) for name in ("limit", "remaining", "reset"))
    # A plan with no monthly cap states both its limit and its remainder as 0.
    is_spent = left[1:] == [0] and limit[1:] != [0]
    wait = next(iter(reset[1:] if is_spent else reset), None)
    return http_failure(response, "out_of_quota" if is_spent else kind_in(response.text), wait)


PROVIDER = Provider(
    name="Brave",
    search=_search,
    account=lambda settings: settings.brave_api_key and settings.brave_url + settings.brave_api_key,
    setup="With a Brave Search key, the user can run: webken config set brave_api_key KEY",
    applies=frozenset({"period", "dates"}),
    # The smallest plan's, until a reply states this one's.
    per_second=1,
)
