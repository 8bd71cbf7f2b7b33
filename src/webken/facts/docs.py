"""What web_docs found."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from webken.facts.selection import Selection
from webken.libraries.entries import Library, Package, Snippet
from webken.libraries.site.data import SiteData
from webken.model.errors import Error

if TYPE_CHECKING:
    from webken.libraries.site.lookup import SiteAnswer


class DocsData(Struct, kw_only=True):
    id: str
    """For web_recall."""
    via: Literal["site", "context7"]
    package: Package | None = None
    """What the project has installed or locked under that name."""
    version: str | None = None
    """The version whose docs answered, where that is known."""
    libraries: list[Library] = []
    """All of Context7's matches for a name."""
    library_id: str | None = None
    """The Context7 library that answered."""
    markdown: str = ""
    """The whole answer."""
    snippets: list[Snippet] = []
    """With `raw`."""
    next_offset: int | None = None
    """Where web_recall continues an answer that did not fit."""
    file: str | None = None
    site: SiteData | None = None


class Miss(Enum):
    """Why a source was passed over."""

    NOTHING_ON_SITE = auto()
    NO_SUCH_LIBRARY = auto()


@dataclass
class LookedUp:
    """Has a `site`, a `selection` of Context7's answer, or neither when it lists libraries or found nothing."""

    data: DocsData
    name: str
    has_query: bool
    wanted_version: str | None
    misses: list[Miss | Error] = field(default_factory=list)
    """An Error is the docs site's."""
    asked_id: str | None = None
    """Differs from `data.library_id` when the library has moved."""
    site: "SiteAnswer | None" = None
    selection: Selection | None = None
