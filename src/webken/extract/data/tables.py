"""The rows of a CSV file or of a long Markdown table, and those that match a query."""

import re
from itertools import pairwise

import numpy as np

from webken.extract.data.delimited import as_csv, read_sheet, split_rows
from webken.extract.data.matching import Matches, Uses, Word, best_first, rarity, stem_of, uses_of, words_of
from webken.extract.data.words import CELL, Places, WordIndex
from webken.passages.inline import LINK_TARGET
from webken.passages.layout import Block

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

    def search(self, query: str, within: Places) -> Matches:
        """`within` says of each row whether to search it."""
        rows = self._rows
        words = self._with_phrases(words_of(query))
        named = {word: self._columns_named(word) for word in words}
        found = {word: self._uses(word) for word in words}
        # "The capital of Peru" asks for a column of a row, and the row need not say "capital".
        wanted = [word for word in words if not named[word].any()] or [w for w in words if len(found[w].starts)]
        columns = np.flatnonzero(np.any(list(named.values()), axis=0))
        scores, complete = np.zeros(rows.count), within.copy()
        for word in wanted:
            _, starts, ends = found[word]
            holds = rows.holders(starts)
            if len(starts) or word.name:
                complete &= holds
            whole = starts[rows.are_whole(starts, ends)]
            worth = holds + _AS_CELL * rows.holders(whole)
            if len(columns):
                worth += _IN_COLUMN * rows.holders(whole[np.isin(rows.columns(whole), columns)])
            scores += rarity(holds) * worth
        for first, second in pairwise(found[word] for word in wanted):
            scores += _IN_ORDER * rows.holders(second.starts[rows.follow(second.starts, first.ends)])
        labels = [found[word].label for word in wanted if len(found[word].starts)]
        missing = [str(word) for word in wanted if not len(found[word].starts)]
        complete &= bool(labels)
        return Matches(best_first(scores * within, complete), int(np.count_nonzero(complete)), labels, missing)

    def _columns_named(self, word: Word) -> Places:
        """The title counts as a last column."""
        if word.name:
            return np.zeros(self._names.count, bool)
        places = self._names.find(word.text)[0]
        if not len(places) and (stem := stem_of(word)):
            places = self._names.find(stem, as_prefix=True)[0]
        return self._names.holders(places)

    def _with_phrases(self, words: list[Word]) -> list[Word]:
        """A column may be called "States", and "United States" is a value all the same."""
        joined = words[:1]
        for word in words[1:]:
            last = joined[-1]
            phrase = Word(f"{last.text} {word.text}", is_exact=True)
            is_mixed = self._columns_named(last).any() != self._columns_named(word).any()
            if is_mixed and not (last.name or word.name) and len(self._rows.find(phrase.text)[0]):
                joined[-1] = phrase
            else:
                joined.append(word)
        return joined

    def _uses(self, word: Word) -> Uses:
        uses = uses_of(word, self._rows)
        if not word.name:
            return uses
        columns = self._names.owners(self._names.find(word.name)[0]).tolist()
        columns = [n for n in columns if len([*self.header, ""][n]) == len(word.name)] or columns
        kept = self._rows.are_whole(uses.starts, uses.ends) & np.isin(self._rows.columns(uses.starts), columns)
        return Uses(uses.label, uses.starts[kept], uses.ends[kept])


class CsvTable(Table):
    language = "csv"

    def __init__(self, text: str) -> None:
        sheet = read_sheet(text)
        self.delimiter, self.is_quoted = sheet.delimiter, sheet.is_quoted
        rows, spans = [], []
        for cells, start, end in sheet.rows:
            rows.append(CELL.join(map(str.strip, cells)))
            spans.append((start, end))
        super().__init__(sheet.header, rows, spans)
        self.opening = as_csv(sheet.header) if sheet.header else ""

    def cells(self, text: str, number: int) -> list[str]:
        return next(split_rows([text[self.starts[number] : self.ends[number]]], self.delimiter, self.is_quoted))

    def written(self, text: str, number: int) -> str:
        """With commas, whatever the file has."""
        return as_csv(self.cells(text, number))


class MarkdownTable(Table):
    language = ""

    def __init__(self, markdown: str, block: Block, title: str) -> None:
        body = markdown[block.body : block.body_end].removesuffix("\n")
        ends = np.cumsum([len(line) + 1 for line in body.split("\n")]) + block.body
        spans = list(pairwise([block.body, *ends.tolist()]))
        header = _plain_rows(block.opening.partition("\n")[0])[0].split(CELL)
        super().__init__(header, _plain_rows(body), spans, title)
        self.opening = block.opening.rstrip("\n")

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
