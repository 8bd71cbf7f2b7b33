"""Sections, tables and figures as datasheets set them."""

import math

import pytest

from support.pdfs import Text, circle, grid, make_pdf, rectangle, stroke, table
from webken import convert
from webken.passages.outline import outline_of
from webken.passages.sections import find_section

PROSE = "The pump must never run dry, since its seals depend on the water for cooling."


def markdown(*page):
    return convert(make_pdf(list(page))).markdown.removeprefix("--- Page 1 ---").strip()


def test_a_section_runs_on_over_the_end_of_its_page():
    pages = [[Text("Limits", size=16), PROSE], ["At most 6 bar.", Text("Wiring", y=200, size=16), "Use 230 V."]]
    document = convert(make_pdf(*pages, bookmarks=[("Limits", 1), ("Wiring", 2)]))

    def text_of(name):
        section = find_section(outline_of(document), name)
        return document.markdown[section.start : section.end].strip()

    assert text_of("Limits").endswith("At most 6 bar.")
    assert text_of("page=2").endswith("Use 230 V.")
    assert text_of("page=1").endswith(PROSE)


def tiled_cell(left, right, top, lines):
    """A cell 40 points high with centred lines, shaded as Word does it."""
    first = top + 20 - 6 * len(lines)
    last = first + 12 * len(lines)
    tiles = [(left, top, right, first), (left, first, left + 5, last), (right - 5, first, right, last)]
    tiles.append((left, last, right, top + 40))
    tiles += [(left + 5, y, right - 5, y + 12) for y in range(first, last, 12)]
    words = [Text(line, left + 6, first + 10 + 12 * number, 10) for number, line in enumerate(lines)]
    return [b"0.8 g", *(rectangle(*tile, "f") for tile in tiles), b"0 g", *words]


def test_a_cell_that_is_shaded_in_tiles_is_one_cell():
    rows = [["Parameter", "Typ", "Unit"], ["Idle flow", "0.1", "l/s"], ["Peak flow\nwhen primed", "0.2", "l/s"]]
    page = [
        item
        for number, row in enumerate(rows)
        for left, text in zip((72, 174, 276), row, strict=True)
        for item in tiled_cell(left, left + 100, 100 + 42 * number, text.split("\n"))
    ]
    assert markdown(*page).splitlines()[2:] == ["| Idle flow | 0.1 | l/s |", "| Peak flow when primed | 0.2 | l/s |"]


def test_a_label_does_not_climb_over_an_empty_row():
    rules = [*grid((72, 200, 300, 400), (88, 104, 136, 168)), stroke(200, 120, 400, 120), stroke(200, 142, 400, 142)]
    rows = [["Quantity", "Typ", "Unit"], ["Drift", "1.5", "Pa"], ["", "12.6", "cm"], [], ["Error", "1.0", "hPa"]]
    assert markdown(*rules, *table(rows, (72, 200, 300), 100)).endswith("| Error | 1.0 | hPa |")


def test_the_dots_of_a_range_are_no_leader():
    rows = [["Quantity", "Range"], ["Pressure", "300 . . . 1100 hPa"], ["Heat", "-40 . . . +85 C"]]
    text = markdown(*grid((72, 200, 350), (88, 104, 120, 136)), *table(rows, (72, 200), 100))
    assert text.splitlines()[2:] == ["| Pressure | 300 . . . 1100 hPa |", "| Heat | -40 . . . +85 C |"]


def picture(width, height):
    return f"q {width} 0 0 {height} 72 300 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q".encode()


def test_a_picture_among_text_is_named_but_a_logo_is_not():
    assert markdown(PROSE, picture(450, 180)) == f"{PROSE}\n\n[Not read: pictures on this page (1).]"
    assert markdown(PROSE, picture(80, 30)) == PROSE


def test_a_two_that_is_shaped_like_a_dash_is_a_minus_sign():
    def read(height):
        two = f"BT /Courier 11 Tf 1 0 0 {height} 110 692 Tm (2) Tj ET".encode()
        return convert(make_pdf([Text("Change", y=100), two, Text("5.4%", 117, 100)]), raw=True).markdown

    assert "−5.4%" in read(0.1).replace(" ", "")
    assert "25.4%" in read(1).replace(" ", "")


def test_a_decimal_point_that_is_drawn_last_is_put_in_its_place():
    def read(x):
        digits = b"BT /Helvetica 10 Tf 100 692 Td [(1) -278 (675) %d (.)] TJ ET" % x
        return markdown(Text("Pitch", y=100, size=10), digits)

    assert read(1946) == "Pitch 1.675"
    assert read(0) == "Pitch 1 675."


@pytest.mark.parametrize("gap, expected", [(170, "Total 1250 due"), (300, "Total 1 2 5 0 due")])
def test_digits_less_than_a_space_apart_are_one_number(gap, expected):
    line = f"BT /Helvetica 10 Tf 72 692 Td [(Total 1) -{gap} (2) -{gap} (5) -{gap} (0 due)] TJ ET"
    assert markdown(line.encode()) == expected


def test_the_outline_of_a_logos_letter_is_no_checkbox():
    turns = [math.tau * step / 60 for step in range(61)]
    ring = [round(value, 3) for turn in turns for value in (205 + 6 * math.cos(turn), 96 + 6 * math.sin(turn))]
    assert markdown(stroke(*ring), Text("Pumps", 216, 100)) == "Pumps"


def typed(text, y=100, x=72):
    """Each character is 6 points wide."""
    return Text(text, x, y, 10, "Courier")


BARS = {
    "a name": ([typed("Hold RESET low"), stroke(102, 91.5, 132, 91.5)], "Hold overline(RESET) low"),
    "part of one": ([typed("Set R/WR high"), stroke(108, 91.5, 120, 91.5)], "Set R/overline(WR) high"),
    "under a table's rule": (
        [typed("Hold RESET low"), stroke(60, 89.5, 400, 89.5), stroke(102, 91.5, 132, 91.5)],
        "Hold overline(RESET) low",
    ),
    "an underline above": (
        [typed("Read NOTES now", 89), typed("Hold RESET low"), stroke(102, 91.5, 132, 91.5)],
        "Hold RESET low",
    ),
    "the top of a box": ([typed("Hold RESET low"), rectangle(102, 91.5, 132, 103)], "Hold RESET low"),
    "a line that passes": ([typed("Hold RESET low"), stroke(102, 91.5, 120, 91.5)], "Hold RESET low"),
}


@pytest.mark.parametrize(("page", "expected"), BARS.values(), ids=list(BARS))
def test_a_bar_over_a_name_is_kept(page, expected):
    assert expected in markdown(*page)


def test_a_power_inside_a_word_stays_in_it():
    page = [Text("The I", 72, 100, 10), Text("2", 94.8, 96, 7), Text("C bus is slow", 98.7, 100, 10)]
    assert markdown(*page) == "The I^2C bus is slow"


def test_a_letter_spaced_name_is_one_word():
    assert markdown(b"BT /Helvetica 10 Tf -2 Tw 72 700 Td (T F A 7) Tj ET") == "TFA7"
    assert markdown("Grades A B C 1 2") == "Grades A B C 1 2"


def limits(*last_row):
    """No wall parts the three limits."""
    rows = [["Name", "MIN", "TYP", "MAX"], ["Flow", "1", "2", "3"], ["Head", "4", "5", "6"], ["Speed", "7", "8", "9"]]
    walls = grid([72, 200, 380], [100, 116, 132, 148, 164, 194])
    return markdown(*walls, *table(rows, [72, 210, 275, 340], 112), Text("Level", 76, 182), *last_row).splitlines()[-1]


def test_a_lone_typical_value_is_no_minimum_or_maximum():
    assert limits(Text("VCC", 279, 182)) == "| Level |  | VCC |  |"


def test_limits_at_different_heights_stay_apart():
    assert limits(Text("2 + C", 214, 176), Text("300", 344, 188)) == "| Level | 2 + C |  | 300 |"


def test_a_label_that_wraps_beside_several_rows_is_one():
    rows = [["Command", "Byte", "Use"], ["", "0x0B", "Code"], ["", "0x00", "Dummy"], ["", "0x48", "Value"]]
    rules = [*grid([72, 200, 300, 400], [100, 116, 164]), stroke(200, 132, 400, 132), stroke(200, 148, 400, 148)]
    label = [Text("READ", 76, 134), Text("MODE", 76, 153)]
    assert markdown(*rules, *table(rows, [72, 200, 300], 112), *label).count("| READ MODE | 0x") == 3


def test_headings_that_are_a_space_apart_go_to_their_own_columns():
    lines = ["Item      Count   Tax Gross sum", "Pump          1   21%    399.00", "Hose          2   21%     14.99"]
    page = [typed(line, 100 + 14 * number) for number, line in enumerate([*lines, lines[1]])]
    assert "| Item | Count | Tax | Gross sum |" in markdown(*page)


def test_a_watermark_in_outlines_makes_no_table_a_drawing():
    xs, rows = [72, 160, 250, 340, 430], [["Name", "Min", "Typ", "Max"], *([f"Pin {n}", "", "3"] for n in range(9))]
    letters = [b"0.6 g", *(circle(120 + 35 * step, 300 - 25 * step, 24, "f") for step in range(7)), b"0 g"]
    text = markdown(*letters, *grid(xs, range(100, 341, 24)), *table(rows, xs, 116, 24))
    assert text.count("|  | 3 |  |") == 9


def test_a_list_within_a_list_is_indented():
    items = [("• Parts", 72), ("• Pump", 90), ("• Seal", 108), ("• Hose", 90), ("• Tools", 72)]
    assert markdown(*(Text(*item) for item in items)) == "- Parts\n  - Pump\n    - Seal\n  - Hose\n- Tools"
