"""web_fetch: read each target, and find the part of it that the call asks for."""

import re
from contextlib import AbstractAsyncContextManager, nullcontext
from urllib.parse import unquote

from msgspec import structs

from webken.context import Context
from webken.facts.fetch import Failed, Fetched, Found
from webken.libraries.links import package_at
from webken.model.document import Method, Reading
from webken.model.errors import Error
from webken.model.result import QUERY_CHARS
from webken.policy.redact import address_to_cite, redact_url
from webken.reading.options import ReadOptions
from webken.reading.reader import locate, read
from webken.tools.batches import each_in_time
from webken.tools.declaration import as_call
from webken.tools.fetch import FetchArgs
from webken.tools.memory import Item, remember
from webken.tools.selection import has_section, select

_WHOLE_THREAD = re.compile(r"readme|(?:issue|discussion)-\d+|\w+_bucket|partial-[\w-]+|question(?:-header)?")
"""Fragments of GitHub and Stack Exchange that name no one post."""
_LEAST_CHARS_EACH = 700
_SECONDS_TO_SHOW_A_PAGE = 0.05


async def run(args: FetchArgs, context: Context) -> Fetched:
    targets = list(dict.fromkeys([*([args.url] if args.url is not None else []), *(args.urls or ())]))
    chars = context.caller.budget(args.max_chars, QUERY_CHARS if args.query else None).chars
    if not targets:
        raise Error("bad_arguments", "web_fetch needs `url` or `urls`.", "Give a URL or a file's path.")
    if len(targets) > 1 and (needed := _LEAST_CHARS_EACH * len(targets)) > chars:
        message = f"{len(targets)} URLs do not fit in {chars} characters."
        raise Error("bad_arguments", message, f"Give fewer, or a `max_chars` of at least {needed}.")
    if args.output == "image" and args.query:
        remedy = "Find the page with `query` first, then ask for its picture with `pages`."
        raise Error("bad_arguments", "`query` gives text, not pictures.", remedy)
    readings: dict[str, Reading] = {}

    async def find(target: str) -> Found:
        try:
            reading, section = await _read(context, target, args)
        except Error as error:
            raise await _with_nearest_page(context, target, error) from None
        readings[target] = reading
        again = as_call("web_fetch", args, "raw", "pages", "via", "login", "abs_links", "max_chars", "output")
        again = again._replace(arguments={"url": target, **again.arguments})
        source = address_to_cite(target, reading.url)
        if reading.body is not None or reading.images:
            return Found(target, reading, await select(context, reading.document, source, again))
        selection = await select(
            context,
            reading.document,
            source,
            again,
            query=args.query,
            section=section,
            offset=args.offset,
            private=reading.private,
            is_one_of_several=len(targets) > 1,
        )
        return Found(target, reading, selection)

    async with _model_loading(context, args.query):
        outcomes = await each_in_time(context, targets, find, spare=_SECONDS_TO_SHOW_A_PAGE * len(targets))
    # One target's failure is the call's. Among several, each has its own outcome.
    if len(outcomes) == 1 and isinstance(outcomes[0], Error):
        raise outcomes[0]
    items = [Item.of(target, readings.get(target)) for target in targets]
    again = as_call("web_fetch", args, "url", "urls", "raw", "pages", "via", "login")
    return Fetched(
        id=await remember(context, items, again=again) if readings else "",
        outcomes=[
            Failed(target, each) if isinstance(each, Error) else each
            for target, each in zip(targets, outcomes, strict=True)
        ],
        output=args.output,
        has_query=bool(args.query),
    )


def _model_loading(context: Context, query: str | None) -> AbstractAsyncContextManager[None]:
    if not query:
        return nullcontext()
    # Imported here, so that reading a page without a query never pays for ranking.
    from webken.retrieval.warming import model_loading

    return model_loading(context, query)


async def _read(context: Context, target: str, args: FetchArgs) -> tuple[Reading, str | None]:
    """Also the section to show, which a link's fragment may name."""
    section = args.section or _fragment_of(context, target)
    options = ReadOptions(args.raw, args.abs_links, args.fresh, args.via, args.pages, args.force_clone, section)
    options = options._replace(as_file=args.output == "file")
    reading = await _package_page(context, target, args)
    reading = reading or await read(context, target, options._replace(as_pictures=args.output == "image"))
    if args.output == "image" and not reading.images and reading.document.kind != "image":
        message = f"`output: image` is for PDFs and images, and {redact_url(reading.url)} is neither."
        raise Error("bad_arguments", message, "Leave it out. For a web page, use web_browser's screenshot.")
    if not section or reading.images:
        return reading, None
    is_lost = not await has_section(reading.document, section)
    is_markdown = reading.document.kind == "markdown" and reading.method in (Method.DIRECT, Method.MARKDOWN_TWIN)
    if is_lost and is_markdown and not reading.url.startswith("file:"):
        # A site's Markdown lacks the anchors that its HTML has.
        as_html = await read(context, target, options._replace(html=True))
        if await has_section(as_html.document, section):
            reading, is_lost = as_html, False
    # GitHub's pages have anchors, such as #readme, for what its API and clones do not mark.
    is_whole = len(reading.document.markdown) <= context.caller.budget(args.max_chars).chars or reading.method.is_github
    # In an app's route, `?id=` need not be a place at all.
    if not args.section and (args.query or (is_lost and (is_whole or "#" in reading.url))):
        # A link's fragment is no reason to search less, nor to withhold a page that fits.
        is_from_api = reading.method.is_github or reading.method is Method.STACK_EXCHANGE
        if is_lost and is_from_api and not _WHOLE_THREAD.fullmatch(section):
            notices = [*reading.notices, "the place that the link names was not found in it"]
            reading = structs.replace(reading, notices=notices)
        return reading, None
    return reading, section


async def _with_nearest_page(context: Context, target: str, error: Error) -> Error:
    is_missing = error.status in (404, 410) or error.code == "not_found"
    if not is_missing or error.call or isinstance(url := locate(context, target), str):
        return error
    from webken.libraries.site.nearest import offer_nearest_page

    return await offer_nearest_page(context, url, error)


async def _package_page(context: Context, target: str, args: FetchArgs) -> Reading | None:
    """None where the page itself is to be read, or refused."""
    may_download = context.caller.may_use.files and context.settings.download_packages
    if not (may_download and args.via == "auto" and not args.login and (linked := package_at(target))):
        return None
    url = locate(context, target)
    if isinstance(url, str) or context.gate.decide(url, "read").verdict == "deny":
        return None
    from webken.libraries.packages.readme_page import read_package_page

    return await read_package_page(context, url, linked)


def _fragment_of(context: Context, target: str) -> str | None:
    """A route names a section only by `?id=` or `#`, a text fragment names none, and a file name may hold a `#`."""
    if "#" not in target or locate(context, target) == target.strip():
        return None
    fragment = target.strip().partition("#")[2].partition(":~:")[0]
    if fragment.startswith(("/", "!")):
        return unquote(fragment.partition("?id=")[2] or fragment.partition("#")[2]) or None
    return unquote(fragment) if fragment not in ("", "top") else None
