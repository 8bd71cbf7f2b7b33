"""The log of a job. It does not mark its steps, so they are found by time, which the API gives to the second."""

import re
from bisect import bisect_left, bisect_right
from datetime import UTC, datetime
from typing import NamedTuple

from webken.extract.decoding import decode

_SHORT_CHARS = 4_000
_LINES_UP_TO_ERROR = 60
_STAMP = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)[\d.]*Z ?")
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


class Log(NamedTuple):
    text: str
    up_to_error: str
    """Empty where there is no error, or the log is short enough to be read whole."""
    seconds: list[str]
    starts: list[int]
    """Where each of those seconds starts in the text, and then the text's end."""

    @property
    def is_short(self) -> bool:
        return len(self.text) <= _SHORT_CHARS

    def between(self, first: datetime, last: datetime | None) -> tuple[int, int]:
        end = bisect_right(self.seconds, _second(last)) if last else -1
        return self.starts[bisect_left(self.seconds, _second(first))], self.starts[end]


def read_log(data: bytes) -> Log:
    lines: list[str] = []
    seconds: list[str] = []
    starts, length = [], 0
    for raw in _COLOUR.sub("", decode(data, "text/plain")).rstrip("\r\n").split("\n"):
        # GitHub joins a long log from pieces, each with its own byte order mark.
        line = raw.removeprefix("\ufeff").rstrip("\r")
        if stamp := _STAMP.match(line):
            line = line[stamp.end() :]
            if not seconds or stamp[1] > seconds[-1]:
                seconds.append(stamp[1])
                starts.append(length)
        lines.append(line)
        length += len(line) + 1
    end = next((number for number, line in enumerate(lines, 1) if "##[error]" in line), 0)
    up_to_error = "\n".join(lines[max(0, end - _LINES_UP_TO_ERROR) : end]) if length > _SHORT_CHARS else ""
    return Log("\n".join(lines) + "\n", up_to_error, seconds, [*starts, length])


def _second(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S")
