"""Opening a PDF, or saying why it cannot be. The last long one stays open, since it is slow to find a late page."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.pdf.bookmarks import Bookmarks
from webken.extract.pdf.pages import Facts
from webken.extract.pdf.strings import read_string
from webken.model.errors import Error

_LONG_PDF = 100
_PAGES_BEFORE_REOPENING = 300  # PDFium keeps all that it has parsed.

# PDFium is not safe for threads, even on different documents.
_ONE_AT_A_TIME = threading.Lock()


class OpenPdf:
    def __init__(self, data: bytes, password: str | None) -> None:
        self.data, self.password = data, password
        self.document = _load(data, password)
        self.document.init_forms()
        self.bookmarks = Bookmarks(self.document)
        self.pages_read = 0
        title, author = (self._metadata(key) for key in ("Title", "Author"))
        date = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", self._metadata("CreationDate") or "")
        self.facts = Facts(len(self.document), title, author, date and "-".join(date.groups()))

    def _metadata(self, key: str) -> str | None:
        return read_string(api.FPDF_GetMetaText, self.document, key.encode()) or None


_kept: OpenPdf | None = None


@contextmanager
def open_pdf(data: bytes, password: str | None) -> Iterator[OpenPdf]:
    global _kept
    with _ONE_AT_A_TIME:
        pdf, _kept = _kept, None
        if pdf and (pdf.password != password or pdf.data != data):
            pdf.document.close()
            pdf = None
        pdf = pdf or OpenPdf(data, password)
        try:
            yield pdf
        finally:
            if pdf.facts.page_count > _LONG_PDF and pdf.pages_read < _PAGES_BEFORE_REOPENING and not password:
                _kept = pdf
            else:
                pdf.document.close()


def _load(data: bytes, password: str | None) -> pdfium.PdfDocument:
    if not data:
        raise Error("empty_document", "The PDF is empty: it has 0 bytes.", "Download or export it again.")
    try:
        # PDFium looks for the header only in the first kilobyte.
        return pdfium.PdfDocument(data[max(data.find(b"%PDF-"), 0) :], password)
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
