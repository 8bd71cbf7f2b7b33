"""The declaration of web_fetch."""

from typing import Annotated

from msgspec import Meta

from webken.facts.fetch import FetchData, Output
from webken.reading.options import Via
from webken.tools.declaration import Args, LoginName, MaxChars, Offset, Query, Stages, Timeout, Tool

MOST_URLS = 20


class FetchArgs(Args):
    url: Annotated[str, Meta(description="A URL or a file path.")] | None = None
    urls: Annotated[list[str], Meta(max_length=MOST_URLS, description="Several, sharing one budget.")] | None = None
    query: Query | None = None
    section: Annotated[str, Meta(description="Return only this heading, anchor, JSON path or zip member.")] | None = (
        None
    )
    pages: Annotated[str, Meta(description="PDF pages, like 1,4,7-9.")] | None = None
    offset: Offset | None = None
    max_chars: MaxChars | None = None
    raw: Annotated[bool, Meta(description="The whole page, not just its main content.")] = False
    via: Annotated[Via, Meta(description="render runs its scripts; hosted readers work only if enabled.")] = "auto"
    output: Annotated[Output, Meta(description="auto also saves a long page; image: PDF pages.")] = "auto"
    abs_links: Annotated[bool, Meta(description="false keeps links as written.")] = True
    fresh: Annotated[bool, Meta(description="Skip the cache.")] = False
    force_clone: Annotated[bool, Meta(description="Clone a GitHub repository even if large.")] = False
    login: LoginName | None = None
    timeout: Timeout | None = None


def _load() -> Stages:
    from webken.present.fetch import present
    from webken.tools.fetch.run import run

    return run, present


TOOL = Tool(
    name="web_fetch",
    description=(
        "Read a web page, PDF, Office or data file, API spec, zip, image or GitHub URL as Markdown, "
        "in the source's own words. On a long page, pass `query` or `section` to get just the part you need."
    ),
    args=FetchArgs,
    data=FetchData,
    load=_load,
)
