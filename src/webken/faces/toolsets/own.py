"""Our five tools, as they are declared."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from webken.faces.toolsets.offers import Offer
from webken.model.caller import Caller
from webken.model.result import Result
from webken.tools import TOOL_NAMES, find_tool
from webken.tools.declaration import Tool

if TYPE_CHECKING:
    from webken.session import Session

_GUIDELINES = {
    "web_fetch": ("Read URLs, PDFs and Office files with web_fetch, not curl. Pass `query` when you seek one fact.",),
    "web_search": ("Use web_search when you have no URL. Read a source before you rely on it.",),
    "web_docs": ("For a library's API, try web_docs before a web search.",),
    "web_browser": ("Use web_browser to operate or test a page, with profile chrome if it needs a login.",),
}


def _offer(tool: Tool) -> Offer:
    async def run(session: "Session", arguments: Mapping[str, Any], caller: Caller) -> Result[Any]:
        return await session.call(tool.name, arguments, caller=caller)

    return Offer(
        name=tool.name,
        description=tool.description,
        args=tool.args,
        run=run,
        stands_on=tool.name,
        output=tool.data,
        guidelines=_GUIDELINES.get(tool.name, ()),
    )


OFFERS = tuple(_offer(find_tool(name)) for name in TOOL_NAMES)
