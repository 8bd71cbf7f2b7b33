"""The records of a JSON, YAML, TOML or XML text, each with its path, and those that match a query."""

from itertools import pairwise

import numpy as np

from webken.extract.data import elements
from webken.extract.data.aliases import Aliases
from webken.extract.data.matching import Matches, Tally, uses_of_any
from webken.extract.data.queries import Word
from webken.extract.data.record_words import RecordWords
from webken.extract.data.splitting import split_tree, without_escapes, without_holes
from webken.extract.data.trees import Tree, aligned, compact
from webken.extract.data.values import Syntax
from webken.extract.data.words import Places
from webken.extract.text import inside_fence

_NEARLY_ALL = 0.99
_ROOM_FOR_ALIASES = 6_000
# What a word is worth, beyond its rarity, as a whole value, as the record's key, after the word before it in the
# query, and in a neighbouring part of the same object.
_AS_VALUE, _AS_KEY, _IN_ORDER, _NEARBY = 0.5, 1.0, 0.4, 0.3


class Records:
    def __init__(self, markdown: str, syntax: Syntax | elements.Syntax) -> None:
        """Offsets count from the start of the Markdown, which is one fence."""
        first, text = inside_fence(markdown)
        self.language = "json" if syntax == "jsonl" else syntax
        self._aliases: Aliases | None = None
        if syntax == "toml" or syntax == "xml":
            split = elements.split_elements(text, syntax)
            bodies = [elements.as_searched(body, syntax) for body in split.texts(text)]
            self.has_split_values = syntax == "xml" or bool(split.holes)
        else:
            tree = Tree(text, syntax)
            split = split_tree(tree)
            bodies = split.texts(text) if syntax == "yaml" else list(map(without_escapes, split.texts(text)))
            self.has_split_values = any(path.count("/") > 1 for path in split.paths)
            self._aliases = Aliases(tree, first)
        self.paths, self._parts, self._arrays = split.paths, split.parts, split.arrays
        self.starts, self.ends, _ = np.array(split.spans, np.int32).reshape(-1, 3).T + first
        self._holes = {number: [(a + first, b + first) for a, b in holes] for number, holes in split.holes.items()}
        self._words = RecordWords(split, bodies, has_own_keys=self.language != "json")

    def array_around(self, numbers: Places) -> int | None:
        """The length of the one array whose items these all are."""
        if not len(numbers) or np.ptp(self._words.families[numbers]) or not self.is_whole(int(numbers[0])):
            return None
        return self._arrays.get(self.paths[numbers[0]].rpartition("/")[0])

    def is_whole(self, number: int) -> bool:
        return number not in self._holes

    def written(self, text: str, number: int) -> str:
        """A record as it stands in the text from which these were made, but for JSON's line breaks."""
        start = int(self.starts[number])
        piece = without_holes(text, start, int(self.ends[number]), self._holes.get(number, []))
        if self.language == "json":
            return compact(piece)
        if not self._aliases:
            return piece.strip("\r\n")
        return self._aliases.explained(text, start, aligned(text, start, piece), _ROOM_FOR_ALIASES)

    def is_met(self, condition: Word) -> bool:
        return self._words.is_met(condition)

    def search(self, words: list[Word], within: Places) -> Matches:
        bodies, tally = self._words.bodies, Tally(within)
        found = []
        used = [uses_of_any(word, self._words.uses) for word in words]
        paths = [np.any([self._words.in_paths(each) for each in word.alternatives], axis=0) for word in words]
        held = (
            np.array([bodies.holders(uses.starts) | path[0] for uses, path in zip(used, paths, strict=True)]) & within
        )
        joined = self._join_parts(held)
        for word, uses, (_, is_key), holds in zip(words, used, paths, held, strict=True):
            weight = tally.add(word, uses, holds, bodies.holders(uses.inside))
            found.append((uses, weight))
            if word.is_order:
                tally.order_by(word, uses, bodies, joined)
            if word.name and not (word.others or holds.any() or self._words.has_key(word)):
                tally.unknown.append(word.name)
            # A word that nearly all have, such as a key, tells none apart.
            if np.count_nonzero(holds) > _NEARLY_ALL * len(holds) and not is_key.any():
                tally.scores += weight * holds
                continue
            nearby = np.isin(self._words.families, self._words.families[holds], kind="table")
            is_value = bodies.holders(uses.starts[bodies.are_whole(uses.starts, uses.ends)])
            worth = np.maximum(holds, _NEARBY * nearby) + _AS_KEY * is_key + _AS_VALUE * is_value
            tally.scores += weight * worth
        for (first, one), (second, other) in pairwise(found):
            tally.scores += _IN_ORDER * (one + other) * bodies.holders(bodies.following(second.starts, first.ends))
        return tally.matches()

    def _join_parts(self, held: Places) -> dict[int, slice]:
        """An item holds all the words if it has some, and its long members have the rest. Returns those items.

        `held` has a row for each word, and is changed to say so.
        """
        words = np.flatnonzero(held.any(axis=1))
        joined = {}
        for number, parts in self._parts.items():
            own, inner = held[words, number], held[words, parts]
            if own.any() and (own | inner.any(axis=1)).all() and not (own.all() or inner.all(axis=0).any()):
                held[words, number] = True
                joined[number] = parts
        return joined
