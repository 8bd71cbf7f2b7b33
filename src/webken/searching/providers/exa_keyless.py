"""Exa's keyless tier: one call of a tool on its MCP server, which answers in text."""

import re

from msgspec import Struct

from webken.context import Context
from webken.searching.failures import Failure, Kind, http_failure, parsed
from webken.searching.provider import Answer, Provider
from webken.searching.request import Request
from webken.searching.sources import source_of
from webken.store.settings import Settings

_DEFAULTS = Settings()
_MOST_RESULTS = 20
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


class _Message(Struct):
    result: _Result | None = None
    error: object = None


def _endpoint(settings: Settings) -> str:
    """Whoever sends Exa's API through a gateway means this tier too."""
    is_moved = settings.exa_url != _DEFAULTS.exa_url and settings.exa_mcp_url == _DEFAULTS.exa_mcp_url
    return f"{settings.exa_url.rstrip('/')}/mcp" if is_moved else settings.exa_mcp_url


async def _search(context: Context, request: Request) -> Answer:
    # The tool has no filters: `site:` is only a hint to it, so more results are asked for and sifted later.
    count = _MOST_RESULTS if request.domains else request.size
    call = {
        "name": "web_search_exa",
        "arguments": {"query": request.query + request.site_operators, "numResults": count},
    }
    response = await context.http.service(
        "POST",
        _endpoint(context.settings),
        headers={"Accept": "application/json, text/event-stream"},
        params={"tools": "web_search_exa"},
        json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call},
    )
    if response.status != 200:
        raise http_failure(response, remedy=_WITH_A_KEY if response.status in (402, 429) else "")
    text = _tool_text(response.text)
    if text.startswith("No search results found"):
        return Answer([])
    hits = [hit for each in _BETWEEN_HITS.split(text) if (hit := _HIT.match(each))]
    if not hits:
        raise Failure("bad_response", text)
    return Answer([source_of(h["url"], h["title"].removeprefix("N/A"), h["date"], h["text"]) for h in hits])


def _tool_text(body: str) -> str:
    """The body is one JSON message, or a stream of them in which notifications may come first."""
    for message in (parsed(each, _Message) for each in _EVENT.findall(body) or [body]):
        if message.error:
            raise _tool_failure(str(message.error))
        if message.result:
            text = "\n\n---\n\n".join(part.text for part in message.result.content if part.text).strip()
            if message.result.is_error:
                raise _tool_failure(text)
            return text
    raise Failure("bad_response", body)


def _tool_failure(said: str) -> Failure:
    is_limit = re.search(r"rate.?limit|\b429\b|too many", said, re.IGNORECASE)
    kind: Kind = "rate_limited" if is_limit else "outage"
    return Failure(kind, said, remedy=_WITH_A_KEY if is_limit else "")


PROVIDER = Provider(name="Exa (keyless)", search=_search, account=_endpoint, setup=_WITH_A_KEY, per_second=2)
