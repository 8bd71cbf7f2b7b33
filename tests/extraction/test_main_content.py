import pytest

from support.pages import SENTENCE
from webken import convert
from webken.present.receipts import describe_receipt

JAPANESE = "水先案内人は沖のブイで船に乗り込み、砂州を避けて岸壁まで船を導きます。潮の流れは一日に二度変わります。"


def page(main, menu="Section", legal="Copyright 2026 Port Weekly. All rights reserved. Privacy. Terms."):
    links = "".join(f"<li><a href=/{number}>{menu} {number}</a>" for number in range(12))
    teasers = "".join(f"<div class=card><h3><a href=/t{n}>{menu} teaser {n}</a></h3></div>" for n in range(8))
    return f"""<!doctype html><title>Harbour guide</title><header><nav><ul>{links}</ul></nav></header>
        <main><h1>Harbour guide</h1>{main}</main><aside class=related>{teasers}</aside><footer><p>{legal}</footer>"""


@pytest.mark.parametrize(("sentence", "menu"), [(SENTENCE, "Section"), (JAPANESE, "カテゴリ")])
def test_an_article_is_kept_and_its_frame_is_not(sentence, menu):
    html = page("".join(f"<p>{number}: {sentence} {sentence}" for number in range(10)), menu)
    document = convert(html)
    assert document.markdown.count(sentence) == 20
    assert menu not in document.markdown
    assert "Copyright" not in document.markdown
    assert "left out" in describe_receipt(document.receipt)
    assert menu in convert(html, raw=True).markdown


def test_a_reference_keeps_every_block_and_says_so():
    entry = "<h2>Option {0}</h2><p>{1}<pre>run --option {0}</pre><table><tr><th>Key<th>Default<tr><td>k<td>{0}</table>"
    document = convert(page("".join(entry.format(number, SENTENCE) for number in range(14))))
    assert describe_receipt(document.receipt).startswith("code blocks 14 of 14, tables 14 of 14")
    assert document.markdown.count("## Option") == 14


def test_an_index_keeps_its_links():
    links = "".join(f"<li><a href=/api/{number}>module{number}</a>" for number in range(40))
    assert "[module39]" in convert(page(f"<p>The modules, by name.<ul>{links}</ul>")).markdown


def test_a_thread_keeps_every_post_with_its_author():
    post = "<div class=post><div class=author><a href=/u/{0}>member{0}</a></div>"
    post += "<div class=body><p>Post {0}. {1}</div></div>"
    markdown = convert(page("".join(post.format(number, SENTENCE * 2) for number in range(8)))).markdown
    assert all(markdown.index(f"member{number}") < markdown.index(f"Post {number}.") for number in range(8))


def test_an_api_page_keeps_members_that_look_like_boilerplate():
    own = "<h3>fn own{0}()</h3><p>{1} Call <code>own{0}</code>.<pre>own{0}()</pre>"
    inherited = (
        "<div><a href=/s>Source</a><h4><a href=#m{0}>fn m{0}()</a></h4><div>Read <a href=/t>more</a></div></div>"
    )
    members = [own.format(number, SENTENCE) for number in range(20)] + [inherited.format(n) for n in range(150)]
    markdown = convert(page("".join(members))).markdown
    assert all(f"fn m{number}()" in markdown for number in range(150))


def test_a_shop_without_prose_keeps_its_goods():
    card = "<div class=promo-carousel><a href=/p{0}>Rope {0}</a><button>Add</button><div>${0}.99</div></div>"
    markdown = convert(page("<h2>All models</h2>" + "".join(map(card.format, range(40))))).markdown
    assert all(f"Rope {number}]" in markdown for number in range(40))


def test_a_quoted_post_stays_in_its_article():
    post = (
        "<div class=social-embed><blockquote class=twitter-tweet><p>Tide is in <a href=/t>#port</a></blockquote></div>"
    )
    prose = f"<p>{SENTENCE * 3}" * 5
    assert "> Tide is in" in convert(page(prose + post + prose)).markdown


def test_a_section_is_no_widget_for_being_about_one():
    section = "<div class=section id={0}><h2>On {0}</h2><p>{1}<pre>{0}()</pre><p>So much for {0}.</div>"
    names = ("berths", "tides", "shared-cookies", "related-comments", "tugs")
    markdown = convert(page("".join(section.format(name, SENTENCE * 3) for name in names))).markdown
    assert all(f"So much for {name}." in markdown for name in names)
