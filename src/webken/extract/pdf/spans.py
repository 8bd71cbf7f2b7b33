"""Cells that cover several columns or rows. Each is repeated, so that every row and column reads alone.

A repeat is the very same list of words, by which the table's writer knows it.
"""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from webken.extract.pdf.cells import Cells, is_number, strips_of_words
from webken.extract.pdf.drawings import Rule, Rules

_OFF_CENTRE = 0.12  # Of a cell's width.
_MAX_HEADER_ROWS = 3
# In points:
_TOUCH = 3.5
_UNDERLINE = 9


class Span(NamedTuple):
    row: int
    columns: range


def spread_in_grid(rows: list[Cells], heights: list[float], borders: list[float], grid: Rules) -> None:
    """`heights` has one for each row, and `borders` are the columns' edges. A missing rule joins two cells."""
    floors = sorted({rule.at for rule in grid.horizontal})
    for column, (left, right) in enumerate(pairwise(borders)):
        own = sorted(rule.at for rule in grid.horizontal if rule.start < (left + right) / 2 < rule.end)
        if len(own) < len(floors):
            _spread_down(rows, column, [bisect(own, height) for height in heights], len(own))
    _spread_across(rows, list(_undivided(rows, heights, borders, grid)))


def spread_in_header(rows: list[Cells], rules: list[Rule]) -> None:
    """With no walls, a heading covers the columns that it, or the short rule under it, lies over."""
    spans = []
    for number, row in enumerate(rows[: min(_MAX_HEADER_ROWS, len(rows) - 2)]):
        if any(map(is_number, row[1:])) and all(row):
            break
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


def _spread_down(rows: list[Cells], column: int, cells: list[int], floors: int) -> None:
    """`cells` numbers the drawn cell in which each row lies."""
    for cell in set(cells) - {0, floors}:
        members = [row for row, own in zip(rows, cells, strict=True) if own == cell]
        filled = [row[column] for row in members if row[column]]
        if len(filled) == 1:
            # A column's heading is above all its cells already.
            for row in members:
                row[column] = [] if members[0] is rows[0] and row is not rows[0] else filled[0]


def _undivided(rows: list[Cells], heights: list[float], borders: list[float], grid: Rules) -> Iterator[Span]:
    inner = borders[1:-1]
    length = max(rule.end for rule in grid.vertical) - min(rule.start for rule in grid.vertical)
    drawn = [sum(rule.end - rule.start for rule in grid.vertical if rule.at == wall) for wall in inner]
    for number, (row, height) in enumerate(zip(rows, heights, strict=True)):
        walls = {rule.at for rule in grid.vertical if rule.start <= height <= rule.end}
        cuts = [0, *(index for index, wall in enumerate(inner, 1) if wall in walls), len(row)]
        # A row with no wall at all is a subheading.
        for start, end in pairwise(cuts) if len(cuts) > 2 else ():
            words = [word for cell in row[start:end] for word in cell]
            if end - start < 2 or not words or any(len(strip.phrases()) > 1 for strip in strips_of_words(words)):
                continue
            left, right = min(word.left for word in words), max(word.right for word in words)
            width = borders[end] - borders[start]
            is_centred = abs(left + right - borders[start] - borders[end]) < 2 * _OFF_CENTRE * width
            # Where walls are seldom drawn, a lone figure in the middle is just the middle column's.
            is_walled = min(drawn[start : end - 1]) > length / 2
            if is_walled or (is_centred and (number < 1 or not is_number(words))):
                yield Span(number, range(start, end))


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
