"""One walk that cuts a page into blocks of text, the units that are kept or left out."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct
from turbohtml import Element, Text

from webken.extract.html.elements import BLOCKS, DEEPEST, HEADINGS, one_line, spaced_text
from webken.extract.html.tables import holds_data

_WHOLE_CANDIDATES = frozenset({"pre", "table", "nav", "ul"})
_HEADINGS_AND_LISTS = frozenset({*HEADINGS, "ul"})
_MARKS = frozenset({"code", "del", "math"})
_FEWEST_MENU_LINKS = 6
_LONGEST_MENU_LINK = 40
_MENU_LINKED_SHARE = 0.85


class Block(Struct, frozen=True):
    text: str
    owner: int
    """The index of the smallest element that holds all of the text."""
    linked: int
    """Characters inside links."""
    links: int
    href: str
    """Where the last link leads."""
    heading: int
    """The level of the heading that this is, or 0."""
    nodes: list[Text]
    """Empty for a code block, table or menu, which is taken whole."""
    is_marked: bool
    """Whether it needs more than its plain text to mean the same: code, a table, a formula, a strike or a tick."""


class Blocks:
    """A page's blocks, and its elements as parallel lists in document order. Element 0 is the body."""

    def __init__(self, body: Element) -> None:
        self.blocks: list[Block] = []
        self.elements = [body]
        self.tags = [body.tag]
        self.parents = [0]
        self.images: list[tuple[Element, int, bool]] = []
        """Each image, the number of blocks before it, and whether it stands in the text of the next."""
        self.fields: list[int] = []
        """For each form field, the number of blocks before it."""
        self._pieces: list[str] = []
        self._nodes: list[Text] = []
        self._first = self._last = self._linked = self._links = self._heading = self._lists_open = 0
        self._href = ""
        self._is_marked = False
        self._visit(body, 0, False, 0)
        self._close_block()

    def indexes_of(self, tags: Iterable[str]) -> list[int]:
        return sorted(index for tag in tags for index in self._by_tag.get(tag, ()))

    @cached_property
    def _by_tag(self) -> dict[str, list[int]]:
        indexes = defaultdict(list)
        for index, tag in enumerate(self.tags):
            indexes[tag].append(index)
        return indexes

    def _visit(self, element: Element, index: int, in_link: bool, depth: int) -> None:
        pieces, nodes, elements, tags, parents = self._pieces, self._nodes, self.elements, self.tags, self.parents
        for child in element:
            if type(child) is Text:
                text = child.data
                if not text.isspace():
                    if not nodes:
                        self._first = index
                    self._last = index
                    nodes.append(child)
                    pieces.append(text)
                    if in_link:
                        self._linked += len(text.strip())
                elif nodes:
                    pieces.append(" ")
            elif type(child) is Element:
                tag = child.tag
                number = len(tags)
                elements.append(child)
                tags.append(tag)
                parents.append(index)
                if tag in BLOCKS or depth > DEEPEST:
                    if nodes:
                        self._close_block()
                    if (tag in _WHOLE_CANDIDATES or depth > DEEPEST) and self._take_whole(child, number, depth):
                        continue
                    if tag in _HEADINGS_AND_LISTS:
                        self._visit_heading_or_list(child, number, in_link, depth + 1)
                    else:
                        self._visit(child, number, in_link, depth + 1)
                        if nodes:
                            self._close_block()
                elif tag == "a" and (href := child.attr("href")) is not None:
                    self._href = href
                    self._links += 1
                    self._visit(child, number, True, depth + 1)
                elif tag == "br":
                    pieces.append(" ")
                elif tag == "img":
                    self.images.append((child, len(self.blocks), bool(nodes)))
                elif tag == "input":
                    if child.attr("type") != "hidden":
                        self.fields.append(len(self.blocks))
                        self._is_marked |= child.attr("type") == "checkbox"
                else:
                    if tag in _MARKS:
                        self._is_marked = True
                    self._visit(child, number, in_link, depth + 1)

    def _visit_heading_or_list(self, element: Element, index: int, in_link: bool, depth: int) -> None:
        heading, lists_open = self._heading, self._lists_open
        self._heading = HEADINGS.get(element.tag, heading)
        if element.tag == "ul":
            self._lists_open += 1
        self._visit(element, index, in_link, depth)
        if self._nodes:
            self._close_block()
        self._heading, self._lists_open = heading, lists_open

    def _close_block(self) -> None:
        if text := one_line("".join(self._pieces).strip()):
            # In document order, the first ancestor at or before the earlier element holds both.
            earlier, owner = (self._first, self._last) if self._first < self._last else (self._last, self._first)
            while owner > earlier:
                owner = self.parents[owner]
            href = self._href if self._linked else ""
            self.blocks.append(
                Block(text, owner, self._linked, self._links, href, self._heading, self._nodes[:], self._is_marked)
            )
        self._pieces.clear()
        self._nodes.clear()
        self._linked = self._links = 0
        self._is_marked = False

    def _take_whole(self, element: Element, index: int, depth: int) -> bool:
        tag = element.tag
        may_be_menu = tag in ("nav", "ul") and depth <= DEEPEST
        if (may_be_menu and self._lists_open > 1) or (tag == "table" and depth <= DEEPEST and not holds_data(element)):
            return False
        links = list(element.iter_elements("a"))
        if may_be_menu and len(links) < _FEWEST_MENU_LINKS:
            return False
        text = spaced_text(element)
        linked = len(one_line(" ".join([link.text for link in links])))
        if may_be_menu and (linked < _MENU_LINKED_SHARE * len(text) or linked > _LONGEST_MENU_LINK * len(links)):
            return False
        if text:
            href = (links[-1].attr("href") or "") if links else ""
            self.blocks.append(Block(text, index, linked, len(links), href, 0, [], tag in ("pre", "table")))
        return True
