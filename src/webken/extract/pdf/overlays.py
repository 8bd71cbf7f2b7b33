"""Putting what lies on top of the text layer, such as a form's value or a drawn tick, among its words."""

from webken.extract.pdf.boxes import Box
from webken.extract.pdf.lines import Line, Word, line_of, phrases, spell

_ROW_SLACK = 0.2
_EDGE_SLACK = 2  # In points.
_LABEL_GAP = 1.5  # A wider gap ends a label.
_LABEL_DISTANCE = 2.0
_ASCENT, _DESCENT = 0.8, 0.2


def lines_beside(lines: list[Line], box: Box) -> list[Line]:
    _, top, _, bottom = box
    return [line for line in lines if top - _ROW_SLACK * line.size < line.middle < bottom + _ROW_SLACK * line.size]


def distance_across(word: Word, box: Box) -> float:
    return max(word.left - box[2], box[0] - word.right, 0)


def put_word(lines: list[Line], text: str, box: Box, size: float) -> None:
    """Into the nearest line at its height, or else into a line of its own."""
    left, top, right, bottom = box
    # No word of the text layer has a negative index, and no two of these share one.
    index = min((word.index for line in lines for word in line.words), default=0) - 1
    if beside := lines_beside(lines, box):
        line = min(beside, key=lambda line: min(distance_across(word, box) for word in line.words))
        word = Word(text, left, line.y - _ASCENT * line.size, right, line.y + _DESCENT * line.size, index)
        position = sum(other.left < left - _EDGE_SLACK for other in line.words)
        lines[lines.index(line)] = line.holding([*line.words[:position], word, *line.words[position:]])
        return
    y = (top + bottom + size) / 2 - _DESCENT * size
    above = [line for line in lines if line.y < y and line.left < right and left < line.right]
    above = above or [line for line in lines if line.y < y]
    position = lines.index(max(above, key=lambda line: line.y)) + 1 if above else 0
    lines.insert(position, line_of([Word(text, left, y - _ASCENT * size, right, y + _DESCENT * size, index)], y, size))


def has_label_before(lines: list[Line], box: Box) -> bool:
    """Whether the nearest word to its left is printed, and is not inside it."""
    before = [word for line in lines_beside(lines, box) for word in line.words if word.left < box[0] - _EDGE_SLACK]
    return bool(before) and max(before, key=lambda word: word.left).index >= 0


def label_of(lines: list[Line], box: Box) -> str:
    """The printed phrase that ends just left of the box, or else the nearest above or below it."""
    for line in lines_beside(lines, box):
        before = [word for word in line.words if word.x < box[0] and any(map(str.isalpha, word.text))]
        if before and box[0] - before[-1].right < _LABEL_DISTANCE * line.size:
            return spell(phrases(before, _LABEL_GAP * line.size)[-1])
    return label_near(lines, box)


def words_under(lines: list[Line], box: Box) -> list[Word]:
    return [word for line in lines_beside(lines, box) for word in line.words if box[0] < word.x < box[2]]


def label_near(lines: list[Line], box: Box) -> str:
    """The nearest printed phrase above a field, in its top corner, or below it."""
    left, top, right, bottom = box
    found = []
    for line in lines:
        distance = max(top - line.y, line.y - line.size - bottom, 0)
        if distance < _LABEL_DISTANCE * line.size:
            printed = [word for word in line.words if word.index >= 0 and word.text.strip("_.")]
            for phrase in phrases(printed, _LABEL_GAP * line.size):
                if phrase[0].left < right and left < phrase[-1].right:
                    found.append((distance, abs(phrase[0].left - left), spell(phrase)))
    return min(found)[2] if found else ""
