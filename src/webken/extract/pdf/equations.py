"""Displayed equations whose parts stand over each other, and so cannot be written as one line."""

import math
import re
from collections.abc import Iterator
from itertools import combinations

from webken.extract.pdf.boxes import around, holds, union_of
from webken.extract.pdf.drawings import Rule
from webken.extract.pdf.lines import Line, Word, usual_size

BAR = "─"

_RELATION = re.compile("[=≈≤≥≡∝∑∫∏]")
_LARGE_SIGN = re.compile("[∑∫∏]")
_PROSE_WORD = re.compile(r"[A-Za-z][a-z]{2,}[,.:;]?")
_MOST_PROSE_WORDS = 2
_MAX_LINES = 150
# Steps between the parts of one equation:
_LEAST_STEP, _LONGEST_STEP = 0.25, 0.95
_NEXT_ROW = 1.6
_BESIDE = 0.8
_NEXT_IN_TURN = 2.6


def find_equations(lines: list[Line], rules: list[Rule], *, has_formulas: bool) -> Iterator[list[Word]]:
    """On a page that `has_formulas`, the parts may lie further apart, if they are drawn in turn."""
    seeds = [line for line in lines if _RELATION.search(line.text) and _is_terse(line)]
    free = {line: place for place, line in enumerate(lines) if _is_terse(line)} if seeds else {}
    if len(free) > _MAX_LINES:
        return
    for seed in seeds:
        if seed not in free:
            continue
        group = [seed]
        for member in group:
            for line, place in free.items():
                is_next = has_formulas and abs(place - free[member]) == 1
                if _belongs(line, member, is_next=is_next) and line not in group:
                    group.append(line)
        for line in group:
            del free[line]
        if _is_stacked(group):
            words = [word for line in group for word in line.words]
            yield words + _bars(words, rules, usual_size(group))


def _is_stacked(group: list[Line]) -> bool:
    size = max(line.size for line in group)
    reach = _NEXT_ROW if any(_LARGE_SIGN.search(line.text) for line in group) else _LONGEST_STEP
    for line, other in combinations(group, 2):
        step = abs(line.y - other.y) / size
        # Some editors draw all the signs of a line first, and then all its letters.
        is_interwoven = line.left < other.right - size and other.left < line.right - size
        if step < reach and (step > _LEAST_STEP or is_interwoven):
            return True
    return False


def _bars(words: list[Word], rules: list[Rule], size: float) -> list[Word]:
    """Those of its fractions and roots."""
    extent = around(union_of(word.box for word in words), size / 2)
    return [
        Word(BAR * math.ceil(2 * (end - start) / size), start, at - size / 2, end, at + size / 2, words[0].index)
        for at, start, end in rules
        if holds(extent, (start, at, end, at))
    ]


def _is_terse(line: Line) -> bool:
    if line.mono or not line.upright or line.text[-1] == ":":
        return False
    return sum(bool(_PROSE_WORD.fullmatch(word.text)) for word in line.words) <= _MOST_PROSE_WORDS


def _belongs(line: Line, member: Line, *, is_next: bool) -> bool:
    size = max(line.size, member.size)
    step = abs(line.y - member.y) / size
    gap = max(line.left - member.right, member.left - line.right) / size
    if step < _LONGEST_STEP:
        return gap < _BESIDE or is_next
    is_near = (step < _NEXT_ROW and gap < 0) or (is_next and step < _NEXT_IN_TURN)
    return is_near and not any(_PROSE_WORD.fullmatch(word.text) for word in line.words + member.words)
