"""Sections, tables and figures as datasheets set them."""

import math

import pytest

from support.pdfs import Text, grid, make_pdf, rectangle, stroke, table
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
