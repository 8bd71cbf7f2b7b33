"""How a call wants its target read."""

from typing import Literal, NamedTuple

Via = Literal["auto", "direct", "render", "firecrawl", "firecrawl_fallback", "jina"]


class ReadOptions(NamedTuple):
    raw: bool = False
    abs_links: bool = True
    fresh: bool = False
    via: Via = "auto"
    pages: str | None = None
    force_clone: bool = False
    section: str | None = None
    """Lets a long PDF parse only that section's pages."""
    html: bool = False
    """Do not ask for Markdown, which lacks the page's anchors."""
