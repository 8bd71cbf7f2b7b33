"""Turn each highlighter's markup into a bare `<pre>` that holds what a user would copy."""

import re
from itertools import filterfalse, islice

from turbohtml import Element, Node, Text

from webken.extract.html.elements import (
    BLOCKS,
    DEEPEST,
    child_elements,
    has_few_children,
    holds_at_most,
    parent_element,
    spaced_text,
)
from webken.extract.html.finder import Finder
from webken.extract.html.languages import KNOWN, language_of

LANGUAGE = "data-language"

# Editors and highlighters that write lines with no <pre> around them, or with one for each line.
_LINE_HOLDERS = (
    ".cm-content, .CodeMirror-code, .view-lines, .syntaxhighlighter td.code, table.highlight, .crayon-pre, .w3-code,"
    " .urvanov-syntax-highlighter-pre, div:is([style*='white-space:pre;'],[style*='white-space: pre;'])"
)
_LINE_TAGS = frozenset({"div", "p", "tr", "li", "pre"})
_LINE_CLASSES = frozenset({"line", "code-line", "token-line", "ec-line", "cm-line", "giallo-l", "highlight-line"})
_MORE_THAN_COLOURS = (
    "br, div, p, tr, li, pre, button, [class*=line], [class*=gutter], .ln, .lnt, .giallo-l, .select-none, [data-line],"
    " [style*=user-select], [class*=copy], [class*=popup]"
)
_GUTTER = re.compile(r"line[-_]?n[ou]|gutter|\bln[t]?\b|-ln\b|blob-num|select-none|user-select: ?none", re.IGNORECASE)
# Not `hljs-title`, which is the name of a function or a class.
_TOOL = re.compile(
    r"(?:code|block)\w*[-_]+(?:header|toolbar|title)|hljs-header|\bcopy|clipboard|twoslash-popup|\btoolbar"
)
_CHANGE = re.compile(r"\b(?:diff|line)[ -](add|remove)|\b(ins|del)\b")
_NUMBERS = re.compile(r"[\d\s.:|]*")
_LONGEST_CAPTION = 80
_LONGEST_GUTTER = 50_000
_WRAPPERS = 5
_LINE_ANCHOR = re.compile(r"(?:cb|l|lc|line|_*codelineno|_*span|local)?[\d_-]*", re.IGNORECASE)
_MOST_ANCHORS = 200


def plain_code_blocks(finder: Finder) -> None:
    body = finder.body
    for table in finder.tagged("table"):
        _join_numbered_lines(table)
    for element in list(body.iter_elements(("code", "xmp", "listing", "plaintext"))):
        if element.tag != "code" or _is_block_of_code(element):
            element.tag = "pre"
    for holder in finder.select(_LINE_HOLDERS):
        if not holder.closest("pre") and (holder.tag != "table" or holder.select_one(".blob-code")):
            _as_pre(holder)
    nested: set[Element] = set()
    for block in list(body.iter_elements("pre")):
        if block in nested:
            continue
        nested.update(block.iter_elements("pre"))
        code = _as_copied(block) if block.select_one(_MORE_THAN_COLOURS) else block.text
        if _is_gutter_column(block, code):
            block.extract()
            continue
        language = language_of(block)
        label = _remove_tools(block)
        _keep_anchors(block)
        block.text = code
        block.attrs[LANGUAGE] = language or label


def _join_numbered_lines(table: Element) -> None:
    """A source file with a row for each line: its number, which a style sheet draws, and then its code."""
    if table.select_one("[data-line-number]") is None or table.select_one("th, table") is not None:
        return
    rows = [child_elements(row) for row in table.iter_elements("tr")]
    # A diff has two columns of numbers, and signs that would be lost here.
    is_numbered_once = len(table.select("[data-line-number]")) == len(rows)
    if not (is_numbered_once and all(len(cells) > 1 and cells[-1].select_one("code") for cells in rows)):
        return
    if any(cell.text.strip() for cells in rows for cell in cells[:-1]):
        return
    lines = [cells[-1].select("code")[-1] for cells in rows]
    if all(line.text.strip() == cells[-1].text.strip() for line, cells in zip(lines, rows, strict=True)):
        table.tag = "pre"
        table.text = "".join(line.text.removesuffix("\n") + "\n" for line in lines)


def _keep_anchors(block: Element) -> None:
    """A name inside a block, such as a constant's or that of a section of an RFC, leads to the block."""
    names = (part.attr("id") or part.attr("name") or "" for part in block.select("[id], a[name]"))
    for name in islice(filterfalse(_LINE_ANCHOR.fullmatch, names), _MOST_ANCHORS):
        block.insert_before(Element("a", {"name": name}))


def _is_block_of_code(code: Element) -> bool:
    parent = parent_element(code)
    if parent is None or parent.tag == "pre":
        return False
    if code.has_class("block") or re.search(r"display: ?block|white-space: ?pre(?!-)", code.attr("style") or ""):
        return "\n" in code.text or code.has_class("block")
    if (
        parent.tag not in BLOCKS
        or not has_few_children(parent, 3)
        or parent.text.strip() != (text := code.text.strip())
    ):
        return False
    is_wrapped_prose = parent.tag not in ("div", "figure", "section", "article", "main", "body")
    has_lines = ("\n" in text and not is_wrapped_prose) or code.select_one("br") is not None
    return has_lines and code.select_one("pre") is None


def _as_pre(holder: Element) -> None:
    if holder.tag == "div" and holder.attr("style") and "mono" not in (holder.attr("style") or "").lower():
        return
    if holder.select_one("br") or holder.tag != "div":
        # Here the line breaks of the source are only its own layout.
        for node in list(holder.descendants):
            if isinstance(node, Text) and "\n" in node.data and not (node.parent and node.parent.closest(".blob-code")):
                node.data = re.sub(r"\n[ \t]*", "", node.data)
    if holder.tag == "td":
        holder.wrap_children(Element("pre"))
    else:
        holder.tag = "pre"


def _as_copied(block: Element) -> str:
    parts: list[str] = []
    _remove_counted_gutter(block)
    _copy(block, parts, 0)
    return "".join(parts)


def _copy(element: Element, parts: list[str], depth: int) -> None:
    is_between_rows = element.tag in ("table", "tbody", "tr", "ol", "ul")
    line_just_ended = False
    for child in element:
        if isinstance(child, Text):
            text = child.data
            # Lines that are inline elements have a break of their own after them, or are given one here.
            if line_just_ended and text.startswith("\n"):
                text = text[1:]
            if text and not (is_between_rows and text.isspace()):
                parts.append(text)
            line_just_ended = False
        elif isinstance(child, Element):
            tag, classes = child.tag, child.attr("class") or ""
            if tag == "br":
                if not line_just_ended:
                    parts.append("\n")
                line_just_ended = False
            elif tag != "button" and not _is_gutter_or_tool(child, classes):
                is_line = not _LINE_CLASSES.isdisjoint(classes.split()) or child.attr("data-line") is not None
                start = len(parts)
                if depth > DEEPEST:
                    parts.append(child.text)
                else:
                    _copy(child, parts, depth + 1)
                if is_line:
                    _mark_change(classes, parts, start)
                is_empty_line = len(parts) == start and (is_line or tag in ("tr", "li"))
                ends = is_empty_line or ((is_line or tag in _LINE_TAGS) and bool(parts) and parts[-1][-1:] != "\n")
                if ends:
                    parts.append("\n")
                line_just_ended = ends and tag not in _LINE_TAGS


def _is_gutter_or_tool(element: Element, classes: str) -> bool:
    if _GUTTER.search(f"{classes} {element.attr('style') or ''}") and _NUMBERS.fullmatch(text := element.text):
        return not text.isspace() or element.tag == "td"
    return bool(_TOOL.search(classes)) and ("popup" in classes or _is_tool(element))


def _is_tool(element: Element) -> bool:
    """A label or a button, as against a wrapper that offers to copy the code inside it."""
    block = element.closest("pre")
    return holds_at_most(element, _LONGEST_CAPTION) and not (block and holds_at_most(block, len(element.text)))


def _mark_change(classes: str, parts: list[str], start: int) -> None:
    """A diff whose signs are drawn by CSS would read as if the old and new lines both stood."""
    if change := _CHANGE.search(classes):
        sign = "+" if (change[1] or change[2]) in ("add", "ins") else "-"
        if not "".join(parts[start:]).startswith(sign):
            parts.insert(start, sign)


def _remove_counted_gutter(block: Element) -> None:
    """Line numbers with no telling class: each row is two elements, and the first ones count up."""
    holder = block
    while len(rows := child_elements(holder)) == 1:
        holder = rows[0]
    if len(rows) < 2 or any(len(row) != 2 or row.tag not in ("div", "tr", "span") for row in rows):
        return
    numbers = [row[0].text.strip() for row in rows if isinstance(row[0], Element) and isinstance(row[1], Element)]
    if len(numbers) == len(rows) and _counts_up(numbers):
        for row in rows:
            row[0].extract()


def _counts_up(numbers: list[str]) -> bool:
    if not numbers or not all(number.isdecimal() and len(number) < 7 for number in numbers):
        return False
    return all(int(number) == expected for expected, number in enumerate(numbers, int(numbers[0])))


def _is_gutter_column(block: Element, code: str) -> bool:
    if not _NUMBERS.fullmatch(code):
        return False
    cell = block.closest("td, [class*=gutter], [class*=lineno], [class*=line-number]")
    # The numbers may have a wrapper of their own inside their cell.
    if cell and (holder := cell.closest("td")) and child_elements(holder) == [cell]:
        cell = holder
    beside = next((node for node in cell.next_siblings if isinstance(node, Element)), None) if cell else None
    is_beside_code = beside is not None and (beside.tag == "pre" or beside.select_one("pre") is not None)
    if not is_beside_code or not code.strip():
        return is_beside_code
    return _counts_up(code.split()) and (len(code.split()) > 1 or not _is_row_of_data(block))


def _is_row_of_data(block: Element) -> bool:
    """Whether the cells beside this block hold values, such as a status code, and not its line numbers."""
    row, table = block.closest("tr"), block.closest("table")
    if row is None or table is None or any(_GUTTER.search(cell.attr("class") or "") for cell in child_elements(row)):
        return False
    first = row.select_one("td, th")
    numbers = first.text.split() if first and holds_at_most(first, _LONGEST_GUTTER) else []
    is_alone = table.select_one("th, tr + tr") is None
    return not (is_alone and _counts_up(numbers) and (len(numbers) > 1 or numbers == ["1"]))


def _remove_tools(block: Element) -> str:
    """Remove the copy buttons, gutters and language label around a block. Returns the language that the label named."""
    language = ""
    inner = block
    for wrapper in islice(block.ancestors, _WRAPPERS):
        if (
            not isinstance(wrapper, Element)
            or wrapper.tag in ("body", "li", "dd", "article", "main")
            or not has_few_children(wrapper, 9)
            or (wrapper.tag == "tr" and _is_row_of_data(block))
        ):
            break
        others = [node for node in wrapper if node != inner and isinstance(node, Element | Text) and node.text.strip()]
        if not all(isinstance(node, Element) and _may_be_caption(node) for node in others):
            break
        for other in others:
            for text in [node for node in other.descendants if isinstance(node, Text)]:
                label = text.data.strip().lower()
                owner = parent_element(text)
                if owner is None or owner.closest("[role=tab], label, summary"):
                    continue
                is_copy_button = owner.closest("button, [class*=copy]") in [other, *other.iter_elements()]
                is_gutter = _NUMBERS.fullmatch(label) and (not label or _is_gutter_beside(other, block))
                if label in KNOWN or is_gutter or is_copy_button:
                    language = label if label in KNOWN else language
                    text.data = " "
        inner = wrapper
    return language


def _is_gutter_beside(element: Node, block: Element) -> bool:
    """Numbers that count the block's lines. One number above a block is its status code, step or year."""
    if isinstance(element, Element) and (_GUTTER.search(element.attr("class") or "") or element.tag == "td"):
        return True
    numbers = spaced_text(element).split()
    return _counts_up(numbers) and (len(numbers) > 1 or (numbers == ["1"] and "\n" not in block.text.strip()))


def _may_be_caption(element: Element) -> bool:
    if element.tag in BLOCKS and element.tag not in ("div", "td", "figcaption", "header"):
        return False
    if element.select_one("pre, h1, h2, h3, h4, h5, h6"):
        return False
    return holds_at_most(element, _LONGEST_CAPTION) or _counts_up(" ".join(element.strings).split())
