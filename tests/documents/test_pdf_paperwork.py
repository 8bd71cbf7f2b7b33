"""Invoices, accounts, flyers and forms that were filled in by hand."""

from itertools import pairwise

import pytest

from support.pdfs import Annotation, Text, grid, make_pdf, rectangle, stroke, table
from webken import convert

PROSE = "the pump must never run dry since its seals"


def markdown(*page):
    return convert(make_pdf(list(page))).markdown.removeprefix("--- Page 1 ---").strip()


@pytest.mark.parametrize("mark", ["/Subtype/Stamp/Name/Check", "/Subtype/Ink", "/Subtype/FreeText/Contents(X)"])
@pytest.mark.parametrize("box", [Text("☐", 200, 100, font="Unicode"), rectangle(200, 92, 209, 101)])
def test_a_mark_laid_over_a_box_ticks_it(mark, box):
    page = [Text("☐", 150, 100, font="Unicode"), Text("Yes", 162, 100), box, Text("No", 214, 100)]
    assert markdown(*page, Annotation(mark, (201, 88, 213, 100))) == "☐ Yes ☒ No"


def test_notes_and_pen_strokes_say_where_they_are():
    page = [Text("Locker:", y=100), Text("Room", y=160), Text("Left", y=200), Text("Right", 150, 200)]
    typed = [Annotation("/Subtype/FreeText/Contents(12)", box) for box in ((115, 90, 140, 102), (72, 136, 95, 148))]
    assert markdown(*page, *typed, Annotation("/Subtype/Ink", (145, 186, 185, 206))).splitlines()[-3:] == [
        '- Note near "Locker:": 12',
        '- Note near "Room": 12',
        '- Drawn mark on "Right"',
    ]


def test_boxes_that_are_pictures_are_named():
    icons = [f"q 14 0 0 14 {x} 689 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q".encode() for x in (105, 240)]
    text = markdown(Text("Post:", y=100), Text("Mail:", 200, 100), *icons)
    assert text.endswith("[Not read: small pictures among the words (2), which may be ticks or icons.]")


def test_the_parts_of_a_logo_or_a_diagram_are_no_checkboxes():
    box, label = rectangle(200, 90, 212, 102), Text("Pumps", 218, 100)
    rays = [stroke(200 + step, 91, 206 + step, 101) for step in range(6)]
    assert markdown(box, label) == "☐ Pumps"
    assert markdown(box, *rays, label) == "Pumps"
    assert markdown(box, stroke(120, 96, 200, 96), label) == "Pumps"


def test_the_labels_of_totals_stay_beside_their_figures():
    rules = [*grid((72, 300, 400, 480), (88, 104, 120)), *grid((400, 480), (120, 140, 160, 180))]
    totals = [("Total", 360, "110.00"), ("Balance carried over", 250, "500.00"), ("Due", 360, "610.00")]
    texts = table([["Item", "Price", "Sum"], ["Rope", "55.00", "110.00"]], (72, 300, 400), 100)
    for row, (label, x, figure) in enumerate(totals):
        texts += [Text(label, x, 134 + 20 * row), Text(figure, 404, 134 + 20 * row)]
    rows = [[cell for cell in map(str.strip, row.split("|")) if cell] for row in markdown(*rules, *texts).splitlines()]
    assert rows[-3:] == [[label, figure] for label, _, figure in totals]


def test_a_single_answer_stays_under_its_label():
    xs = (72, 170, 270, 370)
    text = markdown(*grid(xs, (88, 104, 120)), *table([["Seller", "Order", "Terms"], ["", "A-17"]], xs, 100))
    assert text.splitlines()[::2] == ["| Seller | Order | Terms |", "|  | A-17 |  |"]


def test_measurements_between_one_pair_of_rules_are_rows():
    rows = [["Data", "Value"], ["Supply", "1.2 to 3.6 V"], ["Ripple", "± 3 % at rest"], ["Bus", "SPI"]]
    text = markdown(*grid((72, 200, 350), (88, 104, 136, 152)), *table(rows, (72, 200), 100))
    assert text.splitlines()[2:4] == ["| Supply | 1.2 to 3.6 V |", "| Ripple | ± 3 % at rest |"]


def test_a_currency_sign_is_no_column():
    xs = (72, 200, 220, 300)
    rows = [["Item", "", "2020"], ["Cash", "$", "319"], ["Stock", "", "12"]]
    text = markdown(*grid(xs, (88, 104, 120, 136)), *table(rows, xs, 100))
    assert text.splitlines()[2:] == ["| Cash | $ 319 |", "| Stock | 12 |"]


def test_a_striped_account_keeps_its_years():
    xs = (72, 250, 350, 450)
    rows = [["", "2020", "2019"], *([name, "1,200", "900"] for name in ("Cash", "Stock", "Land", "Ships", "Total"))]
    stripes = [rectangle(x, y, right, y + 16, "f") for y in (104, 136, 168) for x, right in pairwise(xs)]
    text = markdown(b"0.8 g", *stripes, b"0 g", stroke(450, 104, 450, 184), *table(rows, xs, 100))
    assert text.splitlines()[:3:2] == ["|  | 2020 | 2019 |", "| Cash | 1,200 | 900 |"]


def test_a_box_that_floats_on_the_right_is_apart_from_the_prose():
    box = table(
        [[name, "800 km"] for name in ("Length", "Width", "Coast", "Border", "Road", "Rail")], (380, 470), 100, 28
    )
    text = markdown(*box, *(Text(PROSE, y=100 + 14 * row) for row in range(12)))
    assert "| Width | 800 km |" in text.splitlines()
    assert " ".join([PROSE] * 12) in text


def test_a_table_that_is_made_of_separate_boxes_is_set_out_as_it_lies():
    rows = [[f"{name} {number}" for name in ("Pump", "Valve", "Tank")] for number in range(8)]
    words = table(rows, (72, 220, 370), 100)
    assert "cells are unclear" in markdown(*words, stroke(200, 60, 200, 140), stroke(350, 170, 350, 260))
    assert "cells are unclear" not in markdown(*words, stroke(200, 88, 200, 216), stroke(350, 88, 350, 216))


def test_a_slanted_watermark_joins_no_line():
    watermark = b"BT /Helvetica 90 Tf .7 .7 -.7 .7 220 480 Tm (Paid) Tj ET"
    assert "Account 4321" in markdown(Text(PROSE, y=100), Text("Account 4321", y=260), watermark).splitlines()


def statement(*heads):
    top = [Text(head, y=40 + 13 * row) for row, head in enumerate(heads)]
    return [*top, *(Text(PROSE, y=150 + 14 * row) for row in range(4))]


@pytest.mark.parametrize("scale", ["(in thousands)", "Amounts in millions of euros"])
def test_the_scale_of_an_account_stays_on_every_page(scale):
    document = convert(make_pdf(*[statement("Harbour Ltd", scale)] * 3))
    assert document.markdown.count(scale) == 3
    assert document.receipt.trimmed == 2


def test_a_title_that_repeats_is_kept_where_it_first_stands():
    pages = [statement("Assets", "Audited"), statement("Equity", "Audited"), statement("Equity", "Audited")]
    text = convert(make_pdf(*pages)).markdown
    assert (text.count("Equity"), text.count("Audited")) == (1, 2)


def test_a_line_of_figures_is_no_label_that_spans_rows():
    rules = [*grid((72, 300, 400), (88, 104, 146)), stroke(300, 118, 400, 118), stroke(300, 132, 400, 132)]
    rows = [
        ["Prices", "Note"],
        ["Iowa 1.35 1.42 1.38", "a"],
        ["Ohio 1.49 1.51 1.50", "b"],
        ["Utah 1.10 1.20 1.30", "c"],
    ]
    assert "| Ohio 1.49 1.51 1.50 | b |" in markdown(*rules, *table(rows, (72, 300), 100, 14))
