"""Showing ranked passages within a budget, with the sections that came next."""

from collections.abc import Sequence
from typing import Literal

from webken.model.result import Budget
from webken.model.text import Quote, shorten
from webken.passages.choosing import Choice, choose
from webken.passages.passage import Passage
from webken.passages.ranking import Hit, Ranking
from webken.policy.urls import link_to
from webken.present.allocator import Shown, fit

Places = Literal["anchor", "offset", "either"]

_NEXT_LABEL = "## Next most likely sections"
_NEXT_SECTIONS = 5
_NEXT_SHARE = 16
_LONGEST_PATH = 160
_MISSING_WORDS = 5


def show_passages(
    ranking: Ranking, source: str, budget: Budget, hint: str, *, places: Places = "either"
) -> Shown[list[Passage]]:
    """The ranking has a hit. `hint` says how to read more; `places` is how the next sections are pointed at."""
    missing = ", ".join(shorten(word, 30) for word in ranking.missing[:_MISSING_WORDS])
    notes = f"No match for: {missing}. {hint}" if missing else hint

    def lay_out(room: Budget) -> Shown[list[Passage]]:
        room = room.less(Quote(source, ""), notes)
        chars, size = min(room.chars // _NEXT_SHARE, 1_000), min(room.bytes // _NEXT_SHARE, 3_000)
        for_passages = Budget(room.chars - chars, room.bytes - size, room.lines - _NEXT_SECTIONS - 3)
        choices = choose(ranking.hits, for_passages, _label)
        passages = [_passage(choice) for choice in choices]
        text = as_markdown(passages)
        shown = {id(choice.hit) for choice in choices}
        others = [hit for hit in ranking.hits if id(hit) not in shown]
        text += _next_sections(others, source, room.less(f"{text}\n"), places)
        return Shown([Quote(source, text), notes], passages)

    return fit(budget, lay_out)


def as_markdown(passages: Sequence[Passage]) -> str:
    return "\n\n".join(f"{_heading(passage.path, passage.url)}\n\n{passage.text}" for passage in passages)


def _passage(choice: Choice) -> Passage:
    piece = choice.hit.entry.piece
    start, end = max(piece.start + choice.start, 0), piece.start + choice.end
    return Passage(path=list(piece.path), url=_url(choice.hit), text=choice.text, start=start, end=end)


def _label(hit: Hit) -> str:
    return _heading(hit.entry.piece.path, _url(hit))


def _heading(path: Sequence[str], url: str) -> str:
    steps = list(path)
    while len(steps) > 3 and len(" > ".join(steps)) > _LONGEST_PATH:
        steps[1 : 2 + (steps[1] == "…")] = ["…"]
    return f"## {' > '.join(steps)}\n{url}" if steps else f"## {url}"


def _url(hit: Hit) -> str:
    source, anchor = hit.entry.source, hit.entry.piece.anchor
    return link_to(source, anchor) if anchor and "://" in source else source


def _next_sections(hits: list[Hit], source: str, room: Budget, places: Places) -> str:
    lines: dict[tuple[str, tuple[str, ...]], str] = {}
    room = room.less(_NEXT_LABEL)
    for hit in hits:
        piece = hit.entry.piece
        # A site's pages are named from its root.
        page = hit.entry.source.removeprefix(source)
        place = f" @{max(piece.start, 0)}"
        if places == "anchor" or (places == "either" and piece.is_at_anchor):
            place = link_to(hit.entry.source, piece.anchor).removeprefix(hit.entry.source) if piece.anchor else ""
        title = shorten(piece.path[-1] if piece.path else piece.text, 50)
        line = f"- {title}: {(page + place).strip()}"
        if (page, piece.path) not in lines and room.holds(line):
            lines[page, piece.path] = line
            room = room.less(line)
        if len(lines) == _NEXT_SECTIONS:
            break
    return "\n".join([f"\n\n{_NEXT_LABEL}", *lines.values()]) if lines else ""
