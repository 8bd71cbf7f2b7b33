"""The declaration of web_docs."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from webken.libraries.entries import Library, Package, Snippet
from webken.libraries.site.data import SiteData
from webken.tools.declaration import Args, MaxChars, Timeout, Tool


class DocsArgs(Args):
    library: Annotated[str, Meta(description="A package name, a Context7 id (/owner/repo) or a docs site's URL.")]
    query: Annotated[str, Meta(description="A question or symbol. Omit to list matching libraries.")] | None = None
    version: Annotated[str, Meta(description="If unset, the one this project uses.")] | None = None
    via: Literal["auto", "site", "context7"] = "auto"
    raw: Annotated[bool, Meta(description="Context7's snippets as JSON.")] = False
    max_chars: MaxChars | None = None
    timeout: Timeout | None = None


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
    site: SiteData | None = None


TOOL = Tool(
    name="web_docs",
    description="Look up a library's documentation, from its own site or Context7, in the version this project uses.",
    args=DocsArgs,
    data=DocsData,
    handler="webken.tools.handlers.docs:run",
)
