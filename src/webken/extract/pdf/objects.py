"""What a page draws, by kind. Objects are known by their addresses, which hold while the page is open."""

import ctypes
from itertools import count, repeat

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.pdf.boxes import Box
from webken.extract.pdf.native import address_of, as_object, bounds_of, form_object, object_type, page_object

IDENTITY = pdfium.PdfMatrix()


class PageObjects:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self.texts: list[int] = []
        self.text_groups: list[tuple[list[int], pdfium.PdfMatrix]] = []
        self.paths: list[tuple[list[int], pdfium.PdfMatrix]] = []
        """In groups, each with the matrix that puts it on the page."""
        self.pictures: list[Box] = []
        self.shadings: list[Box] = []
        self._contents: dict[int, list[int]] = {}
        self.count: int = api.FPDFPage_CountObjects(page)
        self._outermost = list(map(page_object, repeat(address_of(page.raw)), range(self.count)))
        self._add(self._outermost, IDENTITY)

    def order(self) -> dict[int, int]:
        """When each object is painted."""
        return dict(zip(self._unpacked(self._outermost), count()))

    def _unpacked(self, objects: list[int]) -> list[int]:
        if not self._contents:
            return objects
        forms = self._contents
        return [each for item in objects for each in (self._unpacked(forms[item]) if item in forms else (item,))]

    def _add(self, objects: list[int], outer: pdfium.PdfMatrix) -> None:
        kinds: dict[int, list[int]] = {}
        for item, kind in zip(objects, map(object_type, objects), strict=True):
            kinds.setdefault(kind, []).append(item)
        self.texts += kinds.get(api.FPDF_PAGEOBJ_TEXT, ())
        self.text_groups.append((kinds.get(api.FPDF_PAGEOBJ_TEXT, []), outer))
        self.shadings += [outer.on_rect(*box) for box in bounds_of(kinds.get(api.FPDF_PAGEOBJ_SHADING, ()))]
        self.paths.append((kinds.get(api.FPDF_PAGEOBJ_PATH, []), outer))
        self.pictures += [outer.on_rect(*box) for box in bounds_of(kinds.get(api.FPDF_PAGEOBJ_IMAGE, ()))]
        for form in kinds.get(api.FPDF_PAGEOBJ_FORM, ()):
            length = api.FPDFFormObj_CountObjects(as_object(form))
            self._contents[form] = list(map(form_object, repeat(form), range(length)))
            self._add(self._contents[form], matrix_of(as_object(form), outer))


def matrix_of(item: ctypes.c_void_p, outer: pdfium.PdfMatrix) -> pdfium.PdfMatrix:
    matrix = api.FS_MATRIX()
    api.FPDFPageObj_GetMatrix(item, matrix)
    own = pdfium.PdfMatrix.from_raw(matrix)
    return own if outer is IDENTITY else own.multiply(outer)
