"""Tell a table of data from a table used for layout, and lay out its cells."""

from itertools import takewhile

from turbohtml import Element

from webken.extract.html.elements import child_elements, holds_at_most, parent_element

_LONGEST_PLAIN_CELL = 1200
_ROWS_SAMPLED = 40
_WIDEST_SPAN = 40
_TO_THE_END = 1_000_000
_LONGEST_REPEATED_CELL = 80
_CELL_TAGS = {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}

Row = list[Element]


def tables_from_roles(body: Element) -> None:
    """Boxes that say they are a table's rows and cells become them, or an empty cell would shift those after it."""
    for table in body.select("div:is([role=table], [role=grid])"):
        rows = [row for row in table.select("[role=row]") if row.closest("table, [role=table], [role=grid]") == table]
        cells = [child_elements(row) for row in rows]
        is_regular = len(rows) > 1 and all(cell.attr("role") in _CELL_TAGS for row in cells for cell in row)
        # Text outside the rows would have no place in a table.
        if is_regular and sum(_length(cell) for row in cells for cell in row) == _length(table):
            for row, own in zip(rows, cells, strict=True):
                row.tag = "tr"
                table.append(row)
                for cell in own:
                    cell.tag = _CELL_TAGS[cell.attr("role") or ""]
                    cell.attrs["colspan"] = cell.attr("aria-colspan") or "1"
            table.tag = "table"


def _length(element: Element) -> int:
    return sum(map(len, element.stripped_strings))


def rows_of(table: Element, limit: int | None = None) -> list[Row]:
    """The table's own rows that have cells. As in a browser, only its first head and its first foot are moved."""
    groups = child_elements(table)
    head = [group for group in groups if group.tag == "thead"][:1]
    foot = [group for group in groups if group.tag == "tfoot"][:1]
    groups = head + [group for group in groups if group not in head + foot] + foot
    rows = [row for group in groups for row in ([group] if group.tag == "tr" else child_elements(group)[:limit])]
    cells = ([cell for cell in child_elements(row) if cell.tag in ("td", "th")] for row in rows)
    return [row for row in cells if row]


def holds_data(table: Element) -> bool:
    if table.attr("role") in ("presentation", "none"):
        return False
    rows = rows_of(table, _ROWS_SAMPLED)
    wide = [row for row in rows if len(row) > 1]
    if not wide:
        return False
    has_header = any(all(cell.tag == "th" for cell in row[1:]) for row in wide[:2])
    if has_header and len(rows) > 1:
        return True
    if len(wide) < 2 and table.select_one("div, p, ul, br, img, pre"):
        return False
    if table.select_one("table, h1, h2, form, article"):
        return False
    if not all(holds_at_most(cell, _LONGEST_PLAIN_CELL) for row in rows for cell in row):
        return False
    # Empty cells that only indent a line make no columns.
    return any(sum(not holds_at_most(cell, 0) or bool(cell.select_one("img")) for cell in row) > 1 for row in wide)


def _span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()
    return int(value[:6]) if value.isdecimal() else 1


def _rows_between(above: Element, below: Element) -> int:
    """Those without cells, which a span counts too."""
    between = takewhile(lambda node: node != below, above.next_siblings)
    return sum(isinstance(node, Element) and node.tag == "tr" for node in between)


def lay_out(rows: list[Row], texts: list[list[str]]) -> list[list[str]]:
    """Put each cell's text in its column. A short cell is repeated in the rows and columns that it spans."""
    grid = []
    own_columns = set()
    hanging: dict[int, tuple[int, str]] = {}  # column -> the last row that its cell covers, and the text to repeat
    number, above = 0, None
    for row, row_texts in zip(rows, texts, strict=True):
        holder = parent_element(row[0])
        if hanging and above and holder:
            if above.parent == holder.parent:
                number += 1 + _rows_between(above, holder)
            else:
                hanging.clear()  # a span ends with its head, body or foot
        above = holder
        line: list[str] = []
        for cell, text in zip(row, row_texts, strict=True):
            _fill_from_above(line, hanging, number)
            width = min(_span(cell, "colspan") or 1, _WIDEST_SPAN)
            # A blank would say that the value does not hold in those columns. A cell alone in its row is a title.
            is_repeated = len(row) > 1 and len(text) <= _LONGEST_REPEATED_CELL
            if text:
                own_columns.add(len(line))
            covered = [text] + [text if is_repeated else ""] * (width - 1)
            if (height := _span(cell, "rowspan") or _TO_THE_END) > 1:
                for column, shown in enumerate(covered[: max(0, _WIDEST_SPAN - len(line))], len(line)):
                    hanging[column] = (number + height - 1, shown if len(shown) <= _LONGEST_REPEATED_CELL else "")
            line += covered
        # A short row may leave a gap before a cell from above.
        for column in sorted(hanging):
            if column >= len(line) and hanging[column][0] >= number:
                line += [""] * (column - len(line)) + [hanging[column][1]]
        grid.append(line)
    # A column that is only ever spanned would repeat its neighbour.
    return [[text if column in own_columns else "" for column, text in enumerate(line)] for line in grid]


def _fill_from_above(line: list[str], hanging: dict[int, tuple[int, str]], row: int) -> None:
    while (above := hanging.get(len(line))) and above[0] >= row:
        line.append(above[1])


def as_lines(grid: list[list[str]]) -> list[str]:
    """One line a row, with the rule after the first. Columns that are empty throughout are left out."""
    used = sorted({column for row in grid for column, text in enumerate(row) if text})
    lines: list[str] = []
    for row in grid:
        cells = [row[column] for column in used[: len(row)] if column < len(row)]
        # Only the header must have every cell; padding each row would square the size of a ragged table.
        if not lines or len(used) <= _WIDEST_SPAN:
            cells += [""] * (len(used) - len(cells))
        lines.append("| " + " | ".join(cells) + " |")
    lines.insert(1, "|" + " --- |" * len(used))
    return lines
