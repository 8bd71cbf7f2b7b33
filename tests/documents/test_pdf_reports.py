"""What specifications, audits, papers and invoices set in ways that mislead."""

import pytest

from support.pdfs import Picture, Text, grid, make_pdf, rectangle, stroke, table
from webken import convert
from webken.extract.pdf.garbling import are_tex_signs, from_glyph_numbers, is_code, is_garbage
from webken.extract.pdf.lines import Word, line_of
from webken.extract.pdf.pages import PdfPage, with_ocr
from webken.extract.pdf.prose import Prose
from webken.model.document import Anchor

PROSE = "The pump must never run dry, since its seals depend on the water for cooling."
BODY = [Text(PROSE, y=y) for y in (430, 444, 458)]


def read(*pages, **options):
    return convert(make_pdf(*pages, **options)).markdown


def test_shaded_words_in_a_paragraph_are_no_table():
    shades = [rectangle(*box, "f") for box in ((120, 90, 160, 104), (170, 90, 215, 104), (140, 104, 200, 118))]
    text = read([b"0.9 g", *shades, b"0 g", Text(PROSE, y=100), Text(PROSE, y=114)])
    assert text.count(PROSE) == 2


def packet(last_walls):
    bits = [150 + 40 * bit for bit in range(9)]
    fields = [["Byte 1", "Length"], ["Byte 2", "Type"], ["Byte 3", "Reason"], ["Byte 4", "Flags"]]
    return [
        *grid([72, 150, 470], [100, 120, 140, 160, 180, 200]),
        *(stroke(x, 100, x, 120) for x in bits),
        *(stroke(x, 180, x, 200) for x in last_walls),
        *table([["Bit", *"76543210"]], [72, *bits], 114),
        *table(fields, [72, 290], 134, step=20),
    ]


def test_a_packet_whose_fields_fill_whole_rows_is_a_table():
    assert "| Byte 2 |" + " Type |" * 8 in read(packet([]))


def test_a_packet_whose_walls_do_not_line_up_is_set_out_as_it_is():
    assert convert(make_pdf(packet([370]))).receipt.doubts == {1: ["table"]}


@pytest.mark.parametrize("walls", [[], [stroke(300, 100, 300, 224)]])
def test_a_table_with_open_sides_keeps_its_rows_columns_and_groups(walls):
    rules = [*(stroke(72, y, 520, y) for y in (100, 120, 156, 224)), *walls]
    xs = [130, 230, 310, 380, 450]
    rows = [["Test", "Shots", "Ant", "Bee", "Cat"], ["Kind", "none", "Dense", "Sparse", "Dense"]]
    rows += [["Size", "none", "7B", "9B", "3B"]]
    scores = [[name, "5-shot", "1.5", "2.5", "3.5"] for name in ("Add", "Sort", "Find", "Join")]
    text = read([*rules, *table(rows, xs, 116, 17), *table(scores, xs, 170), Text("Code", 76, 194)])
    assert "|  | Size | none | 7B | 9B | 3B |" in text
    assert text.count("| Code |") == 4
    assert "| Code | Join | 5-shot | 1.5 |" in text


def test_an_address_is_not_paired_with_the_block_beside_it():
    buyer = table([["Ann Lee"], ["4 Mill Lane"], ["Leeds"], ["England"]], [72], 100, step=14)
    seller = table([["Pumps Ltd"], ["9 Dock Road"], ["Hull"], ["Britain"]], [350], 99, step=15)
    text = read([*buyer, *seller, *BODY])
    assert "|" not in text
    assert text.index("England") < text.index("Pumps Ltd")


def test_a_column_that_is_drawn_last_and_a_little_off_stays_in_its_table():
    first = table([["Client", "Order"], ["Ann", "A17"]], [72, 200], 100)
    assert "| Ann | A17 | May |" in read([*first, Text("Due", 350, 99.4), Text("May", 350, 116), *BODY])


def test_headings_that_nearly_touch_stay_in_their_table():
    head = [Text("Benchmark", 76, 100), Text("Moonlight", 138, 100), Text("Sunlight", 192, 100)]
    rows = table([[name, "1.5", "2.5"] for name in ("Add", "Sort", "Find")], [72, 152, 200], 120)
    assert "| Benchmark | Moonlight | Sunlight |" in read([*head, stroke(72, 106, 240, 106), *rows, *BODY])


def test_the_entries_of_a_cell_stay_apart_and_its_sentences_whole():
    rows = [["Bit", "Use"], ["1", "Gain"], ["", "0 = low"], ["", "1 = high"], ["2", "Starts a cycle of the"]]
    text = read([*grid([72, 120, 240], [88, 104, 152, 184]), *table([*rows, ["", "ADC at once"]], [72, 120], 100)])
    assert "| 1 | Gain<br>0 = low<br>1 = high |\n| 2 | Starts a cycle of the ADC at once |" in text


def test_headings_that_run_up_the_page_stay_whole_and_in_their_columns():
    labels = ((90, "Pin type"), (130, "Input level"), (170, "Notes"))
    upended = [f"BT /Helvetica 9 Tf 0 1 -1 0 {x} 640 Tm ({label}) Tj ET".encode() for x, label in labels]
    cells = table([["I", "FT", "a"], ["O", "TT", "b"]], [72, 112, 152], 172)
    text = read([*grid([72, 112, 152, 192], [90, 160, 176, 192]), *upended, *cells, *BODY])
    assert "| Pin type | Input level | Notes |" in text


def glyph_numbers(text):
    return "".join(chr(ord(letter) - 29) for letter in text)


def test_a_font_that_gives_only_the_usual_numbers_of_its_shapes_is_read():
    label = "Backup registers and wakeup logic"
    codes = glyph_numbers(label).encode("utf-16-be").hex()
    assert label in read([Text("Power", font="Unicode"), f"BT /Unmapped 11 Tf 72 600 Td <{codes}> Tj ET".encode()])


@pytest.mark.parametrize(
    ("codes", "font", "expected"),
    [
        (glyph_numbers("PA0 VDD PB12"), "ArialMT", "PA0 VDD PB12"),
        (glyph_numbers("PA0 VDD PB12"), "Other", None),
        ("".join(map(chr, range(3, 30))), "ArialMT", None),
    ],
)
def test_numbers_of_shapes_that_give_no_words_need_a_known_font(codes, font, expected):
    assert from_glyph_numbers(codes, font) == expected


def test_code_in_a_bitmap_font_is_no_garbage():
    code = "if (amount0 > 0) { state.feeGrowth += Math.mulDiv(amount0, liquidity); }"
    assert not is_garbage(code, len(code))
    assert is_code("0xfffcb933bd6fad37, 0xfff97272373d4132")
    assert not is_code(glyph_numbers(code))


def test_a_bitmap_font_of_signs_is_told_from_one_of_letters():
    assert are_tex_signs("p 2 \x00 b c \x01")
    assert not are_tex_signs("the change \x01 is small")


def test_a_numbered_heading_may_have_a_bullet():
    assert "\n### 3.1 Flags\n" in read([Text("• 3.1 Flags", y=410, size=14, font="Helvetica-Bold"), *BODY])


def test_a_slide_has_its_title_once():
    text = read([Text("Agenda", y=100, size=24), *BODY], bookmarks=[("Slide 1: Agenda", 1)])
    assert text.count("Agenda") == 1


def test_ocr_does_not_replace_the_words_of_a_slide_on_a_picture():
    page = with_ocr(PdfPage(1, "# Jérôme", "scanned", [Anchor("jérôme", 0)]), "EREREEA 46B2 JérOme")
    assert page.text.startswith("# Jérôme\n\n[The whole page by OCR")


@pytest.mark.parametrize(("place", "state"), [("560 0 0 740 0 0", "text"), ("560 0 0 740 20 20", "drawn")])
def test_a_picture_behind_the_text_from_the_edge_on_is_no_drawing(place, state):
    # `Picture` alone would cover the page.
    unseen = [b"q 0.01 0 0 0.01 0 0 cm", Picture(b"\xf0", 1, 1), b"Q"]
    text = read([*unseen, f"q {place} cm /Scan Do Q".encode(), *BODY])
    assert ("mostly a drawing" in text) == (state == "drawn")


def test_a_hyphen_stays_before_an_ending_that_other_compounds_have():
    prose = Prose([line_of([Word("rule-based", 0, 0, 50, 10, 0)], 10, 10)])
    assert prose.join("generation-", "based", hyphenates=True) == "generation-based"
    assert prose.join("gener-", "ation", hyphenates=True) == "generation"
