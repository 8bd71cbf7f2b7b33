"""Mark the new text of a page that shows changes, such as a proposal against a standard, as `{+new+}`."""

from itertools import groupby

from turbohtml import Element, Node, Text

from webken.extract.html.elements import BLOCKS, HEADINGS, holds_at_most, parent_element, previous_element
from webken.extract.html.finder import Finder

_STRUCK = ("del", "s", "strike")
_PHRASES = frozenset({"a", "code", "kbd", "samp", "tt", "b", "strong", "i", "em", "math"})


def mark_insertions(finder: Finder) -> None:
    insertions = [each for each in finder.tagged("ins") if not holds_at_most(each, 0)]
    if not insertions or not _shows_changes(finder.body, insertions):
        return
    for insertion in insertions:
        if insertion.parent and not insertion.parent.closest("ins"):
            _mark(insertion)
    for insertion in insertions:
        insertion.tag = "span"


def _shows_changes(body: Element, insertions: list[Element]) -> bool:
    """As against a page that underlines with the tag, highlights code with it, or sets a new price after an old one."""
    in_prose = [each for each in insertions if not each.closest("pre")]
    if all(map(_follows_struck_text, in_prose)):
        return False
    is_dated = any(each.attr("datetime") or each.attr("cite") for each in in_prose)
    return is_dated or len(in_prose) < len(insertions) or next(body.iter_elements("del"), None) is not None


def _follows_struck_text(insertion: Element) -> bool:
    before = previous_element(insertion)
    # A label for screen readers often stands between the two.
    if before and before.tag not in _STRUCK:
        before = previous_element(before)
    return before is not None and before.tag in _STRUCK


def _mark(insertion: Element) -> None:
    """Each paragraph of a long one is marked, since a query may show it alone."""
    texts = [node for node in insertion.descendants if isinstance(node, Text) and node.data.strip()]
    for holder, group in groupby(texts, key=lambda text: _holder(text, insertion)):
        run = list(group)
        # A new section is found by its title, which a mark would change.
        if holder.tag not in HEADINGS:
            _open(_outermost(run[0], holder))
            _close(_outermost(run[-1], holder))


def _holder(text: Text, insertion: Element) -> Element:
    holder = parent_element(text)
    while holder and holder != insertion and holder.tag not in BLOCKS:
        holder = parent_element(holder)
    return holder or insertion


def _outermost(node: Node, holder: Element) -> Node:
    """A mark stays outside links, code and emphasis, unless they hold other blocks too."""
    parent = parent_element(node)
    while parent and parent != holder and not next(parent.iter_elements(BLOCKS), None):
        if parent.tag in _PHRASES:
            node = parent
        parent = parent_element(parent)
    return node


def _open(first: Node) -> None:
    if isinstance(first, Text):
        words = first.data.lstrip()
        first.data = first.data.removesuffix(words) + "{+" + words
    else:
        first.insert_before(Text("{+"))


def _close(last: Node) -> None:
    if isinstance(last, Text):
        words = last.data.rstrip()
        last.data = words + "+}" + last.data.removeprefix(words)
    else:
        last.insert_after(Text("+}"))
