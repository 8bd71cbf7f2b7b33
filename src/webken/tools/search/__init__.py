"""The declaration of web_search."""

from typing import Annotated

from msgspec import Meta

from webken.facts.search import SearchData
from webken.tools.declaration import Args, MaxChars, Stages, Timeout, Tool

_FRESHNESS = "day, week, month, year or YYYY-MM-DDtoYYYY-MM-DD."


class SearchArgs(Args):
    query: str | None = None
    queries: Annotated[list[str], Meta(max_length=10, description="Several at once, merged.")] | None = None
    goal: Annotated[str, Meta(max_length=4000, description="What the results are for.")] | None = None
    max_results: Annotated[int, Meta(ge=1, le=20, description="For each query; 5 if unset.")] = 5
    freshness: Annotated[str, Meta(description=_FRESHNESS)] | None = None
    domains: Annotated[list[str], Meta(max_length=20, description="Only these sites.")] | None = None
    read: Annotated[int, Meta(ge=0, le=10, description="Also read the top N and quote their answers.")] = 0
    max_chars: MaxChars | None = None
    timeout: Timeout | None = None


def _load() -> Stages:
    from webken.present.search import present
    from webken.tools.search.run import run

    return run, present


TOOL = Tool(
    name="web_search",
    description="Search the web. Returns each source's title, URL, date and excerpts.",
    args=SearchArgs,
    data=SearchData,
    load=_load,
)
