"""What a Document holds of its source and what it lacks, as counts. `present/receipts.py` words them."""

from typing import Literal

from msgspec import Struct

PageState = Literal["text", "blank", "scanned", "picture", "drawn", "garbled", "ocr", "damaged"]
Doubt = Literal["equation", "formulas", "drawing", "table", "scattered", "recognised", "unspelled"]
"""Why a place on a PDF's page may be read wrongly."""
LeftOutKind = Literal[
    "menu",
    "comment",
    "uncounted comments",
    "footer",
    "promotion",
    "form",
    "sidebar",
    "dialog",
    "paragraph",
    "short line",
]
DataForm = Literal["json", "jsonl", "yaml", "csv", "openapi", "notebook", "feed", "archive"]
OfficeItem = Literal[
    "pictures",
    "embedded objects",
    "unknown symbols",
    "hidden passages",
    "hidden sheets",
    "hidden rows",
    "hidden columns",
    "formulas saved without a value",
    "rounded numbers",
    "tracked changes",
    "comments",
    "hidden slides",
    "unplaced marks",
]


class Count(Struct, frozen=True, array_like=True):
    noun: str
    """Our own word, in the singular."""
    number: int
    of: int | None = None
    """How many the source has, where that is known."""


class Undecoded(Struct, frozen=True, array_like=True):
    """Bytes that are no character in the encoding that a text was read in."""

    characters: int
    """How many U+FFFD stand for them."""
    encoding: str


class HtmlReceipt(Struct, kw_only=True, tag=True):
    code_blocks: int
    code_blocks_found: int
    tables: int
    tables_found: int
    left_out_percent: int
    """Of the text that a reader sees. At least 1 when any is left out."""
    left_out: dict[LeftOutKind, int] = {}
    """What that text is. Comments are counted; the other kinds have their number of blocks."""
    left_out_headings: list[str] = []
    """Of the sections that were left out, other than menus, footers and forms. These are the page's words."""
    hidden: int
    """Passages that no reader can see, which are dropped."""
    is_loading: bool = False
    """Whether places in the main content hold only a spinner or a skeleton."""
    empty_folds: int = 0
    """Collapsed sections whose text a script adds at a click."""
    next_page: str | None = None
    """Where its article, thread or table goes on. The address is the page's own text."""


class PdfReceipt(Struct, kw_only=True, tag=True):
    page_count: int
    read: dict[int, PageState]
    unread: list[int]
    """Wanted, and not reached in time or within the limit."""
    trimmed: int
    """The lines of running headers and footers that were left out."""
    unknown_symbols: int = 0
    """Characters whose font does not say what they are."""
    doubts: dict[int, list[Doubt]] = {}
    """By page. Each is also marked where it stands."""
    hidden_words: int = 0
    """White on white, painted over or off the page."""
    advice: str = ""
    """Why scans were not read, and how they can be."""


class PagePicturesReceipt(Struct, kw_only=True, tag=True):
    page_count: int
    shown: list[int]
    rest: list[int]
    """Wanted, and more than one call shows."""


class ImageReceipt(Struct, kw_only=True, tag=True):
    state: Literal["whole", "scaled", "first_frame", "damaged", "too_large"]
    size: tuple[int, int] = (0, 0)
    shown_size: tuple[int, int] = (0, 0)


class OfficeReceipt(Struct, kw_only=True, tag=True):
    counts: dict[OfficeItem, int]
    """What was left out, and what is given with a mark."""
    not_read: list[Literal["pictures", "charts", "equations", "headers", "comments", "marks"]] = []
    """What the reader of an older format passes over, without knowing whether the file has any."""


class SiteReceipt(Struct, kw_only=True, tag=True):
    """For what was read through a site's API."""

    counts: list[Count] = []
    unread: list[str] = []
    """Parts that were asked for and did not come."""
    left_out: list[str] = []
    """Parts that were not asked for."""
    source_lines: int = 0
    """Set where the Markdown is one fence around a file of this many lines."""


class Stop(Struct, frozen=True, array_like=True):
    """Where parsing stopped."""

    line: int
    column: int
    reason: str


class DataReceipt(Struct, kw_only=True, tag=True):
    form: DataForm
    counts: list[Count] = []
    left_out: list[Count] = []
    stop: Stop | None = None
    """Set when the file is malformed, and so comes as text."""
    is_raw: bool = False
    """The source was asked for, however long it is."""


Receipt = HtmlReceipt | PdfReceipt | PagePicturesReceipt | ImageReceipt | OfficeReceipt | SiteReceipt | DataReceipt
