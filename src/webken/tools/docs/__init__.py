"""The declaration of web_docs."""

from dataclasses import replace
from typing import Annotated, Literal

from msgspec import Meta

from webken.facts.docs import DocsData
from webken.tools.declaration import Args, LoginName, MaxChars, Stages, Timeout, Tool


class DocsArgs(Args):
    library: Annotated[str, Meta(description="A package name, a Context7 id (/owner/repo) or a docs site's URL.")]
    query: (
        Annotated[
            str,
            Meta(description="A symbol, or words the docs would use, with alternatives. Omit for an outline."),
        ]
        | None
    ) = None
    version: Annotated[str, Meta(description="If unset, the one this project uses.")] | None = None
    via: Literal["auto", "package", "site", "context7"] = "auto"
    raw: Annotated[bool, Meta(description="Context7's snippets as JSON.")] = False
    max_chars: MaxChars | None = None
    login: LoginName | None = None
    timeout: Timeout | None = None


def _load() -> Stages:
    from webken.present.docs import present
    from webken.tools.docs.run import run

    return run, present


def _load_ranked_listing() -> Stages:
    from webken.present.docs import present
    from webken.tools.docs.run import list_ranked

    return list_ranked, present


TOOL = Tool(
    name="web_docs",
    description="Look up a library's documentation, in the version this project uses: its files, its site, Context7.",
    args=DocsArgs,
    data=DocsData,
    load=_load,
)
RANKED_LISTING = replace(TOOL, load=_load_ranked_listing)
