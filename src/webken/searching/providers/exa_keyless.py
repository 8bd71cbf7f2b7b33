"""Exa's keyless tier: one call of a tool on its MCP server."""

import re

from msgspec import Struct, field

from webken.context import Context
from webken.searching.failures import Failure, Kind, http_failure, parsed
from webken.searching.provider import Answer, Provider
from webken.searching.providers.exa import Result, answer_of, filters_of
from webken.searching.request import Request
from webken.searching.sources import source_of
from webken.store.settings import Settings

_DEFAULTS = Settings()
_EVENT = re.compile(r"^data: ?(.+)", re.MULTILINE)
# An excerpt can hold the rule between hits too.
_BETWEEN_HITS = re.compile(r"\n\n---\n\n(?=Title: .*\nURL: )")
_HIT = re.compile(
    r"Title: (?P<title>.*)\nURL: (?P<url>.*)(?:\nPublished: (?P<date>.*))?(?:\nAuthor: .*)?"
    r"(?:\n(?:Highlights|Text):)?(?P<text>(?s:.*))"
)
_WITH_A_KEY = "To search beyond the keyless limits, the user can run: webken config set exa_api_key KEY"


class _Content(Struct):
    text: str | None = None


class _Result(Struct, rename="camel"):
    content: list[_Content]
    is_error: bool | None = None
    meta: dict[str, object] | None = field(default=None, name="_meta")


class _Found(Struct):
    results: list[Result] = []


class _Message(Struct):
    result: _Result | None = None
    error: object = None


def _endpoint(settings: Settings) -> str:
    """Whoever sends Exa's API through a gateway means this tier too."""
    is_moved = settings.exa_url != _DEFAULTS.exa_url and settings.exa_mcp_url == _DEFAULTS.exa_mcp_url
    return f"{settings.exa_url.rstrip('/')}/mcp" if is_moved else settings.exa_mcp_url


async def _search(context: Context, request: Request) -> Answer:
    if request.domains or request.freshness:
        return await _search_filtered(context, request)
    arguments = {"query": request.query, "objective": request.goal or request.query, "numResults": request.size}
    text = await _call(context, "web_search_exa", arguments)
    hits = [hit for each in _BETWEEN_HITS.split(text) if (hit := _HIT.match(each))]
    if text and not hits:
        raise Failure("bad_response", text)
    return Answer([source_of(h["url"], h["title"].removeprefix("N/A"), h["date"], h["text"]) for h in hits])


async def _search_filtered(context: Context, request: Request) -> Answer:
    """Only the advanced tool has filters. It answers with the API's JSON, and always with some of each page's text."""
    arguments = {"query": request.query, "numResults": request.size, "textMaxCharacters": 500, **filters_of(request)}
    arguments |= {"enableHighlights": True, "highlightsQuery": request.goal or request.query}
    text = await _call(context, "web_search_advanced_exa", arguments)
    return answer_of(parsed(text, _Found).results if text else [])


async def _call(context: Context, tool: str, arguments: dict[str, object]) -> str:
    """Empty when nothing was found."""
    response = await context.http.service(
        "POST",
        _endpoint(context.settings),
        headers={"Accept": "application/json, text/event-stream"},
        params={"tools": tool},
        json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}},
    )
    if response.status != 200:
        raise http_failure(response, remedy=_WITH_A_KEY if response.status in (402, 429) else "")
    text = _tool_text(response.text)
    return "" if text.startswith("No search results found") else text


def _tool_text(body: str) -> str:
    """The body is one JSON message, or a stream of them in which notifications may come first."""
    for message in (parsed(each, _Message) for each in _EVENT.findall(body) or [body]):
        if message.error:
            raise _tool_failure(str(message.error))
        if message.result:
            text = "\n\n---\n\n".join(part.text for part in message.result.content if part.text).strip()
            if (message.result.meta or {}).get("ai.exa/rateLimited"):
                raise Failure("rate_limited", text, remedy=_WITH_A_KEY)
            if message.result.is_error:
                raise _tool_failure(text)
            return text
    raise Failure("bad_response", body)


def _tool_failure(said: str) -> Failure:
    is_limit = re.search(r"rate.?limit|\b429\b|too many", said, re.IGNORECASE)
    kind: Kind = "rate_limited" if is_limit else "outage"
    return Failure(kind, said, remedy=_WITH_A_KEY if is_limit else "")


PROVIDER = Provider(
    name="Exa (keyless)",
    search=_search,
    account=_endpoint,
    setup=_WITH_A_KEY,
    applies=frozenset({"goal", "period", "dates"}),
    per_second=2,
)
