"""Which reader takes a file, and the errors that say why none can."""

import re
import zlib
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from msgspec import structs

from webken.extract.fonts import UNKNOWN_SYMBOL
from webken.extract.office import ZIP_SIGNATURE
from webken.extract.office.blocks import Block, write_blocks
from webken.extract.office.docx import read_docx
from webken.extract.office.odf import read_odf
from webken.extract.office.package import Package, damaged
from webken.extract.office.pptx import read_pptx
from webken.extract.office.xlsx import read_xlsx
from webken.model.document import Anchor, Document
from webken.model.errors import Error
from webken.model.receipts import OfficeReceipt

_EPUB_CONTAINER = "META-INF/container.xml"
_TITLE = re.compile(r"\A(?:\[Page header: .*\]\n+)*(?:# |## Slide 1: )(.+)")


def read_any(data: bytes, url: str | None, *, raw: bool) -> Document:
    try:
        document = _convert_package(Package(data), raw=raw) if data.startswith(ZIP_SIGNATURE) else None
    except (BadZipFile, ParseError, ValueError, RuntimeError, EOFError, zlib.error):
        raise damaged() from None
    if document is None:
        from webken.extract.office.older import read_older_format

        document = read_older_format(data, raw=raw)
    if not document.markdown.strip() and not (isinstance(document.receipt, OfficeReceipt) and document.receipt.counts):
        remedy = "If it holds pictures of text, export it as a PDF."
        raise Error("empty_document", "The document holds no text.", remedy)
    heading = _TITLE.match(document.markdown)
    return structs.replace(document, kind="office", url=url, title=document.title or (heading and heading[1]))


def _convert_package(package: Package, *, raw: bool) -> Document | None:
    title, anchors = None, list[Anchor]()
    if _EPUB_CONTAINER in package:
        from webken.extract.office.epub import read_epub

        markdown, title = read_epub(package, _EPUB_CONTAINER)
    elif (blocks := _read_package(package, raw=raw)) is None:
        return None
    else:
        markdown, anchors = write_blocks(blocks)
    # Codes of a symbol font that the file did not name, which would be invisible.
    markdown = re.sub("[\uf020-\uf0ff]", UNKNOWN_SYMBOL, markdown)
    package.counts["unknown symbols"] += markdown.count(UNKNOWN_SYMBOL)
    return Document(
        markdown=markdown, title=title, anchors=anchors, receipt=OfficeReceipt(counts=dict(+package.counts))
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
