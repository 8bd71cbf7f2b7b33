"""A passage or a section says what it stands under, and is not cut off from what completes it."""

import pytest

from support.pages import SENTENCE, quoted
from support.site import Response
from webken.extract.text import convert_text
from webken.model.document import Document
from webken.passages.listings import lines_above, still_open
from webken.passages.outline import build_outline
from webken.passages.pieces import entries_of
from webken.passages.runs import runs_of
from webken.passages.sections import find_section

FILLER = f"## Other\n\n{SENTENCE}\n\n" * 150
RELEASES = "".join(f"# Release {name} (May)\n\n## Fixes\n\nFix {name}.\n\n" for name in ("1.2.10", "v1.2.1", "1.2"))


@pytest.fixture
def read(web, site):
    async def call(body, content_type="text/markdown", **arguments):
        url = site.serve("/page", Response(body, content_type=content_type))
        return await web.call("web_fetch", {"url": url, **arguments})

    return call


async def test_a_passage_of_plain_text_names_its_release_and_its_offset(read):
    items = f"* {SENTENCE}\n  {SENTENCE}\n\n" * 40
    text = f"Changes in 2.0\n\n{items}* Add the winch.\n\nChanges in 1.0\n\n{items}"
    (shown,) = quoted((await read(text, "text/plain", query="winch")).text)
    place, _, above = shown.partition("[…] @")[2].partition("\n")[0].partition(" below: ")
    assert above == "Changes in 2.0"
    assert len(shown) < 1_500
    assert "Add the winch" in (await read(text, "text/plain", offset=int(place), max_chars=1_500)).text


async def test_a_term_in_plain_text_stays_with_its_description(read):
    lines = f"        {SENTENCE}\n" * 8
    text = "".join(f"    Option{number}\n{lines}        Last of {number}.\n\n" for number in range(12))
    for number in range(12):
        assert f"Last of {number}." in (await read(text, "text/plain", query=f"Option{number}")).text


@pytest.mark.parametrize(
    ("before", "text", "above"),
    [
        ("2.0\n===\n\nNew\n---\n\nA.\n\n1.0\n===\n\nOld\n---\n\nB.\n", "C.", ["1.0", "Old"]),
        ("2.0\n===\n\nNew\n---\n\nA.\n\n", "Old\n---\n", ["2.0"]),
        ("2.0\n\n* One\n  more\n\n", "1.0\n", []),
        ("* 2.0\n\n** New\n\n  A.\n\n** Fixed\n\n", "  B.", ["* 2.0", "** Fixed"]),
        ("class A:\n  def a():\n    x\n  def b(\n    y,\n  ) -> int:\n", "    z", ["class A:", "  def b("]),
        ("int lift(void)\n{\n\tup();\n", "\tdown();", ["int lift(void)"]),
    ],
)
def test_underlines_and_indentation_say_what_a_line_is_under(before, text, above):
    assert lines_above(before, text) == lines_above(still_open(before), text) == above


@pytest.mark.parametrize("language", ["text", "python"])
def test_the_model_is_given_more_of_a_text_file_than_its_first_lines(language):
    (entry,) = entries_of(convert_text(f"{SENTENCE}\n" * 5 + "winch\n", language), "notes")
    assert any("winch" in run.text for run in runs_of(entry.piece))


async def test_a_long_opening_ends_with_a_sentence(read):
    opening = "Cranes lift boxes. They may\n" + "be used by anyone at all who\n" * 20 + "has a licence.\n\n"
    filler = f"{SENTENCE} {SENTENCE}\n\n" * 20
    result = await read(f"# Cranes\n\n{opening}{filler}A winch hums.", query="winch")
    assert "Cranes lift boxes.\n\n[…]" in result.text


async def test_a_term_comes_with_the_description_that_it_shares(read):
    sections = (f"<h2>{name}</h2><dl><dt>max_load<dt>top_speed<dd>As the {name} allows.</dl>" for name in "ABC")
    result = await read(f"<main><h1>Cranes</h1><p>{SENTENCE}{''.join(sections)}</main>", "text/html", query="max_load")
    assert all(f"As the {name} allows." in result.text for name in "ABC")


async def test_an_operator_is_found_in_prose_too(read):
    text = f"# Status\n\n($?) is how the last command ended.\n\n# Other\n\n{SENTENCE}\n\n# Index\n\n`$?`\n"
    assert "how the last command ended" in (await read(text, query="$?")).text


@pytest.mark.parametrize(("own", "path"), [("Unused.\n\n", ()), ("", ("Last",))])
def test_footnotes_belong_to_the_last_section_only_if_it_has_nothing_else(own, path):
    document = Document(markdown=f"# First\n\nLifts.[^1]\n\n# Last\n\n{own}[^1]: Not in a storm.\n")
    assert entries_of(document, "page")[-1].piece.path == path


async def test_a_title_that_several_sections_have_says_which_was_shown(read):
    result = await read(RELEASES, section="fixes")
    assert "3 sections have this name" in result.text
    assert "Release 1.2.10 (May) > Fixes" in result.text
    for section in ("fixes-1", "Release 1.2 (May) > Fixes"):
        assert "have this name" not in (await read(RELEASES, section=section)).text


@pytest.mark.parametrize(
    ("name", "title"), [("1.2.1", "Release v1.2.1 (May)"), ("v1.2", "Release 1.2 (May)"), ("2.1", None)]
)
def test_a_version_names_the_one_heading_that_has_it(name, title):
    section = find_section(build_outline(RELEASES, ()), name)
    assert (section and section.title) == title


async def test_a_term_of_an_index_does_not_bring_the_rest_of_it(read):
    terms = "".join(f"<dt>entry{number}" for number in range(30))
    index = f"<h2>Index</h2><dl><dt>max_load, a limit{terms}<dd>End.</dl>"
    page = f"<main><h1>Winch</h1><p>Set max_load. {SENTENCE}{index}</main>"
    assert "entry20" not in (await read(page, "text/html", query="set max_load")).text


async def test_a_long_signature_is_quoted_whole(read):
    signature = f"`pub fn lift<S>(&self, {'load: Load, ' * 8}) -> Result<Token> where S: Rope`"
    page = f"# Struct Crane\n\n{SENTENCE}\n\n## {signature}\n\nRaises a load.\n\n{FILLER}"
    for query in ("Crane::lift", "raises a load"):
        assert signature in (await read(page, query=query)).text


@pytest.mark.parametrize(
    ("title", "heading", "name", "defines"),
    [
        ("Enum Tide", "impl Send for Tide", "tide", False),
        ("Enum Tide", "impl Send for Tide", "impl_send_for_tide", True),
        ("Struct sea::Tide [src]", "pub fn rise(&self)", "tide_rise", True),
    ],
)
def test_what_a_rust_heading_defines(title, heading, name, defines):
    entry = entries_of(Document(markdown=f"# {title}\n\nAbout.\n\n## {heading}\n"), "page")[-1]
    assert (name in entry.names.split()) is defines


@pytest.mark.parametrize(
    ("inner", "path"),
    [("<dt>Parameters:</dt>", "m.lift > Parameters:"), ('<dt class="sig" id="m.lift.up">up()</dt>', "m.lift > up")],
)
async def test_what_follows_a_signature_with_no_summary_keeps_its_owner(read, inner, path):
    entry = f'<dl><dt class="sig" id="m.lift">m.lift(load)</dt><dd><dl>{inner}<dd>drum speed</dd></dl></dd></dl>'
    page = f"<main><h1>API</h1>{f'<p>{SENTENCE}</p>' * 200}{entry}</main>"
    assert f"API > {path}\n" in (await read(page, "text/html", query="drum speed")).text


async def test_every_definition_keeps_its_parameters_under_its_signature(read):
    fields = "<dl><dt>Parameters:</dt><dd>what to lift</dd></dl>"
    entry = '<dl><dt class="sig" id="{0}.lift">{0}.lift(load)</dt><dd><p>Raises.</p>{1}</dd></dl>'
    page = (
        f"<main><h1>API</h1>{f'<p>{SENTENCE}</p>' * 200}{entry.format('a', fields)}{entry.format('b', fields)}</main>"
    )
    assert (await read(page, "text/html", query="lift")).text.count("Raises.\n\n**Parameters:**\n\nwhat to lift") == 2


async def test_a_description_in_a_list_comes_with_its_name(read):
    filler = f"  {SENTENCE} {SENTENCE}\n\n" * 5
    items = "".join(f"- `name{number}` {'(long) ' * 20}\n\n{filler}  Word{number}x.\n\n" for number in range(12))
    for number in range(12):
        assert f"- `name{number}`" in (await read(f"# Options\n\nAll.\n\n{items}", query=f"Word{number}x")).text


async def test_a_menu_is_not_quoted_after_a_definition(read):
    menu = "".join(f'<a href="#{name}">{name}</a> ' for name in ("lift", *(f"other{n}" for n in range(80))))
    page = f"<nav>{menu}</nav><main><h1>API</h1>{f'<p>{SENTENCE}</p>' * 200}<h2>lift</h2><p>Raises.</p></main>"
    text = (await read(page, "text/html", query="lift")).text
    assert "Raises." in text
    assert "other40" not in text


@pytest.mark.parametrize(("name", "title"), [("Stow", "9.5.3 Stow ( a, b )"), ("9.4 Stow", None), ("Lift", None)])
def test_a_name_finds_the_one_heading_that_has_it_before_a_bracket(name, title):
    section = find_section(build_outline("# 9.5.3 Stow ( a, b )\n\n# 10 Lift ( a )\n\n# 11 Lift ( b )\n", ()), name)
    assert (section and section.title) == title


BODY = "   Text.\n" * 6
RFC = f"\n   1. Ropes ... 2\n\n1.  Ropes\n\n{BODY}\nSmith  [Page 2]\n\n1.1.  Knots\n\n{BODY}\n2.  Sails\n\n{BODY}"
MANUAL = f"LIFT(1)\n\nNAME\n{BODY}\nSEE ALSO\n{BODY}\nBUGS\n{BODY}"


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (RFC, "1", RFC[RFC.index("1.  Ropes") : RFC.index("2.  Sails")]),
        (RFC, "knots", f"1.1.  Knots\n\n{BODY}\n"),
        (RFC, "Section 2", f"2.  Sails\n\n{BODY}"),
        (MANUAL, "See also", f"SEE ALSO\n{BODY}\n"),
        ("Steps\n\n1. Ropes\n\nText.\n\n2. Sails\n\nText.\n", "Ropes", None),
    ],
    ids=["number", "words", "last", "manual", "list"],
)
def test_a_section_of_plain_text_is_found_by_its_heading(text, name, expected):
    markdown = convert_text(text, "text").markdown
    section = find_section(build_outline(markdown, ()), name)
    assert (section and markdown[section.start : section.end]) == expected
