"""The interface that every provider implements."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal

from webken.context import Context
from webken.searching.findings import Source, Synthesis
from webken.searching.request import Request
from webken.store.settings import Settings

Filter = Literal["goal", "period", "dates"]


@dataclass
class Answer:
    sources: list[Source]
    """Best first, as the provider gave them: they are cleaned, filtered and merged afterwards."""
    synthesis: Synthesis | None = None
    notes: list[str] = field(default_factory=list)
    per_second: int | None = None
    """The account's rate limit, when the reply states it."""


@dataclass(frozen=True)
class Provider:
    name: str
    """As results and messages show it."""
    search: Callable[[Context, Request], Awaitable[Answer]]
    """One attempt. It raises `Failure`, and leaves waiting, retrying and falling back to its caller."""
    account: Callable[[Settings], str | None]
    """What its rate limit is counted against, such as its URL and key. Empty or None when it is not set up."""
    setup: str
    """What the user does to set it up, or to mend its key."""
    applies: frozenset[Filter] = frozenset()
    """Other filters are applied to its results or reported. `domains` is always checked."""
    per_second: int | None = None
    seconds: Callable[[Settings], float] | None = None
    """Its own time limit, for one that needs more than a call's usual time."""
