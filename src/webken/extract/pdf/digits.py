"""Numbers that the text layer gives otherwise than the page shows them. Each is mended by the boxes of its shapes."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

import pypdfium2 as pdfium

from webken.extract.pdf.boxes import Box
from webken.extract.pdf.lines import Word

_TWO_BEFORE_FIGURE = re.compile(r"2 ?(?=\.?\d)")
_LATE_POINT = re.compile(r"\d( )\d+ ?([.,])(?!\S)")
_SPACED = re.compile(r"[0-9A-Z](?<!\S.)(?: [.,]? ?[0-9A-Z]){2,}(?!\S)")
_FEWEST_SPACED = 3
_LETTER_GAP, _DIGIT_GAP = 0.15, 0.22  # In heights of a character. A space between words is wider.
_FLAT = 5  # A dash is at least this many times longer than thick. No 2 is.
_TOUCH = 0.5  # In points.


def false_twos(page: pdfium.PdfTextPage, text: str, font_at: Callable[[int], str]) -> Iterator[int]:
    """Publishers' maths fonts keep the minus sign where others have 2, and say that it is a 2."""
    for match in _TWO_BEFORE_FIGURE.finditer(text):
        if font_at(match.start()) != font_at(match.end()):
            left, bottom, right, top = page.get_charbox(match.start())
            thickness, length = sorted((right - left, top - bottom))
            if length > _FLAT * thickness > 0:
                yield match.start()


def late_points(page: pdfium.PdfTextPage, text: str) -> dict[int, str]:
    """The changes that make `1.675` of `1 675 .`, where the point is drawn last, into the gap."""
    changes = {}
    for match in _LATE_POINT.finditer(text):
        gap, mark = match.start(1), match.start(2)
        before, point, after = (page.get_charbox(index, loose=True) for index in (gap - 1, mark, gap + 1))
        if _touch(before, point) and _touch(point, after) and not _touch(before, after):
            changes[gap], changes[mark] = match[2], " "
    return changes


def join_letter_spaced(words: list[Word], text: str) -> None:
    """PDFium takes the gaps of a letter-spaced number or name, such as `TFA15`, for spaces."""
    for match in _SPACED.finditer(text):
        start, end = (bisect_left(words, index, key=lambda word: word.index) for index in match.span())
        runs: list[list[Word]] = []
        for word in words[start:end]:
            if runs and _is_next_letter(runs[-1][-1], word):
                runs[-1].append(word)
            else:
                runs.append([word])
        for run in runs:
            if len(run) >= _FEWEST_SPACED:
                run[0].text, run[0].right = "".join(word.text for word in run), run[-1].right
                del run[1:]
        words[start:end] = [word for run in runs for word in run]


def _is_next_letter(last: Word, word: Word) -> bool:
    widest = _LETTER_GAP if last.text.isalpha() or word.text.isalpha() else _DIGIT_GAP
    return 0 <= word.left - last.right < widest * (last.bottom - last.top)


def _touch(one: Box, other: Box) -> bool:
    return all(one[side] < other[side + 2] + _TOUCH and other[side] < one[side + 2] + _TOUCH for side in (0, 1))
