"""A book's headings, put right by its table of contents.

Books often give a chapter and its sections one level, style a paragraph as a heading, or make headings of a contents
page's lines. `section` would then end too soon, or find the wrong place.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

from webken.extract.office.package import NOTHING, Package, child
from webken.passages.layout import scan

_DEEPEST = 6
_LINE = re.compile(r"^(?:(#{1,6}) )?([^\s>|].*)$", re.MULTILINE)
_LINK_TO_FILE = re.compile(r"\[.+\]\([^#:()]+(?:#[^()]*)?\)")
_LIST_ITEM = re.compile(r"[-+*] |\d+[.)] ")


@dataclass
class Entry:
    path: str
    label: str
    is_whole_file: bool
    parent: "Entry | None"
    level: int = 0
    """Of its heading, once that is found."""

    @property
    def least_level(self) -> int:
        above = self.parent
        while above and not above.level:
            above = above.parent
        return above.level + 1 if above else 1


def read_contents(package: Package, name: str, book: Element) -> list[Entry]:
    """`book` is the package document, and `name` its path."""
    for item in book.iterfind("manifest/item"):
        is_nav = "nav" in item.get("properties", "").split()
        path = locate(name, item.get("href", ""))
        if (is_nav or item.get("media-type") == "application/x-dtbncx+xml") and path in package:
            try:
                root = package.read(path)
            except ParseError:
                continue
            return list(_entries(child(root, ".//nav[@type='toc']/ol" if is_nav else "navMap"), path, None))
    return []


def locate(base: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(href.partition("#")[0])))


def with_true_headings(markdown: str, entries: list[Entry]) -> str:
    """Of one file, whose entries these are."""
    layout = scan(markdown)
    lines = [line for line in _LINE.finditer(markdown) if not layout.block_around(line.start())]
    headings = [line for line in lines if line[1]]
    if 2 * sum(bool(_LINK_TO_FILE.fullmatch(line[2])) for line in headings) > len(headings) > 2:
        return _rewritten(markdown, [(line, line[2]) for line in headings])
    listed = _find(entries, headings, [line for line in lines if not line[1] and not _LIST_ITEM.match(line[2])])
    changes, shift = [], 0
    for line in lines:
        level = len(line[1] or "")
        if entry := listed.get(line.start()):
            entry.level = max(level, entry.least_level)
            shift = entry.level - level if level else shift
        if entry or level:
            hashes = "#" * min(entry.level if entry else level + shift, _DEEPEST)
            changes.append((line, f"{hashes} {line[2]}"))
    return _rewritten(markdown, changes)


def _entries(parent: Element, base: str, above: Entry | None) -> Iterator[Entry]:
    for point in parent:
        if point.tag == "navPoint":
            label, href, inner = child(point, "navLabel"), child(point, "content").get("src", ""), point
        elif point.tag == "li":
            label, href, inner = child(point, "a"), child(point, "a").get("href", ""), child(point, "ol")
        else:
            continue
        entry = Entry(locate(base, href), "".join(label.itertext()), "#" not in href, above)
        yield entry
        if inner is not NOTHING:
            yield from _entries(inner, base, entry)


def _find(entries: list[Entry], headings: list[re.Match[str]], paragraphs: list[re.Match[str]]) -> dict[int, Entry]:
    """Each entry by where its line starts: the next heading with its words, or else such a paragraph."""
    starts: dict[str, list[int]] = {}
    for line in (*headings, *paragraphs):
        starts.setdefault(_letters(line[2]), []).append(line.start())
    starts.pop("", None)
    found: dict[int, Entry] = {}
    last = -1
    for entry in entries:
        # A chapter's heading may have other words than its entry: "Chapter 3. Tools" for "3. Tools".
        first = [line.start() for line in headings[:1] if entry.is_whole_file]
        if later := [start for start in starts.get(_letters(entry.label), first) if start > last]:
            last = later[0]
            found[last] = entry
    return found


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _rewritten(markdown: str, changes: list[tuple[re.Match[str], str]]) -> str:
    pieces, end = [], 0
    for line, text in changes:
        pieces += [markdown[end : line.start()], text]
        end = line.end()
    return "".join(pieces) + markdown[end:]
