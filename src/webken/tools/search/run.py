"""web_search: run the queries, and read the top results if asked."""

import asyncio
import time

from webken.context import Context
from webken.facts.search import ReadSource, SearchData, Searched
from webken.model.document import Document, Reading
from webken.model.errors import Error
from webken.model.text import printable
from webken.policy.redact import address_to_cite
from webken.present.search import as_markdown
from webken.searching.fallback import search
from webken.searching.findings import Search, Source
from webken.searching.providers import has_own_service, providers_in_use
from webken.searching.request import Request, parse_domains, parse_freshness
from webken.searching.sources import merged, page_key
from webken.tools.batches import each_in_time
from webken.tools.declaration import as_call
from webken.tools.memory import Item, remember
from webken.tools.search import SearchArgs

_LONGEST_QUERY = 2_000
_SECONDS_TO_SHOW_A_PAGE = 0.3


async def run(args: SearchArgs, context: Context) -> Searched:
    started = time.monotonic()
    if not context.settings.search_enabled:
        raise Error(
            "disabled", "web_search is switched off.", "The user can run: webken config set search_enabled true"
        )
    searches = await _search_all(context, _requests(args))
    sources = merged(each.sources for each in searches)
    context = context.led_by(public=not has_own_service(context.settings))
    read = await _read_all(context, sources[: args.read], searches) if args.read else []

    items = [Item(each.query, Document(markdown=as_markdown(each), title=each.query), False) for each in searches]
    items += [Item.of(page.source.url, reading) for page, reading in read]
    data = SearchData(
        id=await remember(context, items, again=as_call("web_search", args)),
        provider=", ".join(dict.fromkeys(each.provider for each in searches if each.provider)),
        sources=sources,
        searches=searches,
        seconds=round(time.monotonic() - started, 3),
    )
    return Searched(data, [page for page, _ in read])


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


async def _read_all(
    context: Context, sources: list[Source], searches: list[Search]
) -> list[tuple[ReadSource, Reading]]:
    """A source that was not read gets its `read_error`."""
    # Imported here, so that a plain search never loads the readers or the ranking.
    from webken.reading.reader import read
    from webken.retrieval import Effort, search_documents

    urls = [source.url for source in sources]

    async def one(url: str) -> tuple[ReadSource, Reading]:
        reading, index = await read(context, url), urls.index(url)
        queries = [each.query for each in searches if page_key(url) in (page_key(one.url) for one in each.sources)]
        final = address_to_cite(url, reading.url).partition("#")[0]
        ranking = await search_documents(
            context,
            " ".join(queries),
            [(reading.document, final)],
            private=reading.private,
            effort=Effort.ONE_OF_SEVERAL,
        )
        return ReadSource(index + 1, sources[index], final, ranking), reading

    outcomes = await each_in_time(context, urls, one, spare=_SECONDS_TO_SHOW_A_PAGE * (len(sources) + 1))
    for source, outcome in zip(sources, outcomes, strict=True):
        if isinstance(outcome, Error):
            source.read_error = outcome.as_data()
    return [outcome for outcome in outcomes if not isinstance(outcome, Error)]
