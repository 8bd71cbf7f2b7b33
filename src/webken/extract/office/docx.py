"""Word documents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from webken.extract.fonts import TICKED, UNTICKED, from_private_area, from_symbol_font
from webken.extract.office.blocks import Block, Paragraph, as_table, aside_block, footnote, margin_blocks, write_line
from webken.extract.office.docx_styles import Numbering, Properties, Styles, font_of, has, run_style, with_properties
from webken.extract.office.drawings import describe_picture, read_graphic
from webken.extract.office.equations import equation
from webken.extract.office.grid import Area, Grid
from webken.extract.office.hand_headings import find_hand_headings
from webken.extract.office.package import NOTHING, Part, child, is_on, to_int, value_of
from webken.extract.office.spans import PLAIN, Change, Span, Style, aside, comment, markup

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_CHANGES: dict[str, Change] = {"ins": "ins", "moveTo": "ins", "del": "del", "moveFrom": "del"}
_TWIPS_IN_POINT = 20
_DEFAULT_HALF_POINTS = 20
_HYPERLINK_FIELD = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\][^"]*?)(?:"|\s*$)(?:.*\\l\s+"([^"]+)")?')
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,5})\b.*?\\f\s+"([^"]+)"')
_PAGE_NUMBER_FIELD = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)


def read_docx(main: Part) -> list[Block]:
    document = _Document(main)
    body = _Story(document, main).blocks(child(main.root, "body"))
    find_hand_headings(body)
    return [
        *document.margins("header"),
        *body,
        *document.margins("footer"),
        *document.loose_comments(),
        *document.notes,
    ]


class _Document:
    """What the body, the headers, the notes and the comments share."""

    def __init__(self, main: Part) -> None:
        self.styles = Styles(main.related_root("styles"))
        self.numbering = Numbering(main.related_root("numbering"))
        self.notes: list[Block] = []
        self._main = main
        self._referred_to = {
            (element.tag, element.get("id")): (part, element)
            for kind in ("footnotes", "endnotes", "comments")
            for part in main.related(kind)
            for element in part.root
        }

    def note(self, kind: str, note_id: str | None) -> Span:
        if (text := self._take(kind, note_id)) is None:
            return Span("")
        mark = f"[^{len(self.notes) + 1}]"
        self.notes.append(footnote(mark, text))
        return markup(mark)

    def comment(self, comment_id: str | None) -> Span:
        _, element = self._referred_to.get(("comment", comment_id), (None, NOTHING))
        if (text := self._take("comment", comment_id)) is None:
            return Span("")
        self._main.counts["comments"] += 1
        return comment(element.get("author"), text)

    def loose_comments(self) -> list[Block]:
        """Those that the text has not referred to."""
        ids = [item_id for kind, item_id in self._referred_to if kind == "comment"]
        return [Paragraph([self.comment(item_id)]) for item_id in ids]

    def margins(self, kind: str) -> list[Block]:
        shows_even_pages = has(with_properties({}, self._main.related_root("settings")), "evenAndOddHeaders")
        shown = {"default": True, "even": shows_even_pages}
        links = []
        for section in self._main.root.iter("sectPr"):
            shown["first"] = has(with_properties({}, section), "titlePg")
            references = section.iterfind(f"{kind}Reference")
            links += [reference.get("r:id") for reference in references if shown.get(reference.get("type", "default"))]
        parts = filter(None, map(self._main.follow, dict.fromkeys(links)))
        texts = (write_line(_Story(self, part, in_margin=True).blocks(part.root), " / ") for part in parts)
        return margin_blocks(kind, texts)

    def _take(self, kind: str, item_id: str | None) -> str | None:
        if (found := self._referred_to.pop((kind, item_id), None)) is None:
            return None
        part, element = found
        return write_line(_Story(self, part).blocks(element), " ")


@dataclass
class _Field:
    """A field is an instruction, and then the result that Word shows."""

    instruction: str = ""
    in_result: bool = False


class _Story:
    """One flow of text: the body, a header, a note or a comment."""

    def __init__(self, document: _Document, part: Part, *, in_margin: bool = False) -> None:
        self._document, self._part, self._in_margin = document, part, in_margin
        self._fields: list[_Field] = []
        self._floating: list[Block] = []
        """Text boxes and charts, which follow the paragraph that they are anchored in."""
        self._was_hidden = False
        self._sizes: list[float] = []

    def blocks(self, parent: Element) -> list[Block]:
        found: list[Block] = []
        for element in _unwrapped(parent, ("p", "tbl", "altChunk", "oMathPara")):
            if element.tag == "tbl":
                found += self._table(element)
            elif element.tag == "p":
                found += self._paragraph(element)
            elif element.tag == "altChunk":
                self._part.counts["embedded objects"] += 1
                found.append(aside_block("Embedded document"))
            else:
                found.append(Paragraph([equation(element)]))
        return found

    def _table(self, table: Element) -> list[Block]:
        grid, contents = Grid(), []
        hanging: dict[int, int] = {}  # By column: which of the merged areas may still grow downwards.
        for number, row in enumerate(_unwrapped(table, ("tr",))):
            column = to_int(value_of(row, "trPr/gridBefore"))
            for cell in _unwrapped(row, ("tc",)):
                width = max(to_int(value_of(cell, "tcPr/gridSpan")), 1)
                contents.append(self.blocks(cell))
                grid.put(number, column, write_line(contents[-1]))
                merge = cell.find("tcPr/vMerge")
                if merge is not None and merge.get("val") != "restart" and column in hanging:
                    grid.merged[hanging[column]] = grid.merged[hanging[column]]._replace(bottom=number + 1)
                else:
                    hanging[column] = len(grid.merged)
                    grid.merged.append(Area(number, column, number + 1, column + width))
                column += width
        grid.skip_slivers([to_int(each.get("w")) / _TWIPS_IN_POINT for each in table.iterfind("tblGrid/gridCol")])
        return as_table(grid, contents)

    def _paragraph(self, element: Element) -> list[Block]:
        styles, settings = self._document.styles, child(element, "pPr")
        named = styles.get(value_of(settings, "pStyle") or styles.default_paragraph)
        properties = with_properties(named.paragraph, settings)
        outer, self._floating = self._floating, []
        inherited = styles.run_defaults | named.run
        outer_sizes, self._sizes = self._sizes, []
        paragraph = Paragraph(list(self._spans(element, inherited, PLAIN)), size=min(self._sizes, default=0))
        self._sizes = outer_sizes
        floating, self._floating = self._floating, outer
        paragraph.heading = named.heading_level(properties)
        paragraph.is_code, paragraph.is_quote = named.is_code, named.is_quote
        numbering, list_id = self._document.numbering, properties.get("numId", {}).get("val")
        bound_level = numbering.level_of_style(list_id, value_of(settings, "pStyle"))
        # The level that a list binds to a style counts for more than the one that the style itself names.
        level = to_int(properties.get("ilvl", {}).get("val")) if bound_level is None else bound_level
        paragraph.level = to_int(value_of(settings, "numPr/ilvl"), level)
        indents = properties.get("ind", {})
        twips = to_int(indents.get("left", indents.get("start"))) + to_int(indents.get("firstLine"))
        paragraph.indent = twips / _TWIPS_IN_POINT
        mark = with_properties(inherited, child(settings, "rPr"))
        # An empty paragraph takes a number too, unless it is hidden or only holds a section break.
        is_shown = paragraph.text or not (has(mark, "vanish") or "sectPr" in properties)
        is_counted = is_shown and "del" not in mark and "moveFrom" not in mark
        if list_id and is_counted:
            paragraph.label = numbering.next_label(list_id, paragraph.level)
            paragraph.list_id = list_id
            of_list = numbering.settings(list_id, paragraph.level)
            # A list's indents override a style's, unless that style brings the list.
            layers = (of_list, named.paragraph) if settings.find("numPr/numId") is None else (named.paragraph, of_list)
            paragraph.list_indents = _indents([*layers, with_properties({}, settings)])
        return [paragraph, *floating]

    def _spans(self, parent: Element, inherited: Properties, around: Style) -> Iterator[Span]:
        for element in parent:
            tag = element.tag
            if tag == "r":
                yield from self._run(element, inherited, around)
            elif tag in _CHANGES:
                self._part.counts["tracked changes"] += 1
                yield from self._spans(element, inherited, around._replace(change=_CHANGES[tag]))
            elif tag == "hyperlink":
                address, anchor = self._part.address(element.get("r:id")), element.get("anchor")
                link = f"{address}#{anchor}" if address and anchor else address
                yield from self._spans(element, inherited, around._replace(link=link))
            elif tag == "fldSimple":
                self._fields.append(field := _Field(element.get("instr", ""), in_result=True))
                yield from self._spans(element, inherited, around)
                self._fields = [other for other in self._fields if other is not field]
            elif tag == "oMath":
                yield markup(
                    f" {equation(element).text} " if parent.tag == "oMathPara" else equation(element).text, around
                )
            elif tag == "sdt" and (box := element.find("sdtPr/checkbox")) is not None:
                yield Span(TICKED if is_on(value_of(box, "checked")) else UNTICKED, around)
            elif not tag.endswith("Pr"):
                yield from self._spans(element, inherited, around)

    def _run(self, run: Element, inherited: Properties, around: Style) -> Iterator[Span]:
        settings = child(run, "rPr")
        named = self._document.styles.get(value_of(settings, "rStyle"))
        properties = with_properties(inherited | named.run, settings)
        style = run_style(properties, around)
        if named.is_code:
            style = style._replace(mono=True)
        for element in run:
            if element.tag == "fldChar":
                yield self._step_field(element, around)
            elif element.tag in ("instrText", "delInstrText") and self._fields:
                self._fields[-1].instruction += element.text or ""
            elif element.tag == "commentReference":
                yield self._document.comment(element.get("id"))
            elif element.tag == "rPr" or not all(map(self._shows_result, self._fields)):
                continue
            elif has(properties, "vanish"):
                self._count_hidden(element)
            else:
                self._was_hidden = False
                yield from self._content(element, properties, self._with_field_link(style))

    def _content(self, element: Element, properties: Properties, style: Style) -> Iterator[Span]:
        match element.tag:
            case "t" | "delText":
                text = from_symbol_font((element.text or "").replace("\n", " "), font_of(properties))
                if text.strip():
                    self._sizes.append(to_int(properties.get("sz", {}).get("val"), _DEFAULT_HALF_POINTS) / 2)
                yield Span(from_private_area(text, properties.get("rFonts", {}).get("hAnsi", "")), style)
            case "sym" if re.fullmatch(r"[0-9A-Fa-f]{1,4}", code := element.get("char", "")):
                yield Span(from_symbol_font(chr(int(code, 16)), element.get("font") or font_of(properties)), style)
            case "footnoteReference" | "endnoteReference":
                yield self._document.note(element.tag.removesuffix("Reference"), element.get("id"))
            case "ruby":
                yield from self._spans(child(element, "rubyBase"), properties, style)
                yield from (Span("(", style), *self._spans(child(element, "rt"), properties, style), Span(")", style))
            case "drawing" | "pict" | "object":
                yield from self._drawing(element, style)
            case "AlternateContent" | "Choice" | "Fallback":
                for inner in element:
                    yield from self._content(inner, properties, style)
            case tag if tag in _CHARACTERS:
                yield Span(_CHARACTERS[tag], style)

    def _drawing(self, drawing: Element, style: Style) -> Iterator[Span]:
        if drawing.tag == "object":
            self._part.counts["embedded objects"] += 1
            yield aside("Embedded object", around=style)
            return
        for element in _unwrapped(drawing, ("txbxContent", "textpath", "pic", "imagedata", "chart", "relIds")):
            if element.tag == "txbxContent":
                self._floating += self.blocks(element)
            elif element.tag == "textpath":
                yield Span(f" {element.get('string', '')} ")
            elif element.tag in ("chart", "relIds"):
                self._floating += read_graphic(self._part, element)
            elif element.tag == "pic" or "r:id" in element.attrib:
                picture = describe_picture(self._part, child(drawing, ".//docPr"), style)
                if not self._in_margin:
                    yield picture

    def _step_field(self, element: Element, around: Style) -> Span:
        step = element.get("fldCharType")
        if step == "begin":
            self._fields.append(_Field())
            return Span(_form_value(child(element, "ffData")), around)
        if step == "separate" and self._fields:
            self._fields[-1].in_result = True
        elif step == "end" and self._fields:
            field = self._fields.pop()
            if not field.in_result and (symbol := _SYMBOL_FIELD.match(field.instruction)):
                return Span(from_symbol_font(chr(int(symbol[1])), symbol[2]), around)
        return Span("")

    def _shows_result(self, field: _Field) -> bool:
        return field.in_result and not (self._in_margin and _PAGE_NUMBER_FIELD.match(field.instruction))

    def _with_field_link(self, style: Style) -> Style:
        for field in self._fields:
            if link := _HYPERLINK_FIELD.match(field.instruction):
                return style._replace(link="#".join(filter(None, link.groups())))
        return style

    def _count_hidden(self, element: Element) -> None:
        if "".join(element.itertext()).strip() and not self._was_hidden:
            self._was_hidden = True
            self._part.counts["hidden passages"] += 1


def _indents(layers: list[Properties]) -> tuple[float, float] | None:
    """Of the first line and of the others, in points. Each layer overrides those before it."""
    left, first = None, 0
    for indents in (layer.get("ind", {}) for layer in layers):
        left = indents.get("left", indents.get("start", left))
        if "hanging" in indents or "firstLine" in indents:
            first = -to_int(indents.get("hanging")) or to_int(indents.get("firstLine"))
    return None if left is None else ((to_int(left) + first) / _TWIPS_IN_POINT, to_int(left) / _TWIPS_IN_POINT)


def _form_value(data: Element) -> str:
    """A checkbox or a list keeps its state in the field, and has no result."""
    if (box := data.find("checkBox")) is not None:
        state = with_properties({}, box)
        return TICKED if has(state, "checked" if "checked" in state else "default") else UNTICKED
    entries = [entry.get("val", "") for entry in data.iterfind("ddList/listEntry")]
    chosen = to_int(value_of(data, "ddList/result") or value_of(data, "ddList/default"))
    return entries[chosen] if 0 <= chosen < len(entries) else ""


def _unwrapped(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The outermost elements with these names, from inside any content controls and other wrappers."""
    for element in parent:
        if element.tag in tags:
            yield element
        elif not element.tag.endswith("Pr"):
            yield from _unwrapped(element, tags)
