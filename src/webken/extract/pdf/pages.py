"""Pages as they are read and cached, and the Document that they make."""

from msgspec import Struct, structs

from webken.extract.fonts import UNKNOWN_SYMBOL
from webken.model.document import Anchor, Document
from webken.model.page_ranges import name_unread
from webken.model.receipts import Doubt, PageState, PdfReceipt

_NOTES: dict[PageState, str] = {
    "blank": "[This page is blank.]",
    "scanned": "[This page is a scan or a picture, with no text layer.]",
    "picture": "[This page is a picture, in which OCR found no text.]",
    "drawn": "[This page is mostly a drawing or a picture. Only its words follow, not how they are connected.]",
    "garbled": "[Text on this page is garbled or missing: its font does not say which letters it shows.]",
    "ocr": "[Read by OCR; it may hold mistakes.]",
    "damaged": "[This page is damaged and could not be read.]",
}


class PdfPage(Struct, array_like=True):
    number: int
    text: str
    state: PageState = "text"
    anchors: list[Anchor] = []
    """Its headings, at offsets into `text`."""
    margins: list[str] = []
    """The running headers and footers that were left out."""
    doubts: list[Doubt] = []
    hidden_words: int = 0
    is_recognised: bool = False
    """OCR has been tried."""


class Facts(Struct, array_like=True):
    """What is true of the whole PDF."""

    page_count: int
    title: str | None
    author: str | None
    date: str | None


def with_ocr(page: PdfPage, text: str) -> PdfPage:
    """What sound text a scan has is exact, so OCR is only worth having if it finds more."""
    addition = f"\n\n[The whole page by OCR, which may hold mistakes:]\n\n{text}" if text else ""
    if page.state == "garbled":
        return structs.replace(page, text=(page.text + addition).lstrip("\n"), is_recognised=True)
    if page.state == "scanned" and page.text and len(text) < 2 * len(page.text):
        return structs.replace(page, state="drawn")
    if page.state == "scanned" and page.anchors:
        # With a heading of its own, it is a cover or a slide on a picture.
        return structs.replace(page, text=page.text + addition, state="drawn", is_recognised=True)
    return PdfPage(page.number, text, "ocr" if text else "picture")


def assemble(facts: Facts, pages: list[PdfPage], *, url: str | None, unread: list[int], advice: str = "") -> Document:
    """`unread` are the pages that were wanted and not read; `advice` says how to read scanned ones."""
    parts, anchors, offset = [], [], 0
    for page in pages:
        head = "\n\n".join(filter(None, (f"--- Page {page.number} ---", _NOTES.get(page.state))))
        part = f"{head}\n\n{page.text}" if page.text else head
        anchors.append(Anchor(f"page={page.number}", offset, offset + len(part)))
        anchors += [Anchor(anchor.name, offset + len(head) + 2 + anchor.start) for anchor in page.anchors]
        parts.append(part)
        offset += len(part) + 2
    rest = name_unread(unread)
    markdown = "\n\n".join([*parts, f"[{rest}]"] if rest else parts) + "\n"
    return Document(
        markdown=markdown,
        kind="pdf",
        url=url,
        title=facts.title,
        author=facts.author,
        date=facts.date,
        anchors=_numbered(anchors),
        left_out="\n\n".join(dict.fromkeys(margin for page in pages for margin in page.margins)),
        receipt=PdfReceipt(
            page_count=facts.page_count,
            read={page.number: page.state for page in pages},
            unread=unread,
            trimmed=sum(len(page.margins) for page in pages),
            unknown_symbols=sum(page.text.count(UNKNOWN_SYMBOL) for page in pages),
            doubts={page.number: page.doubts for page in pages if page.doubts},
            hidden_words=sum(page.hidden_words for page in pages),
            advice=advice,
        ),
    )


def _numbered(anchors: list[Anchor]) -> list[Anchor]:
    """Headings that share a name are told apart as on GitHub: `notes`, `notes-1`."""
    seen: dict[str, int] = {}
    for index, anchor in enumerate(anchors):
        seen[anchor.name] = repeats = seen.get(anchor.name, -1) + 1
        if repeats:
            anchors[index] = Anchor(f"{anchor.name}-{repeats}", anchor.start)
    return anchors
