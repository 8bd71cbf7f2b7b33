"""Bytes to text, and text to JSON."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import msgspec
from w3lib.encoding import (
    html_body_declared_encoding,
    html_to_unicode,
    http_content_type_encoding,
    read_bom,
    to_unicode,
)

from webken.model.receipts import Undecoded

T = TypeVar("T")
_ESCAPE = re.compile(r"\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F]\w\w)")


class Decoded(NamedTuple):
    text: str
    undecoded: Undecoded | None


def decode(data: bytes, content_type: str | None = None) -> str:
    return read_text(data, content_type).text


def decode_html(data: bytes, content_type: str | None = None) -> str:
    return read_html(data, content_type).text


def read_text(data: bytes, content_type: str | None = None) -> Decoded:
    """By the byte order mark, the stated charset or an XML declaration, else as UTF-8. A bad byte becomes U+FFFD."""
    marked, mark = read_bom(data)
    encoding = marked or http_content_type_encoding(content_type) or _declared_by_xml(data) or "utf-8"
    return _counted(data, to_unicode(data.removeprefix(mark or b""), encoding), encoding)


def _declared_by_xml(data: bytes) -> str | None:
    declaration = re.match(rb"<\?xml[^>]{0,200}>", data)
    return html_body_declared_encoding(declaration[0]) if declaration else None


def read_html(data: bytes, content_type: str | None = None) -> Decoded:
    """As a browser does, which also heeds a meta tag."""
    # w3lib 2.6 panics on bytes that end in "<meta", as the head of one page in a thousand does.
    end = -1 if data[-5:].lower() == b"<meta" else len(data)
    encoding, text = html_to_unicode(content_type, data[:end])
    return _counted(data, text + data[end:].decode(), encoding)


def _counted(data: bytes, text: str, encoding: str) -> Decoded:
    replaced = text.count("\ufffd") if "\ufffd" in text else 0
    if replaced:
        # A text may hold the replacement character itself, if its encoding has one.
        with suppress(UnicodeError, LookupError):
            replaced -= data.count("\ufffd".encode(encoding))
    return Decoded(text, Undecoded(replaced, encoding) if replaced > 0 else None)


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
