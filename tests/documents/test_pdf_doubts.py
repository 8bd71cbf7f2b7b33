"""Where a page's layout is in doubt, its words keep their places and the result says so."""

import random
import re
from collections import Counter

import pytest

from support.pdfs import Picture, Text, circle, grid, make_pdf, rectangle, stroke, table
from webken import convert
from webken.extract.pdf.math_fonts import as_shown, math_font

PROSE = "the pump must never run dry since its seals"
SIDES = (("Left", 72), ("Right", 320))


def read(*page):
    return convert(make_pdf(list(page)))


def markdown(*page):
    return read(*page).markdown.removeprefix("--- Page 1 ---").strip()


def paragraph(name, x, y, lines=4):
    return [Text(f"{name} must never run dry here", x, y + 13 * row) for row in range(lines)]


def sketched(document):
    return [line.split() for line in document.markdown.split("```")[1].strip("\n").splitlines()]


def test_a_field_that_covers_several_bits_is_in_each():
    rules = [*grid((72, 150, 390), (88, 104, 120, 136)), stroke(230, 88, 230, 104), stroke(310, 88, 310, 104)]
    rules += [stroke(310, 104, 310, 120), stroke(230, 120, 230, 136), stroke(310, 120, 310, 136)]
    words = table(
        [["Name", "Bit 2", "Bit 1", "Bit 0"], ["CTRL", "", "", "EN"], ["IRQ", "A", "B", "C"]], (72, 150, 230, 310), 100
    )
    assert "| CTRL | MODE | MODE | EN |" in markdown(*rules, *words, Text("MODE", 214, 116))


def test_a_unit_that_covers_several_rows_is_in_each():
    rules = [*grid((72, 150, 230, 310), (88, 104, 152)), stroke(72, 120, 230, 120), stroke(72, 136, 230, 136)]
    rows = [["Time", "Max", "Unit"], ["Rise", "45"], ["Fall", "20", "ms"], ["Hold", "15"]]
    lines = markdown(*rules, *table(rows, (72, 150, 230), 100)).splitlines()
    assert lines[2:] == ["| Rise | 45 | ms |", "| Fall | 20 | ms |", "| Hold | 15 | ms |"]


def test_a_figure_that_covers_two_columns_is_marked_where_it_repeats():
    rules = [*grid((72, 150, 310), (88, 104, 120, 136)), stroke(230, 88, 230, 120)]
    words = table([["Pin", "Min", "Max"], ["A", "1", "2"], ["B"]], (72, 150, 230), 100)
    assert "| B | 3.3 | 3.3 (merged) |" in markdown(*rules, *words, Text("3.3", 222, 132))


def test_a_heading_covers_the_columns_that_its_rule_does():
    rows = [
        ["Site", "In", "Out", "In", "Out"],
        *([name, "1.5", "2.5", "3.5", "4.5"] for name in ("Oslo", "Rome", "Bern")),
    ]
    heads = [Text("North", 185, 82), Text("South", 345, 82), stroke(150, 87, 255, 87), stroke(310, 87, 415, 87)]
    assert "|  | North | North | South | South |" in markdown(*heads, *table(rows, (72, 150, 230, 310, 390), 100))


def test_an_empty_ruled_table_is_a_table():
    page = [
        *grid((72, 200, 330, 460), (88, 104, 130, 156)),
        *table([["Name", "Date", "Signature"]], (72, 200, 330), 100),
    ]
    assert markdown(*page).splitlines() == ["| Name | Date | Signature |", "|---|---|---|"]


def test_a_gap_parts_values_that_no_rule_does():
    page = [Text("OREGON", y=100), Text("93-0000001", 350, 100), Text("(State)", y=113), Text("(Tax number)", 350, 113)]
    assert markdown(*page).splitlines() == ["OREGON | 93-0000001", "(State) | (Tax number)"]


def test_figures_of_several_columns_in_one_cell_keep_their_places():
    rows = [["Oslo", "1 - 2", "3 - 4", "low"], ["Rome", "5 - 6", "7 - 8", "high"], ["Bern", "2 - 3", "4 - 5", "low"]]
    document = read(*grid((72, 150, 400, 480), (88, 104, 120, 136)), *table(rows, (72, 150, 280, 400), 100))
    assert document.receipt.doubts == {1: ["table"]}
    assert re.search(r"Rome  +5 - 6  +7 - 8  +high", document.markdown)


def test_the_axis_of_a_chart_stays_out_of_the_table_beside_it():
    rows = [[name, "1.35", "1.42"] for name in ("Oslo", "Rome", "Bern", "Riga", "Lima")]
    axis = [Text(str(50 - 10 * step), 350, 100 + 16 * step) for step in range(5)]
    document = read(*table(rows, (72, 150, 230), 100), *axis, stroke(368, 161, 520, 161), stroke(368, 90, 368, 161))
    assert "| Rome | 1.35 | 1.42 |" in document.markdown.splitlines()
    assert sketched(document) == [["50"], ["40"], ["30"], ["20"], ["10"]]
    assert document.receipt.doubts == {1: ["drawing"]}


LABELS = [Text("Pump", 110, 124), Text("Valve", 310, 124), Text("Tank", 110, 204), Text("Drain", 310, 204)]
DIAGRAMS = {
    "curves": [*(circle(x, y, 36) for x in (125, 325) for y in (120, 200)), stroke(160, 125, 290, 195)],
    "a caption": [rectangle(100, 100, 360, 220), Text("Figure 2. The loop", 100, 240)],
}


@pytest.mark.parametrize("shapes", DIAGRAMS.values(), ids=list(DIAGRAMS))
def test_the_labels_of_a_diagram_keep_their_places(shapes):
    document = read(*shapes, *LABELS[::-1], *(Text(PROSE, y=300 + 14 * row) for row in range(12)))
    assert sketched(document) == [["Pump", "Valve"], ["Tank", "Drain"]]
    assert " ".join([PROSE] * 12) in document.markdown


def test_a_fraction_is_set_out_as_on_the_page():
    document = read(Text("V + 2", 128, 93), Text("R", 138, 108), stroke(126, 97, 158, 97), Text("I =", 108, 100))
    assert sketched(document) == [["V", "+", "2"], ["I", "=", "───────"], ["R"]]
    assert document.receipt.doubts == {1: ["equation"]}


def test_equations_of_one_line_each_stay_lines():
    assert markdown("a = 1", "b = 2", "c = 3").splitlines() == ["a = 1", "b = 2", "c = 3"]


def test_two_texts_with_a_rule_between_them_are_no_table():
    sides = [Text(f"{name} must never run dry in here", x, 100 + 24 * row) for name, x in SIDES for row in range(6)]
    text = markdown(*grid((66, 310, 560), (80, 240)), *sides)
    assert re.findall(r"Left|Right|\|", text) == ["Left"] * 6 + ["Right"] * 6


def test_a_fraction_in_a_cell_is_named():
    cells = table([["Name", "Law"], ["Ohm"]], (20, 100), 70, 30)
    fraction = [Text("V + 2", 128, 93), Text("R", 138, 108), stroke(126, 97, 158, 97), Text("I =", 108, 100)]
    assert read(*grid((20, 100, 200), (56, 78, 120)), *cells, *fraction).receipt.doubts == {1: ["formulas"]}


def test_a_heading_that_wraps_at_a_hyphen_gains_no_space():
    title = [Text("Order 2023-", y=100, size=20), Text("0379", y=122, size=20)]
    assert markdown(*title, *paragraph("It", 72, 160)).startswith("# Order 2023-0379")


def test_a_subscript_that_is_drawn_late_goes_to_its_word():
    start = b"BT /Helvetica 11 Tf 72 692 Td [(Dose) -700 (is assi)] TJ ET"
    assert markdown(start, Text("3", 97.7, 102, 7), Text("gned here", 136, 100)) == "Dose3 is assigned here"


def test_signs_that_are_drawn_before_their_letters_stand_between_them():
    signs, letters = b"[(=) -1500 (+)] TJ", b"[(a) -1500 (b) -1500 (c)] TJ"
    page = (b"BT /Helvetica 11 Tf %d 692 Td %s ET" % each for each in ((83, signs), (72, letters)))
    assert "a = b + c" in " ".join(markdown(*page).split())


def test_a_formula_keeps_its_scripts():
    x, scripts = Text("x", 101, 100, font="CMMI10"), [Text("2", 107, 96, 7), Text("i", 107, 103, 7, "CMMI10")]
    assert markdown(Text("Take", y=100), x, *scripts, Text("here", 116, 100)) == "Take x_i^2 here"


@pytest.mark.parametrize(
    "font, given, shown",
    [
        ("CMMI10", "0:5", "0.5"),
        ("LMMathItalic10-Regular", "É", "�"),
        ("CMSY7", "0 2 1 hi", "′ ∈ ∞ ⟨⟩"),
        ("CMSY10", "−×≤{}", "−×≤{}"),
        ("CMEX10", "PXZ", "∑∑∫"),
        ("AdvP4C4E74", "ðþ¼Þ", "(+=)"),
        ("AdvPS7DA6", ",2", "<−"),
    ],
)
def test_a_font_for_mathematics_gives_what_it_shows(font, given, shown):
    assert "".join(as_shown(character, math_font(font)) for character in given) == shown


def test_a_column_that_is_drawn_first_on_the_right_is_read_second():
    text = markdown(*paragraph("right", 320, 100, 8), *paragraph("left", 72, 100, 8))
    assert re.findall("left|right", text) == ["left"] * 8 + ["right"] * 8


def test_scattered_boxes_are_read_by_place_and_called_a_guess():
    names = ["one", "two", "three", "four", "five", "six"]
    document = read(*(line for row in reversed(range(6)) for line in paragraph(names[row], 72, 100 + 90 * row, 2)))
    assert list(dict.fromkeys(re.findall(r"(\w+) must", document.markdown))) == names
    assert document.receipt.doubts == {1: ["scattered"]}


def test_a_watermark_and_a_large_sentence_are_no_headings():
    body = [Text(PROSE, y=140 + 14 * row) for row in range(5)]
    mark = b"BT /Helvetica 70 Tf 0.7 0.7 -0.7 0.7 200 200 Tm (DRAFT) Tj ET"
    text = markdown(Text("This is only a sentence that is set large.", y=100, size=14), *body, mark)
    assert "#" not in text
    assert text.endswith("[Watermark or stamp: DRAFT]")


SECRET = Text("Pay 900", y=200)
HIDDEN = {
    "white": [b"1 g", SECRET],
    "painted over": [SECRET, b"0 g", rectangle(70, 188, 130, 205, "f")],
    "whited out": [SECRET, b"1 g", rectangle(70, 188, 130, 205, "f")],
    "off the page": [SECRET._replace(y=900)],
    "past the edge": [SECRET._replace(x=700, y=100)],
}
SEEN = {
    "white on black": [b"0 g", rectangle(70, 188, 130, 205, "f"), b"1 g", SECRET],
    "white on a thick line": [b"20 w", stroke(70, 196, 130, 196), b"1 g", SECRET],
    "drawn again": [SECRET, b"1 g", rectangle(70, 188, 130, 205, "f"), b"0 g", SECRET],
    "under a clipped shape": [SECRET, b"q", rectangle(0, 0, 9, 9, "W n"), rectangle(70, 188, 130, 205, "f"), b"Q"],
}


@pytest.mark.parametrize("items", HIDDEN.values(), ids=list(HIDDEN))
def test_text_that_nobody_sees_is_left_out_and_counted(items):
    data = make_pdf([Text("Pay 100", y=100), *items])
    document = convert(data)
    assert "Pay 100" in document.markdown
    assert "900" not in document.markdown
    assert document.receipt.hidden_words == 2
    assert "Pay 900" in convert(data, raw=True).markdown


@pytest.mark.parametrize("items", SEEN.values(), ids=list(SEEN))
def test_text_that_only_seems_hidden_is_kept(items):
    assert markdown(*items) == "Pay 900"


def test_the_text_layer_of_a_scan_is_kept_and_called_ocr():
    document = read(Picture(b"\xc0", 1, 1), b"3 Tr", *[PROSE] * 4)
    assert document.markdown.count(PROSE) == 4
    assert document.receipt.doubts == {1: ["recognised"]}


@pytest.mark.parametrize("seed", range(25))
def test_no_word_of_a_jumbled_page_is_lost(seed):
    chance = random.Random(seed)
    places = chance.sample([(x, y) for x in range(60, 520, 65) for y in range(120, 680, 14)], 90)
    words = [chance.choice([f"w{number}x", f"{number}.5", f"v{number} ="]) for number in range(len(places))]
    shapes = [circle(chance.randrange(600), chance.randrange(700), 40) for _ in range(chance.randrange(20))]
    shapes += grid(sorted(chance.sample(range(55, 520, 65), 3)), sorted(chance.sample(range(123, 680, 14), 4)))
    text = markdown(*shapes, *(Text(word, x, y) for word, (x, y) in zip(words, places, strict=True)))
    assert not Counter(" ".join(words).split()) - Counter(re.findall(r"[\w.]+|=", text))


def test_a_bullet_that_its_font_calls_a_number_is_none():
    lines = [(Text("④", y=y, font="Wingdings"), Text("Pumps", 90, y)) for y in (100, 140)]
    assert markdown(*lines[0], *lines[1]).split() == ["�", "Pumps"] * 2
