from itertools import zip_longest

import pytest

from support.office import LINK, pptx, run, shape, shapes, xlsx
from support.site import Response
from webken import convert
from webken.extract.office.number_formats import number_format

FORMATS = [
    (r"\1\.0#", "1", "1.01"),
    ("General", "0.30000000000000004", "0.3"),
    ("General", "1E-5", "0.00001"),
    ("0.00", "2.675", "2.68"),
    ("0.0%", "-0.125", "-12.5%"),
    ("#,##0.00 [$€-407]", "1234567.5", "1,234,567.50 €"),
    ('#,##0,," M"', "12500000", "13 M"),
    ('_($* #,##0_);_($* (#,##0);_($* "-"??_)', "-1200", "$(1,200)"),
    ('_($* #,##0_);_($* (#,##0);_($* "-"??_)', "0", "$-"),
    ("0;[Red]0", "-5", "-5"),
    ('0" kg";[Red]0" kg"', "-5", "-5 kg"),
    ('0" over";[Red]0" under"', "-5", "5 under"),
    ('0;[Red]0" kr"', "-5", "-5 kr"),
    ("00000", "501", "00501"),
    ("000-00-0000", "12345678", "012-34-5678"),
    ("#.##", "0.5", ".5"),
    ("0.00E+00", "0.00012", "1.20E-04"),
    ("# ?/?", "0.3", "0.3"),
    ('[>=1000]0.0,"k";0', "2500", "2.5k"),
    ("dd/mm/yy", "45323", "2024-02-01"),
    ("m/d/yyyy h:mm AM/PM", "45323.75", "2024-02-01 6:00 PM"),
    ("ddd, d mmmm yyyy", "45323", "Thu, 1 February 2024"),
    ("yyyy-mm-dd", "59", "1900-02-28"),
    ("[h]:mm", "1.5", "36:00"),
    ("mm:ss.0", "0.00071", "01:01.3"),
    ("yyyy-mm-dd", "1E+300", "1e+300"),
]
STYLES = (
    "styleSheet",
    '<numFmts><numFmt numFmtId="200" formatCode=";;;"/></numFmts>'
    '<fonts><font/><font><strike/></font><font><name val="Wingdings"/></font></fonts>'
    '<cellXfs><xf/><xf fontId="1"/><xf fontId="2"/><xf numFmtId="2"/><xf numFmtId="200"/></cellXfs>',
)


@pytest.mark.parametrize(("code", "stored", "shown"), FORMATS)
def test_a_number_is_written_as_its_format_shows_it(code, stored, shown):
    assert number_format(code).show(stored).text == shown


def test_a_workbook_may_count_its_days_from_1904():
    assert number_format("yyyy-mm-dd", from_1904=True).show("1").text == "1904-01-02"


CELLS = {
    "struck out": ('<c s="1"><v>100</v></c>', "~~100~~", {}),
    "a tick": ('<c s="2" t="str"><v>ü</v></c>', "✓", {}),
    "a power": ('<c t="s"><v>0</v></c>', "10^6", {}),
    "rounded": ('<c s="3"><v>0.125</v></c>', "0.13", {"rounded numbers": 1}),
    "inline text with a stale value": ('<c t="inlineStr"><v>1.0</v><is><t>1</t></is></c>', "1", {}),
    "a truth value": ('<c t="b"><v>0</v></c>', "FALSE", {}),
    "an error": ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "#DIV/0!", {}),
    "a formula that was never worked out": ("<c><f>A1*2</f></c>", "`=A1*2`", {"formulas saved without a value": 1}),
    "two lines": ("1_x000D_\n2|3", r"1<br>2\|3", {}),
    "hidden by its format": ('<c s="4"><v>7</v></c>', "", {"hidden passages": 1}),
}


@pytest.mark.parametrize(("cell", "expected", "counts"), CELLS.values(), ids=list(CELLS))
def test_a_cell_keeps_its_meaning(cell, expected, counts):
    power = "<si>" + run("10") + run("6", '<vertAlign val="superscript"/>') + "</si>"
    document = convert(xlsx([["Name", "Value"], ["a", cell]], styles=STYLES, sharedStrings=("sst", power)))
    assert document.markdown.endswith(f"| a | {expected} |\n")
    assert document.receipt.counts == counts


def test_a_title_and_empty_rows_leave_the_table_as_it_is():
    rows = [["Port", None, "Tons"], ["Oslo", None, 1]]
    table = "| Port | Tons |\n|---|---|\n| Oslo | 1 |\n"
    assert convert(xlsx(rows)).markdown == f"## One\n\n{table}"
    titled = xlsx([["Traffic"], [], rows[0], [], rows[1]], around='<mergeCell ref="A1:XFD1"/>')
    assert convert(titled).markdown == f"## One\n\nTraffic\n\n{table}"


def test_a_merged_cell_holds_for_each_row_even_when_its_first_is_filtered_out():
    first = '<row hidden="1"><c t="str"><v>North</v></c><c><v>1</v></c></row>'
    data = xlsx([["Region", "Tons"], first, [None, 2], [None, 3]], around='<mergeCell ref="A2:A3"/>')
    assert convert(data).markdown.endswith("|---|---|\n| North | 2 |\n|  | 3 |\n")


def test_a_row_of_equal_cells_is_no_title():
    assert "| 7 | 7 |" in convert(xlsx([[7, 7], [1, 2]])).markdown


def test_an_old_value_under_a_merged_cell_is_hidden():
    document = convert(xlsx([["Region", "Tons"], ["North", 1], ["South", 2]], around='<mergeCell ref="A2:A3"/>'))
    assert document.markdown.endswith("| North | 1 |\n| North | 2 |\n")
    assert document.receipt.counts == {"hidden passages": 1}


def test_raw_gives_what_a_workbook_hides_and_rounds():
    data = xlsx(
        [["Port", "Cost", "Tons"], ["Oslo", 77, '<c s="3"><v>0.125</v></c>']],
        around='<col min="2" max="2" hidden="1"/>',
        sheets='<sheet name="Two" state="hidden" r:id="sheets/one.xml"/>',
        styles=STYLES,
    )
    document = convert(data)
    assert document.markdown == "## One\n\n| Port | Tons |\n|---|---|\n| Oslo | 0.13 |\n"
    assert document.receipt.counts == {"hidden columns": 1, "hidden sheets": 1, "rounded numbers": 1}
    assert "| Oslo | 77 | 0.125 |\n\n## Two (hidden)" in convert(data, raw=True).markdown


def test_what_lies_over_a_sheet():
    note = "<authors><author>Ann</author></authors>"
    note += '<commentList><comment ref="B2"><text><t>Guess</t></text></comment></commentList>'
    box = '<v:shape xmlns:v="v" xmlns:x="x"><v:textbox>Paid</v:textbox><x:ClientData ObjectType="Checkbox">'
    box += "<x:Anchor>2, 0, 1, 0, 3, 0, 2, 0</x:Anchor><x:Checked>1</x:Checked></x:ClientData></v:shape>"
    data = xlsx(
        [["Port", "Tons", "State"], ["Oslo", 1]],
        around=f'<hyperlink ref="A2" r:id="{LINK}"/>'
        "<headerFooter><oddHeader>&amp;CDRAFT &amp;P</oddHeader></headerFooter>",
        on_sheet={"comments": ("comments", note), "vmlDrawing": ("xml", box), "drawing": ("wsDr", shape("Check this"))},
    )
    row = f"| [Oslo]({LINK}) | 1 [Comment by Ann: Guess] | ☒ Paid |"
    assert convert(data).markdown.endswith(f"{row}\n\nCheck this\n\n[Page header: DRAFT]\n")


async def test_a_workbook_of_100_000_rows_is_read(web, site):
    rows = [[f"Column {n}" for n in range(8)], *([number] * 8 for number in range(100_000))]
    result = await web.fetch(site.serve("/a.xlsx", Response(xlsx(rows))), timeout=110)
    assert result.data.markdown.endswith("| 99999 " * 8 + "|\n")
    assert result.data.markdown.count("\n|") == 100_002


def styled(text, attributes="", inner=""):
    return f"<a:r><a:rPr {attributes}>{inner}</a:rPr><a:t>{text}</a:t></a:r>"


def graphic(content):
    return f"<graphicFrame><a:graphic><a:graphicData>{content}</a:graphicData></a:graphic></graphicFrame>"


def slide_cell(text, attributes=""):
    return f"<a:tc {attributes}><a:txBody><a:p>{styled(text)}</a:p></a:txBody></a:tc>"


MONO = '<a:latin typeface="Courier New"/>'
NUMBERED = '<a:pPr><a:buAutoNum type="alphaLcParenR" startAt="2"/></a:pPr>'
SHAPES = {
    "a power": (shape(styled("10") + styled("6", 'baseline="30000"')), "10^6"),
    "struck out": (shape(styled("100", 'strike="sngStrike"')), "~~100~~"),
    "a symbol": (shape(styled("5 \uf06dg", inner='<a:sym typeface="Symbol"/>')), "5 μg"),
    "numbered items": (shape(NUMBERED + styled("Moor"), NUMBERED + styled("Pay")), "- b) Moor\n- c) Pay"),
    "code": (
        shape(styled("if a:", inner=MONO), '<a:pPr lvl="1"/>' + styled("b()", inner=MONO)),
        "```\nif a:\n    b()\n```",
    ),
    "a hidden shape": (shape("Seen") + shape("Unseen", attributes='hidden="1"'), "Seen"),
    "a group": (f"<grpSp>{shape('Inner')}</grpSp>", "Inner"),
    "merged cells": (
        graphic(
            "<a:tbl><a:tr>" + slide_cell("Oslo", 'rowSpan="2"') + slide_cell("1") + "</a:tr>"
            "<a:tr>" + slide_cell("", 'vMerge="1"') + slide_cell("2") + "</a:tr></a:tbl>"
        ),
        "| Oslo | 1 |\n|---|---|\n| Oslo | 2 |",
    ),
    "a chart": (graphic('<chart r:id="chart.xml"/>'), "[Chart]\n\n|  | Tons |\n|---|---|\n| May | 7 |"),
    "a diagram": (graphic('<relIds r:dm="diagram.xml"/>'), "[Diagram]\n\n- Port\n  - Quay"),
}
GRAPHICS = {
    "chart": (
        "chartSpace",
        "<ser><tx><v>Tons</v></tx><cat><pt><v>May</v></pt></cat><val><pt><v>7</v></pt></val></ser>",
    ),
    "diagram": (
        "dataModel",
        f'<ptLst><pt modelId="1"><t><a:p>{styled("Port")}</a:p></t></pt>'
        f'<pt modelId="2"><t><a:p>{styled("Quay")}</a:p></t></pt></ptLst>'
        '<cxnLst><cxn srcId="1" destId="2"/></cxnLst>',
    ),
}


@pytest.mark.parametrize(("slide", "expected"), SHAPES.values(), ids=list(SHAPES))
def test_a_shape_keeps_its_meaning(slide, expected):
    assert convert(pptx(slide, **GRAPHICS)).markdown == f"## Slide 1\n\n{expected}\n"


async def test_slides_have_their_numbers_notes_and_comments(web, site):
    bullets = '<sp><nvSpPr><nvPr><ph idx="1"/></nvPr></nvSpPr>'
    bullets += '<txBody><lstStyle><lvl1pPr><buChar char="•"/></lvl1pPr></lstStyle></txBody></sp>'
    data = pptx(
        shape("Ropes", placeholder='<ph idx="1"/>') + shape("Gear", placeholder='<ph type="title"/>'),
        shape("Old prices"),
        hidden=[2],
        slideLayout=("sldLayout", shapes(bullets, shape("Internal"))),
        notesSlide=("notes", shapes(shape("Speak up"), shape("1", placeholder='<ph type="sldNum"/>'))),
        comments=("cmLst", "<cm><text>Why?</text></cm>"),
    )
    assert convert(data).markdown.startswith(
        "## Slide 1: Gear\n\n- Ropes\n\n[Comment: Why?]\n\n[Slide footer or background: Internal]\n\n"
        "[Speaker notes]\n\nSpeak up\n\n## Slide 2 (hidden)\n\nOld prices\n\n[Comment: Why?]\n\n[Speaker notes]"
    )
    result = await web.fetch(site.serve("/a.pptx", Response(data)), section="Slide 2")
    assert "Old prices" in result.text
    assert "Ropes" not in result.text
    assert "marked in the text: comments (2), hidden slides (1)" in result.text


@pytest.mark.parametrize("x, is_shown", [(8000, True), (9100, False), (-600, False)])
def test_a_note_beside_the_template_is_not_on_the_slide(x, is_shown):
    place = f'<spPr><xfrm><off x="{x}" y="0"/><ext cx="500" cy="500"/></xfrm></spPr>'
    note = shape("Layout 7").replace("<txBody>", f"{place}<txBody>")
    data = pptx(shape("Ropes"), slideLayout=("sldLayout", shapes(note)))
    assert ("Layout 7" in convert(data).markdown) == is_shown


FIRST = [["Year", "Revenue", "Costs"], [2030, 10, 4], []]
STACKED = {
    "with a title": ([["Plan"], ["Year", "Profit"], [2031, 7]], "Plan\n\n| Year | Profit |\n|---|---|\n| 2031 | 7 |"),
    "without one": ([["Quay", "Ships", "Tons"], ["North", 1, 2]], "| Quay | Ships | Tons |\n|---|---|---|"),
    "under years": ([["Quay", 2031, 2032], ["North", 1, 2]], "| Quay | 2031 | 2032 |\n|---|---|---|"),
    "of words": ([["Risks"], ["Cause", "Cure"], ["Ice", "Tugs"]], "Risks\n\n| Cause | Cure |\n|---|---|"),
}
GROUPS = {
    "a named group": [["Later"], [2031, 11, 5], [2032, 12, 6]],
    "missing amounts": [["Next", "n/a", "TBD"], ["Last", 12, 6]],
    "a word for an amount": [["Next", "closed"], ["Last", 12, 6]],
    "a note": [["Source", "Harbour office"]],
}


@pytest.mark.parametrize(("rows", "expected"), STACKED.values(), ids=list(STACKED))
def test_a_table_below_another_has_its_own_header(rows, expected):
    assert f"| 2030 | 10 | 4 |\n\n{expected}" in convert(xlsx(FIRST + rows)).markdown


@pytest.mark.parametrize("rows", GROUPS.values(), ids=list(GROUPS))
def test_rows_after_a_gap_stay_under_their_header(rows):
    assert convert(xlsx(FIRST + rows)).markdown.count("\n|---") == 1


def test_rows_outside_the_columns_above_are_another_table():
    rows = [["Port", "Tons"], ["Oslo", 1], ["Kiel", 2], [], [None, None, "Rate", 5, 6], [None, None, "Low", 3, 4]]
    assert "| Kiel | 2 |\n\n| Rate | 5 | 6 |\n|---|---|---|" in convert(xlsx(rows)).markdown


LEFT = [["Port", "Tons"], ["Oslo", 1], ["Kiel", 2], ["Riga", 3], ["Cork", 4], ["Bari", 5]]
BESIDE = {
    "a longer one": [["Trial"], *([number] for number in range(8))],
    "a summary": [["Sum", 15], ["Mean", 3]],
    "one that starts lower": [[], [], ["Rate", "Days"], [5, 40], [6, 35]],
}
SET_APART = {
    "later years": [[2031, 2032], *([number, number] for number in range(5))],
    "some later years": [[2031, 2032], [], [1, 2], [3, 4]],
    "columns that are seldom filled": [["Reason", "Rebate"], ["Ice", 5], [], ["Fog", 6]],
    "remarks": [[], [], ["Ask Ann"], ["Too low"]],
    "sums in the margin": [["Plan", "Best"], *([number, number] for number in range(5)), [None, 50], [None, 60]],
}


def beside(right):
    return convert(xlsx([[*(a or [None, None]), None, *(b or [])] for a, b in zip_longest(LEFT, right)])).markdown


@pytest.mark.parametrize("right", BESIDE.values(), ids=list(BESIDE))
def test_a_table_beside_another_follows_it(right):
    alone = convert(xlsx(right)).markdown.removeprefix("## One\n")
    assert beside(right) == f"{convert(xlsx(LEFT)).markdown}\n[Further right on the sheet]\n{alone}"


@pytest.mark.parametrize("right", SET_APART.values(), ids=list(SET_APART))
def test_an_empty_column_does_not_part_values_from_their_names(right):
    assert beside(right).count("\n|---") == 1


def box(text, top, width=8000):
    place = f'<spPr><xfrm><off x="0" y="{top}"/><ext cx="{width}" cy="500"/></xfrm></spPr>'
    return shape(text).replace("<txBody>", f"{place}<txBody>")


def test_a_wide_box_at_the_top_is_the_title_of_a_slide_that_has_none():
    assert convert(pptx(box("Ropes", 2000) + box("Gear", 300))).markdown == "## Slide 1: Gear\n\nRopes\n"
    assert convert(pptx(box("Ropes", 2000))).markdown == "## Slide 1\n\nRopes\n"
    assert convert(pptx(box("Quay", 300, width=900))).markdown == "## Slide 1\n\nQuay\n"


def test_a_slide_of_many_boxes_says_that_their_places_are_lost():
    boxes = [box(f"Step {number}", 2000, width=900) for number in range(6)]
    assert "[Not read: how this slide's text boxes" in convert(pptx("".join(boxes))).markdown
    assert "Not read" not in convert(pptx("".join(boxes[:3]))).markdown


def at(x, y, *lines, placeholder=""):
    place = f'<spPr><xfrm><off x="{x}" y="{y}"/><ext cx="900" cy="900"/></xfrm></spPr>'
    return shape(*lines, placeholder=placeholder).replace("<txBody>", f"{place}<txBody>")


LIFTED = '<xfrm><off x="0" y="1000"/><ext cx="900" cy="900"/><chOff x="0" y="5000"/><chExt cx="900" cy="900"/></xfrm>'
ARRANGED = {
    "down": at(0, 3000, "c") + at(0, 1000, "a") + at(0, 2000, "b"),
    "across": at(2000, 1000, "c") + at(1000, 1100, "b") + at(0, 1200, "a"),
    "headed columns": at(0, 1000, "a") + at(1000, 1000, "d") + at(0, 2000, "b", "c") + at(1000, 2000, "e", "f"),
    "labelled rows": at(1000, 1000, "b", "c") + at(0, 1000, "a") + at(0, 2000, "d") + at(1000, 2000, "e", "f"),
    "in a group": at(0, 2000, "b", "c") + f"<grpSp><grpSpPr>{LIFTED}</grpSpPr>{at(0, 5000, 'a')}</grpSp>",
    "placed by the layout": shape("b", "c", placeholder='<ph idx="1"/>') + at(0, 1000, "a"),
}


@pytest.mark.parametrize("slide", ARRANGED.values(), ids=list(ARRANGED))
def test_a_few_boxes_are_read_as_they_stand(slide):
    layout = ("sldLayout", shapes(at(0, 2000, placeholder='<ph idx="1"/>')))
    letters = convert(pptx(slide, slideLayout=layout)).markdown.removeprefix("## Slide 1").split()
    assert "".join(letters) in ("abc", "abcdef")


def merged(rows, *areas):
    cells = "".join(f'<mergeCell ref="{area}"/>' for area in areas)
    return convert(xlsx(rows, around=f"<mergeCells>{cells}</mergeCells>")).markdown


@pytest.mark.parametrize("areas", [("B1:C1",), ("A1:A2", "B1:C1")])
def test_a_header_of_two_rows_names_each_column_in_one(areas):
    markdown = merged([["Quay", "Ships", ""], ["", "In", "Out"], ["North", 3, 4]], *areas)
    assert "| Quay | Ships / In | Ships / Out |\n|---|---|---|\n| North | 3 | 4 |" in markdown


@pytest.mark.parametrize("first", [["North", "Ann", "Bo"], ["", 1, 2]])
def test_a_row_of_data_under_a_merged_name_stays_a_row(first):
    assert "| Quay | Ships | Ships |" in merged([["Quay", "Ships", ""], first, ["South", 3, 4]], "B1:C1")
