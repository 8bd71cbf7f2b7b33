"""The records of a JSON or YAML text, each with its JSON Pointer, and those that match a query."""

import json
import re
from itertools import pairwise

import numpy as np

from webken.extract.data.aliases import Aliases
from webken.extract.data.comparing import OTHER_DATE, is_date
from webken.extract.data.matching import (
    Matches,
    Tally,
    Uses,
    may_be_met,
    uses_compared,
    uses_equal,
    uses_of,
    uses_of_any,
)
from webken.extract.data.queries import Word
from webken.extract.data.trees import Node, Tree, aligned, compact, pointer_step
from webken.extract.data.values import Syntax
from webken.extract.data.words import CELL, Places, WordIndex, fold
from webken.extract.text import inside_fence

LEFT_OUT = "…"
# The longest that a member of the root, any other member and an item of an array may be without being split.
_LONGEST_TOP, _LONGEST_MEMBER, _LONGEST_ITEM = 500, 3_000, 6_000
# YAML is mostly settings, of which a reader wants one.
_LONGEST_YAML_MEMBER = 1_200
_NEARLY_ALL = 0.99
_MOST_INDENTATION = 4
# Each level that is split is parsed once more.
_DEEPEST_SPLIT = 24
_LONGEST_SEARCHED_PATH = 200
_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\[nrt/"\\])+')
_NUMBERS = re.compile(r"\[[-+\d.eE,\s]*+\]")
# What a word is worth, beyond its rarity, as a whole value, as the record's key, after the word before it in the
# query, and in a neighbouring part of the same object.
_AS_VALUE, _AS_KEY, _IN_ORDER, _NEARBY = 0.5, 1.0, 0.4, 0.3


class Records:
    """A value that is short enough is one record. A longer object is one too, without its long members, which are
    split in turn."""

    def __init__(self, markdown: str, syntax: Syntax) -> None:
        """Offsets count from the start of the Markdown, which is one fence."""
        first, text = inside_fence(markdown)
        tree = Tree(text, syntax)
        self.language = "yaml" if syntax == "yaml" else "json"
        self.paths: list[str] = []
        self._holes: dict[int, list[tuple[int, int]]] = {}
        self._parts: dict[int, slice] = {}
        """For each item of an array that was split, the records that were split from it."""
        self._arrays: dict[str, int] = {}
        found: list[tuple[int, int, int]] = []
        keys: list[str] = []
        self._split(tree, tree.root, "", found, keys)
        self.starts, self.ends, families = np.array(found, np.int32).reshape(-1, 3).T
        self.starts, self.ends = self.starts + first, self.ends + first
        self._holes = {number: [(a + first, b + first) for a, b in holes] for number, holes in self._holes.items()}
        self.has_split_values = any(path.count("/") > 1 for path in self.paths)
        self._aliases = Aliases(tree, first)
        bodies = [text[start:end] for start, end, _ in found]
        for number in self._holes:
            bodies[number] = self._without_holes(markdown, number)
        if syntax != "yaml" and "\\" in text:
            bodies = [_ESCAPES.sub(_unescaped, body) if "\\" in body else body for body in bodies]
        self._bodies = WordIndex(bodies, is_code=True)
        self._keys = WordIndex([_with_last_part(key) if "/" in key else key for key in keys])
        above = {family: self.paths[family].rpartition("/")[0] for family in np.unique(families).tolist()}
        self._above = WordIndex([_words_of_path(path) for path in above.values()], is_code=True)
        self._families = np.searchsorted(list(above), families)

    def _split(self, tree: Tree, node: Node, path: str, found: list[tuple[int, int, int]], keys: list[str]) -> None:
        is_numbers = tree.syntax == "json" and _NUMBERS.fullmatch(tree.text, node.value, node.end)
        members = [] if is_numbers else tree.members(node)
        is_object = node.kind == "object"
        longest = _longest_member(tree, node, path)
        parted = [each for each in members if _is_parted(tree, each, longest)]
        if path.count("/") >= _DEEPEST_SPLIT:
            parted = []
        places = {each.start for each in parted}
        rest = [each for each in members if each.start not in places] if parted else members
        is_item = node.key.isdecimal() or tree.syntax != "yaml"
        size = node.end - node.start - sum(each.end - each.value for each in parted)
        is_whole = is_object and size <= (_LONGEST_ITEM if is_item else _LONGEST_YAML_MEMBER)
        # The short members of the root are things in their own right, unless they are plain facts about the file.
        if is_whole and not path:
            is_whole = sum(each.kind == "object" for each in rest) * 2 <= len(rest)
        family = len(found)
        if node.kind == "array":
            self._arrays[path] = len(members)
        if not members or (is_whole and rest):
            if parted:
                self._holes[family] = [(each.value, each.end) for each in parted]
            self.paths.append(path)
            keys.append("" if node.key.isdecimal() else node.key)
            found.append((*tree.extent(node), family))
        else:
            self.paths += [path + pointer_step(each.key) for each in rest]
            keys += [each.key if is_object else "" for each in rest]
            found += [(*tree.extent(each), family) for each in rest]
        for each in parted:
            self._split(tree, each, path + pointer_step(each.key), found, keys)
        if parted and is_whole and rest and node.key.isdecimal():
            self._parts[family] = slice(family + 1, len(found))

    def _without_holes(self, text: str, number: int) -> str:
        edges = [int(self.starts[number]), *(edge for hole in self._holes.get(number, ()) for edge in hole)]
        edges.append(int(self.ends[number]))
        return LEFT_OUT.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))

    def array_around(self, numbers: Places) -> int | None:
        """The length of the one array whose items these all are."""
        if not len(numbers) or np.ptp(self._families[numbers]) or not self.is_whole(int(numbers[0])):
            return None
        return self._arrays.get(self.paths[numbers[0]].rpartition("/")[0])

    def is_whole(self, number: int) -> bool:
        return number not in self._holes

    def written(self, text: str, number: int) -> str:
        """A record as it stands in the text from which these were made, but for JSON's line breaks."""
        piece = self._without_holes(text, number)
        if self.language == "json":
            return compact(piece)
        start = int(self.starts[number])
        return self._aliases.explained(text, start, aligned(text, start, piece), _LONGEST_ITEM)

    def search(self, words: list[Word], within: Places) -> Matches:
        bodies, tally = self._bodies, Tally(within)
        found = []
        used = [uses_of_any(word, self._uses) for word in words]
        paths = [np.any([self._in_paths(each) for each in word.alternatives], axis=0) for word in words]
        held = (
            np.array([bodies.holders(uses.starts) | path[0] for uses, path in zip(used, paths, strict=True)]) & within
        )
        joined = self._join_parts(held)
        for word, uses, (_, is_key), holds in zip(words, used, paths, held, strict=True):
            weight = tally.add(word, uses, holds, bodies.holders(uses.inside))
            found.append((uses, weight))
            if word.is_order:
                tally.order_by(word, uses, bodies, joined)
            if word.name and not (word.others or holds.any() or self._has_key(word)):
                tally.unknown.append(word.name)
            # A word that nearly all have, such as a key, tells none apart.
            if np.count_nonzero(holds) > _NEARLY_ALL * len(holds) and not is_key.any():
                tally.scores += weight * holds
                continue
            nearby = np.zeros(self._above.count, bool)
            nearby[self._families[holds]] = True
            is_value = bodies.holders(uses.starts[bodies.are_whole(uses.starts, uses.ends)])
            worth = np.maximum(holds, _NEARBY * nearby[self._families]) + _AS_KEY * is_key + _AS_VALUE * is_value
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

    def is_met(self, condition: Word) -> bool:
        if condition.relation == "!=" and not condition.text:
            # Whether a block of YAML is empty is not known, but its key is there.
            return self._has_key(condition)
        return may_be_met(condition, self._uses(condition))

    def _uses(self, word: Word) -> Uses:
        bodies = self._bodies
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
        if self.language == "yaml" and kept.any():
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
        in_path = self._above.holders(self._above.find(parent)[0])[self._families]
        in_path[self._with_key(parent)] = True
        return np.asarray(in_path[self._bodies.owners(places)] | self._bodies.are_under(places, parent))

    def _has_key(self, word: Word) -> bool:
        parent, key = self._steps(word.name)
        places = np.append(self._ends_of_key(key), self._bodies.firsts[self._with_key(key)])
        if self._are_under(places, parent).any() or len(self._above.find(word.name)[0]):
            return True
        return any(len(self._ends_of_key(name)) for name in word.names)

    def _with_absent(self, uses: Uses, values: Places) -> Uses:
        """And the objects that have none of these values, beside others that have one."""
        bodies = self._bodies
        has_key = bodies.holders(values)
        is_beside = np.isin(self._families, self._families[has_key])
        firsts = bodies.firsts[is_beside & ~has_key & bodies.holders(bodies.find(":")[0])]
        if not len(firsts):
            return uses
        starts, ends = (np.sort(np.append(own, firsts)) for own in (uses.starts, uses.ends))
        return uses._replace(label=f"{uses.label} (or no such key)", starts=starts, ends=ends)

    def _values(self, key: str, *, with_items: bool = False) -> Places:
        """The starts and the ends of all that this key has. `with_items` puts a list's items in its place."""
        spans = np.hstack([np.array(self._bodies.values_of(key)), self._lone_values(key)])
        if with_items and (items := self._bodies.items_of(self._ends_of_key(key))).size:
            firsts = self._bodies.texts(spans[0], spans[0] + 1)
            spans = np.hstack([spans[:, [first not in "[:" for first in firsts]], items])
        return spans[:, np.argsort(spans[0])]

    def _are_lone_items(self, starts: Places, ends: Places, key: str) -> Places:
        """Which of these uses are all of a record that was split from this key's long list."""
        owners = self._bodies.owners(starts)
        firsts = self._bodies.firsts[owners]
        lone = np.zeros(len(starts), bool)
        near = np.flatnonzero(starts - firsts <= len('- "'))
        if not len(near):
            return lone
        before, after = self._bodies.texts(firsts[near], starts[near]), self._bodies.texts(ends[near], ends[near] + 1)
        step = fold(pointer_step(key))
        for number, opening, closing in zip(near.tolist(), before, after, strict=True):
            above, _, last = self.paths[owners[number]].rpartition("/")
            if last.isdecimal() and not opening.strip("- \"'") and closing != ":":
                lone[number] = fold(above).endswith(step)
        return lone

    def _with_key(self, key: str) -> Places:
        """The numbers of the records whose own key it is."""
        starts, ends = self._keys.find(key)
        return self._keys.owners(starts[self._keys.are_whole(starts, ends)])

    def _ends_of_key(self, key: str) -> Places:
        starts, ends = self._bodies.find(key)
        return np.asarray(ends[self._bodies.are_whole(starts, ends)])

    def _lone_values(self, key: str) -> Places:
        """The starts and the ends of the JSON records that are just the value of this key, without their quotes."""
        numbers = self._with_key(key)
        if self.language == "yaml":
            numbers = numbers[:0]
        starts, ends = (each[numbers] for each in self._bodies.cells_of(0))
        quotes = np.array([text.startswith('"') for text in self._bodies.texts(starts, ends)], np.int32)
        return np.array([starts + quotes, ends - quotes])

    def _in_paths(self, word: Word) -> tuple[Places, Places]:
        """Which records have the word in their path, and which have it as their own key."""
        if not word.is_written:
            return np.zeros(self._keys.count, bool), np.zeros(self._keys.count, bool)
        if word.name:
            is_key = self._keys.holders(self._keys.find(word.name)[0])
            starts, ends = self._bodies.find(word.text)
            is_key &= self._bodies.holders(starts[self._bodies.are_whole(starts, ends)])
            is_key &= self.ends - self.starts <= len(word.text) + 2
            return is_key, is_key
        starts, ends = self._keys.find(word.text)
        is_key = self._keys.holders(starts[self._keys.are_whole(starts, ends)])
        above = self._above.holders(self._above.find(word.text)[0])
        if word.stem:
            above |= self._above.holders(self._above.find(f"{word.text}s")[0])
        return self._keys.holders(starts) | above[self._families], is_key


def _longest_member(tree: Tree, node: Node, path: str) -> int:
    if node.kind != "object":
        return _LONGEST_ITEM
    if not path:
        return _LONGEST_TOP
    return _LONGEST_YAML_MEMBER if tree.syntax == "yaml" else _LONGEST_MEMBER


def _is_parted(tree: Tree, node: Node, longest: int) -> bool:
    if node.end - node.start <= longest or node.kind not in ("object", "array"):
        return False
    if tree.syntax == "yaml":
        return True
    may_fit = longest == _LONGEST_ITEM and node.end - node.start <= _MOST_INDENTATION * longest
    if may_fit and len(compact(tree.text[node.start : node.end])) <= longest:
        return False
    # A million coordinates are one value.
    return tree.text.find('"', node.value, node.end) >= 0


def _with_last_part(key: str) -> str:
    """`rollup` names `node_modules/rollup`."""
    return key + CELL + key.rpartition("/")[2]


def _unescaped(run: re.Match[str]) -> str:
    return str(json.loads(f'"{run[0]}"')).replace('"', " ")


def _words_of_path(path: str) -> str:
    keys = [step for step in path[-_LONGEST_SEARCHED_PATH:].split("/") if not step.isdecimal()]
    return " ".join(keys).replace("~1", "/").replace("~0", "~")
