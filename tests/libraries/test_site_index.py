import zlib

import pytest

from support.pages import SENTENCE, article, failure
from support.site import Response, redirect
from webken import Session

TOPICS = ("anchors", "buoys", "cranes", "docks", "engines")


def publish(site, index=""):
    site["/docs/"] = article("Port docs", f"{SENTENCE} {index}")
    for topic in TOPICS:
        page = (
            f"<title>{topic}</title><main><h1>All about {topic}</h1><h2 id='care'>Care</h2><p>Oil the {topic} weekly."
        )
        site[f"/docs/{topic}.html"] = Response(page, headers={"ETag": '"1"'})
    return f"{site.origin}/docs/"


def inventory(*lines):
    head = b"# Sphinx inventory version 2\n# Project: Port\n# Version: 3.1\n# The rest is compressed.\n"
    return Response(head + zlib.compress("\n".join(lines).encode() + b"\n"), content_type="application/octet-stream")


@pytest.mark.parametrize("listing", ["links", "llms.txt", "sitemap.xml", "objects.inv"])
async def test_pages_are_found_and_answer_with_anchors(web, site, listing):
    links = "".join(f"<a href='{topic}.html'>{topic}</a>" for topic in TOPICS)
    root = publish(site, links if listing == "links" else "")
    site[f"/docs/{listing}"] = {
        "llms.txt": Response("".join(f"- [{each}]({each}.html)\n" for each in TOPICS), content_type="text/plain"),
        "sitemap.xml": "".join(f"<url><loc>{root}{each}.html</loc></url>" for each in TOPICS),
        "objects.inv": inventory(*(f"{each} std:doc -1 {each}.html -" for each in TOPICS)),
    }.get(listing, "")
    result = await web.docs(root, "oil cranes")
    assert result.text.count("Site index: all 6 pages") == 1
    assert (result.data.site.passages[0].url, result.data.site.passages[0].text) == (
        f"{root}cranes.html#care",
        "Oil the cranes weekly.",
    )


async def test_a_symbol_goes_straight_to_its_page(web, site):
    root = publish(site)
    pages = (f"{each} std:doc -1 {each}.html -" for each in TOPICS)
    site["/docs/objects.inv"] = inventory(*pages, "port.Crane.lift py:method 1 api.html#$ -")
    site["/docs/api.html"] = (
        "<h1>API</h1><dl><dt id='port.Crane.lift'>lift(load)</dt><dd><p>Raises a load.</p></dd></dl>"
    )
    result = await web.docs(root, "Crane.lift")
    assert result.data.site.passages[0].url == f"{root}api.html#port.Crane.lift"
    assert result.data.version == "3.1"
    assert "2 of 7 known pages so far" in result.text
    assert "all 7 pages" in (await web.docs(root, "oil")).text


async def test_the_crawl_stays_under_its_url_and_obeys_robots(web, site, other_site):
    links = ["/blog/", "secret/plan.html", "away.html", other_site.origin + "/docs/"]
    root = publish(site, "".join(f"<a href='{link}'>more</a>" for link in links))
    site["/robots.txt"] = "User-agent: *\nDisallow: /docs/secret/"
    site["/docs/away.html"] = redirect(other_site.origin)
    await web.docs(root, "pilot")
    assert not {"/blog/", "/docs/secret/plan.html"} & set(site.paths)
    assert other_site.connections == 0
    assert (await failure(web.docs(f"{root}secret/", "plan"))).code == "site_not_indexable"


async def test_an_indexed_site_works_offline_and_is_revalidated(online, internet, monkeypatch):
    site = internet.host("port.test")
    root = publish(site, "<a href='buoys.html'>buoys</a>")
    await online.docs(root, "oil buoys")
    monkeypatch.setenv("WEBKEN_CACHE_SECONDS", "0")
    async with Session() as offline:
        assert "Oil the buoys weekly." in (await offline.docs(root, "oil buoys")).text

    site["/docs/buoys.html"] = "<h1>Buoys</h1><p>Oil the buoys daily."
    assert "Oil the buoys daily." in (await online.docs(root, "oil buoys")).text
    assert [each for each in site.requests if each.path == "/docs/buoys.html"][-1].headers["If-None-Match"] == '"1"'


async def test_a_slow_site_answers_with_what_is_indexed(web, site, monkeypatch):
    root = publish(site, "<a href='slow.html'>slow</a>")
    site["/docs/objects.inv"] = inventory("port.Buoy py:class 1 buoys.html -")
    site["/docs/slow.html"] = lambda _: site.closing.wait()
    # A symbol waits for its own page and for no other.
    await web.docs(root, "port.Buoy")
    monkeypatch.setattr("webken.libraries.site.lookup.DEADLINE_SECONDS", 0.2)
    text = (await web.docs(root, "oil buoys")).text
    assert "2 of 3 known pages" in text
    assert "Oil the buoys weekly." in text


async def test_a_site_without_a_grant_gets_no_request(web, other_site):
    assert (await failure(web.docs(publish(other_site), "oil"))).code == "not_permitted"
    assert other_site.connections == 0
