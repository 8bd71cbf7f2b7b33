"""Running headers, footers and page numbers, which are known by their coming back on nearby pages."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from webken.extract.pdf.lines import Line, usual_size

_MARGIN = 0.16
_FOLIO = re.compile(r"[-–—\s]*(\d{1,4}|[ivxlc]{1,6})[-–—\s]*")
_NUMBER = re.compile(r"\d{1,4}")


class Edge(NamedTuple):
    """The top or bottom row of a page, standing apart from the rest."""

    lines: list[Line]
    text: str
    y: float


def edges(lines: list[Line], top: float, bottom: float) -> list[Edge]:
    """Each margin's rows, from the outside in."""
    if len(lines) < 3:
        return []
    found, size = [], usual_size(lines)
    for sign, border in ((1, top), (-1, bottom)):
        inward = sorted(lines, key=lambda line: sign * line.y)[:9]
        rows: list[list[Line]] = []
        for line, following in pairwise(inward):
            if abs(line.y - border) > _MARGIN * (bottom - top) or line.size > 1.25 * size:
                break
            if not rows or abs(line.y - rows[-1][0].y) > 0.5 * line.size:
                rows.append([])
            rows[-1].append(line)
            if abs(following.y - line.y) > 1.7 * line.size:
                found += [Edge(row, " ".join(line.text for line in row), row[0].y) for row in rows if len(rows) <= 3]
                break
    return found


def is_running(edge: Edge, page: int, label: str, nearby: Iterable[tuple[int, list[Edge]]]) -> bool:
    """`nearby` gives other pages' numbers and edges, and is read no further than needed."""
    words = edge.text.split()
    if edge.text in (str(page), label) or (_FOLIO.fullmatch(edge.text) and words[0] == label):
        return True
    for other_page, others in nearby:
        for other in others:
            if abs(other.y - edge.y) < 3 and (
                # What every page says is worth saying once.
                (other.text == edge.text and page > 1) or _counts_pages(edge, other, page - other_page, page)
            ):
                return True
    return False


def _counts_pages(edge: Edge, other: Edge, distance: int, page: int) -> bool:
    """Whether the two hold their pages' numbers, and not just a heading or an invoice that is numbered in step."""
    if _FOLIO.fullmatch(edge.text) and _FOLIO.fullmatch(other.text):
        return True
    for number in map(int, _NUMBER.findall(edge.text)):
        mine, theirs = str(number), str(number - distance)
        if _stands_apart(edge, mine) and (_stands_apart(other, theirs) or other.text == theirs):
            return True
        said = re.search(rf"(?i)(\bpage |\bp\. ?|[|–—-] ?){mine}\b|\b{mine} ?(of \d|/ ?\d|\|)", edge.text)
        if (
            said
            and page > 1
            and edge.text.replace(mine, "#").replace(theirs, "#") == other.text.replace(mine, "#").replace(theirs, "#")
        ):
            return True
    return False


def _stands_apart(edge: Edge, number: str) -> bool:
    """At one end of the row, well away from its other words."""
    words = sorted((word for line in edge.lines for word in line.words), key=lambda word: word.left)
    if len(words) == 1:
        return words[0].text == number
    gap = 2 * edge.lines[0].size
    return (words[0].text == number and words[1].left - words[0].right > gap) or (
        words[-1].text == number and words[-1].left - words[-2].right > gap
    )
