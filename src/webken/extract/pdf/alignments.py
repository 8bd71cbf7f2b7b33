"""Tables that are known by their alignment alone."""

import re
from collections.abc import Iterator
from itertools import pairwise

from webken.extract.pdf.cells import (
    Cells,
    Strip,
    Table,
    divide,
    find_gutters,
    has_leader,
    is_number,
    join_wrapped,
    strips_of,
)
from webken.extract.pdf.drawings import Rule
from webken.extract.pdf.lines import WIDE_GAP, Line, spell

_CAPTION = re.compile(r"(table|figure|fig\.|exhibit|chart|sources?|notes?)\b[ :.]", re.IGNORECASE)
_MAX_STEP = 3.6
_MAX_STRIPS = 400


def find_aligned(lines: list[Line], rules: list[Rule], *, typewritten: bool) -> Iterator[Table]:
    for strips in _candidates(strips_of(lines)):
        code = sum(all(line.mono for line in strip.lines) for strip in strips)
        if len(strips) < 2 or (code > 0.5 * len(strips) and not typewritten):
            continue
        gutters = find_gutters([strip.phrases() for strip in strips])
        if not gutters:
            continue
        divided = [divide(strip, gutters) for strip in strips]
        floors = sorted(rule.at for rule in rules if rule.start < gutters[-1] + 20 and gutters[0] < rule.end)
        rows = join_wrapped(strips, divided, floors)
        if _is_table(strips, divided, rows):
            yield Table(rows, [word for strip in strips for line in strip.lines for word in line.words])


def is_divided(strip: Strip) -> bool:
    """Whether it has gaps that are wider than those of justified text, which are all alike."""
    if (len(strip.lines) == 1 and strip.lines[0].gap < WIDE_GAP * strip.size and not has_leader(strip.lines[0])) or len(
        strip.phrases(WIDE_GAP)
    ) < 2:
        return False
    gaps = [word.left - last.right for last, word in pairwise(strip.words)]
    return len(gaps) < 3 or max(gaps) > 1.3 * min(gaps) or any(is_number([word]) for word in strip.words)


def _candidates(strips: list[Strip]) -> Iterator[list[Strip]]:
    """Runs of divided strips, with the subheadings and wrapped lines among them."""
    run: list[Strip] = []
    pending: list[Strip] = []
    for strip in strips:
        divided = is_divided(strip)
        if run and (len(run) > _MAX_STRIPS or _ends(run, pending, strip, divided)):
            yield run + _last_lines(run, pending)
            run, pending = [], []
        if divided and (run or not _CAPTION.match(spell(strip.words[:2]))):
            run += [*pending, strip]
            pending = []
        elif run:
            pending.append(strip)
    if run:
        yield run + _last_lines(run, pending)


def _ends(run: list[Strip], pending: list[Strip], strip: Strip, divided: bool) -> bool:
    last = (pending or run)[-1]
    if strip.y - last.y > _MAX_STEP * last.size or strip.size > 1.25 * max(run[0].size, run[-1].size):
        return True
    if _CAPTION.match(spell(strip.words[:2])) and len(run) > 1:
        return True
    if divided:
        return False
    second = _second_column(run)
    left, right = strip.words[0].left, strip.words[-1].right
    if left > second - strip.size:
        return False
    return len(pending) >= 3 or (right > second + strip.size and len(strip.words) > 7)


def _second_column(run: list[Strip]) -> float:
    return run[-1].phrases(WIDE_GAP)[1][0].left


def _last_lines(run: list[Strip], pending: list[Strip]) -> list[Strip]:
    """Those that finish the last row."""
    kept, last, second = [], run[-1], _second_column(run)
    for strip in pending:
        wraps = strip.words[0].left > second - strip.size or (
            strip.words[0].text.islower() and strip.words[-1].right < second
        )
        if not wraps or strip.y - last.y > 1.4 * last.size:
            break
        kept.append(last := strip)
    return kept


def _is_table(strips: list[Strip], divided: list[tuple[Cells, bool]], rows: list[Cells]) -> bool:
    columns = len(rows[0])
    full = [row for row in rows if sum(map(bool, row)) > 1]
    cells = [cell for row in full for cell in row if cell]
    if len(full) < (2 if columns > 2 else 3) or len(cells) < 0.55 * len(full) * columns:
        return False
    if sum(spanning for _, spanning in divided) > 0.4 * len(strips):
        return False
    leaders = sum(has_leader(line) for strip in strips for line in strip.lines)
    figures = sum(sum(map(is_number, row[1:])) for row in full)
    is_contents = leaders > 0.3 * len(full) and figures <= 1.2 * len(full)
    return not is_contents
