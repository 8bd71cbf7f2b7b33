"""Bytes to text, and text to JSON."""

import json
import re
from typing import Any, TypeVar

import msgspec
from w3lib.encoding import html_to_unicode, http_content_type_encoding, read_bom, to_unicode

T = TypeVar("T")
_ESCAPE = re.compile(r"\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F]\w\w)")


def decode(data: bytes, content_type: str | None = None) -> str:
    """By the byte order mark or the stated charset, and otherwise as UTF-8. A bad byte becomes U+FFFD."""
    encoding, mark = read_bom(data)
    return to_unicode(data.removeprefix(mark or b""), encoding or http_content_type_encoding(content_type) or "utf-8")


def decode_html(data: bytes, content_type: str | None = None) -> str:
    """As a browser does, which also heeds a meta tag."""
    # w3lib 2.6 panics on bytes that end in "<meta", as the head of one page in a thousand does.
    end = -1 if data[-5:].lower() == b"<meta" else len(data)
    return html_to_unicode(content_type, data[:end])[1] + data[end:].decode()


def load_json(text: str) -> Any:
    """Raises ValueError. Half of an emoji, which scripts leave where they cut text, becomes U+FFFD."""
    if "\\ud" in text or "\\uD" in text:
        text = _ESCAPE.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None


def parse_json(text: str, shape: type[T]) -> T:
    return msgspec.convert(load_json(text), shape)
