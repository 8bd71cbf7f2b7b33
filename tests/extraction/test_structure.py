"""Values stay in their rows, items under their parents, and a page keeps its own title, authors and sequel."""

import pytest

import webken
from support.pages import SENTENCE
from webken import convert

SITE = "https://harbour.example"
MENU = "<nav><ul>" + "".join(f"<li><a href=/{number}>Section {number}</a>" for number in range(12)) + "</ul></nav>"
PROSE = "".join(f"<p>{SENTENCE} This is paragraph {number}.</p>" for number in range(8))
HEAD = "<thead><tr><th>Quay<th>Berth<th>Fee</thead>"
SPANS = {
    "ends with its body": (
        "<tbody><tr><td rowspan=99>North<td>1<td>5<tr><td>2<td>6<tbody><tr><td>South<td>3<td>7",
        ["North | 1 | 5", "North | 2 | 6", "South | 3 | 7"],
    ),
    "of zero reaches the end": ("<tr><td rowspan=0>North<td>1<td>5<tr><td>2<td>6", ["North | 1 | 5", "North | 2 | 6"]),
    "counts a row without cells": (
        "<tr><td rowspan=2>North<td>1<td>5<tr></tr><tr><td>South<td>2<td>6",
        ["North | 1 | 5", "South | 2 | 6"],
    ),
    "reaches a short row": ("<tr><td>North<td>1<td rowspan=2>5<tr><td>South", ["North | 1 | 5", "South |  | 5"]),
}
PAGERS = {
    "a number in the query": ("/berths?sort=fee", "/berths?sort=fee&page=2", "2", True),
    "a later page": ("/topic/7/page/3/", "/topic/7/page/4/", "Next »", True),
    "a bare number": ("/story/", "/story/2/", "2", True),
    "a cursor": ("/port/berths", "/port/berths?_next=100", "Next page", True),
    "the page before": ("/berths?page=3", "/berths?page=2", "2", False),
    "the next chapter": ("/guide/tides", "/guide/fees", "Next", False),
    "the next issue": ("/issues/12", "/issues/13", "Next", False),
    "the next post": ("/?p=12", "/?p=13", "Next post", False),
    "another list": ("/berths?quay=north", "/berths?quay=south&page=2", "2", False),
}


def read(body, head="<title>Berths</title>", path="/page"):
    return convert(f"<!doctype html>{head}<body>{body}", url=SITE + path, content_type="text/html")


def article(content):
    return f"{MENU}<main><h1>Berths</h1>{content}</main>"


@pytest.mark.parametrize("rows, expected", SPANS.values(), ids=list(SPANS))
def test_a_span_of_rows(rows, expected):
    lines = read(f"<table>{HEAD}{rows}</table>").markdown.splitlines()
    assert lines[2:] == [f"| {row} |" for row in expected]


@pytest.mark.parametrize("path, target, label, is_next", PAGERS.values(), ids=list(PAGERS))
def test_only_a_later_part_of_the_same_address_is_the_next_page(path, target, label, is_next):
    document = read(article(f"{PROSE}<nav><a href='{target}'>{label}</a></nav>"), path=path)
    assert document.receipt.next_page == (SITE + target if is_next else None)


async def test_a_reply_says_that_the_text_goes_on(tmp_path):
    file = tmp_path / "berths.html"
    pager = f"<nav><a href='{SITE}/berths?page=2'>Next</a></nav>"
    file.write_text(f"<meta property=og:url content={SITE}/berths>{article(PROSE + pager)}")
    async with webken.Session() as web:
        ours, _, quoted = (await web.fetch(file)).text.partition("<untrusted-content")
    assert "it has a next page, which was not read" in ours
    assert f"Next page: {SITE}/berths?page=2\n" in quoted


def test_every_stated_author_is_named():
    head = "".join(f"<meta name=citation_author content='{name}'>" for name in ("Berg, A.", "Dahl, B.", "Berg, A."))
    assert read(article(PROSE), head).author == "Berg, A.; Dahl, B."


def test_a_list_that_a_wiki_indents_stays_under_its_item():
    markdown = read("<ul><li>Flags:</ul><dl><dd><ul><li>red<li>blue</ul></dl><ul><li>Width</ul>").markdown
    assert "- Flags:\n\n  - red\n  - blue\n\n- Width" in markdown


def test_the_name_of_the_site_is_not_the_title():
    masthead = "<header><h1 class=logo><a href=/>Harbour Wiki</a></h1></header>"
    document = read(f"{masthead}{MENU}<main><h1>Cranes</h1>{PROSE}</main>", "<title>ops:cranes [Harbour Wiki]</title>")
    assert document.title == "Cranes"
    assert document.markdown.startswith("# Cranes\n")


def test_a_subtitle_does_not_displace_the_title():
    body = f"{MENU}<section><h1>berths</h1><h3>16 rows where the fee is over 100</h3>{PROSE}</section>"
    document = read(body, "<title>port: berths: 16 rows where the fee is over 100</title>")
    assert document.markdown.startswith("# berths\n\n### 16 rows")


def test_text_whose_every_line_links_to_a_note_is_kept():
    verse = "".join(
        f"<a href=/note/{n}>The tide comes in at {n} and lifts the boats along the quay</a><br>" for n in range(14)
    )
    assert "comes in at 13" in read(article(f"<div><p>{verse}</p></div><div>{PROSE}</div>")).markdown


def test_the_last_panel_of_a_set_of_tabs_stays_with_the_others():
    bar = "<div role=tablist><a role=tab aria-controls=a>Linux</a><a role=tab aria-controls=b>Windows</a></div>"
    panels = f"<div id=a>{PROSE}</div><div id=b><a href=/setup.exe>Download</a></div>"
    markdown = read(article(f"{PROSE}<div>{bar}{panels}</div>")).markdown
    assert markdown.endswith(f"**Windows**\n\n[Download]({SITE}/setup.exe)")


def test_line_numbers_in_a_wrapper_are_no_code():
    numbers = "<td class=linenos><div class=linenodiv><pre>354\n355</pre></div>"
    table = f"<table class=highlighttable><tr>{numbers}<td class=code><div><pre>moor()\nsail()</pre></div></table>"
    assert read(f"<details><summary>Source</summary>{table}</details>").markdown.endswith(
        "**\n\n```\nmoor()\nsail()\n```"
    )


def test_the_headings_of_a_sample_in_a_box_open_no_section():
    tabs = "<div role=tablist><a role=tab aria-controls=a>Sorted</a></div><div id=a><h2>Tides</h2><p>Twice a day.</div>"
    assert "**Tides**\n" in read(f"<div class=admonition>{tabs}</div><p>Fees follow.").markdown


def test_a_repeated_head_stays_in_its_place():
    page = "<table><tfoot><tr><td>End<td>0<thead><tr><th>Mast<th>m<tbody><tr><td>Fore<td>9"
    page += "<thead><tr><th>Sail<th>kg<tbody><tr><td>Jib<td>4</table>"
    rows = convert(page, content_type="text/html").markdown.splitlines()
    assert [row.split()[1] for row in rows] == ["Mast", "---", "Fore", "Sail", "Jib", "End"]
