"""One page's lines as Markdown."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from webken.extract.escaping import escape
from webken.extract.fonts import UNKNOWN_SYMBOL
from webken.extract.pdf.alignments import find_aligned
from webken.extract.pdf.boxes import Box, union_of
from webken.extract.pdf.cells import Table
from webken.extract.pdf.content import Content
from webken.extract.pdf.diagrams import find_labels
from webken.extract.pdf.equations import BAR, find_equations
from webken.extract.pdf.flow import columns_of, in_order
from webken.extract.pdf.grids import find_grids
from webken.extract.pdf.headings import Heading, Surroundings, find_headings
from webken.extract.pdf.lines import SAME_ROW, Line
from webken.extract.pdf.prose import Prose, is_broken
from webken.extract.pdf.scattered import by_place, is_scattered
from webken.extract.pdf.sketches import sketch
from webken.extract.pdf.strikes import STRIKE
from webken.extract.pdf.tables import (
    is_columns_of_text,
    is_crowded,
    is_dense,
    piles_lines,
    runs_on,
    spans_boxes,
    write_table,
)
from webken.model.document import Anchor
from webken.model.receipts import Doubt
from webken.passages.outline import slug

_PRIVATE = re.compile("[\ue000-\uf8ff]")
_NOTES: dict[Doubt, str] = {
    "equation": "[An equation, set out as on the page. Check it in a picture:]",
    "drawing": "[The words in a chart or diagram, set out as on the page. Its lines and shapes are not read:]",
    "table": "[A table or boxes whose cells are unclear, set out as on the page:]",
    "scattered": "[This page's text is in scattered boxes. Their order, and which belong together, is a guess.]",
    "recognised": "[This page is a scan. Its text is the file's own OCR, and may hold mistakes.]",
    "unspelled": f"[Where {UNKNOWN_SYMBOL} stands, this page shows words or a formula that only its picture gives.]",
    "formulas": "[Formulas on this page may lack bars, the extent of roots, or signs that are drawn.]",
}
_STAMP_SIZE = 1.5  # Times the running text's.
_MOSTLY = 0.7
_MAX_INDENT = 200
_TYPEWRITTEN = 0.9  # Of a page's lines.
_FULL_LINE = 50  # Characters.
_INDENT = 0.5
_MAX_CODE_STEP = 4
_COMMENT_STEP = 1.35
_CODE_LEADING = 1.45
# In widths of a letter:
_NARROWEST_SPACE = 0.45
_SPACE_SLACK = 0.3


class Written(NamedTuple):
    text: str
    anchors: list[Anchor]
    doubts: list[Doubt]


def write_page(content: Content, around: Surroundings) -> Written:
    stamps = [line for line in content.lines if line.slanted and line.size > _STAMP_SIZE * around.body_size]
    lines, tables, is_guess = _take_tables([line for line in content.lines if line not in stamps], content)
    doubts = [table.doubt for table in tables.values() if table.doubt]
    text_lines = [line for line in lines if line not in tables]
    headings = find_headings(text_lines, around)
    blocks = list(_blocks(lines, tables, headings))
    if is_guess:
        doubts.append("scattered")
        blocks.insert(0, _NOTES["scattered"])
    of_page = content.doubts
    if "formulas" not in of_page and _has_fraction_in_cell(content, tables):
        of_page = [*of_page, "formulas"]
    blocks += [_NOTES[doubt] for doubt in of_page]
    if stamps:
        blocks.append(f"[Watermark or stamp: {escape(' '.join(dict.fromkeys(line.text for line in stamps)))}]")
    parts, anchors, offset = [], [], 0
    for block in blocks:
        if isinstance(block, Heading):
            anchors.append(Anchor(slug(block.text), offset))
            if block.bookmark and not slug(block.text).endswith(slug(block.bookmark)):
                anchors.append(Anchor(slug(block.bookmark), offset))
        text = block if isinstance(block, str) else f"{'#' * block.level} {escape(block.text)}"
        parts.append(_with_marks(text))
        offset += len(parts[-1]) + 2
    return Written("\n\n".join(parts), anchors, list(dict.fromkeys(doubts + of_page)))


def _with_marks(text: str) -> str:
    text = text.replace(f"{STRIKE} {STRIKE}", " ").replace(STRIKE, "~~")
    # Private characters have served as bullets by now. Any that is left would be invisible.
    return text if text.isascii() else _PRIVATE.sub(UNKNOWN_SYMBOL, text)


def _take_tables(lines: list[Line], content: Content) -> tuple[list[Line], dict[Line, Table], bool]:
    """The lines in reading order, with one left in place of each table or sketch, and whether that order is a guess."""
    rules, has_formulas = content.rules, "formulas" in content.doubts
    tables: dict[Line, Table] = {}
    grids = list(find_grids(lines, rules))
    drawings = list(find_labels(lines, content.figure_parts, content.picture_boxes, rules))
    in_tables = {word.index for table in grids if drawings and is_dense(table) for word in table.words}
    for words in drawings:
        if sum(word.index in in_tables for word in words) < _MOSTLY * len(words):
            lines = _replace(lines, Table([], words, "drawing"), tables)
    if tables:
        grids = list(find_grids([line for line in lines if line not in tables], rules))
    for table in grids:
        # Two columns of prose may have a rule between them.
        if table.rows and is_columns_of_text(table, rules):
            continue
        lines = _replace(lines, table._replace(doubt="table") if is_crowded(table) else table, tables)
    free = [line for line in lines if line not in tables]
    for words in list(find_equations(free, rules.horizontal, has_formulas=has_formulas)):
        lines = _replace(lines, Table([], words, "equation"), tables)
    # In a typewritten page everything is monospaced; elsewhere, that is code.
    typewritten = sum(line.mono for line in lines) > _TYPEWRITTEN * len(lines) and not any(
        mark in line.text for line in lines for mark in ("{", "<-", ");", " = ", "> ")
    )
    ordered: list[Line] = []
    is_guess = is_scattered([line for line in lines if line not in tables])
    for column in columns_of(by_place(lines, _extents(tables)) if is_guess else in_order(lines)):
        free = [line for line in column if line.upright and line not in tables]
        for table in list(find_aligned(free, rules.horizontal, typewritten=typewritten)):
            is_text = runs_on(table)
            if (is_text and is_guess) or is_columns_of_text(table, rules):
                continue
            is_doubtful = is_text or spans_boxes(table, rules) or is_crowded(table) or piles_lines(table)
            column = _replace(column, table._replace(doubt="table") if is_doubtful else table, tables)
        ordered += column
    return ordered, tables, is_guess


def _has_fraction_in_cell(content: Content, tables: dict[Line, Table]) -> bool:
    in_cells = {word.index for table in tables.values() if not table.doubt for word in table.words}
    lines = [line for line in content.lines if line.words[0].index in in_cells] if in_cells else []
    return any(
        words[-1].text[0] == BAR for words in find_equations(lines, content.rules.horizontal, has_formulas=False)
    )


def _extents(tables: dict[Line, Table]) -> dict[Line, Box]:
    return {line: union_of(word.box for word in table.words) for line, table in tables.items()}


def _replace(lines: list[Line], table: Table, tables: dict[Line, Table]) -> list[Line]:
    taken = {word.index for word in table.words}
    result: list[Line] = []
    placed = False
    for line in lines:
        rest = [word for word in line.words if word.index not in taken]
        if len(rest) == len(line.words):
            result.append(line)
            continue
        if rest:
            result.append(line.holding(rest))
        if not placed:
            left, right = min(word.left for word in table.words), max(word.right for word in table.words)
            result.append(Line([], "", left, right, line.y, line.size, 0))
            tables[result[-1]], placed = table, True
    return result


def _blocks(
    lines: list[Line], tables: dict[Line, Table], headings: dict[Line, list[Heading]]
) -> Iterator[str | Heading]:
    prose = Prose(lines)
    in_headings = {line for group in headings.values() for heading in group for line in heading.lines}
    run: list[Line] = []
    is_code = False
    for line in lines:
        apart = line in tables or line in headings or line in in_headings
        if run and (apart or not (_continues_code(run, line) if is_code else _continues_prose(prose, run, line))):
            yield _fence(run) if is_code else prose.write(run)
            run = []
        yield from headings.get(line, ())
        if line in tables:
            table = tables[line]
            yield f"{_NOTES[table.doubt]}\n{_fenced(sketch(table.words))}" if table.doubt else write_table(table, prose)
        elif line not in in_headings:
            is_code = is_code if run else line.mono
            run.append(line)
    if run:
        yield _fence(run) if is_code else prose.write(run)


def _continues_prose(prose: Prose, run: list[Line], line: Line) -> bool:
    above = run[-1]
    if not prose.follows(above, line):
        return False
    # A long name or address in a sentence can fill a line of its own.
    return (
        not line.mono
        or is_broken(above, line)
        or (
            line.left < above.left + _INDENT * line.size and above.text[-1] not in ":." and len(above.text) > _FULL_LINE
        )
    )


def _continues_code(run: list[Line], line: Line) -> bool:
    step = (line.y - run[-1].y) / run[-1].size
    if line.mono:
        return -SAME_ROW < step < _MAX_CODE_STEP
    return SAME_ROW < step < _COMMENT_STEP and line.text.startswith(("#", "//", "/*", "...", ". . ."))


def _fence(lines: list[Line]) -> str:
    """With the indentation, alignment and blank lines that the page shows."""
    widths = [(word.right - word.left) / len(word.text) for line in lines if line.mono for word in line.words[:2]]
    pitch = max(median(widths), 0.1)
    margin = min(line.left for line in lines)
    leading = min([_CODE_LEADING * lines[0].size, *(max(b.y - a.y, a.size) for a, b in pairwise(lines))])
    text = ""
    for above, line in pairwise([lines[0], *lines]):
        if line is not lines[0]:
            text += "\n" * max(round((line.y - above.y) / leading), 1)
        end = margin
        for word in line.words:
            # LaTeX's listings spread their letters out, which leaves gaps that are no spaces.
            gap = (word.left - end) / pitch
            if gap > _NARROWEST_SPACE:
                text += " " * min(max(int(gap + _SPACE_SLACK), 1), _MAX_INDENT)
            text += word.text
            end = word.right
    return _fenced(text)


def _fenced(text: str) -> str:
    marks = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{marks}\n{text}\n{marks}"
