"""Decide which blocks to keep: first by the network's chances, then by rules about what belongs together.

Where a rule has to choose, it widens: a stray line costs a reader less than a lost one.
"""

import re

import numpy as np
from numpy.typing import NDArray

from webken.extract.html.blocks import Blocks
from webken.extract.html.elements import LISTS, names
from webken.extract.html.features import Features, Floats
from webken.extract.html.footnotes import MARK, NOTE

Flags = NDArray[np.bool_]
OFF: set[str] = set()

_FRAME = "nav, footer, aside, header, form, dialog, noscript, [role=navigation], [role=contentinfo], [role=banner]"
_SMALL_PAGE_BLOCKS = 16
_LONGEST_PREAMBLE = 40
_AUTHOR = re.compile(r"author|user-?(?:name|link|details)|poster|creator|nick|hnuser|fn\b", re.IGNORECASE)


def choose(page: Blocks, features: Features, chances: Floats) -> Flags:
    choice = _Choice(page, features, chances)
    for rule in (
        "keep_small_page",
        "keep_reference_whole",
        "fill_gaps",
        "keep_lists_whole",
        "keep_posts",
        "keep_notes",
        "match_headings",
        "open_with_title",
    ):
        if rule not in OFF:
            getattr(choice, rule)()
    return choice.kept


class _Choice:
    def __init__(self, page: Blocks, features: Features, chances: Floats) -> None:
        self.page = page
        self.features = features
        self.regions = features.regions
        self.chances = chances
        self.words = features.words
        self.kept = _best_cut(chances, features.words)
        self.is_link = np.array([block.linked > 0.7 * len(block.text) for block in page.blocks])
        self.tags = [page.tags[block.owner] for block in page.blocks]

    def _span(self, element: int) -> slice:
        return slice(self.regions.element_starts[element], self.regions.element_ends[element])

    def _is_in_frame(self, block: int) -> bool:
        element = self.page.elements[self.page.blocks[block].owner]
        return element.closest(_FRAME) is not None

    def keep_small_page(self) -> None:
        """With a handful of blocks there is little to judge by and little to save."""
        if len(self.kept) <= _SMALL_PAGE_BLOCKS:
            for block in np.flatnonzero(~self.kept).tolist():
                self.kept[block] = not self._is_in_frame(block) and not self._is_named_as_frame(block)

    def _is_named_as_frame(self, block: int) -> bool:
        element = self.page.blocks[block].owner
        while element:
            if _FRAME_NAME.search(names(self.page.elements[element])):
                return True
            element = self.page.parents[element]
        return False

    def keep_reference_whole(self) -> None:
        pass

    def fill_gaps(self) -> None:
        """Keep code, tables and plain text that stand among kept blocks."""
        places = np.flatnonzero(self.kept)
        parents = self.regions.parents[self.regions.leaves]
        for block in (np.flatnonzero(~self.kept[places[0] : places[-1]]) + places[0]).tolist():
            if self.tags[block] == "pre" or (self.tags[block] == "table" and self.chances[block] > 0.1):
                self.kept[block] = True

    def keep_lists_whole(self) -> None:
        end = 0
        for index, tag in enumerate(self.page.tags):
            if (
                (tag in LISTS or tag == "dl")
                and (span := self._span(index)).stop - span.start > 1
                and span.start >= end
            ):
                kept = self.kept[span]
                if kept.any() and not kept.all():
                    items = sum(1 for _ in self.page.elements[index].iter_elements(("li", "dt", "dd")))
                    # Longer items are cards or posts, which have buttons and counters of their own to leave out.
                    if len(kept) > 2 * items:
                        continue
                    kept[:] = self.words[span][kept].sum() > 0.15 * self.words[span].sum()
                end = span.stop

    def keep_posts(self) -> None:
        pass

    def keep_notes(self) -> None:
        body = self.page.elements[0]
        marks = body.select(f"[{MARK}]")
        if not marks:
            return
        indexes = {element: index for index, element in enumerate(self.page.elements)}
        cited = set()
        for mark in marks:
            holder = next(index for node in mark.ancestors if self.regions.element_ends[index := indexes.get(node, 0)])  # type: ignore[arg-type]
            if self.kept[self._span(holder)].any():
                cited.add(mark.attr(MARK))
        for note in body.select(f"[{NOTE}]"):
            if note.attr(NOTE) in cited and note in indexes:
                self.kept[self._span(indexes[note])] = True

    def match_headings(self) -> None:
        """A kept section keeps its heading, and a heading over nothing goes."""
        levels, kept = self.features.headings, self.kept
        next_start = dict.fromkeys(range(1, 7), len(kept))  # where the next heading of that level or higher is
        for block in np.flatnonzero(levels)[::-1].tolist():
            level = int(levels[block])
            section = slice(block + 1, next_start[level])
            if not kept[block]:
                kept[block] = kept[section][:2].any() and self._is_beside(
                    block, block + 1 + int(kept[section].argmax())
                )
            elif not self.is_link[block] and section.stop > section.start and not kept[section].any():
                kept[block] = self.chances[block] > 0.8
            for deeper in range(level, 7):
                next_start[deeper] = block

    def _is_beside(self, heading: int, block: int) -> bool:
        """Whether the heading's parent or grandparent holds the block too."""
        parents = self.regions.parents
        return bool(block < self.regions.ends[parents[parents[self.regions.leaves[heading]]]])

    def open_with_title(self) -> None:
        title = self.features.title
        if title < 0:
            return
        self.kept[title] = True
        before = self.kept[:title]
        if self.words[:title][before].sum() < _LONGEST_PREAMBLE:
            before[:] = False


_FRAME_NAME = re.compile(
    r"nav|menu|foot(?!note)|sidebar|cookie|consent|share|social|related|newsletter|subscri|breadcrumb|\bads?\b|promo|comments",
    re.IGNORECASE,
)


def _best_cut(chances: Floats, words: Floats) -> Flags:
    """The likeliest blocks, as many as make the expected F1 highest."""
    order = np.argsort(-chances)
    right = (chances * words)[order].cumsum()
    best = (right / (words[order].cumsum() + right[-1])).argmax()
    kept: Flags = chances >= chances[order[best]]
    return kept
