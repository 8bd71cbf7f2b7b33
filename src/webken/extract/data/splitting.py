"""Where the records of a text stand, and how a JSON or YAML text is split into them."""

import json
import re
from dataclasses import dataclass, field

from webken.extract.data.trees import Node, Tree, compact, pointer_step

LEFT_OUT = "…"
# The longest that a member of the root, any other member and an item of an array may be without being split.
_LONGEST_TOP, _LONGEST_MEMBER, _LONGEST_ITEM = 500, 3_000, 6_000
# YAML is mostly settings, of which a reader wants one.
_LONGEST_YAML_MEMBER = 1_200
_MOST_INDENTATION = 4
# Each level that is split is parsed once more.
_DEEPEST_SPLIT = 24
_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\[nrt/"\\])+')
_NUMBERS = re.compile(r"\[[-+\d.eE,\s]*+\]")


@dataclass
class Split:
    """Each list has an item for each record. Offsets count from the start of the text."""

    paths: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    spans: list[tuple[int, int, int]] = field(default_factory=list)
    """A start, an end, and the number of the first record that has the same parent."""
    holes: dict[int, list[tuple[int, int]]] = field(default_factory=dict)
    """The long members that a record is shown without."""
    parts: dict[int, slice] = field(default_factory=dict)
    """For each item of an array that was split, the records that were split from it."""
    arrays: dict[str, int] = field(default_factory=dict)
    """The length of each array that was split, by its path."""

    def add(self, path: str, key: str, span: tuple[int, int], family: int) -> None:
        self.paths.append(path)
        self.keys.append(key)
        self.spans.append((*span, family))

    def texts(self, text: str) -> list[str]:
        texts = [text[start:end] for start, end, _ in self.spans]
        for number, holes in self.holes.items():
            texts[number] = without_holes(text, *self.spans[number][:2], holes)
        return texts


def without_holes(text: str, start: int, end: int, holes: list[tuple[int, int]]) -> str:
    edges = [start, *(edge for hole in holes for edge in hole), end]
    return LEFT_OUT.join(text[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True))


def split_tree(tree: Tree) -> Split:
    """A value that is short enough is one record. A longer object is one too, without its long members, which are
    split in turn."""
    split = Split()
    _split(tree, tree.root, "", split)
    return split


def without_escapes(text: str) -> str:
    """JSON as it is searched."""
    return _ESCAPES.sub(_unescaped, text) if "\\" in text else text


def _split(tree: Tree, node: Node, path: str, split: Split) -> None:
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
    family = len(split.paths)
    if node.kind == "array":
        split.arrays[path] = len(members)
    if not members or (is_whole and rest):
        if parted:
            split.holes[family] = [(each.value, each.end) for each in parted]
        split.add(path, "" if node.key.isdecimal() else node.key, tree.extent(node), family)
    else:
        for each in rest:
            split.add(path + pointer_step(each.key), each.key if is_object else "", tree.extent(each), family)
    for each in parted:
        _split(tree, each, path + pointer_step(each.key), split)
    if parted and is_whole and rest and node.key.isdecimal():
        split.parts[family] = slice(family + 1, len(split.paths))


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


def _unescaped(run: re.Match[str]) -> str:
    return str(json.loads(f'"{run[0]}"')).replace('"', " ")
