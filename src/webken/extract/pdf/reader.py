"""An open PDF's pages as text or Markdown."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.escaping import escape_line
from webken.extract.pdf.bookmarks import Bookmark, Bookmarks
from webken.extract.pdf.content import Content, read_content, read_plain
from webken.extract.pdf.headings import Surroundings
from webken.extract.pdf.layout import Written, write_page
from webken.extract.pdf.lines import Line, usual_size
from webken.extract.pdf.margins import is_running, letterhead
from webken.extract.pdf.pages import PdfPage
from webken.extract.pdf.strikes import STRIKE
from webken.extract.pdf.strings import read_string

_ENOUGH_PROSE = 500  # Characters, to tell the size of the running text.
_PROSE_LINE = 40  # Characters.
_LARGEST_BODY = 1.35  # Times the size of small print that outweighs it.


def read_pages(
    pdf: pdfium.PdfDocument, bookmarks: Bookmarks, numbers: list[int], *, raw: bool, seconds: float
) -> list[PdfPage]:
    """As many of these pages as there is time for, and at least one."""
    end = time.monotonic() + seconds
    reader = None if raw else _Reader(pdf, bookmarks, numbers)
    pages = []
    for number in numbers:
        try:
            pages.append(reader.read(number) if reader else _read_raw(pdf, number))
        except pdfium.PdfiumError:
            pages.append(PdfPage(number, "", "damaged"))
        if time.monotonic() > end:
            break
    return pages


def _read_raw(pdf: pdfium.PdfDocument, number: int) -> PdfPage:
    with closing(pdf[number - 1]) as page:
        state, text = read_plain(page)
        return PdfPage(number, text if text.strip() else "", state)


class _Reader:
    """Writes pages as Markdown. A page comes out the same whichever others are read with it, so it can be cached."""

    def __init__(self, pdf: pdfium.PdfDocument, outline: Bookmarks, numbers: list[int]) -> None:
        self._pdf = pdf
        self._contents: dict[int, Content] = {}
        self._outlined = bool(outline)
        self._bookmarks: dict[int, list[Bookmark]] = {}
        for bookmark in outline.between(numbers[0], numbers[-1]):
            self._bookmarks.setdefault(bookmark.page, []).append(bookmark)

    def read(self, number: int) -> PdfPage:
        self._contents = {other: content for other, content in self._contents.items() if other >= number - 2}
        content = self._content(number)
        label = read_string(api.FPDF_GetPageLabel, self._pdf, number - 1)
        running = [
            edge
            for edge in content.edges
            if is_running(edge, number, label, ((other, near.edges) for other, near in self._nearby(number)))
        ]
        dropped = {line for edge in running for line in edge.lines}
        text, anchors, doubts = Written("", [], [])
        if lines := [line for line in content.lines if line not in dropped]:
            text, anchors, doubts = write_page(content._replace(lines=lines), self._surroundings(number))
        if content.hidden_words:
            text += f"\n\n[Left out: words that are white, painted over or off the page ({content.hidden_words}).]"
        if content.extras:
            text += "\n\n[Filled in on this page:]\n" + "\n".join(f"- {escape_line(extra)}" for extra in content.extras)
        if content.pictures:
            text += f"\n\n[Not read: pictures on this page ({content.pictures}).]"
        if content.icons:
            text += f"\n\n[Not read: small pictures among the words ({content.icons}), which may be ticks or icons.]"
        margins = [escape_line(edge.text.replace(STRIKE, "")) for edge in running]
        return PdfPage(number, text.lstrip("\n"), content.state, anchors, margins, doubts, content.hidden_words)

    def _surroundings(self, number: int) -> Surroundings:
        nearby = ((other - number, near.lines) for other, near in self._nearby(number))
        repeated = letterhead(self._content(number).lines, nearby) if number > 1 else set()
        bookmarks = self._bookmarks.get(number, [])
        near = partial(self._nearby_lines, number)
        return Surroundings(bookmarks, self._body_size(number), self._outlined, number == 1, repeated, near)

    def _nearby_lines(self, number: int) -> list[Line]:
        return [line for _, content in islice(self._nearby(number), 2) for line in content.lines]

    def _body_size(self, number: int) -> float:
        """The size of the running text, which a page of code, tables or small print cannot tell alone."""
        lines = self._content(number).lines
        prose = _prose(lines)
        nearby = self._nearby(number)
        while sum(len(line.text) for line in prose) < _ENOUGH_PROSE and (other := next(nearby, None)):
            prose += _prose(other[1].lines)
        size = usual_size(prose or lines)
        larger = [line for line in prose if size < line.size < _LARGEST_BODY * size]
        return usual_size(larger) if len(larger) >= 3 else size

    def _nearby(self, number: int) -> Iterator[tuple[int, Content]]:
        for other in (number - 1, number + 1, number - 2, number + 2):
            if 1 <= other <= len(self._pdf):
                try:
                    yield other, self._content(other)
                except pdfium.PdfiumError:
                    continue

    def _content(self, number: int) -> Content:
        if number not in self._contents:
            with closing(self._pdf[number - 1]) as page:
                self._contents[number] = read_content(page)
        return self._contents[number]


def _prose(lines: list[Line]) -> list[Line]:
    return [line for line in lines if len(line.text) > _PROSE_LINE and not (line.mono or line.bold)]
