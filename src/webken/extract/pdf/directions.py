"""Arabic and Hebrew, which a PDF stores as they look and not as they are read."""

import re
from itertools import groupby

from webken.extract.pdf.lines import Word

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LEFT_TO_RIGHT = re.compile("[A-Za-z]")
_TOUCHING = 0.06


def in_reading_order(words: list[Word]) -> list[Word]:
    """The words of one line, by their places, if it holds right-to-left text."""
    backward = sum(len(word.text) for word in words if RIGHT_TO_LEFT.search(word.text))
    if not backward:
        return words
    mainly_backward = backward >= sum(len(word.text) for word in words if _LEFT_TO_RIGHT.search(word.text)) / 2
    against = _LEFT_TO_RIGHT if mainly_backward else RIGHT_TO_LEFT
    placed = sorted(words, key=lambda word: word.x, reverse=mainly_backward)
    ordered: list[Word] = []
    for is_against, run in groupby(placed, lambda word: bool(against.search(word.text))):
        run_words = list(run)
        ordered += reversed(run_words) if is_against else run_words
    return ordered


def without_false_spaces(words: list[Word]) -> list[Word]:
    """Words that touch, such as a Latin name and its Arabic prefix, as one."""
    joined = words[:1]
    for word in words[1:]:
        last = joined[-1]
        if max(word.left - last.right, last.left - word.right) < _TOUCHING * (word.bottom - word.top):
            last.text += word.text
            last.left, last.right = min(last.left, word.left), max(last.right, word.right)
        else:
            joined.append(word)
    return joined
