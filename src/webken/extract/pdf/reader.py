"""An open PDF's pages as text or Markdown."""

import time
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.escaping import escape_line
from webken.extract.pdf.annotations import filled_fields, mark_links
from webken.extract.pdf.bookmarks import Bookmark, Bookmarks
from webken.extract.pdf.drawings import Rules, find_rules
from webken.extract.pdf.layer import TextLayer, plain_text
from webken.extract.pdf.layout import write_page
from webken.extract.pdf.lines import Line, usual_size
from webken.extract.pdf.margins import Edge, edges, is_running
from webken.extract.pdf.pages import PdfPage
from webken.extract.pdf.source import read_string

_ENOUGH_PROSE = 500  # Characters, to tell the size of the running text.
_PROSE_LINE = 40  # Characters.
_LARGEST_BODY = 1.35  # Times the size of small print that outweighs it.
_SCAN_COVER = 0.7  # Of the page's area.
_STAMP = 100
"""A scan may carry this many characters of text, such as a page number or an archive's stamp."""


class _Content(NamedTuple):
    lines: list[Line]
    rules: Rules
    edges: list[Edge]
    fields: list[str]
    textless: PdfPage | None
    """The page, if it has no text to speak of."""


def read_pages(pdf: pdfium.PdfDocument, numbers: list[int], *, raw: bool, seconds: float) -> list[PdfPage]:
    """As many of these pages as there is time for, and at least one."""
    end = time.monotonic() + seconds
    reader = None if raw else _Reader(pdf, numbers)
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
        text = plain_text(page)
        return _without_text(page, number, text) or PdfPage(number, text)


def _without_text(page: pdfium.PdfPage, number: int, text: str) -> PdfPage | None:
    if len(text) > _STAMP and not text.isspace():
        return None
    if not text.strip():
        return PdfPage(number, "", "scanned" if api.FPDFPage_CountObjects(page) else "blank")
    images = (image.get_bounds() for image in page.get_objects([api.FPDF_PAGEOBJ_IMAGE], max_depth=1))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
    return PdfPage(number, text, "scanned") if covered > _SCAN_COVER * page.get_width() * page.get_height() else None


class _Reader:
    """Writes pages as Markdown. A page comes out the same whichever others are read with it, so it can be cached."""

    def __init__(self, pdf: pdfium.PdfDocument, numbers: list[int]) -> None:
        self._pdf = pdf
        self._contents: dict[int, _Content] = {}
        outline = Bookmarks(pdf)
        self._outlined = bool(outline)
        self._bookmarks: dict[int, list[Bookmark]] = {}
        for bookmark in outline.between(numbers[0], numbers[-1]):
            self._bookmarks.setdefault(bookmark.page, []).append(bookmark)

    def read(self, number: int) -> PdfPage:
        self._contents = {other: content for other, content in self._contents.items() if other >= number - 2}
        content = self._content(number)
        if content.textless and not content.fields:
            return content.textless
        label = read_string(api.FPDF_GetPageLabel, self._pdf, number - 1)
        running = {
            line
            for edge in content.edges
            if is_running(edge, number, label, ((other, near.edges) for other, near in self._nearby(number)))
            for line in edge.lines
        }
        lines = [line for line in content.lines if line not in running]
        bookmarks = self._bookmarks.get(number, [])
        text, anchors = write_page(lines, content.rules, bookmarks, self._body_size(number), outlined=self._outlined)
        if content.fields:
            text += "\n\n[Filled in on this page:]\n" + "\n".join(f"- {escape_line(field)}" for field in content.fields)
        return PdfPage(number, text, anchors=anchors, trimmed=bool(running))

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

    def _nearby(self, number: int) -> Iterator[tuple[int, _Content]]:
        for other in (number - 1, number + 1, number - 2, number + 2):
            if 1 <= other <= len(self._pdf):
                try:
                    yield other, self._content(other)
                except pdfium.PdfiumError:
                    continue

    def _content(self, number: int) -> _Content:
        if number not in self._contents:
            with closing(self._pdf[number - 1]) as page:
                layer = TextLayer(page)
                lines = layer.lines()
                _, top, _, bottom = layer.place(*page.get_bbox())
                textless = _without_text(page, number, "\n".join([line.text for line in lines]))
                rules = Rules([], []) if textless else find_rules(page, layer.place)
                mark_links(page, lines, layer.place)
                self._contents[number] = _Content(
                    lines, rules, edges(lines, top, bottom), filled_fields(page), textless
                )
        return self._contents[number]


def _prose(lines: list[Line]) -> list[Line]:
    return [line for line in lines if len(line.text) > _PROSE_LINE and not (line.mono or line.bold)]
