"""Subscripts and superscripts that are drawn after the words around them, into a gap that was left for them."""

from itertools import pairwise

from webken.extract.pdf.lines import Word

# In heights of the word that the script belongs to:
_SMALLER = 0.9
_TOUCHING = 0.15
_RAISED = 0.25
_LONGEST_SCRIPT = 8  # Characters.


def with_scripts_in_place(runs: list[list[Word]]) -> list[list[Word]]:
    """A script that goes back starts a run of its own. What follows it there is the rest of the line."""
    lines: list[list[Word]] = []
    for run in runs:
        if not lines or run[0].bottom - run[0].top >= _SMALLER * (lines[-1][-1].bottom - lines[-1][-1].top):
            lines.append(run)
            continue
        line, rest = lines[-1], list(run)
        while rest and _attach(rest[0], line):
            del rest[0]
        last = line[-1]
        if len(rest) < len(run) and rest and abs(rest[0].bottom - last.bottom) < 1 and rest[0].left > last.left:
            if rest[0].left - last.right < _TOUCHING * (last.bottom - last.top):
                last.text, last.right = last.text + rest[0].text, rest.pop(0).right
            line += rest
        elif rest:
            lines.append(rest)
    return lines


def _attach(script: Word, line: list[Word]) -> bool:
    for word, following in pairwise(line) if len(script.text) <= _LONGEST_SCRIPT else ():
        height = word.bottom - word.top
        is_beside = abs(script.left - word.right) < _TOUCHING * height and word.top < script.y < word.bottom
        fits = script.right < following.left + _TOUCHING * height
        if is_beside and fits and script.bottom - script.top < _SMALLER * height:
            if word.bottom - script.bottom > _RAISED * height:
                word.text += "^"
            elif (word.text[-1] + script.text[0]).isdigit():
                word.text += "_"
            word.text, word.right = word.text + script.text, script.right
            return True
    return False
