"""Where one table of a sheet ends and the next begins. Read as one, the later ones would stand under a wrong header."""

import re
from bisect import bisect_right
from itertools import pairwise

_MOST_TITLES = 3
_FEWEST_ROWS = 2
_LONGEST_LABEL = 80
_AMOUNT = re.compile(r"\W*\d[\d.,\s]*\W*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NO_VALUE = re.compile(r"\W*(?:n/?a|n\.a|tb[acd]|none|nil|null|unknown|pending|yes|no|true|false|x)?\W*|#.*|`=.*", re.I)

Row = dict[int, str]


def table_starts(cells: dict[int, Row], hidden: set[int], merged: list[tuple[int, int]]) -> list[int]:
    """The first row of each table but the first. `merged` has each merged cell's top row and the one below it.

    An empty row alone also sets groups of one table apart, so a header or other columns must follow it.
    """
    numbers = sorted(cells)
    starts = []
    above: Row = {}
    used: set[int] = set()
    rows_of_amounts = 0
    for index, (before, number) in enumerate(pairwise(numbers), 1):
        if len(cells[before]) > 1:
            above = cells[before]
            used.update(above)
            if rows_of_amounts < _FEWEST_ROWS and has_amount(above) and not is_header(above):
                rows_of_amounts += 1
        if above and number > before + 1:
            rows = [cells[each] for each in numbers[index : index + _MOST_TITLES + 2] if each not in hidden]
            if _opens_table(rows, above) or (rows_of_amounts == _FEWEST_ROWS and _leaves_columns(rows, used)):
                starts.append(number)
                above, used, rows_of_amounts = {}, set(), 0
    crossed = {
        start
        for top, bottom in merged
        for start in starts[bisect_right(starts, top) : bisect_right(starts, bottom - 1)]
    }
    return [start for start in starts if start not in crossed]


def _opens_table(rows: list[Row], above: Row) -> bool:
    titles = next((index for index, row in enumerate(rows) if len(row) > 1), len(rows))
    if titles + 2 > len(rows):
        return False
    header, first = rows[titles : titles + 2]
    if len(first) < 2 or not is_header(header):
        return False
    # Two words in the columns of the row above may as well be one more row, such as "Bob, absent".
    if not titles and len(header) == 2 and header.keys() <= above.keys():
        return False
    # Words over amounts, or in the place of the amounts above. The leftmost cell of a row is often its name.
    neighbours = [first, above] if titles else [first]
    return any(is_amount(row.get(column, "")) for row in neighbours for column in header if column > min(row))


def _leaves_columns(rows: list[Row], used: set[int]) -> bool:
    """Rows that lie mostly outside the columns of the table above have no header there."""
    wide = [row for row in rows if len(row) > 1][:_FEWEST_ROWS]
    return len(wide) == _FEWEST_ROWS and all(2 * len(row.keys() - used) > len(row) for row in wide)


def is_header(row: Row) -> bool:
    labels = [row[column] for column in sorted(row)]
    years = [int(label) for label in labels if _YEAR.fullmatch(label)]
    if len(years) > 1 and {later - earlier for earlier, later in pairwise(years)} in ({1}, {-1}):
        labels = [label for label in labels if not _YEAR.fullmatch(label)]
    return all(is_label(label) for label in labels)


def has_amount(row: Row) -> bool:
    """The leftmost cell of a row is often its name."""
    first = min(row)
    return any(is_amount(text) for column, text in row.items() if column > first)


def is_amount(text: str) -> bool:
    return bool(_AMOUNT.fullmatch(text))


def is_label(text: str) -> bool:
    """Not a value with a unit, a date, an error, or a word that stands for a missing amount."""
    return len(text) <= _LONGEST_LABEL and not re.match(r"\W*\d", text) and not _NO_VALUE.fullmatch(text)
