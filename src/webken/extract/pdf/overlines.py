"""Bars over names. In a datasheet, one says that a signal is active when it is low."""

import re
from bisect import bisect
from collections.abc import Callable

from webken.extract.pdf.drawings import Drawing, Rule, Rules
from webken.extract.pdf.lines import Line, Word, spell
from webken.extract.pdf.strikes import Letters

_NAME = re.compile(r"[A-Z][\w/.\[\]:-]*")
_LOWEST, _HIGHEST = 0.68, 1.1  # Above the baseline.
_SLACK = 0.25  # Between the ends of a bar and those of its letters.
_UNDER = 0.7  # The furthest that an underline or a fraction's bar lies below its own text.
_LONGEST = 150  # In points.


def mark_overlined(lines: list[Line], drawing: Drawing, letters_of: Callable[[Word], Letters]) -> Rules:
    """Writes `overline(RESET)`, and returns the other rules."""
    rules, short = drawing.rules, drawing.short_lines(_LONGEST)
    heights = [rule.at for rule in short]
    bars = set()
    for line in lines if short else ():
        near = short[bisect(heights, line.y - _HIGHEST * line.size) : bisect(heights, line.y - _LOWEST * line.size)]
        slack = _SLACK * line.size
        for word in line.words if near and line.upright else ():
            over = [rule for rule in near if word.left - slack < rule.start < rule.end < word.right + slack]
            letters = letters_of(word) if over else []
            texts = [text for text, _ in letters]
            for rule in over:
                covered = _covered_by(rule, letters, slack)
                if covered and not _is_edge(rule, rules, slack) and not _is_under_text(rule, lines):
                    texts[covered[0]] = f"overline({texts[covered[0]]}"
                    texts[covered[-1]] += ")"
                    word.text = "".join(texts)
                    line.text = spell(line.words)
                    bars.add((round(rule.start), round(rule.end)))
    if not bars:
        return rules
    return Rules(
        [rule for rule in rules.horizontal if (round(rule.start), round(rule.end)) not in bars], rules.vertical
    )


def _covered_by(rule: Rule, letters: Letters, slack: float) -> list[int]:
    """The places of the name that it begins and ends with."""
    covered = [place for place, (_, box) in enumerate(letters) if rule.start < (box[0] + box[2]) / 2 < rule.end]
    if not _NAME.fullmatch("".join(letters[place][0] for place in covered)):
        return []
    # A line that ends in the middle of a name only happens to pass there.
    beside = letters[: covered[0]][-1:] + letters[covered[-1] + 1 :][:1]
    if any(letter.isupper() or (letter.isalnum() and len(covered) == 1) for letter, _ in beside):
        return []
    left, right = letters[covered[0]][1][0], letters[covered[-1]][1][2]
    return covered if abs(left - rule.start) < slack and abs(right - rule.end) < slack else []


def _is_edge(rule: Rule, rules: Rules, slack: float) -> bool:
    """Of a box that the name fills, or a diagram's line between two others."""
    return any(
        wall.start - 1 < rule.at < wall.end + 1 and min(abs(wall.at - rule.start), abs(wall.at - rule.end)) < slack
        for wall in rules.vertical
    )


def _is_under_text(rule: Rule, lines: list[Line]) -> bool:
    """An underline or a fraction's bar covers whole words above it. The line before only passes by."""
    for line in lines:
        if 0 <= rule.at - line.y < _UNDER * line.size:
            slack = _SLACK * line.size
            words = [word for word in line.words if rule.start - 2 * slack < word.right and word.left < rule.end]
            inside = [word for word in words if rule.start - slack < word.left and word.right < rule.end + 2 * slack]
            # What is underlined or divided is centred on its rule.
            if inside and abs(inside[0].left + inside[-1].right - rule.start - rule.end) < 2 * slack:
                return True
    return False
