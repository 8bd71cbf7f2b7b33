"""Reading few of a site's pages before the first answer, and the right ones."""

import gzip
import json

import cbor2
import pytest

from support.docs_sites import hold_back, mkdocs, opened_site, page
from support.pages import SENTENCE
from support.site import Response
from webken import Session
from webken.libraries.site.crawler import Crawler
from webken.libraries.site.needs import Needs
from webken.retrieval import Effort, find_passages


def is_not_needed(path):
    """A first answer needs the page about winches and three others, of which the front page is one."""
    return "/part/" in path and path.split("/")[-2] not in ("p31", "p0", "p1")


async def test_a_first_answer_reads_few_pages_and_the_rest_follow(online, internet):
    site = internet.host("port.test")
    root = mkdocs(site)
    site["/manual/sitemap.xml"] = f"<url><loc>{root}part/unsearchable/</loc></url>"
    gate = hold_back(site, is_not_needed)
    data = (await online.docs(root, "grease winch")).data.site
    assert (data.passages[0].text, data.indexed, data.complete) == ("Grease the winch monthly.", 4, False)
    gate.set()
    await opened_site(online).background
    assert len({path for path in site.paths if "/part/" in path}) == 41


async def test_other_pages_do_not_pour_in_while_the_likeliest_is_on_its_way(online, internet, monkeypatch):
    site = internet.host("port.test")
    root = mkdocs(site)
    gate, need = hold_back(site, lambda path: "/p31/" in path), Needs.check

    async def opening_the_gate(needs):
        if (found := await need(needs)).pages:
            gate.set()
        return found

    monkeypatch.setattr(Needs, "check", opening_the_gate)
    data = (await online.docs(root, "grease winch")).data.site
    assert (data.passages[0].text, gate.is_set()) == ("Grease the winch monthly.", True)
    assert data.indexed <= 7, "three pages, and the four that can be on their way when a fourth is still needed"


async def test_a_reply_counts_only_the_pages_that_were_searched(online, internet, monkeypatch):
    site = internet.host("port.test")
    root = mkdocs(site, count=32)
    gate = hold_back(site, is_not_needed)

    async def overtaken(context, *arguments, effort, **options):
        ranking = await find_passages(context, *arguments, effort=effort, **options)
        if effort is not Effort.WORDS:
            gate.set()
            await Crawler(context, opened_site(online)).read_waiting(None)
        return ranking

    monkeypatch.setattr("webken.libraries.site.lookup.find_passages", overtaken)
    assert "4 of 33 known pages" in (await online.docs(root, "grease winch")).text


async def test_indexing_in_the_background_ends_with_the_leave_for_it(internet, monkeypatch):
    monkeypatch.setenv("WEBKEN_MODE", "strict")
    site = internet.host("port.test")
    root = mkdocs(site)
    gate = hold_back(site, is_not_needed)
    async with Session(network=internet.network(), ask=lambda _: "once") as web:
        await web.docs(root, "grease winch")
        gate.set()
        await opened_site(web).background
        assert (await opened_site(web).catalog.counts())["indexed"] == 4


def plain_site(site, head, count=12):
    """Its addresses and titles say nothing, and only its last page is about winches."""
    names = [f"p{number}.html" for number in range(count)]
    for name in names:
        site[f"/manual/{name}"] = page(name, "Grease the winch monthly." if name == names[-1] else f"{name} {SENTENCE}")
    hold_back(site, lambda path: path.removeprefix("/manual/") in names[7:-1])
    return site.serve("/manual/", page("Port", SENTENCE, *names, head=head))


def packed(body):
    return Response(gzip.compress(b"pagefind_dcd" + body), content_type="application/octet-stream")


@pytest.mark.parametrize(
    "postings", [[[1, [3]], [2, [-169, 1]]], [[1, [3], []], [1, [-169, 1], []]]], ids=["1.3", "1.5"]
)
async def test_pagefind_is_asked_when_titles_say_nothing(online, internet, postings):
    site = internet.host("port.test")
    root = plain_site(site, '<script src="/manual/pagefind/pagefind-ui.js"></script>')
    chunks = [["a", "m", "en_a"], ["n", "z", "en_n"]]
    site["/manual/pagefind/pagefind-entry.json"] = {"languages": {"de": {"hash": "de_1"}, "en": {"hash": "en_1"}}}
    meta = ["1", [[f"en_{number}", 20] for number in range(3)], chunks]
    site["/manual/pagefind/pagefind.en_1.pf_meta"] = packed(cbor2.dumps(meta))
    site["/manual/pagefind/index/en_n.pf_index"] = packed(cbor2.dumps([[["winch", postings]]]))
    record = {"url": "/p11.html", "content": "Grease the winch monthly.", "meta": {"title": "p11"}}
    site["/manual/pagefind/fragment/en_2.pf_fragment"] = packed(json.dumps(record).encode())
    data = (await online.docs(root, "winches")).data.site
    assert (data.passages[0].text, data.complete) == ("Grease the winch monthly.", False)


async def test_a_damaged_pagefind_index_costs_no_answer(online, internet):
    site = internet.host("port.test")
    root = plain_site(site, '<script src="pagefind/pagefind-ui.js"></script>', count=7)
    site["/manual/pagefind/pagefind-entry.json"] = {"languages": {"en": {"hash": "en_1"}}}
    site["/manual/pagefind/pagefind.en_1.pf_meta"] = packed(b"\x83\x01")
    assert "Grease the winch" in (await online.docs(root, "winches")).text


async def test_vitepress_index_is_found_through_its_scripts(online, internet):
    site = internet.host("port.test")
    head = """<link href="/manual/assets/chunks/theme.A1.js"><script>data = {"provider":"local"}</script>"""
    root = plain_site(site, head)
    index = {
        "documentIds": {"0": "/manual/p0.html#a", "1": "/manual/p11.html#a"},
        "storedFields": {"0": {}, "1": {}},
        "index": [["harbour", {"2": {"0": 1}}], ["winch", {"2": {"1": 1}}]],
    }
    site["/manual/assets/chunks/theme.A1.js"] = 'box=()=>import("./VPLocalSearchBox.B2.js")'
    site["/manual/assets/chunks/VPLocalSearchBox.B2.js"] = (
        '{de:()=>import("./@localSearchIndexde.C3.js"),root:()=>import("./@localSearchIndexroot.D4.js")}'
    )
    site["/manual/assets/chunks/@localSearchIndexroot.D4.js"] = f"const t=`{json.dumps(index)}`;export{{t as default}};"
    data = (await online.docs(root, "winch")).data.site
    assert (data.passages[0].text, data.complete) == ("Grease the winch monthly.", False)


async def test_a_large_site_on_this_machine_answers_early_too(web, site):
    root = mkdocs(site, count=200)
    site["/manual/part/p31/"] = page("Winch", "Grease the winch monthly.")
    hold_back(site, lambda path: "/part/" in path and int(path.split("/")[-2][1:]) > 60)
    data = (await web.docs(root, "grease winch")).data.site
    assert (data.passages[0].text, data.complete) == ("Grease the winch monthly.", False)


async def test_a_word_that_the_search_index_lacks_is_not_hunted_for(online, internet):
    site = internet.host("port.test")
    root = mkdocs(site)
    hold_back(site, lambda path: "/part/" in path and int(path.split("/")[-2][1:]) > 2)
    text = (await online.docs(root, "zeppelin")).text
    assert ("4 of 41 known pages so far" in text, "No indexed passage matches" in text) == (True, True)


async def test_the_folder_that_was_given_comes_first(web, site):
    root = mkdocs(site, count=200)
    site["/manual/part/p31/"] = page("Winch", "Grease the winch monthly.")
    head = """<script id="__config" type="application/json">{"base": ".."}</script>"""
    site["/manual/tour/"] = page("Tour", SENTENCE, "gear/", head=head)
    site["/manual/tour/gear/"] = page("Winch", "Grease the winch on each tour.")
    hold_back(site, lambda path: "/part/" in path and int(path.split("/")[-2][1:]) > 60)
    data = (await web.docs(f"{root}tour/", "grease winch")).data.site
    assert (data.root, data.passages[0].url, data.complete) == (root, f"{root}tour/gear/", False)


@pytest.mark.parametrize(("word", "stem"), [("raises", "rais"), ("response", "respons"), ("databases", "databas")])
async def test_a_word_is_found_by_the_stem_that_sphinx_lists(online, internet, word, stem):
    site, names = internet.host("port.test"), [f"p{number}" for number in range(12)]
    head = '<link rel="search" href="search.html">'
    for name in names:
        site[f"/{name}.html"] = page(name, f"The winch has {word}." if name == "p11" else f"{name} {SENTENCE}")
    terms = {stem: 11, "harbour": list(range(11))}
    site["/searchindex.js"] = Response(
        f"Search.setIndex({json.dumps({'docnames': names, 'titleterms': {}, 'terms': terms})})"
    )
    root = site.serve("/", page("Port", head=head))
    assert f"The winch has {word}" in (await online.docs(root, word)).text
