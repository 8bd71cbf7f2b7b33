"""A package's symbols, whatever its language, and the pages that are made of them."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from webken.extract.text import fence
from webken.model.document import Anchor, Document

_LONGEST_SIGNATURE = 3_000
_MOST_MEMBERS = 150
_AROUND_A_TYPE = re.compile(r"\b(?:Promise|Awaitable|Optional|Readonly)[<\[]")
_TYPE_OR_BRACKET = re.compile(r"=>|[<\[({]|[>\])}]|[\w$.]++(?!\[\])")


class Exporter(Enum):
    """How far out a TypeScript declaration can be imported."""

    ENTRY = auto()
    """From the package, as far as is known."""
    FILE = auto()
    NOTHING = auto()


_EXPORT_NOTES = {Exporter.FILE: "// Not exported by the main entry\n", Exporter.NOTHING: "// Not exported by name\n"}


@dataclass
class Symbol:
    names: list[str]
    """Each dotted name that leads to it, the usual one first."""
    signature: str
    doc: str
    """Markdown with no headings."""
    language: str
    file: str
    line: int
    """0 for what has no source."""
    members: list[str] = field(default_factory=list)
    """Those that the signature does not show."""
    bases: list[str] = field(default_factory=list)
    """The types whose members it has too, where those are not among the members' own `names`.

    One from outside the package is an `Imported`'s text.
    """
    is_aside: bool = False
    """The package's main entry does not lead to it."""
    is_field: bool = False
    """It is a member, and no method."""
    is_obscure: bool = False
    """It is found only when its owner or its module is named too."""
    origin: str = ""
    """An `Imported`'s text, if it is only imported from a module that was not read."""
    gives: list[str] = field(default_factory=list)
    """The types of its value, or of what it returns."""
    parameters: list[str] = field(default_factory=list)
    """The names in a Python signature that has no `**kwargs`, and so takes no other keyword."""
    exported_by: Exporter = Exporter.ENTRY


class Page(NamedTuple):
    file: str
    document: Document
    symbols: list[tuple[int, Symbol]]
    """Each with the offset of its section."""


def types_in(annotation: str) -> list[str]:
    """Those whose members a value has: A and B of `Promise<A<T> | B>`, but nothing of `list[A]`."""
    names, depth = [], 0
    for token in _TYPE_OR_BRACKET.findall(_AROUND_A_TYPE.sub("", annotation)):
        if token in "<[({":
            depth += 1
        elif token in ">])}":
            depth = max(depth - 1, 0)
        elif not depth and ((name := token.rpartition(".")[2])[:1].isupper() or name == "this"):
            names.append(name)
    return names


def pages_of(symbols: list[Symbol]) -> list[Page]:
    """One for each file, with a section for each symbol."""
    by_file: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        by_file.setdefault(symbol.file, []).append(symbol)
    return [_page(file, own) for file, own in by_file.items()]


def _page(file: str, symbols: list[Symbol]) -> Page:
    sections, placed, offset = [], [], 0
    for symbol in symbols:
        sections.append(_section(symbol))
        placed.append((offset, symbol))
        offset += len(sections[-1])
    cited = [Anchor(f"{file}:{symbol.line}" if symbol.line else file, start) for start, symbol in placed]
    return Page(file, Document(markdown="".join(sections), cited=cited), placed)


def _section(symbol: Symbol) -> str:
    blocks = [f"## `{symbol.names[0]}`"]
    if signature := _EXPORT_NOTES.get(symbol.exported_by, "") + symbol.signature:
        shown = (
            signature if len(signature) <= _LONGEST_SIGNATURE else signature[:_LONGEST_SIGNATURE].rpartition("\n")[0]
        )
        blocks.append(fence(shown or signature[:_LONGEST_SIGNATURE], symbol.language).rstrip())
        if shown != signature:
            blocks.append("[The declaration goes on in the file.]")
    if symbol.doc:
        blocks.append(symbol.doc)
    if symbol.members:
        rest = len(symbol.members) - _MOST_MEMBERS
        more = f", and {rest} more" if rest > 0 else ""
        blocks.append(f"Members: {', '.join(symbol.members[:_MOST_MEMBERS])}{more}")
    return "\n\n".join(blocks) + "\n\n"
