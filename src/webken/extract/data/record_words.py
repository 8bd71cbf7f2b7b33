"""Where a word or a condition is met in records: in their text, under a key, or on their path."""

import numpy as np

from webken.extract.data.comparing import OTHER_DATE, is_date
from webken.extract.data.matching import Uses, may_be_met, uses_compared, uses_equal, uses_of
from webken.extract.data.queries import Word
from webken.extract.data.splitting import Split
from webken.extract.data.trees import pointer_step
from webken.extract.data.words import CELL, Places, WordIndex, fold

_LONGEST_SEARCHED_PATH = 200


class RecordWords:
    def __init__(self, split: Split, bodies: list[str], *, has_own_keys: bool) -> None:
        """`bodies` are written as JSON or YAML. With `has_own_keys`, a member's text begins with its key."""
        self._paths, self._has_own_keys = split.paths, has_own_keys
        starts, ends, families = np.array(split.spans, np.int32).reshape(-1, 3).T
        self._lengths = ends - starts
        self.bodies = WordIndex(bodies, is_code=True)
        self._keys = WordIndex([_with_last_part(key) if "/" in key else key for key in split.keys])
        above = {family: split.paths[family].rpartition("/")[0] for family in np.unique(families).tolist()}
        self._above = WordIndex([_words_of_path(path) for path in above.values()], is_code=True)
        self.families = np.searchsorted(list(above), families)

    def is_met(self, condition: Word) -> bool:
        if condition.relation == "!=" and not condition.text:
            # Whether a block of YAML is empty is not known, but its key is there.
            return self.has_key(condition)
        return may_be_met(condition, self.uses(condition))

    def uses(self, word: Word) -> Uses:
        bodies = self.bodies
        if not word.name:
            uses = uses_of(word, bodies)
            if is_date(word.text) and not len(uses.starts):
                return uses_compared(word, bodies, *bodies.find_all(OTHER_DATE))
            return uses
        word = word._replace(name=next((name for name in word.names if len(self._ends_of_key(name))), word.name))
        parent, key = self._steps(word.name)

        def values() -> Places:
            spans = self._values(key, with_items=word.relation == "=" and word.is_general)
            return spans[:, self._are_under(spans[0], parent)]

        if not word.is_written:
            spans = values()
            uses = uses_compared(word, bodies, *spans)
            return self._with_absent(uses, spans[0]) if word.relation == "=" else uses
        uses = uses_of(word, bodies)
        if not len(uses.starts):
            return uses_equal(word, bodies, uses, values)
        whole, key_ends = bodies.are_whole(uses.starts, uses.ends), self._ends_of_key(key)
        starts, ends = uses.starts[whole], uses.ends[whole]
        kept = np.isin(starts, bodies.following(starts, key_ends))
        if self._has_own_keys and kept.any():
            # Tarn is not all of `shop: Tarn, North`.
            firsts, lasts = self._values(key)
            kept &= np.isin(ends, lasts) | ~np.isin(starts, firsts)
        others = starts[~kept], ends[~kept]
        kept[~kept] = bodies.are_listed(*others, key_ends, self._with_key(key)) | self._are_lone_items(*others, key)
        kept[kept] = self._are_under(starts[kept], parent)
        written = Uses(uses.label, starts[kept], ends[kept])
        # Reading all of a key's values takes long, so it is done only to explain an empty answer.
        if not kept.any() and (spans := values()).size:
            before = np.searchsorted(spans[0], uses.starts, side="right") - 1
            written = written._replace(inside=uses.starts[(before >= 0) & (uses.ends <= spans[1][before])])
        return uses_equal(word, bodies, written, values)

    def _steps(self, name: str) -> tuple[str, str]:
        """The last two keys of `author.name`. A name that is a key, dots and all, has none above it."""
        if len(self._ends_of_key(name)):
            return "", name
        *above, key = name.split(".")
        above = [step for step in above if step.strip("$0123456789")]
        return above[-1] if above else "", key

    def _are_under(self, places: Places, parent: str) -> Places:
        """Which of these places have that key above them, in their record or on its path."""
        if not parent:
            return np.ones(len(places), bool)
        in_path = self._above.holders(self._above.find(parent)[0])[self.families]
        in_path[self._with_key(parent)] = True
        return np.asarray(in_path[self.bodies.owners(places)] | self.bodies.are_under(places, parent))

    def has_key(self, word: Word) -> bool:
        parent, key = self._steps(word.name)
        places = np.append(self._ends_of_key(key), self.bodies.firsts[self._with_key(key)])
        if self._are_under(places, parent).any() or len(self._above.find(word.name)[0]):
            return True
        return any(len(self._ends_of_key(name)) for name in word.names)

    def _with_absent(self, uses: Uses, values: Places) -> Uses:
        """And the objects that have none of these values, beside others that have one."""
        bodies = self.bodies
        has_key = bodies.holders(values)
        is_beside = np.isin(self.families, self.families[has_key])
        firsts = bodies.firsts[is_beside & ~has_key & bodies.holders(bodies.find(":")[0])]
        if not len(firsts):
            return uses
        starts, ends = (np.sort(np.append(own, firsts)) for own in (uses.starts, uses.ends))
        return uses._replace(label=f"{uses.label} (or no such key)", starts=starts, ends=ends)

    def _values(self, key: str, *, with_items: bool = False) -> Places:
        """The starts and the ends of all that this key has. `with_items` puts a list's items in its place."""
        spans = np.hstack([np.array(self.bodies.values_of(key)), self._lone_values(key)])
        if with_items and (items := self.bodies.items_of(self._ends_of_key(key))).size:
            firsts = self.bodies.texts(spans[0], spans[0] + 1)
            spans = np.hstack([spans[:, [first not in "[:" for first in firsts]], items])
        return spans[:, np.argsort(spans[0])]

    def _are_lone_items(self, starts: Places, ends: Places, key: str) -> Places:
        """Which of these uses are all of a record that was split from this key's long list."""
        owners = self.bodies.owners(starts)
        firsts = self.bodies.firsts[owners]
        lone = np.zeros(len(starts), bool)
        near = np.flatnonzero(starts - firsts <= len('- "'))
        if not len(near):
            return lone
        before, after = self.bodies.texts(firsts[near], starts[near]), self.bodies.texts(ends[near], ends[near] + 1)
        step = fold(pointer_step(key))
        for number, opening, closing in zip(near.tolist(), before, after, strict=True):
            above, _, last = self._paths[owners[number]].rpartition("/")
            if last.isdecimal() and not opening.strip("- \"'") and closing != ":":
                lone[number] = fold(above).endswith(step)
        return lone

    def _with_key(self, key: str) -> Places:
        """The numbers of the records whose own key it is."""
        return self._keys.owners(self._as_key(key))

    def _as_key(self, text: str) -> Places:
        """Where it is all of a record's own key."""
        starts, ends = self._keys.find(text)
        return np.asarray(starts[self._keys.are_whole(starts, ends)])

    def _ends_of_key(self, key: str) -> Places:
        starts, ends = self.bodies.find(key)
        return np.asarray(ends[self.bodies.are_whole(starts, ends)])

    def _lone_values(self, key: str) -> Places:
        """The starts and the ends of the JSON records that are just the value of this key, without their quotes."""
        numbers = self._with_key(key)
        if self._has_own_keys:
            numbers = numbers[:0]
        starts, ends = (each[numbers] for each in self.bodies.cells_of(0))
        quotes = np.array([text.startswith('"') for text in self.bodies.texts(starts, ends)], np.int32)
        return np.array([starts + quotes, ends - quotes])

    def in_paths(self, word: Word) -> tuple[Places, Places]:
        """Which records have the word in their path, and which have it as their own key."""
        if not word.is_written:
            return np.zeros(self._keys.count, bool), np.zeros(self._keys.count, bool)
        if word.name:
            is_key = self._keys.holders(self._keys.find(word.name)[0])
            starts, ends = self.bodies.find(word.text)
            has_value = self.bodies.holders(starts[self.bodies.are_whole(starts, ends)])
            is_key &= has_value & (self._lengths <= len(word.text) + 2)
            # `name=rope` is more about the entry that goes by that name than about those which refer to it.
            is_named_so = self._keys.holders(self._as_key(word.text))
            return is_key, is_key | (is_named_so & has_value)
        starts, ends = self._keys.find(word.text)
        is_key = self._keys.holders(starts[self._keys.are_whole(starts, ends)])
        above = self._above.holders(self._above.find(word.text)[0])
        if word.stem:
            above |= self._above.holders(self._above.find(f"{word.text}s")[0])
        return self._keys.holders(starts) | above[self.families], is_key


def _with_last_part(key: str) -> str:
    """`rollup` names `node_modules/rollup`."""
    return key + CELL + key.rpartition("/")[2]


def _words_of_path(path: str) -> str:
    keys = [step for step in path[-_LONGEST_SEARCHED_PATH:].split("/") if not step.isdecimal()]
    return " ".join(keys).replace("~1", "/").replace("~0", "~")
