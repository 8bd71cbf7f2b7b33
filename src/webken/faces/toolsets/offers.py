"""A tool as a host sees it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from webken.model.caller import Caller
from webken.model.result import Result
from webken.tools.declaration import json_schema

if TYPE_CHECKING:
    from webken.session import Session


@dataclass(frozen=True, kw_only=True)
class Offer:
    name: str
    description: str
    args: type[Struct]
    run: Callable[["Session", Mapping[str, Any], Caller], Awaitable[Result[Any]]]
    stands_on: str
    """Which of our five tools does the work."""
    output: type[Struct] | None = None
    """The type of the result's data, where scripts get that in place of the text."""
    has_details: bool = False
    """pi keeps the result's data as its `details`."""
    guidelines: tuple[str, ...] = ()
    """For a host's system prompt. Each names its tool."""

    @property
    def read_only(self) -> bool:
        return self.stands_on != "web_browser"

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return json_schema(self.args, compact=True)

    @cached_property
    def output_schema(self) -> dict[str, Any] | None:
        return json_schema(self.output, compact=False) if self.output else None
