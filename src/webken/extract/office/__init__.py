"""Word, Excel, PowerPoint, OpenDocument, RTF and EPUB files as Markdown. Each reader is imported on first use."""

import re
import zlib
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from webken.model.document import Document

ZIP_SIGNATURE = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_COMPOUND_STREAMS = ("WordDocument", "Workbook", "Book\0", "BOOK\0", "PowerPoint Document", "EncryptedPackage")
# Some programs write a backslash for the slash.
_PARTS = re.compile(r"(word.document\d?|xl.workbook|ppt.presentation|META-INF/container)\.(xml|bin)")
_FIRST_ENTRY = re.compile(
    rb"mimetype.{0,40}application/(epub|vnd\.oasis\.opendocument\.(text|spreadsheet|presentation))", re.DOTALL
)
_OFFICE_ENTRIES = (b"[Content_Types].xml", b"_rels/", b"docProps/", b"word/", b"xl/", b"ppt/")
_FIRST_NAME = 30
_LINKS = "_rels/.rels"
_LONGEST_LINKS = 10_000


def is_office(data: bytes) -> bool:
    if data.startswith(COMPOUND_FILE):
        return any(name.encode("utf-16-le") in data for name in _COMPOUND_STREAMS)
    if not data.startswith(ZIP_SIGNATURE):
        return data.startswith(b"{\\rtf")
    if _FIRST_ENTRY.match(data, _FIRST_NAME):
        return True
    try:
        archive = ZipFile(BytesIO(data))
        names = set(archive.namelist())
        if any(map(_PARTS.fullmatch, names)) or {"mimetype", "content.xml"} <= names:
            return True
        if _LINKS not in names:
            return False
        # The main part may have any name. NuGet's packages have these links too, but none to a document.
        with archive.open(_LINKS) as links:
            return b'/officeDocument"' in links.read(_LONGEST_LINKS)
    except (BadZipFile, ValueError, RuntimeError, EOFError, zlib.error):
        # One that was cut short still starts like one, and its reader should be told that it is damaged.
        return data.startswith(_OFFICE_ENTRIES, _FIRST_NAME)


def convert_office(data: bytes, *, url: str | None = None, raw: bool = False) -> Document:
    """`raw` adds a workbook's hidden sheets, rows and columns, and gives its numbers unrounded."""
    from webken.extract.office.formats import read_any

    return read_any(data, url, raw=raw)
