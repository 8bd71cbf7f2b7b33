"""JSON, JSON Lines and YAML as Python values in which a number is still the text that was written."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal

Syntax = Literal["json", "jsonl", "yaml"]

DEEPEST = 200
# A YAML file's aliases may stand for this much text in all, or for this many times its own.
_ALIASED_CHARS, _ALIASED_TIMES = 2_000_000, 4
_NUMBER = re.compile(r"[-+]?(\.?\d[\d_]*(\.\d*)?([eE][-+]?\d+)?|0[xo][\da-fA-F]+|\.?(inf|Inf(inity)?|nan|NaN))")
_TRUE, _FALSE, _NULL = ("true", "True", "TRUE"), ("false", "False", "FALSE"), ("", "~", "null", "Null", "NULL")
_SPACE = re.compile(r"[ \t\r\n]*")


class Bare(str):
    """A scalar that was written without quotes: `1.10`, `007` and `no` stay as they are."""

    __slots__ = ()


class Malformed(Exception):
    """`reason` is our own words or the parser's, never the file's."""

    def __init__(self, text: str, offset: int, reason: str) -> None:
        line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
        super().__init__(line, column, reason)
        self.line, self.column, self.reason = line, column, reason


_DECODER = json.JSONDecoder(parse_float=Bare, parse_int=Bare, parse_constant=Bare)


def load(text: str, syntax: Syntax) -> Any:
    """The lines of JSON Lines, and the documents of a YAML file that has several, are a list. Raises Malformed."""
    if syntax == "yaml":
        documents = _load_yaml(text)
        return documents[0] if len(documents) == 1 else documents
    if syntax == "jsonl":
        return [value for value, _, _ in json_values(text)]
    value, end = json_value(text, skip_space(text, 0))
    if skip_space(text, end) < len(text):
        raise Malformed(text, skip_space(text, end), "more follows the value")
    return value


def json_value(text: str, start: int) -> tuple[Any, int]:
    """The value that starts here, and its end."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise Malformed(text, error.pos, error.msg.removesuffix(" at").lower()) from None
    except RecursionError:
        raise Malformed(text, start, "it is nested too deeply") from None


def json_values(text: str) -> Iterator[tuple[Any, int, int]]:
    """Each value of a run of them, with its start and end."""
    end = 0
    while (start := skip_space(text, end)) < len(text):
        value, end = json_value(text, start)
        yield value, start, end


def skip_space(text: str, offset: int) -> int:
    space = _SPACE.match(text, offset)
    return space.end() if space else offset


def yaml_events(text: str) -> Iterator[Any]:
    """Only events are read, so no tag ever builds an object."""
    import yaml

    try:
        yield from iter(getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text).get_event, None)
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        raise Malformed(text, offset, "its syntax is wrong there") from None
    except yaml.reader.ReaderError as error:
        offset = max(text.find(chr(error.character)), 0) if isinstance(error.character, int) else 0
        raise Malformed(text, offset, "YAML allows no such character") from None


def _load_yaml(text: str) -> list[Any]:
    import yaml

    items: list[Any] = []
    around: list[tuple[list[Any], str | None, int]] = []
    anchors: dict[str, tuple[Any, int]] = {}
    aliased, limit = 0, max(_ALIASED_CHARS, _ALIASED_TIMES * len(text))
    for event in yaml_events(text):
        kind = type(event)
        if kind is yaml.ScalarEvent:
            items.append(event.value if event.style else Bare(event.value))
            if event.anchor:
                anchors[event.anchor] = items[-1], len(event.value) + 1
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            if len(around) > DEEPEST:
                raise Malformed(text, event.start_mark.index, "it is nested too deeply")
            around.append((items, event.anchor, event.start_mark.index + aliased))
            items = []
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            value = _mapping(items) if kind is yaml.MappingEndEvent else items
            items, anchor, before = around.pop()
            items.append(value)
            if anchor:
                anchors[anchor] = value, event.end_mark.index + aliased - before
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise Malformed(text, event.start_mark.index, "an alias names no finished anchor")
            value, size = anchors[event.anchor]
            if (aliased := aliased + size) > limit:
                reason = f"its aliases stand for over {limit:,} characters"
                raise Malformed(text, event.start_mark.index, reason)
            items.append(value)
    return items


def _mapping(items: list[Any]) -> dict[str, Any]:
    try:
        mapping = dict(zip(items[::2], items[1::2], strict=True))
    except TypeError:
        # A key may itself be a list or a mapping.
        mapping = {spell(key): value for key, value in zip(items[::2], items[1::2], strict=True)}
    if "<<" not in mapping:
        return mapping
    merged = mapping.pop("<<")
    for other in merged if isinstance(merged, list) else [merged]:
        mapping = as_dict(other) | mapping
    return mapping


def type_of(value: Any) -> str:
    if isinstance(value, dict):
        return "object"
    if isinstance(value, list):
        return "array"
    if isinstance(value, Bare):
        return _type_of_bare(value)
    if isinstance(value, str):
        return "string"
    return "null" if value is None else "boolean"


def _type_of_bare(text: str) -> str:
    if _NUMBER.fullmatch(text):
        return "number"
    if text in _NULL:
        return "null"
    return "boolean" if text in _TRUE or text in _FALSE else "string"


def spell(value: Any) -> str:
    """On one line. A string alone has quotes only where it could be taken for something else."""
    if isinstance(value, str) and value.isprintable() and value == value.strip() and _type_of_bare(value) == "string":
        return value
    return as_json(value)


def as_json(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_json(str(key))}: {as_json(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_json, value)) + "]"
    if isinstance(value, Bare) and _type_of_bare(value) != "string":
        return value or "null"
    return json.dumps(value, ensure_ascii=False)


def is_true(value: Any) -> bool:
    return value is True or value in _TRUE or value == "yes"


def as_dict(value: Any) -> dict[str, Any]:
    """Files break their own formats, so what is not of the expected type counts as empty."""
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    if isinstance(value, Bare) and value in _NULL:
        return ""
    return value if isinstance(value, str) else ""
