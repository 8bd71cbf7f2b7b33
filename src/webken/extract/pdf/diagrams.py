"""The labels of charts and diagrams, which are neither prose nor rows of the table beside them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from webken.extract.pdf.boxes import Box, area_of, around, holds, union_of
from webken.extract.pdf.drawings import Rules
from webken.extract.pdf.lines import Line, Word, phrases

_TICK = re.compile(r"[$€£]?([-−]?\d[\d,]*(?:\.\d+)?) ?%?")
_CAPTION = re.compile(r"(table|figure|fig\.|exhibit|chart|sources?|notes?)\b[ :.]", re.IGNORECASE)
_FIGURE = re.compile(r"(Figure|FIGURE|Fig\.|FIG\.|Chart) ?[A-Z]?[-.]?\d+([-.]\d+)*[a-z]?(\.? [A-Z–—-]|:|\.?$)")
_MAX_PARTS = 1_500
_FEWEST_PARTS = 4
_FEWEST_LABELS = 4
_FEWEST_TICKS = 4
_LONGEST_LABEL = 7  # In words.
_MOST_INK = 0.22  # Of a drawing's area. More text makes it a table, a form or a card.
_MOST_PROSE = 0.6  # Words of prose in it, for each word of a label.
_UNEVEN = 0.08  # Of the step between two ticks.
# In points:
_NEAR = 14
_SMALLEST = 40
_ARROWHEAD = 12
_ALIGNED = 3
_LABEL_REACH = 16
_CAPTION_REACH = 36


def find_labels(lines: list[Line], parts: list[Box], pictures: list[Box], rules: Rules) -> Iterator[list[Word]]:
    """The words of each drawing. `parts` are the page's curves and slanted lines."""
    plots = [*_plots(lines, rules), *_captioned(lines, [*parts[:_MAX_PARTS], *pictures], rules)]
    if not plots and len(parts) < _FEWEST_PARTS:
        return
    # A rounded box around prose is no drawing.
    prose = [(line.left, line.middle, line.right, line.middle) for line in lines if _is_prose(line)]
    parts = [part for part in parts[:_MAX_PARTS] if not any(holds(part, box) for box in prose)]
    taken: set[int] = set()
    for box, count in _clusters([*plots, *parts, *_shafts(parts, rules)]):
        is_plot = any(holds(box, plot) for plot in plots)
        if not is_plot and (count < _FEWEST_PARTS or min(box[2] - box[0], box[3] - box[1]) < _SMALLEST):
            continue
        found = [label for label in _labels(lines, box) if label[0].index not in taken]
        labels = [label for label in found if len(label) <= _LONGEST_LABEL]
        words = [word for label in labels for word in label]
        ink = sum(area_of(word.box) for word in words)
        in_prose = sum(map(len, found)) - len(words)
        is_sparse = ink < _MOST_INK * area_of(around(box, _LABEL_REACH)) and in_prose < _MOST_PROSE * len(words)
        if len(labels) >= _FEWEST_LABELS and is_sparse:
            taken.update(label[0].index for label in labels)
            yield words


def _is_prose(line: Line) -> bool:
    return len(line.words) > _LONGEST_LABEL and line.gap < line.size


def _labels(lines: list[Line], box: Box) -> Iterator[list[Word]]:
    """The phrases inside it, and the short ones at its edge."""
    left, top, right, bottom = around(box, _LABEL_REACH)
    for line in lines:
        if top < line.middle < bottom and left < line.right and line.left < right and not _CAPTION.match(line.text):
            for phrase in phrases(line.words, line.size):
                start, end = phrase[0].left, phrase[-1].right
                is_near = left < end and start < right and len(phrase) <= _LONGEST_LABEL // 2
                is_over = box[0] - _ALIGNED < start and end < box[2] + _ALIGNED
                if (is_over and (box[1] < line.middle < box[3] or len(phrase) <= _LONGEST_LABEL)) or (
                    is_near and not _is_prose(line) and end - start < _SMALLEST
                ):
                    yield phrase


def _captioned(lines: list[Line], shapes: list[Box], rules: Rules) -> Iterator[Box]:
    """Whatever is drawn next to "Figure 3.", even if it is only of boxes or bars."""
    captions = [line for line in lines if _FIGURE.match(line.text)]
    if not captions:
        return
    prose = [(line.left, line.middle, line.right, line.middle) for line in lines if _is_prose(line)]
    # A frame may also hold the caption and notes, and a background the whole page.
    shapes = [shape for shape in shapes if not any(holds(shape, box) for box in prose)]
    clusters = [box for box, _ in _clusters([*shapes, *_boxes_of(rules)[:_MAX_PARTS]]) if box[3] - box[1] > 2 * _NEAR]
    for caption in captions:
        near = [
            (max(box[1] - caption.y, caption.y - caption.size - box[3], 0), box)
            for box in clusters
            if box[0] < caption.right and caption.left < box[2]
        ]
        if near and min(near)[0] < _CAPTION_REACH:
            yield min(near)[1]


def _boxes_of(rules: Rules) -> list[Box]:
    across = [(rule.start, rule.at, rule.end, rule.at) for rule in rules.horizontal]
    return across + [(rule.at, rule.start, rule.at, rule.end) for rule in rules.vertical]


def _shafts(parts: list[Box], rules: Rules) -> Iterator[Box]:
    """The straight lines that end in an arrowhead, and so join the boxes of a diagram."""
    heads = [around(part, 1) for part in parts if max(part[2] - part[0], part[3] - part[1]) < _ARROWHEAD]
    if len(heads) * (len(rules.horizontal) + len(rules.vertical)) > _MAX_PARTS * 100:
        return
    for line in _boxes_of(rules) if heads else ():
        x, y, last_x, last_y = line
        for left, top, right, bottom in heads:
            if (left <= x <= right and top <= y <= bottom) or (left <= last_x <= right and top <= last_y <= bottom):
                yield line
                break


def _clusters(boxes: list[Box]) -> list[tuple[Box, int]]:
    """The bounds of boxes that lie near each other, and how many they are."""
    clusters: list[tuple[Box, int]] = []
    for box in sorted(boxes, key=area_of, reverse=True):
        count = 1
        while near := [cluster for cluster in clusters if _are_near(cluster[0], box)]:
            clusters = [cluster for cluster in clusters if cluster not in near]
            box = union_of([box, *(bounds for bounds, _ in near)])
            count += sum(number for _, number in near)
        clusters.append((box, count))
    return clusters


def _are_near(one: Box, other: Box) -> bool:
    return max(one[0] - other[2], other[0] - one[2], one[1] - other[3], other[1] - one[3]) < _NEAR


def _plots(lines: list[Line], rules: Rules) -> Iterator[Box]:
    """A chart of bars has no curve. It is known by its axis: lone figures, drawn in turn, that rise in even steps."""
    ticks = [line for line in lines if len(line.words) < 3 and _TICK.fullmatch(line.text)]
    if len(ticks) < _FEWEST_TICKS:
        return
    runs: list[list[Line]] = []
    for above, line in pairwise(lines):
        if _TICK.fullmatch(line.text) and _TICK.fullmatch(above.text) and _is_next_tick(above, line):
            if runs and runs[-1][-1] is above and _is_even(runs[-1][-2], above, line):
                runs[-1].append(line)
            else:
                runs.append([above, line])
    for axis in (run for run in runs if len(run) >= _FEWEST_TICKS):
        top, bottom = sorted((axis[0].middle, axis[-1].middle))
        left, right = min(tick.left for tick in axis), max(tick.right for tick in axis)
        # The plot reaches as far as the lines that start from its ticks. A table's run between its rows.
        ends = [
            rule.end
            for rule in rules.horizontal
            if right - _ALIGNED < rule.start < right + 2 * _NEAR
            and any(abs(rule.at - tick.middle) < _ALIGNED for tick in axis)
        ]
        if ends:
            yield left, top, max(ends), bottom


def _value(tick: Line) -> float:
    return float(re.sub(r"[^\d.-]", "", tick.text.replace("−", "-")))


def _is_next_tick(one: Line, other: Line) -> bool:
    is_aligned = min(abs(one.right - other.right), abs(one.left - other.left)) < 2 * _ALIGNED
    return is_aligned and (_value(other) - _value(one)) * (other.y - one.y) < 0


def _is_even(first: Line, second: Line, third: Line) -> bool:
    step, rise = second.y - first.y, _value(second) - _value(first)
    is_evenly_set = abs(third.y - second.y - step) < _UNEVEN * abs(step)
    return is_evenly_set and abs(_value(third) - _value(second) - rise) < _UNEVEN * abs(rise)
