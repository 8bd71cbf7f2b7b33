"""Reading the files in which a site lists its pages: `llms.txt`, `objects.inv`, sitemaps and their like."""

import re
import zlib
from collections.abc import Iterator, Sequence
from html import unescape
from typing import NamedTuple
from urllib.parse import quote, unquote

import msgspec

from webken.libraries.site.scope import Link, page_key
from webken.libraries.site.variants import is_variant_folder
from webken.policy.urls import parse_url
from webken.reading.docsify import Docsify

_MOST_BYTES = 30 * 2**20
_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]{0,200})\]\(<?([^()<>\s]+)[^()\n]{0,200}\)(?:: ([^\[\n]{0,300}))?")
_FENCE = re.compile(r"[ \t>]*(`{3,}|~{3,})")
_INLINE_EXAMPLE = re.compile(r"`!?\[[^`]{0,400}\)`")
_LOCATION = re.compile(r"<loc>\s*(?:<!\[CDATA\[)?([^<\s\]]+)")
_ORIGIN = re.compile(r"^https?://[^/]+")
_OBJECT = re.compile(r"^(.{1,200}?) (\w+:[\w:-]+) -?\d+ (\S*) (.*)$", re.MULTILINE)
_INVENTORY_HEADER = b"# Sphinx inventory version 2"
_INVENTORY_VERSION = re.compile(rb"\n# Version: (v?\d[\w.+-]{0,40})\n")
_HTML = re.compile(r"\s*<(?:!doctype|html)", re.IGNORECASE)


class _Story(msgspec.Struct):
    id: str
    title: str = ""
    name: str = ""
    type: str = "story"


class _Stories(msgspec.Struct):
    entries: dict[str, _Story] = {}
    stories: dict[str, _Story] = {}
    """Before Storybook 7."""


class Release(msgspec.Struct):
    version: str
    aliases: list[str] = []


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
    return "\n".join(_INLINE_EXAMPLE.sub("", line) for line, is_code in lines_of(markdown) if not is_code)


def lines_of(markdown: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is in a fence."""
    fence = ""
    for line in markdown.splitlines():
        marks = _FENCE.match(line)
        yield line, bool(fence or marks)
        if marks and not fence:
            fence = marks[1]
        elif marks and marks[1].startswith(fence) and not line[marks.end() :].strip():
            fence = ""


def read_markdown_list(body: bytes) -> Listing:
    """An `llms.txt`, or a sidebar file. An app's shell answers every path with its HTML."""
    text = body.decode(errors="replace")
    return Listing([] if _HTML.match(text) else markdown_links(text))


def docsify_links(site: Docsify, links: Sequence[Link], page: str) -> list[Link]:
    return [Link(url, link.hint) for link in links if (url := site.linked_page(link.url, page))]


def read_sitemap(body: bytes, address: str, known_page: str) -> Listing:
    text = (inflate(body) if body.startswith(b"\x1f\x8b") else body).decode(errors="replace")
    locations = [unescape(location) for location in _LOCATION.findall(text)]
    if "<sitemapindex" in text:
        return Listing([], sitemaps=locations)
    return Listing(list(map(Link, _as_served(locations, address, known_page))))


def _as_served(locations: list[str], sitemap: str, known_page: str) -> list[str]:
    """A preview or a mirror has the published site's sitemap, which names our page at another origin or folder."""
    ours = parse_url(known_page).origin
    if any(each.startswith(f"{ours}/") for each in locations):
        return locations
    moved = [_ORIGIN.sub(ours, each) for each in locations]
    if page_key(known_page) in map(page_key, moved):
        return moved
    shortest = min(locations, key=lambda each: each.count("/"), default="")
    published, folder = shortest.rpartition("/")[0], sitemap.rpartition("/")[0]
    moved = [folder + each.removeprefix(published) for each in locations if each.startswith(f"{published}/")]
    return moved if _ORIGIN.match(published) and page_key(known_page) in map(page_key, moved) else locations


def read_inventory(body: bytes) -> Listing:
    if not body.startswith(_INVENTORY_HEADER):
        return Listing([])
    links, symbols = [], []
    for name, role, address, shown in _OBJECT.findall(inflate(body.split(b"\n", 4)[-1]).decode(errors="replace")):
        page, _, anchor = (address[:-1] + name if address.endswith("$") else address).partition("#")
        links.append(Link(page, name if shown == "-" else shown))
        if role not in ("std:doc", "std:label", "std:term", "std:token"):
            symbols.append(Symbol(name, page, unquote(anchor)))
    stated = _INVENTORY_VERSION.search(body[:500])
    # Generators write 0.0.0 when they are told no version.
    return Listing(links, symbols, stated[1].decode() if stated and stated[1].strip(b"v0.") else None)


def read_releases(body: bytes) -> list[Release]:
    """The `versions.json` that mike keeps above the versions of an MkDocs site."""
    try:
        return [each for each in msgspec.json.decode(body, type=list[Release]) if is_variant_folder(each.version)]
    except msgspec.DecodeError:
        return []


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


def inflate(data: bytes) -> bytes:
    """zlib or gzip, to a limit; nothing if it is damaged."""
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, _MOST_BYTES)
    except zlib.error:
        return b""
