"""Tables whose cells are drawn."""

from bisect import bisect, bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise

from webken.extract.pdf.cells import (
    Cells,
    Strip,
    Table,
    divide,
    find_gutters,
    is_number,
    is_record,
    join_wrapped,
    stacks_figures,
    strips_of,
)
from webken.extract.pdf.drawings import Rule, Rules
from webken.extract.pdf.lines import Line

_TOUCH = 3.5  # In points: rules this close meet.
_MIN_FILLED = 0.4  # Of a table's cells.
_MOST_OF_TABLE = 0.6  # A band with this share of the lines is the table's body.
_MIN_LABELLED_ROWS = 3
_MAX_ROWS_SHARING_LABEL = 12
_WRAP_GAP = 0.6  # The most white space between two lines of one cell, in line heights.
_MAX_RULES = 1_500


def find_grids(lines: list[Line], rules: Rules) -> Iterator[Table]:
    taken: set[int] = set()
    for grid in sorted(_connected(rules), key=_area):
        left, top, right, bottom = _bounds(grid)
        inside = [
            line.holding(words)
            for line in lines
            if top < line.middle < bottom
            and (words := [word for word in line.words if left < word.x < right and word.index not in taken])
        ]
        rows = _read(strips_of(inside), grid)
        if _is_table(rows):
            words = [word for line in inside for word in line.words]
            taken.update(word.index for word in words)
            yield Table(rows, words)


def _connected(rules: Rules) -> list[Rules]:
    """The sets of rules that touch each other."""
    if len(rules.horizontal) + len(rules.vertical) > _MAX_RULES:
        return []
    groups: list[tuple[set[Rule], set[Rule]]] = []
    places = [rule.at for rule in rules.vertical]
    for rule in rules.horizontal:
        near = rules.vertical[bisect_left(places, rule.start - _TOUCH) : bisect(places, rule.end + _TOUCH)]
        across, down = {rule}, {other for other in near if other.start - _TOUCH <= rule.at <= other.end + _TOUCH}
        if down:
            met = [group for group in groups if not down.isdisjoint(group[1])]
            groups = [group for group in groups if down.isdisjoint(group[1])]
            groups.append((across.union(*(group[0] for group in met)), down.union(*(group[1] for group in met))))
    return [Rules(sorted(across), sorted(down)) for across, down in groups if len(across) > 1]


def _bounds(grid: Rules) -> tuple[float, float, float, float]:
    return (
        min(rule.start for rule in grid.horizontal),
        min(rule.start for rule in grid.vertical),
        max(rule.end for rule in grid.horizontal),
        max(rule.end for rule in grid.vertical),
    )


def _area(grid: Rules) -> float:
    left, top, right, bottom = _bounds(grid)
    return (right - left) * (bottom - top)


def _read(strips: list[Strip], grid: Rules) -> list[Cells]:
    left, _, right, _ = _bounds(grid)
    walls = sorted({rule.at for rule in grid.vertical if left + 2 * _TOUCH < rule.at < right - 2 * _TOUCH})
    if not walls or len(strips) < 2:
        return []
    gutters = sorted([*walls, *_undrawn_gutters(strips, [left, *walls, right])])
    floors = sorted({rule.at for rule in grid.horizontal})
    rows: list[Cells] = []
    last_band = 0
    for band, group in groupby(strips, lambda strip: bisect(floors, strip.middle)):
        # There are several when an empty row lies between.
        crossed, last_band = floors[last_band:band], band
        members = list(group)
        divided = [_divide(strip, gutters, grid) for strip in members]
        if _holds_rows([cells for cells, _ in divided], len(strips)):
            rows += _with_shared_labels(join_wrapped(members, divided, ()))
            continue
        row = [[word for cells, _ in divided for word in cells[column]] for column in range(len(gutters) + 1)]
        if rows:
            _move_spanned_up(rows, row, [rule for rule in grid.horizontal if rule.at in crossed])
        rows.append(row)
    return [row for row in rows if any(row)]


def _divide(strip: Strip, gutters: list[float], grid: Rules) -> tuple[Cells, bool]:
    y = strip.middle
    return divide(strip, gutters, [rule.at for rule in grid.vertical if rule.start <= y <= rule.end])


def _undrawn_gutters(strips: list[Strip], walls: list[float]) -> Iterator[float]:
    """Rules often fence off groups of columns only."""
    for left, right in pairwise(walls):
        parts = (strip._replace(words=[word for word in strip.words if left < word.x < right]) for strip in strips)
        rows = [part.phrases() for part in parts if part.words]
        split = [row for row in rows if len(row) > 1 and any(map(is_number, row))]
        if len(split) >= max(2, len(rows) / 2):
            yield from find_gutters(rows)


def _holds_rows(band: list[Cells], strips_in_table: int) -> bool:
    """Whether the lines between two rules are rows of their own, and not the wrapped text of one."""
    figures = [cells for cells in band if any(map(is_number, cells[1:]))]
    if any(_are_parallel(upper, lower) for upper, lower in pairwise(figures)):
        return True
    labelled = sum(bool(cells[0] and any(cells[1:])) for cells in band)
    return sum(map(is_record, band)) >= 2 or (
        labelled >= _MIN_LABELLED_ROWS and len(band) > _MOST_OF_TABLE * strips_in_table
    )


def _are_parallel(upper: Cells, lower: Cells) -> bool:
    """Whether two lines each have their own figures: several, or one with its own name."""
    shared = sum(bool(above and below) for above, below in zip(upper, lower, strict=True))
    stacked = stacks_figures(upper, lower)
    # A figure in brackets belongs to the one above it.
    is_aside = any(is_number(cell) and cell[0].text[0] in "([" for cell in lower)
    return not is_aside and (stacked > 1 or (stacked == 1 and shared > 1))


def _with_shared_labels(rows: list[Cells]) -> list[Cells]:
    """A label that stands alone in its column between two rules holds for each row there."""
    if not 1 < len(rows) <= _MAX_ROWS_SHARING_LABEL:
        return rows
    for column in range(len(rows[0]) - 1):
        labels = [row[column] for row in rows if row[column]]
        if len(labels) > 1:
            break
        for row in rows if labels else ():
            row[column] = labels[0]
    return rows


def _move_spanned_up(rows: list[Cells], row: Cells, floor: list[Rule]) -> None:
    """Text with no rule above it is part of a cell that began in an earlier row."""
    for column, cell in enumerate(row):
        if cell and not is_number(cell) and not any(rule.start <= cell[0].x <= rule.end for rule in floor):
            above = rows[-1][column]
            if not above or cell[0].top - above[-1].bottom < _WRAP_GAP * (cell[0].bottom - cell[0].top):
                rows[-1][column], row[column] = above + cell, []


def _is_table(rows: list[Cells]) -> bool:
    """Charts and diagrams have lines too, with little text between them."""
    columns = sum(map(any, zip(*rows, strict=True)))
    filled = [sum(map(bool, row)) for row in rows]
    return sum(count > 1 for count in filled) >= 2 and sum(filled) >= _MIN_FILLED * len(rows) * columns
