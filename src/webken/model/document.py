"""What everything readable becomes."""

from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct

from webken.model.receipts import Receipt, Undecoded
from webken.model.result import Image

Kind = Literal["html", "markdown", "text", "pdf", "office", "image", "binary", "openapi", "notebook", "feed", "archive"]
DataSyntax = Literal["json", "jsonl", "yaml", "csv", "toml", "xml"]
Obstacle = Literal["challenge", "refusal", "login", "not_found", "empty_shell"]


class Method(StrEnum):
    """How a thing was read."""

    DIRECT = auto()
    WHOLE_PAGE = auto()
    MARKDOWN_TWIN = auto()
    RENDERED = auto()
    GITHUB_FILE = auto()
    GITHUB_CLONE = auto()
    GITHUB_API = auto()
    STACK_EXCHANGE = auto()
    PACKAGE = auto()
    FIRECRAWL = auto()
    JINA = auto()

    @property
    def is_github(self) -> bool:
        return self in (Method.GITHUB_FILE, Method.GITHUB_CLONE, Method.GITHUB_API)


class Anchor(Struct, frozen=True, array_like=True, gc=False):
    """A named place in a Document's Markdown. Offsets count characters."""

    name: str
    """The URL fragment that leads here, without its `#`."""
    start: int
    """The start of the line on which the heading, definition or other block begins."""
    end: int | None = None
    """Where a definition (or a line range) ends. None for a heading, which ends at the next one, or a plain place."""
    is_in_tab: bool = False
    """It is a tab, or inside one that is closed, where a browser cannot scroll to it."""


class Document(Struct, kw_only=True, omit_defaults=True):
    markdown: str
    kind: Kind = "markdown"
    url: str | None = None
    title: str | None = None
    author: str | None = None
    date: str | None = None
    anchors: list[Anchor] = []
    """In document order."""
    left_out: str = ""
    """The Markdown of what a reader sees outside the main content."""
    cited: list[Anchor] = []
    """For a Document put together from other pages' passages: where each begins, with its address as the name."""
    receipt: Receipt | None = None
    undecoded: Undecoded | None = None
    obstacle: Obstacle | None = None
    """Set when the page stands in the way of the content instead of being it."""
    markdown_alternate: str | None = None
    """The absolute URL that the page declares for its Markdown form."""
    moved_to: str | None = None
    """Set when the page only sends its reader on, with a refresh."""
    data: DataSyntax | None = None
    """Set when the Markdown is one fence around a well-formed data file."""
    short_source: str = ""
    """The fenced source of a small spec, which is shown to a call that asks for all of it."""
    members: int = 0
    """How many archives deep it was found, each by one step of `section`."""
    has_all_anchors: bool = False
    """It stands for a web page, so a heading that has none in `anchors` has none there either."""

    @property
    def citable_anchors(self) -> tuple[Anchor, ...]:
        """Those that a browser cannot show keep their places, without their names."""
        return tuple(Anchor("", each.start, each.end) if each.is_in_tab else each for each in self.anchors)


class Reading(Struct, kw_only=True, omit_defaults=True):
    """A Document and where it came from."""

    document: Document
    url: str
    """The final URL; `file://` for a local file."""
    method: Method = Method.DIRECT
    twin: str | None = None
    """The address of the Markdown that stands for the page."""
    declined: str | None = None
    """Why the site's API was not used."""
    forwarded: bool = False
    """It came through the user's own server."""
    notices: list[str] = []
    """In our own words: what else a reader should know, such as why a repository was not cloned."""
    private: bool = False
    """From a private address, a local file, a browser profile or the user's token: never kept past the session."""
    age: float | None = None
    """Seconds since it was downloaded, when it came from the cache."""
    status: int | None = None
    content_type: str | None = None
    size: int | None = None
    """Bytes downloaded, after decompression."""
    body: bytes | None = None
    """The bytes of an image or another binary file, which have no Markdown."""
    images: list[Image] = []
    """What a model may be shown: the image, checked and scaled, or a PDF's pages."""
    provenance: dict[str, str] = {}
    """Further facts for programs, such as a hosted reader's cache state or a clone's path."""
