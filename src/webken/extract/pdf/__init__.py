"""PDF to Markdown. PDFium is imported on first use, so that a process that only hands out jobs never loads it."""

from webken.extract.pdf.pages import Facts, PdfPage, assemble
from webken.model.document import Document
from webken.model.page_ranges import select_pages


def convert_pdf(
    data: bytes, *, url: str | None = None, raw: bool = False, pages: str | None = None, password: str | None = None
) -> Document:
    """`raw` gives the plain text layer. Scanned pages are named, and not read: OCR needs a program."""
    facts, read = read_some_pages(data, password, pages, raw=raw)
    unread = [] if pages else list(range(len(read) + 1, facts.page_count + 1))
    return assemble(facts, read, url=url, unread=unread)


def read_some_pages(
    data: bytes, password: str | None, pages: str | None, *, raw: bool, seconds: float = float("inf")
) -> tuple[Facts, list[PdfPage]]:
    """As many of these pages as there is time for, and at least one."""
    from webken.extract.pdf.opening import open_pdf
    from webken.extract.pdf.reader import read_pages

    with open_pdf(data, password) as pdf:
        numbers = select_pages(pages, pdf.facts.page_count)
        read = read_pages(pdf.document, pdf.bookmarks, numbers, raw=raw, seconds=seconds)
        pdf.pages_read += len(read)
        return pdf.facts, read


def pages_of_section(data: bytes, password: str | None, section: str) -> str | None:
    """The range of pages that holds a bookmarked section of a long PDF."""
    from webken.extract.pdf.opening import open_pdf

    with open_pdf(data, password) as pdf:
        return pdf.bookmarks.pages_of(section)
