import pytest

from support.office import odf
from webken import convert

STYLES = (
    '<font-face name="Code" font-family="\'Liberation Mono\'"/>'
    '<style family="text" name="up"><text-properties text-position="super 58%"/></style>'
    '<style family="text" name="struck"><text-properties text-line-through-style="solid"/></style>'
    '<style family="text" name="hidden"><text-properties display="none"/></style>'
    '<style family="text" name="symbol"><text-properties font-name="Symbol"/></style>'
    '<style family="paragraph" name="code"><text-properties font-name="Code"/></style>'
    '<style family="table" name="hidden"><table-properties display="false"/></style>'
    '<style family="drawing-page" name="hidden"><drawing-page-properties visibility="hidden"/></style>'
    '<list-style name="L"><list-level-style-number level="1" num-format="1" num-suffix="." start-value="3"/>'
    '<list-level-style-number level="2" num-format="a" display-levels="2"/></list-style>'
)
DECLARED = (
    '<forms><form><checkbox id="c" current-state="checked" label="Yes"/></form></forms><tracked-changes>'
    '<changed-region id="old"><deletion><change-info><creator>Ann</creator></change-info>'
    "<p>100</p></deletion></changed-region>"
    '<changed-region id="new"><insertion/></changed-region></tracked-changes>'
)
TEXTS = {
    "a power": ('<p>10<span style-name="up">6</span> rows</p>', "10^6 rows"),
    "struck out": ('<p><span style-name="struck">100</span></p>', "~~100~~"),
    "a symbol": ('<p>5 <span style-name="symbol">\uf06d</span>g</p>', "5 μg"),
    "hidden text": ('<p>900<span style-name="hidden">1</span></p>', "900", "hidden passages"),
    "a hidden section": ('<p>900</p><section display="none"><p>1</p></section>', "900", "hidden passages"),
    "a checkbox": ('<p><control control="c"/></p>', "☒ Yes"),
    "a deletion": ('<p><change change-id="old"/>900</p>', "<del>100</del>900", "tracked changes"),
    "an insertion": (
        '<p>1<change-start change-id="new"/>0<change-end change-id="new"/> t</p>',
        "1<ins>0</ins> t",
        "tracked changes",
    ),
    "a comment": (
        "<p>30<annotation><creator>Ann</creator><p>Low</p></annotation></p>",
        "30 [Comment by Ann: Low]",
        "comments",
    ),
    "a note": (
        "<p>40<note><note-citation>1</note-citation><note-body><p>Net</p></note-body></note></p>",
        "40[^1]\n\n[^1]: Net",
    ),
    "a heading": ('<h outline-level="2">Fees</h>', "## Fees"),
    "code": ('<p style-name="code">if a:</p><p style-name="code"><s c="4"/>b()</p>', "```\nif a:\n    b()\n```"),
    "lists": (
        '<list style-name="L"><list-item><p>a</p><list><list-item><p>b</p></list-item></list></list-item></list>'
        '<list style-name="L" continue-numbering="true"><list-item><p>c</p></list-item></list>',
        "3. a\n   - 3.a b\n4. c",
    ),
    "an item whose parent has no number": (
        '<list style-name="L"><list-header><list><list-item><p>a</p></list-item></list></list-header>'
        "<list-item><p>b</p></list-item></list>",
        "- 3.a a\n4. b",
    ),
    "a field that was never worked out": (
        '<p><expression formula="ooow:a+b"/></p>',
        "`=a+b`",
        "formulas saved without a value",
    ),
    "a frame in the line": ('<p>a <frame anchor-type="as-char"><text-box><p>b</p></text-box></frame> c</p>', "a b c"),
    "a text box": ("<p>a<frame><text-box><p>Boxed</p></text-box></frame></p>", "a\n\nBoxed"),
    "a picture": ("<p><frame><image/><image/><desc>A tug</desc></frame></p>", "[Picture: A tug]", "pictures"),
}


@pytest.mark.parametrize("case", TEXTS.values(), ids=list(TEXTS))
def test_a_text_keeps_its_meaning(case):
    body, expected, *counted = case
    masters = '<master-page name="Standard"><header><p>DRAFT</p></header>'
    masters += "<footer><p><page-number>1</page-number></p></footer></master-page>"
    document = convert(odf("text", DECLARED + body, STYLES, masters))
    assert document.markdown == f"[Page header: DRAFT]\n\n{expected}\n"
    assert document.receipt.counts == dict.fromkeys(counted, 1)


def cell(text, attributes=""):
    return f"<table-cell {attributes}><p>{text}</p></table-cell>"


def test_a_spreadsheet():
    rest = '<table-cell number-columns-repeated="16000"/>'
    rows = [
        cell("Port") + cell("From") + cell("To") + rest,
        cell("Oslo", 'number-rows-spanned="2"')
        + cell("01/02/24", 'date-value="2024-02-01" number-columns-repeated="2"'),
        "<covered-table-cell/>" + cell("13%", 'value="0.125"'),
    ]
    body = "".join(f"<table-row>{row}</table-row>" for row in rows)
    body += f'<table-row visibility="filter">{cell("Bergen")}</table-row>'
    body += f'<table-row number-rows-repeated="1000000">{rest}</table-row>'
    data = odf(
        "spreadsheet", f'<table name="One">{body}</table><table name="Two" style-name="hidden">{body}</table>', STYLES
    )
    document = convert(data)
    table = "| Port | From | To |\n|---|---|---|\n| Oslo | 2024-02-01 | 2024-02-01 |\n| Oslo | 13% |  |"
    assert document.markdown == f"## One\n\n{table}\n"
    assert document.receipt.counts == {"hidden rows": 1, "hidden sheets": 1, "rounded numbers": 2}
    assert "| Oslo | 0.125 |  |\n| Bergen |  |  |\n\n## Two (hidden)" in convert(data, raw=True).markdown


@pytest.mark.parametrize(
    ("shown", "attributes", "expected"),
    [
        ("", 'time-value="PT2H"', "PT2H"),
        ("2024-02-01", 'date-value="2024-02-01"', "2024-02-01"),
        ("5", 'value="-5"', "-5"),
        ("(5)", 'value="-5"', "(5)"),
    ],
)
def test_a_cell_is_given_so_that_it_cannot_be_misread(shown, attributes, expected):
    body = f"<table><table-row>{cell(shown, attributes)}</table-row></table>"
    assert f"| {expected} |" in convert(odf("spreadsheet", body)).markdown


def test_a_presentation():
    def frame(kind, text):
        return f'<frame class="{kind}"><text-box><p>{text}</p></text-box></frame>'

    first = (
        f"<page>{frame('outline', 'Ropes')}{frame('title', 'Gear')}<notes>{frame('notes', 'Speak up')}</notes></page>"
    )
    second = f'<page style-name="hidden">{frame("outline", "Old")}{frame("page-number", "2")}</page>'
    assert convert(odf("presentation", first + second, STYLES)).markdown == (
        "## Slide 1: Gear\n\nRopes\n\n[Speaker notes]\n\nSpeak up\n\n## Slide 2 (hidden)\n\nOld\n"
    )


def test_a_converted_slide_has_its_title_and_no_page_number_in_its_notes():
    body = '<custom-shape y="5cm" width="22cm"><p>Ropes</p></custom-shape>'
    title = '<g><custom-shape y="1cm" width="22cm"><p>Gear</p></custom-shape></g>'
    notes = "<notes><custom-shape><p><page-number>1</page-number></p></custom-shape></notes>"
    assert convert(odf("presentation", f"<page>{body}{title}{notes}</page>")).markdown == "## Slide 1: Gear\n\nRopes\n"
