"""What matters stays in the main content, and all else that a reader sees stays in the Document."""

import random
import re

import pytest

from support.pages import SENTENCE
from webken import convert
from webken.present.receipts import describe_receipt

MENU = "<nav><ul>" + "".join(f"<li><a href=/{number}>Section {number}</a>" for number in range(12)) + "</ul></nav>"
PROSE = "".join(f"<p>{SENTENCE} This is paragraph {number}.</p>" for number in range(8))
POINT = "The purge flag drops every table of the database."
FACTS = "".join(f"<tr><th>Fact {n}<td><a href=/{n}>Value {n}</a> <a href=/m{n}>More {n}</a>" for n in range(6))
MATTERS = {
    "a warning in an aside": f"<aside class=warning><p>{POINT}</aside>",
    "a note by its role": f"<aside role=note><p>{POINT}</aside>",
    "an aside that opens with its word": f"<aside><h4>Caution</h4><p>{POINT}</aside>",
    "a warning that is a line": f"<div class=sidebar-box>Warning: {POINT}</div>",
    "an alert": f"<div class='alert banner' role=alert>{POINT}</div>",
    "code in an aside": f"<aside><pre>{POINT}</pre></aside>",
    "an infobox": f"<table class='infobox sidebar'>{FACTS}<tr><th>Risk<td>{POINT}</table>",
    "an infobox with no table": f"<aside class=portable-infobox><h3>Risk</h3><div>{POINT}</div></aside>",
    "a table of links": f"<table>{FACTS}<tr><th>Risk<td><a href=/r>{POINT}</a></table>",
    **{
        f"a {tag} about {name}": f"<{tag} id={name}><h2>{name.title()}</h2><p>{POINT}</p></{tag}>"
        for tag in ("section", "div")
        for name in ("comments", "cookies", "navigation", "related", "footer", "sharing")
    },
    "an end after a box": f"<div class=newsletter><a href=/n>Subscribe</a></div><p>{POINT}</p>",
}
COMMENTS = ["Warming the pot first avoids the cold start altogether.", "Same here", "+1", "Fixed in 4.2: pass preheat."]
POSTS = {
    "a tracker": "<div class=comment><div><a class=author href=/{0}>{0}</a></div><div class=body><p>{1}</div></div>",
    "a forum": "<div class=message><div><a href=/members/{0}>{0}</a></div><div>{1}</div><a href=#r>Reply</a></div>",
    "a list": "<li class=comment><span class=text>{1}</span> – <a class=comment-user href=/users/1>{0}</a></li>",
    "plain words": "<div class=reply><div>{0} wrote on 3 May</div><div><p>{1}</div></div>",
}


def page(main, after="", url=None):
    footer = "<footer><p>Copyright 2026 Port Weekly. All rights reserved.</footer>"
    html = f"<!doctype html><title>Guide</title>{MENU}<main><h1>Guide</h1>{main}</main>{after}{footer}"
    return convert(html, url=url)


def comments(post):
    return f"<div id=comments>{''.join(post.format(f'member{n}', text) for n, text in enumerate(COMMENTS))}</div>"


@pytest.mark.parametrize("part", MATTERS.values(), ids=list(MATTERS))
@pytest.mark.parametrize("place", ["{part}{prose}{prose}", "{prose}{part}{prose}", "{prose}{prose}{part}"])
def test_what_matters_stays_in_the_article(part, place):
    markdown = page(place.format(part=part, prose=PROSE)).markdown
    assert POINT in markdown
    assert "Section 3" not in markdown


@pytest.mark.parametrize("post", POSTS.values(), ids=list(POSTS))
def test_a_thread_keeps_its_opening_and_every_comment_with_its_author(post):
    markdown = page(f"<div>{PROSE}</div>{comments(post)}", url="https://a.test/kit/issues/7").markdown
    assert "paragraph 0" in markdown
    assert all(text in markdown and f"member{number}" in markdown for number, text in enumerate(COMMENTS))


def test_comments_under_an_article_are_left_out_and_counted():
    document = page(PROSE * 2, comments(POSTS["a tracker"]), url="https://a.test/blog/tides")
    assert COMMENTS[0] not in document.markdown
    assert f"## Comments\n\nmember0\n\n{COMMENTS[0]}" in document.left_out
    assert "(menus, 4 comments, footer; a query searches them too)" in describe_receipt(document.receipt)


def test_left_out_text_keeps_its_heading_and_its_meaning():
    offer = "<aside><h3>Offer</h3><p>Now <s>40</s> 25 for 10<sup>6</sup> calls.<p># Not a heading</aside>"
    left_out = page(PROSE * 2, offer).left_out
    assert "### Offer\n\nNow ~~40~~ 25 for 10^6 calls.\n\n\\# Not a heading\n\n## Footer\n\nCopyright" in left_out


INLINE = [
    "{}",
    "<b>{}</b>",
    "<a href=/x>{}</a>",
    "<code>{}</code>",
    "<s>{}</s>",
    "x<sup>{}</sup>",
    "<span class=tag>{}</span>",
]
LEAVES = [
    "{} ",
    "<p>{}</p>",
    "<h2>{}</h2>",
    "<pre>{}</pre>",
    "<ol><li>{}<li>{}</ol>",
    "<dl><dt>{}<dd>{}</dl>",
    "<table><tr><th>{}<th>{}<tr><td>{}<td><pre>{}</pre></table>",
    "<table><caption>{}</caption><tr><td rowspan=2>{}<td>{}<tr><td colspan=2>{}</table>",
    "<details><summary>{}</summary>{}</details>",
    "<label><input type=checkbox checked>{}</label> ",
]
WRAPPERS = ["div", "section", "aside", "nav", "footer", "blockquote", "form", "div class=comment", "a href=/card"]


@pytest.mark.parametrize("seed", range(150))
def test_every_word_and_number_of_a_page_is_in_its_document(seed):
    chance, tokens = random.Random(seed), []

    def phrase():
        words = [
            chance.choice(["w{}z", "{}", "{}.5"]).format(10_000 + len(tokens) + n)
            for n in range(chance.choice([1, 3, 12]))
        ]
        tokens.extend(words)
        return " ".join(chance.choice(INLINE).format(word) for word in words)

    def part(depth):
        if depth and chance.random() < 0.5:
            wrapper = chance.choice(WRAPPERS)
            inside = "".join(part(depth - 1) for _ in range(chance.randint(1, 4)))
            return f"<{wrapper}>{inside}</{wrapper.split()[0]}>"
        leaf = chance.choice(LEAVES)
        return leaf.format(*(phrase() for _ in range(leaf.count("{}"))))

    html = f"<!doctype html><body>{''.join(part(3) for _ in range(8))}"
    document = convert(html)
    for text in (document.markdown + " " + document.left_out, convert(html, raw=True).markdown):
        assert set(tokens) - set(re.findall(r"w?\d{5}(?:z|\.5)?", text)) == set()
    assert bool(document.left_out) == bool(document.receipt.left_out_percent)
