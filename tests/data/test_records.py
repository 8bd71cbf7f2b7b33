import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import webken
from support.pages import failure, quoted
from support.site import Response
from webken.extract.data.trees import Tree, pointer_step

ODD = '{"id": 12345678901234567890123, "name": "Quillby", "price": 1.10, "mass": 1e3, "zero": -0.0}'
SHIPS = [json.dumps({"id": n, "name": f"Ship{n}", "flag": "red" if n % 3 else "blue"}) for n in range(900)]
FLEET = (
    f'{{"owner": "C\\u00f4te Line", "ships": [{", ".join([*SHIPS, ODD])}], '
    '"builds": {"4.21.2": {"a/b": [true, null]}}}'
)
SETTINGS = (
    "defaults: &base\n  retries: 007\n  country: no\n"
    + "".join(f"service{n}:\n  # Où il écoute 🚢\n  port: {n}\n  since: 2024-01-02\n" for n in range(400))
    + "# The one that takes payments\nbilling:\n  <<: *base\n  version: 1.10  # not 1.1\n"
)


def serve(site, name, text):
    return site.serve(f"/{name}", Response(text, content_type="text/plain"))


@pytest.mark.parametrize(("name", "text"), [("a.json", ODD), ("a.yaml", "a:   no\nb: 007"), ("a.jsonl", "[1]\n[2]")])
async def test_a_small_file_is_unchanged(site, web, name, text):
    assert quoted((await web.fetch(serve(site, name, text))).text) == [f"```{name[2:]}\n{text}\n```"]


async def test_a_long_file_comes_as_its_shape_and_windows_give_all_of_it(site, web):
    url = serve(site, "fleet.json", FLEET)
    result = await web.fetch(url)
    lines = quoted(result.text)[0].split("\n")
    assert "/ships: array, 901 items" in lines
    assert "/ships/*/price: number, in 1 of 901, 1.10" in lines
    assert '/ships/*/name: string, e.g. "Ship0"' in lines
    text = ""
    while offset := result.data.pages[0].next_offset:
        result = await web.fetch(url, offset=offset)
        text += quoted(result.text)[0].split("\n")[1]
    assert text == FLEET
    assert quoted((await web.fetch(url, raw=True)).text)[0].startswith('```json\n{"owner"')


PATHS = {
    "/ships/900": ODD,
    "#/ships/900/mass": "1e3",
    "ships.900.price": "1.10",
    "$.ships[-1].id": "12345678901234567890123",
    "builds.4.21.2": '{"a/b": [true, null]}',
    'builds["4.21.2"]["a/b"][1]': "null",
    "/builds/4.21.2/a~1b/0": "true",
    "owner": '"Côte Line"',
}


async def test_a_path_gives_its_value_as_written(site, web):
    url = serve(site, "fleet.json", FLEET)
    found = {path: quoted((await web.fetch(url, section=path)).text)[0].split("\n")[2] for path in PATHS}
    assert found == PATHS
    assert "/ships/*/flag: string" in (await web.fetch(url, section="ships")).text
    assert "array of 901 items" in str(await failure(web.fetch(url, section="/ships/901")))
    assert "/ships/3/flag" in str(await failure(web.fetch(url, section="ships.3.colour")))


async def test_a_query_gives_whole_records_with_their_paths(site, web):
    url = serve(site, "fleet.json", FLEET)
    assert quoted((await web.fetch(url, query="price of Quillby")).text) == [f"/ships/900\n```json\n{ODD}\n```"]
    assert "300 of 901 records hold" in (await web.fetch(url, query="flag=blue")).text
    assert "300 of 901 records in this part hold" in (await web.fetch(url, query="flag=blue", section="ships")).text
    assert quoted((await web.fetch(url, query="id 70")).text)[0].startswith("/ships/70\n")
    assert "Côte Line" in (await web.fetch(url, query="cote")).text
    assert quoted((await web.fetch(url, query="name of Atlantis")).text) == []


async def test_the_record_whose_key_ends_in_a_name_comes_first(site, web):
    packages = {f"modules/plugin{n}": {"needs": {"rollup": "4"}, "version": "1"} for n in range(300)}
    url = site.serve("/lock", {"packages": packages | {"modules/rollup": {"version": "4.60"}}})
    assert quoted((await web.fetch(url, query="version of rollup")).text)[0].startswith("/packages/modules~1rollup\n")


async def test_a_record_longer_than_the_budget_is_shown_around_the_match(site, web):
    url = serve(site, "a.json", json.dumps({"readme": "word " * 9000 + "needle " + "word " * 9000}))
    reply = (await web.fetch(url, query="needle", max_chars=1500)).text
    assert "word needle word" in reply
    assert "only part" in reply
    assert set(quoted(reply)[0].split("\n")[2].split()) == {"…", "word", "needle"}
    assert len(reply) <= 1500


@pytest.mark.parametrize("name", ["log.jsonl", "log.ndjson", "log.json"])
async def test_json_lines(site, web, name):
    url = serve(site, name, "\r\n".join([*SHIPS, "", ODD]))
    assert "JSON Lines with 901 records" in (await web.fetch(url)).text
    assert quoted((await web.fetch(url, query="Quillby")).text) == [f"/900\n```json\n{ODD}\n```"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_yaml_keeps_its_comments_and_says_what_an_alias_stands_for(site, web, line_end):
    url = serve(site, "all.yml", SETTINGS.replace("\n", line_end))
    shown = quoted((await web.fetch(url, query="payments")).text)[0]
    assert shown.startswith("/billing\n```yaml\n# The one that takes payments\nbilling:\n  <<: *base\n")
    assert "version: 1.10  # not 1.1\n" in shown
    assert "retries: 007" in shown
    assert "\ncountry: no\n" in (await web.fetch(url, section="billing.country")).text
    assert "\nsince: 2024-01-02\n" in (await web.fetch(url, section="/service399/since")).text


async def test_the_documents_of_a_yaml_file_are_numbered(site, web):
    url = serve(site, "all.yaml", "kind: Pod\n---\nkind: Service\nrun: !!python/name:os.getcwd ''\n")
    assert quoted((await web.fetch(url, query="Service")).text)[0].startswith("/1\n```yaml\nkind: Service\nrun: !!")


async def test_an_alias_stands_for_the_latest_anchor_of_its_name(site, web):
    url = serve(site, "a.yaml", "a: &x {n: 1}\nb: *x\nc: &x {n: 2}\nd: *x\n")
    assert "\nn: 1\n" in (await web.fetch(url, section="b.n")).text
    assert "stands for:\n&x {n: 1}" in (await web.fetch(url, section="b")).text


async def test_aliases_within_aliases_are_explained_once_and_long_ones_by_their_path(site, web):
    text = f"x:\n  env: &env {'word ' * 700}\na: &a {{n: 1}}\nb: &b {{<<: *a, env: *env, too: *a}}\nweb: {{<<: *b}}\n"
    url = serve(site, "a.yaml", text)
    for reply in (await web.fetch(url, section="web"), await web.fetch(url, query="web")):
        assert reply.text.count("*a stands for:\n&a {n: 1}") == 1
        assert "*env is not shown: it stands for /x/env\n" in reply.text


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
MALFORMED = {
    "a.json": ('{\n"a": 1,\n"b": }', "line 3, column 6"),
    "deep.json": ("[" * 5000, "nested too deeply"),
    "a.jsonl": ('{"a": 1}\n{"a": 2\n', "line 3"),
    "a.yaml": ("a: 1\nb: [2\nc: 3", "line 3"),
    "deep.yaml": ("[" * 300, "nested too deeply"),
    "aliases.yaml": (ALIASES, "aliases stand for over 2,000,000 characters"),
    "loop.yaml": ("&a [*a]", "alias"),
    "feed.xml": ('<rss version="2.0">\n<channel></item>', "line 2"),
}


@pytest.mark.parametrize("name", MALFORMED)
async def test_a_malformed_file_is_text_with_the_place_where_parsing_stopped(site, web, name):
    text, said = MALFORMED[name]
    reply = (await web.fetch(serve(site, name, text))).text
    assert said in reply.partition("\n")[0]
    assert text.strip() in reply


async def test_a_large_file_is_searched_in_a_worker_and_an_edit_is_seen(site, web):
    ships = [{"name": f"Ship{n}", "note": "x" * 50} for n in range(5000)]
    assert "/4321\n" in (await web.fetch(site.serve("/ships", ships), query="Ship4321")).text
    assert "/4320\n" in (await web.fetch(site.serve("/ships", ships[1:]), query="Ship4321")).text


WORDS = st.text('ab é/~."\\\n#:-🚢', max_size=6)
VALUES = st.recursive(
    st.integers() | WORDS, lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=12
)


@settings(max_examples=60)
@given(st.dictionaries(WORDS.filter(bool), VALUES, min_size=1), st.sampled_from([None, 2]))
def test_every_pointer_leads_to_its_own_value(value, indent):
    def check(tree, node, path, expected):
        if tree.syntax == "json":
            assert json.loads(tree.text[node.value : node.end]) == expected
        members = tree.members(node)
        assert len(members) == (len(expected) if isinstance(expected, dict | list) else 0)
        for member in members:
            pointer = path + pointer_step(member.key)
            assert pointer != pointer.strip() or tree.follow(pointer)[0][-1] == member
            check(tree, member, pointer, expected[int(member.key) if isinstance(expected, list) else member.key])

    for syntax, text in (
        ("json", json.dumps(value, indent=indent)),
        ("yaml", yaml.safe_dump(value, allow_unicode=True)),
    ):
        assert webken.convert(text, url=f"a.{syntax}").data == syntax
        check(tree := Tree(text, syntax), tree.root, "", value)
