"""Pages that scripts draw: routes, Docsify and Storybook."""

import pytest

from support.apps import docsify, routed_app, storybook
from support.pages import SENTENCE, article, failure
from support.site import Response


async def test_a_docsify_page_is_read_from_its_markdown_and_cited_by_its_route(web, site):
    root = docsify(site)
    result = await web.fetch(f"{root}#/guide/limits", query="largest pour", via="direct")
    link = f"{root}#/guide/limits?id=_2-largest-pour"
    assert f"{link}\n" in result.text
    section = (await web.fetch(link, via="direct")).text
    assert ("nine litres" in section, "Limits of the kettle" in section) == (True, False)
    assert "Welcome" in (await web.fetch(root, via="direct")).text


@pytest.mark.parametrize(
    ("aliases", "text"),
    [
        ("'.*?/limits': '/care.md'", "vinegar"),
        ("'/.*/_sidebar.md': '/_sidebar.md',\n'/guide/limits':\n'/care'\n", "vinegar"),
        ("'/guide/limits': '/'", "Welcome"),
        ("'/limits': '/care.md'", "nine litres"),
    ],
)
async def test_a_plain_docsify_alias_needs_no_browser(web, site, aliases, text):
    root = docsify(site, f"alias: {{{aliases}}}")
    assert text in (await web.fetch(f"{root}#/guide/limits", via="direct")).text


async def test_a_docsify_homepage_behind_a_cover_is_cited_where_it_shows(web, site):
    root = docsify(site, "coverpage: true, onlyCover: true")
    assert f"{root}#/README?id=kettle\n" in (await web.fetch(root, query="welcome", via="direct")).text


@pytest.mark.parametrize(
    "settings",
    [
        "basePath: folder",
        "alias: {'/guide/(.*)': '/$1'}",
        "alias: {'/guide/limits': '/care' + suffix}",
        "routerMode: 'history'",
    ],
)
async def test_a_file_that_only_docsify_itself_can_find_is_left_to_the_browser(web, site, settings):
    root = docsify(site, settings)
    assert (await failure(web.fetch(f"{root}#/guide/limits", via="direct"))).code == "needs_javascript"


async def test_each_route_is_a_page_of_its_own_in_the_cache_and_in_recall(internet, online):
    root = routed_app(internet.host("app.test", scheme="http"))
    for _ in range(2):
        for topic in ("buoys", "cranes"):
            result = await online.fetch(f"{root}#/{topic}")
            assert (result.data.url, f"Oil the {topic}" in result.text) == (f"{root}#/{topic}", True)
    assert "cached" in result.text
    assert "Oil the buoys" in (await online.recall(item=f"{root}#/buoys")).text
    assert (await online.recall(query="oil buoys")).data.passages[0].url.startswith(f"{root}#/buoys")


async def test_a_route_is_never_answered_with_the_apps_first_page(web, site):
    url = site.serve("/", Response(article(text=SENTENCE * 9, head="<script src=app.js></script>")))
    assert (await failure(web.fetch(f"{url}#/cranes", via="direct"))).call.arguments["url"] == f"{url}#/cranes"
    assert "harbour" in (await web.fetch(f"{url}#/", via="direct")).text


async def test_storybooks_docs_are_read_from_its_frame(web, site):
    root = storybook(site)
    result = await web.fetch(f"{root}?path=/docs/crane--docs")
    assert (result.data.url, "Oil the crane" in result.text) == (f"{root}?path=/docs/crane--docs", True)
    assert (await web.fetch(root)).data.url == f"{root}?path=/docs/buoy--docs"
