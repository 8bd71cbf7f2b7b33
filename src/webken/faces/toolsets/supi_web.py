"""supi-web's four tools, with the structured results that its codemode scripts expect."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from webken.faces.toolsets.old_tools import (
    FULL_REPLY,
    Core,
    OldArgs,
    Query,
    Section,
    adapter,
    renamed,
    seconds,
)
from webken.facts.docs import DocsData
from webken.facts.fetch import FetchedPage
from webken.facts.search import SearchData
from webken.libraries.entries import Snippet
from webken.model.result import DEFAULT_CHARS, Result
from webken.model.text import Call, printable
from webken.tools.declaration import Offset
from webken.tools.docs import RANKED_LISTING

_LISTED = 10


class Output(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """The base of these results."""


class ModelOutput(Output):
    truncated: bool
    full_output_path: str | None = None
    omitted_results: int | None = None


class FetchArgs(OldArgs):
    url: str
    output_mode: Literal["auto", "inline", "file"] = "auto"
    abs_links: bool = True
    timeout_ms: int | None = None
    fetch_mode: Literal["direct", "firecrawl_fallback", "firecrawl"] = "direct"
    query: Query | None = None
    section: Section | None = None
    offset: Offset | None = None


class Retrieval(Output):
    provider: str
    cache_state: str | None = None
    cached_at: str | None = None


class FetchOutput(Output, kw_only=True):
    mode: Literal["inline", "file"]
    url: str
    chars: int
    lines: int
    markdown: str | None = None
    file_path: str | None = None
    model_output: ModelOutput | None = None
    retrieval: Retrieval | None = None


class SearchArgs(OldArgs):
    query: str
    freshness: Annotated[str, Meta(description="pd, pw, pm, py or YYYY-MM-DDtoYYYY-MM-DD.")] | None = None


class Source(Output):
    title: str
    url: str
    excerpts: list[str]
    source_date: str | None = None


class SearchOutput(Output):
    sources: list[Source]
    source_count: int
    excerpt_count: int
    model_output: ModelOutput


class LibrariesArgs(OldArgs):
    library_name: str
    query: Annotated[str, Meta(description="What you want to know.")] | None = None


class Library(Output):
    id: str
    name: str
    description: str
    versions: list[str]
    trust_score: float | None = None
    benchmark_score: float | None = None
    total_snippets: int | None = None


class LibrariesOutput(Output):
    results: list[Library]
    count: int
    model_output: ModelOutput


class DocsArgs(OldArgs):
    library_id: Annotated[str, Meta(description="From web_docs_search, like /owner/repo.")]
    query: str
    raw: Annotated[bool, Meta(description="Snippets as JSON.")] = False


class DocsOutput(Output, kw_only=True):
    library_id: str
    format: Literal["markdown", "snippets"]
    chars: int
    lines: int
    markdown: str | None = None
    snippets: list[Snippet] | None = None
    model_output: ModelOutput


_NAMES = {
    "web_fetch": "web_fetch_md",
    "web_search": "web_search",
    "web_docs": "web_docs_fetch",
    "output": "output_mode",
    "library": "library_id",
}


def _respell(call: Call) -> Call | None:
    if call.tool == "web_fetch":
        return renamed(call, "web_fetch_md", output="output_mode", via=None)
    if call.tool == "web_docs":
        return renamed(call, "web_docs_fetch", library="library_id")
    return call if call.tool == "web_search" else None


def _model_output(page: FetchedPage, core: Core) -> ModelOutput:
    is_cut = page.next_offset is not None
    path = core.session.resources.files.write(printable(page.markdown), ".md") if is_cut else None
    return ModelOutput(truncated=is_cut, full_output_path=str(path) if path else None)


@adapter(
    FetchArgs,
    stands_on="web_fetch",
    respell=_respell,
    names=_NAMES | {"timeout": "timeout_ms", "via": "fetch_mode"},
    output=FetchOutput,
)
async def web_fetch_md(args: FetchArgs, core: Core) -> Result[Any]:
    """Read a public web page or document as Markdown. A long one is also saved to a file."""
    # There, `direct` means only that no hosted reader is used.
    is_auto = args.fetch_mode == "direct" and not core.session.context().settings.reader_fallback
    result = await core.call(
        url=args.url,
        output=args.output_mode,
        abs_links=args.abs_links,
        timeout=seconds(args.timeout_ms),
        via="auto" if is_auto else args.fetch_mode,
        query=args.query,
        section=args.section,
        offset=args.offset,
        max_chars=None if args.query else FULL_REPLY if args.output_mode == "inline" else DEFAULT_CHARS + 1000,
    )
    page: FetchedPage = result.data.pages[0]
    is_hosted = "provider" in page.provenance
    output = FetchOutput(
        mode="file" if page.file else "inline",
        url=page.requested if is_hosted else page.url,
        chars=page.total,
        lines=page.markdown.count("\n") + 1,
        markdown=None if page.file else page.markdown,
        file_path=page.file,
        model_output=None if page.file else _model_output(page, core),
        retrieval=Retrieval(**page.provenance) if is_hosted else None,
    )
    return replace(result, data=output)


@adapter(SearchArgs, stands_on="web_search", respell=_respell, names=_NAMES, output=SearchOutput)
async def web_search(args: SearchArgs, core: Core) -> Result[Any]:
    """Search the public web. Returns source titles, URLs and excerpts."""
    result = await core.call(query=args.query, freshness=args.freshness, max_results=_LISTED, max_chars=FULL_REPLY)
    found: SearchData = result.data
    sources = [Source(each.title, each.url, each.excerpts, each.date) for each in found.sources]
    excerpts = [excerpt for source in sources for excerpt in source.excerpts]
    model_output = ModelOutput(truncated=found.shortened, full_output_path=found.file)
    return replace(result, data=SearchOutput(sources, len(sources), len(excerpts), model_output))


@adapter(
    LibrariesArgs,
    stands_on="web_docs",
    respell=_respell,
    names=_NAMES,
    output=LibrariesOutput,
    guidelines=("Find a library's id with web_docs_search, then ask web_docs_fetch a narrow question.",),
)
async def web_docs_search(args: LibrariesArgs, core: Core) -> Result[Any]:
    """Find a library's Context7 id, versions and scores."""
    result = await core.session.run(RANKED_LISTING, {"library": args.library_name, "query": args.query}, core.caller)
    found: DocsData = result.data
    results = [
        Library(
            each.id,
            each.name,
            each.description,
            each.versions,
            each.trust_score,
            each.benchmark_score,
            each.snippet_count,
        )
        for each in found.libraries
    ]
    model_output = ModelOutput(truncated=False, omitted_results=max(len(results) - _LISTED, 0))
    return replace(result, data=LibrariesOutput(results, len(results), model_output))


@adapter(DocsArgs, stands_on="web_docs", respell=_respell, names=_NAMES, output=DocsOutput)
async def web_docs_fetch(args: DocsArgs, core: Core) -> Result[Any]:
    """Get the documentation of one Context7 library that bears on a question."""
    result = await core.call(
        library=args.library_id, query=args.query, raw=args.raw, via="context7", max_chars=FULL_REPLY
    )
    found: DocsData = result.data
    output = DocsOutput(
        library_id=found.library_id or args.library_id,
        format="snippets" if args.raw else "markdown",
        chars=len(found.markdown),
        lines=found.markdown.count("\n") + 1,
        markdown=None if args.raw else found.markdown,
        snippets=found.snippets if args.raw else None,
        model_output=ModelOutput(truncated=found.next_offset is not None, full_output_path=found.file),
    )
    return replace(result, data=output)


OFFERS = (web_fetch_md, web_search, web_docs_search, web_docs_fetch)
