"""Pages as pictures."""

import math
from contextlib import closing

from pypdfium2 import PdfiumError

from webken.extract.images import encode
from webken.extract.pdf.opening import open_pdf
from webken.model.errors import Error
from webken.model.page_ranges import MOST_PICTURES, select_pages
from webken.model.receipts import PagePicturesReceipt
from webken.model.result import LONGEST_SIDE, Image

_OCR_DOTS_PER_POINT = 300 / 72
_OCR_MAX_PIXELS = 12_000_000
_DOTS_PER_POINT = 150 / 72


def picture_for_ocr(data: bytes, password: str | None, number: int) -> bytes:
    """A PGM image."""
    with open_pdf(data, password) as pdf, closing(pdf.document[number - 1]) as page:
        pdf.pages_read += 1
        width, height = page.get_size()
        bitmap = page.render(min(_OCR_DOTS_PER_POINT, math.sqrt(_OCR_MAX_PIXELS / (width * height))), grayscale=True)
        return b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)


def pictures_for_model(data: bytes, password: str | None, pages: str | None) -> tuple[list[Image], PagePicturesReceipt]:
    """The first few of these pages."""
    with open_pdf(data, password) as pdf:
        wanted = select_pages(pages, pdf.facts.page_count)
        pictures = []
        for number in wanted[:MOST_PICTURES]:
            try:
                page = pdf.document[number - 1]
            except PdfiumError:
                raise Error("damaged_document", f"Page {number} is damaged.", "Ask for other pages.") from None
            with closing(page):
                pdf.pages_read += 1
                scale = min(_DOTS_PER_POINT, (LONGEST_SIDE - 1) / max(page.get_size()))
                pictures.append(encode(page.render(scale).to_pil()))
        shown, rest = wanted[:MOST_PICTURES], wanted[MOST_PICTURES:]
        return pictures, PagePicturesReceipt(page_count=pdf.facts.page_count, shown=shown, rest=rest)
