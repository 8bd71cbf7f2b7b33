"""Reading the files in which a site lists its pages: `llms.txt`, `objects.inv`, sitemaps and their like."""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from html import unescape
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from webken.libraries.site.scope import Link, page_key
from webken.reading.docsify import Docsify

_MOST_BYTES = 30 * 2**20
_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]{0,200})\]\(<?([^()<>\s]+)[^()\n]{0,200}\)(?:: ([^\[\n]{0,300}))?")
_FENCE = re.compile(r"[ \t>]*(`{3,}|~{3,})")
_INLINE_EXAMPLE = re.compile(r"`!?\[[^`]{0,400}\)`")
_LOCATION = re.compile(r"<loc>\s*(?:<!\[CDATA\[)?([^<\s\]]+)")
_OBJECT = re.compile(r"^(.{1,200}?) (\w+:[\w:-]+) -?\d+ (\S*) (.*)$", re.MULTILINE)
_INVENTORY_HEADER = b"# Sphinx inventory version 2"
_INVENTORY_VERSION = re.compile(rb"\n# Version: (v?\d[\w.+-]{0,40})\n")
_HTML = re.compile(r"\s*<(?:!doctype|html)", re.IGNORECASE)
_SECTION = re.compile(r"^(?=#{1,3} \S|---\nurl: )", re.MULTILINE)
_STATED_ADDRESS = re.compile(r"^(?:source|url): *<?((?:https?://|/)[^\s>]+)", re.IGNORECASE | re.MULTILINE)
_MOST_NAMESAKES = 3


class _Story(msgspec.Struct):
    id: str
    title: str = ""
    name: str = ""
    type: str = "story"


class _Stories(msgspec.Struct):
    entries: dict[str, _Story] = {}
    stories: dict[str, _Story] = {}
    """Before Storybook 7."""


class Symbol(NamedTuple):
    name: str
    page: str
    anchor: str


class Listing(NamedTuple):
    """What one file says. Its addresses are as it writes them."""

    links: Sequence[Link]
    symbols: Sequence[Symbol] = ()
    version: str | None = None
    sitemaps: Sequence[str] = ()
    """The further ones that a sitemap is an index of."""


def markdown_links(text: str) -> list[Link]:
    return [Link(target, f"{words} {about}") for words, target, about in _MARKDOWN_LINK.findall(_without_code(text))]


def _without_code(markdown: str) -> str:
    """A link in an example leads nowhere."""
    lines, fence = [], ""
    for line in markdown.splitlines():
        marks = _FENCE.match(line)
        if marks and (not fence or marks[1].startswith(fence)):
            fence = "" if fence else marks[1]
        elif not fence:
            lines.append(_INLINE_EXAMPLE.sub("", line))
    return "\n".join(lines)


def read_markdown_list(body: bytes) -> Listing:
    """An `llms.txt`, or a sidebar file. An app's shell answers every path with its HTML."""
    text = body.decode(errors="replace")
    return Listing([] if _HTML.match(text) else markdown_links(text))


def docsify_links(site: Docsify, links: Sequence[Link], page: str) -> list[Link]:
    return [Link(url, link.hint) for link in links if (url := site.linked_page(link.url, page))]


def read_sitemap(body: bytes) -> Listing:
    text = (inflate(body) if body.startswith(b"\x1f\x8b") else body).decode(errors="replace")
    locations = [unescape(location) for location in _LOCATION.findall(text)]
    return Listing([], sitemaps=locations) if "<sitemapindex" in text else Listing(list(map(Link, locations)))


def read_inventory(body: bytes) -> Listing:
    if not body.startswith(_INVENTORY_HEADER):
        return Listing([])
    links, symbols = [], []
    for name, role, address, shown in _OBJECT.findall(inflate(body.split(b"\n", 4)[-1]).decode(errors="replace")):
        page, _, anchor = (address[:-1] + name if address.endswith("$") else address).partition("#")
        links.append(Link(page, name if shown == "-" else shown))
        if role not in ("std:doc", "std:label", "std:term", "std:token"):
            symbols.append(Symbol(name, page, anchor))
    stated = _INVENTORY_VERSION.search(body[:500])
    # Generators write 0.0.0 when they are told no version.
    return Listing(links, symbols, stated[1].decode() if stated and stated[1].strip(b"v0.") else None)


def read_stories(body: bytes) -> Listing:
    """Storybook's `index.json`: its docs pages, and the first story of each component that has none."""
    try:
        index = msgspec.json.decode(body, type=_Stories)
    except msgspec.DecodeError:
        return Listing([])
    entries = [*index.entries.values(), *index.stories.values()]
    documented = {entry.title for entry in entries if entry.type == "docs"}
    links = []
    for entry in entries:
        if entry.type == "docs" or entry.title not in documented:
            documented.add(entry.title)
            links.append(Link(f"?path=/{entry.type}/{quote(entry.id)}", f"{entry.title} {entry.name}"))
    return Listing(links)


def read_dump(body: bytes, pages: Sequence[Link]) -> Listing:
    """An `llms-full.txt` is never quoted, but says which page holds what. Few give addresses, so titles must do."""
    by_title: defaultdict[str, set[str]] = defaultdict(set)
    for page in pages:
        for title in (page.hint, page_key(page.url).rpartition("/")[2].removesuffix(".html")):
            by_title[_letters(title)].add(page.url)
    links, addresses = [], list[str]()
    for section in _SECTION.split(body.decode(errors="replace")):
        heading, _, text = section.partition("\n")
        if stated := _STATED_ADDRESS.search(section[:400]):
            addresses = [stated[1]]
        elif heading.startswith("# ") and _letters(heading):
            addresses = sorted(by_title.get(_letters(heading), ()))[:_MOST_NAMESAKES]
        links += [Link(address, heading, text) for address in addresses]
    return Listing(links)


def _letters(title: str) -> str:
    return re.sub(r"[\W_]", "", title.lower())


def inflate(data: bytes) -> bytes:
    """zlib or gzip, to a limit; nothing if it is damaged."""
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, _MOST_BYTES)
    except zlib.error:
        return b""
