"""What a manual's or a forum's template does to titles, tabs, names and counts."""

import pytest

from support.pages import SENTENCE
from webken import convert
from webken.passages.outline import outline_of
from webken.passages.sections import find_section
from webken.present.receipts import describe_receipt

MENU = "<nav><ul>" + "".join(f"<li><a href=/{number}>Section {number}</a>" for number in range(12)) + "</ul></nav>"
PROSE = "".join(f"<p>{SENTENCE} This is paragraph {number}.</p>" for number in range(20))
TOOLS = ("pip", "uv")
COMMANDS = [f"<div><pre><span>{tool}</span> <span>add</span> harbour</pre></div>" for tool in TOOLS]
TAB_SETS = {
    "a bar": "<div class=tabbed-set><div class=tabbed-labels><label>pip</label><label>uv</label></div>"
    f"<div>{''.join(COMMANDS)}</div></div>",
    "a label before each panel": "<div class=sd-tab-set>"
    + "".join(f"<input type=radio><label>{tool}</label>{code}" for tool, code in zip(TOOLS, COMMANDS, strict=True))
    + "</div>",
}


def read(body, url="https://harbour.example/page", title="Tides"):
    return convert(f"<title>{title}</title>{MENU}{body}", url=url, content_type="text/html")


@pytest.mark.parametrize("tabs", TAB_SETS.values(), ids=list(TAB_SETS))
def test_a_tab_keeps_a_label_that_its_command_starts_with(tabs):
    markdown = read(f"<main><h1>Tides</h1>{PROSE}{tabs}</main>").markdown
    assert all(f"**{tool}**\n\n```\n{tool} add harbour" in markdown for tool in TOOLS)


def test_doxygen_s_title_opens_the_page():
    title = (
        "<div class=headertitle><div class=title>Tide tables<div class=ingroups><a href=/g>Sea</a></div></div></div>"
    )
    document = read(f"{title}<div class=contents><h1>Tables of tides</h1>{PROSE}</div>", title="Harbour: Tide tables")
    assert document.markdown.startswith("# Tide tables\n")
    assert document.title == "Tide tables"


def test_a_permalink_does_not_hide_that_a_heading_is_the_title():
    document = read(f"<div>Tides</div><main><h1>Tides<a href=#tides>¤</a></h1>{PROSE}</main>", title="Tides - Bay")
    assert document.markdown.startswith("# Tides")


def test_a_table_that_lays_out_a_menu_is_not_counted_as_a_lost_one():
    cells = "<td><a href=/1>Prev</a><th>Harbour manual<td><a href=/3>Next</a>"
    document = read(f"<table class=nav><tr>{cells}</table><main><h1>Tides</h1>{PROSE}</main>")
    assert "Prev" in document.left_out
    assert "tables" not in describe_receipt(document.receipt)


def comments(opening):
    name = "<h4><cite class=author>Member {0}</cite></h4>"
    posts = (f"<li {opening.format(n)}>{name.format(n)}<div><p>I thank you for part {n}.</p></div>" for n in range(3))
    return f"<section class=comments><h3>Replies</h3><ol>{''.join(posts)}</ol></section>"


@pytest.mark.parametrize(
    "opening, said",
    [
        ("id=comment-{}", "3 comments"),
        ("itemtype=https://schema.org/Comment", "3 comments"),
        ("class='comment odd'", "3 comments"),
        ("class=reply", "comments"),
    ],
)
def test_comments_get_a_number_only_where_the_markup_tells_them_apart(opening, said):
    document = read(f"<article><h1>Tides</h1>{PROSE}</article>{comments(opening)}")
    assert f"(menus, {said}" in describe_receipt(document.receipt)


def thread(*posts):
    body = "".join(f"<div class=answer>{post}</div>" for post in posts)
    return read(f"<main><h1>Tides</h1>{body}</main>", "https://harbour.example/questions/7/tides")


def signed(name, attribute=""):
    return f"<div><div class=user-details {attribute}><a href=/users/{name}>{name}</a></div></div>"


def test_a_post_is_not_credited_to_whoever_edited_it():
    posts = [f"<div>{PROSE}</div>{signed('editor')}{signed(name, 'itemprop=author')}" for name in ("ada", "bo")]
    markdown = thread(*posts).markdown
    assert "[ada]" in markdown
    assert "[bo]" in markdown
    assert "[editor]" not in markdown


def test_a_post_keeps_what_it_quotes_from_elsewhere():
    quote = "<blockquote class=quote><div>Error 41</div></blockquote>"
    markdown = thread(
        f"{signed('ada')}<div>{PROSE}</div>", f"{signed('bo')}<div>{quote}<p>{SENTENCE}</p></div>"
    ).markdown
    assert "> Error 41" in markdown


def test_a_tab_keeps_its_label_with_no_border_or_with_an_empty_panel():
    tabs = "<div role=tab aria-controls=a><button style='border:none'>Spring (4)</button></div>"
    tabs += "<div role=tab aria-controls=b>Neap</div>"
    panels = f"<div id=a><p>At springs: {SENTENCE}</p></div><div id=b></div>"
    markdown = read(f"<main><h1>Tides</h1>{PROSE}<div role=tablist>{tabs}</div>{panels}{PROSE}</main>").markdown
    assert "**Spring (4) (other tabs: Neap)**\n\nAt springs" in markdown


def section(body, name):
    document = read(f"<main><h1>Tides</h1>{PROSE}{body}</main>")
    found = find_section(outline_of(document), name)
    return document.markdown[found.start : found.end].strip()


def entry(name, text=""):
    return f"<a name='{name}'></a><div><a href='#{name.replace(' ', '%20')}'>{name}</a></div><p>{text}</p>"


def test_a_line_that_links_to_itself_opens_a_definition():
    option = f"<div>{entry('port.moor.rope', 'In metres.')}</div>"
    entries = entry("port.moor", "Ties up.") + option + entry("tide wait") + entry("no tide wait", "Waits.")
    body = f"{entries}{entry('port.sail', 'Leaves.')}<h2>Fees</h2>{PROSE}"
    assert section(body, "moor").endswith("Ties up.\n\n[port.moor.rope](#port.moor.rope)\n\nIn metres.")
    assert section(body, "tide wait").endswith("Waits.")
    assert section(body, "port.sail") == "[port.sail](#port.sail)\n\nLeaves."


def test_a_link_to_the_contents_is_no_part_of_a_heading():
    body = f"<h2>2.3 Fees <a href=#toc aria-hidden=true>TOC</a></h2>{PROSE}"
    assert section(body, "Fees").startswith("## 2.3 Fees\n")


def keyed_tabs(panels):
    bar = "".join(f"<button data-kind=tab data-show={label}>{label}</button>" for label in panels)
    return f"<div>{bar}</div>" + "".join(f"<div data-for={label}>{html}</div>" for label, html in panels.items())


def test_tabs_within_tabs_name_both_though_they_have_no_roles():
    tools = keyed_tabs(dict(zip(TOOLS, COMMANDS, strict=True)))
    markdown = read(f"<main><h1>Tides</h1>{PROSE}{keyed_tabs({'Linux': tools, 'Mac': tools})}</main>").markdown
    assert "**Mac**\n\n**Mac > pip**\n\n```\npip add harbour\n```\n\n**Mac > uv**" in markdown


def test_the_state_over_a_title_stays_and_is_not_the_title():
    state = "<h2><a href=/closed>closed</a> (<a href=/fixed>fixed</a>)</h2>"
    document = read(f"<div>{state}<h1>Tides are late</h1>{PROSE}</div>", title="Tides are late - Harbour")
    assert "fixed" in document.markdown.partition("# Tides are late")[0]
    assert document.title.startswith("Tides are late")


def test_the_other_options_of_a_field_in_a_sentence_can_be_searched():
    field = "<select><option>Bergen<option>Oslo</select>"
    document = read(f"<main><h1>Tides</h1>{PROSE}<p>{SENTENCE} Port: {field}<p hidden>{field}{PROSE}</main>")
    assert "Port: Bergen\n" in document.markdown
    assert "Oslo" not in document.markdown
    assert document.left_out.count("Bergen / Oslo") == 1
