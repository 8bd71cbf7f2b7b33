"""What a paragraph's kind and place add to its score, or take from it."""

import re
from collections.abc import Iterator
from statistics import median

from webken.passages.hits import Hit
from webken.passages.paragraphs import Analysed, analysed
from webken.passages.pieces import Entry
from webken.passages.queries import Query

_HISTORY = re.compile(r"change-?log|changes\b|rel(?:ease|notes)|whats-?new|\bnews\b|\bblog/", re.IGNORECASE)
_VERSION = re.compile(r"(?:version |release |v|\[)?\d+\.\d+\.\d+\]?(?: [-(]|$)", re.IGNORECASE)
_HISTORY_WORTH = 0.8
_OUTSIDE_WORTH = 0.85
_MENU_WORTH, _MENU_LINE_CHARS = 0.3, 35
_RUN_ON_WORDS = 60
_PROSE_OR_ROW = re.compile(r"[^\W\d][.!?](?: |$)|^\|")
_NAMED_ROW_WORTH = 1.25
_LINKS_PENALTY = 0.6
_FROM_BARE_HEADING, _RIGHT_BELOW_CHARS = 0.8, 200


def weighed(hits: list[Hit], query: Query, *, has_pages: bool) -> Iterator[Hit]:
    # A heading with no text of its own speaks for the subsections that begin right below it.
    headings = [hit for hit in hits if hit.entry.piece.is_bare and not hit.defines]
    for hit in hits:
        above = [heading.score for heading in headings if _is_right_below(hit.entry, heading.entry)]
        gain = _FROM_BARE_HEADING * (max([hit.score, *above]) - hit.score)
        worth = _worth_of_place(hit.entry, has_pages)
        paragraphs = [
            each._replace(
                score=(each.score + gain) * worth * _worth_of_kind(paragraph, query),
                has_symbol=each.has_symbol and worth == 1,
            )
            for each, paragraph in zip(hit.paragraphs, analysed(hit.entry.piece.text), strict=True)
        ]
        yield Hit.of(hit.entry, paragraphs, defines=hit.defines)


def is_history(address: str) -> bool:
    """Release notes mention everything once and explain nothing."""
    return bool(_HISTORY.search(address))


def is_release_note(entry: Entry) -> bool:
    """A heading under a version's number announces a symbol, and does not define it."""
    return is_history(entry.source) and any(map(_VERSION.match, entry.piece.path[:-1]))


def _is_right_below(entry: Entry, heading: Entry) -> bool:
    start, stop = heading.piece.end, min(heading.piece.end + _RIGHT_BELOW_CHARS, heading.piece.reach)
    return start <= entry.piece.start < stop and entry.source == heading.source


def _worth_of_place(entry: Entry, has_pages: bool) -> float:
    worth = _HISTORY_WORTH if has_pages and is_history(entry.source) else 1
    if entry.piece.is_outside:
        worth *= _MENU_WORTH if is_menu(entry.piece.text) else _OUTSIDE_WORTH
    return worth


def is_menu(text: str) -> bool:
    lines = [line for line in text.splitlines() if line.strip()]
    # A menu's entries may also be run together on one line.
    is_run_on = any(line.count(" ") > _RUN_ON_WORDS and not _PROSE_OR_ROW.search(line) for line in lines)
    return is_run_on or (len(lines) > 2 and median(map(len, lines)) < _MENU_LINE_CHARS)


def _worth_of_kind(paragraph: Analysed, query: Query) -> float:
    """A row's first cell is to it what a heading is to a section. A list of links only names its subjects."""
    if any(name <= query.weights.keys() for name in paragraph.row_names):
        return _NAMED_ROW_WORTH
    return 1 - _LINKS_PENALTY * paragraph.linked_share**2
