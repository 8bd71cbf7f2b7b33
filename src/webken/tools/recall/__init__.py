"""web_recall: part of an earlier result, or a search of what this project has read."""

from typing import Annotated

from msgspec import Meta

from webken.facts.recall import RecallData
from webken.tools.declaration import Args, MaxChars, Offset, Query, Stages, Tool


class RecallArgs(Args):
    id: str | None = None
    item: Annotated[str | int, Meta(description="One URL, query or index of the result.")] | None = None
    query: Query | None = None
    offset: Offset | None = None
    max_chars: MaxChars | None = None


def _load() -> Stages:
    from webken.present.recall import present
    from webken.tools.recall.run import run

    return run, present


TOOL = Tool(
    name="web_recall",
    description="Reread an earlier result by its `id`, offline. With only `query`, search what this project has read.",
    args=RecallArgs,
    data=RecallData,
    load=_load,
)
