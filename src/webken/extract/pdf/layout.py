"""One page's lines as Markdown."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from webken.extract.escaping import escape
from webken.extract.fonts import UNKNOWN_SYMBOL
from webken.extract.pdf.alignments import find_aligned
from webken.extract.pdf.bookmarks import Bookmark
from webken.extract.pdf.cells import Cells, Table
from webken.extract.pdf.drawings import Rules
from webken.extract.pdf.flow import columns_of
from webken.extract.pdf.grids import find_grids
from webken.extract.pdf.headings import Heading, find_headings
from webken.extract.pdf.lines import SAME_ROW, Line, Word, spell
from webken.extract.pdf.prose import Prose, is_broken
from webken.extract.pdf.strikes import STRIKE
from webken.model.document import Anchor
from webken.passages.outline import slug

_PRIVATE = re.compile("[\ue000-\uf8ff]")
_CURRENCIES = frozenset("$€£¥")
_DOUBT = "[The table below is a guess at boxes or a diagram. What stands in one row may not belong together.]"
_MAX_INDENT = 200
_TYPEWRITTEN = 0.9  # Of a page's lines.
_FULL_LINE = 50  # Characters.
_INDENT = 0.5
_BOX_HEIGHT = 2
_MAX_CODE_STEP = 4
_COMMENT_STEP = 1.35
_CODE_LEADING = 1.45
# In widths of a letter:
_NARROWEST_SPACE = 0.45
_SPACE_SLACK = 0.3


def write_page(
    lines: list[Line], rules: Rules, bookmarks: list[Bookmark], body_size: float, *, outlined: bool
) -> tuple[str, list[Anchor]]:
    lines, tables = _take_tables(lines, rules)
    text_lines = [line for line in lines if line not in tables]
    headings = find_headings(text_lines, bookmarks, body_size, outlined=outlined)
    parts, anchors, offset = [], [], 0
    for block in _blocks(lines, tables, headings):
        if isinstance(block, Heading):
            anchors.append(Anchor(slug(block.text), offset))
            if block.bookmark and not slug(block.text).endswith(slug(block.bookmark)):
                anchors.append(Anchor(slug(block.bookmark), offset))
        text = block if isinstance(block, str) else f"{'#' * block.level} {escape(block.text)}"
        parts.append(_with_marks(text))
        offset += len(parts[-1]) + 2
    return "\n\n".join(parts), anchors


def _with_marks(text: str) -> str:
    text = text.replace(f"{STRIKE} {STRIKE}", " ").replace(STRIKE, "~~")
    # Private characters have served as bullets by now. Any that is left would be invisible.
    return text if text.isascii() else _PRIVATE.sub(UNKNOWN_SYMBOL, text)


def _take_tables(lines: list[Line], rules: Rules) -> tuple[list[Line], dict[Line, Table]]:
    """The lines in reading order, with one line left in place of each table."""
    tables: dict[Line, Table] = {}
    for table in list(find_grids(lines, rules)):
        lines = _replace(lines, table, tables)
    # In a typewritten page everything is monospaced; elsewhere, that is code.
    typewritten = sum(line.mono for line in lines) > _TYPEWRITTEN * len(lines) and not any(
        mark in line.text for line in lines for mark in ("{", "<-", ");", " = ", "> ")
    )
    ordered: list[Line] = []
    for column in columns_of(lines):
        free = [line for line in column if line.upright and line not in tables]
        for table in list(find_aligned(free, rules.horizontal, typewritten=typewritten)):
            column = _replace(column, table._replace(is_doubtful=_spans_boxes(table, rules)), tables)
        ordered += column
    return ordered, tables


def _spans_boxes(table: Table, rules: Rules) -> bool:
    """Whether walls start or stop inside a table that was found by alignment. Those of a real one run through it."""
    left, right = min(word.right for word in table.words), max(word.left for word in table.words)
    top, bottom = min(word.bottom for word in table.words), max(word.top for word in table.words)
    height = _BOX_HEIGHT * (table.words[0].bottom - table.words[0].top)
    walls = [rule for rule in rules.vertical if left < rule.at < right and rule.end - rule.start > height]
    return sum(top + height < wall.start < bottom or top < wall.end < bottom - height for wall in walls) > 1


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
            if tables[line].is_doubtful:
                yield _DOUBT
            yield _table(tables[line], prose)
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
    marks = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{marks}\n{text}\n{marks}"


def _holds_signs(column: Cells, following: Sequence[list[Word]]) -> bool:
    """Accounts set a currency sign far left of its figure, where it looks like a column of its own."""
    beside = [spell(cell) for cell, figure in zip(column, following, strict=True) if cell and figure]
    return bool(beside) and _CURRENCIES.issuperset(beside)


def _table(table: Table, prose: Prose) -> str:
    columns: list[Cells] = []
    for column in filter(any, zip(*table.rows, strict=True)):
        if columns and _holds_signs(columns[-1], column):
            columns[-1] = [sign + cell for sign, cell in zip(columns[-1], column, strict=True)]
        else:
            columns.append(list(column))
    rows = [f"| {' | '.join(map(prose.cell, row))} |" for row in zip(*columns, strict=True)]
    return "\n".join([rows[0], "|" + "---|" * len(columns), *rows[1:]])
