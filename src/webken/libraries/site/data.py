"""A site's answer, as a result's data holds it."""

from enum import StrEnum, auto

from msgspec import Struct

from webken.passages.passage import Passage


class Unread(StrEnum):
    """Why a page that was found has no text in the index."""

    ROBOTS = auto()
    ACTION = auto()
    FORBIDDEN = auto()
    NOT_FOUND = auto()
    LOGIN = auto()
    CHALLENGE = auto()
    NO_TEXT = auto()
    NOT_STORABLE = auto()
    TOO_LARGE = auto()
    UNREADABLE = auto()


class LeftOut(StrEnum):
    """Why a page yields to another."""

    COPY = auto()
    TRANSLATION = auto()
    OTHER_VERSION = auto()
    NAME_LIST = auto()


class Trouble(StrEnum):
    """Why this call could not read or check some page. A later call tries again."""

    SERVER_ERROR = auto()
    UNREACHABLE = auto()
    SLOW_DOWN = auto()
    NOT_ALLOWED = auto()
    NO_BROWSER = auto()
    INDEX_FULL = auto()
    INDEX_UNWRITABLE = auto()


class SitePage(Struct):
    url: str
    title: str


class SiteData(Struct, kw_only=True):
    root: str
    indexed: int
    known: int
    """The pages that are indexed or waiting to be."""
    complete: bool
    """No page is waiting."""
    found: int = 0
    """Those that are known, not read or left out."""
    not_read: dict[Unread, int] = {}
    left_out: dict[LeftOut, int] = {}
    unfollowed: int = 0
    """Links within the site that were not opened, because of their query string."""
    passages: list[Passage] = []
    pages: list[SitePage] = []
    """The main pages, when there was no query."""
