"""What web_recall found."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from webken.facts.selection import Selection
from webken.passages.passage import Passage

if TYPE_CHECKING:
    from webken.passages.hits import Ranking


Scope = Literal["result", "session", "project", "memory"]
"""`memory` is what is left to search when the cache on disk cannot be read."""


class RecallData(Struct, kw_only=True):
    id: str | None = None
    items: list[str] = []
    """The URLs or queries of the result, by index."""
    markdown: str = ""
    """The whole item, when one was chosen."""
    passages: list[Passage] = []
    next_offset: int | None = None


@dataclass
class Recalled:
    """Has a `selection` of one item, a `ranking` of several, or neither when it lists a result's items."""

    data: RecallData
    selection: Selection | None = None
    ranking: "Ranking | None" = None
    scope: Scope = "result"
    unindexed: int = 0
    """Pages that the search could not cover yet."""
