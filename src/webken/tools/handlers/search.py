"""web_search: run the queries, read the top results if asked, and show it all within one budget."""

import asyncio
import time

import msgspec

from webken.context import Context
from webken.model.document import Document, Reading
from webken.model.errors import Error
from webken.model.result import DEFAULT_CHARS, Reply
from webken.model.text import Call, printable, shorten
from webken.policy.redact import redact_url
from webken.searching.fallback import search
from webken.searching.findings import Search, Source
from webken.searching.providers import providers_in_use
from webken.searching.request import Request, parse_domains, parse_freshness
from webken.searching.sources import merged
from webken.tools.excerpts import QUERY_CHARS
from webken.tools.remembering import Item, remember
from webken.tools.search import SearchArgs, SearchData
from webken.tools.search_results import as_markdown, show_results

_LONGEST_QUERY = 2_000
_CHARS_A_SOURCE = 1_000
_SECONDS_TO_SHOW_A_PAGE = 0.3


async def run(args: SearchArgs, context: Context) -> Reply[SearchData]:
    started = time.monotonic()
    if not context.settings.search_enabled:
        raise Error(
            "disabled", "web_search is switched off.", "The user can run: webken config set search_enabled true"
        )
    searches = await _search_all(context, _requests(args))
    sources = merged(each.sources for each in searches)
    readings = await _read_all(context, sources[: args.read]) if args.read else {}

    items = [Item(each.query, Document(markdown=as_markdown(each), title=each.query), False) for each in searches]
    items += [Item(redact_url(url), reading.document, reading.private) for url, reading in readings.items()]
    again = {name: value for name, value in msgspec.to_builtins(args).items() if name not in ("max_chars", "timeout")}
    data = SearchData(
        id=remember(context, items, again=Call("web_search", again)),
        provider=", ".join(dict.fromkeys(each.provider for each in searches if each.provider)),
        sources=sources,
        searches=searches,
        seconds=round(time.monotonic() - started, 3),
    )
    is_plain = not (readings or any(each.synthesis for each in searches))
    usual = min(max(_CHARS_A_SOURCE * len(sources), QUERY_CHARS), DEFAULT_CHARS) if is_plain else DEFAULT_CHARS
    documents = {url: reading.document for url, reading in readings.items()}
    return Reply(show_results(data, documents, context.budget_or(usual), context.caller.spell), data)


def _requests(args: SearchArgs) -> list[Request]:
    texts = (printable(" ".join(text.split())) for text in [args.query or "", *(args.queries or ())])
    queries = list(dict.fromkeys(filter(None, texts)))
    if not queries:
        raise Error("bad_arguments", "web_search needs `query` or `queries`.", "Give the words to search for.")
    if max(map(len, queries)) > _LONGEST_QUERY:
        message = f"web_search: a query is over {_LONGEST_QUERY:,} characters long."
        raise Error("bad_arguments", message, "Keep its key words, and put the rest into `goal`.")
    goal = printable(args.goal or "").strip() or None
    freshness, domains = parse_freshness(args.freshness), parse_domains(args.domains or ())
    return [Request(query, args.max_results, goal, freshness, domains, args.timeout) for query in queries]


async def _search_all(context: Context, requests: list[Request]) -> list[Search]:
    """The call fails only if every query does."""
    providers = providers_in_use(context.settings, forwards=context.caller.forwards)
    errors: dict[str, Error] = {}

    async def one(request: Request) -> Search:
        try:
            return await search(context, providers, request)
        except Error as error:
            errors[request.query] = error
            return Search(query=request.query, error=error.as_data())

    searches = await asyncio.gather(*map(one, requests))
    if len(errors) == len(requests):
        raise errors[requests[0].query]
    return searches


async def _read_all(context: Context, sources: list[Source]) -> dict[str, Reading]:
    """By URL. A source that was not read gets its `read_error`."""
    # Imported here, so that a plain search never loads the readers.
    from webken.reading.reader import read

    readings: dict[str, Reading] = {}

    async def one(source: Source) -> None:
        shown = shorten(redact_url(source.url), 300)
        source.read_error = Error("timeout", f"{shown} was not read: it timed out.", "Try web_fetch.").as_data()
        try:
            readings[source.url] = await read(context, source.url)
            source.read_error = None
        except Error as error:
            source.read_error = error.as_data()

    async def every() -> None:
        await asyncio.gather(*map(one, sources))

    async with asyncio.TaskGroup() as group:
        late = context.deadline.nearly_up(_SECONDS_TO_SHOW_A_PAGE * (len(sources) + 1))
        racing = [group.create_task(every()), group.create_task(late)]
        await asyncio.wait(racing, return_when=asyncio.FIRST_COMPLETED)
        for task in racing:
            task.cancel()
    return {source.url: readings[source.url] for source in sources if source.url in readings}
