"""Pages that no plain link leads to, and pages that look alike."""

import pytest

from support.docs_sites import mkdocs, page
from support.pages import SENTENCE
from support.site import Response

WINCH = page("Winch", "Grease the winch monthly.")
MENUS = {
    "menudata.js": 'var menudata={children:[\n{text:"Home",url:"index.html"},\n{text:"Files",url:"files.html#a"}]}',
    "navtreedata.js": 'var NAVTREE =\n[\n  [ "Home", "index.html", [\n    [ "Files", "files.html", "files" ] ] ]\n];',
}


@pytest.mark.parametrize("name", MENUS)
async def test_a_menu_that_doxygen_keeps_in_a_script_leads_to_its_pages(web, site, name):
    url = site.serve("/port/d1/crane.html", page("Crane", head=f'<script src="../{name}"></script>'))
    site[f"/port/{name}"] = Response(f"/* A notice [1] */\n{MENUS[name]}")
    site["/port/index.html"], site["/port/files.html"] = page("Port"), page("Files", "All of them.", "d2/winch.html")
    site["/port/d2/winch.html"] = WINCH
    result = await web.docs(url, "winch")
    assert result.data.site.passages[0].url == f"{site.origin}/port/d2/winch.html"
    assert "all 4 pages found" in result.text


@pytest.mark.parametrize("path", ["/port/winch.html", "/port/gear/winch"])
async def test_a_page_that_the_caller_gives_joins_a_site_that_is_known(web, site, path):
    head = '<script>var pathtoroot = "%s";</script>'
    root = site.serve("/port/", page("Port", head=head % "./"))
    url = site.serve(path, page("Winch", "Grease it monthly.", head=head % ("../" if "gear" in path else "./")))
    assert "give the address of one" in (await web.docs(root, "grease")).text
    data = (await web.docs(url, "grease")).data.site
    assert (data.root, data.passages[0].url) == (root, url)


async def test_the_page_that_the_caller_gives_is_read_though_others_look_likelier(web, site):
    root = mkdocs(site, 200)
    url = site.serve("/manual/gear.html", page("Gear", "Oil the capstan."))
    await web.docs(root, "winch")
    assert (await web.docs(url, "capstan")).data.site.passages[0].url == url


@pytest.mark.parametrize(("other", "found"), [(WINCH, 2), (page("Winches", "There are three."), 3)])
async def test_an_address_with_and_without_html_is_one_page_if_its_text_is_the_same(web, site, other, found):
    site["/winch"], site["/winch.html"] = WINCH, other
    root = site.serve("/", page("Port", SENTENCE, "winch", "winch.html"))
    assert f"all {found} pages found" in (await web.docs(root, "winch")).text


async def test_pages_with_one_title_are_listed_by_their_headings(web, site):
    root = site.serve("/", page("Port", SENTENCE, "winch", "crane"))
    for name in ("winch", "crane"):
        site[f"/{name}"] = f"<title>Port</title><main><h1>The {name}</h1><p>About the {name}. {SENTENCE}</main>"
    await web.docs(root, "winch")
    assert [each.title for each in (await web.docs(root)).data.site.pages] == ["Port", "The winch", "The crane"]
