"""Decide which blocks to keep: first by the network's chances, then by rules about what belongs together.

Where a rule has to choose, it widens: a stray line costs a reader less than a lost one.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from webken.extract.html.blocks import Blocks
from webken.extract.html.elements import LISTS
from webken.extract.html.features import Features, Floats, Name
from webken.extract.html.footnotes import MARK, NOTE
from webken.extract.html.parts import is_author, is_boilerplate, is_declared_boilerplate, is_main, is_quotation

Flags = NDArray[np.bool_]

_SMALL_PAGE_BLOCKS = 16
_REFERENCE_KEPT_SHARE = 0.7
_API_KEPT_SHARE = 0.2
_API_CODE_A_BLOCK = 0.1
_CODE_WEIGHTS = {"code": 1, "tt": 1, "dt": 1, "pre": 3}
_LIST_KEPT_SHARE = 0.15
_THREAD_SHARE = 0.5
_POSTS_SHARE = 0.4
_GAP_CHANCE = 0.15
_BARE_HEADING_CHANCE = 0.8
_WORDS_BEFORE_TITLE = 40
_SURE_OF_PROSE = 0.75
_SURE_OF_THE_REST = 0.95
_PARAGRAPH_WORDS = 30
_PROSE_SHARE = 0.3
_DOUBTFUL_SHARE = 0.4


def choose(page: Blocks, features: Features, chances: Floats) -> Flags:
    choice = _Choice(page, features, chances)
    choice.keep_small_page()
    choice.keep_index()
    # A thread about code is no manual: its counters and buttons are boilerplate after all, and its quotes are repeats.
    if not choice.keep_posts():
        choice.keep_reference_whole()
        choice.keep_quotations()
    choice.fill_gaps()
    choice.keep_lists_whole()
    choice.keep_buttons_whole()
    choice.keep_notes()
    choice.match_headings()
    choice.widen_if_doubtful()
    choice.open_with_title()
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

    def _by_region(self, amounts: NDArray[np.generic]) -> NDArray[np.float64]:
        running = np.concatenate(([0], amounts.cumsum(dtype=np.float64)))
        return running[self.regions.ends] - running[self.regions.starts]

    def _regions_named(self, test: Callable[[Name], bool]) -> NDArray[np.intp]:
        flags = list(map(test, self.features.names))
        return self.features.named_regions.compress(np.array(flags)[self.features.region_names])

    def _blocks_in(self, regions: NDArray[np.intp]) -> Flags:
        size = len(self.kept) + 1
        edges = np.bincount(self.regions.starts[regions], minlength=size)
        inside: Flags = (edges - np.bincount(self.regions.ends[regions], minlength=size)).cumsum()[:-1] > 0
        return inside

    @cached_property
    def _is_boilerplate(self) -> Flags:
        return self._named_as(is_boilerplate)

    def _named_as(self, test: Callable[[Name], bool]) -> Flags:
        """Blocks that the markup calls navigation, a footer and so on. A wrapper of the content is not believed."""
        regions = self._regions_named(test)
        kept_words = self._by_region(self.words * self.kept)
        return self._blocks_in(regions[kept_words[regions] <= kept_words[0] / 2])

    @cached_property
    def _content_span(self) -> slice:
        """The blocks of the smallest region that holds most of what is kept, or of the landmark around that."""
        kept_words = self._by_region(self.words * self.kept)
        holds_most = kept_words > 0.8 * kept_words[0]
        landmarks = self._regions_named(is_main)
        title = self.features.title
        if holds_most[landmarks].any():
            region = landmarks[holds_most[landmarks]].max()
        elif title >= 0:
            region = np.flatnonzero(holds_most & (self.regions.starts <= title + 2) & (title < self.regions.ends)).max()
        else:
            region = np.flatnonzero(holds_most & (self.regions.ends - self.regions.starts > 1)).max()
        return slice(self.regions.starts[region], self.regions.ends[region])

    def keep_small_page(self) -> None:
        """With a handful of blocks there is little to judge by and little to save."""
        if len(self.kept) <= _SMALL_PAGE_BLOCKS:
            self.kept |= ~self._is_boilerplate

    def keep_index(self) -> None:
        """Where lists of links outweigh the text around them, they are what the page is for."""
        content = self._content_span
        is_list = np.array([tag in ("ul", "li", "table") for tag in self.tags[content]]) & self.is_link[content]
        if not (is_list & ~self.kept[content]).any():
            return
        lists = is_list & ~self._is_boilerplate[content]
        words = self.words[content]
        if words[lists].sum() > words[~lists & ~self._is_boilerplate[content]].sum():
            self.kept[content] |= lists

    def keep_reference_whole(self) -> None:
        """In a manual, a line that looks like boilerplate is a parameter or a cross-reference."""
        code = self._code_in_kept()
        if code < 3:
            return
        content = self._content_span
        is_code = np.array([tag in ("pre", "dt") for tag in self.tags[content]])
        is_prose = ~self._is_boilerplate[content] & ~self.is_link[content] & ~is_code
        words = self.words[content]
        share = _API_KEPT_SHARE if code > _API_CODE_A_BLOCK * len(words) else _REFERENCE_KEPT_SHARE
        if words[is_prose & self.kept[content]].sum() >= share * words[is_prose].sum():
            self.kept[content] |= ~self._is_boilerplate[content] | [tag == "pre" for tag in self.tags[content]]

    def _code_in_kept(self) -> int:
        """Code elsewhere, such as in the help under a comment form, does not make a page a manual."""
        count, ends, running = 0, self.regions.element_ends, np.concatenate(([0], self.kept.cumsum()))
        for index, tag in enumerate(self.page.tags):
            if weight := _CODE_WEIGHTS.get(tag):
                while not ends[index]:
                    index = self.page.parents[index]
                if running[ends[index]] > running[self.regions.element_starts[index]]:
                    count += weight
        return count

    def keep_quotations(self) -> None:
        """An embedded post looks like a sharing widget, but the text around it is about it."""
        places = np.flatnonzero(self.kept)
        between = slice(places[0], places[-1])
        self.kept[between] |= self._blocks_in(self._regions_named(is_quotation))[between]

    def fill_gaps(self) -> None:
        """Keep code, tables and sentences that stand between kept blocks."""
        places = np.flatnonzero(self.kept)
        parents = self.regions.parents[self.regions.leaves]
        gaps = np.flatnonzero(~self.kept[places[0] : places[-1]]) + places[0]
        following = np.searchsorted(places, gaps)
        is_among = (parents[places[following]] == parents[gaps]) & (parents[places[following - 1]] == parents[gaps])
        for block, is_sibling in zip(gaps.tolist(), is_among.tolist(), strict=True):
            tag, is_possible = self.tags[block], self.chances[block] > _GAP_CHANCE
            is_paragraph = is_sibling and tag == "p" and not self.is_link[block]
            self.kept[block] = tag == "pre" or (is_possible and (tag == "table" or is_paragraph))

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
                    kept[:] = self.words[span][kept].sum() > _LIST_KEPT_SHARE * self.words[span].sum()
                end = span.stop

    def keep_buttons_whole(self) -> None:
        """A button with something worth keeping opens a fold, and names it: an API's method and path, say."""
        if "button" in self.page.tags:
            buttons = self._regions_named(lambda name: name[0] == "button")
            self.kept |= self._blocks_in(buttons[self._by_region(self.kept)[buttons] > 0])

    def keep_posts(self) -> bool:
        """In a thread, each post that is kept keeps its author's name. Returns whether this is one."""
        authors = self._regions_named(is_author)
        if len(authors) < 2:
            return False
        regions = self.regions
        authors = authors[self._by_region(self.words)[authors] < 30]
        firsts = np.unique(regions.starts[authors])
        kept_words = self._by_region(self.words * self.kept)
        prose = self._by_region(self.words * ~self._blocks_in(authors) * ~self.is_link * (self.words > 4) * self.kept)
        posts: dict[int, int] = {}
        for block in firsts.tolist():
            region = int(regions.leaves[block])
            while region and not prose[region]:
                region = int(regions.parents[region])
            if regions.ends[region] - regions.starts[region] < len(self.kept) and block - regions.starts[region] < 6:
                posts.setdefault(region, block)
        templates = self.features.templates[list(posts.values())]
        if (
            len(posts) > 1
            and kept_words[list(posts)].sum() > _THREAD_SHARE * kept_words[0]
            and len(set(templates.tolist())) < len(posts)
        ):
            self.kept[list(posts.values())] = True
            # A post of a few words, or only a link, is marked up like the others.
            by_template = np.bincount(self.features.templates, self.words * self.kept)
            self.kept |= (by_template > _POSTS_SHARE * kept_words[0])[self.features.templates]
            return True
        return False

    def keep_notes(self) -> None:
        body = self.page.elements[0]
        marks = body.select(f"a[{MARK}]")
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
        """A kept section keeps its heading, and a heading over nothing goes or gets its text back."""
        levels, kept, leaves = self.features.headings, self.kept, self.regions.leaves
        next_start = dict.fromkeys(range(1, 7), len(kept))  # where the next heading of that level or higher is
        for block in np.flatnonzero(levels)[::-1].tolist():
            level = int(levels[block])
            section = slice(block + 1, next_start[level])
            if not kept[block]:
                kept[block] = kept[section][:2].any() and self._is_beside(
                    block, block + 1 + int(kept[section].argmax())
                )
            elif not self.is_link[block] and section.stop > section.start and not kept[section].any():
                kept[block] = self.chances[block] > _BARE_HEADING_CHANCE
                own = slice(block + 1, min(section.stop, self.regions.ends[self.regions.parents[leaves[block]]]))
                kept[own] = kept[block] & ~self.is_link[own] & ~self._is_boilerplate[own]
            for deeper in range(level, 7):
                next_start[deeper] = block

    def _is_beside(self, heading: int, block: int) -> bool:
        """Whether the heading's parent or grandparent holds the block too."""
        parents = self.regions.parents
        return bool(block < self.regions.ends[parents[parents[self.regions.leaves[heading]]]])

    def widen_if_doubtful(self) -> None:
        """A small part of the page, chosen without confidence, is a shop or a listing misread."""
        words, kept = self.words, self.kept
        size = words[kept].sum()
        is_prose = words[kept & (words > _PARAGRAPH_WORDS)].sum() > _PROSE_SHARE * size
        if (self.chances * words)[kept].sum() > (_SURE_OF_PROSE if is_prose else _SURE_OF_THE_REST) * size:
            return
        wider = ~self._named_as(is_declared_boilerplate)
        wider[: max(0, self.features.title)] = False
        if size < _DOUBTFUL_SHARE * words[kept | wider].sum():
            kept |= wider

    def open_with_title(self) -> None:
        title = self.features.title
        if title < 0:
            return
        self.kept[title] = True
        before = self.kept[:title]
        if self.words[:title][before].sum() < _WORDS_BEFORE_TITLE:
            before[:] = False


def _best_cut(chances: Floats, words: Floats) -> Flags:
    """The likeliest blocks, as many as make the expected F1 highest."""
    order = np.argsort(-chances)
    right = (chances * words)[order].cumsum()
    best = (right / (words[order].cumsum() + right[-1] + 1e-9)).argmax()
    kept: Flags = chances >= chances[order[best]]
    return kept
