"""A passage, as a result's data holds it."""

from msgspec import Struct


class Passage(Struct, kw_only=True):
    path: list[str]
    """The headings above it, outermost first."""
    url: str
    """With the anchor of its section."""
    text: str
    start: int
    end: int
    outside: bool = False
    """It is from outside the main content, so its offsets lie past the end of that content."""
