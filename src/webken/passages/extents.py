"""The stretches of a section that are shown, put together with a mark wherever text is skipped."""

import re
from textwrap import dedent
from typing import NamedTuple

from webken.model.text import shorten
from webken.passages.hits import Hit
from webken.passages.layout import line_end, scan
from webken.passages.listings import lines_above
from webken.passages.pieces import Piece
from webken.passages.windows import mended

GAP = "[…]"
_SHORTEST_GAP = 200
_MOST_LINES_ABOVE, _LONGEST_LINE_ABOVE = 4, 80
_ITEM = re.compile(r"^( *)(?:[-*+]|\d+[.)]) ", re.MULTILINE)


class Extent(NamedTuple):
    piece: Piece
    start: int
    end: int

    @property
    def place(self) -> tuple[int, int]:
        return self.piece.start, self.start

    @property
    def text(self) -> str:
        return self.piece.text[self.start : self.end]


def merged(extents: list[Extent]) -> list[Extent]:
    kept: list[Extent] = []
    for extent in sorted(extents, key=lambda extent: extent.place):
        if kept and kept[-1].piece == extent.piece and extent.start <= kept[-1].end + _SHORTEST_GAP:
            kept[-1] = kept[-1]._replace(end=max(extent.end, kept[-1].end))
        elif extent.end > extent.start:
            kept.append(extent)
    return kept


def items_around(extent: Extent) -> list[Extent]:
    """The first lines of the list items that it starts within. A description would pass for the previous name's."""
    piece = extent.piece
    depth = len(extent.text) - len(extent.text.lstrip(" "))
    if not depth or (layout := scan(piece.text)).block_around(extent.start):
        return []
    lines = []
    for item in reversed(list(_ITEM.finditer(piece.text, 0, extent.start))):
        if len(item[1]) < depth and not layout.block_around(item.start()):
            lines.append(Extent(piece, item.start(), line_end(piece.text, item.start())))
            depth = len(item[1])
    return lines


def marked(hit: Hit, extents: list[Extent]) -> str:
    """A section, a table or a fence that starts late or stops early would otherwise pass for whole."""
    first, last = extents[0], extents[-1]
    parts = [_joined(extents)]
    if first.start or (first.piece.start > first.piece.section and not first.piece.is_first):
        parts.insert(0, _gap_before(first))
    if first.piece.long_heading:
        parts.insert(0, first.piece.long_heading)
    has_subsections_left = hit.defines and any(piece.number > last.piece.number for piece in hit.section)
    if last.piece.goes_on or has_subsections_left or last.piece.text[last.end :].strip("`~ \n"):
        parts.append(GAP)
    return "\n\n".join(parts)


def _gap_before(extent: Extent) -> str:
    """Within a fence no heading says where a passage is, and the next release's line would pass for its own."""
    piece = extent.piece
    block = next(iter(scan(piece.text).blocks), None)
    if not (block and block.closing and block.start == 0 and extent.start < block.body_end):
        return GAP
    start = max(extent.start, block.body)
    lines = lines_above(piece.above + piece.text[block.body : start], piece.text[start : block.body_end])
    names = [shorten(" ".join(line.split()), _LONGEST_LINE_ABOVE) for line in lines[-_MOST_LINES_ABOVE:]]
    place = "" if piece.path or piece.is_outside or piece.address else f" @{piece.start + start}"
    return f"{GAP}{place} below: {' > '.join(names)}" if names else GAP + place


def _joined(extents: list[Extent]) -> str:
    parts: list[str] = []
    previous = None
    for extent in extents:
        piece = extent.piece
        text = mended(scan(piece.text), extent.start, extent.end)
        if previous and _follows(previous, extent) and _adjoins(previous.piece, piece):
            parts[-1] += text[previous.piece.end - piece.start :]
        else:
            if previous and not _follows(previous, extent):
                parts.append(_gap_before(extent))
            if previous and not extent.start and piece.heading:
                parts.append(piece.heading)
            parts.append(text)
        previous = extent
    return "\n\n".join(dedent(part).strip("\n") for part in parts)


def _adjoins(previous: Piece, piece: Piece) -> bool:
    """Nothing stands between them, unless it is the header that a table was given again."""
    return previous.end == piece.start or (previous.end > piece.start and piece.text.startswith("|"))


def _follows(previous: Extent, extent: Extent) -> bool:
    is_next_piece = extent.piece.number == previous.piece.number + 1
    return is_next_piece and previous.end == len(previous.piece.text) and not extent.start
