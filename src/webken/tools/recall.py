"""web_recall: part of an earlier result, or a search of all that this project has read."""

from typing import Annotated

from msgspec import Meta, Struct

from webken.passages.passage import Passage
from webken.tools.declaration import Args, MaxChars, Offset, Tool


class RecallArgs(Args):
    id: str | None = None
    item: Annotated[str | int, Meta(description="One URL, query or index of the result.")] | None = None
    query: Annotated[str, Meta(description="Return the passages that answer this.")] | None = None
    offset: Offset | None = None
    max_chars: MaxChars | None = None


class RecallData(Struct, kw_only=True):
    id: str | None = None
    items: list[str] = []
    """The URLs or queries of the result, by index."""
    markdown: str = ""
    """The whole item, when one was chosen."""
    passages: list[Passage] = []
    next_offset: int | None = None


TOOL = Tool(
    name="web_recall",
    description="Reread an earlier result by its `id`, offline. With only `query`, search all this project has read.",
    args=RecallArgs,
    data=RecallData,
    handler="webken.tools.handlers.recall:run",
)
