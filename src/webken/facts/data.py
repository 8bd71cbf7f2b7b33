"""What a call asks for of a data file or a long table."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass
class Entry:
    """A row or a record. Offsets count from the start of the Document."""

    text: str
    start: int
    end: int
    path: str = ""
    """A record's JSON Pointer."""
    cells: list[str] = field(default_factory=list)
    is_whole: bool = True
    """Otherwise its long members are left out."""


@dataclass
class Matched:
    """The rows of one table, or the records of one file, that answer a query."""

    entries: list[Entry]
    """Best first, and more than the budget holds if there are that many."""
    total: int
    """How many were searched."""
    count: int
    """How many of them hold all of `words`."""
    words: list[str]
    missing: list[str]
    skipped: int = 0
    """How many earlier calls have shown."""
    is_narrowed: bool = False
    noun: Literal["record", "row", "section"] = "record"
    language: str = ""
    """Of the fence. Empty for Markdown."""
    header: list[str] = field(default_factory=list)
    opening: str = ""
    """What stands above the rows."""
    title: str = ""
    dropped: list[str] = field(default_factory=list)
    """Words that stand somewhere, but in none that holds all of `words`."""
    listed: int = 0
    """How many there are to show: `count`, and a few that come near."""
    uncompared: int = 0
    """How many values a comparison could not read as a number or a date."""
    partial: int = 0
    """How many more would meet every condition if a part of a value counted."""
    unknown: tuple[str, ...] = ()
    """The names in conditions that no column or key has."""
    untested: str = ""
    """A comparison in words that was applied to no column or key, such as "after 2010"."""
    counts_parts: bool = False
    """`total` counts each part of a value that was split, so it is neither the file's keys nor its items."""
    span: tuple[int, int] | None = None
    """Where a table's rows stand."""

    @property
    def is_exact(self) -> bool:
        return bool(self.count and self.words and not (self.missing or self.dropped))


@dataclass
class Answer:
    query: str
    matched: list[Matched]


@dataclass
class Overview:
    """A value at a path, or the shape of one that is too long."""

    path: str
    text: str
    shape: str
    language: str
    start: int


@dataclass
class TableStart:
    """The header of a CSV file, with its first rows or for a later window."""

    above: str
    header: str
    rows: list[tuple[str, int]]
    """Each with its offset."""


@dataclass
class Operation:
    """The section of an API's manual to show before the other passages."""

    section: str
    start: int
    stop: int


DataView = Answer | Operation | Overview | TableStart
