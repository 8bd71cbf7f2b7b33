"""What a reader sees outside the main content, as Markdown under its headings, and a count of it by kind."""

from collections import Counter
from copy import copy
from itertools import chain, islice, takewhile

import numpy as np
from turbohtml import Element, Node, Range

from webken.extract.html import parts
from webken.extract.html.blocks import Block
from webken.extract.html.choice import Choice, Flags
from webken.extract.html.comments import left_out_comments
from webken.extract.html.elements import BLOCKS
from webken.extract.html.features import Indexes
from webken.extract.html.receipt import LeftOut
from webken.extract.html.threads import Posts
from webken.extract.html.writer import Writer
from webken.model.receipts import LeftOutKind

# The first that fits a block is its kind. It heads the block where no heading of the page does.
_KINDS: list[tuple[int, LeftOutKind, str]] = [
    (parts.MENU, "menu", "Menu"),
    (parts.COMMENT, "comment", "Comments"),
    (parts.FOOTER, "footer", "Footer"),
    (parts.PROMOTION, "promotion", "Related links and offers"),
    (parts.FORM, "form", "Form"),
    (parts.SIDEBAR, "sidebar", "Sidebar"),
    (0, "dialog", "Dialog"),
    (0, "paragraph", "Other text"),
]
_MENU, _COMMENT, _FOOTER, _FORM, _DIALOG, _OTHER = 0, 1, 2, 4, 6, 7
_PARAGRAPH_WORDS = 8
_LONG_WORDS = 40
"""No "short line", even if it is all links."""
_LONGEST_HEADING = 200


def write_left_out(choice: Choice, writer: Writer) -> LeftOut:
    """Call it before the blocks are taken from the tree."""
    left = np.flatnonzero(~choice.kept)
    if not len(left):
        return LeftOut()
    kinds = np.full(len(choice.kept), _OTHER)
    for number in range(_OTHER - 1, -1, -1):
        kinds[choice.named(_KINDS[number][0])] = number
    kinds[choice.is_in_closed_menu] = _MENU
    kinds[choice.is_in_closed_dialog] = _DIALOG
    is_prose = ~choice.is_link & (choice.words >= _PARAGRAPH_WORDS)
    kinds[(kinds == _OTHER) & choice.is_link & choice.is_tagged("ul", "nav")] = _MENU
    is_prose |= (kinds == _OTHER) & (choice.words >= _LONG_WORDS)
    # Only running text is worth the time that its links take to write.
    has_links = is_prose & (choice.features.linked > 0)
    blocks, levels = choice.page.blocks, choice.features.headings.tolist()
    shown: int | str | None = None
    above = _headings_above(choice)
    columns = (left, above[left], kinds[left], has_links[left])
    for number, heading, kind, is_linked in zip(*(column.tolist() for column in columns), strict=True):
        block = blocks[number]
        wanted = heading if heading >= 0 else _KINDS[kind][2]
        if wanted != shown:
            title = blocks[heading].text[:_LONGEST_HEADING] if heading >= 0 else _KINDS[kind][2]
            writer.write_text(title, max(2, levels[heading]) if heading >= 0 else 2)
            shown = wanted
        if number == heading and len(block.text) <= _LONGEST_HEADING and not block.is_marked:
            continue
        if block.is_marked or (is_linked and block.nodes):
            writer.write(_copy_of(block, choice.page.elements[block.owner]))
        else:
            writer.write_text(block.text)
    in_menus = left[(kinds[left] == _MENU) | (kinds[left] == _FOOTER)].tolist()
    return LeftOut(
        markdown=writer.output.markdown(),
        counts=_count(choice, kinds, is_prose),
        headings=_sections(choice, kinds, is_prose, above),
        menu_tables=sum(choice.tags[number] == "table" and not blocks[number].nodes for number in in_menus),
    )


def _sections(choice: Choice, kinds: Indexes, is_prose: Flags, above: Indexes) -> list[str]:
    """The headings that were left out together with running text, code or a table."""
    is_furniture = np.isin(kinds, (_MENU, _FOOTER, _FORM, _DIALOG))
    blocks = choice.page.blocks
    headings = {}
    for number in np.flatnonzero(~choice.kept & ~is_furniture & (above >= 0)).tolist():
        heading = above[number]
        if number != heading and not choice.kept[heading] and (is_prose[number] or blocks[number].is_marked):
            headings[blocks[heading].text[:_LONGEST_HEADING]] = True
    return list(headings)


def _headings_above(choice: Choice) -> Indexes:
    """For each block, the nearest heading whose part of the page holds it, or -1."""
    regions = choice.regions
    above = np.full(len(choice.kept), -1)
    headings = np.flatnonzero(choice.features.headings)
    holders = choice.parents[headings]
    # A heading often has a wrapper that holds little else.
    is_wrapper = regions.ends[holders] - headings <= 1
    ends = regions.ends[np.where(is_wrapper, regions.parents[holders], holders)]
    ends = np.minimum(ends, np.append(headings[1:], len(above)))
    for heading, end in zip(headings.tolist(), ends.tolist(), strict=True):
        above[heading:end] = heading
    return above


def _copy_of(block: Block, owner: Element) -> Element:
    """A node's copy has all that is inside it."""
    if not block.nodes:
        return Element("div", {}, [copy(owner)])
    first, last = _outermost_inline(block.nodes[0]), _outermost_inline(block.nodes[-1])
    while isinstance(before := first.previous_sibling, Element) and before.tag == "input":
        first = before
    if first.parent == last.parent:
        run = takewhile(lambda node: node != last, chain([first], first.next_siblings))
        after = [node for node in islice(last.next_siblings, 1) if isinstance(node, Element) and node.tag == "input"]
        return Element("div", {}, [copy(node) for node in (*run, last, *after)])
    # A range is slower, but cuts through a link that holds this text and other blocks too.
    span = Range(first)
    span.set_start_before(first)
    span.set_end_after(last)
    return Element("div", {}, list(span.clone_contents()))


def _outermost_inline(node: Node) -> Node:
    """With the links and emphasis around it, short of any that holds blocks too."""
    while isinstance(parent := node.parent, Element) and parent.tag not in BLOCKS:
        if next(parent.iter_elements(BLOCKS), None):
            break
        node = parent
    return node


def _count(choice: Choice, kinds: Indexes, is_prose: Flags) -> dict[LeftOutKind, int]:
    comments, has_uncounted = 0, False
    is_left = ~choice.kept
    if (is_left & (kinds == _COMMENT)).any():
        comments, in_comments = left_out_comments(choice)
        if not comments:
            in_comments = Posts(choice).left_out()
            has_uncounted = bool((in_comments & (kinds == _COMMENT)).any())
        # What is named for comments but is none, such as the words above their form, is counted as other text.
        kinds = np.where((kinds == _COMMENT) & ~in_comments, _OTHER, kinds)
    counted = Counter(kinds[is_left & (is_prose | (kinds != _OTHER))].tolist())
    counted[_COMMENT] = comments
    counts = {_KINDS[kind][1]: count for kind, count in sorted(counted.items()) if count}
    if has_uncounted:
        counts["uncounted comments"] = 1
    if short_lines := int((is_left & ~is_prose & (kinds == _OTHER)).sum()):
        counts["short line"] = short_lines
    return counts
