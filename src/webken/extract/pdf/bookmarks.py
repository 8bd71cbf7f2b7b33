"""A PDF's bookmarks, and the pages that they lead to."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.pdf.native import address_of
from webken.extract.pdf.strings import read_string
from webken.model.document import Document
from webken.model.page_ranges import MAX_PAGES
from webken.passages.outline import outline_of
from webken.passages.sections import find_section

# PDFium walks the page tree to find a bookmark's page, which in a longer PDF costs more than reading a page.
_LONG_PDF = 500
_SHORT_PDF = 100
_MAX_BOOKMARKS = 50_000
_MAX_DEAD_BOOKMARKS = 20  # In a row, leading to no page.

# For each kind of view: which of its numbers are its left and its top; -1 if it has none.
_CORNERS = {
    api.PDFDEST_VIEW_XYZ: (0, 1),
    api.PDFDEST_VIEW_FITH: (-1, 0),
    api.PDFDEST_VIEW_FITBH: (-1, 0),
    api.PDFDEST_VIEW_FITR: (0, 3),
}

_Entry = tuple[Any, int]
"""PDFium's handle, and the level."""


class Bookmark(NamedTuple):
    title: str
    level: int
    """From 1."""
    page: int
    x: float | None
    y: float | None
    """Where on the page, in the coordinates of `Line`."""


class Bookmarks:
    def __init__(self, pdf: pdfium.PdfDocument) -> None:
        self._pdf = pdf
        self._unseen = _walk(pdf)
        self._seen: list[_Entry] = []
        self._resolved: dict[int, Bookmark | None] = {}

    def __bool__(self) -> bool:
        return bool(self._entries(0, 1))

    def between(self, first: int, last: int) -> list[Bookmark]:
        """Those that lead to these pages."""
        is_long = len(self._pdf) > _LONG_PDF
        start, end = (self._search(first), self._search(last + 1)) if is_long else (0, _MAX_BOOKMARKS)
        found = filter(None, map(self._bookmark, self._entries(start, end)))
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

    def _entries(self, start: int, end: int) -> list[_Entry]:
        self._seen += islice(self._unseen, max(min(end, _MAX_BOOKMARKS) - len(self._seen), 0))
        return self._seen[start:end]

    def _search(self, page: int) -> int:
        """The first entry that leads to this page or a later one, found without looking far past it."""
        start, end = 0, 1
        while self._page_at(end) < page:
            start, end = end, end + end // 3 + 1
        return bisect_left(range(end), float(page), lo=start, key=self._page_at)

    def _page_at(self, position: int) -> float:
        found = filter(None, map(self._bookmark, self._entries(position, position + _MAX_DEAD_BOOKMARKS)))
        return next((bookmark.page for bookmark in found), math.inf)

    def _bookmark(self, entry: _Entry) -> Bookmark | None:
        address = address_of(entry[0])
        if address not in self._resolved:
            self._resolved[address] = self._resolve(entry)
        return self._resolved[address]

    def _resolve(self, entry: _Entry) -> Bookmark | None:
        handle, level = entry
        destination = api.FPDFBookmark_GetDest(self._pdf, handle)
        if not destination or (index := api.FPDFDest_GetDestPageIndex(self._pdf, destination)) < 0:
            return None
        mode, view = pdfium.PdfDest(destination, self._pdf).get_view()
        left, top = (dict(enumerate(view)).get(position) for position in _CORNERS.get(mode, (-1, -1)))
        title = read_string(api.FPDFBookmark_GetTitle, handle)
        return Bookmark(title, level, index + 1, left, -top if top else None)


def _walk(pdf: pdfium.PdfDocument) -> Iterator[_Entry]:
    """In order, and only as far as is asked. A damaged outline may loop."""
    visited = set()
    pending = [(api.FPDFBookmark_GetFirstChild(pdf, None), 1)]
    while pending:
        handle, level = pending.pop()
        if handle and (address := address_of(handle)) not in visited:
            visited.add(address)
            yield handle, level
            pending.append((api.FPDFBookmark_GetNextSibling(pdf, handle), level))
            pending.append((api.FPDFBookmark_GetFirstChild(pdf, handle), level + 1))
