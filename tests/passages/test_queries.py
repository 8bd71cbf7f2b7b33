import pytest

from support.pages import SENTENCE, failure, quoted
from support.site import Response

FILLER = "".join(f"<h2>Topic {number}</h2><p>{SENTENCE * 4}" for number in range(40))
API = f"""<main><h1>Port API</h1>{FILLER}<h2 id=cranes>Cranes</h2><p>Call <code>Crane.lift</code> to load a ship.
<dl><dt class=sig id=port.Crane.lift>lift(load)<dd><p>Raises a load.
<dt class=sig id=port.Crane.park>park()<dd><p>Parks.</dl>
<h3 id=retire>Retiring</h3><p>To remove a directory of manifests, call purge.<h2>Tugs</h2><p>Tugs push.</main>"""


@pytest.fixture
def api(site):
    return site.serve("/api", API)


async def test_a_symbol_gives_its_definition_with_path_and_anchor(web, api):
    result = await web.fetch(api, query="Crane.lift")
    assert quoted(result.text)[0].startswith(f"## Port API > Cranes > lift\n{api}#port.Crane.lift\n\n`lift(load)`")
    assert len(result.text) <= 8000


async def test_a_question_in_other_words(web, api):
    assert "call purge" in (await web.fetch(api, query="how do I delete a folder")).data.pages[0].passages[0].text


async def test_a_miss_says_so_and_a_hit_lists_what_came_next(web, api):
    assert "No passage matches" in (await web.fetch(api, query="zeppelin")).text
    assert "## Next most likely sections" in (await web.fetch(api, query="pilot buoy", max_chars=3000)).text


async def test_a_section_has_its_subsections_and_an_unknown_one_lists_the_nearest(web, api):
    (section,) = quoted((await web.fetch(api, section="cranes")).text)
    assert section.startswith("## Cranes")
    assert section.endswith("call purge.")
    assert quoted((await web.fetch(f"{api}#port.Crane.park")).text) == ["`park()`\n\nParks."]
    assert (await failure(web.fetch(api, section="Crones"))).quote.text.startswith("Cranes #cranes")


@pytest.mark.parametrize(("query", "heading"), [("如何设置重试次数", "重试"), ("タイムアウトの変更", "時間")])
async def test_chinese_and_japanese(web, site, query, heading):
    text = "# 指南\n\n## 安装\n\n使用包管理器安装。\n\n## 重试\n\n可以设置失败后的重试次数。\n\n"
    text += "## 時間\n\nタイムアウトは設定で変更できます。\n"
    url = site.serve("/guide.md", Response(text, content_type="text/markdown"))
    assert (await web.fetch(url, query=query)).data.pages[0].passages[0].path == ["指南", heading]
    assert quoted((await web.fetch(url, section=heading)).text)[0].startswith(f"## {heading}")


@pytest.mark.parametrize(("name", "title"), [("Section 9 Baz", "9 Baz"), ("baz", "3 Baz"), ("1.8.0", "1.8.0 (2024)")])
async def test_a_number_that_is_given_must_match(web, site, name, title):
    url = site.serve("/", Response("# 3 Baz\n\n# 9 Baz\n\n# 1.8.0 (2024)\n", content_type="text/markdown"))
    assert quoted((await web.fetch(url, section=name)).text)[0].strip() == f"# {title}"
    assert (await failure(web.fetch(url, section="4 Baz"))).quote


@pytest.mark.parametrize("query", [" ", "`"])
async def test_a_query_without_words_matches_nothing(web, api, query):
    assert "No passage matches" in (await web.fetch(api, query=query)).text


async def test_an_anchor_inside_code_leads_to_its_block(web, site):
    url = site.serve("/", API.replace("</main>", "<pre>const (\n<span id=MaxLoad>MaxLoad = 40</span>\n)</pre>"))
    assert quoted((await web.fetch(f"{url}#MaxLoad")).text) == ["```\nconst (\nMaxLoad = 40\n)\n```"]


async def test_a_signature_in_a_heading_defines_its_name(web, site):
    member = "<h3 class=code-header>pub fn {0}&lt;F>(&self, f: F) where F: Fn(&T)</h3><p>Does {0}."
    member += "<h4>Examples</h4><pre>let vec = Vec::new(); vec.retain(|x| x); vec.{0}(f);</pre>"
    members = "".join(map(member.format, ("retain_mut", "retain", "drain")))
    url = site.serve("/", f"<main><h1>Struct Vec <button>Copy path</button></h1>{members}</main>")
    best = (await web.fetch(url, query="Vec::retain")).data.pages[0].passages[0]
    assert best.path[0] == "Struct Vec"
    assert best.text.startswith("Does retain.\n\n#### Examples\n\n```\nlet vec")
    assert "drain" not in best.text
    assert "Does retain." in (await web.fetch(url, section="retain")).text


async def test_a_term_with_an_empty_description_has_the_text_after_it(web, site):
    term = "<dl><dt class=sig id={0}>{0}()<dd></dl><p>Does {0}."
    url = site.serve("/", f"<main><h1>Port</h1>{term.format('lift')}{term.format('park')}</main>")
    assert quoted((await web.fetch(url, section="lift")).text) == ["`lift()`\n\nDoes lift."]


async def test_an_anchor_at_a_rule_names_the_entry_up_to_the_next(site, web):
    entries = (f"<a name={name}></a><hr><p><b>{name}</b><p>Sets the {name}.\n" for name in ("keel", "mast", "boom"))
    url = site.serve("/", "<title>Parts</title><h1>Parts</h1>" + "".join(entries))
    assert quoted((await web.fetch(url, section="mast")).text) == ["**mast**\n\nSets the mast."]


@pytest.mark.parametrize("others", [0, 12])
async def test_an_option_in_plain_text_comes_beside_its_row_in_an_index(site, web, others):
    names = ["code", *(f"bank{number}" for number in range(others))]
    options = "".join(f"--{name}-loc Sets where the {name} segment starts.\n\n" for name in names)
    rows = "".join(f"| --option{number} | {number} |\n" for number in range(40))
    manual = f"# Linker\n\n{options}## Index\n\n| Name | Page |\n|---|---|\n| --code-loc | 36 |\n{rows}"
    url = site.serve("/linker.md", Response(manual, content_type="text/markdown"))
    reply = (await web.fetch(url, query="--code-loc")).text
    assert "Sets where the code segment starts." in reply
    assert "weak match" not in reply
