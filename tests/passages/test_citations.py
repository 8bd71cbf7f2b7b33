"""A passage of an HTML page is cited only by an anchor that a browser can go to."""

import pytest

from support.pages import SENTENCE, quoted
from support.site import Response

WINCH = f"<p>Grease the winch monthly. {SENTENCE}</p>"
TEXT = f"<p>{SENTENCE * 3}</p>"
TABS = (
    "<div role=tablist><button role=tab aria-controls=panel-0-QQ>Crane</button>"
    "<button role=tab aria-controls=panel-0-Qg>Capstan</button></div>"
    f"<div role=tabpanel id=panel-0-QQ>{TEXT * 12}</div><div role=tabpanel hidden id=panel-0-Qg>{WINCH}</div>"
)
HEADED_TABS = (
    "<ul class=nav-tabs><li><a href=#crane>Crane</a><li><a href=#capstan>Capstan</a></ul>"
    f"<div><div id=crane>{TEXT}</div><div id=capstan><h3 id=care>Care</h3>{WINCH}</div></div>"
)
CASES = {
    "no id at all": (f"<h1>Port</h1>{TEXT}<h2>Gear</h2>{WINCH}", ""),
    "the section around it": (f"<h1>Port</h1>{TEXT}<h2 id=s2>Gear</h2>{TEXT}<h3>Care</h3>{WINCH}", "#s2"),
    "not the section before it": (f"<h1 id=s1>Port</h1><h2 id=s2>Quay</h2>{TEXT}<h2>Gear</h2>{WINCH}", "#s1"),
    "its own id": (f"<h1>Port</h1>{TEXT}<h2 id=s2>Gear</h2>{WINCH}", "#s2"),
    "an id that wrappers use too": (f"<h1>Port</h1>{TEXT}<h2 id=layout>Layout</h2>{WINCH}", "#layout"),
    "a heading in a closed tab": (f"<h1>Port</h1>{TEXT}<h2 id=s2>Gear</h2>{HEADED_TABS}", "#s2"),
    "a closed tab": (f"<h1>Port</h1>{TEXT}<h2 id=s2>Gear</h2>{TABS}", "#s2"),
}


@pytest.mark.parametrize(("body", "fragment"), CASES.values(), ids=list(CASES))
async def test_the_citation_is_real_and_leads_to_the_passage(web, site, body, fragment):
    url = site.serve("/", f"<html><title>Port</title><main>{body}</main>")
    for result in (await web.fetch(url, query="grease winch"), await web.docs(url, "grease winch")):
        assert quoted(result.text)[0].splitlines()[1] == url + fragment
    assert "Grease the winch" in (await web.fetch(url + fragment)).text


@pytest.mark.parametrize(("heading", "fragment"), [("<h2 id=_2-care>", "#_2-care"), ("<h2>", "#top-1")])
async def test_a_markdown_twin_is_cited_with_the_pages_anchors(web, site, heading, fragment):
    url = site.serve("/port.html", f"<main><h1 id=top-1>Port</h1>{TEXT}{heading}2. Care</h2>{WINCH}</main>")
    twin = f"# Port\n\n{SENTENCE * 3}\n\n## 2. Care\n\nGrease the winch monthly. {SENTENCE}\n"
    site["/port.md"] = Response(twin, content_type="text/markdown")
    text = (await web.fetch(url, query="grease winch")).text
    assert ("port.md" in text, quoted(text)[0].splitlines()[1]) == (True, url + fragment)
    assert "Grease the winch" in (await web.fetch(url + fragment)).text


async def test_a_heading_without_an_id_can_still_be_asked_for(web, site):
    url = site.serve("/", f"<html><main><h1>Port</h1><h2>Care</h2>{TEXT}<h2>Care</h2>{WINCH}</main>")
    assert "Grease the winch" in (await web.fetch(url, section="care-1")).text
