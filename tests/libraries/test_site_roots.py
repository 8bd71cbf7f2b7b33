"""From one page's address to the whole of its site."""

import pytest

from support.docs_sites import page

CHAPTERS = [f"/port/{chapter}/{name}.html" for chapter in ("use", "api") for name in ("a", "b", "c", "d")]
OUTSIDE = "Its menu also leads outside"


def menu(tag, links):
    return f"<{tag}>{''.join(f'<a href={link}>more</a>' for link in links)}</{tag}>"


async def test_a_chapter_is_not_taken_for_the_site(web, site):
    for path in CHAPTERS:
        site[path] = page(path, "Grease the winch." if path == "/port/api/d.html" else f"About {path}.", *CHAPTERS)
    result = await web.docs(f"{site.origin}/port/use/a.html", "winch")
    assert result.data.site.passages[0].url == f"{site.origin}/port/api/d.html"
    assert (result.data.site.root, OUTSIDE in result.text) == (f"{site.origin}/port/", False)


async def test_docs_with_a_sidebar_of_their_own_stay_apart_and_say_so(web, site):
    header = ["/pricing", "/blog", "/jobs", "/about", "/port/use/b.html"]
    url = site.serve("/port/use/a.html", page("Use", "Grease the winch.", *header) + menu("aside", CHAPTERS[:4]))
    result = await web.docs(url, "winch")
    assert f"{OUTSIDE} {site.origin}/port/use/, where nothing was searched." in result.text
    assert "/pricing" not in site.paths


async def test_a_menu_that_is_not_marked_as_one_leads_up_to_the_docs_folder(web, site):
    links = menu("div", [f"/docs{path}" for path in CHAPTERS])
    url = site.serve("/docs/port/use/a.html", page("Use", "Grease the winch.") + links)
    assert (await web.docs(url, "winch")).data.site.root == f"{site.origin}/docs/port/"


@pytest.mark.parametrize(
    "head",
    [
        '<link rel="modulepreload" href="/port/assets/chunks/framework.0AV_2k.js">',
        '<script>var pathtoroot = "../";</script>',
    ],
)
async def test_a_generator_states_the_root_where_the_menu_lists_one_chapter(web, site, head):
    url = site.serve("/port/use/a.html", page("Use", "Grease the winch.", *CHAPTERS[:4], head=head))
    assert (await web.docs(url, "winch")).data.site.root == f"{site.origin}/port/"


async def test_a_page_that_is_called_like_a_version_is_no_site(web, site):
    url = site.serve("/port/current/", page("Current", "Grease the winch.", *CHAPTERS))
    assert (await web.docs(url, "winch")).data.site.root == f"{site.origin}/port/"


@pytest.mark.parametrize(
    ("given", "linked", "root"), [("stable", "v1.2", "v1.2"), ("v1.1", "v1.2", "v1.1"), ("stable", "v0.9", "stable")]
)
async def test_stable_is_read_in_the_folder_that_it_is_a_copy_of(web, site, given, linked, root):
    links = [f"/{linked}/{name}" for name in ("a", "b", "c", "d")]
    site[f"/{given}/a"] = site["/v1.2/a"] = page("Use", "Grease the winch.", *links)
    assert (await web.docs(f"{site.origin}/{given}/a", "winch")).data.site.root == f"{site.origin}/{root}/"
