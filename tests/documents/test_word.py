"""A piece of a Word file, the Markdown that it must give, and what the receipt must count."""

import pytest

from support.office import LINK, docx, paragraph, run
from webken import Error, convert

SUPER, SUB = '<vertAlign val="superscript"/>', '<vertAlign val="subscript"/>'
CODE = '<rFonts ascii="Consolas"/>'
STYLES = (
    "styles",
    '<style styleId="H"><name val="heading 2"/></style>'
    '<style styleId="Clause"><basedOn val="H"/><pPr><numPr><numId val="1"/></numPr></pPr></style>'
    '<style styleId="Part"><pPr><numPr><numId val="1"/></numPr></pPr></style>'
    f'<style styleId="Power"><rPr>{SUPER}</rPr></style>'
    '<style styleId="Secret"><basedOn val="Secret"/><rPr><vanish/></rPr></style>',
)
NUMBERING = (
    "numbering",
    '<abstractNum abstractNumId="0">'
    '<lvl ilvl="0"><start val="3"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>'
    '<lvl ilvl="1"><start val="1"/><pStyle val="Part"/><numFmt val="lowerRoman"/><lvlText val="%1(%2)"/></lvl>'
    '<lvl ilvl="2"><numFmt val="bullet"/><lvlText val="\uf0fc"/><rPr><rFonts ascii="Wingdings"/></rPr></lvl>'
    '</abstractNum><num numId="1"><abstractNumId val="0"/></num>'
    '<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>',
)
COMMENTS = ("comments", f'<comment id="1" author="Ann">{paragraph("Too low")}</comment>')
RELATED = {
    "styles": STYLES,
    "numbering": NUMBERING,
    "footnotes": ("footnotes", f'<footnote id="2">{paragraph("In summer.")}</footnote>'),
    "header": ("hdr", paragraph("DRAFT")),
    "footer": ("ftr", paragraph("Page ", f'<fldSimple instr="PAGE">{run("1")}</fldSimple>')),
}


def item(text, level=0, list_id=1):
    return paragraph(text, properties=f'<numPr><ilvl val="{level}"/><numId val="{list_id}"/></numPr>')


def field(instruction, result="", data=""):
    start = f'<r><fldChar fldCharType="begin"><ffData>{data}</ffData></fldChar><instrText>{instruction}</instrText></r>'
    middle = f'<r><fldChar fldCharType="separate"/></r>{run(result)}' if result else ""
    return f'{start}{middle}<r><fldChar fldCharType="end"/></r>'


def cell(text, properties=""):
    return f"<tc><tcPr>{properties}</tcPr>{text if text.startswith('<') else paragraph(text)}</tc>"


def table(*rows):
    cells = ("".join(each if each.startswith("<") else cell(each) for each in row) for row in rows)
    return f"<tbl>{''.join(f'<tr>{row}</tr>' for row in cells)}</tbl>"


BOX = f"<txbxContent>{paragraph('Boxed')}</txbxContent>"
CASES = {
    "hyphens": (paragraph("<r><noBreakHyphen/><t>20 har</t><softHyphen/><t>bours</t></r>"), "-20 harbours"),
    "a power": (paragraph("10", run("-6", SUPER), " and x", run("2", SUPER), "y"), "10^-6 and x^(2)y"),
    "a power by style": (paragraph("2", run("31", '<rStyle val="Power"/>')), "2^31"),
    "a power raised by hand": (paragraph("2", run("31", '<position val="8"/>')), "2^31"),
    "subscripts": (paragraph("H", run("2", SUB), "O is 1010", run("2", SUB)), "H2O is 1010_2"),
    "an ordinal": (paragraph("1", run("st", SUPER)), "1st"),
    "a symbol": (paragraph("5 ", '<r><sym font="Symbol" char="F06D"/></r>', "g"), "5 μg"),
    "letters in a symbol font": (paragraph("5 k", run("W", '<rFonts ascii="Symbol"/>')), "5 kΩ"),
    "a symbol as a field": (paragraph(field(r'SYMBOL 177 \f "Symbol"'), "2"), "±2"),
    "an unknown symbol": (paragraph('<r><sym font="Webdings" char="F0F0"/></r>'), "\ufffd", "unknown symbols"),
    "a digit in a font of ornaments": (
        paragraph(run("4", '<rFonts ascii="Acme Dingbats"/>')),
        "\ufffd",
        "unknown symbols",
    ),
    "strike-through": (paragraph(run("100", "<strike/>"), " 900"), "~~100~~ 900"),
    "emphasis, but not inside a number": (paragraph(run("Pay ", "<b/>"), "1", run("00", "<i/>")), "**Pay** 100"),
    "a checkbox control": (
        paragraph('<sdt><sdtPr><checkbox><checked val="1"/></checkbox></sdtPr></sdt>', " Yes"),
        "☒ Yes",
    ),
    "a checkbox field": (
        paragraph(field("FORMCHECKBOX", data='<checkBox><default val="1"/><checked val="0"/></checkBox>'), " No"),
        "☐ No",
    ),
    "a list field": (
        paragraph(
            field("FORMDROPDOWN", data='<ddList><result val="1"/><listEntry val="A"/><listEntry val="B"/></ddList>')
        ),
        "B",
    ),
    "a deletion": (
        paragraph("Do ", "<del><r><delText>not</delText></r></del>"),
        "Do <del>not</del>",
        "tracked changes",
    ),
    "an insertion": (paragraph("1", f"<ins>{run('0')}</ins>"), "1<ins>0</ins>", "tracked changes"),
    "a comment": (
        paragraph("30", '<r><commentReference id="1"/></r>', " s"),
        "30 [Comment by Ann: Too low] s",
        "comments",
    ),
    "a footnote": (paragraph("40", '<r><footnoteReference id="2"/></r>'), "40[^1]\n\n[^1]: In summer."),
    "hidden text": (
        paragraph("900", run("1", "<vanish/>"), run("2", '<rStyle val="Secret"/>')),
        "900",
        "hidden passages",
    ),
    "a header, but no page number": (
        paragraph("Text") + '<sectPr><headerReference r:id="header.xml"/><footerReference r:id="footer.xml"/></sectPr>',
        "[Page header: DRAFT]\n\nText",
    ),
    "a link": (paragraph(f'<hyperlink r:id="{LINK}">{run("tides")}</hyperlink>'), f"[tides]({LINK})"),
    "a link as a field": (paragraph(field(f'HYPERLINK "{LINK}"', "tides")), f"[tides]({LINK})"),
    "a numbered heading": (paragraph("Fees", properties='<pStyle val="Clause"/>'), "## 3. Fees"),
    "a level that a style is bound to": (paragraph("a", properties='<pStyle val="Part"/>'), "- 3(i) a"),
    "lists": (
        item("a") + item("b", 1) + item("c", 1) + item("d", 2) + item("e") + item("f", 1) + item("g", 0, 2),
        "3. a\n   - 3(i) b\n   - 3(ii) c\n     - ✓ d\n4. e\n   - 4(i) f\n1. g",
    ),
    "code": (
        paragraph(run("if a_b:", CODE))
        + paragraph(run("    c()", CODE))
        + paragraph()
        + paragraph(run("d()", CODE), properties='<ind left="480"/>'),
        "```\nif a_b:\n    c()\n\n    d()\n```",
    ),
    "code in an ordinary font": (paragraph("<r><t>if a:</t><br/><t>    b()</t></r>"), "if a:\n    b()"),
    "merged cells": (
        table(
            ["Port", cell("Tons", '<gridSpan val="2"/>')],
            [cell("Oslo", '<vMerge val="restart"/>'), "1", cell("9", '<vMerge val="restart"/>')],
            [cell("", "<vMerge/>"), "2|3", cell("", "<vMerge/>")],
        ),
        "| Port | Tons | Tons |\n|---|---|---|\n| Oslo | 1 | 9 |\n| Oslo | 2\\|3 | 9 (merged) |",
    ),
    "a table in a cell": (table(["a", cell(table(["1", "2"], ["3", "4"]))]), "| a | 1; 2<br>3; 4 |\n|---|---|"),
    "a text box, once": (
        paragraph(
            f"<r><AlternateContent><Choice><drawing>{BOX}</drawing></Choice><Fallback><pict>{BOX}</pict></Fallback></AlternateContent></r>"
        ),
        "Boxed",
    ),
    "a picture": (paragraph('<r><drawing><docPr descr="A tug"/><pic/></drawing></r>'), "[Picture: A tug]", "pictures"),
    "an object": (paragraph("<r><object/></r>"), "[Embedded object]", "embedded objects"),
    "an equation": (
        paragraph(
            f"<oMath><f><num>{run('1')}</num><den><sSup><e>{run('x')}</e><sup>{run('2')}</sup></sSup></den></f></oMath>"
        ),
        r"$\frac{1}{x^{2}}$",
    ),
    "what looks like markup": (paragraph("# &lt;b&gt; 2*3 ", run("x", "<b/>"), " 4*5"), r"\# \<b> 2\*3 **x** 4\*5"),
}


@pytest.mark.parametrize("case", CASES.values(), ids=list(CASES))
def test_meaning_survives(case):
    body, expected, *counted = case
    comments = {"comments": COMMENTS} if "commentReference" in body else {}
    document = convert(docx(body, **RELATED, **comments))
    assert document.markdown == f"{expected}\n"
    assert document.receipt.counts == dict.fromkeys(counted, 1)


def test_a_comment_that_is_anchored_nowhere_comes_last():
    assert convert(docx(paragraph("30"), comments=COMMENTS)).markdown == "30\n\n[Comment by Ann: Too low]\n"


@pytest.mark.parametrize(
    ("body", "code"),
    [("<p>", "damaged_document"), ("<sdt>" * 5_000 + "</sdt>" * 5_000, "damaged_document"), ("", "empty_document")],
    ids=["broken XML", "absurd nesting", "no text"],
)
def test_a_bad_document_is_refused(body, code):
    with pytest.raises(Error) as raised:
        convert(docx(body))
    assert raised.value.code == code


def test_a_section_break_takes_no_number():
    section_break = paragraph(properties='<pStyle val="Clause"/><sectPr/>')
    clause = paragraph("Fees", properties='<pStyle val="Clause"/>')
    assert convert(docx(section_break + clause, **RELATED)).markdown.startswith("## 3. Fees\n")


def test_walls_that_are_not_quite_in_line_make_no_column():
    two = '<gridSpan val="2"/>'
    columns = "".join(f'<gridCol w="{width}"/>' for width in (900, 100, 900))
    bits = table([cell("Bit 1", two), "Bit 0"], ["Auth", cell("Session is present already", two)])
    data = docx(bits.replace("<tbl>", f"<tbl><tblGrid>{columns}</tblGrid>"))
    assert convert(data).markdown == "| Bit 1 | Bit 0 |\n|---|---|\n| Auth | Session is present already |\n"


def test_a_list_that_is_indented_further_is_a_sub_list():
    def item(text, list_id, indents=""):
        return paragraph(text, properties=f'<numPr><ilvl val="0"/><numId val="{list_id}"/></numPr>{indents}')

    lists = "".join(
        f'<abstractNum abstractNumId="{n}"><lvl ilvl="0"><numFmt val="bullet"/><lvlText val="•"/>'
        f'<pPr><ind left="{720 * n}" hanging="360"/></pPr></lvl></abstractNum>'
        f'<num numId="{n}"><abstractNumId val="{n}"/></num>'
        for n in (1, 2)
    )
    body = item("Gear", 1) + item("Rope", 2) + item("Crew", 1) + item("Cook", 1, '<ind left="1440"/>')
    body += item("Fees", 1) + item("Tides", 1, '<ind hanging="100"/>')
    markdown = convert(docx(body, numbering=("numbering", lists))).markdown
    assert markdown == "- Gear\n  - Rope\n- Crew\n  - Cook\n- Fees\n- Tides\n"
