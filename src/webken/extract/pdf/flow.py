"""Reading order: the order in which the PDF draws its text, mended where that is plainly not it."""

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
    return (
        len(line.words) >= _PROSE_WORDS
        and sum(word.text.isalpha() for word in line.words) > len(line.words) / 2
        and len(phrases(line.words, 1.5 * line.size)) == 1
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
    woven: list[list[Line]] = []
    for line in [*lines, None]:
        parts = phrases(line.words, WIDE_GAP * line.size) if line and not line.mono else []
        if line and woven and len(parts) <= len(woven[0]) and _fits(line, parts, woven[0]):
            woven.append([line.holding(part) for part in parts])
            continue
        if woven:
            result += _unwoven(woven, lines[len(result) : len(result)])
        woven = []
        if line and len(parts) > 1 and all(len(part) >= _PROSE_WORDS for part in parts):
            woven = [[line.holding(part) for part in parts]]
        elif line:
            result.append(line)
    return result


def _fits(line: Line, parts: list, first: list[Line]) -> bool:
    starts = [column.left for column in first]
    return bool(parts) and all(
        any(abs(part[0].left - start) < 2.5 * line.size for start in starts)
        and not any(part[0].left < start - 2.5 * line.size and start < part[-1].right for start in starts)
        for part in parts
    )


def _unwoven(woven: list[list[Line]], _: list[Line]) -> list[Line]:
    parts = [part for row in woven for part in row]
    starts = [column.left for column in woven[0]]
    runs_on = sum(part.text[0].islower() for part in parts)
    if (
        sum(len(row) > 1 for row in woven) < 3
        or sum(map(_is_prose, parts)) < 0.75 * len(parts)
        or runs_on < 0.3 * len(parts)
    ):
        return [row[0].holding([word for part in row for word in part.words]) for row in woven]
    return sorted(parts, key=lambda part: min(starts, key=lambda start: abs(start - part.left)))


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
