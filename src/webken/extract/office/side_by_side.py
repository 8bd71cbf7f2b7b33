"""Where a table stands beside another in a sheet. Read as one, their rows would seem to belong together.

An empty column alone also sets the groups of one table apart, and to cut there would part values from their names. So
each side must have amounts, and the right side must keep to rows of its own.
"""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from webken.extract.office.stacking import Row, has_amount, is_amount, is_header, is_label

_FEWEST_ROWS = 2
_ROWS_LOOKED_AT = 200
_GAPS_LOOKED_AT = 20


class Gap(NamedTuple):
    column: int
    bottom: int
    """It is empty from the top, up to and without this row."""


def find_gap(cells: dict[int, Row], merged: Sequence[tuple[int, int, int, int]]) -> Gap | None:
    """The leftmost one between two tables."""
    numbers = sorted(cells)[:_ROWS_LOOKED_AT]
    free_until = _free_until(cells, merged)
    gaps = [Gap(column - 1, free_until.get(column - 1, sys.maxsize)) for column in sorted(free_until)[1:]]
    for gap in [gap for gap in gaps if free_until[gap.column + 1] < gap.bottom][:_GAPS_LOOKED_AT]:
        if _parts_tables({number: cells[number] for number in numbers if number < gap.bottom}, gap.column + 1):
            return gap
    return None


def _free_until(cells: dict[int, Row], merged: Sequence[tuple[int, int, int, int]]) -> dict[int, int]:
    """For each column, the top of the first run of rows that uses it. Empty rows set the runs apart."""
    tops: dict[int, int] = {}
    found: dict[int, int] = {}
    for number in sorted(cells):
        tops[number] = tops.get(number - 1, number)
        found.update(dict.fromkeys(cells[number].keys() - found.keys(), tops[number]))
    last = max(found, default=0)
    for top, left, _, right in merged:
        if left in cells.get(top, ()):
            for column in range(left, min(right, last)):
                found[column] = min(found.get(column, tops[top]), tops[top])
    return found


def _parts_tables(rows: dict[int, Row], start: int) -> bool:
    """`start` is the first column of the right side."""
    if all(min(row) < start <= max(row) for row in rows.values()):
        return False
    left, right = _side(rows, range(start)), _side(rows, range(start, sys.maxsize))
    left_data = [number for number, row in left.items() if has_amount(row) and not is_header(row)]
    right_data = [number for number, row in right.items() if any(map(is_amount, row.values()))]
    if min(len(left_data), len(right_data)) < _FEWEST_ROWS:
        return False
    top, bottom = min(right), max(right)
    # Its header stands beside amounts.
    if top in left_data[1:] and all(map(is_label, right[top].values())):
        return True
    # It goes on where the left side has nothing.
    alone = [number for number in right_data if number > left_data[0] and min(rows[number]) == start]
    if len(alone) >= max(_FEWEST_ROWS, len(right_data) / 5):
        return True
    # It names its own rows. So may columns that are filled here and there, but they start at the header and have holes.
    named = [number for number in right_data if is_label(right[number].get(start, ""))]
    ends_early = len(right) == bottom - top + 1 and left_data[-_FEWEST_ROWS] > bottom
    return len(named) >= max(_FEWEST_ROWS, len(right_data) / 2) and (top >= left_data[0] or ends_early)


def _side(rows: dict[int, Row], columns: range) -> dict[int, Row]:
    parts = {number: {column: row[column] for column in row if column in columns} for number, row in rows.items()}
    return {number: part for number, part in parts.items() if part}
