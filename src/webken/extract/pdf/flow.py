"""Reading order: the order in which the PDF draws its text, mended where that is plainly not it."""

from functools import partial
from itertools import pairwise

from webken.extract.pdf.lines import WIDE_GAP, Line, phrases

_PROSE_WORDS = 4
_MAX_RUNS = 200


def columns_of(lines: list[Line]) -> list[list[Line]]:
    """The page's lines in order, cut wherever a new column of text begins."""
    lines = _top_first(_unweave(lines))
    columns: list[list[Line]] = []
    start = 0
    for index, (last, line) in enumerate(pairwise(lines), 1):
        if last.y - line.y > 4 * line.size and _side_by_side(lines[start:index], lines[index : index + 60]):
            columns.append(lines[start:index])
            start = index
    return [*columns, lines[start:]]


def _is_prose(line: Line) -> bool:
    words = line.words
    return (
        len(words) >= _PROSE_WORDS
        and line.gap < 1.5 * line.size
        and sum(word.text.isalpha() for word in words) > len(words) / 2
    )


def _side_by_side(before: list[Line], after: list[Line]) -> bool:
    top, bottom = after[0].y - after[0].size, before[-1].y + 1
    first = [line for line in before if top <= line.y <= bottom]
    second = [line for line in after if top <= line.y <= bottom]
    gutter = min(line.left for line in second)
    if sum(line.right > gutter for line in first) > len(first) / 5:
        return False
    prose = [sum(_is_prose(line) or ". . ." in line.text for line in side) for side in (first, second)]
    return min(prose) >= 3 or max(prose) >= 10 or (prose[0] >= 5 and prose[0] > 0.7 * len(first))


def _unweave(lines: list[Line]) -> list[Line]:
    """Columns of prose that are drawn across the page, a line of each in turn, one after the other."""
    result: list[Line] = []
    index = 0
    while index < len(lines):
        rows = _woven_rows(lines, index)
        parts = [part for row in rows for part in row]
        end = index + max(len(rows), 1)
        if (
            sum(len(row) > 1 for row in rows) >= 3
            and sum(map(_is_prose, parts)) >= 0.75 * len(parts)
            and sum(map(_runs_on, parts)) >= 0.5 * len(parts)
        ):
            result += sorted(parts, key=partial(_column, rows[0]))
        else:
            result += lines[index:end]
        index = end
    return result


def _woven_rows(lines: list[Line], start: int) -> list[list[Line]]:
    """The lines from this one on that keep to its columns, each in its parts."""
    first = _parts(lines[start])
    if len(first) < 2 or lines[start].mono or not all(map(_is_prose, first)):
        return []
    rows = [first]
    for line in lines[start + 1 :]:
        parts = _parts(line)
        crosses = any(
            part.left < other.left - 3 * line.size and other.left < part.right for part in parts for other in first[1:]
        )
        if crosses or len(parts) > len(first):
            break
        rows.append(parts)
    return rows


def _parts(line: Line) -> list[Line]:
    gap = WIDE_GAP * line.size
    return [line.holding(words) for words in phrases(line.words, gap)] if line.gap > gap else [line]


def _column(first_row: list[Line], part: Line) -> int:
    return sum(part.left > column.left - 3 * part.size for column in first_row[1:])


def _runs_on(line: Line) -> bool:
    """Unlike the cells of a table, the lines of a column mostly end in the middle of a sentence and fill it."""
    return line.text[0].islower() or len(line.words) > 5


def _top_first(lines: list[Line]) -> list[Line]:
    """Footers, captions and text boxes are drawn before or after the text around them."""
    runs: list[list[Line]] = []
    for line in lines:
        if not runs or not -line.size < line.y - runs[-1][-1].y < 4 * line.size:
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
            if other[0].y > run[-1].y and min(right, end) - max(left, start) > 0.5 * min(right - left, end - start)
        )
        above = (
            index
            for index, (start, end, other) in enumerate(placed)
            if other[-1].y < run[0].y and min(right, end) > max(left, start)
        )
        position = next(below, len(placed))
        placed.insert(max(position, max(above, default=-1) + 1), (left, right, run))
    return [line for _, _, run in placed for line in run]
