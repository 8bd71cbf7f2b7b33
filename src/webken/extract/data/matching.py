"""Where the words of a query stand in rows or records, and the order of what matches."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from webken.extract.data.comparing import as_iso, compare, has_order, is_date, marks_of_no_value, ranks_of, span_of
from webken.extract.data.queries import Word
from webken.extract.data.words import Places, WordIndex, fold

_WHOLE_NUMBER = re.compile(r"[1-9][0-9]{0,17}|0")
_EXTENSION = re.compile(r"\.[a-z]\w*")
# What a word is worth beside a name or a number, and when only another form of it was found.
_AS_PLAIN_WORD = _AS_OTHER_FORM = 0.5
_NEAR_SHARE = 0.8
_MOST_NEAR = 10


class Uses(NamedTuple):
    label: str
    """The word as it was looked for: `publish*` when only other forms of it stand there."""
    starts: Places
    ends: Places
    uncompared: int = 0
    """How many values a comparison could not read."""
    inside: Places = np.zeros(0, int)
    """Where a condition's value is only a part of the value that its column or key has."""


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
    partial: int = 0
    """How many more would meet every condition if a part of a value counted."""
    unknown: tuple[str, ...] = ()
    """The names in conditions that no column or key has."""


def may_be_met(word: Word, uses: Uses) -> bool:
    """A date without a name may stand among those that could not be read."""
    return bool(len(uses.starts) or (uses.uncompared and not word.name))


def uses_of_any(word: Word, find: Callable[[Word], Uses]) -> Uses:
    """Of the word and those that `or` joins to it."""
    if not word.others:
        return find(word)
    found = [find(each) for each in word.alternatives]
    return together(f"({' or '.join(each.label for each in found)})", found)


def together(label: str, found: list[Uses]) -> Uses:
    _, starts, ends, uncompared, inside = zip(*found, strict=True)
    firsts, order = np.unique(np.concatenate(starts), return_index=True)
    return Uses(label, firsts, np.concatenate(ends)[order], sum(uncompared), np.concatenate(inside))


def uses_equal(word: Word, index: WordIndex, written: Uses, values: Callable[[], Places]) -> Uses:
    """`written` has the value as it was typed. `values` are the starts and the ends of all in its column or key.

    A day stands for its times. `1.1` finds `1.10` only if nothing says `1.1`, since they may be two versions.
    """
    if word.is_general and not len(written.starts):
        span = span_of(word.text)
        return uses_compared(word._replace(text="..".join(span)) if span else word, index, *values())
    if is_day := is_date(as_iso(word.text)):
        may_be_more = not 0 < len(written.starts) == len(index.find(word.text, as_prefix=True)[0])
    else:
        may_be_more = has_order(word.text) and not len(written.starts)
    if not may_be_more:
        return written
    compared = uses_compared(word, index, *values())
    if is_day:
        return together(written.label, [written, compared])
    return together(f"{word} (as a number)", [written, compared._replace(uncompared=0)])


def uses_compared(word: Word, index: WordIndex, starts: Places, ends: Places) -> Uses:
    """Those of these values that meet the word's comparison."""
    values = index.texts(starts, ends)
    distinct, label = set(values), str(word)
    if not word.text and (marks := marks_of_no_value(distinct)):
        label += f" (counting {', '.join(marks.values())} as empty)"
    verdicts = compare(distinct, word.relation, fold(word.text))
    kept = np.array([bool(verdicts[value]) for value in values], bool)
    return Uses(label, starts[kept], ends[kept], sum(verdicts[value] is None for value in values))


def uses_of(word: Word, index: WordIndex) -> Uses:
    starts, ends = index.find(word.text)
    if is_date(word.text):
        # The time may follow the day with no space, after a T.
        starts, ends = index.find(word.text, as_prefix=word.text.count("-") > 1)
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
        self._loosely = within.copy()
        self._ranks: list[Places] = []
        self.unknown: list[str] = []

    def order_by(self, word: Word, uses: Uses, index: WordIndex, parts: dict[int, slice] | None = None) -> None:
        """A record with several such values, in it or in its `parts`, stands where its best one puts it."""
        values = index.texts(uses.starts, uses.ends)
        places, sign = ranks_of(set(values)), -1 if word.relation == ">" else 1
        ranks = np.full(len(self.scores), len(values))
        np.minimum.at(ranks, index.owners(uses.starts), np.array([sign * places[value] for value in values], int))
        for number, inner in (parts or {}).items():
            ranks[number] = ranks[inner].min(initial=ranks[number])
        self._ranks.insert(0, ranks)

    def add(self, word: Word, uses: Uses, holds: Places, holds_inside: Places | bool = False) -> float:
        """Returns the word's weight, which is greater the rarer it is."""
        label = uses.label
        self._uncompared += uses.uncompared
        if word.name:
            self._allowed &= holds
        if word.name or holds.any():
            self._loosely &= holds | holds_inside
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
        partial = int(np.count_nonzero(self._loosely & ~self._allowed))
        words, complete = list(self._held), self._holding(list(self._held))
        if not complete.any() and scores.any():
            best = int(scores.argmax())
            words = [word for word in words if self._held[word][best]]
            complete = self._holding(words)
        count = int(np.count_nonzero(complete))
        # Without the name that was asked for, what most of them hold is no answer.
        is_vague = count * 2 > self._total and (not words or not all(word.is_plain for word, _ in self._missing))
        if not count or (missing and (is_vague or not words)):
            return Matches(
                np.zeros(0, int), 0, list(self._held), [], missing, self._uncompared, partial, tuple(self.unknown)
            )
        dropped = [word for word in self._held if word not in words]
        best_score = scores[complete].max()
        near = np.flatnonzero(~complete & (scores > (_NEAR_SHARE if dropped else 1) * best_score))
        near = near[np.argsort(-scores[near], kind="stable")[:_MOST_NEAR]]
        if self._ranks:
            chosen = np.flatnonzero(complete)
            order = chosen[np.lexsort([ranks[chosen] for ranks in self._ranks])]
        else:
            chosen = np.concatenate([np.flatnonzero(complete), near])
            order = chosen[np.argsort(-scores[chosen], kind="stable")]
        return Matches(order, count, words, dropped, missing, self._uncompared, partial, tuple(self.unknown))

    def _holding(self, words: list[str]) -> Places:
        holding = self._allowed.copy()
        for word in words:
            holding &= self._held[word]
        return holding
