"""web-access-kit's two tools. `webken serve` answers its HTTP clients with them, and their data is `details`."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from webken.faces.toolsets.old_tools import (
    FULL_REPLY,
    Core,
    OldArgs,
    Query,
    Section,
    adapter,
    fields_of,
    renamed,
)
from webken.facts.fetch import FetchedPage
from webken.facts.search import SearchData
from webken.model.errors import Error
from webken.model.result import Result, render
from webken.model.text import Call, shorten
from webken.policy.redact import redact_url
from webken.policy.urls import parse_url
from webken.tools.declaration import Offset

_ENGINES = {"agy": "antigravity-google-search"}


class FetchArgs(OldArgs):
    url: Annotated[str, Meta(description="An http or https URL.")]
    method: Literal["GET", "HEAD"] = "GET"
    timeout_seconds: Annotated[float, Meta(ge=1, le=120)] | None = None
    query: Query | None = None
    section: Section | None = None
    offset: Offset | None = None


class FetchDetails(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    url: str
    final_url: str
    status: int
    content_type: str
    bytes: int
    method: str
    truncated: bool
    full_output_path: str | None = None
    cached: bool = False
    next_offset: int | None = None


class SearchArgs(OldArgs):
    query: str | None = None
    goal: Annotated[str, Meta(max_length=4000, description="What the results are for.")] | None = None
    max_results: Annotated[int, Meta(ge=1, le=20)] | None = None
    recency: Literal["any", "day", "week", "month", "year"] = "any"
    domains: Annotated[list[str], Meta(description="Only these sites.")] | None = None
    timeout_seconds: Annotated[float, Meta(ge=10, le=300)] | None = None


class SearchDetails(SearchData, kw_only=True, omit_defaults=True, rename="camel"):
    query: str
    goal: str | None = None
    engine: str
    model: str
    """Empty unless `agy` answered."""
    duration_ms: int
    agy_duration_ms: int
    resolved_grounding_urls: int
    unresolved_grounding_urls: int
    truncated: bool


_NAMES = {
    "web_fetch": "web_fetch_page",
    "web_search": "web_search",
    "timeout": "timeout_seconds",
    "freshness": "recency",
}


def _respell(call: Call) -> Call | None:
    name = {"web_fetch": "web_fetch_page", "web_search": "web_search"}.get(call.tool)
    return renamed(call, name) if name else None


@adapter(
    FetchArgs,
    stands_on="web_fetch",
    respell=_respell,
    names=_NAMES,
    has_details=True,
    guidelines=("Read web pages with web_fetch_page; use curl for APIs, logins and raw responses.",),
)
async def web_fetch_page(args: FetchArgs, core: Core) -> Result[Any]:
    """Read a public web page or document as compact Markdown."""
    if "urls" in core.passed_on:
        raise Error("bad_arguments", "web_fetch_page reads one page.", "Give `url` alone.")
    if args.method == "HEAD":
        details = await _head(args, core)
        return Result(render(_opening(details)), details, parts=[*_opening(details)])
    result = await core.call(
        **fields_of(args, without=("method", "timeout_seconds")),
        timeout=args.timeout_seconds,
        max_chars=None if args.query else FULL_REPLY,
        adding_lines=3,
    )
    page: FetchedPage = result.data.pages[0]
    details = FetchDetails(
        url=page.requested,
        final_url=page.url,
        status=page.status or 200,
        content_type=page.content_type or "",
        bytes=len(page.markdown.encode(errors="replace")) if page.size is None else page.size,
        method="GET",
        truncated=page.next_offset is not None,
        full_output_path=page.file,
        cached=page.age is not None,
        next_offset=page.next_offset,
    )
    opening = _opening(details)
    return replace(result, text=render([*opening, *result.parts]), parts=[*opening, *result.parts], data=details)


async def _head(args: FetchArgs, core: Core) -> FetchDetails:
    from webken.net.own_server import call_own_server
    from webken.reading.forwarded import goes_through_server

    context = core.session.context(core.caller, args.timeout_seconds)
    url = parse_url(args.url)
    try:
        async with context.deadline.enforced():
            if await goes_through_server(context, url):
                details = await call_own_server(
                    context.http, "tools/web_fetch_page", msgspec.to_builtins(args), FetchDetails
                )
                await context.gate.permit(parse_url(details.final_url), "read")
                return details
            response = await context.http.get(url, method="HEAD")
    except TimeoutError:
        message = f"{url.shown} did not answer within {context.deadline.seconds:g} seconds."
        raise Error("timeout", message, "Try again, or give a longer `timeout_seconds`.") from None
    return FetchDetails(
        url=redact_url(args.url),
        final_url=redact_url(response.url.href),
        status=response.status,
        content_type=response.headers.get("content-type", ""),
        bytes=0,
        method="HEAD",
        truncated=False,
    )


def _opening(details: FetchDetails) -> list[str]:
    # These lines are outside the untrusted marks, so the header gets no room for sentences.
    content_type = "; ".join("".join(part.split()) for part in details.content_type.split(";")[:2])
    return [
        f"HTTP {details.status} {shorten(details.final_url, 500)}",
        f"Content-Type: {shorten(content_type.replace('<', ''), 100) or 'unknown'}",
        f"Bytes: {details.bytes}",
    ]


@adapter(
    SearchArgs,
    stands_on="web_search",
    respell=_respell,
    names=_NAMES,
    id_label="id",
    has_details=True,
    guidelines=("Use web_search for current facts, with a `goal`; then read the primary sources.",),
)
async def web_search(args: SearchArgs, core: Core) -> Result[Any]:
    """Search the web. Returns each source's title, URL, date and excerpts."""
    result = await core.call(
        **fields_of(args, without=("recency", "timeout_seconds")),
        freshness=None if args.recency == "any" else args.recency,
        timeout=args.timeout_seconds,
    )
    found: SearchData = result.data
    syntheses = [search.synthesis for search in found.searches if search.synthesis]
    details = SearchDetails(
        **msgspec.structs.asdict(found),
        query=args.query or found.searches[0].query,
        goal=args.goal,
        engine=_ENGINES.get(found.provider, found.provider),
        model=syntheses[0].model if syntheses else "",
        duration_ms=round(found.seconds * 1000),
        agy_duration_ms=round(sum(each.seconds for each in syntheses) * 1000),
        resolved_grounding_urls=sum(each.resolved_links for each in syntheses),
        unresolved_grounding_urls=sum(each.unresolved_links for each in syntheses),
        truncated=found.shortened,
    )
    return replace(result, data=details)


OFFERS = (web_fetch_page, web_search)
