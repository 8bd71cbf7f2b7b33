"""The blocks that are kept so far, and the questions that the rules ask about them."""

from functools import cached_property
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray
from turbohtml import Element

from webken.extract.html import parts
from webken.extract.html.blocks import Blocks
from webken.extract.html.features import Features, Floats, Indexes
from webken.extract.html.popups import Popups

Flags = NDArray[np.bool_]

SENTENCE_ENDS = tuple('.!?:。！？)"”')
_LINKED_SHARE = 0.7
_MOST_OF_THE_CONTENT = 0.8
_ALL_OF_THE_PAGE = 0.95


class Choice:
    def __init__(self, page: Blocks, features: Features, chances: Floats, popups: Popups) -> None:
        self.page = page
        self.features = features
        self.regions = features.regions
        self.words = features.words
        self.is_in_closed_dialog = self._in_popups(popups.dialogs)
        self.is_in_closed_menu = self._in_popups(popups.menus)
        self.chances = np.where(self.is_in_closed_dialog | self.is_in_closed_menu, 0, chances)
        self.kept = _best_cut(self.chances, features.words)
        self.is_link = features.linked > _LINKED_SHARE
        self.tags = [page.tags[block.owner] for block in page.blocks]
        self.parents = self.regions.parents[self.regions.leaves]
        """For each block, the region around it."""
        self._parts = parts.parts_of(features)[features.region_names]
        kept_words = self.by_region(self.words * self.kept)
        of_region = np.zeros((2, len(kept_words)), np.intp)
        np.bitwise_or.at(of_region[0], features.named_regions, self._parts)
        of_region[1] = np.where(kept_words > kept_words[0] / 2, 0, of_region[0])
        self._parts_around, self._parts_believed = _inherited(of_region, self.regions.parents)[:, self.regions.leaves]

    def _in_popups(self, popups: set[Element]) -> Flags:
        """One that holds the title, or nearly all of the text, is the page itself."""
        inside = np.zeros(len(self.words), bool)
        if not popups:
            return inside
        for span in map(self.span, compress(count(), map(popups.__contains__, self.page.elements))):
            if not span.start <= self.features.title < span.stop:
                inside[span] = True
        if self.words[inside].sum() >= _ALL_OF_THE_PAGE * self.words.sum():
            inside[:] = False
        return inside

    def span(self, element: int) -> slice:
        return slice(self.regions.element_starts[element], self.regions.element_ends[element])

    def is_tagged(self, *tags: str) -> Flags:
        return np.fromiter(map(frozenset(tags).__contains__, self.tags), bool, len(self.tags))

    def by_region(self, amounts: NDArray[np.generic]) -> NDArray[np.float64]:
        running = np.zeros(len(amounts) + 1)
        amounts.cumsum(dtype=np.float64, out=running[1:])
        return running[self.regions.ends] - running[self.regions.starts]

    def regions_named(self, part: int) -> Indexes:
        regions: Indexes = self.features.named_regions[self._parts & part != 0]
        return regions

    def blocks_in(self, regions: Indexes) -> Flags:
        size = len(self.kept) + 1
        edges = np.bincount(self.regions.starts[regions], minlength=size)
        inside: Flags = (edges - np.bincount(self.regions.ends[regions], minlength=size)).cumsum()[:-1] > 0
        return inside

    def named(self, part: int) -> Flags:
        """Blocks that the markup calls navigation, a footer and so on. A wrapper of the content is not believed."""
        is_named: Flags = self._parts_believed & part != 0
        return is_named

    def within(self, part: int) -> Flags:
        """As `named`, but a wrapper of the content counts too."""
        is_within: Flags = self._parts_around & part != 0
        return is_within

    @cached_property
    def is_boilerplate(self) -> Flags:
        return self.named(parts.BOILERPLATE)

    @cached_property
    def content_span(self) -> slice:
        """The blocks of the smallest region that holds most of what is kept, or of the landmark around that."""
        kept_words = self.by_region(self.words * self.kept)
        holds_most = kept_words > _MOST_OF_THE_CONTENT * kept_words[0]
        landmarks = self.regions_named(parts.MAIN)
        title = self.features.title
        if holds_most[landmarks].any():
            region = landmarks[holds_most[landmarks]].max()
        elif title >= 0:
            region = np.flatnonzero(holds_most & (self.regions.starts <= title + 2) & (title < self.regions.ends)).max()
        else:
            region = np.flatnonzero(holds_most & (self.regions.ends - self.regions.starts > 1)).max()
        return slice(self.regions.starts[region], self.regions.ends[region])


def _inherited(parts: Indexes, parents: Indexes) -> Indexes:
    """Each region's parts, with those of all the regions around it."""
    while np.count_nonzero(parents):  # each pass doubles the number of ancestors seen
        parts = parts | parts.take(parents, axis=1)
        parents = parents[parents]
    return parts | parts[:, :1]


def _best_cut(chances: Floats, words: Floats) -> Flags:
    """The likeliest blocks, as many as make the expected F1 highest."""
    order = np.argsort(-chances)
    right = (chances * words)[order].cumsum()
    best = (right / (words[order].cumsum() + right[-1] + 1e-9)).argmax()
    kept: Flags = chances >= chances[order[best]]
    return kept
