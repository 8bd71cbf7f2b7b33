"""What passes between the reader and each way of reading: the call's wishes, and a way's refusal."""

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
    crawling: bool = False
    """Nothing is cached: a crawl has its own index and would crowd all else out of the page cache."""
    as_file: bool = False
    """An archive is wanted itself, not its listing."""
    unpacked: int = 0
    """How many archives the bytes have come out of."""
    as_pictures: bool = False
    """Render a PDF's pages instead of reading them."""


class Declined(Exception):
    """A site's API cannot serve now, so the web page is read. The text completes "since ..." in our own words."""
