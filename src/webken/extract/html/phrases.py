"""Walk a tree, and write what stays within a line: text, emphasis, links, code, images and formulas."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import Any
from urllib.parse import unquote

from turbohtml import Element, Text

from webken.extract.html.elements import BLOCKS, DEEPEST, HEADINGS, holds_at_most, previous_element
from webken.extract.html.footnotes import MARK, NOTE
from webken.extract.html.icons import VERDICT
from webken.extract.html.inline import EMPHASIS, STRONG, Line, Place
from webken.extract.html.links import destination, image_source, is_icon
from webken.extract.html.output import Entry, Output

Methods = dict[str, Callable[[Any, Element, int], None]]
"""What writes each tag."""

_STYLES = {"b": STRONG, "strong": STRONG, "i": EMPHASIS, "em": EMPHASIS}
_ADMONITION = re.compile(r"(?:^| )(?:admonition|callout|markdown-alert|alert|notecard|theme-admonition)(?: |$)")
_PERMALINK = re.compile(r"headerlink|permalink|anchor|hash-link")
_UNLABELLED_BOXES = re.compile(r"(?:\[ \] ?|\[x\] )*\[ \]")
_LABEL = re.compile(r"\d[\d-]{0,12}")
# Elements that get a method of their own stop getting it this deep, which bounds both indentation and the call stack.
_DEEPEST_STRUCTURE = 48
_MOST_NAMES = 20


class PhraseWriter:
    def __init__(self, base: str | None, url: str | None, block_methods: Methods) -> None:
        """Links are made absolute against `base`, but for those to a place on the page at `url`."""
        self.output = Output()
        self.line = Line()
        self._base, self._url = base, url
        self._methods = _METHODS | block_methods
        self._place: Place = "paragraph"
        self._lines_taken = 0
        self._structures = 0
        self._is_styled = False
        self._has_notes = False
        self._link: str | None = None
        """The target of the link that is open; empty once its first text has been written."""
        self._link_start = 0
        self._prefix = ""
        self._last_image = ""
        self._last_heading = 0
        self._cell_lines: list[str] = []

    def write(self, root: Element) -> None:
        self._has_notes = root.select_one(f"[{NOTE}]") is not None
        self._children(root, 0)
        self._end_line()

    def _children(self, element: Element, depth: int) -> None:
        line = self.line
        for child in element:
            if type(child) is Text:
                text = child.data
                if not text.isspace():
                    line.add_text(text)
                elif line.pieces:
                    line.pieces.append(" ")
            elif type(child) is Element:
                tag = child.tag
                is_block = tag in BLOCKS
                if is_block:
                    if line.pieces:
                        self._end_line()
                    if self._has_notes:
                        self._open_note(child)
                if name := child.attr("id"):
                    self.output.pending_names.append(name)
                method = self._methods.get(tag)
                if depth > DEEPEST:
                    line.add_text(" ".join(child.strings))
                elif (
                    method is None
                    or self._structures >= _DEEPEST_STRUCTURE
                    or (tag == "div" and not _is_admonition(child.attr("class")))
                ):
                    self._children(child, depth + 1)
                else:
                    self._structures += 1
                    method(self, child, depth + 1)
                    self._structures -= 1
                if is_block and line.pieces:
                    self._end_line()

    def _open_note(self, block: Element) -> None:
        if (label := block.attr(NOTE)) and _LABEL.fullmatch(label) and self._place == "paragraph":
            self._prefix = f"[^{label}]: "

    def _end_line(self) -> None:
        """End the paragraph, where there can be more than one."""
        if self._place == "heading":
            self.line.add_text(" ")
        elif self.line.pieces and (text := self._take_line()):
            if self._place == "cell":
                self._cell_lines.append(self._prefix + text)
            elif text[-1] != "]" or not _UNLABELLED_BOXES.fullmatch(text):
                self.output.add(self._prefix + text)
            self._prefix = ""

    def _take_line(self) -> str:
        # A link around several blocks, such as a card, goes on the first that has words.
        if self._link and any(map(str.isalnum, "".join(self.line.pieces[self._link_start :]))):
            self.line.link(self._link_start, self._link)
            self._link = ""
        self._link_start = 0
        self._lines_taken += 1
        return self.line.take(self._place)

    def _break(self, element: Element, depth: int) -> None:
        if self.line.add_break():
            self._end_line()

    def _styled(self, element: Element, depth: int) -> None:
        was_styled, self._is_styled = self._is_styled, True
        start, taken = len(self.line.pieces), self._lines_taken
        self._children(element, depth)
        self._is_styled = was_styled
        if not was_styled and taken == self._lines_taken:
            self.line.style(start, _STYLES.get(element.tag, STRONG))

    def _anchor(self, element: Element, depth: int) -> None:
        if name := element.attr("name"):
            if self._place == "paragraph" and _names_next_part(element):
                self._end_line()
            self.output.pending_names.append(name)
        href = element.attr("href") or ""
        if "#" in href:
            if (label := element.attr(MARK)) and _LABEL.fullmatch(label):
                self.line.add_note_mark(label)
                return
            if self._is_permalink(element, href):
                return
            if href[0] == "#" and self.output.pending_names and self._place == "paragraph":
                self._note_entry(element, unquote(href[1:]), depth)
        is_own_address = self._place == "heading" and href.startswith("#")
        target = None if is_own_address or self._link is not None else destination(href, self._base)
        if target is None:
            self._children(element, depth)
            return
        if self._url and target.startswith(f"{self._url}#"):
            target = target[len(self._url) :]
        if _is_link(element.previous_sibling):
            self.line.add_text(" ")
        self._link, self._link_start = target, len(self.line.pieces)
        self._children(element, depth)
        if self._link:
            self.line.link(self._link_start, target)
        self._link = None

    def _note_entry(self, link: Element, name: str, depth: int) -> None:
        """A line that starts with words which link to that very line is a title, though it is no heading."""
        is_own = not any(map(str.strip, self.line.pieces)) and name in self.output.pending_names[-_MOST_NAMES:]
        if is_own and any(map(str.isalpha, link.text)) and link.closest("dt") is None:
            self.output.pending_entry = Entry(name, depth)

    def _is_permalink(self, link: Element, href: str) -> bool:
        """Whether this is only a sign that offers a link to its own place, whose name is then noted."""
        is_sign = holds_at_most(link, 2) and not any(map(str.isalnum, link.text)) and not link.select_one("img")
        if not is_sign or not (href.startswith("#") or _PERMALINK.search(link.attr("class") or "")):
            return False
        if name := unquote(href.partition("#")[2]):
            before = previous_element(link)
            if self._place == "heading":
                self.output.pending_names.append(name)
            elif before and before.tag in HEADINGS and self._last_heading == self.output.last_start:
                self.output.name(name, self._last_heading)
        return (
            link.text.strip() in ("", "¶", "#", "§", "🔗", "\u200b")
            or self._place == "heading"
            or not link.text.isascii()
        )

    def _code(self, element: Element, depth: int) -> None:
        if len(element) == 1 and type(element[0]) is Text:
            self.line.add_code(element.text)
            return
        if element.tag not in HEADINGS and element.select_one("pre, p, table, ul"):
            self._children(element, depth)
            return
        if element.select_one("del"):
            self._partly_struck_code(element)
            return
        element.remove("a.headerlink, a.anchor, .viewcode-link")
        for part in element.iter_elements():
            if name := part.attr("id"):
                self.output.pending_names.append(name)
        for line_break in list(element.iter_elements("br")):
            line_break.replace_with(Text("\n"))
        start, text = len(self.line.pieces), element.text
        self.line.add_code(text)
        link = next(element.iter_elements("a"), None)
        if (
            link
            and self._link is None
            and link.text == text
            and (to := destination(link.attr("href") or "", self._base))
        ):
            self.line.link(start, to)

    def _partly_struck_code(self, element: Element) -> None:
        for node in element.descendants:
            if isinstance(node, Text):
                start = len(self.line.pieces)
                self.line.add_code(node.data)
                if isinstance(node.parent, Element) and node.parent.tag == "del":
                    self.line.strike(start)

    def _image(self, element: Element, depth: int) -> None:
        description = element.attr("alt") or ""
        if is_icon(element):
            # An emoji, or a tick in a table, says something. Other small pictures are decoration.
            if self._place == "cell" or not any(map(str.isalnum, description)):
                self.line.add_text(description)
            elif VERDICT.fullmatch(description):
                self.line.add_text(f" {description} ")
        elif self._place == "heading":
            heading = element.closest("h1, h2, h3, h4, h5, h6")
            self.line.add_text(description if heading and holds_at_most(heading, 0) else "")
        elif (source := destination(image_source(element), self._base)) and source != self._last_image:
            self._last_image = "" if self._place == "cell" else source
            self.line.add_image(description, source)

    def _formula(self, element: Element, depth: int) -> None:
        is_display = element.attr("display") == "block" and self._place == "paragraph"
        if is_display:
            self._end_line()
        self.line.add_tex(element.text, "$$" if is_display else "$")
        if is_display:
            self._end_line()

    def _struck(self, element: Element, depth: int) -> None:
        start = len(self.line.pieces)
        self._children(element, depth)
        self.line.strike(start)

    def _set_apart(self, element: Element, depth: int) -> None:
        edge = '"' if element.tag == "q" else " "
        self.line.add_text(edge)
        self._children(element, depth)
        self.line.add_text(edge)

    def _field(self, element: Element, depth: int) -> None:
        if element.attr("type") == "checkbox":
            self.line.add_tick_box(element.attr("checked") is not None)


def _names_next_part(anchor: Element) -> bool:
    """An empty anchor before a heading or a rule lands in the paragraph above, if that was never closed."""
    paragraph = anchor.parent
    if not (isinstance(paragraph, Element) and paragraph.matches("p:has(+ :is(hr, h1, h2, h3, h4, h5, h6))")):
        return False
    return not any(each.text.strip() for each in chain([anchor], anchor.next_siblings))


def _is_link(node: object) -> bool:
    return isinstance(node, Element) and node.tag == "a" and bool(node.attr("href"))


@lru_cache(maxsize=1024)
def _is_admonition(classes: str | None) -> bool:
    return bool(classes and _ADMONITION.search(classes))


_METHODS: Methods = {
    **dict.fromkeys((*_STYLES, "summary"), PhraseWriter._styled),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), PhraseWriter._code),
    **dict.fromkeys(("q", "button", "label"), PhraseWriter._set_apart),
    "a": PhraseWriter._anchor,
    "br": PhraseWriter._break,
    "img": PhraseWriter._image,
    "input": PhraseWriter._field,
    "math": PhraseWriter._formula,
    "del": PhraseWriter._struck,
}
