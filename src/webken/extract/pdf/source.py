"""Opening a PDF, and the errors that say why one cannot be opened."""

import ctypes
import math
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.pdf.pages import Facts
from webken.model.errors import Error
from webken.model.text import printable

# PDFium is not safe for threads, even on different documents.
_ONE_AT_A_TIME = threading.Lock()
_DOTS_PER_POINT = 300 / 72
_MAX_PIXELS = 12_000_000


@contextmanager
def open_pdf(data: bytes, password: str | None) -> Iterator[tuple[pdfium.PdfDocument, Facts]]:
    with _ONE_AT_A_TIME, closing(_load(data, password)) as pdf:
        pdf.init_forms()
        title, author = (_metadata(pdf, key) for key in ("Title", "Author"))
        date = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", _metadata(pdf, "CreationDate") or "")
        yield pdf, Facts(len(pdf), title, author, date and "-".join(date.groups()))


def _load(data: bytes, password: str | None) -> pdfium.PdfDocument:
    if not data:
        raise Error("empty_document", "The PDF is empty: it has 0 bytes.", "Download or export it again.")
    try:
        return pdfium.PdfDocument(data, password)
    except pdfium.PdfiumError as error:
        if error.err_code == api.FPDF_ERR_PASSWORD:
            how = "The user can give it with `webken fetch --password`, or `password=` in Python."
            if password:
                raise Error("wrong_password", "That password does not open this PDF.", how) from None
            raise Error("password_needed", "This PDF is encrypted, and a password is needed.", how) from None
        if error.err_code == api.FPDF_ERR_SECURITY:
            message = "This PDF is encrypted with a certificate or with DRM, which webken cannot open."
            raise Error("encrypted_document", message, "Get a copy without that protection.") from None
        message = "The PDF is damaged or incomplete, or has no pages."
        raise Error("damaged_document", message, "Download or export it again.") from None


def _metadata(pdf: pdfium.PdfDocument, key: str) -> str | None:
    return read_string(api.FPDF_GetMetaText, pdf, key.encode()) or None


def read_string(getter: Callable[..., int], *arguments: object) -> str:
    """On one line. pypdfium2's own wrappers raise on the broken UTF-16 that PDFs do hold."""
    length = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    getter(*arguments, buffer, length)
    return " ".join(printable(bytes(buffer).decode("utf-16-le", "replace").replace("\r", " ")).split())


def picture(page: pdfium.PdfPage) -> bytes:
    width, height = page.get_size()
    bitmap = page.render(min(_DOTS_PER_POINT, math.sqrt(_MAX_PIXELS / (width * height))), grayscale=True)
    return b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)
