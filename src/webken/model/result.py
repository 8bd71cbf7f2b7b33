"""What a tool answers, and the budget that binds it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from webken.model.text import Quote, printable

DEFAULT_CHARS = 15_000
QUERY_CHARS = 8_000
"""The budget of a call with a query, unless it names one."""
MAX_BYTES = 50_000
MAX_LINES = 2_000
# What every model's API takes, even with many pictures in one request.
LONGEST_SIDE = 1990
MOST_IMAGE_BYTES = 1_000_000

Data = TypeVar("Data", covariant=True)
Part = str | Quote
"""Our own words, or someone else's."""


def render(parts: Iterable[Part]) -> str:
    """The text that a model reads: one part a line, outside text marked."""
    return "\n".join(part.marked() if isinstance(part, Quote) else printable(part) for part in parts if part)


class Budget(NamedTuple):
    """How much text may still be written."""

    chars: int = DEFAULT_CHARS
    bytes: int = MAX_BYTES
    lines: int = MAX_LINES

    def holds(self, text: str) -> bool:
        return (
            len(text) <= self.chars
            and text.count("\n") < self.lines
            and len(text.encode(errors="replace")) <= self.bytes
        )

    def less(self, *parts: Part) -> "Budget":
        """What is left after these parts."""
        if not (text := render(parts)):
            return self
        text += "\n"
        return Budget(self.chars - len(text), self.bytes - len(text.encode()), self.lines - text.count("\n"))

    def share(self, among: int) -> "Budget":
        return Budget(self.chars // among, self.bytes // among, self.lines // among)


class Image(NamedTuple):
    data: bytes
    media_type: str


@dataclass
class Reply(Generic[Data]):
    """A tool's answer, before the dispatcher marks and bounds it."""

    parts: list[Part]
    data: Data
    images: list[Image] = field(default_factory=list)
    failed: bool = False
    """The work stopped part of the way, and `parts` says where."""


@dataclass(frozen=True)
class Result(Generic[Data]):
    text: str
    """What a model reads."""
    data: Data
    """The same, typed, with the whole content or its file."""
    images: list[Image] = field(default_factory=list)
    failed: bool = False
    """The work stopped part of the way, as when the third of five browser steps fails."""
    parts: list[Part] = field(default_factory=list, repr=False)
    """The pieces of `text`, for a face that shows our words apart from the source's."""

    def __str__(self) -> str:
        return self.text
