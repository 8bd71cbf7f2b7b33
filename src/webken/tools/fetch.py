"""The declaration of web_fetch."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from webken.passages.passage import Passage
from webken.reading.options import Via
from webken.tools.declaration import Args, MaxChars, Offset, Timeout, Tool

MOST_URLS = 20


class FetchArgs(Args):
    url: Annotated[str, Meta(description="A URL or a file path.")] | None = None
    urls: Annotated[list[str], Meta(max_length=MOST_URLS, description="Several, sharing one budget.")] | None = None
    query: Annotated[str, Meta(description="Return only the passages that answer this.")] | None = None
    section: Annotated[str, Meta(description="Return only this heading or anchor.")] | None = None
    pages: Annotated[str, Meta(description="PDF pages, like 1,4,7-9.")] | None = None
    offset: Offset | None = None
    max_chars: MaxChars | None = None
    raw: Annotated[bool, Meta(description="The whole page, not just its main content.")] = False
    via: Annotated[Via, Meta(description="render runs its scripts; hosted readers work only if enabled.")] = "auto"
    output: Annotated[Literal["auto", "inline", "file"], Meta(description="auto also saves a long page.")] = "auto"
    abs_links: Annotated[bool, Meta(description="false keeps links as written.")] = True
    fresh: Annotated[bool, Meta(description="Skip the cache.")] = False
    force_clone: Annotated[bool, Meta(description="Clone a GitHub repository even if large.")] = False
    timeout: Timeout | None = None


class Page(Struct, kw_only=True):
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
    status: int | None = None
    content_type: str | None = None
    size: int | None = None
    age: float | None = None
    """Seconds in the cache."""
    provenance: dict[str, str] = {}


class FetchData(Struct, kw_only=True):
    id: str
    """For web_recall."""
    pages: list[Page]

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


TOOL = Tool(
    name="web_fetch",
    description=(
        "Read a web page, PDF, Office file, image or GitHub URL as Markdown, in the source's own words. "
        "On a long page, pass `query` or `section` to get just the part you need."
    ),
    args=FetchArgs,
    data=FetchData,
    handler="webken.tools.handlers.fetch:run",
)
