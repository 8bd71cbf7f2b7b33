"""Tell a tick or a cross by the way an SVG draws it. Most icons have no name in their markup."""

import re
from functools import lru_cache
from itertools import islice, pairwise
from math import sqrt

from turbohtml import Element

Stroke = list[complex]
"""The corners of a line that is drawn without lifting the pen."""

_COMMAND = re.compile(r"([MLHVCSQTAZmlhvcsqtaz])([^MLHVCSQTAZmlhvcsqtaz]*)")
_A_NUMBER = r"[-+]?(?:\d{1,9}+(?:\.\d*+)?+|\.\d++)(?:[eE]-?\d)?+"
_NUMBER = re.compile(_A_NUMBER)
# An arc's two flags need no space after them.
_ARC = re.compile(r"[\s,]*+".join(f"({each})" for each in [_A_NUMBER] * 3 + ["[01]"] * 2 + [_A_NUMBER] * 2))
_NUMBERS_A_STEP = {"c": 6, "s": 4, "q": 4}
_MOST_PARTS = 4
_LONGEST_PATH = 1500
# Each sign is two lines in a square of side 1, whose y runs downwards.
_SIGNS = {
    "✓": ((0.05 + 0.55j, 0.36 + 0.92j), (0.36 + 0.92j, 0.95 + 0.06j)),
    "✗": ((0.05 + 0.05j, 0.95 + 0.95j), (0.05 + 0.95j, 0.95 + 0.05j)),
}
_OFF_THE_LINE = 0.17
_OFF_THE_END = 0.24
_NEAR_THE_EDGE = 0.15
_MOST_OBLONG = 1.7


def drawn_sign(drawing: Element) -> str:
    parts = list(islice(drawing.iter_elements(("path", "polyline", "polygon", "line")), _MOST_PARTS + 1))
    if len(parts) > _MOST_PARTS or any("rotate" in (part.attr("transform") or "") for part in parts):
        return ""
    path = "".join(map(_as_path, parts))
    return _sign_of(path) if len(path) <= _LONGEST_PATH else ""


def _as_path(part: Element) -> str:
    if part.tag == "line":
        return "M" + " ".join(part.attr(name) or "0" for name in ("x1", "y1", "x2", "y2"))
    # Each path starts from the origin, even where its first move is relative.
    return f"M0 0{part.attr('d') or ''}" if part.tag == "path" else f"M{part.attr('points') or ''}"


@lru_cache(maxsize=1024)
def _sign_of(path: str) -> str:
    strokes = _strokes(path)
    while strokes:
        points = [point for stroke in strokes for point in stroke]
        xs, ys = [point.real for point in points], [point.imag for point in points]
        left, top = min(xs), min(ys)
        width, height = max(xs) - left, max(ys) - top
        if max(width, height) >= _MOST_OBLONG * min(width, height):
            break
        strokes = [[complex((p.real - left) / width, (p.imag - top) / height) for p in each] for each in strokes]
        for sign, lines in _SIGNS.items():
            if _follows(strokes, lines):
                return sign
        # A circle or a box may be drawn around the sign.
        inner = [stroke for stroke in strokes if not _is_frame(stroke)]
        if len(inner) == len(strokes):
            break
        strokes = [[complex(p.real * width, p.imag * height) for p in stroke] for stroke in inner]
    return ""


def _strokes(path: str) -> list[Stroke]:
    """A curve is taken for a straight line to its end, and an arc for two."""
    strokes: list[Stroke] = [[]]
    pen = start = 0j
    for command, arguments in _COMMAND.findall(path):
        kind = command.lower()
        arcs = _ARC.findall(arguments) if kind == "a" else []
        steps = [complex(float(x), float(y)) for *_, x, y in arcs] if kind == "a" else _steps(kind, arguments)
        for number, step in enumerate(steps):
            if command == kind:
                pen += step
            else:
                pen = complex(pen.real if kind == "v" else step.real, pen.imag if kind == "h" else step.imag)
            if kind == "m" and not number:
                start = pen
                strokes.append([])
            elif arcs and strokes[-1]:
                strokes[-1].append(_middle_of_arc(strokes[-1][-1], pen, arcs[number]))
            strokes[-1].append(pen)
        if kind == "z":
            pen = start
            strokes[-1].append(pen)
    return [stroke for stroke in strokes if len(stroke) > 1]


def _steps(kind: str, arguments: str) -> list[complex]:
    numbers = list(map(float, _NUMBER.findall(arguments)))
    if kind in "hv":
        return [complex(number, 0) if kind == "h" else complex(0, number) for number in numbers]
    size = _NUMBERS_A_STEP.get(kind, 2)
    return list(map(complex, numbers[size - 2 :: size], numbers[size - 1 :: size]))


def _middle_of_arc(start: complex, end: complex, arc: tuple[str, ...]) -> complex:
    if start == end:
        return start
    half = abs(end - start) / 2
    radius, is_large, is_clockwise = max(abs(float(arc[0])), half), arc[3] == "1", arc[4] == "1"
    to_centre = sqrt(radius**2 - half**2)
    bulge = radius + to_centre if is_large else radius - to_centre
    return (start + end) / 2 + bulge * (end - start) / (2 * half) * (-1j if is_clockwise else 1j)


def _follows(strokes: list[Stroke], lines: tuple[tuple[complex, complex], ...]) -> bool:
    """Whether the pen stays on the lines, and reaches both ends of each."""
    corners = [point for stroke in strokes for point in stroke]
    if any(min(abs(point - end) for point in corners) > _OFF_THE_END for line in lines for end in line):
        return False
    middles = [(one + other) / 2 for stroke in strokes for one, other in pairwise(stroke)]
    is_on_lines = all(min(_distance(point, *line) for line in lines) <= _OFF_THE_LINE for point in corners + middles)
    # A percent sign, or arrows that point at the corners, leave gaps.
    return is_on_lines and all(any(_runs_along(stroke, *line) for stroke in strokes) for line in lines)


def _runs_along(stroke: Stroke, start: complex, end: complex) -> bool:
    return all(_reaches(stroke, start + share * (end - start)) for share in (0.15, 0.35, 0.65, 0.85))


def _reaches(stroke: Stroke, point: complex) -> bool:
    return any(_distance(point, one, other) <= _OFF_THE_LINE for one, other in pairwise(stroke) if one != other)


def _distance(point: complex, start: complex, end: complex) -> float:
    along = min(1, max(0, ((point - start) / (end - start)).real))
    return abs(point - start - along * (end - start))


def _is_frame(stroke: Stroke) -> bool:
    """It spans the drawing, and keeps away from the centre."""
    xs, ys = [point.real for point in stroke], [point.imag for point in stroke]
    spans = max(max(xs) - min(xs), max(ys) - min(ys)) > 1 - 2 * _NEAR_THE_EDGE
    return spans and all(abs(point - (0.5 + 0.5j)) > 0.5 - _NEAR_THE_EDGE for point in stroke)
