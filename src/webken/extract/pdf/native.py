"""PDFium's busiest functions, taking bare addresses: ctypes passes those several times as fast as typed pointers."""

import ctypes
from array import array
from collections.abc import Callable, Sequence
from typing import Any

import pypdfium2.raw as api

Box = tuple[float, float, float, float]

_ADDRESS, _INT = ctypes.c_void_p, ctypes.c_int
_FLOAT_BYTES = 4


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
loose_box = _bare(api.FPDFText_GetLooseCharBox, _INT, _ADDRESS, _INT, _ADDRESS)
_object_bounds = _bare(api.FPDFPageObj_GetBounds, _INT, *[_ADDRESS] * 5)


def address_of(handle: Any) -> int:
    return ctypes.addressof(handle.contents)


def as_object(address: int) -> Any:
    return ctypes.cast(address, api.FPDF_PAGEOBJECT)


def bounds_of(objects: Sequence[int]) -> list[Box]:
    """Each one's left, bottom, right and top."""
    step = 4 * _FLOAT_BYTES
    values = array("f", bytes(step * len(objects)))
    start, _ = values.buffer_info()
    sides = [range(start + side, start + step * len(objects), step) for side in range(0, step, _FLOAT_BYTES)]
    list(map(_object_bounds, objects, *sides))
    return list(zip(values[0::4], values[1::4], values[2::4], values[3::4], strict=True))
