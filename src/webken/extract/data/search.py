"""The searchable form of a Document: its records, its rows, or the rows of each of its long tables."""

from bisect import bisect_left

from webken.extract.data.records import Records
from webken.extract.data.tables import CsvTable, MarkdownTable
from webken.extract.text import inside_fence
from webken.model.document import DataSyntax
from webken.passages.inline import plain
from webken.passages.layout import scan

Index = Records | CsvTable | MarkdownTable
FEWEST_ROWS = 30


def index_of(markdown: str, syntax: DataSyntax | None, is_sheet: bool) -> list[Index]:
    """Its offsets count from the start of the fenced text, if there is a syntax."""
    if syntax == "csv":
        return [CsvTable(inside_fence(markdown)[1])]
    if syntax:
        return [Records(inside_fence(markdown)[1], syntax)]
    layout = scan(markdown)
    tables: list[Index] = []
    for block in layout.blocks:
        if not block.closing and markdown.count("\n", block.body, block.body_end) >= FEWEST_ROWS:
            above = bisect_left(layout.headings, block.start, key=lambda heading: heading.start)
            tables.append(
                MarkdownTable(markdown, block, plain(layout.headings[above - 1].text) if above else "", is_sheet)
            )
    return tables
