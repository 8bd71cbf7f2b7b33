"""A query over rows or records: its words as typed, its `name=value` conditions, and the order of what matches."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from webken.extract.data.comparing import compare, has_order
from webken.extract.data.words import Places, WordIndex, fold
from webken.passages.queries import parse_query
from webken.passages.terms import token_terms

_QUOTED = r'"[^"]+"|“[^”]+”|`[^`]+`|\'[^\']+\'(?!\w)'
_NAME = r"\([^()\s<>=]+\)|[\w.$@%#-]+"
_PART = re.compile(rf"(?:({_QUOTED}|{_NAME})\s*([<>!=]?=|[<>])\s*|({_QUOTED}):\s*)?({_QUOTED}|\S+)")
_ABOUT_THE_SEARCH = re.compile(r"many|much|all|every|list|show|find|give|tell|rows?|records?|entry|entries", re.I)
_WHOLE_NUMBER = re.compile(r"[1-9][0-9]{0,17}|0")
_GROUPED_NUMBER = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3})+")
_EXTENSION = re.compile(r"\.[a-z]\w*")
_MOST_WORDS = 20
_LONGEST_LEAD = 5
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
    relation: str = "="
    others: tuple["Word", ...] = ()
    """Those that `or` joins to it."""
    lead: tuple[str, ...] = ()
    """What was typed before it, which may be its name or the start of that name."""

    def __str__(self) -> str:
        text = f'"{self.text}"' if " " in self.text else self.text
        return f"{self.name}{self.relation}{text}" if self.name else text

    @property
    def names(self) -> list[str]:
        """What its name may be, longest first: `Body Mass (g)`, `Mass (g)`, `(g)`."""
        return [" ".join([*self.lead[first:], self.name]) for first in range(len(self.lead) + 1)]

    @property
    def alternatives(self) -> list["Word"]:
        return [self._replace(others=()), *self.others]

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
    uncompared: int = 0
    """How many values a comparison could not read."""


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
    uncompared: int = 0


def words_of(query: str, file_name: str) -> list[Word]:
    """Every row of airports.csv is an airport, so the words of the file's name choose none."""
    meaningful = " ".join(parse_query(query).words).split()
    subject = token_terms(file_name.rpartition(".")[0] or "_").split()
    words: list[Word] = []
    fillers: list[Word] = []
    before = ""
    parts = _PART.findall(query[:1_000])[: 2 * _MOST_WORDS]
    for place, (name, relation, key, text) in enumerate(parts):
        is_quoted = bool(re.fullmatch(_QUOTED, text))
        bare = text[1:-1] if is_quoted else re.sub(r"['’]s$", "", text.lstrip("([{\"'").rstrip(".,;:?!)]}\"'"))
        is_empty = bare.isalpha() and (bare not in meaningful or _ABOUT_THE_SEARCH.fullmatch(bare))
        is_subject = bare.isalpha() and bare.islower() and token_terms(bare) in subject
        count = len(words)
        lead = tuple(part[-1] for part in parts[:place][-_LONGEST_LEAD:])
        if name or key or is_quoted:
            condition = Word(bare or text, (name or key).strip("\"'`“”"), is_exact=True, after=before, lead=lead)
            words += _with_relation(condition, relation)
        elif bare == "OR" and words:
            bare = "or"
        # "May" and "Will" are names, unless they open the sentence.
        elif is_subject or (is_empty and (bare.islower() or bare == "I" or (not place and bare.istitle()))):
            fillers.append(Word(bare))
        elif any(map(str.isalnum, bare)):
            words.append(Word(bare, after=before, lead=lead))
        if before == "or" and count and len(words) == count + 1:
            last = words.pop()
            words[-1] = words[-1]._replace(others=(*words[-1].others, last))
        before = before if bare == "is" else bare
    return (words or fillers)[:_MOST_WORDS] or [Word(query.strip(), is_exact=True)]


def _with_relation(word: Word, relation: str) -> list[Word]:
    if relation in ("", "=", "=="):
        return [word]
    bound = word.text.replace(",", "") if _GROUPED_NUMBER.fullmatch(word.text) else word.text
    if relation == "!=":
        return [word._replace(relation=relation)]
    if has_order(bound):
        return [word._replace(text=bound, relation=relation)]
    # As in "server > port".
    return [Word(word.name, after=word.after), Word(word.text, after=word.name)]


def uses_of_any(word: Word, find: Callable[[Word], Uses]) -> Uses:
    """Of the word and those that `or` joins to it."""
    if not word.others:
        return find(word)
    labels, starts, ends, uncompared = zip(*map(find, word.alternatives), strict=True)
    order = np.argsort(np.concatenate(starts), kind="stable")
    return Uses(f"({' or '.join(labels)})", np.concatenate(starts)[order], np.concatenate(ends)[order], sum(uncompared))


def uses_compared(word: Word, index: WordIndex, starts: Places, ends: Places) -> Uses:
    """Those of these values that meet the word's comparison."""
    bound, values = fold(word.text), index.texts(starts, ends)
    verdicts = {value: compare(value, word.relation, bound) for value in set(values)}
    kept = np.array([bool(verdicts[value]) for value in values], bool)
    return Uses(str(word), starts[kept], ends[kept], sum(verdicts[value] is None for value in values))


def uses_of(word: Word, index: WordIndex) -> Uses:
    starts, ends = index.find(word.text)
    if _EXTENSION.fullmatch(word.text):
        # Lists of file types often leave out the dot.
        bare = index.find(word.text[1:])
        if (whole := index.are_whole(*bare)).any():
            starts, ends = (
                np.sort(np.append(own, more[whole])) for own, more in zip((starts, ends), bare, strict=True)
            )
            return Uses(f"({word} or {word.text[1:]})", starts, ends)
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
        self._missing: list[tuple[Word, str]] = []
        self._uncompared = 0

    def add(self, word: Word, uses: Uses, holds: Places) -> float:
        """Returns the word's weight, which is greater the rarer it is."""
        label = uses.label
        self._uncompared += uses.uncompared
        if word.name:
            self._allowed &= holds
        if not (held := int(np.count_nonzero(holds))):
            self._missing.append((word, label if word.others else str(word)))
            return 0
        self._held[label] = holds
        weight = float(np.log(1 + (len(holds) - held + 0.5) / (held + 0.5)))
        if word.is_plain:
            weight *= _AS_PLAIN_WORD if label == str(word) else _AS_PLAIN_WORD * _AS_OTHER_FORM
        return weight

    def matches(self) -> Matches:
        """Those that hold every word, or failing that every word that the best one holds. Equals keep their order."""
        missing, scores = [label for _, label in self._missing], self.scores * self._allowed
        words, complete = list(self._held), self._holding(list(self._held))
        if not complete.any() and scores.any():
            best = int(scores.argmax())
            words = [word for word in words if self._held[word][best]]
            complete = self._holding(words)
        count = int(np.count_nonzero(complete))
        # Without the name that was asked for, what most of them hold is no answer.
        is_vague = count * 2 > self._total and (not words or not all(word.is_plain for word, _ in self._missing))
        if not count or (missing and (is_vague or not words)):
            return Matches(np.zeros(0, int), 0, list(self._held), [], missing, self._uncompared)
        dropped = [word for word in self._held if word not in words]
        best_score = scores[complete].max()
        near = np.flatnonzero(~complete & (scores > (_NEAR_SHARE if dropped else 1) * best_score))
        near = near[np.argsort(-scores[near], kind="stable")[:_MOST_NEAR]]
        chosen = np.concatenate([np.flatnonzero(complete), near])
        order = chosen[np.argsort(-scores[chosen], kind="stable")]
        return Matches(order, count, words, dropped, missing, self._uncompared)

    def _holding(self, words: list[str]) -> Places:
        holding = self._allowed.copy()
        for word in words:
            holding &= self._held[word]
        return holding
