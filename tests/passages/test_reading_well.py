"""What a reply's passages look like, and what a query reaches."""

import asyncio

import pytest

from support.pages import SENTENCE, failure, quoted
from support.site import Response
from webken.model.document import Anchor, Document
from webken.model.result import Budget, render
from webken.model.text import Call
from webken.passages.links import thinned
from webken.passages.outline import is_citable
from webken.passages.pieces import entries_of
from webken.present.excerpts import show_excerpt
from webken.retrieval import documents
from webken.tools.selection import select

FILLER = f"{SENTENCE} {SENTENCE} {SENTENCE}\n\n"


async def reply(web, document, **arguments):
    if isinstance(document, str):
        document = Document(markdown=document)
    source = arguments.pop("source", "https://port.test/")
    selection = await select(web.context(), document, source, Call("web_fetch", {}), **arguments)
    parts, excerpt = show_excerpt(selection, Budget(8000), str)
    return render(parts), excerpt.passages


async def test_a_long_section_comes_once_in_its_own_order_from_its_opening(web):
    text = f"# Cranes\n\nCranes lift boxes. {FILLER}{FILLER * 9}A winch hums. {FILLER}{FILLER * 9}"
    text += f"The winch is a winch, and no other winch is. {FILLER}"
    _, (passage,) = await reply(web, text, query="winch")
    assert passage.text.startswith("Cranes lift boxes.")
    assert passage.text.index("[…]") < passage.text.index("A winch hums") < passage.text.index("no other winch")


async def test_a_definition_comes_whole_and_the_next_does_not(web):
    text = f"## `port.lift(load)`\n\nLifts.\n\n### Parameters\n\n{FILLER * 9}Heaviest: 40.\n\n"
    text += "### Example\n\n```\nup()\n```"
    _, passages = await reply(web, f"{text}\n\n## `port.park()`\n\nParks.\n", query="port.lift")
    assert all(part in passages[0].text for part in ("Lifts.", "### Parameters", "Heaviest: 40.", "up()"))
    assert "Parks" not in passages[0].text
    assert "[…]" not in passages[0].text


async def test_the_list_that_a_matching_line_introduces_comes_whole(web):
    items = "".join(f"- `item{number}`: {SENTENCE} {SENTENCE}\n" for number in range(15))
    _, (passage,) = await reply(
        web, f"# Lift\n\n{FILLER}Body parameters:\n\n{items}\n{FILLER * 3}", query="body parameters"
    )
    assert items.strip() in passage.text


async def test_a_row_keeps_its_header(web):
    rows = "".join(f"| dock{number} | {number} metres of quay |\n" for number in range(150))
    _, (passage, *_) = await reply(web, f"# Docks\n\n{FILLER}| Name | Length |\n|---|---|\n{rows}", query="dock120")
    table = next(part for part in passage.text.split("[…]") if "| dock120 |" in part)
    assert "| Name | Length |\n|---|---|\n" in table


async def test_a_section_that_stops_early_is_marked_and_a_whole_one_is_not(web):
    text = f"## Cranes\n\nA winch hums. {FILLER * 30}## Slips\n\nA winch rusts.\n\n### Rails\n\n{FILLER}"
    _, passages = await reply(web, text, query="winch")
    assert {each.path[-1]: each.text.endswith("[…]") for each in passages} == {"Cranes": True, "Slips": False}


async def test_text_under_no_heading_is_marked_at_both_ends(web):
    _, (passage,) = await reply(web, f"{FILLER * 20}A winch hums. {FILLER * 20}", query="winch")
    assert passage.text.startswith("[…]")
    assert passage.text.endswith("[…]")


async def test_a_long_table_that_is_shown_whole_is_one_table(web):
    table = "| Name | Length |\n|---|---|\n" + "".join(f"| dock{n} | {n} metres of quay |\n" for n in range(80))
    _, (passage,) = await reply(web, f"# `port.docks()`\n\n{FILLER * 9}{table}", query="port.docks")
    assert passage.text.endswith(table.strip())


async def test_a_row_that_the_query_names_comes_before_prose_with_the_same_words(web):
    facts = "| Fact | Value |\n|---|---|\n| Founded | 1871 |\n| Berth depth | 14 m |\n"
    prose = "".join(f"## Year {n}\n\nThe berth depth was discussed.\n\n" for n in range(5))
    _, passages = await reply(web, f"{prose}## Facts\n\n{facts}", query="berth depth")
    assert "14 m" in passages[0].text


async def test_a_heading_with_no_text_speaks_for_what_is_right_below_it(web):
    others = "".join(f"## Log {n}\n\nThe speed was checked, and so was the winch. {FILLER}" for n in range(3))
    text = f"## Winch speed control\n\n### Access\n\nLever 4.\n\n{others}" + "## Other\n\nNothing.\n\n" * 20
    selection = await select(web.context(), Document(markdown=text), "", Call("web_fetch", {}), query="winch speed")
    best = next(hit for hit in selection.ranking.hits if not hit.entry.piece.is_bare)
    assert best.entry.piece.text.strip() == "Lever 4."


async def test_every_mention_of_a_symbol_follows_its_definition(web):
    uses = "".join(f"## Use {n}\n\nCall `port.lift` in case {n}. {FILLER * 2}" for n in range(12))
    text, _ = await reply(web, f"## `port.lift(load)`\n\nLifts.\n\n{uses}", query="port.lift")
    assert all(f"in case {n}." in text for n in range(12))


async def test_a_symbol_of_which_only_parts_are_there_is_named(web):
    text = "# Values\n\nRead `crane.load` and `boat.weight`.\n"
    assert "No exact match for: crane.weight." in (await reply(web, text, query="crane.weight"))[0]
    assert "No exact match" not in (await reply(web, text, query="crane.load"))[0]


@pytest.mark.parametrize("text", ["Pass `--dry-run` to look first.", "```\ncrane lift --dry-run\n```"])
async def test_a_flag_that_is_there_is_an_exact_match(web, text):
    text = f"# Lifting\n\n{text}\n\nA wet deck is no place to run.\n"
    assert "No exact match" not in (await reply(web, text, query="--dry-run"))[0]
    assert "No exact match for: --wet-run." in (await reply(web, text, query="--wet-run"))[0]


async def test_a_name_in_camel_case_of_which_only_parts_are_there_is_named(web):
    text = "# Values\n\nRead `CraneLoads` and `BoatWeight`.\n"
    assert "No exact match for: CraneWeight." in (await reply(web, text, query="CraneWeight"))[0]
    assert "No exact match" not in (await reply(web, text, query="CraneLoads"))[0]


async def test_a_heading_in_release_notes_is_no_definition(web):
    pages = {
        "https://port.test/release-notes": "# 0.6.0\n\n## `port.lift()`\n\nAdded.\n",
        "https://port.test/cranes": "# Cranes\n\nCall `port.lift()` to lift a load in the port.\n",
    }
    sourced = [(Document(markdown=text), url) for url, text in pages.items()]
    ranking = await documents.search_documents(web.context(), "port.lift", sourced)
    assert not any(hit.defines for hit in ranking.hits)


async def test_a_commands_name_gives_its_page_from_the_top(web):
    text = "# dock_up - bring a boat to its berth\n\n## Usage\n\nGive a berth.\n\n## Example\n\ndock_up 1, dock_up 2\n"
    _, (passage,) = await reply(web, text, query="dock_up")
    assert passage.text.index("Give a berth") < passage.text.index("dock_up 1")


async def test_a_note_box_is_no_section(web, site):
    page = f"<main><h2 id=gear>Gear</h2><p>{SENTENCE}<div class=note><h3>Note</h3><p>Oil it.</div>"
    result = await web.fetch(site.serve("/", f"{page}<h4 id=w>Winches</h4><p>The drum hums.</main>"), query="drum")
    assert result.data.pages[0].passages[0].path == ["Gear", "Winches"]


async def test_a_menu_comes_after_the_content(web):
    menu = "## Links\n\nWinch drum\n\nCrane\n\nGate\n"
    document = Document(markdown=f"# Gear\n\nA drum hums. {FILLER}So does a winch. {FILLER}", left_out=menu)
    assert not (await reply(web, document, query="winch drum"))[1][0].outside


async def test_one_long_section_does_not_crowd_out_the_next_best(web):
    long = "".join(f"## Care {n}\n\n" + f"Winch drum grease, winch drum. {FILLER}" * 4 for n in range(3))
    short = f"## Spares\n\nThe winch has a second drum. {FILLER}" + f"## Other\n\n{FILLER}" * 20
    assert "a second drum" in (await reply(web, long + short, query="winch drum"))[0]


async def test_a_sure_match_leaves_most_of_the_budget_and_lists_the_rest(web):
    others = "".join(f"## Quay {number}\n\nA winch is here. {FILLER * 2}" for number in range(60))
    text, passages = await reply(
        web, f"## Care\n\nGrease the winch drum weekly.\n\n{others}", query="grease winch drum"
    )
    assert passages[0].path == ["Care"]
    assert len(text) < 3000
    assert "- Quay " in text


def test_an_entry_whose_anchor_ends_the_paragraph_before_it_has_its_own_name_and_anchor():
    entries = [f"**option_{name}**\n\n{FILLER * 3}Ends {name}. {FILLER}" for name in "abc"]
    markdown = "# Options\n\n" + "".join(entries)
    starts = [markdown.index("**option_a"), markdown.index("Ends a"), markdown.index("Ends b")]
    anchors = [Anchor(name, start) for name, start in zip("abc", starts, strict=True)]
    pieces = [entry.piece for entry in entries_of(Document(markdown=markdown, anchors=anchors), "")]
    assert [(piece.path[-1], piece.anchor) for piece in pieces[1:]] == [(f"option_{name}", name) for name in "abc"]


@pytest.mark.parametrize("anchor", ["__primerPortalRoot__", "__next", "root", "main-content", ":r1a:", "radix-1"])
async def test_an_apps_scaffolding_is_not_cited(web, anchor):
    for markdown in ("The winch hums.\n", "# Gear\n\nThe winch hums.\n"):
        _, (passage,) = await reply(web, Document(markdown=markdown, anchors=[Anchor(anchor, 0)]), query="winch")
        assert anchor not in passage.url


@pytest.mark.parametrize("anchor", ["__init__", "__set_name__", "root-certificates", "_options", "app.run"])
def test_ordinary_anchors_are_cited(anchor):
    assert is_citable(anchor)


async def test_a_route_is_kept(web):
    _, (passage,) = await reply(web, "# Gear\n\nThe winch hums.\n", query="winch", source="https://port.test/#/gear")
    assert passage.url == "https://port.test/#/gear?id=gear"


async def test_recall_cites_a_docs_passage_by_its_own_page(web, site):
    site["/"] = f"<main><h1>Port</h1><p>{SENTENCE} <a href=gear.html>Gear</a></main>"
    site["/gear.html"] = "<main><h1>Gear</h1><h2 id=w>Winches</h2><p>Grease the drum weekly.</main>"
    await web.docs(site.origin + "/", query="grease drum")
    passage = (await web.recall(query="grease drum")).data.passages[0]
    assert (passage.url, passage.path) == (f"{site.origin}/gear.html#w", ["Gear", "Winches"])
    assert passage.text == "Grease the drum weekly."


async def test_the_outline_has_no_bare_marks(web, site):
    terms = "".join(f"<dt><code>term{number}</code><dd><p>{SENTENCE * 6}" for number in range(40))
    result = await web.fetch(site.serve("/", f"<main><h1>Terms</h1><dl>{terms}</dl><h2>Last</h2><p>End.</main>"))
    assert [line.strip() for line in quoted(result.text)[-1].splitlines()] == ["Terms", "Last"]


LINKS = {
    "a target comes once": ("[a b](/x) and [c d](/x)", "[a b](/x) and c d"),
    "one given earlier": ("[the guide](/given)", "the guide"),
    "a badge": ("[![build](https://ci.test/badge.svg)](https://ci.test/)", "build"),
    "a type": ("[`Path`](/lib.html#pathlib.Path) or [Options](/interfaces/Options.html)", "`Path` or Options"),
    "a name that leads elsewhere": ("[Django](https://www.djangoproject.test/)",) * 2,
    "a figure": ("![The crane](/crane.png)",) * 2,
    "inline code": ("`a[i](/given)` and \\[x](/given)",) * 2,
    "a fence": ("```\ncalls[0](/given)\n```\n",) * 2,
}


@pytest.mark.parametrize(("markdown", "expected"), LINKS.values(), ids=list(LINKS))
def test_link_targets(markdown, expected):
    assert thinned(markdown, {"/given"})[0] == expected


PAGE = Document(
    markdown="# Gear\n\nThe winch hums at night.\n\n## Rope\n\nSee [the list](/lists/hawsers) of readtimeouts.\n",
    left_out="## Comments\n\nThe winch hums at night.\n\nMine leaks hydraulic fluid.\n",
)


async def test_text_outside_the_main_content_is_reached_labelled_and_ranked_lower(web):
    text, passages = await reply(web, PAGE, query="hydraulic fluid")
    assert "## (outside the main content) > Comments" in text
    _, passages = await reply(web, PAGE, query="winch hums")
    assert [passage.outside for passage in passages] == [False, True]
    text, _ = await reply(web, PAGE, section="Comments")
    assert "Mine leaks" in text
    assert "outside the main content: the whole section" in text
    _, passages = await reply(web, PAGE, section="Comments", query="winch")
    assert [passage.outside for passage in passages] == [True]


@pytest.mark.parametrize("query", ["hawsers", "adtimeou"])
async def test_what_stands_only_in_a_target_or_inside_a_word_is_found(web, query):
    _, passages = await reply(web, PAGE, query=query)
    assert passages[0].path[-1] == "Rope"


async def test_no_match_names_the_part_that_was_searched(web):
    text, _ = await reply(web, PAGE, query="hydraulic_fluid", section="Rope")
    assert text.startswith("No passage of that section matches")


async def test_a_large_document_is_indexed_in_a_worker_once(web, monkeypatch):
    sizes, run = [], documents.run_off_loop

    async def watch(size, *call):
        sizes.append(size)
        return await run(size, *call)

    monkeypatch.setattr(documents, "run_off_loop", watch)
    text = "".join(f"## Dock {number}\n\nBerth{number} is free. {FILLER}" for number in range(1000))
    for number in (7, 993):
        _, passages = await reply(web, text, query=f"berth{number}")
        assert passages[0].path == [f"Dock {number}"]
    assert sizes == [len(text)]


async def test_the_deadline_ends_the_indexing(web, site, monkeypatch):
    async def never(*call):
        await asyncio.Event().wait()

    monkeypatch.setattr(documents, "run_off_loop", never)
    url = site.serve("/", Response("The winch hums.", content_type="text/markdown"))
    assert (await failure(web.fetch(url, query="winch", timeout=0.5))).code == "timeout"


async def test_a_page_of_a_pdf_is_in_the_address_and_not_among_the_headings(web):
    pages = [f"--- Page 1 ---\n\n# Cranes\n\n{FILLER * 50}", f"--- Page 2 ---\n\nGrease the winch. {FILLER}"]
    edge = len(pages[0])
    anchors = [Anchor("page=1", 0, edge), Anchor("page=2", edge, edge + len(pages[1]))]
    _, passages = await reply(web, Document(markdown="".join(pages), kind="pdf", anchors=anchors), query="winch")
    assert (passages[0].path, passages[0].url) == (["Cranes"], "https://port.test/#page=2")
