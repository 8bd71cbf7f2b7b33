"""How a sheet is laid out, whichever program made it."""

from collections import Counter

from webken.extract.office.blocks import Block, aside_block, heading
from webken.extract.office.grid import Grid
from webken.extract.office.number_formats import NumberFormat, number_format
from webken.model.receipts import OfficeItem


def shown_number(stored: str, form: NumberFormat, counts: Counter[OfficeItem], *, raw: bool) -> str:
    text, is_rounded = form.show(stored)
    if raw and (is_rounded or not text):
        return number_format("General").show(stored).text
    if is_rounded:
        counts["rounded numbers"] += 1
    elif not text and stored != "0":
        counts["hidden passages"] += 1
    return text


def sheet_blocks(
    name: str, grid: Grid, extras: list[Block], counts: Counter[OfficeItem], *, is_hidden: bool, raw: bool
) -> list[Block]:
    """Hidden rows are counted, since a total still includes what a saved filter hides."""
    if raw:
        grid.hidden_rows.clear()
        grid.hidden_columns.clear()
    counts["hidden rows"] += len(grid.hidden_rows.intersection(grid.cells))
    counts["hidden columns"] += len(grid.hidden_columns.intersection(grid.columns()))
    if not grid.cells and not extras:
        extras = [aside_block("This sheet is empty.")]
    return [heading(f"{name} (hidden)" if is_hidden else name, 2), grid, *extras]
