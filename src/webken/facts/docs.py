"""What web_docs found."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from webken.facts.selection import Selection
from webken.libraries.entries import Library, Package, Snippet
from webken.libraries.site.data import SiteData
from webken.model.errors import Error
from webken.passages.passage import Passage

if TYPE_CHECKING:
    from webken.libraries.packages.answer import PackageAnswer
    from webken.libraries.site.lookup import SiteAnswer
    from webken.passages.hits import Ranking


class DocsData(Struct, kw_only=True):
    id: str
    """For web_recall."""
    via: Literal["package", "site", "context7"]
    """The source of the best passage."""
    package: Package | None = None
    """The one whose files were read, or else what the project has installed or locked under that name."""
    version: str | None = None
    """The version whose docs answered, where that is known."""
    libraries: list[Library] = []
    """All of Context7's matches for a name."""
    library_id: str | None = None
    """The Context7 library that answered."""
    markdown: str = ""
    """The whole answer."""
    passages: list[Passage] = []
    """Those that are shown, from every source. One from a package has its file and line as its `url`."""
    snippets: list[Snippet] = []
    """With `raw`."""
    next_offset: int | None = None
    """Where web_recall continues an answer that did not fit."""
    file: str | None = None
    site: SiteData | None = None


class Miss(Enum):
    """Why a source was passed over."""

    FILES_FAILED = auto()
    SITE_FAILED = auto()
    CONTEXT7_FAILED = auto()
    NO_SUCH_LIBRARY = auto()


@dataclass
class LookedUp:
    """Has a `ranking`, a `selection` of Context7's answer alone, or neither when it lists or found nothing."""

    data: DocsData
    name: str
    query: str | None
    wanted_version: str | None
    used: Package | None = None
    """What the project has installed or locked."""
    is_standard: bool = False
    """That is part of a language's standard library."""
    misses: dict[Miss, Error | None] = field(default_factory=dict)
    files: "PackageAnswer | None" = None
    site: "SiteAnswer | None" = None
    asked_id: str | None = None
    """Of Context7. It differs from `data.library_id` when the library has moved."""
    context7_version: str | None = None
    ranking: "Ranking | None" = None
    selection: Selection | None = None

    @property
    def context7_source(self) -> str:
        return f"Context7 {self.data.library_id}"
