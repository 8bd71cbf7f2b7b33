"""What lies on top of a page and outside its text layer: web links, and what was typed into a form."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.pdf.layer import Box
from webken.extract.pdf.lines import Line
from webken.extract.pdf.source import read_string

_MAX_ANNOTATIONS = 1_000
_LINK_OVERLAP = 0.4  # Of the narrower of a word and a link's area.
_WEB = (b"http://", b"https://", b"mailto:")


def mark_links(page: pdfium.PdfPage, lines: list[Line], place: Callable[[float, float, float, float], Box]) -> None:
    position, link, area = ctypes.c_int(), api.FPDF_LINK(), api.FS_RECTF()
    target = ctypes.create_string_buffer(2048)
    while position.value < _MAX_ANNOTATIONS and api.FPDFLink_Enumerate(page, position, link):
        length = api.FPDFAction_GetURIPath(page.pdf, api.FPDFLink_GetAction(link), target, len(target))
        if not 0 < length <= len(target) or not target.value.startswith(_WEB):
            continue
        api.FPDFLink_GetAnnotRect(link, area)
        (left, right), (bottom, top) = sorted((area.left, area.right)), sorted((area.bottom, area.top))
        left, top, right, bottom = place(left, bottom, right, top)
        for line in lines:
            if top < line.middle < bottom:
                line.linked = True
                for word in line.words:
                    shared = min(word.right, right) - max(word.left, left)
                    if shared > _LINK_OVERLAP * min(word.right - word.left, right - left):
                        word.link = target.value.decode(errors="replace")


def filled_fields(page: pdfium.PdfPage) -> list[str]:
    """A `name: value` line for each form field that has a value, and the text of each typed note."""
    found = []
    for index in range(min(api.FPDFPage_GetAnnotCount(page), _MAX_ANNOTATIONS)):
        with _annotation(page, index) as annotation:
            kind = api.FPDFAnnot_GetSubtype(annotation)
            if kind == api.FPDF_ANNOT_WIDGET and page.formenv:
                found.append(_field(page.formenv, annotation))
            elif kind in (api.FPDF_ANNOT_FREETEXT, api.FPDF_ANNOT_TEXT):
                note = read_string(api.FPDFAnnot_GetStringValue, annotation, b"Contents")
                found.append(note and f"Note: {note}")
    return list(dict.fromkeys(filter(None, found)))


@contextmanager
def _annotation(page: pdfium.PdfPage, index: int) -> Iterator[Any]:
    annotation = api.FPDFPage_GetAnnot(page, index)
    try:
        yield annotation
    finally:
        api.FPDFPage_CloseAnnot(annotation)


def _field(form: Any, widget: Any) -> str:
    value = read_string(api.FPDFAnnot_GetFormFieldValue, form, widget)
    if value in ("", "Off") or api.FPDFAnnot_GetFormFieldFlags(form, widget) & api.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    label = read_string(api.FPDFAnnot_GetFormFieldAlternateName, form, widget)
    return f"{label or read_string(api.FPDFAnnot_GetFormFieldName, form, widget)}: {value}"
