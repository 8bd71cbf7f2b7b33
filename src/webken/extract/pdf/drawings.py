"""The straight lines that a page draws, which may be the rules of a table."""

import ctypes
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.pdf.layer import Box

# Past these, the page is a map or a chart.
_MAX_PATHS = 6_000
_MAX_SEGMENTS = 2_000
_THIN = 3.0  # In points: anything thicker is a shape, not a rule.
_RECENT_SHADES = 20
_WHITE = (255, 255, 255)


class Rule(NamedTuple):
    at: float
    """Its y if it is horizontal, or its x."""
    start: float
    end: float


class Rules(NamedTuple):
    horizontal: list[Rule]
    vertical: list[Rule]


def find_rules(page: pdfium.PdfPage, place: Callable[[float, float, float, float], Box]) -> Rules:
    strokes: list[Box] = []
    shades: dict[tuple[int, ...], list[Box]] = {}
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    paths = _paths(page.raw, api.FPDFPage_CountObjects, api.FPDFPage_GetObject, pdfium.PdfMatrix())
    for path, outer in islice(paths, _MAX_PATHS):
        api.FPDFPath_GetDrawMode(path, fill, stroke)
        for points in _figures(path, outer):
            xs, ys = zip(*points, strict=True)
            left, top, right, bottom = box = place(min(xs), min(ys), max(xs), max(ys))
            if min(right - left, bottom - top) <= _THIN:
                strokes.append(box)
            elif stroke.value:
                strokes += [place(min(a, c), min(b, d), max(a, c), max(b, d)) for (a, b), (c, d) in pairwise(points)]
            elif fill.value and _is_rectangle(points) and (colour := _fill_colour(path)) != _WHITE:
                shades.setdefault(colour, []).append(box)
    for boxes in shades.values():
        strokes += _outlines(boxes)
    horizontal, vertical = [], []
    for left, top, right, bottom in strokes:
        width, height = right - left, bottom - top
        if height <= _THIN and width > height:
            horizontal.append(Rule((top + bottom) / 2, left, right))
        elif width <= _THIN and height > width:
            vertical.append(Rule((left + right) / 2, top, bottom))
    return Rules(_joined(horizontal), _joined(vertical))


def _paths(parent: Any, count: Any, get: Any, outer: pdfium.PdfMatrix) -> Iterator[tuple[Any, pdfium.PdfMatrix]]:
    for index in range(count(parent)):
        item = get(parent, index)
        kind = api.FPDFPageObj_GetType(item)
        if kind == api.FPDF_PAGEOBJ_PATH:
            yield item, outer
        elif kind == api.FPDF_PAGEOBJ_FORM:
            yield from _paths(item, api.FPDFFormObj_CountObjects, api.FPDFFormObj_GetObject, _matrix(item, outer))


def _matrix(item: Any, outer: pdfium.PdfMatrix) -> pdfium.PdfMatrix:
    matrix = api.FS_MATRIX()
    api.FPDFPageObj_GetMatrix(item, matrix)
    return pdfium.PdfMatrix.from_raw(matrix).multiply(outer)


def _figures(path: Any, outer: pdfium.PdfMatrix) -> list[list[tuple[float, float]]]:
    """The corners of each part of a path; none if it has a curve."""
    x, y, right, top = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    api.FPDFPageObj_GetBounds(path, x, y, right, top)
    # Most paths are one thin rule, whose bounds say all.
    if min(right.value - x.value, top.value - y.value) * max(abs(outer.a), abs(outer.b)) <= _THIN:
        return [[outer.on_point(x.value, y.value), outer.on_point(right.value, top.value)]]
    count = api.FPDFPath_CountSegments(path)
    if count > _MAX_SEGMENTS:
        return []
    matrix = _matrix(path, outer)
    figures: list[list[tuple[float, float]]] = []
    for index in range(count):
        segment = api.FPDFPath_GetPathSegment(path, index)
        kind = api.FPDFPathSegment_GetType(segment)
        if kind == api.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == api.FPDF_SEGMENT_MOVETO or not figures:
            figures.append([])
        api.FPDFPathSegment_GetPoint(segment, x, y)
        figures[-1].append(matrix.on_point(x.value, y.value))
    return figures


def _is_rectangle(points: list[tuple[float, float]]) -> bool:
    return len(points) in (4, 5) and all(min(abs(a - c), abs(b - d)) < 1 for (a, b), (c, d) in pairwise(points))


def _fill_colour(path: Any) -> tuple[int, ...]:
    channels = [ctypes.c_uint() for _ in "rgba"]
    api.FPDFPageObj_GetFillColor(path, *channels)
    return tuple(channel.value for channel in channels[:3])


def _outlines(shades: list[Box]) -> list[Box]:
    """The edges of shaded cells. Word shades each line of a cell again, inside the cell: those are no edges."""
    edges: list[Box] = []
    recent: list[Box] = []
    for box in shades:
        left, top, right, bottom = box
        if not any(a - 1 <= left and b - 1 <= top and right <= c + 1 and bottom <= d + 1 for a, b, c, d in recent):
            recent = [box, *recent[:_RECENT_SHADES]]
            edges += [(left, y, right, y) for y in (top, bottom)] + [(x, top, x, bottom) for x in (left, right)]
    return edges


def _joined(pieces: list[Rule]) -> list[Rule]:
    """Rules that are drawn cell by cell, dash by dash or twice, as one."""
    bands: list[list[Rule]] = []
    for piece in sorted(pieces):
        if not bands or piece.at - bands[-1][0].at > _THIN:
            bands.append([])
        bands[-1].append(piece)
    rules: list[Rule] = []
    for band in bands:
        at, first = (band[0].at + band[-1].at) / 2, len(rules)
        for _, start, end in sorted(band, key=lambda piece: piece.start):
            if len(rules) > first and start <= rules[-1].end + _THIN:
                rules[-1] = Rule(at, rules[-1].start, max(end, rules[-1].end))
            else:
                rules.append(Rule(at, start, end))
    return [rule for rule in rules if rule.end - rule.start > 2 * _THIN]
