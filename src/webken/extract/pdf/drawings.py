"""What a page's paths are: the rules of a table, small shapes such as checkboxes, or a figure."""

import ctypes
from collections.abc import Callable
from itertools import islice, pairwise, repeat
from typing import Any, Literal, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.pdf.boxes import Box
from webken.extract.pdf.native import address_of, as_object, bounds_of, path_segment, segment_point, segment_type
from webken.extract.pdf.objects import IDENTITY, PageObjects, matrix_of

Place = Callable[[float, float, float, float], Box]
"""From the PDF's left, bottom, right and top to our left, top, right and bottom."""
Colour = tuple[int, ...]

# Past these, the page is a map or a chart.
_MAX_PATHS = 6_000
_MAX_SEGMENTS = 2_000
# In points:
_THIN = 3.0  # Anything thicker is a shape, not a rule.
_SMALL = 26
_WIDEST_PADDING = 12
_LONGEST_DASH = 12
_SEAM = 0.5
_RECENT_SHADES = 20
_MAX_ROUND_SEGMENTS = 30
_MAX_BOX_CORNERS = 12
_FEWEST_LETTERS = 5
_PALE = 0x80
_WHITE = (255, 255, 255)


class Rule(NamedTuple):
    at: float
    """Its y if it is horizontal, or its x."""
    start: float
    end: float


class Rules(NamedTuple):
    horizontal: list[Rule]
    vertical: list[Rule]


class Shape(NamedTuple):
    box: Box
    form: Literal["rectangle", "curve", "other"]
    fill: Colour | None = None
    is_stroked: bool = True


class Drawing:
    def __init__(self, objects: PageObjects, place: Place) -> None:
        self.small_shapes: list[Shape] = []
        self.figure_parts: list[Box] = []
        """Curves and slanted lines, which no table has."""
        self._pale_parts: list[Box] = []
        self._place = place
        self._bars: set[int] = set()
        self._strokes: list[Box] = []
        self._shades: dict[Colour, list[Box]] = {}
        self._x, self._y = ctypes.c_float(), ctypes.c_float()
        self._fill, self._stroke = ctypes.c_int(), ctypes.c_int()
        paths = (
            (path, bounds, outer)
            for group, outer in objects.paths
            for path, bounds in zip(group, bounds_of(group[:_MAX_PATHS]), strict=False)
        )
        for path, bounds, outer in islice(paths, _MAX_PATHS):
            left, top, right, bottom = box = place(*(bounds if outer is IDENTITY else outer.on_rect(*bounds)))
            # Most paths are one thin rule, whose bounds say all.
            if right - left <= _THIN or bottom - top <= _THIN:
                self._strokes.append(box)
            else:
                self._add(as_object(path), box, outer)
        self.rules = self._rules()
        if _is_watermark(self._pale_parts):
            letters = set(self._pale_parts)
            self.figure_parts = [part for part in self.figure_parts if part not in letters]

    def hairlines(self) -> list[Rule]:
        """The horizontal rules, but for those so thick that they are a background."""
        return [rule for rule in self.rules.horizontal if round(rule.at) not in self._bars]

    def short_lines(self, longest: float) -> list[Rule]:
        """The horizontal ones, sorted. Here a line just under a table's rule is no part of that."""
        pieces = [
            Rule((top + bottom) / 2, left, right)
            for left, top, right, bottom in self._strokes
            if bottom - top <= _THIN < right - left < longest
        ]
        return [rule for rule in _joined(pieces, _SEAM) if rule.end - rule.start < longest]

    def dashes(self) -> list[Rule]:
        """The horizontal lines that are about as long as a letter, sorted."""
        return sorted(
            Rule((top + bottom) / 2, left, right)
            for left, top, right, bottom in set(self._strokes)
            if 2 * (bottom - top) < right - left < _LONGEST_DASH
        )

    def _add(self, path: Any, box: Box, outer: pdfium.PdfMatrix) -> None:
        api.FPDFPath_GetDrawMode(path, self._fill, self._stroke)
        fill, is_stroked = _fill_colour(path) if self._fill.value else None, bool(self._stroke.value)
        if fill is None and not is_stroked:
            return
        count = api.FPDFPath_CountSegments(path)
        figures = self._figures(path, count, outer) if count <= _MAX_SEGMENTS else None
        if figures is None:
            self._add_shape(Shape(box, "curve" if count <= _MAX_ROUND_SEGMENTS else "other", fill, is_stroked))
        elif count == 2 and box[3] - box[1] > 2 * _THIN:
            self._bars.add(round((box[1] + box[3]) / 2))
        for points in figures or ():
            xs, ys = zip(*points, strict=True)
            left, top, right, bottom = box = self._place(min(xs), min(ys), max(xs), max(ys))
            if min(right - left, bottom - top) <= _THIN:
                self._strokes.append(box)
                continue
            is_rectangle = _is_rectangle(points)
            self._add_shape(Shape(box, "rectangle" if is_rectangle else "other", fill, is_stroked))
            # The many short sides of a logo's letters would join up to boxes.
            is_artwork = len(points) > _MAX_BOX_CORNERS and max(right - left, bottom - top) <= _SMALL
            if is_stroked and not is_artwork:
                sides = pairwise(points)
                self._strokes += [self._place(min(a, c), min(b, d), max(a, c), max(b, d)) for (a, b), (c, d) in sides]
            elif is_rectangle and fill and fill != _WHITE:
                self._shades.setdefault(fill, []).append(box)

    def _add_shape(self, shape: Shape) -> None:
        left, top, right, bottom = shape.box
        if max(right - left, bottom - top) <= _SMALL:
            self.small_shapes.append(shape)
        if shape.form != "rectangle":
            self.figure_parts.append(shape.box)
            if shape.fill and min(shape.fill) >= _PALE and max(right - left, bottom - top) > _SMALL:
                self._pale_parts.append(shape.box)

    def _figures(self, path: Any, count: int, outer: pdfium.PdfMatrix) -> list[list[tuple[float, float]]] | None:
        """The corners of each part of a path; None if it has a curve."""
        a, b, c, d, e, f = matrix_of(path, outer).get()
        figures: list[list[tuple[float, float]]] = []
        for segment in map(path_segment, repeat(address_of(path)), range(count)):
            kind = segment_type(segment)
            if kind == api.FPDF_SEGMENT_BEZIERTO:
                return None
            if kind == api.FPDF_SEGMENT_MOVETO or not figures:
                figures.append([])
            segment_point(segment, ctypes.addressof(self._x), ctypes.addressof(self._y))
            x, y = self._x.value, self._y.value
            figures[-1].append((a * x + c * y + e, b * x + d * y + f))
        return figures

    def _rules(self) -> Rules:
        horizontal, vertical = [], []
        outlines = [edge for boxes in self._shades.values() for edge in _outlines(_whole_cells(boxes))]
        for left, top, right, bottom in self._strokes + outlines:
            width, height = right - left, bottom - top
            if height <= _THIN and width > height:
                horizontal.append(Rule((top + bottom) / 2, left, right))
            elif width <= _THIN and height > width:
                vertical.append(Rule((left + right) / 2, top, bottom))
        return Rules(_joined(horizontal), _joined(vertical))


def _is_watermark(parts: list[Box]) -> bool:
    """Whether they are the outlines of a slanted word's letters, each overlapping the box of the one before."""
    steps = list(pairwise(parts))
    if len(parts) < _FEWEST_LETTERS or not all(one[0] < other[0] < one[2] + _SMALL for one, other in steps):
        return False
    run, rise = parts[-1][0] - parts[0][0], parts[0][3] - parts[-1][3]
    return abs(rise) > run / 3 and all((one[3] - other[3]) * rise > 0 for one, other in steps)


def _is_rectangle(points: list[tuple[float, float]]) -> bool:
    return len(points) in (4, 5) and all(min(abs(a - c), abs(b - d)) < 1 for (a, b), (c, d) in pairwise(points))


def _fill_colour(path: Any) -> Colour | None:
    """None if it is transparent, as is the box that Google Slides draws behind every text."""
    channels = [ctypes.c_uint() for _ in "rgba"]
    api.FPDFPageObj_GetFillColor(path, *channels)
    return tuple(channel.value for channel in channels[:3]) if channels[3].value else None


def _whole_cells(shades: list[Box]) -> list[Box]:
    """Word may shade a cell in tiles: the padding above, left, right and below, in that order, and then each line."""
    cells: list[Box] = []
    index = 0
    while index < len(shades):
        cell = shades[index]
        index += 1
        if index < len(shades) and _are_side_paddings(cell, shades[index]):
            cell = (*cell[:2], *shades[index][2:])
            index += 1
            if cells and _lies_on(cells[-1], cell):
                cell = (*cells.pop()[:2], *cell[2:])
            if index < len(shades) and _lies_on(cell, shades[index]):
                cell = (*cell[:2], *shades[index][2:])
                index += 1
        cells.append(cell)
    return cells


def _are_side_paddings(first: Box, second: Box) -> bool:
    is_level = abs(first[1] - second[1]) < _SEAM and abs(first[3] - second[3]) < _SEAM
    width = max(first[2] - first[0], second[2] - second[0])
    return is_level and width < _WIDEST_PADDING and second[0] - first[2] > width


def _lies_on(upper: Box, lower: Box) -> bool:
    return max(abs(upper[0] - lower[0]), abs(upper[2] - lower[2]), abs(upper[3] - lower[1])) < _SEAM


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


def _joined(pieces: list[Rule], reach: float = _THIN) -> list[Rule]:
    """Rules that are drawn cell by cell, dash by dash or twice, as one."""
    bands: list[list[Rule]] = []
    for piece in sorted(pieces):
        if not bands or piece.at - bands[-1][0].at > reach:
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
