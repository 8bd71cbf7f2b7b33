"""The Markdown so far: blocks inside their lists and quotations, and the places that have names."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from webken.model.document import Anchor

_GENERATED = re.compile(r"(?:index-|id|cb)\d+$|^id-\d|^:")
_LONGEST_NAME = 200


@dataclass(slots=True)
class _Container:
    marker: str
    """What opens its first line; empty once that is written."""
    indent: str


class Entry(NamedTuple):
    """A titled part of a page that has no heading, such as a keyword in a reference."""

    name: str
    depth: int
    """How deep in the tree its title is. One with a deeper title is a part of it."""


class Output:
    def __init__(self) -> None:
        self.length = 0
        self.pending_names: list[str] = []
        """Names for the next block."""
        self.pending_entry: Entry | None = None
        """The entry that the next block opens."""
        self.anchors: list[Anchor] = []
        self.joined = False
        """Whether the next block follows with no blank line, as list items do."""
        self.wants_rule = False
        """Whether a rule stands before the next block. One at either end, or before a heading, would say nothing."""
        self.last_start = 0
        self._parts: list[str] = []
        self._containers: list[_Container] = []
        self._named: set[str] = set()
        self._entries: list[tuple[int, int]] = []
        """The depth and the anchor's number of each entry that is open."""

    @property
    def depth(self) -> int:
        return len(self._containers)

    @property
    def is_container_begun(self) -> bool:
        return bool(self._containers) and not self._containers[-1].marker

    def open(self, marker: str, indent: str) -> None:
        self._containers.append(_Container(marker, indent))

    def close(self) -> None:
        self._containers.pop()

    def add(self, block: str) -> int:
        """Write a block and give it the pending names. Returns the offset of its first line."""
        # Titles that follow one another share the text after them.
        if self.pending_entry and self._entries and self.anchors[self._entries[-1][1]].start != self.last_start:
            self.end_entries(self.pending_entry.depth)
        gap = "\n" if self.joined else "\n\n"
        if self._containers:
            if not self.joined:
                gap = "\n" + "".join([inner.indent for inner in self._containers if not inner.marker]).rstrip() + "\n"
            opening = ""
            for inner in self._containers:
                opening += inner.marker or inner.indent
                inner.marker = ""
            if "\n" in block:
                indent = "".join([inner.indent for inner in self._containers])
                first, *rest = block.split("\n")
                block = "\n".join([first, *(indent + line if line else indent.rstrip() for line in rest)])
            block = opening + block
        elif self.wants_rule and not self.joined and not block.startswith("#"):
            gap = "\n\n---\n\n"
        if self._parts:
            self._parts.append(gap)
            self.length += len(gap)
        start = self.last_start = self.length
        self._parts.append(block)
        self.length += len(block)
        self.joined = self.wants_rule = False
        if entry := self.pending_entry:
            self.pending_entry = None
            number = len(self.anchors)
            self.name(entry.name, start)
            if len(self.anchors) > number:
                self._entries.append((entry.depth, number))
        if self.pending_names:
            # The innermost name first, and one that a person chose before one that a tool made up.
            self.pending_names.reverse()
            if len(self.pending_names) > 1:
                self.pending_names.sort(key=lambda name: bool(_GENERATED.match(name)))
            for name in self.pending_names:
                self.name(name, start)
            self.pending_names.clear()
        return start

    def add_lines(self, lines: list[str], names: list[list[str]]) -> None:
        """Write one block whose lines each have names of their own."""
        for number, (line, line_names) in enumerate(zip(lines, names, strict=True)):
            self.joined |= number > 0
            self.pending_names += line_names
            self.add(line)

    def end_here(self, numbers: list[int]) -> None:
        """Make these anchors definitions that end with the last block."""
        for number in numbers:
            self.anchors[number] = Anchor(self.anchors[number].name, self.anchors[number].start, self.length)

    def end_entries(self, depth: int = 0) -> None:
        """End the open entries whose titles are at least this deep."""
        while self._entries and self._entries[-1][0] >= depth:
            self.end_here([self._entries.pop()[1]])

    def name(self, name: str, start: int) -> None:
        if name not in self._named and len(name) <= _LONGEST_NAME and name.isprintable():
            self._named.add(name)
            self.anchors.append(Anchor(name, start))

    def markdown(self) -> str:
        return "".join(self._parts)
