"""The words with which a page names its elements: tags, roles, classes and ids, for all of them at once."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webken.extract.html import cues
from webken.extract.html.distinct import numbered
from webken.extract.html.elements import NAME_WORD

Name = tuple[str, str | None, str | None, str | None]
"""An element's tag, classes, id and role."""

_WORD_OR_END = re.compile(f"{NAME_WORD.pattern}|\0")
_LONGEST_CLASSES = 200
_LONGEST_ID = 40
_LONGEST_PAGE_CLASSES = 400


class NameWords(NamedTuple):
    """The distinct words, and parallel lists with an entry for each use of one."""

    distinct: list[str]
    numbers: NDArray[np.intp]
    """The word's place in `distinct`. Every name has an end mark among its words, which means nothing."""
    owners: NDArray[np.intp]
    """The index of the name that has the word."""
    is_of_id: NDArray[np.bool_]

    def looked_up(self, value_of: Callable[[str], int]) -> NDArray[np.intp]:
        """For each use of a word, that word's value."""
        return np.fromiter(map(value_of, self.distinct), np.intp, len(self.distinct))[self.numbers]


def words_of(names: list[Name]) -> NameWords:
    texts = []
    others, other_owners = [], []
    for number, (tag, classes, identifier, role) in enumerate(names):
        if tag in ("page", "body"):  # these describe the whole page: "has-sidebar" there is no sidebar
            found = NAME_WORD.findall((classes or "")[:_LONGEST_PAGE_CLASSES])
            own = [f"{tag}:{term}" for word in found for term in cues.word_terms(word)]
            others += own
            other_owners += [number for _ in own]
            texts.append("\0\0")
            continue
        texts.append(f"{(classes or '')[:_LONGEST_CLASSES]}\0{(identifier or '')[:_LONGEST_ID]}\0")
        others.append(f"<{tag}>")
        other_owners.append(number)
        if role:
            others.append(f"role={role}")
            other_owners.append(number)
    words = _WORD_OR_END.findall("".join(texts))
    distinct, numbers = numbered(words + others)
    is_end = numbers[: len(words)] == distinct.index("\0")
    fields = is_end.cumsum() - is_end
    return NameWords(
        distinct=distinct,
        numbers=numbers,
        owners=np.concatenate((fields // 2, np.array(other_owners, np.intp))),
        is_of_id=np.concatenate((fields % 2 == 1, np.zeros(len(others), bool))),
    )


def terms_of(name: Name) -> list[str]:
    return [term for word in words_of([name]).distinct if word != "\0" for term in cues.word_terms(word)]
