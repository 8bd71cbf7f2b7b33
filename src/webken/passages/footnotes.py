"""Footnotes go with the passages that have their marks: a note often holds the exception to what its passage says."""

import re
from collections.abc import Iterable

from webken.passages.layout import scan

_LABEL = r"\[\^([^\[\]\s]{1,40})\]"
# Code comes first, since `[^a]` is also a class of characters.
_MARK = re.compile(rf"\\.|(`++).*?\1|{_LABEL}")
_NOTE = re.compile(rf"^ {{0,3}}{_LABEL}:.*+(?:\n(?! {{0,3}}\[\^|#)[ \t]*+\S.*+|\n\n+ {{4}}.*+)*+", re.MULTILINE)
_LONGEST = 500
_MOST_IN_PIECE = 20


def notes_in(markdown: str) -> dict[str, str]:
    """By label, each as it is written. A long one is cut, and says so."""
    notes: dict[str, str] = {}
    for text in _prose(markdown):
        for note in _NOTE.finditer(text):
            is_long = len(note[0]) > _LONGEST
            notes.setdefault(note[1], f"{note[0][:_LONGEST].rpartition(' ')[0]} […]" if is_long else note[0])
    return notes


def notes_for(markdown: str, notes: dict[str, str]) -> tuple[str, ...]:
    """Those that the text marks and does not hold itself."""
    if not notes:
        return ()
    labels = dict.fromkeys(mark[2] for text in _prose(markdown) for mark in _MARK.finditer(text))
    own = notes_in(markdown)
    return tuple(notes[label] for label in labels if label in notes and label not in own)[:_MOST_IN_PIECE]


def foreign_notes_start(markdown: str) -> int | None:
    """Where the first footnote starts whose mark this text does not have."""
    last = "".join(_prose(markdown)[-1:])
    firsts = {mark[1]: mark.start() for mark in reversed(list(re.finditer(_LABEL, markdown)))}
    for note in _NOTE.finditer(last):
        start = len(markdown) - len(last) + note.start()
        if firsts.get(note[1], start) >= start:
            return start
    return None


def by_label(notes: Iterable[str]) -> dict[str, str]:
    return {found[1]: note for note in notes if (found := _NOTE.match(note))}


def _prose(markdown: str) -> list[str]:
    """The stretches between fences, if there may be a footnote in them."""
    if "[^" not in markdown:
        return []
    stretches, start = [], 0
    for block in scan(markdown).blocks:
        if block.closing:
            stretches.append(markdown[start : block.start])
            start = block.end
    return [*stretches, markdown[start:]]
