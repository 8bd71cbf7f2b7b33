"""The sections of a very large spec, for finding the few that hold every word of a query."""

import re
from itertools import pairwise

import numpy as np

from webken.extract.data.matching import Matches, Tally, uses_of, uses_of_any
from webken.extract.data.queries import Word
from webken.extract.data.words import Places, WordIndex

_HEADING = re.compile(r"\n(?=#{2,3} )")
_AS_TITLE = 1.0


class Sections:
    language = ""

    def __init__(self, markdown: str) -> None:
        spans = list(pairwise([0, *(found.end() for found in _HEADING.finditer(markdown)), len(markdown)]))
        self.starts, self.ends = np.array(spans, np.int32).T
        self._bodies = WordIndex([markdown[start:end] for start, end in spans], is_code=True)
        self._titles = WordIndex([markdown[start : markdown.find("\n", start)] for start, _ in spans], is_code=True)

    def written(self, text: str, number: int) -> str:
        return text[self.starts[number] : self.ends[number]].rstrip()

    def is_met(self, condition: Word) -> bool:
        """Sections have no named values."""
        return False

    def search(self, words: list[Word], within: Places) -> Matches:
        tally = Tally(within)
        for word in words:
            uses = uses_of_any(word, lambda each: uses_of(each, self._bodies))
            holds = self._bodies.holders(uses.starts) & within
            in_title = self._titles.holders(self._titles.find(word.text)[0])
            tally.scores += tally.add(word, uses, holds) * (holds + _AS_TITLE * in_title)
        return tally.matches()
