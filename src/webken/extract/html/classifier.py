"""The small network that gives each block its chance of being main content.

It reads each region, passes that down to the blocks inside, and then lets each block look twice at what is thought of
its neighbours, its enclosing regions and the blocks marked up like it. Training runs this same code on tensors.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from webken.extract.html.cues import word_terms
from webken.extract.html.features import Features, Floats, Indexes

Array = Any
"""A NumPy array, or a tensor in training."""

WEIGHTS = Path(__file__).with_name("weights.npz")
ROUNDS = 2
_DOUBLINGS = 4
# OpenBLAS starts threads for a product of more multiplications than this, and they cost more than they save here.
_SINGLE_THREADED = 262_144


class Inputs(NamedTuple):
    """Fields end in what they index, so that training can join pages into a batch."""

    numbers: Array
    words: Array
    parent_regions: Array
    leaf_regions: Array
    page_regions: Array
    peer_blocks: Array
    """For each block: the one before, the one after, and the heading above."""
    template_order_blocks: Array
    start_blocks: Array
    end_blocks: Array
    """For each block, the runs of blocks that it looks at: first the page, last its template in template order."""


def inputs_of(features: Features) -> Inputs:
    regions = features.regions
    count = len(features.words)
    here = np.arange(count)
    zeros = np.zeros(count, np.intp)
    parent = regions.parents[regions.leaves]
    second = regions.parents[parent]
    third = regions.parents[second]
    headed = np.flatnonzero(features.headings)
    heading = np.maximum.accumulate(np.where(features.headings > 0, here, 0))
    section_end = np.append(headed, count)[np.searchsorted(headed, here, side="right")]
    sizes = np.bincount(features.templates)
    template_end = sizes.cumsum()[features.templates]
    runs = [
        (zeros, zeros + count),
        (zeros, here),
        *((regions.starts[region], regions.ends[region]) for region in (parent, second, third)),
        (np.maximum(here - 6, 0), here),
        (here + 1, np.minimum(here + 7, count)),
        (heading, section_end),
        (template_end - sizes[features.templates], template_end),
    ]
    return Inputs(
        numbers=features.numbers,
        words=features.words[:, None],
        parent_regions=regions.parents,
        leaf_regions=regions.leaves,
        page_regions=zeros,
        peer_blocks=np.array((np.maximum(here - 1, 0), np.minimum(here + 1, count - 1), heading)).T,
        template_order_blocks=np.argsort(features.templates, kind="stable"),
        start_blocks=np.array([start for start, _ in runs]).T,
        end_blocks=np.array([end for _, end in runs]).T,
    )


class Network:
    library: Any = np

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def chances(self, inputs: Inputs, meanings: Array) -> list[Array]:
        """Each round's chances, the best last. `meanings` holds the summed vectors of each region's terms."""
        regions = self.layer("region", inputs.numbers, meanings)
        parents = inputs.parent_regions
        strongest = nearby = self.rows(regions, parents)
        for doubling in range(_DOUBLINGS):  # each pass doubles the number of ancestors seen
            strongest = self.library.maximum(strongest, self.rows(strongest, parents))
            if doubling < 2:
                nearby = nearby + 0.6 ** (2**doubling) * self.rows(nearby, parents)
            parents = self.rows(parents, parents)
        seen = [self.rows(values, inputs.leaf_regions) for values in (regions, nearby, strongest)]
        state = self.layer("block", *seen, self.rows(regions, inputs.page_regions))
        chances = [self._chance("chance0", state)]
        for number in range(1, ROUNDS + 1):
            message = self.library.concatenate((chances[-1], self.linear(f"message{number}", state)), axis=1)
            peers = self.rows(message, inputs.peer_blocks).reshape(len(state), -1)
            state = state + self.layer(f"round{number}", state, peers, *self._surroundings(inputs, message))
            chances.append(self._chance(f"chance{number}", state))
        return [chance[:, 0] for chance in chances]

    def _surroundings(self, inputs: Inputs, message: Array) -> tuple[Array, Array]:
        """For each run of blocks: its mean message, and its share of the page's likely content."""
        weighted = self.library.concatenate((inputs.words, message * inputs.words), axis=1)
        in_order = self.sums(weighted, inputs.start_blocks[:, :-1], inputs.end_blocks[:, :-1])
        sorted_by_template = self.rows(weighted, inputs.template_order_blocks)
        alike = self.sums(sorted_by_template, inputs.start_blocks[:, -1:], inputs.end_blocks[:, -1:])
        sums = self.library.concatenate((in_order, alike), axis=1)
        means = sums[:, :, 1:] / (sums[:, :, :1] + 1)
        return means.reshape(len(message), -1), sums[:, :, 1] / (sums[:, :1, 1] + 1)

    def _chance(self, name: str, state: Array) -> Array:
        return 0.5 + 0.5 * self.library.tanh(self.linear(name, state))

    def layer(self, name: str, *parts: Array) -> Array:
        return self.linear(name, self.library.concatenate(parts, axis=1)).clip(min=0)

    def linear(self, name: str, values: Array) -> Array:
        matrix = self.weights[name]
        step = max(1, _SINGLE_THREADED // matrix.size)
        if len(values) <= step:
            return values @ matrix + self.weights[f"{name}_bias"]
        whole = len(values) - len(values) % step
        result = np.empty((len(values), matrix.shape[1]), np.float32)
        np.matmul(
            values[:whole].reshape(-1, step, len(matrix)), matrix, out=result[:whole].reshape(-1, step, matrix.shape[1])
        )
        np.matmul(values[whole:], matrix, out=result[whole:])
        result += self.weights[f"{name}_bias"]
        return result

    def rows(self, values: Array, indexes: Array) -> Array:
        return values.take(indexes, axis=0)

    def sums(self, values: Array, starts: Array, ends: Array) -> Array:
        running = np.zeros((len(values) + 1, values.shape[1]))
        np.cumsum(values, axis=0, dtype=np.float64, out=running[1:])
        return (running.take(ends, axis=0) - running.take(starts, axis=0)).astype(np.float32)


class Model:
    """Trained weights and the terms that they know."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            terms = stored["terms"].tobytes().decode().split("\n")
            self._network = Network({name: stored[name].astype(np.float32) for name in stored if name != "terms"})
        self._numbers = {term: number for number, term in enumerate(terms)}
        self._known = lru_cache(maxsize=32_768)(self._numbers_of)

    def _numbers_of(self, word: str) -> int:
        """A word's terms, of which it has at most two, as one number. Term 0 means nothing, and its vector is zero."""
        terms = word_terms(word)
        meaning = self._numbers.get(terms[1], 0) if len(terms) > 1 else 0
        return self._numbers.get(terms[0], 0) * len(self._numbers) + meaning

    def chances(self, features: Features) -> Floats:
        words = features.name_words
        size = len(self._numbers)
        terms = np.divmod(words.looked_up(self._known), size)
        # Each name has term 0, and any other term once.
        pairs = np.sort(np.concatenate([words.owners * size + column for column in terms]))
        known = pairs[_run_starts(pairs)] % size
        vectors = self._network.weights["vectors"].take(known, axis=0)
        by_name = np.add.reduceat(vectors, np.flatnonzero(known == 0))
        meanings = np.zeros((len(features.numbers), vectors.shape[1]), np.float32)
        firsts = _run_starts(features.named_regions)
        sums = np.add.reduceat(by_name.take(features.region_names, axis=0), firsts)
        meanings[features.named_regions[firsts]] = sums
        chances: Floats = self._network.chances(inputs_of(features), np.tanh(meanings))[-1]
        return chances


def _run_starts(values: Indexes) -> Indexes:
    """Where each run of equal values starts."""
    return np.concatenate(([True], values[1:] != values[:-1])).nonzero()[0]


@cache
def shipped_model() -> Model:
    return Model(WEIGHTS)
