"""Checkboxes that are drawn or printed on a page, and the crosses in them."""

from collections.abc import Iterator
from math import dist

from webken.extract.fonts import TICKED, UNTICKED
from webken.extract.pdf.boxes import Box
from webken.extract.pdf.drawings import Drawing, Rule, Rules, Shape
from webken.extract.pdf.lines import Line, Word, spell
from webken.extract.pdf.overlays import distance_across, lines_beside, put_word

CROSSES = frozenset("xX×✓✔✕✖✗✘√●•■")
_PRINTED_BOXES = frozenset("☐□❏❑❒◻○❍◯")
_FILLED = "■"
_MAX_SHAPES = 600  # More are the points of a chart.
_MAX_PARTS = 5  # Of a box and its cross.
_LIGHT, _DARK = 220, 90  # Of 255.
# In points:
_SMALLEST_BOX, _LARGEST_BOX = 5.5, 22
_LARGEST_TICK = 30
_SLACK = 1.5
_OUTLINE = 1.0
# In sides of the box:
_SQUARENESS = 0.25
_LARGEST_MARK = 2.0
_OFF_CENTRE = 0.4
# In ems:
_LABEL_DISTANCE = 2.5


def mark_checkboxes(lines: list[Line], drawing: Drawing, fields: list[Box]) -> None:
    """Put ☒ or ☐ among the words for each drawn box. The boxes of a form's `fields` have their state already."""
    shapes = drawing.small_shapes
    if len(shapes) > _MAX_SHAPES:
        return
    _tick_printed_boxes(lines, shapes)
    frames = _frames(shapes, drawing.rules)
    found = [
        (frame, state, crosses)
        for frame in frames
        if not any(_touch(frame.box, other) for other in (*fields, *(each.box for each in frames if each is not frame)))
        for state, crosses in _state_of(frame, shapes, lines)
        if not _is_artwork(frame, drawing)
    ]
    states = {(frame.form, state) for frame, state, _ in found}
    for frame, state, crosses in found:
        # Alone, a filled square is a bullet or a chart's key, and an empty circle is anything.
        if state == _FILLED and (frame.form, UNTICKED) not in states:
            continue
        if state == UNTICKED and (frame.form, TICKED) not in states and not _has_label(frame, lines):
            continue
        if len(found) == 1 and not crosses and not _has_label(frame, lines):
            continue
        if frame.form == "curve" and not {("curve", TICKED), ("curve", UNTICKED)} <= states:
            continue
        _remove(lines, crosses)
        put_word(lines, state, frame.box, frame.box[3] - frame.box[1])


def tick_box_under(lines: list[Line], mark: Box) -> bool:
    """Tick the box that a stamp or a stroke of the pen lies on, if there is one. A hand is seldom exact."""
    if max(mark[2] - mark[0], mark[3] - mark[1]) > _LARGEST_TICK:
        return False
    x, y = (mark[0] + mark[2]) / 2, (mark[1] + mark[3]) / 2
    touched = [
        (dist((x, y), ((box[0] + box[2]) / 2, line.middle)), word, line)
        for line in lines_beside(lines, mark)
        for word in line.words
        if word.text[0] in _PRINTED_BOXES or word.text[0] == TICKED
        if _touch(box := _printed_box(word, line), mark)
    ]
    if not touched:
        return False
    _, word, line = min(touched, key=lambda each: each[0])
    word.text = TICKED + word.text[1:]
    line.text = spell(line.words)
    return True


def count_icons(lines: list[Line], pictures: list[Box]) -> int:
    """The pictures of a checkbox's size that stand among words, if there are several. Any may be a tick."""
    small = [box for box in set(pictures) if _is_square(box)]
    count = sum(bool(lines_beside(lines, box)) for box in small[:_MAX_SHAPES])
    return count if count > 1 else 0


def _is_artwork(frame: Shape, drawing: Drawing) -> bool:
    """Whether it is part of a logo, an icon or a diagram: other shapes crowd it, or a wire leads to it."""
    if (
        len({tuple(map(round, shape.box)) for shape in drawing.small_shapes if _touch(shape.box, frame.box)})
        > _MAX_PARTS
    ):
        return True
    left, top, right, bottom = frame.box
    ways = ((drawing.rules.horizontal, top, bottom, left, right), (drawing.rules.vertical, left, right, top, bottom))
    return any(
        low + _OUTLINE < rule.at < high - _OUTLINE and _leads_out(rule, start, end)
        for rules, low, high, start, end in ways
        for rule in rules
    )


def _leads_out(rule: Rule, start: float, end: float) -> bool:
    side = end - start
    return rule.start < end + _SLACK and start - _SLACK < rule.end and rule.end - rule.start > _LARGEST_MARK * side


def _printed_box(word: Word, line: Line) -> Box:
    right = word.right if len(word.text) == 1 else word.left + line.size
    return word.left, line.middle - line.size / 2, right, line.middle + line.size / 2


def _frames(shapes: list[Shape], rules: Rules) -> list[Shape]:
    """The outermost small squares and circles."""
    frames: list[Shape] = []
    square = [shape for shape in shapes if shape.form != "other" and _is_square(shape.box)]
    for shape in [
        *sorted(square, key=lambda shape: (round(shape.box[0] - shape.box[2]), not shape.is_stroked)),
        *_ruled_squares(rules),
    ]:
        if not any(_is_centred(shape.box, frame.box) for frame in frames):
            frames.append(shape)
    return frames


def _ruled_squares(rules: Rules) -> Iterator[Shape]:
    """Those that are drawn a side at a time."""
    across, down = ([rule for rule in each if rule.end - rule.start < _LARGEST_BOX] for each in rules)
    for top in across if len(across) + len(down) < _MAX_SHAPES else ():
        sides = [rule for rule in down if abs(rule.start - top.at) < _SLACK]
        if all(any(abs(side.at - x) < _SLACK for side in sides) for x in (top.start, top.end)):
            bottom = next(side.end for side in sides if abs(side.at - top.start) < _SLACK)
            box = (top.start, top.at, top.end, bottom)
            if _is_square(box) and any(
                abs(rule.at - bottom) + abs(rule.start - top.start) < 2 * _SLACK for rule in across
            ):
                yield Shape(box, "rectangle")


def _state_of(frame: Shape, shapes: list[Shape], lines: list[Line]) -> Iterator[tuple[str, list[Word]]]:
    """Its state and the typed crosses in it; nothing if it is no checkbox."""
    left, _, right, _ = frame.box
    beside = [word for line in lines_beside(lines, frame.box) for word in line.words]
    inside = [word for word in beside if word.left < right - _SLACK and left + _SLACK < word.right]
    # A chart's marks stand beside figures alone.
    is_named = any(word not in inside and any(map(str.isalpha, word.text)) for word in beside)
    if not is_named or any(word.text not in CROSSES for word in inside):
        return
    if frame.form == "curve" and not _has_label(frame, lines):
        return
    is_light = frame.fill is None or min(frame.fill) > _LIGHT
    if inside or any(_is_mark(shape, frame.box, on_light=is_light) for shape in shapes if shape is not frame):
        yield TICKED, inside
    elif is_light and (
        frame.is_stroked or any(_is_centred(shape.box, frame.box) for shape in shapes if shape is not frame)
    ):
        yield UNTICKED, []
    elif frame.fill and max(frame.fill) < _DARK:
        is_hollow = any(shape is not frame and _is_centred(shape.box, frame.box) for shape in shapes)
        yield (UNTICKED if is_hollow else _FILLED), []


def _has_label(frame: Shape, lines: list[Line]) -> bool:
    return any(
        distance_across(word, frame.box) < _LABEL_DISTANCE * line.size and any(map(str.isalpha, word.text))
        for line in lines_beside(lines, frame.box)
        for word in line.words
    )


def _is_mark(shape: Shape, box: Box, *, on_light: bool) -> bool:
    width, side = shape.box[2] - shape.box[0], box[2] - box[0]
    if not _is_centred(shape.box, box) or width > _LARGEST_MARK * side:
        return False
    if shape.form == "other" or not _is_square(shape.box, smallest=0):
        return True
    # A smaller square or dot, but not a second outline or the box's background.
    return on_light and shape.fill is not None and min(shape.fill) < _LIGHT and width < side - _SLACK


def _tick_printed_boxes(lines: list[Line], shapes: list[Shape]) -> None:
    """A box that is a character may have a cross drawn or typed over it."""
    boxed = [line for line in lines if not line.text.isascii() and not _PRINTED_BOXES.isdisjoint(line.text)]
    typed = [word for line in lines for word in line.words if word.text in CROSSES] if boxed else []
    crosses: list[Word] = []
    for line in boxed:
        for word in (word for word in line.words if word.text[0] in _PRINTED_BOXES):
            box = _printed_box(word, line)
            over = [each for each in typed if _is_centred((each.left, each.top, each.right, each.bottom), box)]
            if over or word.text[1:] in CROSSES or any(_is_mark(shape, box, on_light=True) for shape in shapes):
                word.text = TICKED if word.text[1:] in CROSSES else TICKED + word.text[1:]
                crosses += over
        line.text = spell(line.words)
    _remove(lines, crosses)


def _remove(lines: list[Line], words: list[Word]) -> None:
    if gone := {word.index for word in words}:
        kept = ((line, [word for word in line.words if word.index not in gone]) for line in lines)
        lines[:] = [line if len(rest) == len(line.words) else line.holding(rest) for line, rest in kept if rest]


def _is_square(box: Box, smallest: float = _SMALLEST_BOX) -> bool:
    width, height = box[2] - box[0], box[3] - box[1]
    return smallest <= width <= _LARGEST_BOX and abs(width - height) <= _SQUARENESS * width


def _is_centred(inner: Box, outer: Box) -> bool:
    reach = _OFF_CENTRE * (outer[2] - outer[0])
    return all(abs(inner[side] + inner[side + 2] - outer[side] - outer[side + 2]) / 2 < reach for side in (0, 1))


def _touch(one: Box, other: Box) -> bool:
    return all(one[side] < other[side + 2] + 1 and other[side] < one[side + 2] + 1 for side in (0, 1))
