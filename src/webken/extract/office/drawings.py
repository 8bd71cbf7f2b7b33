"""What Word, Excel and PowerPoint share (DrawingML): the text of shapes, tables, pictures, charts and diagrams."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from webken.extract.fonts import from_private_area, from_symbol_font, is_monospaced
from webken.extract.office.blocks import Block, Paragraph, as_table, aside_block, cell_text, write_line
from webken.extract.office.equations import equation
from webken.extract.office.grid import Grid
from webken.extract.office.number_formats import number_format
from webken.extract.office.numerals import bullet, numeral
from webken.extract.office.package import NOTHING, Part, child, is_on, to_int
from webken.extract.office.spans import PLAIN, Script, Span, Style, aside

_UNITS_IN_POINT = 12_700
_POINTS_IN_LEVEL = 24
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")


def read_text(part: Part, body: Element, inherited: Sequence[Element] = ()) -> list[Paragraph]:
    """`inherited` are the list styles that a placeholder takes from its layout and master, the nearest first."""
    paragraphs = []
    counts: dict[int, tuple[dict[str, str], int]] = {}  # By level: the numbering in use, and its last number.
    for element in body.iterfind("p"):
        own = child(element, "pPr")
        level = to_int(own.get("lvl"))
        settings = [own, *(child(styles, f"lvl{level + 1}pPr") for styles in (child(body, "lstStyle"), *inherited))]
        defaults = [child(each, "defRPr") for each in settings[1:]]
        paragraph = Paragraph(list(_spans(part, element, defaults)), level=level)
        paragraph.indent = level * _POINTS_IN_LEVEL or to_int(own.get("marL")) / _UNITS_IN_POINT
        paragraphs.append(paragraph)
        if not paragraph.text.strip():
            continue
        mark = next((mark for each in settings for mark in each if mark.tag in _BULLETS), NOTHING)
        numbering, last = counts.get(level, ({}, 0))
        counts = {other: count for other, count in counts.items() if other < level}
        if mark.tag == "buAutoNum":
            number = last + 1 if numbering == mark.attrib else to_int(mark.get("startAt"), 1)
            counts[level] = (mark.attrib, number)
            paragraph.label = _number_label(mark.get("type", ""), number)
        elif mark.tag in ("buChar", "buBlip") and not _is_indented_code(paragraph, paragraphs):
            paragraph.label = bullet(mark.get("char", ""), _inherited(settings, "buFont", "typeface"))
    return paragraphs


def _is_indented_code(paragraph: Paragraph, earlier: list[Paragraph]) -> bool:
    """Code that is typed into a slide's body gets bullets that nobody meant."""
    return all(span.style.mono for span in paragraph.spans) and (
        paragraph.text[0].isspace() or len(earlier) == 1 or earlier[-2].label is None
    )


def _inherited(settings: Sequence[Element], path: str, attribute: str) -> str:
    return next((value for each in settings if (value := child(each, path).get(attribute))), "")


def _number_label(kind: str, number: int) -> str:
    text = numeral(number, _NUMERALS.get(kind[: len("alphaLc")], "1"))
    return next((form for name, form in _PUNCTUATION.items() if kind.endswith(name)), "{}.").format(text)


def _spans(part: Part, parent: Element, defaults: list[Element]) -> Iterator[Span]:
    for element in parent:
        if element.tag in ("r", "fld"):
            yield _run(part, element, defaults)
        elif element.tag == "br":
            yield Span("\n")
        elif element.tag == "oMath":
            yield equation(element)
        else:
            yield from _spans(part, element, defaults)


def _run(part: Part, run: Element, defaults: list[Element]) -> Span:
    own = child(run, "rPr")
    settings = [own, *defaults]
    font = _inherited(settings, "latin", "typeface")
    text = from_private_area(run.findtext("t", ""), _inherited(settings, "sym", "typeface") or font)
    baseline = own.get("baseline", "0").removesuffix("%")
    script: Script = ""
    if to_int(baseline):
        script = "^" if to_int(baseline) > 0 else "_"
    style = Style(
        link=part.address(child(own, "hlinkClick").get("r:id")),
        struck=own.get("strike", "noStrike") != "noStrike",
        bold=is_on(own.get("b")),
        italic=is_on(own.get("i")),
        script=script,
        mono=is_monospaced(font),
    )
    return Span(from_symbol_font(text, font).replace("\v", "\n").replace("_x000B_", "\n"), style)


def describe_picture(part: Part, properties: Element, around: Style = PLAIN) -> Span:
    part.counts["pictures"] += 1
    return aside(
        "Picture", cell_text(" ".join((properties.get("descr") or properties.get("title", "")).split())), around
    )


def read_frame(part: Part, frame: Element) -> list[Block]:
    """A table, a chart, a diagram or another program's object."""
    for element in child(frame, "graphic/graphicData"):
        if element.tag == "tbl":
            return _table(part, element)
        if element.tag in ("chart", "relIds"):
            return read_graphic(part, element)
    part.counts["embedded objects"] += 1
    return [aside_block("Embedded object")]


def read_graphic(part: Part, reference: Element) -> list[Block]:
    if reference.tag == "chart":
        chart = part.follow(reference.get("r:id"))
        return _chart(chart) if chart else [aside_block("Chart")]
    diagram = part.follow(reference.get("r:dm"))
    return [aside_block("Diagram"), *(_diagram(diagram) if diagram else ())]


def _table(part: Part, table: Element) -> list[Block]:
    grid, contents = Grid(), []
    for number, row in enumerate(table.iterfind("tr")):
        for column, cell in enumerate(row.iterfind("tc")):
            if not (is_on(cell.get("hMerge")) or is_on(cell.get("vMerge"))):
                blocks: list[Block] = [*read_text(part, child(cell, "txBody"))]
                contents.append(blocks)
                grid.put(
                    number, column, write_line(blocks), to_int(cell.get("rowSpan"), 1), to_int(cell.get("gridSpan"), 1)
                )
    return as_table(grid, contents)


def _chart(chart: Part) -> list[Block]:
    """Its titles, and the values that it was last drawn with."""
    titles = [_chart_text(chart, title) for title in chart.root.iter("title")]
    grid, column = Grid(), 0
    last_labels = None
    for series in chart.root.iter("ser"):
        labels = _points(child(series, "cat")) or _points(child(series, "xVal"))
        columns = [
            (_chart_text(chart, series) or "Value", _points(child(series, "val")) or _points(child(series, "yVal")))
        ]
        if labels != last_labels:
            columns.insert(0, ("", last_labels := labels))
        for name, points in columns:
            grid.put(-1, column, name)
            for index, text in points.items():
                grid.put(index, column, text)
            column += 1
    if not grid.cells:
        chart.counts["embedded objects"] += 1
    return [aside_block("Chart", "; ".join(filter(None, titles))), grid]


def _chart_text(chart: Part, owner: Element) -> str:
    text = child(owner, "tx")
    typed = write_line(read_text(chart, child(text, "rich")), " ")
    return typed or cell_text(" ".join(value.text or "" for value in text.iter("v")))


def _points(source: Element) -> dict[int, str]:
    form = number_format(source.findtext(".//formatCode") or "General")
    is_numeric = source.find(".//numCache") is not None or source.find("numLit") is not None
    points: dict[int, str] = {}
    for point in source.iter("pt"):
        index, text = to_int(point.get("idx")), point.findtext("v", "")
        text = cell_text(form.show(text).text if is_numeric else text)
        # Categories may have several levels, the innermost first.
        points[index] = f"{text} {points[index]}" if index in points else text
    return points


def _diagram(diagram: Part) -> Iterator[Paragraph]:
    """SmartArt, as the nested list that it was typed as."""
    points = {point.get("modelId"): point for point in diagram.root.iterfind("ptLst/pt")}
    links = [link for link in diagram.root.iterfind("cxnLst/cxn") if link.get("type", "parOf") == "parOf"]
    children: dict[str | None, list[str | None]] = {}
    for link in sorted(links, key=lambda link: to_int(link.get("srcOrd"))):
        children.setdefault(link.get("srcId"), []).append(link.get("destId"))
    pending = [(name, 0) for name in reversed(points)]
    while pending:
        name, level = pending.pop()
        if (point := points.pop(name, None)) is not None:
            yield from (Paragraph(each.spans, label="", level=level) for each in read_text(diagram, child(point, "t")))
            pending += [(inner, level + 1) for inner in reversed(children.get(name, []))]
