"""The text, lists, tables and frames that all OpenDocument files are made of."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from webken.extract.fonts import TICKED, UNTICKED, from_symbol_font
from webken.extract.office.blocks import Block, Paragraph, as_table, aside_block, cell_text, footnote, write_line
from webken.extract.office.grid import Grid, check_cells
from webken.extract.office.number_formats import SIGN
from webken.extract.office.odf_styles import Counter, Properties, Styles, is_named, points, text_style
from webken.extract.office.package import NOTHING, Package, child, is_on, to_int
from webken.extract.office.spans import PLAIN, Change, Span, Style, aside, code_span, comment, markup

_SPACE = re.compile(r"[ \t\r\n]+")
_MAX_SPACES = 1_000
_SURE_DIGITS = 14
_DEFAULT_POINTS = 12
_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_SHAPES = frozenset(("frame", "custom-shape", "g", "rect", "ellipse", "circle", "line", "connector", "polygon", "path"))
_MOST_COLUMNS = 64
_PAGE_FIELDS = frozenset(("page-number", "page-count", "sheet-name"))
# These hold templates and settings, not what the document shows.
_UNSHOWN = re.compile(r".*-(source|decls)|tracked-changes|forms|notes|number|script|binary-data")
_FIGURES_ONLY = re.compile(r"(?<!\d)\d{1,2}[./-]\d{1,2}[./-]\d{2,4}")


class TextReader:
    def __init__(self, package: Package, styles: Styles, *, raw: bool = False) -> None:
        self.notes: list[Block] = []
        self.in_margin = False
        self._package, self._styles, self._counts, self._raw = package, styles, package.counts, raw
        self._headings = Counter(styles)
        self._lists: dict[str | None, Counter] = {}
        """By a list's id, and by its style's name for the last list in that style."""
        self._floating: list[Block] = []
        self._changes: dict[str | None, Element] = {}
        self._controls: dict[str | None, Element] = {}
        self._change: Change = ""
        self._cells = 0
        self._sizes: list[float] = []

    def learn(self, root: Element) -> None:
        """Tracked changes and form controls are declared apart from where they stand."""
        self._changes.update({region.get("id"): region for region in root.iter("changed-region")})
        self._controls.update({control.get("id"): control for form in root.iter("form") for control in form})

    def blocks(self, parent: Element, inherited: Properties | None = None) -> list[Block]:
        return [block for element in parent for block in self.block(element, inherited or {})]

    def block(self, element: Element, inherited: Properties) -> list[Block]:
        match element.tag:
            case "p" | "h":
                return self._paragraph(element, inherited)
            case "list":
                return self._list(element, inherited)
            case "table":
                grid, contents = Grid(), list[list[Block]]()
                number = 0
                for row in _rows(element):
                    number = self.add_row(row, number, grid, contents)
                grid.skip_slivers(self._column_widths(element))
                return as_table(grid, contents)
            case "section" if element.get("display") == "none" or is_on(element.get("is-hidden")):
                self._count_hidden(element)
            case "frame":
                return self._frame(element)
            case "annotation" | "control" | "change" | "change-start" | "change-end":
                return [Paragraph(list(self._inline(element, {}, PLAIN)))]
            case tag if not _UNSHOWN.fullmatch(tag):
                return self.blocks(element, inherited)
        return []

    def add_row(self, row: Element, number: int, grid: Grid, contents: list[list[Block]] | None = None) -> int:
        """Returns the number of the next row: one element may stand for many rows and cells that are alike."""
        repeats = max(to_int(row.get("number-rows-repeated")), 1)
        column = 0
        for cell in row:
            copies = max(to_int(cell.get("number-columns-repeated")), 1)
            text = self._cell(cell, contents) if cell.tag == "table-cell" else ""
            if cell.tag == "covered-table-cell":
                self._count_hidden(cell)
            elif text:
                self._cells += repeats * copies
                check_cells(self._cells)
                height, width = (
                    to_int(cell.get("number-rows-spanned"), 1),
                    to_int(cell.get("number-columns-spanned"), 1),
                )
                for down in range(number, number + repeats):
                    for across in range(column, column + copies):
                        grid.put(down, across, text, height, width)
            column += copies
        if number in grid.cells and row.get("visibility", "visible") != "visible":
            grid.hidden_rows.update(range(number, number + repeats))
        return number + repeats

    def _column_widths(self, table: Element) -> list[float]:
        widths = []
        for column in table.iterfind("table-column"):
            width = points(self._styles.get("table-column", column.get("style-name")).get("column-width"))
            widths += [width] * min(to_int(column.get("number-columns-repeated"), 1), _MOST_COLUMNS)
        return widths

    def _cell(self, cell: Element, contents: list[list[Block]] | None) -> str:
        if contents is not None:
            contents.append(self.blocks(cell))
            return write_line(contents[-1])
        return self._sheet_cell(cell)

    def _sheet_cell(self, cell: Element) -> str:
        properties = self._styles.get("table-cell", cell.get("style-name"))
        style = text_style(properties, PLAIN) if properties else PLAIN
        if len(cell) == 1 and cell[0].tag == "p" and not len(cell[0]) and not style.struck:
            text = cell_text(from_symbol_font(cell[0].text or "", properties.get("font", "")))
        else:
            # Emphasis and typewriter fonts mean nothing in a sheet.
            kept = {name: value for name, value in properties.items() if name.startswith("text-")}
            ordered = sorted(cell, key=lambda element: element.tag == "annotation")
            text = write_line([block for element in ordered for block in self.block(element, kept)])
        if date := cell.get("date-value"):
            return _FIGURES_ONLY.sub(lambda _: cell_text(date[: len("2001-02-03")]), text or cell_text(date))
        if (value := cell.get("value")) and (not text or text.startswith("###") or self._raw):
            return cell_text(value)
        if value and value.startswith("-") and not SIGN.search(text):
            # Only its colour said so.
            text = f"-{text}"
        if value and _is_rounded(value, cell.findtext("p", "")):
            self._counts["rounded numbers"] += 1
        if not text and (formula := cell.get("formula")) and "value-type" not in cell.attrib and not len(cell):
            self._counts["formulas saved without a value"] += 1
            return code_span(formula.removeprefix("of:"))
        return text or cell_text(cell.get("time-value") or cell.get("boolean-value") or cell.get("string-value", ""))

    def _list(self, element: Element, inherited: Properties) -> list[Block]:
        name = element.get("style-name")
        continued = element.get("continue-list") or (name if is_on(element.get("continue-numbering")) else "")
        counter = self._lists.get(continued) or Counter(self._styles)
        self._lists[name] = self._lists[element.get("id", name)] = counter
        return list(self._items(element, inherited, counter, self._styles.lists.get(name, NOTHING), 1))

    def _items(
        self, parent: Element, inherited: Properties, counter: Counter, style: Element, level: int
    ) -> Iterator[Block]:
        style = self._styles.lists.get(parent.get("style-name"), style)
        for item in parent:
            is_labelled = item.tag != "list-item"
            for element in item:
                if element.tag == "list":
                    yield from self._items(element, inherited, counter, style, level + 1)
                    continue
                blocks = self.block(element, inherited)
                if blocks and isinstance(first := blocks[0], Paragraph) and not is_labelled:
                    first.label, first.level = counter.next_label(style, level, item.get("start-value")), level - 1
                    is_labelled = True
                yield from blocks

    def _paragraph(self, element: Element, inherited: Properties) -> list[Block]:
        properties = inherited | self._styles.get("paragraph", element.get("style-name"))
        if any(is_on(field.get("is-hidden")) for field in element.iter("hidden-paragraph")):
            self._count_hidden(element)
            return []
        outer, self._floating = self._floating, []
        outer_sizes, self._sizes = self._sizes, []
        paragraph = Paragraph(list(self._spans(element, properties, PLAIN)), size=min(self._sizes, default=0))
        self._sizes = outer_sizes
        floating, self._floating = self._floating, outer
        paragraph.indent = points(properties.get("margin-left")) + points(properties.get("text-indent"))
        paragraph.is_code = is_named(properties, "Preformatted_20_Text")
        paragraph.is_quote = is_named(properties, "Quotations")
        if element.tag == "h":
            paragraph.heading = max(to_int(element.get("outline-level")), 1)
            if not is_on(element.get("is-list-header")):
                start = element.get("start-value")
                paragraph.label = self._headings.next_label(self._styles.outline, paragraph.heading, start)
        elif is_named(properties, "Title"):
            paragraph.heading = 1
        return [paragraph, *floating]

    def _spans(self, parent: Element, properties: Properties, around: Style) -> Iterator[Span]:
        yield self._text(parent.text, properties, around)
        for element in parent:
            yield from self._inline(element, properties, around)
            yield self._text(element.tail, properties, around)

    def _text(self, text: str | None, properties: Properties, around: Style) -> Span:
        return self._styled(_SPACE.sub(" ", text), properties, around) if text else Span("")

    def _styled(self, text: str, properties: Properties, around: Style) -> Span:
        if properties.get("display") == "none":
            if text.strip():
                self._counts["hidden passages"] += 1
            return Span("")
        if text.strip():
            self._sizes.append(points(properties.get("font-size")) or _DEFAULT_POINTS)
        style = text_style(properties, around._replace(change=self._change))
        return Span(from_symbol_font(text, properties.get("font", "")), style)

    def _inline(self, element: Element, properties: Properties, around: Style) -> Iterator[Span]:
        match element.tag:
            case "span":
                yield from self._spans(
                    element, properties | self._styles.get("text", element.get("style-name")), around
                )
            case "a":
                yield from self._spans(element, properties, around._replace(link=element.get("href", "")))
            case "s":
                yield self._styled(" " * min(to_int(element.get("c"), 1), _MAX_SPACES), properties, around)
            case "tab" | "line-break":
                yield self._styled(_CHARACTERS[element.tag], properties, around)
            case "note":
                mark = f"[^{len(self.notes) + 1}]"
                self.notes.append(footnote(mark, write_line(self.blocks(child(element, "note-body")), " ")))
                yield markup(mark)
            case "annotation":
                self._counts["comments"] += 1
                yield comment(element.findtext("creator"), write_line(self.blocks(element), " "))
            case "change" | "change-start" | "change-end":
                yield from self._tracked(element)
            case "control":
                yield Span(_control_value(self._controls.get(element.get("control"), NOTHING)))
            case "fieldmark" | "fieldmark-start":
                yield Span(_field_value(element))
            case "ruby-text":
                yield Span(f"({''.join(element.itertext())})")
            case "expression" if not element.text and (formula := element.get("formula")):
                self._counts["formulas saved without a value"] += 1
                yield markup(code_span(f"={formula.removeprefix('ooow:')}"))
            case "hidden-text" if is_on(element.get("is-hidden")):
                self._counts["hidden passages"] += 1
            case tag if tag in _SHAPES:
                blocks = self.block(element, {})
                if element.get("anchor-type") == "as-char" and len(blocks) == 1 and isinstance(blocks[0], Paragraph):
                    yield from blocks[0].spans
                else:
                    self._floating += blocks
            case tag if not _UNSHOWN.fullmatch(tag) and not (self.in_margin and tag in _PAGE_FIELDS):
                yield from self._spans(element, properties, around)

    def _tracked(self, mark: Element) -> Iterator[Span]:
        """Inserted text stands between two marks. Deleted text is kept elsewhere, or stands between marks too."""
        region = self._changes.get(mark.get("change-id"), NOTHING)
        deletion = region.find("deletion")
        if mark.tag == "change-end":
            self._change = ""
        elif deletion is not None or region.find("insertion") is not None:
            self._counts["tracked changes"] += 1
            if mark.tag == "change-start":
                self._change = "ins" if deletion is None else "del"
            elif deletion is not None:
                deleted = [element for element in deletion if element.tag != "change-info"]
                text = write_line([block for element in deleted for block in self.block(element, {})], " ")
                yield markup(text, Style(change="del"))

    def _frame(self, frame: Element) -> list[Block]:
        """A frame holds one thing, and then pictures of it for programs that cannot show it."""
        properties = self._styles.get("presentation", frame.get("style-name"))
        properties = {"font": font} if (font := properties.get("font")) else {}
        for element in frame:
            if element.tag in ("text-box", "table"):
                return self.block(element, properties)
            if element.tag in ("object", "object-ole", "plugin"):
                return self._object(element)
            if element.tag == "image":
                self._counts["pictures"] += 1
                description = " ".join((frame.findtext("desc") or frame.findtext("title", "")).split())
                return (
                    []
                    if self.in_margin
                    else [Paragraph([aside("Picture", cell_text(description))]), *self.blocks(element)]
                )
        return []

    def _object(self, element: Element) -> list[Block]:
        name = f"{element.get('href', '').removeprefix('./').rstrip('/')}/content.xml"
        root = self._package.read(name) if name in self._package else element
        if (formula := root.find(".//semantics/annotation")) is not None and formula.text:
            return [aside_block("Formula", code_span(" ".join(formula.text.split())))]
        if (chart := root.find("body/chart/chart")) is not None:
            titles = [
                write_line(self.blocks(title), " ") for title in chart.iter() if title.tag in ("title", "subtitle")
            ]
            return [aside_block("Chart", "; ".join(titles)), *self.block(child(chart, "table"), {})]
        self._counts["embedded objects"] += 1
        return [aside_block("Embedded object")]

    def _count_hidden(self, element: Element) -> None:
        if "".join(element.itertext()).strip():
            self._counts["hidden passages"] += 1


def _is_rounded(stored: str, shown: str) -> bool:
    """By their digits, since separators, signs and percentages differ."""
    return stored != shown and _digits(stored)[:_SURE_DIGITS] != _digits(shown)[:_SURE_DIGITS]


def _digits(number: str) -> str:
    return "".join(filter(str.isdigit, re.sub(r"[eE][-+]?\d+$", "", number))).strip("0")


def _rows(parent: Element) -> Iterator[Element]:
    for element in parent:
        if element.tag == "table-row":
            yield element
        elif element.tag in ("table-rows", "table-header-rows", "table-row-group"):
            yield from _rows(element)


def _control_value(control: Element) -> str:
    if control.tag in ("checkbox", "radio"):
        is_ticked = control.get("current-state") == "checked" or is_on(control.get("current-selected"))
        return f" {TICKED if is_ticked else UNTICKED} {control.get('label', '')} "
    if control.tag == "password":
        return ""
    chosen = [option.get("label", "") for option in control.iter("option") if is_on(option.get("current-selected"))]
    return f" {', '.join(chosen) or control.get('current-value') or control.get('label', '')} "


def _field_value(field: Element) -> str:
    """Word's form fields, as LibreOffice keeps them."""
    settings = [(setting.get("name"), setting.get("value", "")) for setting in field]
    if field.get("type", "").endswith("FORMCHECKBOX"):
        return TICKED if ("Checkbox_Checked", "true") in settings else UNTICKED
    entries = [value for name, value in settings if name == "Dropdown_ListEntry"]
    chosen = to_int(dict(settings).get("Dropdown_Selected"), -1)
    return entries[chosen] if 0 <= chosen < len(entries) else ""
