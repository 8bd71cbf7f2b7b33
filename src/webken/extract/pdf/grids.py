"""Tables whose cells are drawn."""

import re
from bisect import bisect, bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise

from webken.extract.pdf.cells import (
    Cells,
    Strip,
    Table,
    are_terse_rows,
    divide,
    find_gutters,
    is_number,
    is_record,
    join_wrapped,
    stacks_figures,
    strips_of,
)
from webken.extract.pdf.drawings import Rule, Rules
from webken.extract.pdf.lines import Line, Word, spell
from webken.extract.pdf.spans import spread_in_grid, with_shared_labels

_QUANTITY = re.compile(r"[<>≤≥±~+\-–−$€£¥ ]*\d")
_TOUCH = 3.5  # In points: rules this close meet.
_ROW_HEIGHT = 17  # In points.
_MIN_FILLED = 0.4  # Of a table's cells.
_MOST_OF_TABLE = 0.6  # A band with this share of the lines is the table's body.
_MIN_LABELLED_ROWS = 3
_MIN_FORM_LABELS = 3
_MAX_HEADER_LINES = 4
_MAX_FIGURES_IN_LABEL = 2
_ROOM = 0.7  # Of a column's width. The rest may be padding.
_STRIPES = 0.8  # The most of a table's height that they cover.
_WRAP_GAP = 0.6  # The most white space between two lines of one cell, in line heights.
_WORD_GAP = 0.7  # The widest, with the padding of a shaded word.
_FULL = 0.75  # Of the drawn cells.
_MAX_RULES = 1_500


def find_grids(lines: list[Line], rules: Rules) -> Iterator[Table]:
    taken: set[int] = set()
    for found in sorted(_with_stripes_joined(_connected(rules)), key=_area):
        grid = _with_last_row(_with_header(found, lines), lines) if _is_striped(found) else found
        left, top, right, bottom = _bounds(grid)
        inside = {
            line: words
            for line in lines
            if top < line.middle < bottom
            and (words := [word for word in line.words if left < word.x < right and word.index not in taken])
        }
        # Shaded words and underlined links in a paragraph may touch each other as cells do.
        if 2 * sum(_runs_through(line, left, right) for line in inside) >= len(inside):
            continue
        strips = strips_of([line.holding(words) for line, words in inside.items()])
        rows = _read(strips, grid)
        if rows or _fills_its_cells(strips, grid):
            words = [word for part in inside.values() for word in part]
            taken.update(word.index for word in words)
            yield Table(rows, words, None if rows else "table")


def _runs_through(line: Line, left: float, right: float) -> bool:
    """Whether it is unbroken text that goes on past these borders."""
    return line.gap < _WORD_GAP * line.size and (line.words[0].x < left or right < line.words[-1].x)


def _fills_its_cells(strips: list[Strip], grid: Rules) -> bool:
    """Whether its rows are ruled and full, though their cells differ in width, as in the layout of a packet."""
    left, _, right, _ = _bounds(grid)
    floors = [rule.at for rule in grid.horizontal if rule.end - rule.start > _ROOM * (right - left)]
    cells: dict[int, int] = {}
    filled = set()
    for strip in strips:
        walls = [rule.at for rule in grid.vertical if rule.start < strip.middle < rule.end]
        band = bisect(floors, strip.middle)
        cells[band] = len(walls) - 1
        filled |= {(band, bisect(walls, word.x)) for word in strip.words}
    divided = len({bisect(floors, strip.middle) for strip in strips if len(strip.phrases()) > 1})
    is_walled = min(cells.values(), default=0) > 0 and max(cells.values()) > 1
    return (
        is_walled and divided >= max(_MIN_LABELLED_ROWS, len(floors) / 2) and len(filled) > _FULL * sum(cells.values())
    )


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


def _is_striped(grid: Rules) -> bool:
    """Whether its rules are the edges of every second row's shading."""
    _, top, _, bottom = _bounds(grid)
    border = _left_border(grid)
    return len(border) > 1 and sum(rule.end - rule.start for rule in border) < _STRIPES * (bottom - top)


def _with_stripes_joined(grids: list[Rules]) -> list[Rules]:
    """An account's stripes break off at each subheading, and its figures would lose their years."""
    joined: list[Rules] = []
    for grid in sorted(grids, key=lambda grid: _bounds(grid)[1]):
        joined.append(grid)
        while len(joined) > 1 and _is_next_stripe(*joined[-2:]):
            above, below = joined[-2:]
            joined[-2:] = [Rules(above.horizontal + below.horizontal, sorted(above.vertical + below.vertical))]
    return joined


def _is_next_stripe(upper: Rules, lower: Rules) -> bool:
    (left, _, right, bottom), (next_left, top, next_right, _) = _bounds(upper), _bounds(lower)
    is_aligned = abs(left - next_left) < _TOUCH and abs(right - next_right) < _TOUCH
    return is_aligned and 0 < top - bottom < _ROW_HEIGHT and (_is_striped(upper) or _is_striped(lower))


def _with_header(grid: Rules, lines: list[Line]) -> Rules:
    """With the unshaded lines above the first stripe that stand over the figures only."""
    left, top, right, _ = _bounds(grid)
    wall = min((rule.at for rule in grid.vertical if rule.at > left + 2 * _TOUCH), default=right)
    above = strips_of([line for line in lines if line.y < top and left < line.right and line.left < right])
    start = reached = top
    for strip in reversed(above[-_MAX_HEADER_LINES:]):
        if reached - strip.y > _ROW_HEIGHT or strip.words[0].left < wall - _TOUCH:
            break
        reached = strip.y
        # A line in one piece may be a title for all the columns.
        if len(strip.phrases()) > 1:
            start = strip.y - strip.size
    return Rules(grid.horizontal, [Rule(left, start, top), *grid.vertical])


def _with_last_row(grid: Rules, lines: list[Line]) -> Rules:
    """With an unshaded row of figures under the last stripe."""
    left, _, right, bottom = _bounds(grid)
    below = [line for line in lines if bottom < line.middle and line.y < bottom + _ROW_HEIGHT]
    strips = strips_of([line for line in below if left < line.right and line.left < right])
    if not strips or len(parts := strips[0].phrases()) < 2 or not is_number(parts[-1][-1:]):
        return grid
    return Rules(grid.horizontal, [Rule(left, bottom, strips[0].y), *grid.vertical])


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
    if not walls or not strips:
        return []
    floors = sorted({rule.at for rule in grid.horizontal})
    border = _left_border(grid)
    # A paper's table has open sides, and rules only between groups of rows and of columns.
    is_open = not border and len(strips) > len(floors) + 1
    gutters = sorted([*walls, *_undrawn_gutters(strips, [left, *walls, right], is_open=is_open)])
    rows: list[Cells] = []
    above: Cells = []
    heights: list[float] = []
    last_band = 0
    for band, group in groupby(strips, lambda strip: bisect(floors, strip.middle)):
        # There are several when an empty row lies between.
        crossed, last_band = floors[last_band:band], band
        members = list(group)
        divided = [_divide(strip, gutters, grid) for strip in members]
        parts = [cells for cells, _ in divided]
        is_list = _is_list(parts, gutters[0] - left) or (is_open and bool(rows) and are_terse_rows(parts))
        if is_list or _holds_rows(parts, len(strips)):
            rows += parts if is_list else with_shared_labels(join_wrapped(members, divided, ()))
            above = rows[-1]
            heights += [members[0].middle] * (len(rows) - len(heights))
            continue
        row = [[word for cells, _ in divided for word in cells[column]] for column in range(len(gutters) + 1)]
        if rows and not _is_outside(members[0], border):
            above = _move_spanned_up(above, row, [rule for rule in grid.horizontal if rule.at in crossed])
        else:
            above = row
        rows.append(row)
        heights.append(members[0].middle)
    heights = [height for height, row in zip(heights, rows, strict=True) if any(row)]
    rows = [row for row in rows if any(row)]
    # Walls line up if some row has them all.
    are_lined_up = any(map(all, rows))
    if not (_is_table(rows) or _is_blank_form(rows, floors) or (are_lined_up and _fills_its_cells(strips, grid))):
        return []
    spread_in_grid(rows, heights, [left, *gutters, right], grid)
    return rows


def _divide(strip: Strip, gutters: list[float], grid: Rules) -> tuple[Cells, bool]:
    y = strip.middle
    return divide(strip, gutters, [rule.at for rule in grid.vertical if rule.start <= y <= rule.end])


def _undrawn_gutters(strips: list[Strip], walls: list[float], *, is_open: bool) -> Iterator[float]:
    """Rules often fence off groups of columns only."""
    zones: list[list[Strip]] = [[] for _ in range(len(walls) + 1)]
    for strip in strips:
        parts: dict[int, list[Word]] = {}
        for word in strip.words:
            parts.setdefault(bisect(walls, word.x), []).append(word)
        for zone, words in parts.items():
            zones[zone].append(Strip(strip.y, strip.size, words, strip.lines))
    for members in zones[1:-1]:
        rows = [strip.phrases() for strip in members]
        split = [row for row in rows if len(row) > 1 and (is_open or any(map(is_number, row)))]
        if len(split) >= max(2, len(rows) / 2):
            yield from find_gutters(rows)


def _holds_rows(band: list[Cells], strips_in_table: int) -> bool:
    """Whether the lines between two rules are rows of their own, and not the wrapped text of one."""
    figures = [cells for cells in band if any(map(is_number, cells[1:]))]
    if any(_are_parallel(upper, lower) for upper, lower in pairwise(figures)):
        return True
    labelled = sum(bool(cells[0] and any(cells[1:])) for cells in band)
    return sum(is_record(cells) or _is_measurement(cells) for cells in band) >= 2 or (
        labelled >= _MIN_LABELLED_ROWS and len(band) > _MOST_OF_TABLE * strips_in_table
    )


def _is_list(band: list[Cells], width: float) -> bool:
    """Whether every line fills every column, and starts with a word that had room on the line before."""
    if len(band) < _MIN_LABELLED_ROWS or not all(all(cells) and len(cells[0]) == 1 for cells in band):
        return False
    spans = [cells[0][0].right - cells[0][0].left for cells in band]
    return all(upper + lower < _ROOM * width for upper, lower in pairwise(spans))


def _is_measurement(cells: Cells) -> bool:
    """A label that starts afresh, and one value that starts with a figure, such as `± 3 % humidity`."""
    values = [cell for cell in cells[1:] if cell]
    if not cells[0] or len(values) != 1:
        return False
    return cells[0][0].text[0].isupper() and bool(_QUANTITY.match(spell(values[0])))


def _are_parallel(upper: Cells, lower: Cells) -> bool:
    """Whether two lines each have their own figures: several, or one with its own name."""
    shared = sum(bool(above and below) for above, below in zip(upper, lower, strict=True))
    stacked = stacks_figures(upper, lower)
    # A figure in brackets belongs to the one above it.
    is_aside = any(is_number(cell) and cell[0].text[0] in "([" for cell in lower)
    return not is_aside and (stacked > 1 or (stacked == 1 and shared > 1))


def _move_spanned_up(above: Cells, row: Cells, floor: list[Rule]) -> Cells:
    """Text with no rule above it is part of a cell that began in an earlier row.

    Returns the cells that the next row may continue: its own, or those that its text has gone to.
    """
    continued = list(row)
    for column, (upper, cell) in enumerate(zip(above, row, strict=True)):
        if not cell or is_number(cell) or any(rule.start <= cell[0].x <= rule.end for rule in floor):
            continue
        if sum(is_number([word]) for word in cell) > max(_MAX_FIGURES_IN_LABEL, len(cell) / 2):
            continue
        if not upper or cell[0].top - upper[-1].bottom < _WRAP_GAP * (cell[0].bottom - cell[0].top):
            upper += cell
            row[column], continued[column] = [], upper
    return continued


def _is_outside(strip: Strip, border: list[Rule]) -> bool:
    """Whether the table's left border stops short of it, as it does at the labels of an invoice's totals."""
    return bool(border) and strip.middle > max(rule.end for rule in border)


def _left_border(grid: Rules) -> list[Rule]:
    left = _bounds(grid)[0]
    return [rule for rule in grid.vertical if rule.at < left + 2 * _TOUCH]


def _is_blank_form(rows: list[Cells], floors: list[float]) -> bool:
    """A full row of labels over rows that are empty, or have only their own labels."""
    if not rows or len(rows[0]) < 2 or not all(rows[0][1:]) or len(floors) < 3:
        return False
    is_on_top = all(word.y < floors[1] for cell in rows[0] for word in cell)
    return is_on_top and sum(map(bool, rows[0])) > 1 and not any(any(row[1:]) for row in rows[1:])


def _is_table(rows: list[Cells]) -> bool:
    """Charts and diagrams have lines too, with little text between them."""
    columns = sum(map(any, zip(*rows, strict=True)))
    filled = [sum(map(bool, row)) for row in rows]
    # A form may have a single answer under its row of labels.
    is_form = len(rows) == 2 and filled[0] == columns >= _MIN_FORM_LABELS
    return (is_form or sum(count > 1 for count in filled) >= 2) and sum(filled) >= _MIN_FILLED * len(rows) * columns
