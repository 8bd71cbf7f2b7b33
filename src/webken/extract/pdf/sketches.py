"""Words set out as the page places them, for where their order is in doubt. It claims no more than the page does."""

from itertools import groupby
from operator import attrgetter, itemgetter
from statistics import median

from webken.extract.pdf.lines import Word, phrases, spell

# In heights of a word:
_SAME_ROW = 0.35
_PHRASE_GAP = 0.55
_PITCH = 0.45  # About a letter's width.
_WIDTH = 110  # In characters, unless the words need more.
_LEAST_GAP = 2  # In characters.


def sketch(words: list[Word]) -> str:
    """One line for each height. What begins at one place on the page begins in one column."""
    height = max(median(word.bottom - word.top for word in words), 1)
    rows = _rows(words, height)
    margin = min(word.left for word in words)
    pitch = max(_PITCH * height, (max(word.right for word in words) - margin) / _WIDTH)
    placed = [
        (round((phrase[0].left - margin) / pitch), number, spell(phrase))
        for number, row in enumerate(rows)
        for phrase in phrases(row, _PHRASE_GAP * height)
    ]
    lines = [""] * len(rows)
    shift = 0
    for column, group in groupby(sorted(placed, key=itemgetter(0)), key=itemgetter(0)):
        members = list(group)
        taken = [len(lines[number]) + _LEAST_GAP for _, number, _ in members if lines[number]]
        shift = max([shift, *(end - column for end in taken)])
        for _, number, text in members:
            lines[number] = (f"{lines[number]} " if lines[number] else "").ljust(column + shift) + text
    return "\n".join(lines)


def _rows(words: list[Word], height: float) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=attrgetter("y")):
        if not rows or word.y - rows[-1][0].y > _SAME_ROW * height:
            rows.append([])
        rows[-1].append(word)
    return [sorted(row, key=attrgetter("left")) for row in rows]
