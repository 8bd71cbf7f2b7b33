"""Where each value of a data file stands, so that it can be shown exactly as it was written."""

import re
from dataclasses import dataclass, field
from textwrap import dedent
from typing import Any, NamedTuple

from webken.extract.data.values import Syntax, json_value, json_values, skip_space, yaml_events
from webken.passages.layout import line_start

_JSON_KEY = re.compile(r'[\s,]*+("(?:[^"\\]++|\\.)*+")\s*+:\s*+', re.DOTALL)
_JSON_ITEM = re.compile(r"[\s,]*+(?=[^\]])")
_BRACKETED = re.compile(r"""\[(?:"([^"]*)"|'([^']*)'|(-?\d+))\]""")
_INDEX = re.compile(r"-?[0-9]{1,12}")
_ITEM_MARKS = re.compile(r" *(?:- +)?")
_COMMENTS_AFTER = re.compile(r"(?:[ \t]+#.*)?(?:\r?(?:(?:\n[ \t\r]*+)++#.*+)+(?=\n[ \t\r]*(?:\n|\Z)))?")
_ESCAPED_LETTERS = re.compile(r"\\\\|((?:\\u(?!00[0-7])[0-9a-fA-F]{4})+)")
_LINE_BREAK = re.compile(r"\r?\n[ \t]*")
_WIDEST_MARGIN = 500
_KINDS = {"{": "object", "[": "array"}


class Node(NamedTuple):
    key: str
    """In its object, or its index in its array."""
    start: int
    """With its key."""
    value: int
    end: int
    kind: str
    """object, array, alias or scalar."""
    members: "list[Node] | None" = None
    """None until they are asked for."""


@dataclass(slots=True)
class Element:
    """A table or a key of TOML, or an element of XML."""

    steps: tuple[str, ...]
    """What it adds to the path of the one that it is in."""
    start: int
    end: int
    inside: tuple[int, int]
    """Without its key or its tags."""
    members: "list[Element]" = field(default_factory=list)
    is_item: bool = False
    """It is one of several of a kind."""
    texts: int = 0
    """How many stretches of text stand between its members."""

    @property
    def is_prose(self) -> bool:
        """As a paragraph is. A stray line among many records does not make them one."""
        return 3 * self.texts > len(self.members)


class Tree:
    """For a text that is known to be well formed."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        self.text, self.syntax = text, syntax
        self.anchors: dict[str, list[Node]] = {}
        """A name may be given again."""
        if syntax == "json":
            start = skip_space(text, 0)
            tops = [Node("", start, start, len(text.rstrip()), _KINDS.get(text[start], "scalar"))]
        elif syntax == "jsonl":
            spans = enumerate(json_values(text))
            tops = [Node(str(n), at, at, end, _KINDS.get(text[at], "scalar")) for n, (_, at, end) in spans]
        else:
            tops = self._read_yaml()
        is_one = len(tops) == 1 and syntax != "jsonl"
        self.root = tops[0] if is_one else Node("", 0, 0, len(text), "array", tops)

    def members(self, node: Node) -> list[Node]:
        if node.members is not None or node.kind == "scalar":
            return node.members or []
        text, end = self.text, node.value + 1
        members: list[Node] = []
        pattern = _JSON_KEY if node.kind == "object" else _JSON_ITEM
        while found := pattern.match(text, end):
            start = value = found.end()
            key = str(len(members))
            if node.kind == "object":
                start = found.start(1)
                key = json_value(text, start)[0] if "\\" in found[1] else found[1][1:-1]
            end = json_value(text, value)[1]
            members.append(Node(key, start, value, end, _KINDS.get(text[value], "scalar")))
        return members

    def follow(self, path: str) -> tuple[list[Node], bool]:
        """The nodes below the root along a JSON Pointer or a dotted path, and whether they reach its end."""
        steps, joint = steps_of(path)
        nodes: list[Node] = []
        while steps:
            node = self._resolved(nodes[-1]) if nodes else self.root
            members = self._by_key(node)
            if node.kind == "array" and _INDEX.fullmatch(steps[0]) and int(steps[0]) < 0:
                steps[0] = str(len(members) + int(steps[0]))
            # A key may hold the dots or slashes that part the steps, as `4.21.2` does.
            keys = ((count, joint.join(steps[:count])) for count in range(len(steps), 0, -1))
            count, key = (1, steps[0]) if joint == "/" and steps[0] in members else _first_in(members, keys)
            if not count:
                return nodes, False
            nodes.append(members[key])
            steps = steps[count:]
        return nodes, True

    def _resolved(self, node: Node) -> Node:
        if node.kind != "alias":
            return node
        return [each for each in self.anchors[self.text[node.value + 1 : node.end]] if each.end <= node.value][-1]

    def _by_key(self, node: Node) -> dict[str, Node]:
        members = {member.key: member for member in self.members(node)}
        if self.syntax == "yaml" and (merged := members.get("<<")):
            for other in self.members(merged) if merged.kind == "array" else [merged]:
                members = self._by_key(self._resolved(other)) | members
        return members

    def extent(self, node: Node) -> tuple[int, int]:
        """What to show of a node: in JSON its value, in YAML its key and comments too."""
        if self.syntax != "yaml":
            return node.value, node.end
        text, start, end = self.text, node.start, node.end
        first = text.rfind("\n", max(start - _WIDEST_MARGIN, 0), start) + 1
        if start - first > _WIDEST_MARGIN or not _ITEM_MARKS.fullmatch(text, first, start):
            return start, end
        start = first
        while start and text[line_start(text, start - 1) : start].lstrip(" ").startswith("#"):
            start = line_start(text, start - 1)
        # Comments after it are its own, but for those that stand right above the next value.
        comments = _COMMENTS_AFTER.match(text, end - 1 if text[end - 1 : end] == "\n" else end)
        return start, max(comments.end(), end) if comments else end

    def _read_yaml(self) -> list[Node]:
        import yaml

        items: list[tuple[str, int, int, str, list[Node]]] = []
        around: list[tuple[Any, Any]] = []
        for event in yaml_events(self.text):
            kind, start, end = type(event), event.start_mark.index, event.end_mark.index
            if kind is yaml.ScalarEvent or kind is yaml.AliasEvent:
                items.append(
                    (getattr(event, "value", ""), start, end, "alias" if kind is yaml.AliasEvent else "scalar", [])
                )
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                around.append((items, event))
                items = []
                continue
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                is_object = kind is yaml.MappingEndEvent
                members = _yaml_members(items, is_object)
                items, event = around.pop()
                # A block has no closing mark: the parser ends it where the next thing starts.
                end = members[-1].end if members and not event.flow_style else end
                items.append(("", event.start_mark.index, end, "object" if is_object else "array", members))
            else:
                continue
            if event.anchor and kind is not yaml.AliasEvent:
                self.anchors.setdefault(event.anchor, []).append(Node(event.anchor, items[-1][1], *items[-1][1:]))
        return _yaml_members(items, is_object=False)


def _yaml_members(items: list[tuple[str, int, int, str, list[Node]]], is_object: bool) -> list[Node]:
    if is_object:
        return [Node(key[0], key[1], *value[1:]) for key, value in zip(items[::2], items[1::2], strict=True)]
    return [Node(str(index), item[1], *item[1:]) for index, item in enumerate(items)]


def _first_in(members: dict[str, Node], keys: Any) -> tuple[int, str]:
    return next(((count, key) for count, key in keys if key in members), (0, ""))


def steps_of(path: str) -> tuple[list[str], str]:
    path = path.strip().removeprefix("#")
    if path.startswith("/"):
        steps = [step.replace("~1", "/").replace("~0", "~") for step in path[1:].split("/")]
        return steps if path != "/" else [], "/"
    path = _BRACKETED.sub(lambda step: "." + (step[1] or step[2] or step[3] or ""), re.sub(r"^\$(?=$|[.\[])", "", path))
    return path.removeprefix(".").split(".") if path.strip(".") else [], "."


def pointer_step(key: str) -> str:
    return "/" + key.replace("~", "~0").replace("/", "~1")


def compact(json: str) -> str:
    """On one line. Only space between values goes: a string cannot hold a line break."""
    return readable(_LINE_BREAK.sub("", json.replace(",\n", ", \n").replace(",\r\n", ", \n")))


def readable(json: str) -> str:
    """With the letters that were escaped as \\u00e9 written out."""

    def letters(run: re.Match[str]) -> str:
        text: str = json_value(f'"{run[0]}"', 0)[0]
        return text if run[1] and text.isprintable() else run[0]

    return _ESCAPED_LETTERS.sub(letters, json) if "\\u" in json else json


def aligned(text: str, start: int, piece: str) -> str:
    """A piece that starts at this offset, without the indentation that all of its lines share."""
    if "\n" not in piece:
        return piece.strip()
    before = text[max(start - _WIDEST_MARGIN, 0) : start].rpartition("\n")[2]
    is_json_value = piece.startswith(("{", "["))
    margin = before[: len(before) - len(before.lstrip())] if is_json_value else " " * len(before)
    return dedent(margin + piece.replace("\r\n", "\n")).strip("\n")
