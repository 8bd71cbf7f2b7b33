"""The rows of a CSV file or of a long Markdown table, and those that match a query."""

import re
from itertools import pairwise

import numpy as np

from webken.extract.data.comparing import OTHER_DATE, is_date
from webken.extract.data.delimited import as_csv, header_among, read_sheet, split_rows
from webken.extract.data.matching import (
    Matches,
    Tally,
    Uses,
    may_be_met,
    together,
    uses_compared,
    uses_equal,
    uses_of,
    uses_of_any,
)
from webken.extract.data.queries import Word
from webken.extract.data.words import CELL, Places, WordIndex
from webken.extract.text import inside_fence
from webken.passages.inline import LINK_TARGET
from webken.passages.layout import Block

_SAMPLE_ROWS = 200
_BETWEEN_CELLS = re.compile(r"(?<!\\)\|")
_MARKUP = re.compile(r"\\(?=[!-/:-@\[-`{-~])|\*\*|`|(?<!\\)\[")
# What a word is worth, beyond its rarity, as a whole cell, in a column that the query names, and after the word
# before it in the query.
_AS_CELL, _IN_COLUMN, _IN_ORDER = 0.5, 1.0, 0.4


class Table:
    def __init__(self, header: list[str], rows: list[str], spans: list[tuple[int, int]], title: str = "") -> None:
        """Each row is its cells with `CELL` between them."""
        self.header, self.title = header, title
        self.starts, self.ends = np.array(spans, np.int32).reshape(-1, 2).T
        self._rows = WordIndex(rows)
        self._names = WordIndex([*header, title], is_code=True)

    def search(self, words: list[Word], within: Places) -> Matches:
        rows, tally = self._rows, Tally(within)
        words = self._with_phrases([self._as_condition(word) for word in words])
        named = {word: self._columns_named(word) for word in words}
        # "The capital of Peru" asks for a column of a row, and the row need not say "capital".
        found = {word: uses_of_any(word, self._uses) for word in words if not named[word].any()}
        found = found or {word: uses for word in words if len((uses := self._uses(word)).starts)}
        columns = np.flatnonzero(np.any(list(named.values()), axis=0))
        for word, uses in found.items():
            if word.is_order:
                tally.order_by(word, uses, rows)
            if word.name and not word.others and not any(map(self._columns_called, word.names)):
                tally.unknown.append(word.name)
            starts, ends = uses.starts, uses.ends
            holds, whole = rows.holders(starts) & within, starts[rows.are_whole(starts, ends)]
            worth = holds + _AS_CELL * rows.holders(whole)
            if len(columns):
                worth += _IN_COLUMN * rows.holders(whole[np.isin(rows.columns(whole), columns)])
            tally.scores += tally.add(word, uses, holds, rows.holders(uses.inside)) * worth
        for first, second in pairwise(found.values()):
            tally.scores += _IN_ORDER * rows.holders(rows.following(second.starts, first.ends))
        return tally.matches()

    def is_met(self, condition: Word) -> bool:
        """A word without a name may stand in the header too."""
        return may_be_met(condition, self._uses(condition)) or bool(self._columns_named(condition).any())

    def _as_condition(self, word: Word) -> Word:
        """The words "year 2020" are year=2020, if that column has such a cell. A name may have several words."""
        lead = word.lead[:-1] if word.lead[-1:] == ("is",) else word.lead
        names = [*(" ".join(lead[first:]) for first in range(len(lead))), word.after]
        header = {name.casefold() for name in self.header if name}
        name = next((name for name in names if name.casefold() in header), None)
        if word.name or word.others or not name:
            return word
        condition = Word(word.text, name, is_exact=True)
        return condition if self.is_met(condition) else word

    def _columns_named(self, word: Word) -> Places:
        """The title counts as a last column."""
        if word.name or word.others:
            return np.zeros(self._names.count, bool)
        places = self._names.find(word.text)[0]
        if not len(places) and (stem := word.stem):
            places = self._names.find(stem, as_prefix=True)[0]
        return self._names.holders(places)

    def _with_phrases(self, words: list[Word]) -> list[Word]:
        """A column may be called "States", and "United States" is a value all the same."""
        joined = words[:1]
        for word in words[1:]:
            last = joined[-1]
            phrase = Word(f"{last.text} {word.text}", is_exact=True)
            is_mixed = self._columns_named(last).any() != self._columns_named(word).any()
            if (
                is_mixed
                and not (last.name or word.name or last.others or word.others)
                and len(self._rows.find(phrase.text)[0])
            ):
                joined[-1] = phrase
            else:
                joined.append(word)
        return joined

    def _uses(self, word: Word) -> Uses:
        if not word.name:
            uses = uses_of(word, self._rows)
            return self._dated(word) if is_date(word.text) and not len(uses.starts) else uses
        word = word._replace(name=next(filter(self._columns_called, word.names), word.name))
        columns = self._columns_called(word.name)
        if not word.is_written:
            return uses_compared(word, self._rows, *self._cells(columns))
        label, starts, ends, *_ = uses_of(word, self._rows)
        is_there, is_whole = np.isin(self._rows.columns(starts), columns), self._rows.are_whole(starts, ends)
        written = Uses(
            label, starts[is_there & is_whole], ends[is_there & is_whole], inside=starts[is_there & ~is_whole]
        )
        return uses_equal(word, self._rows, written, lambda: self._cells(columns))

    def _dated(self, date: Word) -> Uses:
        """The cells that spell this date in another way. Each column has its own order of day and month."""
        columns = np.unique(self._rows.columns(self._rows.find_all(OTHER_DATE)[0])).tolist()
        found = [uses_compared(date, self._rows, *self._rows.cells_of(column)) for column in columns]
        return together(str(date), found) if found else uses_of(date, self._rows)

    def _cells(self, columns: list[int]) -> Places:
        cells = np.hstack([np.zeros((2, 0), np.int32), *(np.array(self._rows.cells_of(n)) for n in columns)])
        return cells[:, np.argsort(cells[0])]

    def _columns_called(self, name: str) -> list[int]:
        """Those with just that name, or with that name and a unit, or else with a name that holds it."""
        columns = np.flatnonzero(self._names.holders(self._names.find(name)[0])[:-1]).tolist()
        exact = [n for n in columns if len(self.header[n]) == len(name)]
        return exact or [n for n in columns if len(self.header[n].partition("(")[0].strip()) == len(name)] or columns


class CsvTable(Table):
    language = "csv"

    def __init__(self, markdown: str) -> None:
        first, text = inside_fence(markdown)
        sheet = read_sheet(text)
        self.delimiter, self.is_quoted = sheet.delimiter, sheet.is_quoted
        rows, spans = [], []
        for cells, start, end in sheet.rows:
            rows.append(CELL.join(map(str.strip, cells)))
            spans.append((first + start, first + end))
        super().__init__(sheet.header, rows, spans)
        self.opening = as_csv(sheet.header) if sheet.header else ""

    def cells(self, text: str, number: int) -> list[str]:
        return next(split_rows([text[self.starts[number] : self.ends[number]]], self.delimiter, self.is_quoted))

    def written(self, text: str, number: int) -> str:
        """With commas, whatever the file has."""
        return as_csv(self.cells(text, number))


class MarkdownTable(Table):
    language = ""

    def __init__(self, markdown: str, block: Block, title: str, is_sheet: bool) -> None:
        top, _, rule = block.opening.rstrip("\n").partition("\n")
        lines = [top, *markdown[block.body : block.body_end].removesuffix("\n").split("\n")]
        ends = np.cumsum([0, *(len(line) + 1 for line in lines[1:])]) + block.body
        spans = [(block.start, block.body), *pairwise(ends.tolist())]
        rows = _plain_rows("\n".join(lines))
        filled = [number for number, row in enumerate(rows) if row.strip(CELL)] or [0]
        # A sheet's first row may be its title.
        place = header_among([rows[number].split(CELL) for number in filled[:_SAMPLE_ROWS]]) if is_sheet else 0
        first = filled[place] if is_sheet else 0
        filled = [number for number in filled if number > first]
        super().__init__(rows[first].split(CELL), [rows[n] for n in filled], [spans[n] for n in filled], title)
        self.opening = f"{lines[first]}\n{rule}"

    def cells(self, text: str, number: int) -> list[str]:
        return [cell.strip() for cell in _BETWEEN_CELLS.split(_inside(self.written(text, number)))]

    def written(self, text: str, number: int) -> str:
        return text[self.starts[number] : self.ends[number]].rstrip()


def _inside(row: str) -> str:
    return row.strip().removeprefix("|").removesuffix("|")


def _plain_rows(lines: str) -> list[str]:
    rows = _BETWEEN_CELLS.sub(CELL, "\n".join(map(_inside, lines.split("\n"))))
    rows = _MARKUP.sub("", LINK_TARGET.sub("", rows))
    return [CELL.join(map(str.strip, row.split(CELL))) for row in rows.split("\n")]
