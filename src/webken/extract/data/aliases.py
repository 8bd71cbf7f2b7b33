"""A piece of YAML followed by what its aliases stand for, so that it can be read alone."""

import re
from bisect import bisect_right
from typing import NamedTuple

from webken.extract.data.trees import Node, Tree, pointer_step

_ALIAS = re.compile(r"(?<![^\s\[,])\*([^\s,\]}]+)")
_LONGEST_SHOWN = 3_000


class _Anchor(NamedTuple):
    start: int
    end: int
    path: str


class Aliases:
    def __init__(self, tree: Tree, shift: int = 0) -> None:
        """`shift` is the offset of the tree's text in the text that pieces come from."""
        self._anchors = {
            name: [_Anchor(each.value + shift, each.end + shift, _path_of(tree, each)) for each in nodes]
            for name, nodes in tree.anchors.items()
        }

    def explained(self, text: str, start: int, piece: str, room: int) -> str:
        """The piece starts at this offset. What would take it past `room` is given by its path."""
        shown: list[tuple[int, int]] = []
        pending = [(name, start) for name in _ALIAS.findall(piece) if f"&{name}" not in piece]
        # The list grows, since what an alias stands for may have aliases too.
        for name, place in pending:
            anchor = next((each for each in reversed(self._anchors.get(name, ())) if each.end <= place), None)
            if not anchor or any(first <= anchor.start < end for first, end in shown):
                continue
            value = text[anchor.start : anchor.end].rstrip()
            if len(value) <= min(_LONGEST_SHOWN, room - len(piece)):
                piece += f"\n--- # *{name} stands for:\n{value}"
                pending += [(found[1], anchor.start + found.start()) for found in _ALIAS.finditer(value)]
                shown.append((anchor.start, anchor.end))
            else:
                piece += f"\n--- # *{name} is not shown: it stands for {anchor.path}"
                shown.append((anchor.start, anchor.start + 1))
        return piece


def _path_of(tree: Tree, anchor: Node) -> str:
    node, path = tree.root, ""
    while node.members and (node.value, node.end, node.kind) != (anchor.value, anchor.end, anchor.kind):
        node = node.members[max(bisect_right(node.members, anchor.value, key=lambda each: each.start) - 1, 0)]
        path += pointer_step(node.key)
    return path or "/"
