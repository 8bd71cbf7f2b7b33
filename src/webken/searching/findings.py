"""What a search finds, as a result's data holds it."""

from typing import Any

from msgspec import Struct

from webken.passages.passage import Passage


class Source(Struct, kw_only=True):
    title: str
    url: str
    date: str | None = None
    """YYYY-MM-DD, as the provider reports it: of publication or of a later change."""
    excerpts: list[str] = []
    passages: list[Passage] = []
    """What the page itself says, when it was among the `read` top results."""
    read_error: dict[str, Any] | None = None


class Synthesis(Struct, kw_only=True):
    """A model's own account of what it found."""

    text: str
    model: str
    seconds: float
    resolved_links: int
    """Grounding links that were replaced by the address they lead to."""
    unresolved_links: int


class Search(Struct, kw_only=True):
    """The outcome for one query."""

    query: str
    provider: str = ""
    sources: list[Source] = []
    synthesis: Synthesis | None = None
    notes: list[str] = []
    """In our own words: filters that the provider could not apply, and providers that failed first."""
    error: dict[str, Any] | None = None
    """Set when this one of several failed: its code, message and remedy."""
