"""Exa's API."""

from msgspec import Struct

from webken.context import Context
from webken.searching.failures import body_of
from webken.searching.provider import Answer, Provider
from webken.searching.request import Request
from webken.searching.sources import source_of


class Result(Struct, rename="camel"):
    url: str | None = None
    title: str | None = None
    published_date: str | None = None
    highlights: list[str | None] | None = None
    text: str | None = None


class _Reply(Struct):
    results: list[Result] | None


async def _search(context: Context, request: Request) -> Answer:
    settings = context.settings
    body = {"query": request.query, "numResults": request.size, "contents": {"highlights": True}}
    if request.goal:
        body["objective"] = request.goal
    body |= filters_of(request)
    url, headers = f"{settings.exa_url.rstrip('/')}/search", {"x-api-key": settings.exa_api_key}
    return answer_of(body_of(await context.http.service("POST", url, headers=headers, json=body), _Reply).results or [])


def filters_of(request: Request) -> dict[str, object]:
    filters: dict[str, object] = {}
    if request.domains:
        filters["includeDomains"] = [str(domain) for domain in request.domains]
    if freshness := request.freshness:
        filters["startPublishedDate"] = f"{freshness.first}T00:00:00.000Z"
        if not freshness.period:
            filters["endPublishedDate"] = f"{freshness.last}T23:59:59.999Z"
    return filters


def answer_of(results: list[Result]) -> Answer:
    return Answer([source_of(r.url, r.title, r.published_date, *(r.highlights or [r.text])) for r in results])


PROVIDER = Provider(
    name="Exa",
    search=_search,
    account=lambda settings: settings.exa_api_key and settings.exa_url + settings.exa_api_key,
    setup="With an Exa key, the user can run: webken config set exa_api_key KEY",
    applies=frozenset({"goal", "period", "dates"}),
)
