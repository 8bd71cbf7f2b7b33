"""A table's cells, and the Markdown table that they make."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from webken.extract.escaping import escape_start
from webken.extract.office.header_rows import MERGED, with_one_header
from webken.extract.office.package import too_large
from webken.extract.office.side_by_side import find_gap
from webken.extract.office.stacking import table_starts

MAX_CELLS = 20_000_000
BESIDE = "[Further right on the sheet]"

_HEADER_ROWS = 2
_MAX_TITLE_ROWS = 10
_SLIVER = 8
# A merged cell's text is repeated so that each row and column reads alone, up to these lengths.
_LONGEST_REPEATED_DOWN = 200
_LONGEST_REPEATED_ACROSS = 24
_NUMBER = re.compile(r"\W*\d[\d.,\s]*\W*")


class Area(NamedTuple):
    """From its first row and column, up to and without the last."""

    top: int
    left: int
    bottom: int
    right: int


class Grid:
    """Rows and columns that are empty throughout are left out."""

    def __init__(self, *, is_sheet: bool = False) -> None:
        self.cells: dict[int, dict[int, str]] = {}
        """Each cell's Markdown, by row and column."""
        self.merged: list[Area] = []
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self._is_sheet = is_sheet
        """A sheet may hold several tables, each with titles above it."""

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]]) -> "Grid":
        grid = cls()
        for row, cells in enumerate(rows):
            for column, text in enumerate(cells):
                grid.put(row, column, text)
        return grid

    def get(self, row: int, column: int) -> str:
        return self.cells.get(row, {}).get(column, "")

    def put(self, row: int, column: int, text: str, height: int = 1, width: int = 1) -> None:
        """After any text that the cell has already."""
        if text := text.strip():
            cells = self.cells.setdefault(row, {})
            cells[column] = f"{cells[column]} {text}" if column in cells else text
        if height > 1 or width > 1:
            self.merged.append(Area(row, column, row + height, column + width))

    def columns(self) -> list[int]:
        return sorted(set().union(*self.cells.values()))

    def rows(self) -> list[list[str]]:
        numbers, columns = sorted(self.cells), self.columns()
        check_cells(len(numbers) * len(columns))
        self._fill_merged(numbers, columns)
        shown = [column for column in columns if column not in self.hidden_columns]
        rows = (self.cells[number] for number in numbers if number not in self.hidden_rows)
        return [row for cells in rows if any(row := [cells.get(column, "") for column in shown])]

    def markdown(self) -> str:
        if not self._is_sheet:
            return "\n".join(_table_lines(self.rows()))
        return "\n\n".join(filter(None, self._sheet_pieces()))

    def drop_covered(self) -> int:
        """A merged cell may hide old values in the cells that it covers. Returns how many differ from its own."""
        rows, count = sorted(self.cells), 0
        for area in self.merged:
            shown = self.get(area.top, area.left)
            for row in rows[bisect_left(rows, area.top) : bisect_left(rows, area.bottom)]:
                for column in [column for column in self.cells[row] if area.left <= column < area.right]:
                    if (row, column) != (area.top, area.left):
                        count += self.cells[row].pop(column) != shown
        return count

    def skip_slivers(self, widths: Sequence[float]) -> None:
        """Walls that are not quite in line make columns that nobody sees. The widths are in points."""
        for index, area in enumerate(self.merged):
            wide = (column for column in range(area.left, min(area.right, len(widths))) if widths[column] > _SLIVER)
            left = next(wide, area.left)
            if left != area.left and self.get(area.top, area.left):
                self.put(area.top, left, self.cells[area.top].pop(area.left))
                self.merged[index] = area._replace(left=left)

    def _sheet_pieces(self) -> Iterator[str]:
        for table in self._stacked_tables():
            sides = table._sides()
            for side in sides:
                if side is not sides[0] and not self.hidden_columns.issuperset(side.columns()):
                    yield BESIDE
                for part in side._stacked_tables() if len(sides) > 1 else sides:
                    yield from part._take_titles()
                    yield "\n".join(_table_lines(part.rows()))

    def _sides(self) -> list["Grid"]:
        """The tables that stand side by side, from the left."""
        sides = [self]
        while gap := find_gap(sides[-1]._shown_cells(), sides[-1].merged):
            left, right = sides[-1], Grid()
            right.hidden_rows, right.hidden_columns = self.hidden_rows, self.hidden_columns
            right.merged = [area for area in left.merged if area.top < gap.bottom and area.left > gap.column]
            for number in [number for number in left.cells if number < gap.bottom]:
                row = left.cells[number]
                if moved := {column: row.pop(column) for column in list(row) if column > gap.column}:
                    right.cells[number] = moved
                if not row:
                    del left.cells[number]
            sides.append(right)
        return sides

    def _shown_cells(self) -> dict[int, dict[int, str]]:
        return {number: row for number, row in self.cells.items() if row and number not in self.hidden_rows}

    def _stacked_tables(self) -> list["Grid"]:
        starts = table_starts(self.cells, self.hidden_rows, [(area.top, area.bottom) for area in self.merged])
        if not starts:
            return [self]
        tables = [Grid() for _ in range(len(starts) + 1)]
        for number, cells in self.cells.items():
            tables[bisect_right(starts, number)].cells[number] = cells
        for area in self.merged:
            tables[bisect_right(starts, area.top)].merged.append(area)
        for table in tables:
            table.hidden_rows, table.hidden_columns = self.hidden_rows, self.hidden_columns
        return tables

    def _take_titles(self) -> list[str]:
        """The lone cells at the left that stand above a sheet's header."""
        shown = [number for number in sorted(self.cells) if number not in self.hidden_rows][: _MAX_TITLE_ROWS + 1]
        left = next((column for column in self.columns() if column not in self.hidden_columns), None)
        # A cell that is merged down into the next row is that row's label.
        next_row = dict(pairwise(shown))
        labels = {area.top for area in self.merged if area.bottom > next_row.get(area.top, area.bottom)}
        titles = list(takewhile(lambda number: list(self.cells[number]) == [left] and number not in labels, shown))
        if len(titles) == len(shown):
            return []
        return [escape_start(text) for number in titles for text in self.cells.pop(number).values()]

    def _fill_merged(self, rows: list[int], columns: list[int]) -> None:
        for area in self.merged:
            if not (text := self.get(area.top, area.left)):
                continue
            first_row = bisect_left(rows, area.top)
            covered = columns[bisect_left(columns, area.left) : bisect_left(columns, area.right)]
            if len(covered) == len(columns):
                # A title across the whole table.
                continue
            for row in rows[first_row : bisect_left(rows, area.bottom)]:
                for column in covered:
                    is_header = first_row < _HEADER_ROWS and row == area.top
                    repeated = _repeated(text, is_header=is_header, is_across=column > area.left)
                    self.cells[row].setdefault(column, repeated)


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise too_large(f"A table in this document has {count:,} cells or more; the limit is {MAX_CELLS:,}.")


def _repeated(text: str, *, is_header: bool, is_across: bool) -> str:
    if len(text) > (_LONGEST_REPEATED_ACROSS if is_across and not is_header else _LONGEST_REPEATED_DOWN):
        return MERGED
    # So that nobody adds it up twice.
    return f"{text} {MERGED}" if _NUMBER.fullmatch(text) and not is_header else text


def _table_lines(rows: list[list[str]]) -> Iterator[str]:
    used = [index for index in range(len(rows[0])) if any(row[index] for row in rows)] if rows else []
    for number, row in enumerate(with_one_header(rows)):
        yield "| " + " | ".join([row[index].replace("|", r"\|") for index in used]) + " |"
        if number == 0:
            yield "|" + "---|" * len(used)
