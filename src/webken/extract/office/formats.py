"""Which reader takes a file, and the errors that say why none can."""

import re
import zlib
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from webken.extract.fonts import UNKNOWN_SYMBOL
from webken.extract.office import ZIP_SIGNATURE
from webken.extract.office.blocks import Block, write_blocks
from webken.extract.office.docx import read_docx
from webken.extract.office.odf import read_odf
from webken.extract.office.package import Package, damaged, encrypted, too_large
from webken.extract.office.pptx import read_pptx
from webken.extract.office.xlsx import read_xlsx
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.receipts import OfficeReceipt

_TITLE = re.compile(r"\A(?:\[Page header: .*\]\n+)*(?:# |## Slide 1: )(.+)")


def read_any(data: bytes, url: str | None, *, raw: bool) -> Document:
    try:
        package = Package(data) if data.startswith(ZIP_SIGNATURE) else None
        blocks = _read_package(package, raw=raw) if package else None
    except (BadZipFile, ParseError, ValueError, RuntimeError, EOFError, zlib.error):
        raise damaged() from None
    if package and blocks is not None:
        markdown, anchors = write_blocks(blocks)
        package.counts["unknown symbols"] += markdown.count(UNKNOWN_SYMBOL)
        receipt = OfficeReceipt(counts=dict(+package.counts))
    else:
        markdown, anchors, receipt = _read_older_format(data), [], OfficeReceipt(counts={}, is_counted=False)
    if not markdown.strip() and not receipt.counts:
        remedy = "If it holds pictures of text, export it as a PDF."
        raise Error("empty_document", "The document holds no text.", remedy)
    title = _TITLE.match(markdown)
    return Document(
        markdown=markdown, kind="office", url=url, title=title and title[1], anchors=anchors, receipt=receipt
    )


def _read_package(package: Package, *, raw: bool) -> list[Block] | None:
    """None for a format that has no reader here."""
    if "content.xml" in package:
        return read_odf(package, raw=raw)
    name = package.main_part()
    if name is None or name.endswith(".bin"):
        return None
    main = package.part(name)
    match main.root.tag:
        case "document":
            return read_docx(main)
        case "workbook":
            return read_xlsx(main, raw=raw)
        case "presentation":
            return read_pptx(main)
    return None


def _read_older_format(data: bytes) -> str:
    """doc, xls, xlsb, ppt, RTF and EPUB."""
    import anydoc

    if "EncryptedPackage".encode("utf-16-le") in data and not data.startswith(ZIP_SIGNATURE):
        raise encrypted()
    try:
        # Any other value of `ocr` uploads the file.
        return anydoc.to_markdown_bytes(data, ocr="reject")
    except anydoc.EncryptedError:
        raise encrypted() from None
    except anydoc.ResourceLimitError as error:
        raise too_large(f"This document is too large to read safely once unpacked ({error.limit}).") from None
    except (anydoc.ConvertError, ValueError, RuntimeError):
        raise damaged() from None
