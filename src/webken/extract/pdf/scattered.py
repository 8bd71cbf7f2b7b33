"""Pages such as posters, whose boxes of text are drawn in no order that helps. They are read by place instead."""

from itertools import chain, pairwise

from webken.extract.pdf.boxes import Box, union_of
from webken.extract.pdf.lines import Line

Block = tuple[Box, list[Line]]

_FEWEST_JUMPS = 4
_JUMPING = 0.15  # Of the blocks.
_NEXT_LINE = 1.9
_ASCENT, _DESCENT = 0.7, 0.1
_MAX_BLOCKS = 200
_COLUMN_LINES = 2


def is_scattered(lines: list[Line]) -> bool:
    """Columns go up once each, and to the right. Only scattered text often goes back up, and not to the right."""
    if sum([line.y < last.y - line.size for last, line in pairwise(lines)]) < _FEWEST_JUMPS:
        return False
    blocks = [box for box, members in _blocks(lines, {}) if members[0].upright]
    jumps = sum(box[3] < last[1] and box[0] < last[2] for last, box in pairwise(blocks))
    return jumps >= max(_FEWEST_JUMPS, _JUMPING * len(blocks)) and len(blocks) <= _MAX_BLOCKS


def by_place(lines: list[Line], extents: dict[Line, Box]) -> list[Line]:
    """`extents` are those of the lines that stand for tables."""
    return [line for _, members in _ordered(_blocks(lines, extents)) for line in members]


def _blocks(lines: list[Line], extents: dict[Line, Box]) -> list[Block]:
    blocks: list[Block] = []
    for line in lines:
        box = extents.get(line) or (line.left, line.y - _ASCENT * line.size, line.right, line.y + _DESCENT * line.size)
        if blocks and line not in extents and _goes_on(blocks[-1][1][-1], line):
            blocks[-1] = (union_of((blocks[-1][0], box)), [*blocks[-1][1], line])
        else:
            blocks.append((box, [line]))
    return blocks


def _goes_on(above: Line, line: Line) -> bool:
    is_near = -line.size / 2 < line.y - above.y < _NEXT_LINE * line.size
    return is_near and bool(above.words) and line.left < above.right + line.size and above.left < line.right


def _ordered(blocks: list[Block]) -> list[Block]:
    """Cut along white space: into columns if there are any, or else once across, where the space is widest."""
    parts = _cut(blocks, 0)
    if len(parts) == 1 or not all(map(_is_column, parts)):
        bands = _cut(blocks, 1)
        if len(bands) > 1:
            gaps = [lower[0][0][1] - max(box[3] for box, _ in upper) for upper, lower in pairwise(bands)]
            widest = gaps.index(max(gaps)) + 1
            parts = [list(chain(*bands[:widest])), list(chain(*bands[widest:]))]
    if len(parts) == 1:
        return sorted(blocks, key=lambda block: block[0][1])
    return [block for part in parts for block in _ordered(part)]


def _is_column(blocks: list[Block]) -> bool:
    """Unlike the numbers beside a list, or the labels of a form."""
    return any(len(lines) >= _COLUMN_LINES for _, lines in blocks)


def _cut(blocks: list[Block], axis: int) -> list[list[Block]]:
    parts: list[list[Block]] = []
    end = -float("inf")
    for block in sorted(blocks, key=lambda block: block[0][axis]):
        if block[0][axis] > end:
            parts.append([])
        parts[-1].append(block)
        end = max(end, block[0][axis + 2])
    return parts
