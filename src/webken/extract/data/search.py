"""The searchable form of a Document: its records, its rows, or the rows of each of its long tables."""

from bisect import bisect_left

from webken.extract.data.records import Records
from webken.extract.data.sections import Sections
from webken.extract.data.tables import CsvTable, MarkdownTable
from webken.model.document import DataSyntax, Kind
from webken.passages.inline import plain
from webken.passages.layout import scan

Index = Records | CsvTable | MarkdownTable | Sections
FEWEST_ROWS = 30


def index_of(markdown: str, syntax: DataSyntax | None, kind: Kind) -> list[Index]:
    if syntax == "csv":
        return [CsvTable(markdown)]
    if syntax:
        return [Records(markdown, syntax)]
    if kind == "openapi":
        return [Sections(markdown)]
    layout, fewest = scan(markdown), 1 if kind == "archive" else FEWEST_ROWS
    tables: list[Index] = []
    for block in layout.blocks:
        if not block.closing and markdown.count("\n", block.body, block.body_end) >= fewest:
            above = bisect_left(layout.headings, block.start, key=lambda heading: heading.start)
            title = plain(layout.headings[above - 1].text) if above else ""
            tables.append(MarkdownTable(markdown, block, title, is_sheet=kind == "office"))
    return tables
