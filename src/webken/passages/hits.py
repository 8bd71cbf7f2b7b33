"""What ranking finds."""

from enum import StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from webken.passages.pieces import Entry, Piece


class Match(StrEnum):
    """How well the best hit fits the query."""

    DEFINITION = auto()
    WORDS = auto()
    """One paragraph has the query's words, or many of them and its meaning."""
    LIKELY = auto()
    WEAK = auto()


class ModelTrouble(StrEnum):
    """Why a query that needed ranking by meaning was ranked by its words alone."""

    SWITCHED_OFF = auto()
    UNSUPPORTED = auto()
    ABSENT = auto()
    DOWNLOADING = auto()
    DOWNLOAD_FAILED = auto()
    DAMAGED = auto()
    FAILED = auto()


class Paragraph(NamedTuple):
    start: int
    end: int
    score: float
    has_symbol: bool = False
    """It names the symbol that is the whole query, and not in release notes or outside the main content."""


class Hit(NamedTuple):
    entry: "Entry"
    paragraphs: list[Paragraph]
    score: float
    defines: bool = False
    """It is the definition of what the query names."""
    section: "tuple[Piece, ...]" = ()
    """Its section's first piece. For the best hit and for a definition, all of them, with those of its subsections."""

    @classmethod
    def of(cls, entry: "Entry", paragraphs: list[Paragraph], *, defines: bool) -> "Hit":
        """It is as good as its best paragraph."""
        return cls(entry, paragraphs, max(paragraph.score for paragraph in paragraphs), defines)


class Ranking(NamedTuple):
    hits: list[Hit]
    """Best first."""
    missing: list[str]
    """The query's words that stand nowhere."""
    match: Match = Match.LIKELY
    model_trouble: ModelTrouble | None = None
    """Set the first time that a session meets it."""
    inexact: tuple[str, ...] = ()
    """The query's symbols of which only parts were found."""
