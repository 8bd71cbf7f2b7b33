"""Decide which blocks to keep: first by the network's chances, then by rules about what belongs together.

Where a rule has to choose, it widens: a stray line costs a reader less than a lost one.
"""

from itertools import compress
from urllib.parse import unquote

import numpy as np

from webken.extract.html import parts
from webken.extract.html.choice import Choice
from webken.extract.html.elements import LISTS
from webken.extract.html.essentials import keep_essentials
from webken.extract.html.footnotes import MARK, NOTE
from webken.extract.html.threads import keep_thread

_SMALL_PAGE_BLOCKS = 16
_REFERENCE_KEPT_SHARE = 0.7
_API_KEPT_SHARE = 0.2
_API_CODE_A_BLOCK = 0.1
_CODE_WEIGHTS = {"code": 1, "tt": 1, "dt": 1, "pre": 3}
_LIST_KEPT_SHARE = 0.15
_GAP_CHANCE = 0.15
_BARE_HEADING_CHANCE = 0.8
_WORDS_BEFORE_TITLE = 40
_ELEMENTS_BEFORE_TITLE = 6
_SURE_OF_PROSE = 0.75
_SURE_OF_THE_REST = 0.95
_PARAGRAPH_WORDS = 30
_PROSE_SHARE = 0.3
_DOUBTFUL_SHARE = 0.4


def apply_rules(choice: Choice, *, is_declared_thread: bool) -> None:
    _keep_small_page(choice)
    _keep_index(choice)
    # A thread about code is no manual: its counters and buttons are boilerplate after all, and its quotes are repeats.
    is_thread = keep_thread(choice, is_declared_thread)
    if not is_thread:
        _keep_reference_whole(choice)
        _keep_quotations(choice)
    _fill_gaps(choice)
    _keep_lists_whole(choice)
    _keep_buttons_whole(choice)
    _match_headings(choice)
    if not is_thread:
        _widen_if_doubtful(choice)
    _open_with_title(choice)
    keep_essentials(choice)
    _keep_notes(choice)
    _keep_tabs_together(choice)
    _keep_labels(choice)
    _keep_entry_titles(choice)
    choice.kept &= ~(choice.is_in_closed_dialog | choice.is_in_closed_menu)


def _keep_small_page(choice: Choice) -> None:
    """With a handful of blocks there is little to judge by and little to save."""
    if len(choice.kept) <= _SMALL_PAGE_BLOCKS:
        choice.kept |= ~choice.is_boilerplate


def _keep_index(choice: Choice) -> None:
    """Where lists of links outweigh the text around them, they are what the page is for."""
    content = choice.content_span
    is_list = (choice.is_tagged("ul", "li", "table") & choice.is_link)[content]
    if not (is_list & ~choice.kept[content]).any():
        return
    lists = is_list & ~choice.is_boilerplate[content]
    words = choice.words[content]
    if words[lists].sum() > words[~lists & ~choice.is_boilerplate[content]].sum():
        choice.kept[content] |= lists


def _keep_reference_whole(choice: Choice) -> None:
    """In a manual, a line that looks like boilerplate is a parameter or a cross-reference."""
    code = _code_in_kept(choice)
    if code < 3:
        return
    content = choice.content_span
    is_code = choice.is_tagged("pre", "dt")[content]
    is_prose = ~choice.is_boilerplate[content] & ~choice.is_link[content] & ~is_code
    words = choice.words[content]
    share = _API_KEPT_SHARE if code > _API_CODE_A_BLOCK * len(words) else _REFERENCE_KEPT_SHARE
    if words[is_prose & choice.kept[content]].sum() >= share * words[is_prose].sum():
        choice.kept[content] |= (~choice.is_boilerplate | choice.is_tagged("pre"))[content]


def _code_in_kept(choice: Choice) -> int:
    """Code elsewhere, such as in the help under a comment form, does not make a page a manual."""
    page, regions = choice.page, choice.regions
    indexes = page.indexes_of(_CODE_WEIGHTS)
    if not indexes:
        return 0
    holders, parents = np.array(indexes), np.array(page.parents)
    while (is_within_block := regions.of_element[holders] < 0).any():
        holders = np.where(is_within_block, parents[holders], holders)
    is_kept = choice.by_region(choice.kept)[regions.of_element[holders]] > 0
    return sum(_CODE_WEIGHTS[page.tags[index]] for index in compress(indexes, is_kept.tolist()))


def _keep_quotations(choice: Choice) -> None:
    """An embedded post looks like a sharing widget, but the text around it is about it."""
    places = np.flatnonzero(choice.kept)
    between = slice(places[0], places[-1])
    choice.kept[between] |= choice.within(parts.QUOTATION)[between]


def _fill_gaps(choice: Choice) -> None:
    """Keep code, tables and sentences that stand between kept blocks."""
    places = np.flatnonzero(choice.kept)
    parents = choice.parents
    gaps = np.flatnonzero(~choice.kept[places[0] : places[-1]]) + places[0]
    following = np.searchsorted(places, gaps)
    is_among = (parents[places[following]] == parents[gaps]) & (parents[places[following - 1]] == parents[gaps])
    columns = (gaps, is_among & ~choice.is_link[gaps], choice.chances[gaps] > _GAP_CHANCE)
    for block, is_among_text, is_possible in zip(*(column.tolist() for column in columns), strict=True):
        tag = choice.tags[block]
        is_paragraph = is_among_text and tag == "p"
        choice.kept[block] = tag == "pre" or (is_possible and (tag == "table" or is_paragraph))


def _keep_lists_whole(choice: Choice) -> None:
    end = 0
    for index in choice.page.indexes_of(LISTS | {"dl"}):
        if (span := choice.span(index)).stop - span.start > 1 and span.start >= end:
            kept = choice.kept[span]
            if 0 < np.count_nonzero(kept) < len(kept):
                items = sum(1 for _ in choice.page.elements[index].iter_elements(("li", "dt", "dd")))
                # Longer items are cards or posts, which have buttons and counters of their own to leave out.
                if len(kept) > 2 * items:
                    continue
                kept[:] = choice.words[span][kept].sum() > _LIST_KEPT_SHARE * choice.words[span].sum()
            end = span.stop


def _keep_buttons_whole(choice: Choice) -> None:
    """A button with something worth keeping opens a fold, and names it: an API's method and path, say."""
    if choice.page.indexes_of(("button",)):
        buttons = choice.regions_named(parts.BUTTON)
        choice.kept |= choice.blocks_in(buttons[choice.by_region(choice.kept)[buttons] > 0])


def _keep_tabs_together(choice: Choice) -> None:
    """One panel alone would read as the only way to do a thing."""
    page = choice.page
    labelled = (page.parents[index] for index in page.indexes_of(("summary",)))
    sets: dict[int, list[slice]] = {}
    for panel in labelled:
        if page.elements[panel].attr("role") == "tabpanel":
            sets.setdefault(page.parents[panel], []).append(choice.span(panel))
    for spans in sets.values():
        if any(choice.kept[span].any() for span in spans):
            for span in spans:
                if not choice.kept[span].any():
                    choice.kept[span] = ~choice.is_boilerplate[span]


def _keep_labels(choice: Choice) -> None:
    """Without its label, a tab or a fold reads as more of the one before."""
    for index in choice.page.indexes_of(("summary",)):
        label, holder = choice.span(index), choice.span(choice.page.parents[index])
        if choice.kept[label.stop : holder.stop].any():
            choice.kept[label] = True


def _keep_entry_titles(choice: Choice) -> None:
    """A line that links to itself looks like a menu's, but names the text after it."""
    page, kept = choice.page, choice.kept
    for last in np.flatnonzero(choice.is_link[:-1] & ~kept[:-1] & kept[1:]).tolist():
        for block in range(last, -1, -1):
            href, owner = page.blocks[block].href, page.blocks[block].owner
            if kept[block] or not href.startswith("#"):
                break
            near = page.elements[max(1, owner - _ELEMENTS_BEFORE_TITLE) : owner + 1]
            if unquote(href[1:]) not in (element.attr("id") or element.attr("name") for element in near):
                break
            kept[block] = True


def _keep_notes(choice: Choice) -> None:
    body = choice.page.elements[0]
    marks = body.select(f"a[{MARK}]")
    if not marks:
        return
    indexes = {element: index for index, element in enumerate(choice.page.elements)}
    cited = set()
    for mark in marks:
        holder = next(index for node in mark.ancestors if choice.regions.element_ends[index := indexes.get(node, 0)])  # type: ignore[arg-type]
        if choice.kept[choice.span(holder)].any():
            cited.add(mark.attr(MARK))
    for note in body.select(f"[{NOTE}]"):
        if note.attr(NOTE) in cited and note in indexes:
            choice.kept[choice.span(indexes[note])] = True


def _match_headings(choice: Choice) -> None:
    """A kept section keeps its heading, and a heading over nothing goes or gets its text back."""
    levels, kept, leaves = choice.features.headings, choice.kept, choice.regions.leaves
    next_start = dict.fromkeys(range(1, 7), len(kept))  # where the next heading of that level or higher is
    headings = levels.nonzero()[0][::-1]
    is_promotion = choice.named(parts.PROMOTION)
    for block, level in zip(headings.tolist(), levels[headings].tolist(), strict=True):
        section = slice(block + 1, next_start[level])
        if not kept[block]:
            opening = kept[section][:2].tolist()
            if any(opening):
                first = block + 1 + opening.index(True)
                # The heading of a sharing box is not that of the text after the box.
                is_of_a_box = is_promotion[block] and not is_promotion[first]
                kept[block] = not is_of_a_box and _is_beside(choice, block, first)
        elif not choice.is_link[block] and section.stop > section.start and not np.count_nonzero(kept[section]):
            kept[block] = choice.chances[block] > _BARE_HEADING_CHANCE
            own = slice(block + 1, min(section.stop, choice.regions.ends[choice.regions.parents[leaves[block]]]))
            kept[own] = kept[block] & ~choice.is_link[own] & ~choice.is_boilerplate[own]
        for deeper in range(level, 7):
            next_start[deeper] = block


def _is_beside(choice: Choice, heading: int, block: int) -> bool:
    """Whether the heading's parent or grandparent holds the block too."""
    parents = choice.regions.parents
    return bool(block < choice.regions.ends[parents[parents[choice.regions.leaves[heading]]]])


def _widen_if_doubtful(choice: Choice) -> None:
    """A small part of the page, chosen without confidence, is a shop or a listing misread."""
    words, kept = choice.words, choice.kept
    size = words[kept].sum()
    is_prose = words[kept & (words > _PARAGRAPH_WORDS)].sum() > _PROSE_SHARE * size
    if (choice.chances * words)[kept].sum() > (_SURE_OF_PROSE if is_prose else _SURE_OF_THE_REST) * size:
        return
    wider = ~choice.named(parts.DECLARED)
    wider[: max(0, choice.features.title)] = False
    if size < _DOUBTFUL_SHARE * words[kept | wider].sum():
        kept |= wider


def _open_with_title(choice: Choice) -> None:
    title = choice.features.title
    if title < 0:
        return
    choice.kept[title] = True
    # A subtitle may have more of the stated title's words than the heading above it.
    levels = choice.features.headings
    if title and levels[title - 1] == 1 < levels[title] and not (choice.is_link | choice.is_boilerplate)[title - 1]:
        title -= 1
        choice.kept[title] = True
    # A lesser heading just over the title tells its state, as "#140 closed (fixed)" does.
    if title and levels[title - 1] > levels[title] > 0 and choice.parents[title - 1] == choice.parents[title] > 0:
        title -= 1
        choice.kept[title] |= not choice.is_boilerplate[title]
    before = choice.kept[:title]
    if choice.words[:title][before].sum() < _WORDS_BEFORE_TITLE:
        before[:] = False
