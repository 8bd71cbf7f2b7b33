"""How a slide is laid out, whichever program made it."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from webken.extract.office.blocks import Block, Paragraph, aside_block, write_line
from webken.extract.office.reading_order import Place, reading_order
from webken.extract.office.spans import Span
from webken.model.receipts import OfficeItem

_LONGEST_TITLE = 120
_TITLE_WIDTH_TO_TOP = 6
_FEWEST_BOXES_IN_DRAWING = 6
_MOST_SHAPES_TO_ORDER = 30


class Shape(NamedTuple):
    blocks: list[Block]
    is_box: bool = False
    """A shape for text that the author placed by hand."""
    place: Place = Place()


class Slides:
    def __init__(self, counts: Counter[OfficeItem]) -> None:
        self.blocks: list[Block] = []
        self._counts = counts
        self._number = 0
        self._said = {""}

    def add(
        self, title: list[Span], shapes: list[Shape], notes: list[Block], repeated: list[str], *, is_hidden: bool
    ) -> None:
        """`repeated` is the Markdown of footers and the like, which is given on the first slide that has it."""
        self._number += 1
        name = f"Slide {self._number}"
        if is_hidden:
            self._counts["hidden slides"] += 1
            name += " (hidden)"
        boxes = [shape for shape in shapes if shape.is_box and write_line(shape.blocks)]
        if not _has_text(title) and (box := _title_box(boxes)):
            title = as_title(box.blocks)
            shapes = [shape for shape in shapes if shape is not box]
        if _has_text(title):
            name += ": "
        self.blocks.append(Paragraph([Span(name), *title], heading=2, anchor=f"slide-{self._number}"))
        if len(boxes) >= _FEWEST_BOXES_IN_DRAWING:
            self.blocks.append(aside_block("Not read", "how this slide's text boxes are placed or connected."))
        else:
            shapes = _as_they_stand(shapes)
        self.blocks += [block for shape in shapes for block in shape.blocks]
        for text in repeated:
            if text not in self._said:
                self._said.add(text)
                self.blocks.append(aside_block("Slide footer or background", text))
        if write_line(notes):
            self.blocks += [aside_block("Speaker notes"), *notes]


def as_title(blocks: Iterable[Block]) -> list[Span]:
    return [span for line in blocks if isinstance(line, Paragraph) for span in (*line.spans, Span(" "))]


def _as_they_stand(shapes: list[Shape]) -> list[Shape]:
    shown = [shape for shape in shapes if write_line(shape.blocks)]
    if len(shown) > _MOST_SHAPES_TO_ORDER:
        return shapes
    lines = [write_line(shape.blocks, "\n").count("\n") + 1 for shape in shown]
    return [shown[number] for number in reading_order([shape.place for shape in shown], lines)]


def _has_text(spans: list[Span]) -> bool:
    return any(span.text.strip() for span in spans)


def _title_box(boxes: list[Shape]) -> Shape | None:
    """One line in a wide box at the top. Decks that were converted often have no other title."""
    placed = sorted((box for box in boxes if box.place.width), key=lambda box: box.place.top)
    if not placed or not 0 <= placed[0].place.top * _TITLE_WIDTH_TO_TOP < placed[0].place.width:
        return None
    match [block for block in placed[0].blocks if write_line([block])]:
        case [Paragraph(label=None) as line] if len(line.text) <= _LONGEST_TITLE:
            return placed[0]
    return None
