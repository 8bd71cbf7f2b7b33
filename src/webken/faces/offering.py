"""The tools that a host is offered, under the user's settings."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from webken.model.caller import Caller
from webken.model.result import Result
from webken.store.settings import Settings
from webken.tools import TOOL_NAMES, find_tool
from webken.tools.declaration import Tool

if TYPE_CHECKING:
    from webken.session import Session


@dataclass(frozen=True)
class Offer:
    name: str
    description: str
    input_schema: dict[str, Any]
    read_only: bool
    run: Callable[["Session", Mapping[str, Any], Caller], Awaitable[Result[Any]]]


def offered_tools(settings: Settings) -> list[Offer]:
    hidden = {*settings.disabled_tools, *([] if settings.search_enabled else ["web_search"])}
    return [_offer(find_tool(name)) for name in TOOL_NAMES if name not in hidden]


def _offer(tool: Tool) -> Offer:
    async def run(session: "Session", arguments: Mapping[str, Any], caller: Caller) -> Result[Any]:
        return await session.call(tool.name, arguments, caller=caller)

    return Offer(tool.name, tool.description, tool.input_schema, tool.read_only, run)


def research_skill() -> str:
    return "Search, read the primary sources, and cite them."
