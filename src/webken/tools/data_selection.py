"""What `section` and `query` mean in a data file or a long table: a path, whole records, and rows with their header."""

import asyncio
import re
from typing import TYPE_CHECKING

from webken.context import Context
from webken.extract.text import inside_fence
from webken.facts.data import Answer, Overview, TableStart
from webken.facts.selection import Selection
from webken.model.document import Document
from webken.model.receipts import DataReceipt
from webken.model.result import DEFAULT_CHARS, QUERY_CHARS
from webken.reading.data_files import MEMBER_PART, Parsed
from webken.workers.off_loop import import_off_loop, run_off_loop

if TYPE_CHECKING:
    from webken.extract.data.views import Value

_LONG_TABLE = re.compile(r"\|\n(?:\|.*\n){30}")
# Ranking the passages of a longer spec takes seconds, so it waits for a query that no few sections answer exactly.
_LONGEST_RANKED_AT_ONCE = 4_000_000
_ROOM_FOR_NOTES = 600


def part_named(document: Document, section: str | None) -> str | None:
    """In an archive, `section` has chosen the member already."""
    return MEMBER_PART.join((section or "").split(MEMBER_PART)[document.members :]) or None


async def find_value(context: Context, document: Document, path: str, source: str) -> "Value | None":
    """None unless the Document has values at paths."""
    if document.data is None or document.data == "csv" or any(anchor.name == path for anchor in document.anchors):
        return None
    await import_off_loop("webken.extract.data.views")
    from webken.extract.data.views import value_at

    first, text = inside_fence(document.markdown)
    room = min(context.caller.budget(context.max_chars).chars, len(text) * 4 + DEFAULT_CHARS)
    value = await run_off_loop(len(text), value_at, text, document.data, path, room, source)
    return value._replace(start=value.start + first, end=value.end + first)


async def view_as_data(
    context: Context, selection: Selection, query: str | None, value: "Value | None", start: int
) -> bool:
    """`start` is the section's. Sets the selection's `data`, or narrows it to an operation.

    True if that leaves no need to rank passages.
    """
    document = selection.document
    if query and document.kind == "openapi":
        from webken.tools.operations import narrow_to_operation

        if await asyncio.to_thread(narrow_to_operation, selection, query, _query_chars(context)):
            return True
        is_very_large = selection.stop - selection.start > _LONGEST_RANKED_AT_ONCE
        return is_very_large and await _answer(context, selection, query, start)
    if query:
        return await _answer(context, selection, query, start)
    if document.data is None:
        return False
    is_raw = isinstance(document.receipt, DataReceipt) and document.receipt.is_raw
    chars = max(context.caller.budget(context.max_chars).chars, DEFAULT_CHARS)
    is_long = not is_raw and not selection.is_continued and len(document.markdown) > chars - _ROOM_FOR_NOTES
    if document.data == "csv":
        if is_long or selection.is_continued:
            selection.data = await _table_start(document)
    elif not selection.is_continued and not document.anchors:
        if is_long and not value and document.data not in ("toml", "xml"):
            value = await find_value(context, document, "", selection.source)
        if value:
            language = "json" if document.data == "jsonl" else document.data
            selection.data = Overview(value.path, value.text, value.shape, language, value.start)
    return False


async def view_ranked_as_data(selection: Selection, query: str) -> None:
    if selection.document.kind == "openapi":
        from webken.tools.operations import lead_with_operation

        await asyncio.to_thread(lead_with_operation, selection, query)


async def _table_start(document: Document) -> TableStart:
    await import_off_loop("webken.extract.data.views")
    from webken.extract.data.views import first_rows

    first, text = inside_fence(document.markdown)
    above, header, rows = await run_off_loop(len(text), first_rows, text)
    return TableStart(above, header, [(row, first + start) for row, start in rows])


async def _answer(context: Context, selection: Selection, query: str, start: int) -> bool:
    document = selection.document
    if not (
        document.data or document.kind in ("openapi", "archive") or await asyncio.to_thread(_has_long_table, document)
    ):
        return False
    await import_off_loop("webken.tools.data_search")
    from webken.extract.data.search import index_of
    from webken.tools.data_search import search_data

    size = len(document.markdown)
    key = (document.data, document.markdown)
    index = await context.shared(Parsed).get(
        key, size, lambda: run_off_loop(size, index_of, document.markdown, document.data, document.kind)
    )
    resume = selection.start if selection.is_continued else None
    matched, is_all = await asyncio.to_thread(
        search_data, document, index, query, (start, selection.stop), resume, _query_chars(context)
    )
    if matched:
        selection.data = Answer(query, matched)
    return is_all


def _has_long_table(document: Document) -> bool:
    return document.kind != "text" and bool(_LONG_TABLE.search(document.markdown))


def _query_chars(context: Context) -> int:
    return context.caller.budget(context.max_chars, QUERY_CHARS).chars
