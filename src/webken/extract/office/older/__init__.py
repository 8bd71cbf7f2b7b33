"""doc, xls, xlsb, ppt and RTF. anydoc gives their text, and the files here add what would change its meaning."""

import re
import struct
from collections import Counter
from io import BytesIO

import anydoc
from olefile import OleFileIO

from webken.extract.office import COMPOUND_FILE
from webken.extract.office.blocks import write_blocks
from webken.extract.office.older.doc import read_doc
from webken.extract.office.older.marks import Marks, put_marks
from webken.extract.office.older.ppt import read_ppt
from webken.extract.office.package import damaged, encrypted, too_large
from webken.model.document import Document
from webken.model.receipts import OfficeItem, OfficeReceipt

# In RTF: the control word for a superscript and any others of its run, where a number follows.
_RAISED_NUMBER = re.compile(
    rb"(\\super\b(?:\s*+\\(?!nosupersub|plain|par\b|u\d)[a-z]++(?:-?\d++)?){0,40}+)\s*+(?=[-+]?\d|\\u8722|\\'96)"
)


def read_older_format(data: bytes, *, raw: bool) -> Document:
    counts: Counter[OfficeItem] = Counter()
    is_compound = data.startswith(COMPOUND_FILE)
    if is_compound and _has_stream(data, "EncryptedPackage"):
        raise encrypted()
    if is_compound and not any(_has_stream(data, name) for name in ("WordDocument", "PowerPoint Document")):
        from webken.extract.office.older.xls import read_xls

        if (blocks := read_xls(data, counts, raw=raw)) is not None:
            markdown, anchors = write_blocks(blocks)
            receipt = OfficeReceipt(counts=dict(+counts), not_read=["pictures", "charts", "headers"])
            return Document(markdown=markdown, anchors=anchors, receipt=receipt)
    if data.startswith(b"{\\rtf"):
        data = _RAISED_NUMBER.sub(rb"\1 ^", data)
    markdown = _plain_markdown(data)
    if not is_compound or (marks := _read_marks(data)) is None:
        return Document(markdown=markdown, receipt=OfficeReceipt(counts={}, not_read=["pictures", "comments", "marks"]))
    markdown = put_marks(markdown, marks, counts)
    receipt = OfficeReceipt(counts=dict(+counts), not_read=["pictures", "equations", "headers"])
    return Document(markdown=markdown, receipt=receipt)


def _has_stream(data: bytes, name: str) -> bool:
    """At the top: a workbook may have a Word document inside it."""
    try:
        return bool(OleFileIO(BytesIO(data)).exists(name))
    except (OSError, ValueError, IndexError, struct.error):
        return False


def _read_marks(data: bytes) -> Marks | None:
    """None for a version or a fault that only anydoc gets past."""
    try:
        file = OleFileIO(BytesIO(data))
        return read_doc(file) if file.exists("WordDocument") else read_ppt(file)
    except (OSError, ValueError, IndexError, struct.error):
        return None


def _plain_markdown(data: bytes) -> str:
    try:
        # Any other value of `ocr` uploads the file.
        return anydoc.to_markdown_bytes(data, ocr="reject")
    except anydoc.EncryptedError:
        raise encrypted() from None
    except anydoc.ResourceLimitError as error:
        raise too_large(f"This document is too large to read safely once unpacked ({error.limit}).") from None
    except (anydoc.ConvertError, ValueError, RuntimeError):
        raise damaged() from None
