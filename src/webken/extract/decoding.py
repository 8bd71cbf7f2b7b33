"""Bytes to text, by the rules that browsers use."""

import json
from typing import TypeVar

import msgspec
from w3lib.encoding import html_to_unicode

T = TypeVar("T")


def decode(data: bytes, content_type: str | None = None) -> str:
    # w3lib 2.6 panics on bytes that end in "<meta", as the head of one page in a thousand does.
    end = -1 if data[-5:].lower() == b"<meta" else len(data)
    return html_to_unicode(content_type, data[:end])[1] + data[end:].decode()


def parse_json(text: str, shape: type[T]) -> T:
    """Raises ValueError. msgspec's own parser refuses half of an emoji, which services leave where they cut text."""
    try:
        return msgspec.convert(json.loads(text), shape)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
