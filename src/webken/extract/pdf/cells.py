"""A table's words, sorted into columns and rows by their alignment."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from webken.extract.pdf.lines import MID_LETTER, Line, Word, phrases
from webken.model.receipts import Doubt

MARKER = re.compile(r"[•◦▪▫■□●○‣⁃∙·*–—\-➢►▶▸❖⬧◆✓\ue000-\uf8ff]|\(?(\d{1,2}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]")
_NUMBER = re.compile(
    r"[(\[<>≤≥±~+\-–−$€£¥ ]*[.,]?\d[\d.,  ]*(/\d[\d.,]*)?[%)\]*†‡ ]*(\^\w+|\^\(\w+\))?|[-–—−†‡#]|n\.?/?a\.?",
    re.IGNORECASE,
)
_DECIMAL = re.compile(r"\d[.,]\d")
_LEADER = re.compile(r"[.…·_ ]{3,}|-{4,}|={4,}")
_CELL_GAP = 0.7  # A wider gap parts two cells.
TIGHT_CELL_GAP = 0.42  # So does this one, where a gutter runs through it.
_GUTTER_SLACK = 2  # In points.
_SAME_STRIP = 0.4
_NEW_ROW_STEP = 1.6  # A longer step always starts a row.
_SAME_ROW_STEP = 0.8  # A shorter one never does: the cells are centred at different heights.
_MAX_HEADER_STRIPS = 6
_MIN_LEADER_DOTS = 4
_MAX_NUMBER_WORDS = 3
_MIN_TERSE_COLUMNS = 3

Cells = list[list[Word]]
"""One row's words, by column."""


class Table(NamedTuple):
    rows: list[Cells]
    words: list[Word]
    doubt: Doubt | None = None
    """If there is one, the words are given as they lie, and not as rows."""


class Strip(NamedTuple):
    """All the words at one height, from left to right."""

    y: float
    size: float
    words: list[Word]
    lines: list[Line]

    @property
    def middle(self) -> float:
        return self.y - MID_LETTER * self.size

    def phrases(self, gap: float = _CELL_GAP) -> list[list[Word]]:
        """A bullet or a currency sign belongs to what follows it, however far that is."""
        found: list[list[Word]] = []
        for phrase in phrases(self.words, gap * self.size):
            if found and len(found[-1]) == 1 and _is_prefix(found[-1][0].text, first=len(found) == 1):
                found[-1] += phrase
            else:
                found.append(phrase)
        return found


def _is_prefix(text: str, *, first: bool) -> bool:
    return text in "$€£•▪" or "\ue000" <= text <= "\uf8ff" or (first and bool(MARKER.fullmatch(text)))


def strips_of(lines: list[Line]) -> list[Strip]:
    strips: list[Strip] = []
    for line in sorted(lines, key=lambda line: line.y):
        words = _without_leaders(line.words) if has_leader(line) else line.words
        if not words:
            continue
        if strips and line.y - strips[-1].y < _SAME_STRIP * max(line.size, strips[-1].size):
            strips[-1].words.extend(words)
            strips[-1].lines.append(line)
        else:
            strips.append(Strip(line.y, line.size, list(words), [line]))
    for strip in strips:
        strip.words.sort(key=attrgetter("left"))
    return strips


def strips_of_words(words: list[Word]) -> list[Strip]:
    """The lines of one cell."""
    strips: list[Strip] = []
    for word in sorted(words, key=attrgetter("y")):
        if not strips or word.top > strips[-1].words[0].y:
            strips.append(Strip(word.bottom, word.bottom - word.top, [], []))
        strips[-1].words.append(word)
    for strip in strips:
        strip.words.sort(key=attrgetter("left"))
    return strips


def has_leader(line: Line) -> bool:
    """A row of dots or dashes that leads the eye, or stands for a rule. Three dots are a range or an ellipsis."""
    text = line.text
    return ". . . ." in text or "...." in text or "----" in text or "……" in text or "____" in text or "====" in text


def _without_leaders(words: list[Word]) -> list[Word]:
    kept = []
    for word in words:
        if (text := word.text.rstrip(".…")) and not _LEADER.fullmatch(word.text):
            dots = len(word.text) - len(text)
            right = word.right - dots * (word.right - word.left) / len(word.text)
            shortened = Word(text, word.left, word.top, right, word.bottom, word.index)
            kept.append(word if dots < _MIN_LEADER_DOTS else shortened)
    return kept


def is_number(cell: list[Word]) -> bool:
    if len(cell) == 1:
        return bool(_NUMBER.fullmatch(cell[0].text))
    return 0 < len(cell) <= _MAX_NUMBER_WORDS and bool(_NUMBER.fullmatch(" ".join([word.text for word in cell])))


def find_gutters(rows: list[list[list[Word]]]) -> list[float]:
    """Where the white space between columns runs, given each strip's phrases."""
    columns: list[list[float]] = []
    # The fullest rows set the columns; a phrase that lies across two of them is a heading for both.
    for row in sorted(rows, key=len, reverse=True):
        for phrase in row:
            left, right = phrase[0].left, phrase[-1].right
            touched = [column for column in columns if column[0] < right and left < column[1]]
            if not touched:
                columns.append([left, right])
            elif len(touched) == 1:
                touched[0][:] = min(left, touched[0][0]), max(right, touched[0][1])
    columns.sort()
    gutters, start = [], -float("inf")
    for (_, end), (following, last) in pairwise(columns):
        gutter = (end + following) / 2
        divided = crossed = 0
        for row in rows:
            crossed += any(phrase[0].left < end and following < phrase[-1].right for phrase in row)
            divided += any(start < phrase[-1].right <= gutter for phrase in row) and any(
                gutter <= phrase[0].left < last for phrase in row
            )
        if 2 * divided > crossed or (end == columns[0][1] and not crossed and _are_between_rows(rows, end)):
            gutters.append(start := gutter)
    return gutters


def _are_between_rows(rows: list[list[list[Word]]], end: float) -> bool:
    """Whether all that starts left of `end` stands halfway between two rows, as the label of a group may."""
    firsts = [row[0][0] for row in rows]
    return all(
        0 < index < len(rows) - 1
        and word.top < firsts[index - 1].bottom
        and firsts[index + 1].top < word.bottom
        and min(len(rows[index - 1]), len(rows[index + 1])) > 1
        for index, word in enumerate(firsts)
        if word.left < end
    )


def divide(strip: Strip, gutters: Sequence[float], walls: Sequence[float] = ()) -> tuple[Cells, bool]:
    """A strip's words by column, and whether a phrase spans columns. `walls` are the gutters that are drawn here."""
    cells: Cells = [[] for _ in range(len(gutters) + 1)]
    spanning = False
    for phrase in strip.phrases():
        column = bisect(gutters, phrase[0].x if walls else phrase[0].left + 1)
        cells[column].append(phrase[0])
        for last, word in pairwise(phrase):
            if (own := bisect(gutters, word.x)) > column:
                apart = word.left - last.right > TIGHT_CELL_GAP * strip.size or (
                    is_number([last]) and is_number([word])
                )
                clear = last.right - _GUTTER_SLACK < gutters[own - 1] < word.left + _GUTTER_SLACK
                if (apart and clear) or bisect(walls, last.x) < bisect(walls, word.x):
                    column = own
            cells[column].append(word)
        spanning = spanning or bisect(gutters, phrase[-1].right - _GUTTER_SLACK) > column
    return cells, spanning


def join_wrapped(strips: list[Strip], divided: list[tuple[Cells, bool]], rules: Sequence[float]) -> list[Cells]:
    """Rows from strips, where no rule says which strips are the wrapped lines of one row."""
    body = _start_of_figures([cells for cells, _ in divided])
    rows: list[Cells] = []
    for index, (strip, (cells, spanning)) in enumerate(zip(strips, divided, strict=True)):
        above = strips[index - 1]
        step = (strip.y - above.y) / strip.size
        if (
            not rows
            or step > _NEW_ROW_STEP
            or bisect(rules, above.y) < bisect(rules, strip.middle)
            or (index == body and not cells[0])
            or (len(rows) > 1 and not cells[0] and cells[1] and are_terse_rows([rows[-1], cells]))
        ):
            joined = False
        elif index < body <= _MAX_HEADER_STRIPS and any(cells[1:]) and not is_record(rows[-1]):
            joined = not divided[index - 1][1] and not spanning
        else:
            joined = not stacks_figures(rows[-1], cells) and (step < _SAME_ROW_STEP or _continues(rows[-1], cells))
        if joined:
            rows[-1] = [upper + lower for upper, lower in zip(rows[-1], cells, strict=True)]
        elif rows and step < _SAME_ROW_STEP and not cells[0] and not any(divided[index - 1][0][1:]):
            # The label stands between this row and the one above, and holds for both.
            rows.append([divided[index - 1][0][0], *cells[1:]])
        else:
            rows.append(cells)
    return rows


def _start_of_figures(strips: list[Cells]) -> int:
    """The strips before it are a header. 0 if that cannot be told."""
    records = [index for index, cells in enumerate(strips) if index and is_record(cells)]
    if not records:
        return 0
    first = records[0]
    # In a table of words, a row that happens to have a figure does not end a header.
    if len(records) < max(2, (len(strips) - first) / 2) and all(cells[0] for cells in strips[:first]):
        return 0
    # Rows whose label is centred beside them come before the first strip that has both a label and figures.
    return next((index for index in range(1, first) if _is_data(strips[index], strips[first])), first)


def are_terse_rows(band: list[Cells]) -> bool:
    """Whether every line fills the same columns, most of them with one word."""
    return len({tuple(map(bool, cells)) for cells in band}) == 1 and all(
        sum(len(cell) == 1 for cell in cells) >= _MIN_TERSE_COLUMNS for cells in band
    )


def is_record(cells: Cells) -> bool:
    """A label and its figures."""
    filled = [cell for cell in cells[1:] if cell]
    return bool(cells[0] and filled) and 2 * sum(map(is_number, filled)) >= len(filled)


def _is_data(cells: Cells, record: Cells) -> bool:
    """Whether it has measurements, as the record does: a header's figures are years or counts."""
    return any(
        is_number(own) and is_number(other) and _DECIMAL.search(own[0].text) and _DECIMAL.search(other[0].text)
        for own, other in zip(cells, record, strict=True)
    )


def stacks_figures(row: Cells, cells: Cells) -> int:
    """In how many columns a figure stands under a figure."""
    return sum(is_number(upper) and is_number(lower) for upper, lower in zip(row, cells, strict=True))


def _continues(row: Cells, cells: Cells) -> bool:
    if not cells[0]:
        return not any(row[1:]) or all(upper for upper, lower in zip(row, cells, strict=True) if lower)
    runs_on = cells[0][0].text[0].islower() or cells[0][0].text[0] == "("
    is_full = all(cells) and all(row)
    return bool(row[0]) and runs_on and (not is_full or row[0][0].text[0].isupper())
