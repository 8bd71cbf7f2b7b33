"""Fitting parts to a budget. What is measured is always the text as it will be sent, marks included."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from webken.model.result import Budget, Part, render

T = TypeVar("T")


class Shown(NamedTuple, Generic[T]):
    parts: list[Part]
    data: T


def fit(budget: Budget, lay_out: Callable[[Budget], Shown[T]]) -> Shown[T]:
    """`lay_out` fills the room that it is given, and may add marks and notes. It gets less until all of it fits."""
    room, tries = budget, 0
    while not budget.holds(render((shown := lay_out(room)).parts)) and min(room) > 0:
        # Text is cut at breaks, so a little less room may change nothing: each try takes off more.
        excess = budget.less(*shown.parts)
        room = Budget(*(have + min(over, 0) * 2**tries for have, over in zip(room, excess, strict=True)))
        tries += 1
    return shown


def share_out(budget: Budget, sizes: Sequence[int], lay_out: Callable[[int, Budget], Shown[T]]) -> list[Shown[T]]:
    """Lays out each item, by its index. The shortest go first, so that what they leave goes to the longer ones."""
    shown: dict[int, Shown[T]] = {}
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        shown[index] = lay_out(index, budget.share(len(sizes) - len(shown)))
        budget = budget.less(*shown[index].parts)
    return [shown[index] for index in sorted(shown)]


def most_that_fit(budget: Budget, count: int, lay_out: Callable[[int], Sequence[Part]], least: int = 0) -> list[Part]:
    """`lay_out` shows the first so many of `count` items."""
    too_many = count + 1
    number = count
    while too_many - least > 1:
        if budget.holds(render(lay_out(number))):
            least = number
        else:
            too_many = number
        number = (least + too_many) // 2
    return list(lay_out(min(least, count)))
