"""pi-web-tools' three tools."""

from functools import partial
from typing import Annotated, Any

from msgspec import Meta

from webken.faces.toolsets.old_tools import Core, OldArgs, Section, adapter, renamed
from webken.model.result import Result
from webken.model.text import Call
from webken.tools.declaration import MaxChars, Offset

_FETCH_CHARS = 30_000


class SearchArgs(OldArgs, rename="camel"):
    query: str | None = None
    queries: list[str] | None = None
    num_results: Annotated[int, Meta(description="For each query; 5 if unset.")] | None = None
    include_domains: list[str] | None = None
    freshness: Annotated[str, Meta(description="day, week, month or year.")] | None = None


class FetchArgs(OldArgs, rename="camel"):
    url: str | None = None
    urls: list[str] | None = None
    force_clone: Annotated[bool, Meta(description="Clone a GitHub repository even if large.")] = False
    prompt: Annotated[str, Meta(description="Return only the passages that answer this.")] | None = None
    no_cache: bool = False
    section: Section | None = None
    offset: Offset | None = None


class StoredArgs(OldArgs, rename="camel"):
    response_id: str
    query: Annotated[str, Meta(description="One of the search's queries.")] | None = None
    query_index: int | None = None
    url: str | None = None
    url_index: int | None = None
    max_chars: MaxChars | None = None
    offset: Offset | None = None


_NAMES = {
    "web_fetch": "fetch_content",
    "web_search": "web_search",
    "web_recall": "get_search_content",
    "force_clone": "forceClone",
    "fresh": "noCache",
    "max_results": "numResults",
    "domains": "includeDomains",
    "id": "responseId",
    "item": "url",
}


def _respell(call: Call) -> Call | None:
    if call.tool == "web_fetch":
        return renamed(call, "fetch_content", query="prompt", max_chars=None)
    if call.tool == "web_recall":
        item = "urlIndex" if isinstance(call.arguments.get("item"), int) else "url"
        return renamed(call, "get_search_content", id="responseId", item=item, max_chars="maxChars")
    return renamed(call, "web_search", max_results="numResults") if call.tool == "web_search" else None


_adapter = partial(adapter, respell=_respell, names=_NAMES, id_label="responseId", recalls=True)


@_adapter(SearchArgs, stands_on="web_search")
async def web_search(args: SearchArgs, core: Core) -> Result[Any]:
    """Search the web, for one query or several. Returns source URLs and snippets."""
    return await core.call(
        query=args.query,
        queries=args.queries,
        max_results=args.num_results and min(args.num_results, 20),
        domains=args.include_domains,
        freshness=args.freshness,
    )


@_adapter(FetchArgs, stands_on="web_fetch", names=_NAMES | {"query": "prompt"})
async def fetch_content(args: FetchArgs, core: Core) -> Result[Any]:
    """Read URLs as Markdown. A GitHub repository is cloned."""
    return await core.call(
        url=args.url,
        urls=args.urls,
        force_clone=args.force_clone,
        query=args.prompt,
        fresh=args.no_cache,
        section=args.section,
        offset=args.offset,
        max_chars=None if args.prompt else _FETCH_CHARS,
    )


@_adapter(StoredArgs, stands_on="web_recall")
async def get_search_content(args: StoredArgs, core: Core) -> Result[Any]:
    """Get the stored content of an earlier web_search or fetch_content result."""
    # Models fill the index that does not apply with 0.
    first = 0 if 0 in (args.query_index, args.url_index) else None
    item = args.url or args.query or args.query_index or args.url_index or first
    return await core.call(id=args.response_id, item=item, offset=args.offset, max_chars=args.max_chars or _FETCH_CHARS)


OFFERS = (web_search, fetch_content, get_search_content)
