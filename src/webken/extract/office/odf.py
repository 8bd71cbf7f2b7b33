"""OpenDocument texts, spreadsheets and presentations."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from webken.extract.office.blocks import Block, Paragraph, margin_blocks, write_line
from webken.extract.office.grid import Grid
from webken.extract.office.hand_headings import find_hand_headings
from webken.extract.office.odf_styles import Styles, points
from webken.extract.office.odf_text import TextReader
from webken.extract.office.package import NOTHING, Package, child, encrypted, is_on, simplify, to_int
from webken.extract.office.reading_order import Place
from webken.extract.office.sheets import sheet_blocks
from webken.extract.office.slides import Shape, Slides, as_title
from webken.extract.office.spans import Span

_MANIFEST = "META-INF/manifest.xml"
_LAST_COLUMN = 16_384
_STREAMED = frozenset(("font-face-decls", "automatic-styles", "forms", "table-row", "table"))


class _Master(NamedTuple):
    """A page style, or a slide's background."""

    margins: list[tuple[str, str]]
    fixed_texts: list[str]
    following: str | None


def read_odf(package: Package, *, raw: bool) -> list[Block]:
    if _MANIFEST in package and package.read(_MANIFEST).find(".//encryption-data") is not None:
        raise encrypted()
    shared = package.read("styles.xml") if "styles.xml" in package else NOTHING
    styles = Styles()
    styles.add(shared)
    reader = TextReader(package, styles, raw=raw)
    # Read first, since the content's own styles may reuse the names of the masters'.
    masters = {page.get("name"): _read_master(reader, page) for page in shared.iter("master-page")}
    if _is_spreadsheet(package):
        sheets = _read_sheets(package, styles, reader, raw=raw)
        return [*sheets, *_margins(masters, styles, "header"), *_margins(masters, styles, "footer")]
    content = package.read("content.xml")
    styles.add(content)
    reader.learn(content)
    if content.find("body/text") is not None:
        body = reader.blocks(child(content, "body/text"))
        find_hand_headings(body)
        return [*_margins(masters, styles, "header"), *body, *_margins(masters, styles, "footer"), *reader.notes]
    slides = Slides(package.counts)
    footer_texts = {footer.get("name"): footer.text or "" for footer in content.iter("footer-decl")}
    for page in content.iterfind("body/*/page"):
        footer = write_line([Paragraph([Span(footer_texts.get(page.get("use-footer-name"), ""))])])
        master = masters.get(page.get("master-page-name"))
        _add_slide(slides, page, styles, reader, [*master.fixed_texts, footer] if master else [footer])
    return slides.blocks


def _is_spreadsheet(package: Package) -> bool:
    if "mimetype" not in package:
        return package.read("content.xml").find("body/spreadsheet") is not None
    with package.open("mimetype") as file:
        return b"spreadsheet" in file.read(100)


def _read_master(reader: TextReader, page: Element) -> _Master:
    reader.in_margin = True
    margins = [
        (margin.tag, write_line(reader.blocks(margin), " / "))
        for margin in page
        if margin.tag.startswith(("header", "footer")) and is_on(margin.get("display", "true"))
    ]
    reader.in_margin = False
    return _Master(margins, _fixed_texts(reader, page), page.get("next-style-name"))


def _margins(masters: dict[str | None, _Master], styles: Styles, kind: str) -> list[Block]:
    """Those of the first page style, of those that the content names, and of the pages that follow them."""
    named = [masters[name] for name in (*list(masters)[:1], *styles.master_names()) if name in masters]
    used = named + [masters[master.following] for master in named if master.following in masters]
    return margin_blocks(kind, (text for master in used for tag, text in master.margins if tag.startswith(kind)))


def _fixed_texts(reader: TextReader, master: Element) -> list[str]:
    """What a master prints on its slides, such as "Confidential"."""
    shapes = [shape for shape in master if shape.tag in ("frame", "custom-shape", "g") and "class" not in shape.attrib]
    with_text = [
        shape for shape in shapes if shape.find(".//page-number") is None and "".join(shape.itertext()).strip()
    ]
    return [write_line(reader.block(shape, {}), " ") for shape in with_text if shape.find("image") is None]


def _add_slide(slides: Slides, page: Element, styles: Styles, reader: TextReader, repeated: list[str]) -> None:
    title: list[Span] = []
    body: list[Shape] = []
    for shape in _ungrouped(page):
        kind = shape.get("class")
        if kind == "page-number":
            continue
        blocks = reader.block(shape, {})
        if kind == "title" and not title:
            title = as_title(blocks)
        elif kind in ("footer", "header", "date-time"):
            repeated.append(write_line(blocks, " "))
        else:
            is_box = kind is None and (shape.find("p") is not None or shape.find("text-box") is not None)
            width = points(shape.get("width")) if "y" in shape.attrib else 0
            place = Place(points(shape.get("x")), points(shape.get("y")), width, points(shape.get("height")))
            body.append(Shape(blocks, is_box, place))
    shapes = [shape for shape in child(page, "notes") if _is_note(shape)]
    notes = [block for shape in shapes for block in reader.block(shape, {})]
    is_hidden = styles.get("drawing-page", page.get("style-name")).get("visibility") == "hidden"
    slides.add(title, body, notes, repeated, is_hidden=is_hidden)


def _ungrouped(parent: Element) -> Iterator[Element]:
    for shape in parent:
        yield from _ungrouped(shape) if shape.tag == "g" else [shape]


def _is_note(shape: Element) -> bool:
    if "class" in shape.attrib:
        return shape.get("class") == "notes"
    return shape.find(".//page-number") is None


def _read_sheets(package: Package, styles: Styles, reader: TextReader, *, raw: bool) -> list[Block]:
    """A row at a time."""
    blocks: list[Block] = []
    grid, row = Grid(is_sheet=True), 0
    for tag, element in package.stream("content.xml", _STREAMED):
        simplify(element)
        if tag == "table-row":
            row = reader.add_row(element, row, grid)
        elif tag == "forms":
            reader.learn(element)
        elif tag != "table":
            styles.add(element)
        else:
            is_hidden = not is_on(styles.get("table", element.get("style-name")).get("display", "true"))
            if is_hidden and not raw:
                package.counts["hidden sheets"] += 1
            else:
                grid.hidden_columns = _hidden_columns(element)
                shapes = reader.blocks(child(element, "shapes"))
                name = element.get("name", "")
                blocks += sheet_blocks(name, grid, shapes, package.counts, is_hidden=is_hidden, raw=raw)
            grid, row = Grid(is_sheet=True), 0
    return blocks


def _hidden_columns(table: Element) -> set[int]:
    hidden: set[int] = set()
    start = 0
    for column in table.iter("table-column"):
        end = min(start + max(to_int(column.get("number-columns-repeated")), 1), _LAST_COLUMN)
        if column.get("visibility", "visible") != "visible":
            hidden.update(range(start, end))
        start = end
    return hidden
