"""Bytes to text, by the rules that browsers use."""

from w3lib.encoding import html_to_unicode


def decode(data: bytes, content_type: str | None = None) -> str:
    return html_to_unicode(content_type, data)[1]
