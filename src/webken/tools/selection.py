"""Finding the part of a Document that `section`, `offset` and `query` ask for."""

import asyncio
from sys import maxsize

from webken.context import Context
from webken.facts.selection import Selection
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.text import Call
from webken.passages.outline import Section, outline_of
from webken.passages.sections import find_section
from webken.present.excerpts import no_such_section
from webken.tools.data_selection import find_value, part_named, view_as_data, view_ranked_as_data
from webken.tools.masking import with_keys_masked


async def has_section(document: Document, name: str) -> bool:
    return bool(document.members) or await asyncio.to_thread(_locate, document, name) is not None


async def select(
    context: Context,
    document: Document,
    source: str,
    again: Call,
    *,
    query: str | None = None,
    section: str | None = None,
    offset: int | None = None,
    private: bool = True,
    is_one_of_several: bool = False,
) -> Selection:
    """`section` and `offset` narrow a `query`. Nothing of a `private` Document is kept past the session."""
    document = await with_keys_masked(document, context)
    shown, start, stop = document, 0, len(document.markdown)
    part = part_named(document, section)
    value = await find_value(context, document, part, source) if part else None
    if value:
        start, stop = value.start, value.end
    elif part:
        if not (found := await asyncio.to_thread(_locate, document, part)):
            raise await asyncio.to_thread(no_such_section, document, part, source, again)
        shown, start, stop = found[0], found[1].start, found[1].end
    if offset and offset >= stop:
        message = f"Offset {offset} is past the end of the {'section' if section else 'document'}, at {stop}."
        raise Error("offset_past_end", message, "Use a lower offset.")
    selection = Selection(shown, source, again, max(start, offset or 0), stop, section, bool(offset))
    selection.is_outside = shown is not document
    if await view_as_data(context, selection, query, value, start):
        return selection
    if query:
        # Imported here, so that reading a page without a query never pays for ranking.
        from webken.retrieval import Effort, search_documents

        # In the index, what is outside the main content follows it.
        shift = len(document.markdown) if selection.is_outside else 0
        is_narrowed = section or selection.stop < len(document.markdown)
        selection.ranking = await search_documents(
            context,
            query,
            [(document, source)],
            private=private,
            start=selection.start + shift,
            stop=selection.stop + shift if is_narrowed else maxsize,
            effort=Effort.ONE_OF_SEVERAL if is_one_of_several else Effort.PAGE,
        )
        await view_ranked_as_data(selection, query)
    return selection


def _locate(document: Document, name: str) -> tuple[Document, Section] | None:
    """In the main content, or else in a Document of what is outside it."""
    for part in (document, Document(markdown=document.left_out)):
        if part.markdown and (section := find_section(outline_of(part), name)):
            return part, section
    if document.kind == "openapi":
        from webken.tools.operations import find_operation

        if section := find_operation(document, name):
            return document, section
    return None
