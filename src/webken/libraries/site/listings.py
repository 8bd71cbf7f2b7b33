"""Reading the files in which a site lists its pages: `llms.txt`, Sphinx's `objects.inv` and sitemaps."""

import re
import zlib
from html import unescape
from typing import NamedTuple

from webken.libraries.site.scope import Link

_MOST_BYTES = 30 * 2**20
_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]{0,200})\]\(<?([^()<>\s]+)[^()\n]{0,200}\)(?:: ([^\[\n]{0,300}))?")
_LOCATION = re.compile(r"<loc>\s*(?:<!\[CDATA\[)?([^<\s\]]+)")
_OBJECT = re.compile(r"^(.{1,200}?) (\w+:[\w:-]+) -?\d+ (\S*) (.*)$", re.MULTILINE)
_INVENTORY_HEADER = b"# Sphinx inventory version 2"
_INVENTORY_VERSION = re.compile(rb"\n# Version: (v?\d[\w.+-]{0,40})\n")


class Symbol(NamedTuple):
    name: str
    page: str
    anchor: str


def markdown_links(text: str) -> list[Link]:
    return [Link(target, f"{words} {about}") for words, target, about in _MARKDOWN_LINK.findall(text)]


def read_sitemap(body: bytes) -> tuple[list[Link], list[str]]:
    """Its pages, or the further sitemaps that it is an index of."""
    text = (_inflate(body) if body.startswith(b"\x1f\x8b") else body).decode(errors="replace")
    locations = [unescape(location) for location in _LOCATION.findall(text)]
    return ([], locations) if "<sitemapindex" in text else ([Link(location) for location in locations], [])


def read_inventory(body: bytes) -> tuple[list[Link], list[Symbol]]:
    """The pages, each hinted by what it defines, and the symbols. Addresses are relative to the inventory."""
    if not body.startswith(_INVENTORY_HEADER):
        return [], []
    hints: dict[str, list[str]] = {}
    symbols = []
    for name, role, address, shown in _OBJECT.findall(_inflate(body.split(b"\n", 4)[-1]).decode(errors="replace")):
        page, _, anchor = (address[:-1] + name if address.endswith("$") else address).partition("#")
        hints.setdefault(page, []).append(name if shown == "-" else shown)
        if role not in ("std:doc", "std:label", "std:term", "std:token"):
            symbols.append(Symbol(name, page, anchor))
    return [Link(page, " ".join(words)) for page, words in hints.items()], symbols


def inventory_version(body: bytes) -> str | None:
    found = _INVENTORY_VERSION.search(body[:500])
    return found[1].decode() if found else None


def _inflate(data: bytes) -> bytes:
    """zlib or gzip, to a limit; nothing if it is damaged."""
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, _MOST_BYTES)
    except zlib.error:
        return b""
