"""Setting one value in a JSON file that may hold comments, leaving every other character as it is."""

import json
import re
from collections.abc import Sequence
from typing import Any

_STRING = r'"(?:[^"\\]|\\.)*"'
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_TO_NEXT_TOKEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


def value_at(text: str, keys: Sequence[str]) -> Any:
    """None if it is missing. Raises ValueError unless the text is JSON with objects along these keys."""
    value = json.loads(_plain(text))
    for key in keys:
        if not isinstance(value, dict):
            raise ValueError(f"what should hold `{key}` is not an object")
        if (value := value.get(key)) is None:
            break
    return value


def with_value(text: str, keys: Sequence[str], value: object) -> str:
    plain = _plain(text)
    unit = indent[1] if (indent := re.search(r"\n([ \t]+)\S", plain)) else "  "
    newline = "\r\n" if "\r\n" in text else "\n"
    start, end = plain.index("{"), plain.rindex("}") + 1
    depth = 0
    while depth < len(keys) and plain[start] == "{" and (span := _members(plain, start).get(keys[depth])):
        (start, end), depth = span, depth + 1

    def written(content: object) -> str:
        return json.dumps(content, indent=unit, ensure_ascii=False).replace("\n", newline + unit * depth)

    for key in reversed(keys[depth:]):
        value = {key: value}
    if depth == len(keys) or plain[start] != "{" or not text[start + 1 : end - 1].strip():
        return text[:start] + written(value) + text[end:]
    # First in its object, where no comment stands between it and a comma.
    member = written(value)[:-1].rstrip()
    if _members(plain, start):
        member += ","
    return text[:start] + member + text[start + 1 :]


def _plain(text: str) -> str:
    """Strict JSON of the same length: comments and trailing commas become spaces."""
    for pattern in (_STRING_OR_COMMENT, _STRING_OR_LAST_COMMA):
        text = pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
    return text


def _members(plain: str, start: int) -> dict[str, tuple[int, int]]:
    """Where the value of each key stands, in the object that opens at `start`."""

    def skip(position: int) -> int:
        gap = _TO_NEXT_TOKEN.match(plain, position)
        return gap.end() if gap else position

    members, position = {}, skip(start + 1)
    while plain[position] != "}":
        key, position = _DECODER.raw_decode(plain, position)
        _, end = _DECODER.raw_decode(plain, position := skip(position))
        members[key], position = (position, end), skip(end)
    return members
