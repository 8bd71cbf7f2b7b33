"""doc, xls, ppt and RTF. The archive holds three small files of ours, as LibreOffice saved them."""

from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import pytest

from webken import convert
from webken.extract.office.older.marks import Piece, put_marks
from webken.present.receipts import describe_receipt


def read(name, **options):
    with ZipFile(Path(__file__).with_name("older_formats.zip")) as archive:
        return convert(archive.read(name), **options)


def test_a_doc_keeps_its_scripts_changes_and_comments_and_drops_hidden_text():
    document = read("load.doc")
    assert document.markdown.split("\n\n") == [
        "Load 10^6 Pa at -20 C for 3-5 days [Comment by Ann: too low]  ~~old~~",
        "106",
        "10^6",
        "Pay <del>100</del><ins>900</ins> a day.\n",
    ]
    assert document.receipt.counts == {"comments": 1, "hidden passages": 1, "tracked changes": 2}


def test_an_xls_is_read_as_an_xlsx_is():
    document = read("load.xls")
    assert document.markdown == "## Sheet\n\n| Name | Val |\n|---|---|\n| a [Comment: check] | 13% |\n| 10^6 | 5 |\n"
    assert document.receipt.counts == {"comments": 1, "hidden sheets": 1, "hidden rows": 1, "rounded numbers": 1}
    assert all(text in read("load.xls", raw=True).markdown for text in ("0.134", "| hid | 7 |", "secret"))


def test_a_format_that_an_xls_states_overrides_the_built_in_one():
    with ZipFile(Path(__file__).with_name("older_formats.zip")) as archive:
        data = archive.read("load.xls")
    # Renumber the percentage's format to 58, which is otherwise a date.
    for record in (b"\x1e\x04\x07\x00", b"\xe0\x00\x14\x00\x00\x00"):
        assert data.count(record + bytes([165])) == 1
        data = data.replace(record + bytes([165]), record + bytes([58]))
    assert "| 13% |" in convert(data).markdown


def test_a_ppt_keeps_its_scripts():
    document = read("load.ppt")
    assert "Load 10^6" in document.markdown
    assert describe_receipt(document.receipt) == "not read in this format: pictures, equations, headers"


def test_rtf_is_a_document_that_says_what_it_cannot_tell():
    document = convert(rb"{\rtf1\ansi Load 10{\super 6} Pa\par}")
    assert document.markdown.startswith("Load 10")
    assert "superscripts" in describe_receipt(document.receipt)


def test_a_mark_whose_place_is_in_doubt_is_listed():
    counts = Counter()
    markdown = put_marks("106 or 106\n", [[Piece("10"), Piece("6", "^")]], counts)
    assert markdown == "106 or 106\n\n[Superscript after “10”: 6]\n"
    assert counts == {"unplaced marks": 1}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"10{\super 6} litres", "10^6 litres"),
        (r"10{\super\fs20\insrsid12 -3} litres", "10^-3 litres"),
        (r"10\super 6\nosupersub  litres", "10^6 litres"),
        (r"1{\super st} and \super\nosupersub 20", "1st and 20"),
    ],
)
def test_a_raised_number_in_rtf_does_not_join_the_one_before(source, expected):
    assert convert(rf"{{\rtf1\ansi {source}\par}}".encode()).markdown.strip() == expected
