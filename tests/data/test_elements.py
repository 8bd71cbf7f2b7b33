import pytest

import webken
from support.pages import quoted
from support.site import Response
from webken.extract.data.elements import split_elements

ROPE = '[[package]]\nname = "rope"\nversion = "1.10"\n\n[package.extras]\nwax = true'
FILES = "".join(f'  {{ file = "sail-{n}.whl" }},\n' for n in range(200))
LOCK = (
    "version = 4\n\n"
    + "".join(f'[[package]]\nname = "boat{n}"\nversion = "0.{n}"\nneeds = [\n "rope",\n]\n\n' for n in range(40))
    + f'{ROPE}\n\n[[package]]\nname = "sail"\nversion = "2.0"\nfiles = [\n{FILES}]\n'
)
SETTINGS = (
    '[tool.a]\nnote = """\n[not.a.table]\nit\'s = "#" """ # it\'s [\n\n[needs]\n'
    + "".join(f'boat{n} = "0.{n}"\n' for n in range(200))
    + '# Pinned for the winch\n"old.rope" = { version = "007" }\n\n[tool.b]\nlast = 1e3\n# The end\n'
)
FAILED = '<case name="moors" time="9.50">\n  <failure why="a > b">Knot &amp; <![CDATA[</case>]]></failure>\n</case>'
REPORT = (
    '<?xml version="1.0"?>\n<!DOCTYPE suite [<!ENTITY sea "calm">]>\n<suite failures="1">\n<!-- <case> by night -->\n'
    + "".join(f'<case name="sails{n}" time="0.{n}"><by>Ann</by></case>\n' for n in range(90))
    + f'{FAILED}\nLoose words\n<case name="logs"><out>{"Fog. " * 900}</out></case><empty/></suite>\n'
)


def serve(site, name, text):
    return site.serve(f"/{name}", Response(text, content_type="text/plain"))


@pytest.mark.parametrize("query", ["rope version", 'name = "rope"', "wax=true"])
async def test_an_entry_of_a_lock_file_comes_whole_and_first(site, web, query):
    reply = (await web.fetch(serve(site, "Boats.lock", LOCK), query=query)).text
    assert quoted(reply)[0].startswith(f"/package/rope\n```toml\n{ROPE}\n```")


async def test_entries_are_counted_and_a_long_value_is_left_to_its_path(site, web):
    url = serve(site, "Boats.lock", LOCK)
    assert "40 of 44 records hold: needs=rope." in (await web.fetch(url, query="needs=rope")).text
    assert 'name = "sail"\nversion = "2.0"\nfiles = …\n' in (await web.fetch(url, query="sail version")).text
    assert FILES in (await web.fetch(url, section="/package/sail/files")).text


async def test_a_key_of_a_long_table_has_its_path_and_its_comment(site, web):
    url = serve(site, "boat.toml", SETTINGS)
    assert quoted((await web.fetch(url, query="winch")).text) == [
        '/needs/old.rope\n```toml\n# Pinned for the winch\n"old.rope" = { version = "007" }\n```'
    ]
    assert "[tool.b]\nlast = 1e3\n```" in (await web.fetch(url, section="[tool.b]")).text
    with pytest.raises(webken.Error, match="No table or key"):
        await web.fetch(url, section="not.a.table")


@pytest.mark.parametrize("query", ["failure", "name=moors", "time>5"])
async def test_an_element_comes_whole(site, web, query):
    reply = (await web.fetch(serve(site, "report.xml", REPORT), query=query)).text
    assert quoted(reply) == [f"/suite/case/moors\n```xml\n{FAILED}\n```"]


async def test_an_opening_tag_says_that_its_element_goes_on(site, web):
    reply = (await web.fetch(serve(site, "report.xml", REPORT), query="failures=1")).text
    assert quoted(reply) == ['/suite\n```xml\n<suite failures="1">\n<!-- <case> by night -->\n…\n```']
    assert "pass its path as `section`" in reply


@pytest.mark.parametrize("query", ["needs.name=rope", "name=rope"])
@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("boats.toml", '[[boat]]\nid = {}\nneeds = [\n  {{ name = "{}", size = 2 }},\n]\n'),
        ("boats.yaml", "- id: {}\n  needs: [ {{ name: {}, size: 2 }} ]\n"),
    ],
)
async def test_the_first_key_in_padded_braces_is_a_key(site, web, name, entry, query):
    text = "".join(entry.format(n, "rope" if n % 100 == 0 else "sail") for n in range(400))
    assert "\n4 of 400 records hold" in (await web.fetch(serve(site, name, text), query=query)).text


async def test_an_entry_comes_before_those_that_refer_to_it(site, web):
    boats = "".join(f'[[package]]\nname = "boat{n}"\nneeds = [{{ name = "rope" }}]\n\n' for n in range(300))
    reply = (await web.fetch(serve(site, "boats.toml", boats + ROPE), query="name=rope")).text
    assert quoted(reply)[0].startswith("/package/rope\n")


async def test_a_condition_may_name_a_child(site, web):
    assert "\n90 of " in (await web.fetch(serve(site, "report.xml", REPORT), query="by=Ann")).text


@pytest.mark.parametrize(("text", "syntax"), [(LOCK, "toml"), (SETTINGS, "toml"), (REPORT, "xml")], ids=range(3))
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_all_of_the_text_is_in_some_record(text, syntax, ending):
    text = text.replace("\n", ending)
    covered = {at for start, end, _ in split_elements(text, syntax).spans for at in range(start, end)}
    assert "".join(mark for at, mark in enumerate(text) if at not in covered).strip() in ("", "</suite>")


@pytest.mark.parametrize(("name", "text"), [("a.toml", "[a\nb = 1"), ("a.xml", "<a><b></a>")])
def test_what_does_not_parse_is_text(name, text):
    document = webken.convert(text, url=f"https://port.test/{name}")
    assert document.data is None
    assert text in document.markdown


async def test_a_sentence_is_not_split_at_its_markup(site, web):
    warning = "Do <emphasis>not</emphasis> moor at the buoy."
    book = f"<book><para>{'Tides turn twice a day. ' * 200}{warning} {'Fog lifts by noon. ' * 20}</para></book>"
    assert warning in (await web.fetch(serve(site, "book.xml", book), query="moor buoy")).text


async def test_what_looks_like_a_condition_may_be_text_in_the_file(site, web):
    url = serve(site, "boat.toml", f'{SETTINGS}[headers]\ncache = "public, max-age=0"\n')
    assert 'cache = "public, max-age=0"' in quoted((await web.fetch(url, query="max-age=0")).text)[0]
