"""web_fetch: read each target, and show them all within one budget."""

import asyncio
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import msgspec

from webken.context import Context
from webken.model.document import Method, Reading
from webken.model.errors import Error
from webken.model.result import Budget, Image, Part, Reply
from webken.model.text import Call, printable, shorten
from webken.policy.redact import redact_url
from webken.reading.options import ReadOptions
from webken.reading.reader import locate, read
from webken.tools.excerpts import QUERY_CHARS
from webken.tools.fetch import FetchArgs, FetchData, Page
from webken.tools.pages import PageView, Shown, has_section
from webken.tools.remembering import Item, remember

_AT_ONCE = 6
_LEAST_CHARS_EACH = 700
_KEPT_WHEN_CONTINUING = ("raw", "pages", "via", "abs_links", "max_chars", "output")


@dataclass
class _Outcome:
    target: str
    reading: Reading | Error
    section: str | None = None


async def run(args: FetchArgs, context: Context) -> Reply[FetchData]:
    targets = list(dict.fromkeys([*([args.url] if args.url is not None else []), *(args.urls or ())]))
    budget = context.budget_or(QUERY_CHARS) if args.query else context.budget
    if not targets:
        raise Error("bad_arguments", "web_fetch needs `url` or `urls`.", "Give a URL or a file's path.")
    if len(targets) > 1 and (needed := _LEAST_CHARS_EACH * len(targets)) > budget.chars:
        message = f"{len(targets)} URLs do not fit in {budget.chars} characters."
        raise Error("bad_arguments", message, f"Give fewer, or a `max_chars` of at least {needed}.")
    outcomes = await _read_all(context, targets, args)

    given = msgspec.to_builtins(args)
    items = [
        Item(redact_url(outcome.target), outcome.reading.document, outcome.reading.private)
        if isinstance(outcome.reading, Reading)
        else Item(redact_url(outcome.target), None, False)
        for outcome in outcomes
    ]
    reread = {name: given[name] for name in ("url", "urls", "raw", "pages", "via") if name in given}
    result_id = (
        remember(context, items, again=Call("web_fetch", reread)) if any(item.document for item in items) else ""
    )
    closing = result_id and f"id: {result_id}"

    kept = {name: given[name] for name in _KEPT_WHEN_CONTINUING if name in given}
    shown = _show_all(context, outcomes, args, kept, budget.less(closing))
    parts: list[Part] = [part for each in shown for part in each.parts]
    images: list[Image] = [image for each in shown for image in each.images]
    data = FetchData(id=result_id, pages=[each.page for each in shown])
    return Reply([*parts, closing], data, images, failed=all(each.page.error for each in shown))


async def _read_all(context: Context, targets: list[str], args: FetchArgs) -> list[_Outcome]:
    """One target's failure is the call's. Among several, each has its own outcome."""
    outcomes = {target: _Outcome(target, _too_slow(target, context)) for target in targets}
    places = asyncio.Semaphore(_AT_ONCE)

    async def read_into(target: str) -> None:
        try:
            async with places:
                outcomes[target] = await _read_one(context, target, args)
        except Error as error:
            outcomes[target] = _Outcome(target, error)

    # Stopping a little early keeps what is ready, and lets the error name the URL that was slow.
    reading = asyncio.gather(*map(read_into, targets))
    late: asyncio.Future[Any] = asyncio.ensure_future(context.deadline.nearly_up(0.05 * len(targets)))
    try:
        await asyncio.wait([reading, late], return_when=asyncio.FIRST_COMPLETED)
    finally:
        late.cancel()
        if reading.cancel():
            await asyncio.gather(reading, return_exceptions=True)
        else:
            await reading
    for target, outcome in outcomes.items():
        if isinstance(outcome.reading, Error) and outcome.reading.code == "timeout":
            outcome.reading = _too_slow(target, context)
        if isinstance(outcome.reading, Error) and len(targets) == 1:
            raise outcome.reading
    return list(outcomes.values())


def _too_slow(target: str, context: Context) -> Error:
    message = (
        f"{shorten(redact_url(target), 300)} was not read: it timed out after {context.deadline.seconds:g} seconds."
    )
    return Error("timeout", message, "Try again, give a longer `timeout`, or use another source.")


async def _read_one(context: Context, target: str, args: FetchArgs) -> _Outcome:
    section = args.section or _fragment_of(context, target)
    options = ReadOptions(args.raw, args.abs_links, args.fresh, args.via, args.pages, args.force_clone, section)
    reading = await read(context, target, options)
    is_lost = section and not has_section(reading.document, section)
    if (
        is_lost
        and reading.document.kind == "markdown"
        and reading.method in (Method.DIRECT, Method.MARKDOWN_TWIN)
        and not reading.url.startswith("file:")
    ):
        # A site's Markdown lacks the anchors that its HTML has.
        as_html = await read(context, target, options._replace(html=True))
        if section and has_section(as_html.document, section):
            reading, is_lost = as_html, False
    # GitHub's pages have anchors, such as #readme, for what its API and clones do not mark.
    is_whole = len(reading.document.markdown) <= context.budget.chars or reading.method.is_github
    if not args.section and (args.query or (is_lost and is_whole)):
        # A link's fragment is no reason to search less, nor to withhold a page that fits.
        section = None
    return _Outcome(target, reading, section)


def _fragment_of(context: Context, target: str) -> str | None:
    """`#/route`, `#!route` and text fragments name no section, and a local file's name may hold a `#`."""
    if "#" not in target or locate(context, target) == target.strip():
        return None
    fragment = unquote(target.strip().partition("#")[2].partition(":~:")[0])
    return fragment if fragment and fragment != "top" and not fragment.startswith(("/", "!")) else None


def _show_all(
    context: Context, outcomes: list[_Outcome], args: FetchArgs, kept: dict[str, object], budget: Budget
) -> list[Shown]:
    """Shortest first, so that what a short page leaves of its share goes to the longer ones."""
    shown: dict[str, Shown] = {}
    for outcome in sorted(outcomes, key=_length):
        share = budget.share(len(outcomes) - len(shown))
        try:
            if isinstance(outcome.reading, Error):
                raise outcome.reading
            again = Call("web_fetch", {"url": outcome.target, **kept})
            view = PageView(context, outcome.target, outcome.reading, again, share)
            shown[outcome.target] = view.show(args.query, outcome.section, args.offset, args.output)
        except Error as error:
            if len(outcomes) == 1:
                raise
            shown[outcome.target] = _failure(context, outcome.target, error, share)
        budget = budget.less(*shown[outcome.target].parts)
    return [shown[outcome.target] for outcome in outcomes]


def _length(outcome: _Outcome) -> int:
    return len(outcome.reading.document.markdown) if isinstance(outcome.reading, Reading) else 0


def _failure(context: Context, target: str, error: Error, budget: Budget) -> Shown:
    page = Page(requested=redact_url(target), url=redact_url(target), error=error.as_data())
    advice = error.advice(context.caller.spell)
    name = "" if page.url.partition("#")[0] in advice else f" ({shorten(printable(page.url), 200)})"
    parts: list[Part] = [f"Failed{name}: {advice}"]
    if error.quote and budget.less(*parts).holds(error.quote.marked()):
        parts.append(error.quote)
    return Shown(parts, page)
