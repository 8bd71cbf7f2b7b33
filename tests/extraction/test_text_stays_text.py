"""Whatever a page's text holds, a Markdown parser reads it back as that text."""

from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from webken import convert

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"#*_`~[]()<>!|\\&-+=:. a1", "```", "\n", "---", "1. ", "<b>", "&amp;", "](x)", "é"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip)
PLACES = {
    "<p>{}</p>": ["paragraph"],
    "<h2>{}</h2>": ["heading"],
    "<ul><li>{}</ul>": ["bullet_list", "list_item", "paragraph"],
    "<blockquote>{}</blockquote>": ["blockquote", "paragraph"],
}


def parsed(html):
    return PARSER.parse(convert(f"<!doctype html><body>{html}", raw=True).markdown)


@settings(max_examples=600)
@given(texts, st.sampled_from(list(PLACES)))
def test_text_never_becomes_structure(text, place):
    tokens = parsed(place.format(escape(text)))
    assert [token.type.removesuffix("_open") for token in tokens if token.nesting == 1] == PLACES[place]
    (inline,) = (token for token in tokens if token.nesting == 0)
    assert [(child.type, child.content) for child in inline.children] == [("text", " ".join(text.split()))]


@given(texts)
def test_a_cell_stays_one_cell(text):
    tokens = parsed(f"<table><tr><th>A<th>B<tr><td>{escape(text)}<td>z</table>")
    cells = ["".join(child.content for child in token.children) for token in tokens if token.type == "inline"]
    assert cells == ["A", "B", " ".join(text.split()), "z"]


@given(texts, st.sampled_from(["{}", "<ul><li>{}</ul>", "<blockquote>{}</blockquote>"]))
def test_code_never_escapes_its_fence(text, place):
    tokens = parsed(place.format(f"<pre>x\n{escape(text)}\ny</pre>"))
    (fence,) = (token for token in tokens if token.nesting == 0)
    assert [line.rstrip() for line in fence.content.splitlines()] == [
        line.rstrip() for line in f"x\n{text}\ny".split("\n")
    ]
