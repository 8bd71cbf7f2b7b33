"""All that one page shows, before it is laid out, and whether its text can be trusted."""

from typing import NamedTuple

import pypdfium2 as pdfium

from webken.extract.pdf.annotations import Annotations, fill_in, mark_links, place_notes
from webken.extract.pdf.characters import Characters
from webken.extract.pdf.checkboxes import count_icons, mark_checkboxes
from webken.extract.pdf.drawings import Drawing, Rules
from webken.extract.pdf.layer import TextLayer
from webken.extract.pdf.lines import Line
from webken.extract.pdf.margins import Edge, edges
from webken.extract.pdf.native import Box
from webken.extract.pdf.objects import PageObjects
from webken.extract.pdf.overprints import without_overprints
from webken.extract.pdf.strikes import mark_struck
from webken.model.receipts import PageState

# In characters:
_STAMP = 100  # A scan may carry this much text, such as a page number or an archive's stamp.
_CAPTIONS = 400  # A drawing may come with this much prose.
_PROSE_LINE = 40
# Shares of the page's area:
_SCAN_COVER = 0.7
_PICTURE_COVER = 0.35
_NOTABLE_PICTURE = 0.04  # A smaller one is a logo or an icon.
_FIGURE_COVER = 0.15
_FEWEST_FIGURE_PARTS = 6
_BACKGROUND = 0.9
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


def read_plain(page: pdfium.PdfPage) -> tuple[PageState, str]:
    objects = PageObjects(page)
    characters = Characters(page, objects)
    return _state(page, objects, characters), characters.plain_text()


def read_content(page: pdfium.PdfPage) -> Content:
    objects = PageObjects(page)
    characters = Characters(page, objects)
    layer = TextLayer(characters)
    lines = without_overprints(layer.lines())
    drawing = Drawing(objects, layer.place)
    _, top, _, bottom = whole = layer.place(*page.get_bbox())
    state = _state(page, objects, characters)
    pictures = [layer.place(*box) for box in objects.pictures]
    if state == "text" and _is_mostly_drawn(lines, drawing, pictures, whole):
        state = "drawn"
    mark_links(page, lines, layer.place)
    annotations = Annotations(page, lines, layer.place)
    mark_struck(lines, sorted(drawing.hairlines() + annotations.strikes), layer.letters_of)
    if state == "text":
        mark_checkboxes(lines, drawing, [field.box for field in annotations.fields])
    extras = list(dict.fromkeys([*fill_in(lines, annotations.fields), *place_notes(lines, annotations.notes)]))
    if state == "blank" and (lines or extras):
        state = "text"
    notable = sum(_NOTABLE_PICTURE * _area(whole) < _area(box) < _BACKGROUND * _area(whole) for box in set(pictures))
    unread = (notable, count_icons(lines, pictures)) if state == "text" else (0, 0)
    return Content(state, lines, drawing.rules, edges(lines, top, bottom), extras, *unread)


def _state(page: pdfium.PdfPage, objects: PageObjects, characters: Characters) -> PageState:
    if characters.is_garbled:
        return "garbled"
    text = characters.text.strip()
    if not text:
        return "scanned" if objects.count else "blank"
    if len(text) <= _STAMP and sum(map(_area, objects.pictures)) > _SCAN_COVER * _area(page.get_bbox()):
        return "scanned"
    return "text"


def _is_mostly_drawn(lines: list[Line], drawing: Drawing, pictures: list[Box], page: Box) -> bool:
    prose = [line.text for line in lines if len(line.text) > _PROSE_LINE and line.gap < line.size]
    if sum(map(len, prose)) > _CAPTIONS:
        return False
    inked = sum(line.size * (word.right - word.left) for line in lines for word in line.words)
    covered = sum(area for area in map(_area, pictures) if area < _BACKGROUND * _area(page))
    if covered > _PICTURE_COVER * _area(page):
        return inked < _MOST_LABELS * covered
    boxes = {shape.box for shape in drawing.small_shapes if shape.form == "curve"}
    parts = [part for part in drawing.figure_parts if part not in boxes]
    if len(parts) < _FEWEST_FIGURE_PARTS:
        return False
    lefts, tops, rights, bottoms = zip(*parts, strict=True)
    extent = _area((min(lefts), min(tops), max(rights), max(bottoms)))
    return extent > _FIGURE_COVER * _area(page) and inked < _MOST_LABELS * extent


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
