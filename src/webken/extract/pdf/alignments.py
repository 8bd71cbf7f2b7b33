"""Tables that are known by their alignment alone."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from webken.extract.pdf.cells import (
    TIGHT_CELL_GAP,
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
from webken.extract.pdf.lines import WIDE_GAP, Line, Word, spell
from webken.extract.pdf.spans import spread_in_header, spread_side_labels

_CAPTION = re.compile(r"(table|figure|fig\.|exhibit|chart|sources?|notes?)\b[ :.]", re.IGNORECASE)
_MAX_STRIPS = 400
_MAX_STEP = 3.6  # A longer step ends the table.
_WRAP_STEP = 1.4  # The longest step to a wrapped line of the last row.
_HEADING_SIZE = 1.25  # Text this many times the size of the rows ends the table.
_UNEVEN_GAPS = 1.3  # The widest gap over the narrowest.
_RULE_REACH = 20  # In points: a rule that starts further past the last gutter is not the table's.
_SAME_BASELINE, _SAME_OFFSET = 0.75, 0.25  # In points.
_MAX_LINES_BETWEEN_ROWS = 3
_PROSE_WORDS = 4
_MAX_LABEL_WORDS = 7  # A longer line across the columns is prose.
# Shares of a table's lines, cells or rows:
_MAX_CODE = 0.5
_MIN_FILLED = 0.55
_MAX_SPANNING = 0.4
_RUNNING_ON = 0.6
_CONTENTS_LEADERS = 0.3
_CONTENTS_FIGURES = 1.2  # A table of contents has about one figure a row.


def find_aligned(lines: list[Line], rules: list[Rule], *, typewritten: bool) -> Iterator[Table]:
    every = strips_of(lines)
    last = -math.inf
    for strips in _candidates(every):
        above, last = [strip for strip in every if last < strip.y < strips[0].y][-1:], strips[-1].y
        code = sum(all(line.mono for line in strip.lines) for strip in strips)
        if len(strips) < 2 or (code > _MAX_CODE * len(strips) and not typewritten):
            continue
        gutters = find_gutters([strip.phrases() for strip in strips])
        if not gutters:
            continue
        if blocks := _separate_blocks(strips, gutters):
            for block in blocks:
                yield from find_aligned(block, rules, typewritten=typewritten)
            continue
        if above and (narrower := _gutters_with_header(above[0], strips, len(gutters), rules)):
            gutters = narrower
            strips.insert(0, above[0])
        divided = [divide(strip, gutters) for strip in strips]
        floors = sorted(rule.at for rule in rules if rule.start < gutters[-1] + _RULE_REACH and gutters[0] < rule.end)
        rows = join_wrapped(strips, divided, floors)
        if _is_table(strips, divided, rows):
            spread_in_header(rows, rules)
            spread_side_labels(rows, floors)
            yield Table(rows, [word for strip in strips for line in strip.lines for word in line.words])


def _gutters_with_header(head: Strip, strips: list[Strip], count: int, rules: list[Rule]) -> list[float]:
    """Headings may fill their columns so well that they look like one line. Empty if this line is no such header."""
    first = strips[0]
    if first.y - head.y > _MAX_STEP * first.size or not any(head.y < rule.at < first.middle for rule in rules):
        return []
    gutters = find_gutters([head.phrases(TIGHT_CELL_GAP), *(strip.phrases() for strip in strips)])
    cells, spanning = divide(head, gutters)
    return gutters if len(gutters) == count > 1 and all(cells[1:]) and not spanning else []


def _separate_blocks(strips: list[Strip], gutters: list[float]) -> list[list[Line]]:
    """Two texts that only stand side by side, as addresses do: not drawn row by row, and on baselines of their own."""
    lines = sorted((line for strip in strips for line in strip.lines), key=lambda line: line.words[0].index)
    for gutter in gutters if len(lines) > len(strips) else ():
        left, right = [line for line in lines if line.right < gutter], [line for line in lines if line.left > gutter]
        turns = sum((one.left > gutter) != (other.left > gutter) for one, other in pairwise(lines))
        if min(len(left), len(right)) < 2 or len(left) + len(right) < len(lines) or turns > 2:
            continue
        fewer, more = sorted((left, right), key=len)
        offsets = [min((line.y - other.y for other in more), key=abs) for line in fewer]
        usual = median(offsets)
        level = sum(abs(offset) < _SAME_BASELINE or abs(offset - usual) < _SAME_OFFSET for offset in offsets)
        if 2 * level <= len(offsets):
            return [left, right]
    return []


def is_divided(strip: Strip) -> bool:
    """Whether it has gaps that are wider than those of justified text, which are all alike."""
    if len(strip.lines) == 1 and strip.lines[0].gap < WIDE_GAP * strip.size and not has_leader(strip.lines[0]):
        return False
    if len(strip.phrases(WIDE_GAP)) < 2:
        return False
    gaps = [word.left - last.right for last, word in pairwise(strip.words)]
    return len(gaps) < 3 or max(gaps) > _UNEVEN_GAPS * min(gaps) or any(is_number([word]) for word in strip.words)


def _candidates(strips: list[Strip]) -> Iterator[list[Strip]]:
    """Runs of divided strips, with the subheadings and wrapped lines among them."""
    run: list[Strip] = []
    pending: list[Strip] = []
    for strip in strips:
        divided = is_divided(strip)
        if run and (len(run) > _MAX_STRIPS or _ends_table(run, pending, strip, divided)):
            yield run + _last_lines(run, pending)
            run, pending = [], []
        if divided and (run or not _CAPTION.match(spell(strip.words[:2]))):
            run += [*pending, strip]
            pending = []
        elif run:
            pending.append(strip)
    if run:
        yield run + _last_lines(run, pending)


def _ends_table(run: list[Strip], pending: list[Strip], strip: Strip, divided: bool) -> bool:
    last = (pending or run)[-1]
    if strip.y - last.y > _MAX_STEP * last.size or strip.size > _HEADING_SIZE * max(run[0].size, run[-1].size):
        return True
    if _CAPTION.match(spell(strip.words[:2])) and len(run) > 1:
        return True
    if divided:
        return False
    second = _second_column(run)
    left, right = strip.words[0].left, strip.words[-1].right
    if left > second - strip.size:
        return False
    is_prose = right > second + strip.size and len(strip.words) > _MAX_LABEL_WORDS
    return is_prose or len(pending) >= _MAX_LINES_BETWEEN_ROWS


def _second_column(run: list[Strip]) -> float:
    return run[-1].phrases(WIDE_GAP)[1][0].left


def _last_lines(run: list[Strip], pending: list[Strip]) -> list[Strip]:
    """Those that finish the last row."""
    kept, last, second = [], run[-1], _second_column(run)
    for strip in pending:
        wraps = strip.words[0].left > second - strip.size or (
            strip.words[0].text.islower() and strip.words[-1].right < second
        )
        if not wraps or strip.y - last.y > _WRAP_STEP * last.size:
            break
        kept.append(last := strip)
    return kept


def _is_table(strips: list[Strip], divided: list[tuple[Cells, bool]], rows: list[Cells]) -> bool:
    columns = len(rows[0])
    full = [row for row in rows if sum(map(bool, row)) > 1]
    cells = [cell for row in full for cell in row if cell]
    if len(full) < (2 if columns > 2 else 3) or len(cells) < _MIN_FILLED * len(full) * columns:
        return False
    if sum(spanning for _, spanning in divided) > _MAX_SPANNING * len(strips):
        return False
    if all(_is_prose([cells[column] for cells, _ in divided]) for column in range(columns)):
        return False
    leaders = sum(has_leader(line) for strip in strips for line in strip.lines)
    figures = sum(sum(map(is_number, row[1:])) for row in full)
    is_contents = leaders > _CONTENTS_LEADERS * len(full) and figures <= _CONTENTS_FIGURES * len(full)
    return not is_contents


def _is_prose(column: list[list[Word]]) -> bool:
    """Whether most of its lines are long, and go on from the line before."""
    lines = [words for words in column if words]
    return sum(len(words) >= _PROSE_WORDS and words[0].text[0].islower() for words in lines) > _RUNNING_ON * len(lines)
