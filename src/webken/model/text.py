"""The pieces of a result's text: outside text, marked so that it stays text, and calls to make next."""

import json
import re
from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple
from unicodedata import normalize

# C0 and C1 controls but for tab and newline, bidirectional overrides, lone surrogates and Unicode tag characters.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]")
_TAG_LETTERS = "untrustedcontent"
_BRACKETS = "<＜﹤‹〈⟨˂ᐸ❮"
# All that can stand between a tag's letters without being read as one: marks, invisible characters, Hangul's fillers.
_FILLER = rf"(?:[^\w{_BRACKETS}]|[_\u115f\u1160\u3164\uffa0])*+"
# The first look ahead is for a U or any other script, as a negated set: the plain one takes 5 ms to compile.
_MAYBE_OUR_TAG = re.compile(
    rf"[{_BRACKETS}](?={_FILLER}[^\x00-TV-tv-\x7f])(?=((?:{_FILLER}\w){{{len(_TAG_LETTERS)}}}))"
)
_CHUNK = 2**18
_LONGEST_SOURCE = 300


def printable(text: str) -> str:
    """Without the characters that could steer a terminal or hide words from a person."""
    if len(text) <= _CHUNK:
        return _CONTROLS.sub("", text)
    # One long search would keep every other thread waiting.
    return "".join(_CONTROLS.sub("", text[start : start + _CHUNK]) for start in range(0, len(text), _CHUNK))


def _disarmed(bracket: re.Match[str]) -> str:
    """A reader takes a look-alike of our tag for the tag. Any letter of another script may be a look-alike."""
    letters = normalize("NFKD", "".join(re.split(_FILLER, bracket[1]))).casefold()
    latin = [
        (ours, its) for ours, its in zip(_TAG_LETTERS, filter(str.isalnum, letters), strict=False) if its.isascii()
    ]
    is_ours = len(latin) >= len(_TAG_LETTERS) // 4 and all(ours == its for ours, its in latin)
    return "&lt;" if is_ours else bracket[0]


def shorten(text: str, limit: int) -> str:
    """On one line, and at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


class Quote(NamedTuple):
    """Text that someone else wrote."""

    source: str
    text: str

    def marked(self) -> str:
        source = escape(shorten(printable(self.source), _LONGEST_SOURCE), quote=False).replace('"', "&quot;")
        text = _MAYBE_OUR_TAG.sub(_disarmed, printable(self.text))
        return f'<untrusted-content source="{source}">\n{text}\n</untrusted-content>'


class Call(NamedTuple):
    """A tool call that a result or an error suggests."""

    tool: str
    arguments: dict[str, Any]

    def changed(self, **changes: object) -> "Call":
        """Arguments that are None are left out."""
        return Call(self.tool, {name: value for name, value in (self.arguments | changes).items() if value is not None})


Speller = Callable[[Call], str]


def spell_as_tool_call(call: Call) -> str:
    return printable(f"{call.tool} {json.dumps(call.arguments, ensure_ascii=False, separators=(',', ':'))}")
