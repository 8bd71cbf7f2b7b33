"""A query over rows or records: its words as typed, its `name=value` conditions, and the order of what matches."""

import re
from typing import NamedTuple

import numpy as np

from webken.extract.data.words import Places, WordIndex
from webken.passages.queries import parse_query
from webken.passages.terms import token_terms

_QUOTED = r'"[^"]+"|“[^”]+”|`[^`]+`|\'[^\']+\'(?!\w)'
_PART = re.compile(rf"(?:({_QUOTED}|[^\s=<>!\"]+)\s*==?\s*|({_QUOTED}):\s*)?({_QUOTED}|\S+)")
_MOST_WORDS = 20
_SHORTEST_STEM = 4
_NEAR_SHARE = 0.6
_MOST_NEAR = 10


class Word(NamedTuple):
    text: str
    name: str = ""
    """The column or key whose whole value it must be."""
    is_exact: bool = False

    def __str__(self) -> str:
        text = f'"{self.text}"' if " " in self.text else self.text
        return f"{self.name}={text}" if self.name else text


class Uses(NamedTuple):
    label: str
    """The word as it was looked for: `publish*` when only other forms of it stand there."""
    starts: Places
    ends: Places


class Matches(NamedTuple):
    order: Places
    """The numbers of the rows or records to show, best first."""
    complete: int
    """How many hold all of `words`."""
    words: list[str]
    missing: list[str]
    """The query's words that stand in none."""


def words_of(query: str) -> list[Word]:
    words: list[Word] = []
    meaningful = " ".join(parse_query(query).words).split()
    for place, (name, key, text) in enumerate(_PART.findall(query[:1_000])[: 2 * _MOST_WORDS]):
        is_quoted = bool(re.fullmatch(_QUOTED, text))
        bare = text[1:-1] if is_quoted else re.sub(r"['’]s$", "", text.lstrip("([{\"'").rstrip(".,;:?!)]}\"'"))
        # "May" and "Will" are names, unless they open the sentence.
        is_filler = bare.isalpha() and bare not in meaningful and (bare.islower() or not place or bare == "I")
        if name or key or is_quoted:
            words.append(Word(bare or text, (name or key).strip("\"'`“”"), is_exact=True))
        elif any(map(str.isalnum, bare)) and not is_filler:
            words.append(Word(bare))
    return list(dict.fromkeys(words))[:_MOST_WORDS] or [Word(query.strip(), is_exact=True)]


def stem_of(word: Word) -> str | None:
    """What the word's other forms begin with. A name has none: Niger is not Nigeria."""
    if word.is_exact or not (word.text.isalpha() and word.text.islower()):
        return None
    stem = token_terms(word.text).split()[0].removesuffix("i")
    return stem if len(stem) >= _SHORTEST_STEM or word.text == f"{stem}s" else None


def uses_of(word: Word, index: WordIndex) -> Uses:
    starts, ends = index.find(word.text)
    if not len(starts) and (stem := stem_of(word)):
        found = Uses(f"{stem}*", *index.find(stem, as_prefix=True))
        if len(found.starts):
            return found
    return Uses(str(word), starts, ends)


def rarity(holds: Places) -> float:
    held = int(np.count_nonzero(holds))
    return float(np.log(1 + (len(holds) - held + 0.5) / (held + 0.5)))


def best_first(scores: Places, complete: Places) -> Places:
    """Those that hold every word, or failing that the few that come nearest. Equals keep the file's order."""
    if complete.any():
        chosen = np.flatnonzero(complete)
        return chosen[np.argsort(-scores[chosen], kind="stable")]
    chosen = np.flatnonzero(scores > _NEAR_SHARE * scores.max(initial=0))
    return chosen[np.argsort(-scores[chosen], kind="stable")][:_MOST_NEAR]
