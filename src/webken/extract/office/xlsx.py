"""Excel workbooks: a section for each sheet, with its cells as one table. Sheets are read a row at a time."""

import re
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from webken.extract.fonts import from_symbol_font
from webken.extract.office.blocks import Block, Paragraph, cell_text, write_line
from webken.extract.office.grid import Area, Grid
from webken.extract.office.number_formats import BUILT_IN_FORMATS, NumberFormat, number_format
from webken.extract.office.package import NOTHING, Part, child, damaged, is_on, simplify, to_int, value_of
from webken.extract.office.sheets import sheet_blocks, shown_number
from webken.extract.office.spans import PLAIN, Script, Span, Style, code_span, markup, write_spans
from webken.extract.office.xlsx_overlays import add_checkboxes, read_comments, read_drawings, read_margins

_PLACE = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d{1,7})")
_ENCODED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_SCRIPTS: dict[str, Script] = {"superscript": "^", "subscript": "_"}
_LAST_COLUMN = 16_384
_STREAMED = frozenset(("row", "col", "mergeCell", "hyperlink", "headerFooter"))


class _Font(NamedTuple):
    name: str = ""
    style: Style = PLAIN

    def set(self, text: str) -> Span:
        return Span(from_symbol_font(text, self.name), self.style)


class _Look(NamedTuple):
    """What a cell's style does to its meaning."""

    form: NumberFormat
    font: _Font = _Font()


_Run = tuple[str, _Font | None]
"""A piece of a cell's text, with its font unless that is the cell's."""


def read_xlsx(main: Part, *, raw: bool) -> list[Block]:
    workbook = _Workbook(main, raw)
    blocks: list[Block] = []
    for entry in main.root.iterfind("sheets/sheet"):
        is_hidden = entry.get("state", "visible") != "visible"
        if is_hidden and not raw:
            main.counts["hidden sheets"] += 1
            continue
        if (sheet := main.follow(entry.get("r:id"))) is None:
            raise damaged()
        grid, extras = workbook.read_sheet(sheet)
        blocks += sheet_blocks(entry.get("name", ""), grid, extras, main.counts, is_hidden=is_hidden, raw=raw)
    return blocks


class _Workbook:
    def __init__(self, main: Part, raw: bool) -> None:
        self._main, self._raw, self._counts = main, raw, main.counts
        self._looks = _read_looks(main)
        self._plain = _Look(number_format("General"))
        self._strings = [
            _read_string(element)
            for part in main.related("sharedStrings")
            for _, element in main.package.stream(part.name, ("si",))
        ]

    def read_sheet(self, sheet: Part) -> tuple[Grid, list[Block]]:
        """Its cells, and what lies over or around them."""
        grid = Grid(is_sheet=True)
        extras: list[Block] = []
        links: list[tuple[Area, str]] = []
        row = 0
        for tag, element in sheet.package.stream(sheet.name, _STREAMED):
            if tag == "row":
                row = to_int(element.get("r"), row + 1)
                self._read_row(element, row, grid)
            elif tag == "col" and _is_hidden(element, "width"):
                first, last = to_int(element.get("min")), to_int(element.get("max"))
                grid.hidden_columns.update(range(max(first, 1), min(last, _LAST_COLUMN) + 1))
            elif tag == "mergeCell" and (area := _area(element.get("ref", ""))):
                grid.merged.append(area)
            elif tag == "hyperlink" and (area := _area(element.get("ref", ""))):
                links.append((area, sheet.address(simplify(element).get("r:id"))))
            elif tag == "headerFooter":
                extras += read_margins(simplify(element))
        self._counts["hidden passages"] += grid.drop_covered()
        _add_links(grid, links)
        add_checkboxes(sheet, grid)
        for reference, text in read_comments(self._main, sheet):
            if area := _area(reference):
                grid.put(area.top, area.left, text)
        return grid, [*read_drawings(sheet), *extras]

    def _read_row(self, row: Element, number: int, grid: Grid) -> None:
        if _is_hidden(row, "ht"):
            grid.hidden_rows.add(number)
        # Simplifying every cell would take a third of the time, so names keep their namespace here.
        namespace = row.tag.removesuffix("row")
        value_tag = f"{namespace}v"
        cells, column = {}, 0
        for cell in row:
            reference = cell.get("r")
            column = _column(reference.rstrip("0123456789")) if reference else column + 1
            if len(cell) and (text := self._read_cell(cell, cell.findtext(value_tag))):
                cells[column] = text
        if cells:
            grid.cells.setdefault(number, {}).update(cells)

    def _read_cell(self, cell: Element, stored: str | None) -> str:
        kind, look = cell.get("t", "n"), self._looks.get(cell.get("s", "0"), self._plain)
        inline = next((part for part in cell if part.tag.endswith("is")), None) if kind == "inlineStr" else None
        if inline is not None:
            content = _read_string(inline)
        elif not stored:
            return self._without_value(simplify(cell), is_empty_text=kind == "str" and stored is not None)
        elif kind == "s":
            if not 0 <= (index := to_int(stored, -1)) < len(self._strings):
                raise damaged()
            content = self._strings[index]
        elif kind == "n":
            content = shown_number(stored, look.form, self._counts, raw=self._raw)
        elif kind == "b":
            content = "TRUE" if is_on(stored) else "FALSE"
        else:
            content = _decoded(stored)
        if look.form.hides_text and kind != "n" and not self._raw:
            self._counts["hidden passages"] += 1
            return ""
        if isinstance(content, str) and not look.font.style.struck:
            return cell_text(from_symbol_font(content, look.font.name))
        runs = [(content, None)] if isinstance(content, str) else content
        return write_line([Paragraph([(font or look.font).set(text) for text, font in runs])])

    def _without_value(self, cell: Element, *, is_empty_text: bool) -> str:
        if cell.find("f") is None or is_empty_text:
            return ""
        self._counts["formulas saved without a value"] += 1
        return code_span("=" + " ".join(cell.findtext("f", "").split()))


def _read_looks(main: Part) -> dict[str, _Look]:
    styles = main.related_root("styles")
    from_1904 = is_on(child(main.root, "workbookPr").get("date1904"))
    own = {to_int(form.get("numFmtId")): form.get("formatCode", "") for form in styles.iterfind("numFmts/numFmt")}
    codes = BUILT_IN_FORMATS | own
    fonts = dict(enumerate(styles.findall("fonts//font")))
    looks = {}
    for index, style in enumerate(styles.iterfind("cellXfs/xf")):
        font = fonts.get(to_int(style.get("fontId")), NOTHING)
        form = number_format(codes.get(to_int(style.get("numFmtId")), "General"), from_1904=from_1904)
        looks[str(index)] = _Look(form, _read_font(font))
    return looks


def _read_string(element: Element) -> str | list[_Run]:
    """Phonetic guides are no part of it."""
    if len(element) == 1 and element[0].tag.endswith("}t"):
        return _decoded(element[0].text or "")
    runs: list[_Run] = [(_decoded(simplify(element).findtext("t", "")), None)] if len(element) else []
    for run in element.iterfind("r"):
        settings = run.find("rPr")
        runs.append((_decoded(run.findtext("t", "")), None if settings is None else _read_font(settings)))
    return runs


def _read_font(element: Element) -> _Font:
    struck = element.find("strike") is not None and is_on(value_of(element, "strike", "1"))
    style = Style(struck=struck, script=_SCRIPTS.get(value_of(element, "vertAlign"), ""))
    return _Font(value_of(element, "name") or value_of(element, "rFont"), style)


def _is_hidden(element: Element, size: str) -> bool:
    return is_on(element.get("hidden")) or element.get(size) == "0"


def _decoded(text: str) -> str:
    if "_x" not in text:
        return text
    text = _ENCODED.sub(lambda match: chr(int(match[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _add_links(grid: Grid, links: list[tuple[Area, str]]) -> None:
    rows = sorted(grid.cells)
    for area, address in links:
        for row in rows[bisect_left(rows, area.top) : bisect_left(rows, area.bottom)] if address else ():
            cells = grid.cells[row]
            for column in [column for column in cells if area.left <= column < area.right]:
                cells[column] = write_spans([markup(cells[column], Style(link=address))])


@lru_cache(_LAST_COLUMN)
def _column(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _area(reference: str) -> Area | None:
    """From `B2` or `B2:D4`."""
    places = [(int(row), _column(letters)) for letters, row in _PLACE.findall(reference)]
    return Area(*places[0], places[-1][0] + 1, places[-1][1] + 1) if places else None
