"""Excel 97-2003 workbooks, laid out as the newer ones are."""

from collections import Counter
from io import StringIO

import xlrd

from webken.extract.fonts import from_symbol_font
from webken.extract.office.blocks import Block, Paragraph, cell_text, write_line
from webken.extract.office.grid import Area, Grid
from webken.extract.office.number_formats import BUILT_IN_FORMATS, number_format
from webken.extract.office.sheets import sheet_blocks, shown_number
from webken.extract.office.spans import Script, Span, Style, comment, markup, write_spans
from webken.model.receipts import OfficeItem

_SCRIPTS: dict[int, Script] = {1: "^", 2: "_"}


def read_xls(data: bytes, counts: Counter[OfficeItem], *, raw: bool) -> list[Block] | None:
    """None for a file that xlrd does not get through."""
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=StringIO())
    except Exception:  # It has no one error for that: a failed assertion, a bad index and a short record are all used.
        return None
    # What the file states overrides what is built in. xlrd's `format_map` would add American currencies and dates.
    codes = BUILT_IN_FORMATS | {form.format_key: form.format_str for form in book.format_list}
    blocks: list[Block] = []
    for sheet in book.sheets():
        if sheet.visibility and not raw:
            counts["hidden sheets"] += 1
        else:
            grid = _read_sheet(sheet, codes, counts, raw)
            blocks += sheet_blocks(sheet.name, grid, [], counts, is_hidden=bool(sheet.visibility), raw=raw)
    return blocks


def _read_sheet(sheet: xlrd.sheet.Sheet, codes: dict[int, str], counts: Counter[OfficeItem], raw: bool) -> Grid:
    grid = Grid(is_sheet=True)
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                text = _read_cell(sheet, row, column, codes, counts, raw)
                if (link := sheet.hyperlink_map.get((row, column))) and link.type == "url":
                    text = write_spans([markup(text, Style(link=link.url_or_path))])
                grid.put(row, column, text)
    grid.hidden_rows = {row for row, info in sheet.rowinfo_map.items() if info.hidden}
    grid.hidden_columns = {column for column, info in sheet.colinfo_map.items() if info.hidden}
    grid.merged = [Area(top, left, bottom, right) for top, bottom, left, right in sheet.merged_cells]
    counts["hidden passages"] += grid.drop_covered()
    for (row, column), note in sheet.cell_note_map.items():
        counts["comments"] += 1
        words = " ".join(note.text.removeprefix(f"{note.author}:").split())
        grid.put(row, column, comment(note.author, cell_text(words)).text)
    return grid


def _read_cell(
    sheet: xlrd.sheet.Sheet, row: int, column: int, codes: dict[int, str], counts: Counter[OfficeItem], raw: bool
) -> str:
    book, cell = sheet.book, sheet.cell(row, column)
    look = book.xf_list[cell.xf_index]
    form = number_format(codes.get(look.format_key) or "General", from_1904=bool(book.datemode))
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        text = shown_number(f"{cell.value:.17g}", form, counts, raw=raw)
    elif form.hides_text and not raw:
        counts["hidden passages"] += 1
        return ""
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        text = "TRUE" if cell.value else "FALSE"
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        text = xlrd.error_text_from_code.get(cell.value, "#N/A")
    else:
        text = cell.value
    runs = [(0, look.font_index), *sheet.rich_text_runlist_map.get((row, column), ())]
    spans = []
    for (start, number), end in zip(runs, [*(start for start, _ in runs[1:]), len(text)], strict=True):
        font = book.font_list[min(number, len(book.font_list) - 1)]
        style = Style(struck=bool(font.struck_out), script=_SCRIPTS.get(font.escapement, ""))
        spans.append(Span(from_symbol_font(text[start:end], font.name), style))
    if len(spans) == 1 and not spans[0].style.struck:
        return cell_text(spans[0].text)
    return write_line([Paragraph(spans)])
