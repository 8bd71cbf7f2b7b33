"""Cells that cover several columns or rows. Each is repeated, so that every row and column reads alone.

A repeat is the very same list of words, by which the table's writer knows it.
"""

from bisect import bisect
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from webken.extract.pdf.boxes import union_of
from webken.extract.pdf.cells import Cells, is_number, strips_of_words
from webken.extract.pdf.drawings import Rule, Rules
from webken.extract.pdf.lines import Word

_OFF_CENTRE = 0.12  # Of a cell's width.
_MAX_HEADER_ROWS = 3
_MAX_LABEL_LINES = 4
_MAX_ROWS_SHARING_LABEL = 12
# In points:
_TOUCH = 3.5
_UNDERLINE = 9
_FLUSH = 1


class Span(NamedTuple):
    row: int
    columns: range


def spread_in_grid(rows: list[Cells], heights: list[float], borders: list[float], grid: Rules) -> None:
    """`heights` has one for each row, and `borders` are the columns' edges. A missing rule joins two cells."""
    floors = sorted({rule.at for rule in grid.horizontal})
    for column, (left, right) in enumerate(pairwise(borders)):
        own = sorted(rule.at for rule in grid.horizontal if rule.start < (left + right) / 2 < rule.end)
        if len(own) < len(floors):
            _spread_down(rows, column, [bisect(own, height) for height in heights], own)
    _spread_across(rows, list(_undivided(rows, heights, borders, grid)))


def spread_in_header(rows: list[Cells], rules: list[Rule]) -> None:
    """With no walls, a heading covers the columns that it, or the short rule under it, lies over."""
    spans = []
    for number, row in enumerate(rows[: min(_MAX_HEADER_ROWS, len(rows) - 2)]):
        if any(map(is_number, row[1:])) and all(row):
            break
        _part_headings(row, rows[number + 1 :])
        middles = {
            column: (min(word.left for word in words) + max(word.right for word in words)) / 2
            for column, words in enumerate(rows[number + 1])
            if words and column
        }
        for column, cell in enumerate(row):
            if not cell or not column:
                continue
            left, right = min(word.left for word in cell), max(word.right for word in cell)
            for rule in rules:
                if -_TOUCH < rule.at - cell[-1].bottom < _UNDERLINE and rule.start < left + 1 and right - 1 < rule.end:
                    others = [other[0] for other in row if other and other is not cell]
                    is_centred = abs(left + right - rule.start - rule.end) < 2 * _OFF_CENTRE * (rule.end - rule.start)
                    if is_centred and not any(rule.start < word.x < rule.end for word in others):
                        left, right = rule.start, rule.end
            covered = [column, *(other for other, middle in middles.items() if left < middle < right)]
            columns = range(min(covered), max(covered) + 1)
            if len(columns) > 1 and sum(bool(row[other]) for other in columns) == 1:
                spans.append(Span(number, columns))
    _spread_across(rows, spans)


def with_shared_labels(rows: list[Cells]) -> list[Cells]:
    """A label that stands alone in its column between two rules holds for each row there."""
    for column in range(len(rows[0]) - 1):
        places = [number for number, row in enumerate(rows) if row[column]]
        if not places:
            continue
        label = rows[places[0]][column]
        is_centred = abs(places[0] + places[-1] + 1 - len(rows)) <= 2
        # One that stands between two rows is in both already.
        if any(rows[place][column] != label for place in places):
            break
        if len(rows) > _MAX_ROWS_SHARING_LABEL and not is_centred:
            break
        for row in rows:
            row[column] = label
    return rows


def spread_side_labels(rows: list[Cells], floors: list[float]) -> None:
    """With no walls, a label holds for the rows between two rules only if it stands beside their middle."""
    for band, group in groupby(rows, lambda row: bisect(floors, next(filter(None, reversed(row)))[0].y)):
        members = list(group)
        is_beside = not members[0][0] and not members[-1][0] and all(row[1] for row in members)
        if 0 < band < len(floors) and is_beside:
            with_shared_labels(members)


def _part_headings(row: Cells, body: list[Cells]) -> None:
    """Two headings may be only a space apart. Then each is flush with its own column, as one for both is not."""
    for column, cell in enumerate(row[:-1]):
        if len(cell) < 2 or row[column + 1]:
            continue
        own, following = ([cells[place] for cells in body if cells[place]] for place in (column, column + 1))
        for cut in range(1, len(cell)):
            if _is_flush(cell[:cut], own, _FLUSH) and _is_flush(cell[cut:], following, _TOUCH):
                row[column], row[column + 1] = cell[:cut], cell[cut:]
                break


def _is_flush(heading: list[Word], column: Cells, slack: float) -> bool:
    lefts = sum(abs(cell[0].left - heading[0].left) < slack for cell in column)
    rights = sum(abs(cell[-1].right - heading[-1].right) < slack for cell in column)
    return 2 * max(lefts, rights) > len(column)


def _spread_down(rows: list[Cells], column: int, cells: list[int], floors: list[float]) -> None:
    """`cells` numbers the drawn cell in which each row lies."""
    for cell in set(cells) - {0, len(floors)}:
        members = [row for row, own in zip(rows, cells, strict=True) if own == cell]
        filled = [row[column] for row in members if row[column]]
        if 1 < len(filled) < len(members) and _is_one_label(filled, floors[cell - 1], floors[cell]):
            filled = [[word for part in filled for word in part]]
        if len(filled) == 1:
            # A column's heading is above all its cells already.
            for row in members:
                row[column] = [] if members[0] is rows[0] and row is not rows[0] else filled[0]


def _is_one_label(parts: Cells, top: float, bottom: float) -> bool:
    """Whether they are lines that are centred together in their cell, and only happen to lie beside different rows."""
    boxes = [union_of(word.box for word in part) for part in parts]
    height = parts[0][0].bottom - parts[0][0].top
    is_centred = abs(boxes[0][1] + boxes[-1][3] - top - bottom) < height
    is_close = all(lower[1] - upper[3] < height for upper, lower in pairwise(boxes))
    is_short = len(strips_of_words([word for part in parts for word in part])) <= _MAX_LABEL_LINES
    return is_centred and is_close and is_short and not any(map(is_number, parts))


def _undivided(rows: list[Cells], heights: list[float], borders: list[float], grid: Rules) -> Iterator[Span]:
    inner = borders[1:-1]
    length = max(rule.end for rule in grid.vertical) - min(rule.start for rule in grid.vertical)
    drawn = [sum(rule.end - rule.start for rule in grid.vertical if rule.at == wall) for wall in inner]
    in_body = {rule.at for rule in grid.vertical if len(heights) > 1 and rule.end > heights[1]}
    for number, (row, height) in enumerate(zip(rows, heights, strict=True)):
        walls = {rule.at for rule in grid.vertical if rule.start <= height <= rule.end}
        cuts = [0, *(index for index, wall in enumerate(inner, 1) if wall in walls), len(row)]
        # A row with no wall at all is a subheading.
        for start, end in pairwise(cuts) if len(cuts) > 2 else ():
            words = [word for cell in row[start:end] for word in cell]
            if end - start < 2 or not words or any(len(strip.phrases()) > 1 for strip in strips_of_words(words)):
                continue
            if _stand_apart(row[start:end]):
                continue
            left, right = min(word.left for word in words), max(word.right for word in words)
            width = borders[end] - borders[start]
            is_centred = abs(left + right - borders[start] - borders[end]) < 2 * _OFF_CENTRE * width
            is_walled = min(drawn[start : end - 1]) > length / 2
            # Where walls are seldom drawn, a lone value in the middle is just its own column's: a typical one, say.
            is_across = any(left + _TOUCH / 2 < wall < right - _TOUCH / 2 for wall in inner)
            is_heading = number < 1 or (any(drawn[start : end - 1]) and not is_number(words))
            # A register's field may start at its wall. Other rows, and not the header alone, show its bits.
            is_field = left - borders[start] < 2 * _TOUCH and all(wall in in_body for wall in inner[start : end - 1])
            if is_walled or (is_field and not is_number(words)) or (is_centred and (is_heading or is_across)):
                yield Span(number, range(start, end))


def _stand_apart(cells: Cells) -> bool:
    """Whether a gap runs down between two of them, whatever the heights of their lines."""
    boxes = [union_of(word.box for word in cell) for cell in cells if cell]
    return any(other[0] - one[2] > min(one[3] - one[1], other[3] - other[1]) for one, other in pairwise(boxes))


def _spread_across(rows: list[Cells], spans: list[Span]) -> None:
    covered = {(span.row, column) for span in spans for column in span.columns}
    # Walls that do not quite line up make columns which hold nothing of their own.
    used = {
        column
        for number, row in enumerate(rows)
        for column, cell in enumerate(row)
        if cell and (number, column) not in covered
    }
    for number, columns in spans:
        row = rows[number]
        filled = [row[column] for column in columns if row[column]]
        words = filled[0] if len(filled) == 1 else [word for cell in filled for word in cell]
        targets = used.intersection(columns) or {columns[0]}
        for column in columns:
            row[column] = words if column in targets else []
