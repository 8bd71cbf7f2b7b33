"""Reading order: the order in which the PDF draws its text, mended where that is plainly not it."""

from functools import partial
from itertools import pairwise

from webken.extract.pdf.directions import RIGHT_TO_LEFT
from webken.extract.pdf.lines import WIDE_GAP, Line, phrases

_MAX_RUNS = 200
_PROSE_WORDS = 4  # The fewest in a line of prose.
_PROSE_GAP = 1.5  # The widest between two of them.
_FULL_LINE_WORDS = 6
_JUMP = 4  # A step this long, up or down, leaves the text that was being drawn.
_LOOK_AHEAD = 60  # Lines of the next column.
_MAX_OUTDENT = 3  # How far left of its column's first line a line may start.
# Lines of prose that show two columns: on each side, on either side, or as most of the first.
_PROSE_ON_BOTH, _PROSE_ON_ONE, _PROSE_ON_FIRST = 3, 10, 5
_MIN_INTERLEAVED_ROWS = 3
# Shares of the lines in question:
_MAX_CROSSING = 0.2
_MOSTLY_PROSE = 0.7
_INTERLEAVED_PROSE = 0.75
_INTERLEAVED_RUNNING_ON = 0.5


def in_order(lines: list[Line]) -> list[Line]:
    return _top_first(_separate_interleaved(lines))


def columns_of(lines: list[Line]) -> list[list[Line]]:
    """Lines that are in order, cut wherever a new column of text begins."""
    columns: list[list[Line]] = []
    start = 0
    for index, (last, line) in enumerate(pairwise(lines), 1):
        if last.y - line.y > _JUMP * line.size and _side_by_side(
            lines[start:index], lines[index : index + _LOOK_AHEAD]
        ):
            columns.append(lines[start:index])
            start = index
    return [*columns, lines[start:]]


def _is_prose(line: Line) -> bool:
    words = line.words
    return (
        len(words) >= _PROSE_WORDS
        and line.gap < _PROSE_GAP * line.size
        and sum([word.text.isalpha() for word in words]) > len(words) / 2
    )


def _side_by_side(before: list[Line], after: list[Line]) -> bool:
    top, bottom = after[0].y - after[0].size, before[-1].y + 1
    first = [line for line in before if top <= line.y <= bottom]
    second = [line for line in after if top <= line.y <= bottom]
    # A box that floats on the right is drawn before the text that runs beside it.
    if first and min(line.left for line in first) > after[0].right:
        first, second = second, first
    gutter = min(line.left for line in second)
    if sum(line.right > gutter for line in first) > _MAX_CROSSING * len(first):
        return False
    prose = [sum(_is_prose(line) or ". . ." in line.text for line in side) for side in (first, second)]
    first_is_prose = prose[0] >= _PROSE_ON_FIRST and prose[0] > _MOSTLY_PROSE * len(first)
    return min(prose) >= _PROSE_ON_BOTH or max(prose) >= _PROSE_ON_ONE or first_is_prose


def _separate_interleaved(lines: list[Line]) -> list[Line]:
    """Some PDFs draw columns of prose across the page, a line of each in turn. Put them one after the other."""
    result: list[Line] = []
    index = 0
    while index < len(lines):
        if lines[index].gap <= WIDE_GAP * lines[index].size:
            result.append(lines[index])
            index += 1
            continue
        rows = _interleaved_rows(lines, index)
        parts = [part for row in rows for part in row]
        end = index + max(len(rows), 1)
        if (
            sum(len(row) > 1 for row in rows) >= _MIN_INTERLEAVED_ROWS
            and sum(map(_is_prose, parts)) >= _INTERLEAVED_PROSE * len(parts)
            and sum(map(_runs_on, parts)) >= _INTERLEAVED_RUNNING_ON * len(parts)
        ):
            result += sorted(parts, key=partial(_column, rows[0]))
        else:
            result += lines[index:end]
        index = end
    return result


def _interleaved_rows(lines: list[Line], start: int) -> list[list[Line]]:
    """The lines from this one on that keep to its columns, each in its parts."""
    first = _parts(lines[start])
    if len(first) < 2 or lines[start].mono or not all(map(_is_prose, first)):
        return []
    rows = [first]
    for line in lines[start + 1 :]:
        parts = _parts(line)
        crosses = any(
            part.left < other.left - _MAX_OUTDENT * line.size and other.left < part.right
            for part in parts
            for other in first[1:]
        )
        if crosses or len(parts) > len(first):
            break
        rows.append(parts)
    return rows


def _parts(line: Line) -> list[Line]:
    gap = WIDE_GAP * line.size
    return [line.holding(words) for words in phrases(line.words, gap)] if line.gap > gap else [line]


def _column(first_row: list[Line], part: Line) -> int:
    return sum(part.left > column.left - _MAX_OUTDENT * part.size for column in first_row[1:])


def _runs_on(line: Line) -> bool:
    """Unlike the cells of a table, the lines of a column mostly end in the middle of a sentence and fill it."""
    return line.text[0].islower() or len(line.words) >= _FULL_LINE_WORDS


def _first_on_right(placed: list[tuple[float, float, list[Line]]], right: float, run: list[Line]) -> int:
    """Where a column stands that was drawn before this one, and lies to its right."""
    for index, (start, _, other) in enumerate(placed):
        if start > right and other[0].y < run[-1].y and run[0].y < other[-1].y:
            are_prose = all(sum(map(_is_prose, lines)) >= _PROSE_ON_BOTH for lines in (run, other))
            if are_prose and not RIGHT_TO_LEFT.search(run[0].text):
                return index
    return len(placed)


def _top_first(lines: list[Line]) -> list[Line]:
    """Footers, captions and text boxes are drawn before or after the text around them."""
    runs: list[list[Line]] = []
    for line in lines:
        if not runs or not -line.size < line.y - runs[-1][-1].y < _JUMP * line.size:
            runs.append([])
        runs[-1].append(line)
    if len(runs) > _MAX_RUNS:
        return lines
    placed: list[tuple[float, float, list[Line]]] = []
    for run in runs:
        left, right = min(line.left for line in run), max(line.right for line in run)
        below = (
            index
            for index, (start, end, other) in enumerate(placed)
            if other[0].y > run[-1].y and min(right, end) - max(left, start) > min(right - left, end - start) / 2
        )
        above = (
            index
            for index, (start, end, other) in enumerate(placed)
            if other[-1].y < run[0].y and min(right, end) > max(left, start)
        )
        position = next(below, len(placed))
        position = min(position, _first_on_right(placed, right, run))
        placed.insert(max(position, max(above, default=-1) + 1), (left, right, run))
    return [line for _, _, run in placed for line in run]
