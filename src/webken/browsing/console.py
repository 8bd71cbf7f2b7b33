"""CDP's console events, as log entries."""

import re
from time import monotonic

from webken.browsing.logs import Entry
from webken.browsing.profile import Json

_LEVELS = {"error": "error", "assert": "error", "warning": "warning", "info": "info", "debug": "debug"}
_STACK_LINE = re.compile(r"^\s+at .*?((?:https?|file)://\S+?):(\d+):(\d+)\)?$", re.MULTILINE)
_DEEPEST = 20


class FloodMeter:
    """A bucket that messages fill and time drains."""

    _BURST = 3000
    _PER_SECOND = 300

    def __init__(self) -> None:
        self._level, self._last = 0.0, monotonic()

    def is_flooded(self) -> bool:
        """Counts one more message."""
        now = monotonic()
        self._level = max(0, self._level - (now - self._last) * self._PER_SECOND) + 1
        self._last = now
        if self._level <= self._BURST:
            return False
        self._level = 0
        return True


def console_entry(method: str, params: Json) -> Entry | None:
    if method == "Runtime.consoleAPICalled":
        thrown = [_stack_in(each.get("description", "")) for each in params["args"] if each.get("subtype") == "error"]
        stack = next(filter(None, thrown), _stack_of(params))
        return Entry("console", _LEVELS.get(params["type"], "log"), _format(params["args"]), stack=stack)
    if method == "Runtime.exceptionThrown":
        details = params["exceptionDetails"]
        exception = details.get("exception")
        stack = _stack_in((exception or {}).get("description", "")) or _stack_of(details)
        return Entry("console", "uncaught", _show(exception) if exception else details["text"], stack=stack)
    said = params["entry"]
    # Failed requests are in the network log, in better words.
    if said["source"] == "network" or said["level"] == "verbose":
        return None
    return Entry("console", said["level"], said["text"], stack=_stack_of(said))


def _format(arguments: list[Json]) -> str:
    """As the console does: the first argument may be a template for the rest."""
    shown = [_show(argument) for argument in arguments]
    if len(shown) < 2 or arguments[0]["type"] != "string":
        return " ".join(shown)
    rest = iter(shown[1:])

    def fill(match: re.Match[str]) -> str:
        value = next(rest, match[0])
        return "" if match[0] == "%c" else value

    return " ".join([re.sub(r"%[sdifoOc]", fill, shown[0]), *rest])


def _show(value: Json) -> str:
    if value["type"] == "string":
        return str(value["value"])
    if value.get("subtype") == "error":
        return str(value.get("description", "")).split("\n    at ")[0]
    if (preview := value.get("preview")) and value.get("subtype") in (None, "array"):
        is_array = value.get("subtype") == "array"
        parts = [("" if is_array else f"{each['name']}: ") + _previewed(each) for each in preview["properties"]]
        if preview["overflow"]:
            parts.append("…")
        inside = ", ".join(parts)
        return f"[{inside}]" if is_array else f"{{{inside}}}"
    return str(value.get("description") or str(value.get("value", "undefined")).lower().replace("none", "null"))


def _previewed(member: Json) -> str:
    return str(member.get("value") or member["type"])


def _stack_of(event: Json) -> list[Json]:
    frames = event.get("stackTrace", {}).get("callFrames") or [event]
    return [
        {"url": frame["url"], "line": frame["lineNumber"], "column": frame.get("columnNumber", 0)}
        for frame in frames[:_DEEPEST]
        if frame.get("url") and "lineNumber" in frame
    ]


def _stack_in(description: str) -> list[Json]:
    """Where an error was made, which says more than where a framework caught and logged it."""
    places = _STACK_LINE.findall(description[:20_000])[:_DEEPEST]
    return [{"url": url, "line": int(line) - 1, "column": int(column) - 1} for url, line, column in places]
