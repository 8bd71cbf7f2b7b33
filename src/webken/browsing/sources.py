"""The file and line that a logged error came from."""

import re

from webken.browsing.logs import Entry
from webken.browsing.tab import Tab

_LIBRARIES = "node_modules/"


async def source_of(tab: Tab, entry: Entry, *, own_maps_only: bool = False) -> str:
    """Asking another origin for a source map may log an error of its own."""
    if not (place := entry.stack and await tab.main.call("blame", entry.stack, own_maps_only)):
        return ""
    if (place["url"], place["line"], place["column"]) == (entry.frame, 0, 0):
        # No script begins where its page does: the browser says this of an error that has no stack.
        return ""
    path = re.sub(r"^(webpack://[^/]*/|file://|\.\.?/)+", "", place["url"]).partition("?")[0]
    if _LIBRARIES in path:
        path = _LIBRARIES + path.rpartition(_LIBRARIES)[2]
    return f"{path}:{place['line'] + 1}"


def said_of(source: str) -> str:
    """A library's line is seldom the one to change."""
    if source.startswith(_LIBRARIES):
        return f" (reported by a library, at {source})"
    return f" at {source}" if source else ""
