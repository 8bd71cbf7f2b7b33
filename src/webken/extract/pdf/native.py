"""PDFium's busiest functions, taking bare addresses: ctypes passes those several times as fast as typed pointers."""

import ctypes
from array import array
from collections.abc import Callable, Sequence
from typing import Any

import pypdfium2.raw as api

from webken.extract.pdf.boxes import Box

_ADDRESS, _INT = ctypes.c_void_p, ctypes.c_int
_VALUE = 4  # Bytes.
_FOUR_VALUES = 4 * _VALUE


def _bare(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


page_object = _bare(api.FPDFPage_GetObject, _ADDRESS, _ADDRESS, _INT)
form_object = _bare(api.FPDFFormObj_GetObject, _ADDRESS, _ADDRESS, ctypes.c_ulong)
object_type = _bare(api.FPDFPageObj_GetType, _INT, _ADDRESS)
object_font = _bare(api.FPDFTextObj_GetFont, _ADDRESS, _ADDRESS)
character_object = _bare(api.FPDFText_GetTextObject, _ADDRESS, _ADDRESS, _INT)
character_code = _bare(api.FPDFText_GetUnicode, ctypes.c_uint, _ADDRESS, _INT)
is_unmapped = _bare(api.FPDFText_HasUnicodeMapError, _INT, _ADDRESS, _INT)
character_matrix = _bare(api.FPDFText_GetMatrix, _INT, _ADDRESS, _INT, _ADDRESS)
character_origin = _bare(api.FPDFText_GetCharOrigin, _INT, _ADDRESS, _INT, _ADDRESS, _ADDRESS)
character_size = _bare(api.FPDFText_GetFontSize, ctypes.c_double, _ADDRESS, _INT)
path_segment = _bare(api.FPDFPath_GetPathSegment, _ADDRESS, _ADDRESS, _INT)
segment_type = _bare(api.FPDFPathSegment_GetType, _INT, _ADDRESS)
segment_point = _bare(api.FPDFPathSegment_GetPoint, _INT, _ADDRESS, _ADDRESS, _ADDRESS)
draw_mode = _bare(api.FPDFPath_GetDrawMode, _INT, _ADDRESS, _ADDRESS, _ADDRESS)
loose_box = _bare(api.FPDFText_GetLooseCharBox, _INT, _ADDRESS, _INT, _ADDRESS)
_fill_colour = _bare(api.FPDFPageObj_GetFillColor, _INT, *[_ADDRESS] * 5)
_object_bounds = _bare(api.FPDFPageObj_GetBounds, _INT, *[_ADDRESS] * 5)


def address_of(handle: Any) -> int:
    return ctypes.addressof(handle.contents)


def as_object(address: int) -> Any:
    return ctypes.cast(address, api.FPDF_PAGEOBJECT)


def bounds_of(objects: Sequence[int]) -> list[Box]:
    """Each one's left, bottom, right and top."""
    if not objects:
        return []
    values = array("f", bytes(_FOUR_VALUES * len(objects)))
    _fill_in(_object_bounds, objects, values)
    return list(zip(values[0::4], values[1::4], values[2::4], values[3::4], strict=True))


def fill_colours(objects: Sequence[int]) -> list[tuple[int, int, int, int]]:
    """Each one's red, green, blue and opacity."""
    if not objects:
        return []
    values = array("I", bytes(_FOUR_VALUES * len(objects)))
    _fill_in(_fill_colour, objects, values)
    return list(zip(values[0::4], values[1::4], values[2::4], values[3::4], strict=True))


def _fill_in(function: Callable[..., Any], objects: Sequence[int], values: "array[Any]") -> None:
    start, _ = values.buffer_info()
    end = start + _FOUR_VALUES * len(objects)
    list(map(function, objects, *[range(start + at, end, _FOUR_VALUES) for at in range(0, _FOUR_VALUES, _VALUE)]))
