"""Finding the part of a Document that `section`, `offset` and `query` ask for."""

import asyncio

from webken.context import Context
from webken.facts.selection import Selection
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.text import Call
from webken.passages.outline import Section, outline_of
from webken.passages.sections import find_section
from webken.present.excerpts import no_such_section
from webken.tools.data_selection import find_value, part_named, view_as_data
from webken.tools.masking import with_keys_masked


async def has_section(document: Document, name: str) -> bool:
    return bool(document.members) or await _section(document, name) is not None


async def _section(document: Document, name: str) -> Section | None:
    return await asyncio.to_thread(lambda: find_section(outline_of(document), name))


async def select(
    context: Context,
    document: Document,
    source: str,
    again: Call,
    *,
    query: str | None = None,
    section: str | None = None,
    offset: int | None = None,
) -> Selection:
    """`section` and `offset` narrow a `query`."""
    document = await with_keys_masked(document, context)
    start, stop = 0, len(document.markdown)
    part = part_named(document, section)
    value = await find_value(context, document, part, source) if part else None
    if value:
        start, stop = value.start, value.end
    elif part:
        if not (found := await _section(document, part)):
            raise await asyncio.to_thread(no_such_section, document, part, source, again)
        start, stop = found.start, found.end
    if offset and offset >= stop:
        message = f"Offset {offset} is past the end of the {'section' if section else 'document'}, at {stop}."
        raise Error("offset_past_end", message, "Use a lower offset.")
    selection = Selection(document, source, again, max(start, offset or 0), stop, section, bool(offset))
    if await view_as_data(context, selection, query, value, start):
        return selection
    if query:
        # Imported here, so that reading a page without a query never pays for ranking.
        from webken.passages.document_search import search

        selection.ranking = search(query, [(document, source)], selection.start, selection.stop)
    return selection
