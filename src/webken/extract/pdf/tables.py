"""A table as Markdown, and whether its cells can be believed."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from webken.extract.fonts import UNKNOWN_SYMBOL
from webken.extract.pdf.boxes import union_of
from webken.extract.pdf.cells import Cells, Table, is_number, strips_of_words
from webken.extract.pdf.drawings import Rules
from webken.extract.pdf.lines import WIDE_GAP, Word, spell
from webken.extract.pdf.prose import Prose

_CURRENCIES = frozenset("$€£¥")
_AMOUNT = re.compile(r"(?!(19|20)\d\d$)\D*\d")
_MERGED = "(merged)"
_LONGEST_REPEATED_DOWN, _LONGEST_REPEATED_ACROSS = 200, 40  # Characters.
_SENTENCE = 4  # Words.
_DENSE = 0.75  # Of the cells.
_WORDY = 6  # Words a cell.
_PILE = 5  # Lines.
_BOX_HEIGHT = 2
_MOST_CROWDED = 0.25  # Of the rows.


def spans_boxes(table: Table, rules: Rules) -> bool:
    """Whether walls start or stop inside a table that was found by alignment. Those of a real one run through it."""
    cells = [cell for row in table.rows for cell in row if cell]
    if 2 * sum(map(is_number, cells)) > len(cells):
        return False
    left, right = min(word.right for word in table.words), max(word.left for word in table.words)
    top, bottom = min(word.bottom for word in table.words), max(word.top for word in table.words)
    height = _BOX_HEIGHT * (table.words[0].bottom - table.words[0].top)
    walls = [rule for rule in rules.vertical if left < rule.at < right and rule.end - rule.start > height]
    return sum(top + height < wall.start < bottom or top < wall.end < bottom - height for wall in walls) > 1


def is_crowded(table: Table) -> bool:
    """Whether many rows have a cell that holds figures of several columns."""
    return sum(any(map(_holds_columns, row)) for row in table.rows) > max(_MOST_CROWDED * len(table.rows), 1)


def piles_lines(table: Table) -> bool:
    """Whether a row's label and value both take many lines. With no rule to say so, they are likely many rows."""
    return any(
        all(len(cell) >= _PILE and len(strips_of_words(cell)) >= _PILE for cell in row[:2]) for row in table.rows
    )


def is_dense(table: Table) -> bool:
    """Unlike what the lines of a chart or a diagram happen to enclose."""
    cells = [cell for column in filter(any, zip(*table.rows, strict=True)) for cell in column]
    # A cell that is repeated counts once.
    filled, empty = len({id(cell) for cell in cells if cell}), sum(not cell for cell in cells)
    return len(table.rows) > 2 and filled > _DENSE * (filled + empty) and not is_crowded(table)


def is_columns_of_text(table: Table, rules: Rules) -> bool:
    """Whether it is texts that stand side by side and are drawn one after the other, with no rules for rows."""
    if not runs_on(table) and not all(map(_is_wordy, zip(*table.rows, strict=True))):
        return False
    left, top, right, bottom = union_of(word.box for word in table.words)
    floors = [
        rule for rule in rules.horizontal if top < rule.at < bottom and 2 * (rule.end - rule.start) > right - left
    ]
    if 2 * len(floors) >= len(table.rows):
        return False
    order = sorted((word.index, column) for row in table.rows for column, cell in enumerate(row) for word in cell)
    return sum(one[1] != other[1] for one, other in pairwise(order)) < 2 * len(table.rows[0])


def _is_wordy(column: Sequence[list[Word]]) -> bool:
    lengths = [len(cell) for cell in column if cell]
    return sum(lengths) >= _WORDY * len(lengths)


def runs_on(table: Table) -> bool:
    """Whether sentences go on from row to row, as in cards that stand side by side. Then its rows mean nothing."""
    broken = sum(any(map(_goes_on, upper, lower)) for upper, lower in pairwise(table.rows))
    return broken >= _MOST_CROWDED * len(table.rows)


def _goes_on(upper: list[Word], lower: list[Word]) -> bool:
    if len(upper) < _SENTENCE or not lower or upper is lower or upper[-1].text[-1] in ".!?)":
        return False
    height = lower[0].bottom - lower[0].top
    is_wrapped = lower[0].top - upper[-1].bottom < height / 2
    is_sentence = upper[0].text[0].isupper() or len(upper) >= 2 * _SENTENCE
    return is_wrapped and is_sentence and lower[0].text.islower() and lower[0].text[0].isalpha()


def _holds_columns(cell: list[Word]) -> bool:
    if len(cell) < 2 or not any(b.left - a.right > (a.bottom - a.top) / 2 for a, b in pairwise(cell)):
        return False
    rows = (strip.phrases(WIDE_GAP) for strip in strips_of_words(cell))
    return any(sum(is_number(phrase[:1]) for phrase in row) > 1 for row in rows)


def write_table(table: Table, prose: Prose) -> str:
    columns: list[Cells] = []
    for column in filter(any, zip(*table.rows, strict=True)):
        if columns and _holds_signs(columns[-1], column):
            joined = zip(columns[-1], column, strict=True)
            columns[-1] = [cell if sign is cell or not sign else sign + cell for sign, cell in joined]
        else:
            columns.append(list(column))
    written: dict[int, str] = {}
    lines: list[str] = []
    widths = _widths(columns)
    for row in zip(*columns, strict=True):
        texts = []
        for place, cell in enumerate(row):
            if cell and id(cell) in written:
                texts.append(_repeated(written[id(cell)], cell, is_across=place > 0 and cell is row[place - 1]))
            else:
                texts.append(written.setdefault(id(cell), prose.cell(cell, widths[place] if lines else 0)))
        lines.append(f"| {' | '.join(texts)} |")
    return "\n".join([lines[0], "|" + "---|" * len(columns), *lines[1:]])


def _widths(columns: list[Cells]) -> list[float]:
    """How much room each column is seen to have. A cell that reaches into the next one does not show it."""
    widths = []
    blank: Cells = [[] for _ in columns[0]]
    for before, column, following in zip([blank, *columns], columns, [*columns[1:], blank], strict=False):
        limit = min((cell[0].left for cell in following if cell), default=math.inf)
        own = (cell for cell, other in zip(column, before, strict=False) if len(cell) > 1 and cell is not other)
        extents = ((cell[0].left, max([word.right for word in cell])) for cell in own)
        widths.append(max((right - left for left, right in extents if right < limit), default=0))
    return widths


def _repeated(text: str, cell: list[Word], *, is_across: bool) -> str:
    """A number is marked, or it would be counted twice."""
    if len(text) > (_LONGEST_REPEATED_ACROSS if is_across else _LONGEST_REPEATED_DOWN):
        return _MERGED
    return f"{text} {_MERGED}" if is_number(cell) and _AMOUNT.match(text) else text


def _holds_signs(column: Cells, following: Sequence[list[Word]]) -> bool:
    """Accounts set a currency sign far left of its figure, where it looks like a column of its own."""
    pairs = zip(column, following, strict=True)
    beside = [(spell(cell), figure) for cell, figure in pairs if cell and figure and cell is not figure]
    return bool(beside) and all(
        sign in _CURRENCIES or (sign == UNKNOWN_SYMBOL and is_number(figure)) for sign, figure in beside
    )
