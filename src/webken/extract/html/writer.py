"""Write a tree as Markdown."""

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import unquote

from turbohtml import Element, Text

from webken.extract.html import tables
from webken.extract.html.code import LANGUAGE
from webken.extract.html.elements import BLOCKS, DEEPEST, HEADINGS, LISTS, holds_at_most, previous_element
from webken.extract.html.footnotes import MARK, NOTE
from webken.extract.html.inline import EMPHASIS, STRONG, STRUCK, Line, Place, longest_backticks
from webken.extract.html.links import destination, image_source, is_icon
from webken.extract.html.output import Output
from webken.model.document import Anchor

_STYLES = {"b": STRONG, "strong": STRONG, "i": EMPHASIS, "em": EMPHASIS, "del": STRUCK, "s": STRUCK, "strike": STRUCK}
_ADMONITION = re.compile(r"(?:^| )(?:admonition|callout|markdown-alert|alert|notecard|theme-admonition)(?: |$)")
_SIGNATURE = re.compile(r"(?:^| )(?:sig|code-header)(?: |$)")
_PERMALINK = re.compile(r"headerlink|permalink|anchor|hash-link")
_LABEL = re.compile(r"\d[\d-]{0,12}")
_BLANK_LINES = re.compile(r"\A(?:[ \t]*\n)+")
# Elements that get a method of their own stop getting it this deep, which bounds both indentation and the call stack.
_DEEPEST_STRUCTURE = 48
_MOST_CONTAINERS = 12


class Writer:
    def __init__(self, base: str | None) -> None:
        self.output = Output()
        self.line = Line()
        self.code_blocks = 0
        self.tables = 0
        self.heading: str | None = None
        """The text of the first top-level heading."""
        self._base = base
        self._place: Place = "paragraph"
        self._lines_taken = 0
        self._structures = 0
        self._is_styled = False
        self._link: str | None = None
        """The target of the link that is open; empty once its first text has been written."""
        self._link_start = 0
        self._prefix = ""
        self._last_image = ""
        self._last_heading = 0
        self._next_number: int | None = None
        self._item_joins_at = -1
        """The length of the output at which a list item needs no blank line before it."""
        self._terms: list[int] = []
        """The anchors of the terms that the next description defines."""
        self._is_described = False
        self._cell_lines: list[str] = []
        self._code_after_table: list[Element] = []

    def write(self, root: Element) -> None:
        self._children(root, 0)
        self._end_line()

    def _children(self, element: Element, depth: int) -> None:
        line = self.line
        for child in element:
            if type(child) is Text:
                text = child.data
                if line.pieces or not text.isspace():
                    line.add_text(text)
            elif type(child) is Element:
                tag = child.tag
                is_block = tag in BLOCKS
                if is_block:
                    if line.pieces:
                        self._end_line()
                    if (label := child.attr(NOTE)) and _LABEL.fullmatch(label) and self._place == "paragraph":
                        self._prefix = f"[^{label}]: "
                if name := child.attr("id"):
                    self.output.waiting.append(name)
                method = _METHODS.get(tag)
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

    def _end_line(self) -> None:
        """End the paragraph, where there can be more than one."""
        if self._place == "heading":
            self.line.add_text(" ")
        elif self.line.pieces and (text := self._take_line()):
            if self._place == "cell":
                self._cell_lines.append(self._prefix + text)
            else:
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

    def _heading(self, element: Element, depth: int) -> None:
        # A heading that was never closed holds the rest of the page.
        if self._place != "paragraph" or element.select_one("pre, table, ul, ol") or not holds_at_most(element, 500):
            self._children(element, depth)
            return
        self._place = "heading"
        was_styled, self._is_styled = self._is_styled, True
        if _SIGNATURE.search(element.attr("class") or ""):
            self._code(element, depth)
        else:
            self._children(element, depth)
        text = self._take_line()
        self._place, self._is_styled = "paragraph", was_styled
        if text:
            if name := element.attr("id"):
                self.output.waiting.append(name)
            self._last_heading = self.output.add(f"{'#' * HEADINGS[element.tag]} {text}")
            if element.tag == "h1" and self.heading is None:
                self.heading = " ".join(element.text.split()).strip("¶#§ ")

    def _code_block(self, element: Element, depth: int) -> None:
        code = self.line.clean(element.text).replace("\xa0", " ").replace("\u200b", "")
        code = _BLANK_LINES.sub("", code).rstrip()
        if not code:
            return
        if self._place == "paragraph":
            fence = "`" * max(3, longest_backticks(code) + 1)
            self.output.add(f"{fence}{element.attr(LANGUAGE) or ''}\n{code}\n{fence}")
            self.code_blocks += 1
        elif self._place == "cell" and "\n" in code:
            self._code_after_table.append(element)
            self.line.add_text(f"(code {len(self._code_after_table)} below)")
        else:
            self.line.add_code(code)
            self.code_blocks += 1

    def _quotation(self, element: Element, depth: int) -> None:
        # Code in a box is easier to copy without a mark on each line.
        if self._place != "paragraph" or (element.tag != "blockquote" and element.select_one("pre, h1, h2")):
            self._children(element, depth)
        else:
            self._contained(element, depth, "> ", "> ")

    def _contained(self, element: Element, depth: int, marker: str, indent: str) -> None:
        has_room = self.output.depth < _MOST_CONTAINERS
        if has_room:
            self.output.open(marker, indent)
        self._children(element, depth)
        self._end_line()
        if has_room:
            self.output.close()

    def _list(self, element: Element, depth: int) -> None:
        outer = self._next_number
        start = element.attr("start") or ""
        self._next_number = (int(start[:8]) if start.isdecimal() else 1) if element.tag == "ol" else None
        parent = element.parent
        is_nested = isinstance(parent, Element) and parent.tag == "li" and self.output.is_container_begun
        self._item_joins_at = self.output.length if is_nested and self._next_number in (None, 1) else -1
        self._children(element, depth)
        self._next_number = outer

    def _item(self, element: Element, depth: int) -> None:
        output = self.output
        value = element.attr("value") or ""
        number = int(value[:8]) if value.isdecimal() and self._next_number is not None else self._next_number
        marker = "- " if number is None else f"{number}. "
        if self._place == "cell":
            self._prefix = marker
        if self._place != "paragraph" or self._prefix:
            self._children(element, depth)
            self._end_line()
            self._prefix = ""
        else:
            length, joins_at, was_joined = output.length, self._item_joins_at, output.joined
            output.joined |= length == joins_at
            self._contained(element, depth, marker, " " * len(marker))
            output.joined = was_joined and output.length == length
            self._item_joins_at = output.length if output.length > length else joins_at
        self._next_number = None if number is None else number + 1

    def _definitions(self, element: Element, depth: int) -> None:
        outer = self._terms, self._is_described
        self._terms, self._is_described = [], False
        self._children(element, depth)
        self._terms, self._is_described = outer

    def _term(self, element: Element, depth: int) -> None:
        output = self.output
        length, first = output.length, len(output.anchors)
        if _SIGNATURE.search(element.attr("class") or ""):
            self._code(element, depth)
        elif element.select_one("code, tt"):
            self._children(element, depth)
        else:
            self._styled(element, depth)
        if name := element.attr("id"):
            output.waiting.append(name)
        self._end_line()
        if output.length == length:
            return
        if len(output.anchors) == first:
            output.anchors.append(Anchor("", output.last_start))
        if self._is_described:
            self._terms, self._is_described = [], False
        self._terms.append(first)
        output.end_here([first])

    def _description(self, element: Element, depth: int) -> None:
        self._children(element, depth)
        self._end_line()
        self.output.end_here(self._terms[-20:])
        self._is_described = True

    def _table(self, element: Element, depth: int) -> None:
        if self._place != "paragraph" or not tables.holds_data(element):
            self._children(element, depth)
            return
        for caption in element:
            if isinstance(caption, Element) and caption.tag == "caption":
                self._children(caption, depth)
                self._end_line()
        rows = tables.rows_of(element)
        self._place, self._prefix = "cell", ""
        waiting, texts, row_names = self.output.waiting, [], []
        for row in rows:
            self.output.waiting = [name] if (parent := row[0].parent) and (name := _id(parent)) else []
            texts.append([self._cell(cell, depth) for cell in row])
            row_names.append(self.output.waiting)
        self._place, self.output.waiting = "paragraph", waiting
        grid = [(row, names) for row, names in zip(tables.lay_out(rows, texts), row_names, strict=True) if any(row)]
        if grid:
            lines = tables.as_lines([row for row, _ in grid])
            self.output.add_lines(lines, [grid[0][1], [], *(names for _, names in grid[1:])])
            self.tables += 1
        blocks, self._code_after_table = self._code_after_table, []
        for number, block in enumerate(blocks, 1):
            self.output.add(f"Code {number}:")
            self._code_block(block, depth)

    def _cell(self, cell: Element, depth: int) -> str:
        if name := cell.attr("id"):
            self.output.waiting.append(name)
        self._children(cell, depth)
        self._end_line()
        text = "<br>".join(self._cell_lines)
        self._cell_lines.clear()
        return text

    def _rule(self, element: Element, depth: int) -> None:
        self.output.wants_rule = self._place == "paragraph"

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
            self.output.waiting.append(name)
        href = element.attr("href") or ""
        if "#" in href:
            if (label := element.attr(MARK)) and _LABEL.fullmatch(label):
                self.line.add_note_mark(label)
                return
            if self._is_permalink(element, href):
                return
        is_own_address = self._place == "heading" and href.startswith("#")
        target = None if is_own_address or self._link is not None else destination(href, self._base)
        if target is None:
            self._children(element, depth)
            return
        if element.previous_sibling and _is_link(element.previous_sibling):
            self.line.add_text(" ")
        self._link, self._link_start = target, len(self.line.pieces)
        self._children(element, depth)
        if self._link:
            self.line.link(self._link_start, target)
        self._link = None

    def _is_permalink(self, link: Element, href: str) -> bool:
        """Whether this is only a sign that offers a link to its own place, whose name is then noted."""
        is_sign = holds_at_most(link, 2) and not any(map(str.isalnum, link.text)) and not link.select_one("img")
        if not is_sign or not (href.startswith("#") or _PERMALINK.search(link.attr("class") or "")):
            return False
        if name := unquote(href.partition("#")[2]):
            before = previous_element(link)
            if self._place == "heading":
                self.output.waiting.append(name)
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
        element.remove("a.headerlink, a.anchor, .viewcode-link")
        for part in element.iter_elements():
            if name := part.attr("id"):
                self.output.waiting.append(name)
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

    def _image(self, element: Element, depth: int) -> None:
        description = element.attr("alt") or ""
        if is_icon(element):
            # An emoji, or a tick in a table, says something. Other small pictures are decoration.
            if self._place == "cell" or not any(map(str.isalnum, description)):
                self.line.add_text(description)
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

    def _raised(self, element: Element, depth: int) -> None:
        text = element.text.strip()
        is_power = re.fullmatch(r"[-−+]?\d+|[a-z]|\w+[-−+]\w+", text) and not element.select_one("a")
        if is_power and self.line.pieces and self.line.pieces[-1][-1:] not in " .,":
            self.line.add_text(f"^{text}" if text.lstrip("-−").isalnum() else f"^({text})")
        else:
            self._children(element, depth)

    def _lowered(self, element: Element, depth: int) -> None:
        """Marked only where running on would say something else: `1010_2` and `x_(i+1)`, but `H2O`."""
        text, before = element.text.strip(), self.line.pieces[-1][-1:] if self.line.pieces else ""
        if before.isdigit() and text.isdigit():
            self.line.add_text(f"_{text}")
        elif before.isalnum() and re.fullmatch(r"\w+[-−+]\w+", text):
            self.line.add_text(f"_({text})")
        else:
            self._children(element, depth)

    def _set_apart(self, element: Element, depth: int) -> None:
        edge = '"' if element.tag == "q" else " "
        self.line.add_text(edge)
        self._children(element, depth)
        self.line.add_text(edge)

    def _field(self, element: Element, depth: int) -> None:
        if element.attr("type") == "checkbox" and element.attr("disabled") is not None and not self.line.has_text():
            self.line.add_markdown("[ ]" if element.attr("checked") is None else "[x]")
            self.line.add_text(" ")


def _id(node: object) -> str | None:
    return node.attr("id") if isinstance(node, Element) else None


def _is_link(node: object) -> bool:
    return isinstance(node, Element) and node.tag == "a" and bool(node.attr("href"))


@lru_cache(maxsize=1024)
def _is_admonition(classes: str | None) -> bool:
    return bool(classes and _ADMONITION.search(classes))


_METHODS: dict[str, Callable[[Writer, Element, int], None]] = {
    **dict.fromkeys(HEADINGS, Writer._heading),
    **dict.fromkeys(LISTS, Writer._list),
    **dict.fromkeys((*_STYLES, "summary"), Writer._styled),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), Writer._code),
    **dict.fromkeys(("q", "button", "label"), Writer._set_apart),
    **dict.fromkeys(("blockquote", "div"), Writer._quotation),
    "a": Writer._anchor,
    "br": Writer._break,
    "dd": Writer._description,
    "dl": Writer._definitions,
    "dt": Writer._term,
    "hr": Writer._rule,
    "img": Writer._image,
    "input": Writer._field,
    "li": Writer._item,
    "math": Writer._formula,
    "pre": Writer._code_block,
    "sub": Writer._lowered,
    "sup": Writer._raised,
    "table": Writer._table,
}
