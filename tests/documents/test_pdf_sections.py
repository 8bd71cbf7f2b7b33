"""What is a heading, and so where a section ends."""

import pytest

from support.pdfs import Text, grid, make_pdf, table
from webken import convert
from webken.passages.outline import outline_of
from webken.passages.sections import find_section

PROSE = "The pump must never run dry, since its seals depend on the water for cooling."
BODY = [Text(PROSE, y=y) for y in (130, 144, 158)]


def section(name, *pages, bookmarks=()):
    document = convert(make_pdf(*pages, bookmarks=bookmarks))
    found = find_section(outline_of(document), name)
    return document.markdown[found.start : found.end]


def two_pages(first_top, second_top):
    first = [*first_top, Text("2.1 Limits", y=100, size=14), *BODY]
    second = [*second_top, *BODY, "At most 6 bar.", Text("2.2 Wiring", y=240, size=14), "Use 230 V."]
    return first, second


def test_a_large_header_on_every_page_ends_no_section():
    header = [Text("PX200 family", 380, 40, 20), Text("Garden pumps", 380, 60, 16)]
    text = section("Limits", *two_pages(header, header))
    assert "At most 6 bar." in text
    assert "230 V" not in text


@pytest.mark.parametrize("title", ["Limits (continued)", "Limits, cont’d"])
def test_a_continued_title_ends_no_section(title):
    assert "At most 6 bar." in section("2.1 Limits", *two_pages([], [Text(title, y=100, size=18)]))


def test_a_large_label_ends_no_section_that_has_a_bookmark():
    pages = two_pages([], [Text("Flow against pressure", y=100, size=20)])
    assert "At most 6 bar." in section("Limits", *pages, bookmarks=[("2.1 Limits", 1), ("2.2 Wiring", 2)])


def test_a_heading_in_the_same_place_under_another_title_is_still_one():
    pages = [[Text(name, y=60, size=20), Text("Description", y=100, size=14), *BODY] for name in ("Start", "Stop")]
    assert convert(make_pdf(*pages)).markdown.count("# Description") == 2


def test_a_smaller_heading_stays_within_a_numbered_one():
    assert PROSE in section("Care", [Text("2. Care", y=60, size=24), Text("Overview", y=100, size=18), *BODY])


def test_a_numbered_bold_line_that_leads_into_a_table_is_a_heading():
    xs, rows = [72, 200, 330], [["Bit", "Name"], ["7", "BUSY"], ["6", "FULL"]]
    title = Text("4.2.1 Status register", y=200, font="Helvetica-Bold")
    assert "BUSY" in section("Status register", [*BODY, title, *grid(xs, [210, 226, 242, 258]), *table(rows, xs, 222)])


def test_a_bookmark_that_only_numbers_its_page_is_no_heading():
    assert "#" not in convert(make_pdf(BODY, bookmarks=[("Page 1", 1)])).markdown
