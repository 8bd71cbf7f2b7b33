"""A site's answer, as a result's data holds it."""

from msgspec import Struct

from webken.passages.passage import Passage


class SitePage(Struct):
    url: str
    title: str


class SiteData(Struct, kw_only=True):
    root: str
    indexed: int
    known: int
    """The pages that are indexed or waiting to be."""
    complete: bool
    passages: list[Passage] = []
    pages: list[SitePage] = []
    """The main pages, when there was no query."""
