"""A query over rows or records: its words as typed, its `name=value` conditions, and the order of what matches."""

import re
from typing import NamedTuple

import numpy as np

from webken.extract.data.words import Places, WordIndex
from webken.passages.queries import parse_query
from webken.passages.terms import token_terms

_QUOTED = r'"[^"]+"|“[^”]+”|`[^`]+`|\'[^\']+\'(?!\w)'
_PART = re.compile(rf"(?:({_QUOTED}|[\w.$@-]+)\s*==?\s*|({_QUOTED}):\s*)?({_QUOTED}|\S+)")
_ABOUT_THE_SEARCH = re.compile(r"many|much|all|every|list|show|find|give|tell|rows?|records?|entry|entries", re.I)
_WHOLE_NUMBER = re.compile(r"[1-9][0-9]{0,17}|0")
_MOST_WORDS = 20
_SHORTEST_STEM = 4
# What a word is worth beside a name or a number, and when only another form of it was found.
_AS_PLAIN_WORD = _AS_OTHER_FORM = 0.5
_NEAR_SHARE = 0.8
_MOST_NEAR = 10


class Word(NamedTuple):
    text: str
    name: str = ""
    """The column or key whose whole value it must be."""
    is_exact: bool = False
    after: str = ""
    """The word just before it in the query."""

    def __str__(self) -> str:
        text = f'"{self.text}"' if " " in self.text else self.text
        return f"{self.name}={text}" if self.name else text

    @property
    def is_plain(self) -> bool:
        """Neither a name nor a number."""
        return self.text.isalpha() and self.text.islower() and not self.is_exact

    @property
    def stem(self) -> str | None:
        """What its other forms begin with. A name has none: Niger is not Nigeria."""
        if not self.is_plain:
            return None
        stem = token_terms(self.text).partition(" ")[0].removesuffix("i")
        return stem if len(stem) >= _SHORTEST_STEM or self.text == f"{stem}s" else None


class Uses(NamedTuple):
    label: str
    """The word as it was looked for: `publish*` when only other forms of it stand there."""
    starts: Places
    ends: Places


class Matches(NamedTuple):
    order: Places
    """The numbers of the rows or records to show, best first. A few may only come near."""
    complete: int
    """How many hold all of `words`."""
    words: list[str]
    dropped: list[str]
    """Words that stand somewhere, but in none that holds all of `words`."""
    missing: list[str]
    """Words that stand in none."""


def words_of(query: str, file_name: str) -> list[Word]:
    """Every row of airports.csv is an airport, so the words of the file's name choose none."""
    meaningful = " ".join(parse_query(query).words).split()
    subject = token_terms(file_name.rpartition(".")[0] or "_").split()
    words: list[Word] = []
    fillers: list[Word] = []
    before = ""
    for place, (name, key, text) in enumerate(_PART.findall(query[:1_000])[: 2 * _MOST_WORDS]):
        is_quoted = bool(re.fullmatch(_QUOTED, text))
        bare = text[1:-1] if is_quoted else re.sub(r"['’]s$", "", text.lstrip("([{\"'").rstrip(".,;:?!)]}\"'"))
        is_empty = bare.isalpha() and (bare not in meaningful or _ABOUT_THE_SEARCH.fullmatch(bare))
        is_subject = bare.isalpha() and bare.islower() and token_terms(bare) in subject
        if name or key or is_quoted:
            words.append(Word(bare or text, (name or key).strip("\"'`“”"), is_exact=True, after=before))
        # "May" and "Will" are names, unless they open the sentence.
        elif is_subject or (is_empty and (bare.islower() or bare == "I" or (not place and bare.istitle()))):
            fillers.append(Word(bare))
        elif any(map(str.isalnum, bare)):
            words.append(Word(bare, after=before))
        before = before if bare == "is" else bare
    return (words or fillers)[:_MOST_WORDS] or [Word(query.strip(), is_exact=True)]


def uses_of(word: Word, index: WordIndex) -> Uses:
    starts, ends = index.find(word.text)
    if _WHOLE_NUMBER.fullmatch(word.text):
        # As spreadsheets and data frames write it.
        forms = dict.fromkeys((word.text, f"{word.text}.0", f"{word.text}.00", f"{int(word.text):,}"))
        others = [index.find(form) for form in list(forms)[1:]]
        starts, ends = (np.sort(np.concatenate(each)) for each in zip((starts, ends), *others, strict=True))
    if not len(starts) and (stem := word.stem):
        found = Uses(f"{stem}*", *index.find(stem, as_prefix=True))
        if len(found.starts):
            return found
    return Uses(str(word), starts, ends)


class Tally:
    """Which rows or records hold each word of a query, and their scores."""

    def __init__(self, within: Places) -> None:
        """`within` says of each whether to search it."""
        self.scores = np.zeros(len(within), np.float32)
        self._allowed, self._total = within.copy(), int(np.count_nonzero(within))
        self._held: dict[str, Places] = {}
        self._missing: list[Word] = []

    def add(self, word: Word, label: str, holds: Places) -> float:
        """Returns the word's weight, which is greater the rarer it is."""
        if word.name:
            self._allowed &= holds
        if not (held := int(np.count_nonzero(holds))):
            self._missing.append(word)
            return 0
        self._held[label] = holds
        weight = float(np.log(1 + (len(holds) - held + 0.5) / (held + 0.5)))
        if word.is_plain:
            weight *= _AS_PLAIN_WORD if label == str(word) else _AS_PLAIN_WORD * _AS_OTHER_FORM
        return weight

    def matches(self) -> Matches:
        """Those that hold every word, or failing that every word that the best one holds. Equals keep their order."""
        missing, scores = [str(word) for word in self._missing], self.scores * self._allowed
        words, complete = list(self._held), self._holding(list(self._held))
        if not complete.any() and scores.any():
            best = int(scores.argmax())
            words = [word for word in words if self._held[word][best]]
            complete = self._holding(words)
        count = int(np.count_nonzero(complete))
        # Without the name that was asked for, what most of them hold is no answer.
        is_vague = count * 2 > self._total and (not words or not all(word.is_plain for word in self._missing))
        if not count or (missing and (is_vague or not words)):
            return Matches(np.zeros(0, int), 0, list(self._held), [], missing)
        dropped = [word for word in self._held if word not in words]
        best_score = scores[complete].max()
        near = np.flatnonzero(~complete & (scores > (_NEAR_SHARE if dropped else 1) * best_score))
        near = near[np.argsort(-scores[near], kind="stable")[:_MOST_NEAR]]
        chosen = np.concatenate([np.flatnonzero(complete), near])
        return Matches(chosen[np.argsort(-scores[chosen], kind="stable")], count, words, dropped, missing)

    def _holding(self, words: list[str]) -> Places:
        holding = self._allowed.copy()
        for word in words:
            holding &= self._held[word]
        return holding
