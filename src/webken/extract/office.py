"""Word, Excel, PowerPoint, OpenDocument, RTF and EPUB files as Markdown."""

import re
import zlib
from collections import Counter
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from webken.model.document import Document
from webken.model.errors import Error
from webken.model.receipts import OfficeReceipt

MAX_UNPACKED_BYTES = 256 * 2**20

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_COMPOUND_STREAMS = ("WordDocument", "Workbook", "PowerPoint Document", "EncryptedPackage")
_PARTS = re.compile(r"(word/document\d?|xl/workbook|ppt/presentation|META-INF/container)\.(xml|bin)")
_FIRST_ENTRY = re.compile(
    rb"mimetype.{0,40}application/(epub|vnd\.oasis\.opendocument\.(text|spreadsheet|presentation))", re.DOTALL
)
_OFFICE_ENTRIES = (b"[Content_Types].xml", b"_rels/", b"docProps/", b"word/", b"xl/", b"ppt/")
_FIRST_NAME = 30
_WORKBOOK_PART = re.compile(r"xl/(workbook|(worksheets/)?sheet[^/]*)\.xml")
_UNSEEN = {
    "hidden sheets": re.compile(rb'<sheet [^<>]*state="(?:veryH|h)idden"'),
    "hidden rows": re.compile(rb'<row [^<>]*hidden="(?:1|true)"'),
    "hidden column ranges": re.compile(rb'<col [^<>]*hidden="(?:1|true)"'),
    "formulas saved without a value": re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>"),
}
_TITLE = re.compile(r"\A\s*# (.+)")


def is_office(data: bytes) -> bool:
    if data.startswith(_COMPOUND_FILE):
        return any(name.encode("utf-16-le") in data for name in _COMPOUND_STREAMS)
    if not data.startswith(_ZIP):
        return data.startswith(b"{\\rtf")
    if _FIRST_ENTRY.match(data, _FIRST_NAME):
        return True
    try:
        return any(map(_PARTS.fullmatch, ZipFile(BytesIO(data)).namelist()))
    except (BadZipFile, ValueError, NotImplementedError):
        # One that was cut short still starts like one, and its reader should be told that it is damaged.
        return data.startswith(_OFFICE_ENTRIES, _FIRST_NAME)


def convert_office(data: bytes, *, url: str | None = None) -> Document:
    import anydoc

    unseen = {}
    try:
        if data.startswith(_ZIP):
            _check_size(data)
            unseen = _unseen_in_workbook(data)
        # Any other value of `ocr` uploads the file.
        markdown = anydoc.to_markdown_bytes(data, ocr="reject")
    except anydoc.EncryptedError:
        message = "This document is encrypted, and webken can only decrypt PDFs."
        raise Error("encrypted_document", message, "Save a copy without the password.") from None
    except anydoc.ResourceLimitError as error:
        message = f"This document is too large to read safely once unpacked ({error.limit})."
        raise Error("too_large", message, "Export the part that you need.") from None
    except (anydoc.ConvertError, BadZipFile, ValueError, RuntimeError, EOFError, zlib.error):
        message = "The document is damaged or incomplete."
        raise Error("damaged_document", message, "Download or export it again.") from None
    if not markdown.strip():
        raise Error(
            "empty_document", "The document holds no text.", "If it holds pictures of text, export it as a PDF."
        )
    title = _TITLE.match(markdown)
    receipt = OfficeReceipt(unseen=unseen)
    return Document(markdown=markdown, kind="office", url=url, title=title and title[1], receipt=receipt)


def _unseen_in_workbook(data: bytes) -> dict[str, int]:
    """anydoc gives what Excel shows, and a saved filter hides rows that a total still counts."""
    archive = ZipFile(BytesIO(data))
    counts: Counter[str] = Counter()
    for name in filter(_WORKBOOK_PART.fullmatch, archive.namelist()):
        xml = archive.read(name)
        counts.update({kind: len(pattern.findall(xml)) for kind, pattern in _UNSEEN.items()})
    return {kind: count for kind, count in counts.items() if count}


def _check_size(data: bytes) -> None:
    """By the sizes that the archive declares. One that lies about them meets anydoc's own limits."""
    size = sum(entry.file_size for entry in ZipFile(BytesIO(data)).infolist())
    if size > MAX_UNPACKED_BYTES:
        message = f"This document unpacks to {size // 2**20:,} MB; the limit is {MAX_UNPACKED_BYTES // 2**20} MB."
        raise Error("too_large", message, "Export the part that you need.")
