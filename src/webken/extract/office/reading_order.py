"""The order in which to read a slide's shapes. A file lists them from back to front."""

from collections.abc import Sequence
from typing import NamedTuple


class Place(NamedTuple):
    left: float = 0
    top: float = 0
    width: float = 0
    """0 where the place is not known."""
    height: float = 0

    def shares_column(self, other: "Place") -> bool:
        return _mostly_overlap(self.left, self.width, other.left, other.width)

    def precedes(self, other: "Place") -> bool:
        if self.shares_column(other):
            return self.top < other.top
        return _mostly_overlap(self.top, self.height, other.top, other.height) and self.left < other.left


def reading_order(places: Sequence[Place], lines: Sequence[int]) -> list[int]:
    """Each after those above it and to its left. `lines` says how many each has.

    Four boxes in a square may be rows or columns, so the file's order decides where the places do not.
    """
    waiting = list(range(len(places)))
    order: list[int] = []
    while waiting:
        ready = [n for n in waiting if not any(places[other].precedes(places[n]) for other in waiting)]
        if order and lines[order[-1]] == 1:
            # A line over a longer text is its heading.
            ready = [n for n in ready if lines[n] > 1 and places[n].shares_column(places[order[-1]])] or ready
        order.append((ready or waiting)[0])
        waiting.remove(order[-1])
    return order


def _mostly_overlap(start: float, length: float, other_start: float, other_length: float) -> bool:
    shared = min(start + length, other_start + other_length) - max(start, other_start)
    return 2 * shared > min(length, other_length) > 0
