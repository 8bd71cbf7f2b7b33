"""What manuals, slides and accounts draw otherwise than their text layer says."""

import pytest

from support.pdfs import Text, grid, make_pdf, rectangle, stroke, table
from webken import convert

PROSE = "The pump must never run dry, since its seals depend on the water for cooling."
BODY = [Text(PROSE, y=y) for y in (130, 144, 158)]
THIN = b"0.4 w"


def read(*pages, **options):
    return convert(make_pdf(*pages, **options)).markdown


def test_a_drawn_underscore_joins_its_words():
    words = [Text("Set max", 72, 100, 10), Text("len first.", 113.5, 100, 10)]
    assert "Set max_len first." in read([THIN, *words, stroke(109.4, 100, 113, 100)])


def test_a_tick_beside_a_figure_is_no_underscore():
    assert "_" not in read([THIN, stroke(68, 100, 71.6, 100), Text("40 bar", 72, 100, 10)])


def test_text_that_is_said_to_be_a_tab_leaves_a_mark_in_its_place():
    formula = [b"/Span<</ActualText<FEFF0009>>>BDC", Text("rate = 1000 / t", 200, 190), b"EMC"]
    document = convert(make_pdf([*BODY, *formula, Text("So much for\tthe rate.", y=220)]))
    assert "cooling.\n\n�\n\nSo much" in document.markdown
    assert document.receipt.doubts == {1: ["unspelled"]}


def test_spaces_and_second_copies_are_not_missing_text():
    twice = [Text("Danger", 72, 100), Text("Danger", 72.2, 100)]
    assert "�" not in read([*twice, *BODY, Text("a\tb", y=190), Text(" ", 300, 220)])


@pytest.mark.parametrize(("font", "expected"), [("Unmapped", "�"), ("Helvetica", "!")])
def test_a_sign_that_has_only_a_code_is_no_exclamation_mark(font, expected):
    sign = f"BT /{font} 11 Tf 72 600 Td <{'0021' if font == 'Unmapped' else '21'}> Tj ET".encode()
    assert f"{expected} 250" in read([Text("Price", font="Unicode"), *BODY, sign, Text("250", 82, 192)])


def test_a_transparent_box_strikes_nothing_out():
    box = [b"q /Clear gs", rectangle(70, 96.5, 95, 130, "f"), b"Q"]
    pdf = make_pdf([*box, Text("80%", 72, 100)])
    # PDFium mends the offsets that this moves.
    pdf = pdf.replace(b"/XObject<<>>", b"/ExtGState<</Clear<</ca 0>>>>")
    assert "\n80%\n" in convert(pdf).markdown


@pytest.mark.parametrize(("ending", "expected"), [("Courier", "1.4-5+b1 then"), ("Helvetica", "1. 4-5+b1 then")])
def test_a_name_that_is_broken_at_its_own_point_is_joined(ending, expected):
    first = [Text(PROSE[:-1], y=100), Text("1", 452, 100, font="Courier"), Text(".", 458.6, 100, font=ending)]
    second = [Text("4-5+b1", 72, 114, font="Courier"), Text("then follows, as it does on every other day.", 116, 114)]
    assert expected in read([*first, *second]).replace(".\n4", ". 4")


def test_a_dash_at_the_end_of_a_line_keeps_its_space():
    assert "cooling -- in short" in read([Text(f"{PROSE[:-1]} --", y=100), Text("in short, fill it.", y=114)])


def test_rows_of_words_before_one_with_a_figure_are_no_header():
    rows = [("Sign", "Use", "Meaning"), ("~", "~a", "Complement"), ("!", "a!", "Factorial"), ("@", "$3", "Column")]
    assert "| ~ | ~a | Complement |\n| ! | a! | Factorial |" in read(table(rows, (72, 160, 260), 100, 13))


def test_short_lines_between_two_rules_are_rows():
    rows = [("^P", "Goes back"), ("^N", "Goes on"), ("^R", "Searches")]
    others = table([("Key", "Effect")], (72, 200), 104) + table([("^D", "Ends")], (72, 200), 172)
    others += table([("^L", "Clears")], (72, 200), 192)
    page = [*grid((72, 200, 400), (90, 110, 160, 180, 200)), *others, *table(rows, (72, 200), 124, 13)]
    assert "| ^N | Goes on |" in read(page)


def test_many_lines_that_run_into_one_row_are_given_as_they_lie():
    rows = [(name, name.upper(), "") for name in ("add", "drop", "find", "sort", "join", "copy")]
    rows += [("Size", "N", "Count"), ("Type", "T", "Kind"), ("Name", "S", "Label")]
    assert "cells are unclear" in read(table(rows, (72, 160, 260), 100, 13))


def test_an_ellipsis_in_a_cell_is_kept():
    rows = [("Call", "Result"), ("Join(a, . . . )", "Text"), ("Size(a)", "Count"), ("Copy(a)", "List")]
    assert "| Join(a, . . . ) | Text |" in read(table(rows, (72, 220), 100))


def test_a_field_that_starts_at_its_wall_covers_its_bits():
    xs, ys = (72, 130, 190, 250, 310), (90, 110, 130, 150, 170, 190, 210)
    rows = [("Name", "Bit2", "Bit1", "Bit0"), ("PU", "CS", "PUD", "RR"), *[(name, "GAIN") for name in "ABCD"]]
    walls = [stroke(x, 90, x, 130) for x in (190, 250)]
    assert "| A | GAIN | GAIN | GAIN |" in read([*grid((72, 130, 310), ys), *walls, *table(rows, xs, 104, 20)])


def test_an_entry_of_the_contents_is_no_heading():
    entry = [Text("9 Licences", 72, 100, font="Helvetica-Bold"), Text("71", 480, 100, font="Helvetica-Bold")]
    assert "#" not in read([*entry, *BODY])


def test_a_heading_with_no_number_stays_below_the_section_of_the_page_before():
    text = read([Text("5.5.1 Purpose", y=100, size=16), *BODY], [Text("Rationale", y=106, size=14), *BODY])
    assert "\n#### 5.5.1 Purpose" in text
    assert "\n##### Rationale" in text


def test_a_large_bullet_is_no_heading():
    item = [Text("●", y=100, size=20, font="Unicode"), Text("Revenue grows", 92, 100, 20)]
    assert "- Revenue grows" in read([*item, *BODY])


def test_stripes_are_one_table_from_the_first_row_to_the_last():
    rows = [(f"Item {name}", f"{number}1", f"{number}2") for number, name in enumerate("ABCDEFGH", 1)]
    cells = ((72, 300), (300, 380), (380, 460))
    stripes = [rectangle(left, top, right, top + 14, "f") for top in (100, 128, 156, 184) for left, right in cells]
    page = [b"0.9 g", *stripes, b"0 g", stroke(300, 156, 300, 198), *table(rows, (72, 300, 380), 111, 14)]
    text = read(page)
    assert text.count("|---|---|---|") == 1
    assert "| Item A | 11 | 12 |" in text
    assert "| Item H | 81 | 82 |" in text
