"""Headings that are only large or bold."""

import pytest

from support.office import docx, odf, paragraph, run
from support.pages import SENTENCE
from webken import convert

TEXT = paragraph(SENTENCE)


def line(text, size=20, bold=False):
    return paragraph(run(text, f'<sz val="{size}"/>{"<b/>" if bold else ""}'))


def styled(text):
    return paragraph(run(text, '<sz val="32"/>'), properties='<outlineLvl val="1"/>')


CASES = {
    "ranked by size": (
        [line("Port", 36), line("Fees", 28), TEXT, line("Tugs", bold=True), TEXT],
        "# Port|## Fees|### Tugs",
    ),
    "below a styled one": ([styled("Port"), TEXT, line("Fees", 26), TEXT], "## Port|### Fees"),
    "bold among styled ones": ([styled("A"), TEXT, styled("B"), line("Note", bold=True), TEXT], "## A|## B"),
    "a bold sentence": ([line("Do not moor here.", bold=True), TEXT], ""),
    "a total": ([line("Total: $610", bold=True), TEXT], ""),
    "an address": ([line("Harbour Office", bold=True), line("North Quay", bold=True), TEXT], ""),
    "a signature": ([TEXT, line("Ada Quill", bold=True)], ""),
    "a drop cap": ([line("T", 90), TEXT], ""),
}


def headings(data):
    return "|".join(each for each in convert(data).markdown.split("\n") if each.startswith("#"))


@pytest.mark.parametrize(("body", "expected"), CASES.values(), ids=list(CASES))
def test_in_word(body, expected):
    assert headings(docx("".join(body))) == expected


def test_in_open_document():
    large = '<style family="paragraph" name="large"><text-properties font-size="18pt"/></style>'
    assert headings(odf("text", f'<p style-name="large">Fees</p><p>{SENTENCE}</p>', large)) == "# Fees"
