"""What web_search found."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import Struct

from webken.searching.findings import Search, Source

if TYPE_CHECKING:
    from webken.passages.hits import Ranking


class SearchData(Struct, kw_only=True):
    id: str
    """For web_recall."""
    provider: str
    """Who answered; several are joined by commas."""
    sources: list[Source]
    """Those of all the queries, best first, each once."""
    searches: list[Search]
    """One for each query."""
    seconds: float
    shortened: bool = False
    """The text leaves some of it out."""
    file: str | None = None


@dataclass
class ReadSource:
    """One of the `read` top results."""

    number: int
    source: Source
    url: str
    """Where it was found, after redirects."""
    ranking: "Ranking"


@dataclass
class Searched:
    data: SearchData
    read: list[ReadSource]
