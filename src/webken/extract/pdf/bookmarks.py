"""A PDF's bookmarks, and the pages that they lead to."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.pdf.pages import MAX_PAGES
from webken.model.document import Document
from webken.passages.outline import outline_of
from webken.passages.sections import find_section

# PDFium walks the page tree to find a bookmark's page, which in a longer PDF costs more than reading a page.
_LONG_PDF = 500
_SHORT_PDF = 100


class Bookmark(NamedTuple):
    title: str
    level: int
    """From 1."""
    page: int
    y: float | None
    """Where on the page, in the coordinates of `Line`."""


class Bookmarks:
    def __init__(self, pdf: pdfium.PdfDocument) -> None:
        self._pdf = pdf

    def __bool__(self) -> bool:
        return bool(self._entries)

    def between(self, first: int, last: int) -> list[Bookmark]:
        """Those that lead to these pages."""
        entries = self._entries
        if len(self._pdf) > _LONG_PDF:
            entries = entries[self._search(first) : self._search(last + 1)]
        found = filter(None, map(self._resolve, entries))
        return [bookmark for bookmark in found if first <= bookmark.page <= last and bookmark.title]

    def pages_of(self, name: str) -> str | None:
        """The range that holds a section. None for a short PDF, which is as well read whole."""
        if len(self._pdf) <= _SHORT_PDF:
            return None
        bookmarks = self.between(1, len(self._pdf))
        markdown = "".join(f"{'#' * min(bookmark.level, 6)} {bookmark.title}\n" for bookmark in bookmarks)
        if not (section := find_section(outline_of(Document(markdown=markdown)), name)):
            return None
        first, following = (markdown.count("\n", 0, offset) for offset in (section.start, section.end))
        start = bookmarks[first].page
        end = bookmarks[following].page if following < len(bookmarks) else len(self._pdf)
        return f"{start}-{min(end, start + MAX_PAGES - 1)}" if start <= end else None

    @cached_property
    def _entries(self) -> Sequence[pdfium.PdfBookmark]:
        return list(self._pdf.get_toc())

    def _search(self, page: int) -> int:
        """The first entry that leads to this page or a later one, found without looking far past it."""
        end = 1
        while end < len(self._entries) and self._page_at(end) < page:
            end *= 2
        return bisect_left(range(min(end, len(self._entries))), page, lo=end // 2, key=self._page_at)

    def _page_at(self, position: int) -> int:
        found = filter(None, map(self._resolve, self._entries[position : position + 20]))
        return next((bookmark.page for bookmark in found), 0)

    def _resolve(self, entry: pdfium.PdfBookmark) -> Bookmark | None:
        destination = entry.get_dest()
        if destination is None or (index := destination.get_index()) is None:
            return None
        mode, view = destination.get_view()
        top = {api.PDFDEST_VIEW_XYZ: view[1:2], api.PDFDEST_VIEW_FITH: view[:1]}.get(mode)
        return Bookmark(" ".join(entry.get_title().split()), entry.level + 1, index + 1, -top[0] if top else None)
