"""Running headers, footers and page numbers, which are known by their coming back on nearby pages."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from webken.extract.pdf.lines import SAME_ROW, Line, usual_size

# Shares of the page's height:
_MARGIN = 0.15
_PAGE_NUMBER_MARGIN = 0.25
_MAX_ROWS = 3
_MAX_LINES = 40
_MAX_SIZE = 1.25  # Times that of the running text.
_MIN_STEP_TO_TEXT = 1.7
_EVEN_STEPS = 1.4  # One step over the next.
_SAME_HEIGHT = 3  # In points.
_NUMBER_GAP = 2
_PAGE_NUMBER = re.compile(r"[-–—\s]*(\d{1,4}|[ivxlc]{1,6})[-–—\s]*")
_NUMBER = re.compile(r"\d{1,4}")
_SCALE = re.compile(r"^\(\D+\)$|\b(thousands?|millions?|billions?|lakhs?|crores?)\b|[$€£'’]000", re.IGNORECASE)


class Edge(NamedTuple):
    """The top or bottom row of a page, standing apart from the rest."""

    lines: list[Line]
    text: str
    y: float
    outer: str
    """The text of the rows between it and the border, without their figures."""


def edges(lines: list[Line], top: float, bottom: float) -> list[Edge]:
    """The rows in each margin."""
    if len(lines) < 3:
        return []
    found: list[Edge] = []
    size = usual_size(lines)
    upright = sorted((line for line in lines if line.upright), key=lambda line: line.y)
    for border, inward in ((top, upright), (bottom, upright[::-1])):
        rows = _rows(inward[:_MAX_LINES])
        gaps = [abs(inner[0].y - outer[0].y) for outer, inner in pairwise(rows)]
        for count, (row, gap) in enumerate(zip(rows[:_MAX_ROWS], gaps, strict=False), 1):
            margin = _PAGE_NUMBER_MARGIN if _PAGE_NUMBER.fullmatch(row[0].text) else _MARGIN
            if abs(row[0].y - border) > margin * (bottom - top) or row[0].size > _MAX_SIZE * size:
                break
            if gap > _MIN_STEP_TO_TEXT * row[0].size:
                if not _is_table_row(rows[count - 1 : count + 2]):
                    found += _as_edges(rows[:count])
                break
    return found


def _as_edges(rows: list[list[Line]]) -> Iterator[Edge]:
    outer = ""
    for row in rows:
        text = " ".join(line.text for line in row)
        yield Edge(row, text, row[0].y, outer)
        outer += _NUMBER.sub("", text)


def _rows(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in lines:
        if not rows or abs(line.y - rows[-1][0].y) > SAME_ROW * line.size:
            rows.append([])
        rows[-1].append(line)
    return rows


def _is_table_row(rows: list[list[Line]]) -> bool:
    """A long table repeats its header on every page too, but goes on below it in even steps."""
    if len(rows) < 3 or not all(len(row) > 1 or row[0].gap > row[0].size for row in rows):
        return False
    return abs(rows[0][0].y - rows[1][0].y) < _EVEN_STEPS * abs(rows[1][0].y - rows[2][0].y)


def is_running(edge: Edge, page: int, label: str, nearby: Iterable[tuple[int, list[Edge]]]) -> bool:
    """`nearby` gives other pages' numbers and edges, and is read no further than needed."""
    if _stands_apart(edge, label or str(page)) and (label or edge.text == str(page)):
        return True
    for other_page, others in nearby:
        for other in others:
            if abs(other.y - edge.y) < _SAME_HEIGHT and (
                # What every page says is worth saying once.
                (other_page < page and _repeats(edge, other)) or _counts_pages(edge, other, page - other_page, page)
            ):
                return True
    return False


def letterhead(lines: list[Line], nearby: Iterable[tuple[int, list[Line]]]) -> set[Line]:
    """The outermost rows that an earlier page has in the same place. `nearby` gives distances, and pages' lines.

    They may be too large or too near the text to be left out as running, but they start no section.
    """
    ordered = sorted(lines, key=lambda line: line.y)
    ends = [_rows(inward[:_MAX_LINES])[:_MAX_ROWS] for inward in (ordered, ordered[::-1])]
    found: set[Line] = set()
    for distance, others in nearby:
        if distance < 0:
            found.update(line for rows in ends for row in _shared_rows(rows, others) for line in row)
        if found or distance <= -2:
            break
    return found


def _shared_rows(rows: list[list[Line]], others: list[Line]) -> Iterator[list[Line]]:
    for row in rows:
        level = {other.text for other in others if abs(other.y - row[0].y) < _SAME_HEIGHT}
        if not level or not any(line.text in level or _PAGE_NUMBER.fullmatch(line.text) for line in row):
            return
        yield [line for line in row if line.text in level]


def _repeats(edge: Edge, other: Edge) -> bool:
    """A row under a title of its own belongs to that title, and a table's scale to the figures on its page."""
    return other.text == edge.text and other.outer == edge.outer and not _SCALE.search(edge.text)


def _counts_pages(edge: Edge, other: Edge, distance: int, page: int) -> bool:
    """Whether the two hold their pages' numbers, and not just a heading or an invoice that is numbered in step."""
    if _PAGE_NUMBER.fullmatch(edge.text) and _PAGE_NUMBER.fullmatch(other.text):
        numbers = [int(number) for number in _NUMBER.findall(f"{edge.text} {other.text}")]
        return len(numbers) < 2 or numbers[0] - numbers[1] == distance
    for number in map(int, _NUMBER.findall(edge.text)):
        mine, theirs = str(number), str(number - distance)
        if _stands_apart(edge, mine) and (_stands_apart(other, theirs) or other.text == theirs):
            return True
        said = re.search(rf"(?i)(\bpage |\bp\. ?|[|–—-] ?){mine}\b|\b{mine} ?(of \d|/ ?\d|\|)", edge.text)
        if said and page > 1 and _NUMBER.sub("", edge.text) == _NUMBER.sub("", other.text) and theirs in other.text:
            return True
    return False


def _stands_apart(edge: Edge, number: str) -> bool:
    """At one end of the row, well away from its other words."""
    words = sorted((word for line in edge.lines for word in line.words), key=lambda word: word.left)
    if len(words) == 1:
        return words[0].text == number
    gap = _NUMBER_GAP * edge.lines[0].size
    return (words[0].text == number and words[1].left - words[0].right > gap) or (
        words[-1].text == number and words[-1].left - words[-2].right > gap
    )
