"""What a PDF says outside its plain text layer, and pages whose text layer cannot be believed."""

import os
import re
import subprocess
import sys

import pytest

from support.pdfs import Annotation, Picture, Text, circle, field, grid, make_pdf, rectangle, stroke, table
from webken import convert

SENTENCES = [
    "The harbour master keeps a record of every ship that enters the port,",
    "and of the cargo which it brings, the berth where it lies, how many",
    "days it stays there and what its owners must pay before they leave.",
    "Pilots board outside the breakwater whenever weather and tide allow.",
]
QUESTION = [Text("Hatches shut?", y=100), Text("Yes", 214, 100), Text("No", 274, 100)]
BOXES = [rectangle(200, 91, 210, 101), rectangle(260, 91, 270, 101)]
CROSS = [stroke(260, 91, 270, 101), stroke(260, 101, 270, 91)]


def markdown(*page):
    return convert(make_pdf(list(page))).markdown.removeprefix("--- Page 1 ---").strip()


def sides(left, top, right, bottom):
    return grid((left, right), (top, bottom))


CHOICES = {
    "a cross": [*BOXES, *CROSS],
    "a tick that overshoots": [*BOXES, stroke(261, 96, 264, 100, 273, 88)],
    "a typed cross": [*BOXES, Text("X", 261.5, 100, 10)],
    "a tick from a symbol font": [*BOXES, Text("\uf0fc", 262, 100, 10, "Wingdings")],
    "a filled square inside": [*BOXES, rectangle(262, 93, 268, 99, "f")],
    "boxes drawn a side at a time": [*sides(200, 91, 210, 101), *sides(260, 91, 270, 101), *CROSS],
    "a dot in a circle": [circle(205, 96, 5), circle(265, 96, 5), circle(265, 96, 2.5, "f")],
    "a white tick on a dark box": [
        BOXES[0],
        rectangle(260, 91, 270, 101, "f"),
        b"1 G",
        stroke(262, 96, 264, 99, 268, 93),
    ],
    "printed boxes and a drawn cross": [
        Text("☐", 202, 100, font="Unicode"),
        Text("☐", 262, 100, font="Unicode"),
        *CROSS,
    ],
    "checkbox fields": [
        *BOXES,
        field((200, 91, 210, 101), "/FT/Btn/T(a)/V/Off/AS/Off"),
        field((260, 91, 270, 101), "/FT/Btn/T(b)/V/On/AS/On"),
    ],
    "radio buttons, which share a value": [
        field((200, 91, 210, 101), "/FT/Btn/Ff 32768/T(a)/V/2/AS/Off"),
        field((260, 91, 270, 101), "/FT/Btn/Ff 32768/T(a)/V/2/AS/2"),
    ],
}


@pytest.mark.parametrize("marks", CHOICES.values(), ids=list(CHOICES))
def test_a_form_says_which_box_is_ticked(marks):
    assert markdown(*QUESTION, *marks) == "Hatches shut? ☐ Yes ☒ No"


NOT_BOXES = {
    "a square bullet": [rectangle(60, 93, 67, 100, "f")],
    "a chart's key": [b"1 0 0 rg", rectangle(200, 91, 210, 101, "B"), b"0 g"],
    "a lone circle": [circle(205, 96, 5)],
    "a row of boxes for letters": [rectangle(x, 91, x + 10, 101) for x in (400, 410, 420)],
}


@pytest.mark.parametrize("marks", NOT_BOXES.values(), ids=list(NOT_BOXES))
def test_other_small_shapes_are_no_checkboxes(marks):
    assert markdown(*QUESTION, *marks) == "Hatches shut? Yes | No"


def test_a_value_stands_with_its_printed_label():
    text = markdown(
        Text("Berths wanted: ________", y=100),
        field((150, 88, 250, 104), "/FT/Tx/T(f1)/V(2)"),
        Text("Ship", y=140),
        Text("Flag", 250, 140),
        field((72, 144, 200, 160), "/FT/Tx/T(f2)/V(Alba)"),
        field((250, 144, 400, 160), "/FT/Ch/Ff 131072/T(f3)/V(NO)/Opt[[(SE)(Sweden)][(NO)(Norway)]]"),
        field((72, 300, 200, 316), "/FT/Tx/T(f4)/TU(Remarks)/V(None)"),
        field((72, 400, 200, 416), "/FT/Tx/Ff 8192/T(f5)/V(opensesame)"),
        field((72, 500, 200, 516), "/FT/Tx/F 2/T(f6)/V(unseen)"),
    )
    assert text.startswith("Berths wanted: 2")
    assert text.endswith("- Ship: Alba\n- Flag: Norway\n- Remarks: None")
    assert "opensesame" not in text
    assert "unseen" not in text


def test_values_in_a_ruled_form_stay_in_their_cells():
    xs = (72, 172, 272, 372)
    values = [field((x + 2, 117, x + 98, 131), f"/FT/Tx/T(f{x})/V({x})") for x in xs[1:3]]
    assert "| Alba | 172 | 272 |" in markdown(
        *table([("Ship", "Tons", "Fee"), ("Alba",)], xs, 112), *grid(xs, (100, 116, 132)), *values
    )


def test_a_line_through_words_strikes_them_out_and_one_below_does_not():
    line = Text("Pay 100 900 euros", y=100)
    assert markdown(line, stroke(94, 97, 113, 97)) == "Pay ~~100~~ 900 euros"
    assert markdown(line, Annotation("/Subtype/StrikeOut", (94, 90, 113, 103))) == "Pay ~~100~~ 900 euros"
    assert markdown(line, stroke(94, 102, 113, 102), stroke(20, 97, 500, 97)) == line.text
    assert markdown(b"1 1 0 RG 12 w", stroke(94, 97, 113, 97), line) == line.text
    assert markdown(Text("Pay 100900 euros", y=100), stroke(94, 97, 113, 97)) == "Pay ~~100~~900 euros"


def test_a_comment_names_the_words_that_it_is_on():
    note = Annotation("/Subtype/Highlight/Contents(now 80)", (94, 90, 113, 103))
    assert markdown(Text("Pay 100 euros", y=100), note).endswith('- Note on "100": now 80')


def twice(pieces, together):
    copies = [piece._replace(x=piece.x + 0.4) for piece in pieces]
    return [each for pair in zip(pieces, copies, strict=True) for each in pair] if together else pieces + copies


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("unit", ["line", "word", "letter"])
@pytest.mark.parametrize("text", ["Pay 1100 by 11 May or all 200 will be added to it", "1100"])
def test_text_that_is_drawn_twice_is_read_once(text, unit, together):
    pattern = {"line": ".+", "word": r"\S+", "letter": r"\S"}[unit]
    pieces = [Text(match[0], 72 + 6 * match.start(), 100, 10, "Courier") for match in re.finditer(pattern, text)]
    assert markdown(*twice(pieces, together)).strip("`\n") == text


def test_a_paragraph_that_is_drawn_twice_is_read_once():
    lines = [Text(f"Berth {n} costs {n}00", y=100 + 14 * n) for n in range(1, 9)]
    assert markdown(*twice(lines, together=False)) == markdown(*lines)


@pytest.mark.parametrize("micro", ["\uf06d", "m", "μ"])
def test_a_symbol_font_gives_its_symbols(micro):
    page = [Text("Give 5", y=100), Text(micro, 107, 100, font="SymbolMT"), Text("g", 113, 100)]
    assert markdown(*page) == "Give 5 μg"
    assert "μg" in convert(make_pdf(page), raw=True).markdown


def test_private_characters_of_a_nameless_font_are_read_beside_a_number_or_else_marked():
    assert markdown(Text("Give 5 \uf06dg, \uf0b12 or \uf06d", font="Unicode")).count("Give 5 μg, ±2 or \ufffd") == 1


@pytest.mark.parametrize("code", ["\x00", "\x02", "\x03", "\x1f"])
def test_a_character_that_its_font_does_not_explain_leaves_a_mark(code):
    document = convert(make_pdf([*SENTENCES, Text(f"keep at {code}20 C", y=200, font="Unicode")]))
    assert "keep at \ufffd20 C" in document.markdown
    assert document.receipt.unknown_symbols == 1


def test_a_garbled_font_is_left_out_and_the_sound_text_beside_it_stays():
    data = make_pdf([*SENTENCES, *(Text(line, font="Unmapped") for line in SENTENCES[:2])])
    document = convert(data)
    assert document.receipt.read == {1: "garbled"}
    assert document.markdown.endswith(f"shows.]\n\n{markdown(*SENTENCES)}\n")
    assert len(convert(data, raw=True).markdown) > len(document.markdown) + 100


def test_the_codes_of_texs_ligatures_are_read():
    assert "first office off" in markdown(Text("the \x0crst o\x0ece o\x0b the quay at the harbour", font="Unicode"))


def test_lone_characters_are_read_on_a_machine_with_no_font_for_them(tmp_path):
    program = """if True:
        import ctypes, sys, pypdfium2.raw as api, webken
        folders = (ctypes.c_char_p * 2)(sys.argv[1].encode(), None)
        api.FPDF_DestroyLibrary()
        paths = ctypes.cast(folders, ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))
        api.FPDF_InitLibraryWithConfig(api.FPDF_LIBRARY_CONFIG(version=2, m_pUserFontPaths=paths))
        print(webken.convert(sys.stdin.buffer.read()).markdown)
    """
    data = make_pdf([Text(char, 72 + 6.05 * n, 100, font="Unicode") for n, char in enumerate("会议在五月")])
    data = data.replace(b"/Ordering(Identity)/Supplement 0", b"/Ordering(GB1)/Supplement      0")
    environment = os.environ | {"PYTHONUTF8": "1"}
    done = subprocess.run([sys.executable, "-c", program, tmp_path], input=data, capture_output=True, env=environment)
    assert "会议在五月" in done.stdout.decode()


def shifted(text):
    return "".join(chr(ord(char) - 29) if char.islower() else char for char in text)


def diagram():
    places = [(x, y) for x in (100, 400) for y in (100, 300, 500)]
    return [
        each
        for x, y in places
        for each in (rectangle(x, y, x + 80, y + 40), Text("Pump", x + 9, y + 22), stroke(x, y + 40, 290, y + 150))
    ]


STATES = {
    "prose": (SENTENCES, "text"),
    "a table of abbreviations": ([f"PWR_MGMT_{n} CLKSEL TXD{n} RXD{n} SCLK{n} MHz" for n in range(12)], "text"),
    "a gene": (["GCGCTTGGCC GGCTCGCGTC CGCGTGGCTC GCGGTCCGGC"] * 8, "text"),
    "a ruled table": (
        [*table([("Ship", "1")] * 20, (72, 300), 112), *grid((72, 300, 500), range(100, 421, 16))],
        "text",
    ),
    "a font without a map": ([Text(line, font="Unmapped") for line in SENTENCES], "garbled"),
    "a font with a wrong map": ([shifted(line) for line in SENTENCES], "garbled"),
    "private characters": (
        [Text("".join(chr(0xE000 + ord(char)) for char in SENTENCES[0]), font="Unicode")],
        "garbled",
    ),
    "a diagram": (diagram(), "drawn"),
    "a diagram beside much prose": (
        [*diagram(), *(Text(line, y=660 + 12 * n) for n, line in enumerate(SENTENCES * 2))],
        "text",
    ),
    "a picture with a caption": (
        [b"q 0.8 0 0 0.6 0 0 cm", Picture(bytes(4), 2, 2), b"Q", "Figure 1: The port"],
        "drawn",
    ),
    "a scan": ([Picture(bytes(4), 2, 2)], "scanned"),
    "nothing": ([], "blank"),
}


@pytest.mark.parametrize(("page", "state"), STATES.values(), ids=list(STATES))
def test_a_page_is_named_for_what_it_is(page, state):
    assert convert(make_pdf(page)).receipt.read == {1: state}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"Converter starting\n", b""),
        (b"<br />\n<b>Warning</b>: headers already sent<br />\n" * 100, b""),
        (b'--edge\r\nContent-Disposition: form-data; name="file"\r\n\r\n', b"\r\n--edge--\r\n"),
    ],
    ids=["a line", "5 KB of warnings", "an upload's wrapper"],
)
def test_a_pdf_is_read_whatever_stands_before_its_header(before, after):
    assert convert(before + make_pdf("High water") + after).markdown == "--- Page 1 ---\n\nHigh water\n"


def test_a_page_that_quotes_a_pdf_is_no_pdf():
    assert convert("# PDFs\n\n```\n%PDF-1.4\n1 0 obj\nstartxref\n9\n%%EOF\n```\n").kind != "pdf"


def test_a_long_pdf_that_stays_open_is_not_taken_for_another():
    for word in ("High", "Down", "High"):
        assert f"{word} 150" in convert(make_pdf(*(f"{word} {n}" for n in range(1, 201))), pages="150").markdown
