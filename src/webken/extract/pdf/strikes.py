"""Lines that are drawn through words, to strike them out."""

from bisect import bisect
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter

from webken.extract.pdf.boxes import Box
from webken.extract.pdf.drawings import Rule
from webken.extract.pdf.lines import Line, Word, spell

STRIKE = "\x0e"
"""Stands for `~~` until the text around it has been escaped."""

_LOWEST, _HIGHEST = 0.15, 0.45  # Above the baseline.
_OVERHANG = 0.7
_EDGE = 0.25  # Of a letter's box. A fraction's bar runs there, and not through the letter.

Letters = list[tuple[str, Box]]


def mark_struck(lines: list[Line], rules: list[Rule], letters_of: Callable[[Word], Letters]) -> None:
    """`rules` are sorted. One strikes letters out if it runs through their middle, and begins and ends with them."""
    heights = [rule.at for rule in rules]
    for line in lines if rules else ():
        first, last = bisect(heights, line.y - _HIGHEST * line.size), bisect(heights, line.y - _LOWEST * line.size)
        reach = _OVERHANG * line.size
        within = [rule for rule in rules[first:last] if line.left - reach < rule.start < rule.end < line.right + reach]
        if not within or not line.upright:
            continue
        words = [letters_of(word) for word in line.words]
        struck = {box for rule in within for box in _struck_by(rule, words, reach)}
        for word, letters in zip(line.words, words, strict=True):
            runs = groupby([(box in struck, letter) for letter, box in letters], itemgetter(0))
            pieces = [(is_struck, "".join(map(itemgetter(1), run))) for is_struck, run in runs]
            # Word by word, since they may be in different cells. Neighbours' marks are merged when they are written.
            word.text = "".join(f"{STRIKE}{text}{STRIKE}" if is_struck else text for is_struck, text in pieces)
        line.text = spell(line.words)


def _struck_by(rule: Rule, words: list[Letters], reach: float) -> list[Box]:
    crossed = [(letter, box) for letters in words for letter, box in letters if _crosses(rule, box)]
    if not any(character.isalnum() for letter, _ in crossed for character in letter):
        return []
    left, right = min(box[0] for _, box in crossed), max(box[2] for _, box in crossed)
    return [box for _, box in crossed] if left - rule.start < reach and rule.end - right < reach else []


def _crosses(rule: Rule, box: Box) -> bool:
    left, top, right, bottom = box
    edge = _EDGE * (bottom - top)
    return rule.start < (left + right) / 2 < rule.end and top + edge < rule.at < bottom - edge
