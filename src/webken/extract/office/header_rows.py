"""A header of several rows, made into one. A few rows that answer a query come with only the first."""

from itertools import pairwise

from webken.extract.office.stacking import is_amount, is_header

MERGED = "(merged)"

_MOST_ROWS = 3


def with_one_header(rows: list[list[str]]) -> list[list[str]]:
    """Under a name that is merged over several columns, they become "Age / 18-24" and "Age / 25-34"."""
    count = 1
    names = [[name] for name in rows[0]] if rows else []
    while count < min(_MOST_ROWS, len(rows) - 1) and _names_columns(names, rows[count], rows[count + 1]):
        names = [[*above, name] for above, name in zip(names, rows[count], strict=True)]
        count += 1
    if count == 1:
        return rows
    return [[" / ".join(dict.fromkeys(filter(_is_name, column))) for column in names], *rows[count:]]


def _names_columns(names: list[list[str]], row: list[str], below: list[str]) -> bool:
    twins = [
        (left, right) for left, right in pairwise(range(len(row))) if any(names[left]) and names[left] == names[right]
    ]
    if not any(row[left] != row[right] and _is_name(row[left]) and _is_name(row[right]) for left, right in twins):
        return False
    grouped = {column for pair in twins for column in pair}
    alone = [column for column in range(len(row)) if column not in grouped and any(names[column])]
    # A column that has a name of its own has a value in a row of data.
    if any(_is_name(row[column]) and row[column] not in names[column] for column in alone):
        return False
    is_merged_down = any(row[column] for column in alone)
    is_over_amounts = any(is_amount(below[column]) for column in grouped)
    return is_merged_down or (is_over_amounts and is_header(dict(enumerate(filter(None, row)))))


def _is_name(text: str) -> bool:
    return text not in ("", MERGED)
