"""Number things by equality, so that NumPy can group them and each is worked on once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")


def numbered(things: Sequence[T]) -> tuple[list[T], NDArray[np.intp]]:
    """The distinct things in the order that they first come, and for each thing its place among them."""
    places: dict[T, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, things), np.intp, len(things))
    return list(places), numbers


def each_once(indexes: NDArray[np.intp]) -> NDArray[np.intp]:
    """Sorted. `np.unique` would import `numpy.ma`, which takes as long as converting a page."""
    return np.flatnonzero(np.bincount(indexes))
