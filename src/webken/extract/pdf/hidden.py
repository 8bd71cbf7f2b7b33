"""Text that no reader sees: it is white on white, or painted over."""

import ctypes
from bisect import bisect
from collections.abc import Iterator
from contextlib import closing
from itertools import repeat

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.pdf.boxes import Box, area_of, around, holds, union_of
from webken.extract.pdf.native import as_object, bounds_of, draw_mode, fill_colours
from webken.extract.pdf.objects import IDENTITY, PageObjects

_PALEST = 250  # Of each channel's 255.
_MAX_SHAPES = 3_000
_MAX_PAIRS = 200_000
_RECTANGLE = (4, 5)  # Segments.
_LEAST_COVER = 4  # In points. A thinner shape is a rule.
_LONGEST_SIDE = 1_600  # Pixels.
_SCALE = 2  # Pixels to a point.
_BAND = 50  # In points. Suspects at about one height are drawn together.
_SLACK = 1  # In points.


def find_hidden(page: pdfium.PdfPage, objects: PageObjects) -> set[int]:
    """Shapes and colours only make text suspect. It is hidden if the page looks the same without it."""
    suspects = dict(_suspects(objects)) if objects.texts else {}
    suspects = {item: box for item, box in suspects.items() if area_of(box) > _SLACK and not is_invisible(item)}
    if not suspects:
        return set()
    # Of text that is drawn twice in one place, the text layer may hold only the covered copy.
    shown = {
        tuple(map(round, box))
        for group, outer in objects.text_groups
        for item, box in zip(group, _placed(group, outer), strict=True)
        if item not in suspects
    }
    bands: dict[float, list[int]] = {}
    for item, box in suspects.items():
        if tuple(map(round, box)) not in shown:
            bands.setdefault(box[1] // _BAND, []).append(item)
    return {item for band in bands.values() for item in _unseen(page, {item: suspects[item] for item in band})}


def _unseen(page: pdfium.PdfPage, suspects: dict[int, Box]) -> list[int]:
    scale = min(_LONGEST_SIDE / max(page.get_size()), _SCALE)
    size = [round(side * scale) for side in page.get_size()]
    places = {item: _in_pixels(page, size, box) for item, box in suspects.items()}
    left, top, right, bottom = map(int, union_of(places.values()))
    width, height = right - left, bottom - top
    pictures = []
    for is_active in (False, True):
        for item in suspects:
            api.FPDFPageObj_SetIsActive(as_object(item), is_active)
        with closing(pdfium.PdfBitmap.new_native(width, height, api.FPDFBitmap_Gray)) as picture:
            picture.fill_rect((255, 255, 255, 255), 0, 0, width, height)
            api.FPDF_RenderPageBitmap(picture, page, -left, -top, *size, 0, 0)
            pictures.append((bytes(picture.buffer), picture.stride))
    (without, stride), (shown, _) = pictures
    return [
        item
        for item, (x0, y0, x1, y1) in places.items()
        if all(
            without[start : start + x1 - x0] == shown[start : start + x1 - x0]
            for start in range((y0 - top) * stride + x0 - left, (y1 - top) * stride, stride)
        )
    ]


def _in_pixels(page: pdfium.PdfPage, size: list[int], box: Box) -> tuple[int, int, int, int]:
    """At least one pixel, and none that is off the page."""
    x, y = ctypes.c_int(), ctypes.c_int()
    corners = []
    for corner in (box[:2], box[2:]):
        api.FPDF_PageToDevice(page, 0, 0, *size, 0, *corner, x, y)
        corners.append((min(max(x.value, 0), size[0]), min(max(y.value, 0), size[1])))
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs) + 1, max(ys) + 1


def _suspects(objects: PageObjects) -> Iterator[tuple[int, Box]]:
    shapes = {
        path: box
        for group, outer in objects.paths
        for path, box in zip(group[:_MAX_SHAPES], _placed(group[:_MAX_SHAPES], outer), strict=True)
        if box[3] - box[1] > _LEAST_COVER and box[2] - box[0] > _LEAST_COVER and _is_filled(path)
    }
    colours = dict(zip(shapes, fill_colours(list(shapes)), strict=True))
    white = {item for item, colour in zip(objects.texts, fill_colours(objects.texts), strict=True) if _is_white(colour)}
    order = objects.order() if shapes else {}
    first = min(map(order.__getitem__, objects.texts)) if shapes else 0
    covers = [path for path in shapes if order[path] > first and colours[path][3] > _PALEST]
    if not covers and not white:
        return
    texts = sorted(
        (box[1], item, box)
        for group, outer in objects.text_groups
        for item, box in zip(group, _placed(group, outer), strict=True)
    )
    grounds = [box for path, box in shapes.items() if not _is_white(colours[path])]
    grounds += objects.pictures + objects.shadings
    for _, item, box in texts if white and len(white) * len(grounds) < _MAX_PAIRS else ():
        if item in white and not any(map(holds, grounds, repeat(((box[0] + box[2]) / 2, (box[1] + box[3]) / 2) * 2))):
            yield item, box
    for path in covers:
        cover, turn = around(shapes[path], _SLACK), order[path]
        for _, item, box in texts[bisect(texts, (cover[1],)) : bisect(texts, (cover[3],))]:
            if order[item] < turn and holds(cover, box) and api.FPDFPath_CountSegments(as_object(path)) in _RECTANGLE:
                yield item, box


def _is_white(colour: tuple[int, int, int, int]) -> bool:
    return colour[0] >= _PALEST and colour[1] >= _PALEST and colour[2] >= _PALEST


def is_invisible(item: int) -> bool:
    """As is the text that OCR lays over a scan, where a reader sees the same words."""
    return bool(api.FPDFTextObj_GetTextRenderMode(as_object(item)) == api.FPDF_TEXTRENDERMODE_INVISIBLE)


def _placed(items: list[int], outer: pdfium.PdfMatrix) -> list[Box]:
    return bounds_of(items) if outer is IDENTITY else [outer.on_rect(*box) for box in bounds_of(items)]


def _is_filled(path: int) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    draw_mode(path, ctypes.addressof(fill), ctypes.addressof(stroke))
    return bool(fill.value)
