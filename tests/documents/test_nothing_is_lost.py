"""Every word and number of a generated document is in its Markdown, or in its receipt's count."""

import re
from collections import Counter
from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from support.office import docx, paragraph, run, xlsx
from support.pdfs import Text, grid, make_pdf, table
from webken import convert

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
words = st.sampled_from(
    ["tide", "Quay", "of", "a", "ship's", "deep-sea", "a_b", "<b>", "*", "#", "[x]", "a|b", "`c`", "&amp;"]
)
numbers = st.builds(str.format, st.sampled_from(["{}", "-{}", "${}.5", "1,{:03}", "{}%"]), st.integers(0, 999))
tokens = words | numbers
phrases = st.lists(tokens, min_size=1, max_size=7).map(" ".join)
tables = st.integers(2, 4).flatmap(
    lambda width: st.lists(st.lists(tokens, min_size=width, max_size=width), min_size=2, max_size=7)
)
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def seen(markdown):
    """The text that a reader of the rendered Markdown gets, block by block."""
    blocks = (block for block in MARKDOWN.parse(markdown) if block.type in ("inline", "fence", "code_block"))
    return [
        "".join(
            " " if token.type in ("softbreak", "html_inline") else token.content for token in block.children or [block]
        )
        for block in blocks
    ]


def counted(texts):
    return Counter(token for text in texts for token in text.split() if re.search(r"\w", token))


def pdf_text(page):
    return seen(convert(make_pdf(page)).markdown.removeprefix("--- Page 1 ---"))


@seeded
@given(
    st.lists(
        st.tuples(
            phrases,
            st.sampled_from([9, 11, 16]),
            st.sampled_from(["Helvetica", "Helvetica-Bold", "Courier"]),
            st.sampled_from([18, 22, 40]),
            st.sampled_from([72, 90]),
        ),
        min_size=1,
        max_size=14,
    )
)
def test_a_pdf_page(lines):
    page, y = [], 60
    for text, size, font, step, x in lines:
        page.append(Text(text, x, y := y + step, size, font))
    assert counted(pdf_text(page)) == counted(line.text for line in page)


@seeded
@given(tables, st.booleans())
def test_a_pdf_table(rows, is_ruled):
    xs = range(72, 73 + 100 * len(rows[0]), 100)
    page = table(rows, xs, 112, 20) + (grid(xs, range(98, 99 + 20 * len(rows), 20)) if is_ruled else [])
    cells = [cell for row in rows for cell in row]
    assert counted(pdf_text(page)) == counted(cells)
    if is_ruled:
        assert pdf_text(page) == cells


RUN_STYLES = ["", "<b/>", "<i/>", "<b/><i/>", "<strike/>", '<rFonts ascii="Consolas"/>', "<vanish/>"]


@seeded
@given(
    st.lists(st.lists(st.tuples(phrases, st.sampled_from(RUN_STYLES)), min_size=1, max_size=4), min_size=1, max_size=5)
)
def test_a_word_file(paragraphs):
    body = "".join(paragraph(*(run(f"{escape(text)} ", style) for text, style in runs)) for runs in paragraphs)
    document = convert(docx(body))
    runs = [each for runs in paragraphs for each in runs]
    assert counted(seen(document.markdown)) == counted(text for text, style in runs if style != "<vanish/>")
    assert ("hidden passages" in document.receipt.counts) == any(style == "<vanish/>" for _, style in runs)


@seeded
@given(tables)
def test_a_sheet(rows):
    markdown = convert(xlsx([[escape(cell) for cell in row] for row in rows])).markdown
    assert seen(markdown) == ["One", *(cell for row in rows for cell in row)]
