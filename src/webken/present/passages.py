"""Showing ranked passages within a budget, with the sections that came next."""

from collections.abc import Sequence
from typing import Literal

from webken.model.result import Budget
from webken.model.text import Quote, shorten
from webken.passages.choosing import Choice, choose
from webken.passages.hits import Hit, Match, Ranking
from webken.passages.passage import Passage
from webken.passages.pieces import Piece
from webken.passages.quoting import address_of
from webken.policy.urls import link_to
from webken.present.allocator import Shown, fit
from webken.present.ranking_model import trouble_note

Places = Literal["anchor", "offset", "either"]

_NEXT_LABEL = "## Next most likely sections"
_OUTSIDE = "(outside the main content)"
_ADVICE = "ask in the words and names that the text would use, with alternatives."
_DOUBTS = {
    Match.LIKELY: f"These are only the nearest passages, and often none answers. If so, {_ADVICE}",
    Match.WEAK: f"A weak match, which may not answer: {_ADVICE}",
}
_NOTES_LEFT_OUT = "Some footnotes did not fit."
_NEXT_SECTIONS = 5
_NEXT_SHARE = 16
_LONGEST_PATH = 160
_MISSING_WORDS = 5


def show_passages(
    ranking: Ranking, source: str, budget: Budget, hint: str, *, places: Places = "either"
) -> Shown[list[Passage]]:
    """The ranking has a hit. `hint` says how to read more; `places` is how the next sections are pointed at."""
    remarks = [
        _DOUBTS.get(ranking.match, ""),
        _naming("No match for", ranking.missing),
        _naming("No exact match for", ranking.inexact),
        trouble_note(ranking),
        hint,
    ]
    notes = " ".join(filter(None, remarks))

    def lay_out(room: Budget) -> Shown[list[Passage]]:
        room = room.less(Quote(source, ""), notes)
        chars, size = min(room.chars // _NEXT_SHARE, 1_000), min(room.bytes // _NEXT_SHARE, 3_000)
        for_passages = Budget(room.chars - chars, room.bytes - size, room.lines - _NEXT_SECTIONS - 3)
        choices = choose(ranking, for_passages, _label)
        passages = [_passage(choice) for choice in choices]
        text = as_markdown(passages)
        others = [hit for hit in ranking.hits if not any(choice.shows(hit) for choice in choices)]
        text += _next_sections(others, source, room.less(f"{text}\n"), places)
        lacks_notes = any(choice.lacks_notes for choice in choices)
        return Shown([Quote(source, text), f"{_NOTES_LEFT_OUT} {notes}" if lacks_notes else notes], passages)

    return fit(budget, lay_out)


def as_markdown(passages: Sequence[Passage]) -> str:
    return "\n\n".join(f"{_heading(each.path, each.url, each.outside)}\n\n{each.text}" for each in passages)


def _naming(label: str, words: Sequence[str]) -> str:
    return f"{label}: {', '.join(shorten(word, 30) for word in words[:_MISSING_WORDS])}." if words else ""


def _passage(choice: Choice) -> Passage:
    piece = choice.hit.entry.piece
    return Passage(
        path=list(piece.path),
        url=address_of(choice.hit),
        text=choice.text,
        start=max(choice.start, 0),
        end=choice.end,
        outside=piece.is_outside,
    )


def _label(hit: Hit) -> str:
    return _heading(hit.entry.piece.path, address_of(hit), hit.entry.piece.is_outside)


def _heading(path: Sequence[str], url: str, is_outside: bool) -> str:
    steps = [_OUTSIDE, *path] if is_outside else list(path)
    while len(steps) > 3 and len(" > ".join(steps)) > _LONGEST_PATH:
        steps[1 : 2 + (steps[1] == "…")] = ["…"]
    return f"## {' > '.join(steps)}\n{url}" if steps else f"## {url}"


def _place(hit: Hit, source: str, places: Places) -> str:
    piece = hit.entry.piece
    if piece.address and places == "anchor":
        return piece.address
    # A site's pages are named from its root.
    page = hit.entry.source.removeprefix(source)
    if places == "anchor" or (places == "either" and (piece.is_at_anchor or piece.is_outside)):
        place = link_to(hit.entry.source, piece.anchor).removeprefix(source) if piece.anchor else page
    else:
        place = page if piece.is_outside else f"{page} @{max(piece.start, 0)}"
    return f"{place} {_OUTSIDE}".strip() if piece.is_outside else place.strip()


def _title(piece: Piece) -> str:
    """A page may have many an "Example", and many a "Parameters:"."""
    if len(piece.path) > 1 and piece.path[-1].endswith(":"):
        return f"{shorten(piece.path[-2], 35)} > {piece.path[-1].removesuffix(':')}"
    if len(piece.path) > 2 and piece.path[-1].isalpha() and not piece.is_definition:
        return f"{shorten(piece.path[-2], 35)} > {piece.path[-1]}"
    return piece.path[-1] if piece.path else piece.text


def _next_sections(hits: list[Hit], source: str, room: Budget, places: Places) -> str:
    lines: dict[tuple[str, tuple[str, ...]], str] = {}
    room = room.less(_NEXT_LABEL)
    for hit in hits:
        piece = hit.entry.piece
        line = f"- {shorten(_title(piece), 50)}: {_place(hit, source, places)}"
        # A PDF with no headings has only its pages to tell its parts from each other.
        key = hit.entry.source, piece.path or (piece.anchor,)
        if key not in lines and room.holds(line):
            lines[key] = line
            room = room.less(line)
        if len(lines) == _NEXT_SECTIONS:
            break
    return "\n".join([f"\n\n{_NEXT_LABEL}", *lines.values()]) if lines else ""
