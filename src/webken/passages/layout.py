"""Where a Markdown text's fences, tables and headings are.

Only lines that could be structure are looked at, so a long page costs one pass of one pattern.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass

from msgspec import Struct

_STRUCTURE = re.compile(
    r"\n(?:(?P<indent>(?:[ \t>]|[-*+:] |\d{1,9}[.)] )*+)(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,})"
    r"| {0,3}(?P<hashes>#{1,6})[ \t]"
    r"| {0,3}(?P<underline>=++|--++)[ \t\r]*+$"
    r"|(?P<rule>[ \t>]*+(?=[-:| \t]*\|)(?=[:| \t]*-)[-:| \t\r]++$))",
    re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"---\r?\n(?:\w[\w-]*:.*\n)(?:.*\n){0,100}?---\r?$", re.MULTILINE)
_ROWS = re.compile(r"(?:[^\n|]*+\|.*\n?)*+")
_LIST_MARKER = re.compile(r"[^\s>]")
_NOT_A_TITLE = re.compile(r"\s*$|\s{4}|\s*(?:[-*+>#|] |\d+[.)] |```|~~~|<)")


class Block(Struct, frozen=True, gc=False):
    """A fence or a table: what a cut must not break."""

    start: int
    body: int
    """Where the code or the rows begin."""
    body_end: int
    end: int
    opening: str
    """What to write before a part of the body: the fence's first line, or the table's header."""
    closing: str


class Heading(Struct, frozen=True, gc=False):
    start: int
    level: int
    text: str


@dataclass(frozen=True)
class Layout:
    markdown: str
    blocks: list[Block]
    headings: list[Heading]

    def block_around(self, offset: int) -> Block | None:
        """The block that a cut at this offset would split."""
        index = bisect_right(self.blocks, offset, key=lambda block: block.start) - 1
        return self.blocks[index] if index >= 0 and self.blocks[index].start < offset < self.blocks[index].end else None


def line_end(text: str, offset: int) -> int:
    """Where the line after this offset's starts."""
    return text.find("\n", offset) + 1 or len(text)


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def scan(markdown: str) -> Layout:
    blocks: list[Block] = []
    headings: list[Heading] = []
    # With a newline in front, a match starts at its line's offset in the Markdown.
    padded = "\n" + markdown
    front_matter = _FRONT_MATTER.match(markdown)
    position = taken = front_matter.end() if front_matter else 0
    while match := _STRUCTURE.search(padded, position):
        start = match.start()
        position = line_end(markdown, start)
        above = line_start(markdown, max(start - 1, 0))
        line_above = markdown[above:start] if above >= taken else ""
        if match["fence"]:
            blocks.append(_fence(markdown, start, match["indent"], match["fence"]))
            position = blocks[-1].end
        elif match["hashes"]:
            text = markdown[match.end() - 1 : position].strip()
            bare = text.rstrip("#")
            headings.append(Heading(start, len(match["hashes"]), bare.rstrip() if bare.endswith(" ") else text))
        elif match["underline"] and not _NOT_A_TITLE.match(line_above):
            headings.append(Heading(above, 1 if "=" in match["underline"] else 2, line_above.strip()))
        elif match["rule"] and "|" in line_above and (rows := _ROWS.match(markdown, position)):
            blocks.append(Block(above, position, rows.end(), rows.end(), markdown[above:position], ""))
            position = rows.end()
        taken = position
    return Layout(markdown, blocks, headings)


def _fence(markdown: str, start: int, indent: str, marks: str) -> Block:
    body = line_end(markdown, start)
    margin = _LIST_MARKER.sub(" ", indent)
    # A line of marks that is indented four columns further than the fence is code.
    deepest = len(margin) + 3 if len(margin) > 3 or ">" in margin else 3 + len(margin) * (indent != margin)
    edge = r"[ \t>]" if ">" in margin else r"[ \t]" if "\t" in margin else " "
    closer = re.compile(rf"\n{edge}{{0,{deepest}}}{marks[0]}{{{len(marks)},}}[ \t\r]*$", re.MULTILINE)
    close = closer.search(markdown, body - 1)
    body_end = close.start() + 1 if close else len(markdown)
    opening = margin + markdown[start + len(indent) : body]
    return Block(start, body, body_end, line_end(markdown, body_end), opening, margin + marks)
