"""Write a tree as Markdown: headings, code, quotations, lists and tables, around the lines of phrases.py."""

import re

from turbohtml import Element

from webken.extract.html import tables
from webken.extract.html.code import LANGUAGE
from webken.extract.html.elements import HEADINGS, LISTS, PERMALINK_SIGNS, holds_at_most
from webken.extract.html.inline import longest_backticks
from webken.extract.html.lists import Numbering, numbering_of
from webken.extract.html.phrases import Methods, PhraseWriter
from webken.extract.html.tab_anchors import with_tabs_marked
from webken.model.document import Anchor

_SIGNATURE = re.compile(r"(?:^| )(?:sig|code-header)(?: |$)")
_BLANK_LINES = re.compile(r"\A(?:[ \t]*\n)+")
_MOST_CONTAINERS = 12


class Writer(PhraseWriter):
    def __init__(self, base: str | None, url: str | None) -> None:
        super().__init__(base, url, _METHODS)
        self.code_blocks = 0
        self.tables = 0
        self.heading: str | None = None
        """The text of the first top-level heading."""
        self._numbering: Numbering | None = None
        self._item_joins_at = -1
        """The length of the output at which a list item needs no blank line before it."""
        self._terms: list[int] = []
        """The anchors of the terms that the next description defines."""
        self._is_described = False
        self._undescribed: list[int] = []
        """Terms with an empty description, which the text up to the next term or heading explains."""
        self._code_after_table: list[Element] = []

    def write(self, root: Element) -> None:
        super().write(root)
        self._end_undescribed()
        self.output.end_entries()
        self.output.anchors = with_tabs_marked(root, self.output.anchors)

    def write_text(self, text: str, level: int = 0) -> None:
        """A paragraph of plain text, or with a level a heading."""
        self.line.add_text(text)
        if escaped := self.line.take("heading" if level else "paragraph"):
            self.output.add(f"{'#' * level} {escaped}" if level else escaped)

    def _heading(self, element: Element, depth: int) -> None:
        # A heading that was never closed holds the rest of the page.
        if self._place != "paragraph" or element.select_one("pre, table, ul, ol") or not holds_at_most(element, 500):
            self._children(element, depth)
            return
        self._end_undescribed()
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
                self.output.pending_names.append(name)
            self.output.end_entries()
            self._last_heading = self.output.add(f"{'#' * HEADINGS[element.tag]} {text}")
            if element.tag == "h1" and self.heading is None:
                self.heading = " ".join(element.text.split()).strip(PERMALINK_SIGNS)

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
        outer, self._numbering = self._numbering, numbering_of(element)
        parent = element.parent
        is_nested = isinstance(parent, Element) and parent.tag == "li" and self.output.is_container_begun
        # Only a list that starts at 1 may interrupt a paragraph.
        may_join = self._numbering is None or self._numbering.next == 1
        self._item_joins_at = self.output.length if is_nested and may_join else -1
        self._children(element, depth)
        self._numbering = outer

    def _item(self, element: Element, depth: int) -> None:
        output = self.output
        numbering = self._numbering and self._numbering.at(element)
        marker = indent = "- "
        if numbering and (label := numbering.label()).isdecimal():
            marker = indent = f"{label}. "
        elif numbering:
            marker = f"- {label}. "  # Markdown counts only in digits
        if self._place == "cell":
            self._prefix = marker
        if self._place != "paragraph" or self._prefix:
            self._children(element, depth)
            self._end_line()
            self._prefix = ""
        else:
            length, joins_at, was_joined = output.length, self._item_joins_at, output.joined
            output.joined |= length == joins_at
            self._contained(element, depth, marker, " " * len(indent))
            output.joined = was_joined and output.length == length
            self._item_joins_at = output.length if output.length > length else joins_at
        self._numbering = numbering and numbering.advanced()

    def _definitions(self, element: Element, depth: int) -> None:
        outer = self._terms, self._is_described
        self._terms, self._is_described = [], False
        self._children(element, depth)
        self._terms, self._is_described = outer

    def _term(self, element: Element, depth: int) -> None:
        self._end_undescribed()
        output = self.output
        length, first = output.length, len(output.anchors)
        if _SIGNATURE.search(element.attr("class") or ""):
            self._code(element, depth)
        elif element.select_one("code, tt"):
            self._children(element, depth)
        else:
            self._styled(element, depth)
        if name := element.attr("id"):
            output.pending_names.append(name)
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
        length = self.output.length
        self._children(element, depth)
        self._end_line()
        self._end_undescribed()
        self.output.end_here(self._terms[-20:])
        self._undescribed = self._terms[-20:] if self.output.length == length else []
        self._is_described = True

    def _end_undescribed(self) -> None:
        self.output.end_here(self._undescribed)
        self._undescribed = []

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
        outer_names, texts, row_names = self.output.pending_names, [], []
        for row in rows:
            self.output.pending_names = [name] if (parent := row[0].parent) and (name := _id(parent)) else []
            texts.append([self._cell(cell, depth) for cell in row])
            row_names.append(self.output.pending_names)
        self._place, self.output.pending_names = "paragraph", outer_names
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
            self.output.pending_names.append(name)
        self._children(cell, depth)
        self._end_line()
        text = "<br>".join(self._cell_lines)
        self._cell_lines.clear()
        return text

    def _rule(self, element: Element, depth: int) -> None:
        self.output.wants_rule = self._place == "paragraph"


def _id(node: object) -> str | None:
    return node.attr("id") if isinstance(node, Element) else None


_METHODS: Methods = {
    **dict.fromkeys(HEADINGS, Writer._heading),
    **dict.fromkeys(LISTS, Writer._list),
    "blockquote": Writer._quotation,
    "dd": Writer._description,
    "div": Writer._quotation,
    "dl": Writer._definitions,
    "dt": Writer._term,
    "hr": Writer._rule,
    "li": Writer._item,
    "pre": Writer._code_block,
    "table": Writer._table,
}
