"""Spending a budget on the paragraphs that are likely to answer. A section comes once, from its opening."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice, takewhile
from typing import NamedTuple

from webken.model.result import Budget
from webken.passages.extents import GAP, Extent, items_around, marked, merged
from webken.passages.footnotes import by_label, notes_for
from webken.passages.hits import Hit, Match, Paragraph, Ranking
from webken.passages.inline import LINK
from webken.passages.layout import scan
from webken.passages.links import thinned
from webken.passages.paragraphs import analysed
from webken.passages.pieces import Piece
from webken.passages.weighing import is_menu
from webken.passages.windows import cut, window

_LIST_OPENING = re.compile(r":\**\n+(?:[-*+]|\d+[.)]) ")
_IN_LIST = re.compile(r"(?:[-*+]|\d+[.)]) |  ")
_SENTENCE_END = re.compile(r"""(?:[^\W\d]{2}|[)`*_"'])[.!?](?=\s)""")
_SMALLEST_ROOM = 120
_TOO_SHORT_TO_REPEAT = 100
_LONGEST_OPENING, _LONGEST_REST_OF_SENTENCE = 400, 200
_DEFINITION_PER_NEIGHBOURING = 4


class _Spending(NamedTuple):
    share: float
    """Of the budget."""
    floor: float
    """The least score that is shown, as a share of the best."""
    neighbouring: int
    """How many characters on each side come with the best paragraph."""
    further: float = 1
    """What a paragraph is worth when its piece has a better one."""


# The surer the best passage is, the less is spent on others, unless they are nearly as good. The less sure,
# the more sections get a paragraph before any gets another.
_SPENDING = {
    Match.DEFINITION: _Spending(share=0.55, floor=0.3, neighbouring=500),
    Match.WORDS: _Spending(share=0.55, floor=0.45, neighbouring=500),
    Match.LIKELY: _Spending(share=1, floor=0.3, neighbouring=300, further=0.9),
    Match.WEAK: _Spending(share=1, floor=0.3, neighbouring=300, further=0.9),
}
_SMALL_BUDGET = 4_000
_LEADING = 4
_MOST_SHARING = 4
_NEARLY_AS_GOOD = 0.85
_SHARE_OF_NOTES, _LEAST_ROOM_FOR_NOTES = 0.12, 800


class Choice(NamedTuple):
    hit: Hit
    """The best one of its section."""
    text: str
    start: int
    """In the Document."""
    end: int
    lacks_notes: bool = False
    """It has the mark of a footnote for which there was no room."""

    def shows(self, hit: Hit) -> bool:
        """Some of that hit's section."""
        own, other = self.hit.entry, hit.entry
        is_within = self.start <= other.piece.start < self.end
        return own.source == other.source and (is_within or own.piece.section == other.piece.section)


@dataclass
class _Section:
    """What is shown of one section so far."""

    hit: Hit
    extents: list[Extent] = field(default_factory=list)
    size: Budget = field(default_factory=lambda: Budget(0, 0, 0))
    targets: set[str] = field(default_factory=set)
    notes: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        text = marked(self.hit, self.extents)
        return "\n\n".join([text, *notes_for(text, by_label(self.notes))])


def choose(ranking: Ranking, budget: Budget, label: Callable[[Hit], str]) -> list[Choice]:
    """What to show of which sections, best first, leaving room for a label above each. The best is always there."""
    hits, spending = ranking.hits, _SPENDING[ranking.match]
    best = hits[0]
    top = max(best.paragraphs, key=lambda paragraph: paragraph.score)
    reply = _Reply(budget, label)
    first = _opening(best) if best.defines else Extent(best.entry.piece, top.start, top.end)
    if not (reply.add(best, [_opening(best), first]) or reply.add(best, [first])):
        return [_part_of(best, first, budget.less(f"{label(best)}\n"))]
    reply.add_notes()
    around = chain(_introduced_list(best, first), _surroundings(best, first, spending.neighbouring))
    for extent in _whole(best) if best.defines else around:
        if not reply.add(best, [extent]):
            break
    reply.add(best, [Extent(best.entry.piece, top.start, top.end)])
    thrifty = min(budget.chars, max(int(budget.chars * spending.share), _SMALL_BUDGET))
    # A definition's score says only that it is one.
    usual_best = next((hit.score for hit in hits if not hit.defines), 0)
    # The further paragraphs of one long section must not crowd out the best of the next.
    leading = {(hit.entry, hit.score) for hit in hits[:_LEADING]}
    for hit, paragraph in _offers(hits, spending.further):
        if paragraph.score < spending.floor * usual_best:
            continue
        may_answer = paragraph.has_symbol or paragraph.score >= _NEARLY_AS_GOOD * best.score
        reply.chars = budget.chars if may_answer or (hit.entry, paragraph.score) in leading else thrifty
        extent = Extent(hit.entry.piece, paragraph.start, paragraph.end)
        if reply.chars - reply.size.chars >= _SMALLEST_ROOM and reply.may_take(extent):
            reply.add(hit, [_opening(hit), extent, *_shared_description(hit)])
    reply.add_notes()
    return reply.choices()


def _offers(hits: list[Hit], further: float) -> list[tuple[Hit, Paragraph]]:
    """Every paragraph, in the order in which it gets room."""

    def worth(offer: tuple[Hit, Paragraph]) -> float:
        hit, paragraph = offer
        return paragraph.score if paragraph.score == hit.score else paragraph.score * further

    def says_more(piece: Piece) -> bool:
        """A menu only names a definition again."""
        return not piece.is_bare and not (hits[0].defines and piece.is_outside and is_menu(piece.text))

    offers = [(hit, paragraph) for hit in hits if says_more(hit.entry.piece) for paragraph in hit.paragraphs]
    return sorted(offers, key=worth, reverse=True)


class _Reply:
    def __init__(self, budget: Budget, label: Callable[[Hit], str]) -> None:
        self.chars = budget.chars
        """The most that it may grow to."""
        self.size = Budget(0, 0, 0)
        self._budget = budget
        self._label = label
        self._sections: dict[tuple[str, int], _Section] = {}
        self._seen: set[str] = set()

    def add(self, hit: Hit, extents: list[Extent]) -> bool:
        """All of them, or none when they do not fit."""
        key = self._key(hit)
        section = self._sections.get(key) or _Section(hit)
        items = [line for extent in extents for line in items_around(extent)]
        return self._put(key, replace(section, extents=merged([*section.extents, *items, *extents])), self.chars)

    def add_notes(self) -> None:
        """The footnotes of what is shown, each once. Those with a link mostly cite a source, so they come last."""
        chars = min(
            self.size.chars + max(int(self._budget.chars * _SHARE_OF_NOTES), _LEAST_ROOM_FOR_NOTES), self._budget.chars
        )
        wanted = [(key, note) for key in self._sections for note in self._notes_lacking(key)]
        for key, note in sorted(wanted, key=lambda each: "://" in each[1]):
            if note in self._notes_lacking(key):
                section = self._sections[key]
                self._put(key, replace(section, notes=(*section.notes, note)), chars)

    def _notes_lacking(self, key: tuple[str, int]) -> list[str]:
        section = self._sections[key]
        notes = by_label(note for extent in section.extents for note in extent.piece.notes)
        given = {note for place, other in self._sections.items() if place[0] == key[0] for note in other.notes}
        return [note for note in notes_for(section.text, notes) if note not in given] if notes else []

    def _put(self, key: tuple[str, int], section: _Section, chars: int) -> bool:
        given = set().union(*(other.targets for place, other in self._sections.items() if place != key))
        text, targets = thinned(section.text, given)
        text = f"{self._label(section.hit)}\n\n{text}\n\n"
        own = Budget(len(text), len(text.encode(errors="replace")), text.count("\n"))
        size = Budget(*(total - old + new for total, old, new in zip(self.size, section.size, own, strict=True)))
        if size.chars > chars or size.bytes > self._budget.bytes or size.lines >= self._budget.lines:
            return False
        self._sections[key] = replace(section, size=own, targets=targets)
        self.size = size
        return True

    def may_take(self, extent: Extent) -> bool:
        """Not what plainly cannot fit, nor a paragraph that a manual repeats from page to page."""
        words = LINK.sub(r"\1", extent.text).strip()
        is_repeated = len(words) > _TOO_SHORT_TO_REPEAT and words in self._seen
        self._seen.add(words)
        return not is_repeated and len(words) <= self.chars - self.size.chars

    def choices(self) -> list[Choice]:
        choices = []
        given: set[str] = set()
        for key, section in self._sections.items():
            text, targets = thinned(section.text, given)
            given |= targets
            first, last = section.extents[0], section.extents[-1]
            start, end = first.piece.start + first.start, last.piece.start + last.end
            choices.append(Choice(section.hit, text, start, end, lacks_notes=bool(self._notes_lacking(key))))
        return choices

    def _key(self, hit: Hit) -> tuple[str, int]:
        """A subsection of a definition that is shown belongs to that definition."""
        source, piece = hit.entry.source, hit.entry.piece
        for key, section in self._sections.items():
            is_shown = any(extent.piece.section == piece.section for extent in section.extents)
            if key[0] == source and (is_shown or _is_part_of(piece, section.hit)):
                return key
        return source, piece.section


def _is_part_of(piece: Piece, definition: Hit) -> bool:
    """As its parameters are. A member that has an anchor of its own is better cited by that."""
    own = definition.entry.piece
    return definition.defines and own.section < piece.section < own.reach and piece.anchor == own.anchor


def _surroundings(hit: Hit, best: Extent, chars: int) -> Iterator[Extent]:
    """The start of the best paragraph's definition, or of what is under a bare heading, or else its neighbours."""
    piece = hit.entry.piece
    start, end = piece.start + best.start, piece.start + best.end
    from_start = piece.is_definition or piece.is_bare
    if from_start:
        start, end = piece.section, piece.section + _DEFINITION_PER_NEIGHBOURING * chars
    else:
        start, end = start - chars, end + chars
    for extent in _whole(hit):
        is_own = from_start or extent.piece.section == piece.section
        if is_own and start <= extent.piece.start + extent.start and extent.piece.start + extent.end <= end:
            yield extent


def _introduced_list(hit: Hit, best: Extent) -> Iterable[Extent]:
    """The rest of a list whose opening line is in the best paragraph."""
    if not _LIST_OPENING.search(best.text):
        return []
    later = (extent for extent in _whole(hit) if extent.place > best.place)
    return takewhile(lambda extent: _IN_LIST.match(extent.text), later)


def _shared_description(hit: Hit) -> list[Extent]:
    """The terms that follow a term with no description of its own, and the first paragraph of theirs."""
    if not hit.entry.piece.is_only_term:
        return []
    extents = list(islice(_whole(hit), _MOST_SHARING + 1))
    terms = len(list(takewhile(lambda extent: extent.piece.is_only_term, extents)))
    # An index is terms and nothing else.
    return extents[: terms + 1] if terms < len(extents) else []


def _whole(hit: Hit) -> Iterator[Extent]:
    for piece in hit.section or [hit.entry.piece]:
        yield from (Extent(piece, each.start, each.end) for each in analysed(piece.text))


def _opening(hit: Hit) -> Extent:
    """Text under no heading has no opening to begin from."""
    piece = hit.section[0] if hit.section else hit.entry.piece
    if not (piece.is_first and piece.path):
        return Extent(hit.entry.piece, 0, 0)
    end = analysed(piece.text)[0].end
    return Extent(piece, 0, end if end <= _LONGEST_OPENING else _end_of_long_opening(piece.text))


def _end_of_long_opening(text: str) -> int:
    """Half a sentence may say the opposite of the whole, and a wrapped line ends anywhere."""
    layout = scan(text)
    end = cut(layout, 0, _LONGEST_OPENING)
    if text.endswith("\n\n", 0, end) or any(block.start < end for block in layout.blocks):
        return end
    limit = min([end + _LONGEST_REST_OF_SENTENCE, *(block.start for block in layout.blocks)])
    ends = [found.end() for found in _SENTENCE_END.finditer(text, 0, limit)]
    return min(ends, key=lambda each: abs(each - end), default=end)


def _part_of(hit: Hit, extent: Extent, room: Budget) -> Choice:
    piece = extent.piece
    shown = window(scan(piece.text), extent.start, extent.end or len(piece.text), room.less(f"\n{GAP}"))
    start, end = piece.start + shown.start, piece.start + shown.end
    lacks_notes = bool(notes_for(shown.text, by_label(piece.notes)))
    return Choice(hit, f"{shown.text.rstrip()}\n\n{GAP}", start, end, lacks_notes)
