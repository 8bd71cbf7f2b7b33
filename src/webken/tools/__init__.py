"""The five tools."""

from importlib import import_module

from webken.model.errors import Error
from webken.tools.declaration import Tool

TOOL_NAMES = ("web_fetch", "web_search", "web_docs", "web_recall", "web_browser")


def find_tool(name: str) -> Tool:
    if name not in TOOL_NAMES:
        raise Error("unknown_tool", f"There is no tool {name[:80]!r}.", f"Choose from {', '.join(TOOL_NAMES)}.")
    tool: Tool = import_module(f"webken.tools.{name.removeprefix('web_')}").TOOL
    return tool
