"""One small page for each rule of layout, with the Markdown that it must give."""

import pytest

from support.pdfs import Annotation, Text, grid, make_pdf, rectangle, table
from webken import convert

PROSE = "The harbour master keeps a record of every ship that enters the port"
XS = (72, 172, 272, 372)
SHIPS = [("Ship", "Tons", "Berth"), ("Alba", "120", "4"), ("Brisa", "85", "7")]
SHIPS_TABLE = "| Ship | Tons | Berth |\n|---|---|---|\n| Alba | 120 | 4 |\n| Brisa | 85 | 7 |"


def markdown(*pages, **options):
    return convert(make_pdf(*pages, **options)).markdown.removeprefix("--- Page 1 ---").strip()


def column(name, x, top=100, lines=6):
    return [Text(f"the {name} column has a line of prose, its {n}", x, top + 13 * n) for n in range(lines)]


def hebrew(text, y):
    """Drawn from left to right, as it looks."""
    return Text(text, y=y, font="Unicode")


TABLES = {
    "by alignment": (table(SHIPS, XS, 112), SHIPS_TABLE),
    "by rules": ([*table(SHIPS, XS, 112), *grid(XS, (100, 116, 132, 148))], SHIPS_TABLE),
    "by a box around each cell": (
        [*table(SHIPS, XS, 112), *(rectangle(x, y, x + 100, y + 16) for x in XS[:3] for y in (100, 116, 132))],
        SHIPS_TABLE,
    ),
    "by shaded cells": (
        [
            b"0.9 g",
            *(rectangle(x, y, x + 100, y + 16, "f") for x in XS[:3] for y in (100, 116, 132)),
            b"0 g",
            *table(SHIPS, XS, 112),
        ],
        SHIPS_TABLE,
    ),
    "rules around groups of columns only": (
        [*table(SHIPS, XS, 112), *grid((72, 172, 372), (100, 116, 132, 148))],
        SHIPS_TABLE,
    ),
    "one pair of rules around the body": ([*table(SHIPS, XS, 112), *grid(XS, (100, 116, 148))], SHIPS_TABLE),
    "leaders between a label and its figures": (
        table([SHIPS[0], ("Alba ............", "120", "4"), ("Brisa ...........", "85", "7")], XS, 112),
        SHIPS_TABLE,
    ),
    "a wrapped cell between rules": (
        [*table([SHIPS[0], ("Alba of the", "120", "4"), ("North",)], XS, 112), *grid(XS, (100, 116, 148))],
        "| Alba of the North | 120 | 4 |",
    ),
    "a wrapped cell without rules": (
        table([SHIPS[0], ("Alba of the", "120", "4"), ("north",), SHIPS[2]], XS, 112, 13),
        "| Alba of the north | 120 | 4 |\n| Brisa | 85 | 7 |",
    ),
    "a currency sign apart from its figure": (
        [*table([SHIPS[0], ("Alba", "$", "4"), ("Brisa", "$", "7")], XS, 112), *table([["120"], ["85"]], [200], 128)],
        "| Alba | $ 120 | 4 |",
    ),
    "two rows between one pair of rules share their label": (
        [
            *table([("Ship", "Tide", "Hours"), ("", "high", "2.5"), ("", "low", "4.5")], XS, 112),
            Text("Alba", 76, 136),
            *grid(XS, (100, 116, 148)),
        ],
        "| Alba | high | 2.5 |\n| Alba | low | 4.5 |",
    ),
    "a label between two rows does not join them": (
        [
            *table([("Ship", "Tide", "Hours"), ("", "high", "2.5"), ("", "low", "4.5")], XS, 112, 14),
            Text("Alba", 76, 133),
            *table([("Brisa", "high", "1.5")], XS, 160),
        ],
        "| Alba | high | 2.5 |\n| Alba | low | 4.5 |",
    ),
    "two figures in one cell stay apart": (
        [*table([SHIPS[0], ("Alba", "120", "4"), ("", "(15)", "")], XS, 112), *grid(XS, (100, 116, 148))],
        "| Alba | 120<br>(15) | 4 |",
    ),
    "a cell whose lower line is drawn on from its neighbour": (
        [
            *table([SHIPS[0]], XS, 112),
            Text("Alba Longa", 76, 133),
            Text("ton", 176, 138),
            Text("one", 176, 128.5),
            *grid(XS, (100, 116, 148)),
        ],
        "| Alba Longa | one ton |",
    ),
    "a bar in a cell": (table([SHIPS[0], ("A|B", "1", "2"), SHIPS[2]], XS, 112), r"| A\|B | 1 | 2 |"),
}
TEXT = {
    "wrapped lines are joined": ([PROSE, "and of every ship that leaves."], f"{PROSE} and of every ship that leaves."),
    "short lines are kept": (["Alba Shipping", "12 Quay Street"], "Alba Shipping\n12 Quay Street"),
    "space parts paragraphs": ([PROSE, Text("A second one.", y=110)], f"{PROSE}\n\nA second one."),
    "a typesetter's hyphen goes": ([f"{PROSE} har-", "bour by night."], "port harbour by night."),
    "a compound keeps its hyphen": ([f"{PROSE} deep-", "sea by night."], "port deep-sea by night."),
    "a range keeps its hyphen": ([f"{PROSE} 3-", "5 times a day."], "port 3-5 times a day."),
    "a broken address is joined": ([f"{PROSE} https://port.test/", "tides today."], "https://port.test/tides today."),
    "bullets": (["• ropes", "• fenders"], "- ropes\n- fenders"),
    "numbered items": ([f"1. {PROSE}.", "2. Moor it."], f"1. {PROSE}.\n2. Moor it."),
    "a contents entry": (["Tides . . . . . . . . . . . 4", "Fees . . . . . . . . . . . 9"], "Tides … 4\nFees … 9"),
    "what looks like markup": (["# 3 is <b>free</b>"], r"\# 3 is \<b>free\</b>"),
    "a superscript": ([Text("up to 10", y=100), Text("6", 111.2, 96, 7), Text("rows", 119, 100)], "up to 10^6 rows"),
    "a negative power": ([Text("up to 10", y=100), Text("-6", 111.2, 96, 7), Text("m", 121, 100)], "10^-6 m"),
    "a subscript after a figure": (
        [Text("it is 101", y=100), Text("2", 110, 103, 7), Text("now", 118, 100)],
        "101_2 now",
    ),
    "a subscript after a letter": (
        [Text("it is CO", y=100), Text("2", 108.1, 103, 7), Text("now", 116, 100)],
        "CO2 now",
    ),
    "a ligature": ([Text("ﬁne", font="Unicode")], "fine"),
    "code keeps its indentation and blank lines": (
        [
            Text(PROSE),
            *(
                Text(line, x, y, font="Courier")
                for line, x, y in [("if a:", 72, 100), ("b()", 98.4, 113), ("c()", 72, 139)]
            ),
        ],
        "```\nif a:\n    b()\n\nc()\n```",
    ),
    "a link": (
        [
            Text("See the tides.", y=100),
            Annotation("/Subtype/Link/A<</S/URI/URI(https://t.test/)>>", (112, 90, 140, 103)),
        ],
        "See the [tides](https://t.test/).",
    ),
    "a page that is turned": ([b"0 1 -1 0 612 0 cm", Text("Alba", y=400), Text("Brisa", y=414)], "Alba\nBrisa"),
    "right-to-left words": ([hebrew("םלוע םולש", 100)], "שלום עולם"),
    "a Latin word among them": ([hebrew("םלוע pi םולש", 100)], "שלום pi עולם"),
    "right-to-left words in a Latin line": (
        [hebrew("the words םלוע םולש greet the world", 100)],
        "words שלום עולם greet",
    ),
    "a large heading": ([Text("Tides", size=20), PROSE, PROSE], "# Tides\n"),
    "a numbered heading": ([Text("2.1 Tides", size=14, font="Helvetica-Bold"), PROSE, PROSE], "### 2.1 Tides\n"),
    "a bold heading": ([PROSE, Text("Tides", y=110, font="Helvetica-Bold"), PROSE], "\n#### Tides\n"),
    "a bold caption is no heading": ([PROSE, Text("Table 1 Tides", y=110, font="Helvetica-Bold"), PROSE], "\nTable 1"),
    "a footer that is drawn first": ([Text("The end.", y=700), Text("The start.", y=100)], "The start.\n\nThe end."),
}


@pytest.mark.parametrize(("page", "expected"), (TABLES | TEXT).values(), ids=list(TABLES | TEXT))
def test_a_page_is_laid_out(page, expected):
    assert expected in markdown(page)


@pytest.mark.parametrize("order", ["one after the other", "a line of each in turn"])
def test_columns_are_read_one_after_the_other(order):
    left, right = column("left", 60), column("right", 320)
    text = markdown(left + right if order == "one after the other" else sorted(left + right, key=lambda line: line.y))
    assert "|" not in text
    assert text.index(left[-1].text) < text.index(right[0].text)


def test_columns_of_prose_under_a_title_block_are_no_table():
    across = [Text(f"{PROSE} and that leaves it again, line {n}", 60, 100 + 13 * n) for n in range(3)]
    assert "|" not in markdown([*across, *column("left", 60, 139), *column("right", 320, 126, lines=7)])


def test_the_axes_of_a_chart_are_no_table():
    assert "|" not in markdown([*grid(XS, (100, 150, 200, 250)), Text("Tons", 80, 120), Text("Days", 300, 240)])


@pytest.mark.parametrize("title", ["Fees", "II-B Fees", "What it costs"])
def test_a_bookmark_into_the_right_column_starts_its_section_there(title):
    page = [*column("left", 60, lines=12), *column("right", 320), Text("B. Fees", 320, 190), *column("last", 320, 210)]
    before, after = markdown(page, bookmarks=[(title, 1, 320, 178)]).split("\n# ")
    assert "left column" not in after
    assert "right column" not in after
    assert "last column" not in before


def with_margins(top, bottom):
    return [
        [Text(top.format(n), y=40), *column(f"page{n}", 72, 120), Text(bottom.format(n + 10), 300, 760)]
        for n in range(1, 5)
    ]


@pytest.mark.parametrize("footer", ["{}", "- {} -", "Page {} of 20", "Port rules | {}"])
def test_running_headers_and_page_numbers_are_left_out_but_kept(footer):
    document = convert(make_pdf(*with_margins("Harbour Authority", footer)))
    assert document.markdown.count("Harbour Authority") == 1
    assert "13" not in document.markdown
    assert "13" in document.left_out
    assert document.receipt.trimmed


def test_headings_that_are_numbered_in_step_are_no_running_header():
    assert "Invoice 3" in markdown(*with_margins("Invoice {}", "{}"))


def test_a_header_row_that_every_page_repeats_stays_with_its_table():
    rows = [SHIPS[0], *[SHIPS[1]] * 5]
    assert markdown(*[table(rows, XS, 50, 20)] * 3).count("| Ship | Tons | Berth |") == 3
