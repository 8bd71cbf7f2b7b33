"""Filling a budget with the best paragraphs, grouped by the piece that they come from."""

from collections.abc import Callable
from textwrap import dedent
from typing import NamedTuple

from webken.model.result import Budget
from webken.passages.inline import LINK
from webken.passages.ranking import Hit, Paragraph
from webken.passages.windows import mended, window

GAP = "[…]"
_SMALLEST_ROOM = 60
_TOO_SHORT_TO_REPEAT = 100
_LEAST_SHARE_OF_BEST = 0.2


class Choice(NamedTuple):
    hit: Hit
    text: str
    start: int
    """In the piece."""
    end: int


def choose(hits: list[Hit], budget: Budget, label: Callable[[Hit], str]) -> list[Choice]:
    """What to show of which hits, best first, leaving room for a label above each. The best is always there."""
    best = hits[0]
    top = max(best.paragraphs, key=lambda paragraph: paragraph.score)
    room = budget.less(f"{label(best)}\n")
    if not room.holds(_joined(best, [top])):
        return [_part_of(best, top, room)]
    offers = [(index, paragraph) for index, hit in enumerate(hits) for paragraph in hit.paragraphs]
    # A definition that was asked for by name comes whole.
    offers.sort(key=lambda offer: (not (best.defines and offer[0] == 0), -offer[1].score))
    chosen: dict[int, list[Paragraph]] = {0: []}
    texts = {0: ""}
    seen: set[str] = set()
    floor = _LEAST_SHARE_OF_BEST * next((hit.score for hit in hits if not hit.defines), 0)
    for index, paragraph in offers:
        if room.chars < _SMALLEST_ROOM and chosen[0]:
            break
        if index and paragraph.score < floor:
            continue
        hit = hits[index]
        # Manuals repeat whole paragraphs from page to page.
        words = LINK.sub(r"\1", hit.layout.markdown[paragraph.start : paragraph.end]).strip()
        if index and (len(words) > room.chars or (len(words) > _TOO_SHORT_TO_REPEAT and words in seen)):
            continue
        text = _joined(hit, [*chosen.get(index, ()), paragraph])
        left = _exchange(room, texts.get(index, ""), text if index in texts else f"\n\n{label(hit)}\n\n{text}")
        if left.holds(""):
            chosen.setdefault(index, []).append(paragraph)
            texts[index], room = text, left
            seen.add(words)
    return [
        Choice(hits[index], texts[index], min(chosen[index]).start, max(chosen[index]).end) for index in sorted(texts)
    ]


def _part_of(hit: Hit, paragraph: Paragraph, room: Budget) -> Choice:
    shown = window(hit.layout, paragraph.start, paragraph.end, room.less(f"\n{GAP}"))
    return Choice(hit, f"{shown.text.rstrip()}\n\n{GAP}", shown.start, shown.end)


def _exchange(room: Budget, old: str, new: str) -> Budget:
    return Budget(
        room.chars + len(old) - len(new),
        room.bytes + len(old.encode(errors="replace")) - len(new.encode(errors="replace")),
        room.lines + old.count("\n") - new.count("\n"),
    )


def _joined(hit: Hit, paragraphs: list[Paragraph]) -> str:
    runs: list[list[int]] = []
    for start, end, _ in sorted(paragraphs):
        if runs and runs[-1][1] == start:
            runs[-1][1] = end
        else:
            runs.append([start, end])
    return f"\n\n{GAP}\n\n".join(dedent(mended(hit.layout, start, end)).strip("\n") for start, end in runs)
