"""The zip of XML parts that an Office or OpenDocument file is.

Names lose their namespaces as they are read, so one reader serves the strict and the transitional form of a format.
Only attributes that refer to another part keep a prefix: `r:id`.
"""

import posixpath
from collections import Counter
from collections.abc import Container, Iterator
from functools import cached_property, lru_cache
from io import BytesIO
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, iterparse, parse
from zipfile import ZipFile

from webken.model.errors import Error
from webken.model.receipts import OfficeItem

MAX_UNPACKED_BYTES = 256 * 2**20
# A part that is read whole takes about fifteen times its size in memory. Sheets are read row by row.
MAX_PART_BYTES = 64 * 2**20

NOTHING = Element("")
"""Stands for a missing element: it has no attributes and no children."""

_USUAL_MAIN_PARTS = ("word/document.xml", "xl/workbook.xml", "ppt/presentation.xml")
_EMOJI_EXTENSION = "w16se"


class Link(NamedTuple):
    kind: str
    target: str
    """A part's name, or an address."""


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = ZipFile(BytesIO(data))
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self._archive.infolist()}
        self.counts: Counter[OfficeItem] = Counter()
        """What the readers met, for the receipt."""
        # zipfile never unpacks more than an entry declares.
        _check_size("This document", sum(entry.file_size for entry in self._archive.infolist()), MAX_UNPACKED_BYTES)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def open(self, name: str) -> IO[bytes]:
        if name not in self:
            raise damaged()
        return self._archive.open(self._entries[name.lower()])

    def main_part(self) -> str | None:
        declared = [link.target for link in self.links_of("").values() if link.kind == "officeDocument"]
        return next((name for name in (*declared, *_USUAL_MAIN_PARTS) if name in self), None)

    def part(self, name: str) -> "Part":
        return Part(self, name)

    def read(self, name: str) -> Element:
        with self.open(name) as file:
            _check_size("A part of this document", self._entries[name.lower()].file_size, MAX_PART_BYTES)
            return simplify(parse(file).getroot())

    def stream(self, name: str, tags: Container[str]) -> Iterator[tuple[str, Element]]:
        """These elements as each ends, not yet simplified. Each is emptied once the next is asked for."""
        with self.open(name) as file:
            for _, element in iterparse(file):
                if (tag := local_name(element.tag)) in tags:
                    yield tag, element
                    element.clear()

    def links_of(self, name: str) -> dict[str, Link]:
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        links = {}
        for link in self.read(listing) if listing in self else NOTHING:
            target = link.get("Target", "")
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, target.replace("\\", "/"))).lstrip("/")
                target = target if target in self else unquote(target)
            links[link.get("Id", "")] = Link(link.get("Type", "").rpartition("/")[2], target)
        return links


class Part:
    def __init__(self, package: Package, name: str) -> None:
        self.package, self.name, self.counts = package, name, package.counts

    @cached_property
    def root(self) -> Element:
        return self.package.read(self.name)

    @cached_property
    def links(self) -> dict[str, Link]:
        return self.package.links_of(self.name)

    def address(self, link_id: str | None) -> str:
        link = self.links.get(link_id or "")
        return link.target if link and link.kind == "hyperlink" else ""

    def follow(self, link_id: str | None) -> "Part | None":
        link = self.links.get(link_id or "")
        return Part(self.package, link.target) if link and link.target in self.package else None

    def related(self, kind: str) -> list["Part"]:
        return [part for name, link in self.links.items() if link.kind == kind and (part := self.follow(name))]

    def related_root(self, kind: str) -> Element:
        return next((part.root for part in self.related(kind)), NOTHING)


def simplify(root: Element) -> Element:
    """Drop the namespaces, and keep one form of what is stored twice, for newer and older programs."""
    for element in root.iter():
        element.tag = local_name(element.tag)
        if element.attrib:
            element.attrib = {_attribute_name(name): value for name, value in element.attrib.items()}
        if element.tag == "AlternateContent":
            element[:] = [form for form in element if form.get("Requires") != _EMOJI_EXTENSION and len(form)][:1]
    return root


@lru_cache(1024)
def local_name(name: str) -> str:
    return name.rpartition("}")[2]


@lru_cache(1024)
def _attribute_name(name: str) -> str:
    return f"r:{local_name(name)}" if "/relationships}" in name else local_name(name)


def child(element: Element, path: str) -> Element:
    found = element.find(path)
    return NOTHING if found is None else found


def value_of(element: Element, path: str, default: str = "") -> str:
    return child(element, path).get("val", default)


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def to_int(value: str | None, default: int = 0) -> int:
    try:
        return int(value or "")
    except ValueError:
        return default


def _check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise too_large(f"{what} unpacks to {size // 2**20:,} MB; the limit is {limit // 2**20} MB.")


def too_large(message: str) -> Error:
    return Error("too_large", message, "Export the part that you need.")


def damaged() -> Error:
    return Error("damaged_document", "The document is damaged or incomplete.", "Download or export it again.")


def encrypted() -> Error:
    message = "This document is encrypted, and webken can only decrypt PDFs."
    return Error("encrypted_document", message, "Save a copy without the password.")
