"""What every reader makes of a file: paragraphs and tables, and the Markdown that they become."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from webken.extract.escaping import escape, escape_start
from webken.extract.office.grid import Grid
from webken.extract.office.spans import Span, Style, aside, code_span, markup, write_spans
from webken.model.document import Anchor

_MARKDOWN_NUMBER = re.compile(r"\d{1,9}[.)]")
_LONGEST_INDENTED_LINE = 100  # A longer one is prose with an indented first line.
_POINTS_IN_SPACE = 6
_MAX_INDENT = 80
_LEAST_LIST_STEP = 12  # In points.
_AROUND_PAGE_NUMBER = re.compile(r"(?:page|of|\W)*", re.IGNORECASE)
_DOUBLE_SPACE_AT_ASIDE = re.compile(r"(?<=\S)  (?=\[)|(?<=\])  (?=\S)")


@dataclass
class Paragraph:
    spans: list[Span]
    heading: int = 0
    label: str | None = None
    """A list item's or heading's number as it is shown. Empty for a plain bullet."""
    level: int = 0
    """Of a list item, from 0."""
    list_id: str = ""
    list_indents: tuple[float, float] | None = None
    """Of a list item's label and of its text, in points, if they are known."""
    indent: float = 0
    """In points."""
    size: float = 0
    """Of its smallest letters, in points. 0 where that is not known."""
    is_code: bool = False
    """By its style's name. A paragraph in a monospaced font is code too."""
    is_quote: bool = False
    is_note: bool = False
    anchor: str = ""

    @property
    def text(self) -> str:
        return "".join([span.text for span in self.spans])


Block = Paragraph | Grid


def heading(text: str, level: int) -> Paragraph:
    return Paragraph([Span(text)], heading=level)


def aside_block(label: str, markdown: str = "") -> Paragraph:
    return Paragraph([aside(label, markdown)])


def margin_blocks(kind: str, texts: Iterable[str]) -> list[Block]:
    """Each different header or footer once, unless it held only a page number."""
    return [
        aside_block(f"Page {kind}", text) for text in dict.fromkeys(texts) if not _AROUND_PAGE_NUMBER.fullmatch(text)
    ]


def as_table(grid: Grid, cells: list[list[Block]]) -> list[Block]:
    """A table of one column is a frame around its content, which may hold code and headings."""
    if len(grid.columns()) > 1:
        return [grid]
    return [block for cell in cells for block in cell]


def write_blocks(blocks: Iterable[Block]) -> tuple[str, list[Anchor]]:
    parts, anchors, offset = [], [], 0
    for text, anchor in _parts(blocks):
        if anchor:
            anchors.append(Anchor(anchor, offset))
        if text:
            parts.append(text)
            offset += len(text) + 2
    return "\n\n".join(parts) + "\n", anchors


def _parts(blocks: Iterable[Block]) -> Iterator[tuple[str, str]]:
    """Each one's Markdown and anchor."""
    for kind, group in groupby(_with_kinds(blocks), lambda pair: pair[0]):
        members = [block for _, block in group]
        paragraphs = [block for block in members if isinstance(block, Paragraph)]
        if kind == "code":
            yield _fence(paragraphs), ""
        elif kind == "item":
            yield "\n".join(_list(paragraphs)), ""
        else:
            for block in members:
                yield (block.markdown(), "") if isinstance(block, Grid) else (_paragraph(block), block.anchor)


def write_line(blocks: Iterable[Block], separator: str = "<br>") -> str:
    """For a cell, a note or a comment."""
    lines: list[str] = []
    for block in blocks:
        if isinstance(block, Grid):
            lines += ["; ".join(row) for row in block.rows()]
        elif _is_code(block):
            lines += [code_span(line.rstrip()) for line in block.text.expandtabs(4).split("\n") if line.strip()]
        elif text := _inline(block.spans).strip():
            label = "" if block.label is None else escape(block.label) or "•"
            lines += [" ".join(line.split()) for line in f"{label} {text}".split("\n")]
    return separator.join(filter(None, lines))


def cell_text(text: str) -> str:
    """The quick way for text that has no styles."""
    if "\n" in text:
        return write_line([Paragraph([Span(text)])])
    return escape(" ".join(text.split()))


def footnote(mark: str, markdown: str) -> Paragraph:
    return Paragraph([markup(f"{mark}: {markdown}")], is_note=True)


def _with_kinds(blocks: Iterable[Block]) -> Iterator[tuple[str, Block]]:
    """Empty paragraphs are dropped, but for the blank lines of code."""
    kind = "other"
    for block in blocks:
        if isinstance(block, Grid):
            kind = "other"
        elif not block.text.strip():
            if kind != "code":
                continue
        elif block.label is not None and not block.heading:
            kind = "item"
        else:
            kind = "code" if _is_code(block) else "other"
        yield kind, block


def _is_code(paragraph: Paragraph) -> bool:
    """Not if a fence would lose a mark that changes the meaning."""
    styles = [span.style for span in paragraph.spans if span.text.strip()]
    if paragraph.heading or paragraph.label is not None or any(map(_needs_marks, styles)):
        return False
    return paragraph.is_code or all(style.mono for style in styles)


def _needs_marks(style: Style) -> bool:
    return bool(style.change or style.struck or style.script or style.is_markdown)


def _fence(paragraphs: list[Paragraph]) -> str:
    margin = min(paragraph.indent for paragraph in paragraphs if paragraph.text.strip())
    lines = []
    for paragraph in paragraphs:
        indent = " " * min(round((paragraph.indent - margin) / _POINTS_IN_SPACE), _MAX_INDENT)
        lines += [(indent + line).rstrip() for line in paragraph.text.replace("\xa0", " ").split("\n")]
    text = "\n".join(lines).strip("\n")
    marks = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{marks}\n{text}\n{marks}"


def _list(items: list[Paragraph]) -> Iterator[str]:
    parents: list[tuple[Paragraph, int]] = []  # Each with the column of its text.
    for item in items:
        while parents and not _is_under(item, parents[-1][0]):
            parents.pop()
        column = parents[-1][1] if parents else 0
        label, lines = item.label or "", [line for line in _lines(item.spans) if line]
        marker = f"{label} " if _MARKDOWN_NUMBER.fullmatch(label) else "- "
        first = lines[0].lstrip()
        if label and marker == "- ":
            first = escape_start(f"{escape(label)} {first}")
        parents.append((item, column + len(marker)))
        yield " " * column + marker + first
        yield from (" " * parents[-1][1] + line for line in lines[1:])


def _is_under(item: Paragraph, above: Paragraph) -> bool:
    """Authors often make a sub-list as a new list, or indent bullets by hand, and leave the level as it is."""
    is_by_level = item.list_id == above.list_id and (item.label or item.level != above.level)
    if not is_by_level and item.list_indents and above.list_indents:
        steps = [own - other for own, other in zip(item.list_indents, above.list_indents, strict=True)]
        if min(steps) >= _LEAST_LIST_STEP:
            return True
        if max(steps) <= -_LEAST_LIST_STEP:
            return False
    return item.level > above.level


def _paragraph(paragraph: Paragraph) -> str:
    if paragraph.heading:
        plain = [Span(text, style._replace(bold=False, italic=False)) for text, style in paragraph.spans]
        words = f"{escape(paragraph.label or '')} {_inline(plain)}".split()
        return " ".join(["#" * min(paragraph.heading, 6), *words])
    if paragraph.is_note:
        return paragraph.text
    lines = _lines(paragraph.spans)
    if paragraph.is_quote:
        lines = [f"> {line}" for line in lines]
    return "\n".join(lines).strip("\n")


def _lines(spans: list[Span]) -> list[str]:
    """A short line keeps its indentation, since it may be code in an ordinary font."""
    lines = _inline(spans).split("\n")
    result = []
    for line in lines:
        text = line.strip()
        indent = line[: len(line) - len(line.lstrip())]
        if not text or len(indent.expandtabs(2)) < 2 or len(text) > _LONGEST_INDENTED_LINE:
            indent = ""
        result.append(indent[:_MAX_INDENT] + escape_start(text))
    return result


def _inline(spans: list[Span]) -> str:
    return _DOUBLE_SPACE_AT_ASIDE.sub(" ", write_spans(spans).replace("\xad", ""))
