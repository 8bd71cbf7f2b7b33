"""Cutting Markdown to a budget. Windows join up to the whole, and each one is sound Markdown by itself."""

from typing import NamedTuple

from webken.model.result import Budget
from webken.passages.layout import Block, Layout, line_start

# However little room is left, a window moves on.
_SMALLEST = 40
# Places to cut, best first, each with the share of the room that it is worth giving up.
_BREAKS = (("\n\n#", 2, 0.15), ("\n\n", 2, 0.3), ("\n", 1, 0.5), (". ", 2, 0.2), ("。", 1, 0.2), (" ", 1, 0.2))


class Window(NamedTuple):
    start: int
    end: int
    text: str
    """`markdown[start:end]`, with a fence or a table reopened before it and a fence closed after it."""


def window(layout: Layout, start: int, stop: int, budget: Budget) -> Window:
    """As much from `start` towards `stop` as the budget holds."""
    room = max(min(budget.chars, stop - start + budget.chars // 2), _SMALLEST)
    while True:
        end = stop if stop - start <= room else cut(layout, start, start + room)
        text = mended(layout, start, end, longest_opening=max(budget.chars // 2, _SMALLEST))
        if budget.holds(text) or room == _SMALLEST:
            return Window(start, end, text)
        share = min(
            budget.chars / len(text),
            budget.bytes / len(text.encode(errors="replace")),
            (budget.lines - 1) / (text.count("\n") + 1),
        )
        room = max(min(int(min(room, len(text)) * share), end - start - 1), _SMALLEST)


def cut(layout: Layout, start: int, limit: int) -> int:
    """The best place to end a piece that begins at `start`: after it, and no later than `limit`."""
    end = _break_before(layout.markdown, start, limit)
    block = layout.block_around(end)
    if block is None:
        return end
    if block.end <= limit:
        return block.end
    if block.start > start and (block.end - block.start <= limit - start or limit <= block.body):
        return block.start
    return _cut_inside(layout.markdown, block, start, limit)


def _break_before(markdown: str, start: int, limit: int) -> int:
    for mark, width, worth in _BREAKS:
        found = markdown.rfind(mark, limit - int((limit - start) * worth), limit)
        if found > start:
            return found + width
    return limit


def _cut_inside(markdown: str, block: Block, start: int, limit: int) -> int:
    """Between two lines of the body, leaving some of it on either side, if there is such a place."""
    end = line_start(markdown, min(limit, block.body_end - 1))
    if end > max(start, block.body):
        return end
    if block.start > start:
        return block.start
    return max(min(limit, block.body_end - 2), start + 1) if start < block.body_end - 2 else limit


def mended(layout: Layout, start: int, end: int, longest_opening: int = 1_000) -> str:
    """The text between two offsets, with what its ends cut through made whole."""
    text = layout.markdown[start:end]
    if (first := layout.block_around(start)) and start >= first.body:
        text = _reopening(layout.markdown, first, start, longest_opening) + text
    if (last := layout.block_around(end)) and last.closing and end <= last.body_end:
        text += ("" if text.endswith("\n") else "\n") + last.closing + "\n"
    return text


def _reopening(markdown: str, block: Block, start: int, longest: int) -> str:
    opening = block.opening
    if len(opening) > longest:
        opening = block.closing + "\n" if block.closing else ""
    is_mid_line = markdown[start - 1] != "\n"
    return opening + block.closing.rstrip("`~") * is_mid_line
