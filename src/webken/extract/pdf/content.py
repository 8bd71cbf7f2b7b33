"""All that one page shows, before it is laid out, and whether its text can be trusted."""

from typing import NamedTuple

import pypdfium2 as pdfium

from webken.extract.pdf.annotations import Annotations, fill_in, mark_links, place_notes
from webken.extract.pdf.boxes import Box, area_of, around, holds, union_of
from webken.extract.pdf.characters import Characters
from webken.extract.pdf.checkboxes import count_icons, mark_checkboxes
from webken.extract.pdf.drawings import Drawing, Rules
from webken.extract.pdf.hidden import find_hidden, is_invisible
from webken.extract.pdf.layer import TextLayer
from webken.extract.pdf.lines import Line
from webken.extract.pdf.margins import Edge, edges
from webken.extract.pdf.objects import PageObjects
from webken.extract.pdf.overlines import mark_overlined
from webken.extract.pdf.overprints import without_overprints
from webken.extract.pdf.strikes import mark_struck
from webken.extract.pdf.underscores import join_at_underscores
from webken.extract.pdf.unspelled import mark_unspelled
from webken.model.receipts import Doubt, PageState

# In characters:
_STAMP = 100  # A scan may carry this much text, such as a page number or an archive's stamp.
_CAPTIONS = 400  # A drawing may come with this much prose.
_PROSE_LINE = 40
_FEWEST_VARIABLES = 20
# Shares of the page's area:
_SCAN_COVER = 0.7
_PICTURE_COVER = 0.35
_NOTABLE_PICTURE = 0.04  # A smaller one is a logo or an icon.
_FIGURE_COVER = 0.15
_FEWEST_FIGURE_PARTS = 6
_BACKGROUND = 0.9
_BANNER = 0.15
_MOST_LABELS = 0.25  # Of a figure's area. More text than that makes it a table or a form.


class Content(NamedTuple):
    state: PageState
    lines: list[Line]
    rules: Rules
    edges: list[Edge]
    extras: list[str]
    """Notes, and the values of fields with their labels."""
    pictures: int
    """Those that may hold a table or a chart, on a page that is otherwise text."""
    icons: int
    figure_parts: list[Box]
    picture_boxes: list[Box]
    doubts: list[Doubt]
    hidden_words: int


def read_plain(page: pdfium.PdfPage) -> tuple[PageState, str]:
    objects = PageObjects(page)
    characters = Characters(page, objects)
    return _state(page, objects, characters), characters.plain_text()


def read_content(page: pdfium.PdfPage) -> Content:
    objects = PageObjects(page)
    characters = Characters(page, objects)
    hidden = find_hidden(page, objects)
    hidden_words = characters.blank_out(hidden) if hidden else 0
    layer = TextLayer(characters)
    lines = without_overprints(layer.lines())
    drawing = Drawing(objects, layer.place)
    _, top, _, bottom = whole = layer.place(*page.get_bbox())
    shown = _on_page(lines, whole)
    hidden_words += sum([len(line.words) for line in lines]) - sum([len(line.words) for line in shown])
    lines = shown
    state = _state(page, objects, characters)
    pictures = [layer.place(*box) for box in objects.pictures]
    figures = [box for box in pictures if not _is_background(box, lines, whole)]
    if state == "text" and _is_mostly_drawn(lines, drawing, figures, whole):
        state = "drawn"
    mark_links(page, lines, layer.place)
    annotations = Annotations(page, lines, layer.place)
    mark_struck(lines, sorted(drawing.hairlines() + annotations.strikes), layer.letters_of)
    rules = mark_overlined(lines, drawing, layer.letters_of)
    join_at_underscores(lines, drawing.dashes())
    doubts: list[Doubt] = []
    if state == "text" and mark_unspelled(lines, characters, objects, hidden, layer.place):
        doubts.append("unspelled")
    if state == "text":
        mark_checkboxes(lines, drawing, [field.box for field in annotations.fields])
    extras = list(dict.fromkeys([*fill_in(lines, annotations.fields), *place_notes(lines, annotations.notes)]))
    if state == "blank" and (lines or extras):
        state = "text"
    notable = sum(area_of(box) > _NOTABLE_PICTURE * area_of(whole) for box in set(figures))
    unread = (notable, count_icons(lines, pictures)) if state == "text" else (0, 0)
    if state == "text" and _is_recognised_scan(objects, whole):
        doubts.append("recognised")
    if len(layer.variables) >= _FEWEST_VARIABLES:
        doubts.append("formulas")
    margins = edges(lines, top, bottom)
    return Content(state, lines, rules, margins, extras, *unread, drawing.figure_parts, pictures, doubts, hidden_words)


def _on_page(lines: list[Line], page: Box) -> list[Line]:
    left, top, right, bottom = page
    shown = []
    for line in lines:
        if left <= line.left and line.right <= right and top < line.y < bottom:
            shown.append(line)
            continue
        across = [word for word in line.words if left < word.right and word.left < right]
        if words := [word for word in across if top < word.bottom and word.top < bottom]:
            shown.append(line.holding(words))
    return shown


def _is_background(picture: Box, lines: list[Line], page: Box) -> bool:
    """Whether it fills the page, is a stripe across it, or lies behind most of the text from the paper's edge on."""
    share = area_of(picture) / (area_of(page) or 1)
    is_banner = share < _BANNER and picture[0] <= page[0] and page[2] <= picture[2]
    if share >= _BACKGROUND or is_banner:
        return True
    if share < _SCAN_COVER:
        return False
    is_behind = 2 * sum(holds(picture, line.words[0].box) for line in lines) > len(lines)
    return is_behind and not holds(around(page, -1), picture)


def _is_recognised_scan(objects: PageObjects, page: Box) -> bool:
    is_picture = sum(map(area_of, objects.pictures)) > _SCAN_COVER * area_of(page)
    return is_picture and 2 * sum(map(is_invisible, objects.texts)) > len(objects.texts)


def _state(page: pdfium.PdfPage, objects: PageObjects, characters: Characters) -> PageState:
    if characters.is_garbled:
        return "garbled"
    text = characters.text.strip()
    if not text:
        return "scanned" if objects.count else "blank"
    if len(text) <= _STAMP and sum(map(area_of, objects.pictures)) > _SCAN_COVER * area_of(page.get_bbox()):
        return "scanned"
    return "text"


def _is_mostly_drawn(lines: list[Line], drawing: Drawing, pictures: list[Box], page: Box) -> bool:
    prose = [line.text for line in lines if len(line.text) > _PROSE_LINE and line.gap < line.size]
    if sum(map(len, prose)) > _CAPTIONS:
        return False
    inked = sum(line.size * (word.right - word.left) for line in lines for word in line.words)
    covered = sum(map(area_of, pictures))
    if covered > _PICTURE_COVER * area_of(page):
        return inked < _MOST_LABELS * covered
    boxes = {shape.box for shape in drawing.small_shapes if shape.form == "curve"}
    parts = [part for part in drawing.figure_parts if part not in boxes]
    if len(parts) < _FEWEST_FIGURE_PARTS:
        return False
    extent = area_of(union_of(parts))
    return extent > _FIGURE_COVER * area_of(page) and inked < _MOST_LABELS * extent
