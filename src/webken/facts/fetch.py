"""What web_fetch found."""

from dataclasses import dataclass
from typing import Any, Literal

from msgspec import Struct

from webken.facts.selection import Selection
from webken.model.document import Reading
from webken.model.errors import Error
from webken.passages.passage import Passage


class FetchedPage(Struct, kw_only=True):
    """The outcome for one URL or file."""

    requested: str
    url: str
    """Where it was found, after redirects."""
    error: dict[str, Any] | None = None
    """Set when this one of several failed: its code, message and remedy."""
    markdown: str = ""
    """The whole document."""
    excerpt: str = ""
    """The part of it that the text shows."""
    title: str | None = None
    author: str | None = None
    date: str | None = None
    kind: str | None = None
    how: str = ""
    receipt: str = ""
    start: int = 0
    end: int = 0
    total: int = 0
    next_offset: int | None = None
    passages: list[Passage] = []
    file: str | None = None
    pictures: list[str] = []
    """The files that hold a PDF's pages as pictures."""
    status: int | None = None
    content_type: str | None = None
    size: int | None = None
    age: float | None = None
    """Seconds in the cache."""
    provenance: dict[str, str] = {}


class FetchData(Struct, kw_only=True):
    id: str
    """For web_recall."""
    pages: list[FetchedPage]

    @property
    def markdown(self) -> str:
        """All that was read."""
        return "\n\n".join(page.markdown for page in self.pages if page.markdown)

    @property
    def title(self) -> str | None:
        return self.pages[0].title

    @property
    def url(self) -> str:
        return self.pages[0].url


Output = Literal["auto", "inline", "file", "image"]


@dataclass
class Found:
    target: str
    reading: Reading
    selection: Selection


@dataclass
class Failed:
    target: str
    error: Error


@dataclass
class Fetched:
    id: str
    outcomes: list[Found | Failed]
    output: Output
    has_query: bool
