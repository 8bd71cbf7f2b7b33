"""The part of a Document that a call asks for."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from webken.facts.data import Answer, DataView
from webken.model.document import Document
from webken.model.text import Call

if TYPE_CHECKING:
    from webken.passages.hits import Ranking


@dataclass
class Selection:
    document: Document
    source: str
    again: Call
    """The call that shows this Document, without its `query`, `section` and `offset`."""
    start: int
    """Offsets always count from the start of the Document."""
    stop: int
    section: str | None = None
    is_continued: bool = False
    """The call gave an offset."""
    ranking: "Ranking | None" = None
    """Set when the call gave a query."""
    data: DataView | None = None
    """What to show of a data file, or of the long tables in any Document."""
    is_outside: bool = False
    """The section is outside the main content, and `document` holds only what is."""

    @property
    def is_whole(self) -> bool:
        return not (self.section or self.is_continued or self.has_query)

    @property
    def has_query(self) -> bool:
        return self.ranking is not None or isinstance(self.data, Answer)
