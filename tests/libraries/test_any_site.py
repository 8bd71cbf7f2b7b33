"""Finding a site's pages and counting them truly."""

import asyncio
import base64
import json
import zlib

import pytest

import webken
from support.apps import docsify, routed_app, storybook
from support.docs_sites import mkdocs, opened_site, page
from support.pages import SENTENCE, article, failure
from support.site import Response, redirect
from webken.libraries.site.catalog import Facts
from webken.libraries.site.dumps import read_dump
from webken.libraries.site.page_rows import Source, index_page
from webken.libraries.site.scope import Link, page_at
from webken.libraries.site.search_indexes import read_search_index
from webken.libraries.site.variants import variant_folders
from webken.passages.pieces import Entry
from webken.store.packing import unpack


def inventory(version, *lines):
    head = f"# Sphinx inventory version 2\n# Project: Port\n# Version: {version}\n# The rest is compressed.\n"
    return Response(head.encode() + zlib.compress("\n".join(lines).encode() + b"\n"))


async def test_every_list_adds_its_pages(web, site):
    root = site.serve("/", page("Port", SENTENCE, "linked.html"))
    for name in ("linked", "mapped", "guided", "defined"):
        site[f"/{name}.html"] = page(name, f"The {name} page.")
    site["/sitemap.xml"] = f"<url><loc>{root}mapped.html</loc></url>"
    site["/llms.txt"] = Response("- [Guided](guided.html)\n- [Mapped](mapped.md)\n- [All](llms-full.txt)")
    site["/objects.inv"] = inventory("0.0.0", "defined std:doc -1 defined.html -")
    result = await web.docs(root, "page")
    assert ("all 5 pages found" in result.text, result.data.version) == (True, None)


async def test_pages_that_were_not_read_are_counted_with_their_reasons(web, site):
    root = site.serve("/", page("Port", SENTENCE, "members", "gone", "barred", "wall", "busy"))
    site["/robots.txt"] = "User-agent: *\nDisallow: /barred"
    site["/members"], site["/busy"] = Response("No", 403), Response("Oops", 500)
    site["/wall"] = "<title>Sign in</title><h1>Sign in</h1><form><input type=password></form>"
    result = await web.docs(root, "harbour pilot")
    data = result.data.site
    assert data.not_read == {"robots": 1, "forbidden": 1, "not_found": 1, "login": 1}
    assert (data.found, data.indexed, data.known, data.complete) == (6, 1, 2, False)
    assert "1 refused (HTTP 401 or 403)" in result.text
    assert "server error" in result.text


@pytest.mark.parametrize("opening", ["# Winch Care", "# Tools\nSource: {url}", "---\nurl: {url}\n---\n# Tools"])
def test_a_dump_says_which_page_holds_what(opening):
    url, other = "https://port.test/winches/care", "https://port.test/docs/cranes.html"
    named = url.replace("winches/care", "winch-care")
    dump = f"{opening.format(url=named)}\n```sh\n# Cranes\n```\n## Grease\nMonthly.\n# Big Cranes\nLift."
    links = read_dump(dump.encode(), [Link(url), Link(named), Link(other)]).links
    assert [link.url for link in links if "Monthly" in link.text or "Lift" in link.text] == [named, other]


async def test_a_site_that_adds_slashes_is_asked_with_them(web, site):
    names = [f"p{number}" for number in range(12)]
    root = site.serve("/", page("Port", SENTENCE, *names, "plain"))
    site["/plain"] = page("Plain", "No slash.")
    for name in names:
        site[f"/{name}"], site[f"/{name}/"] = redirect(f"/{name}/"), page(name, name)
    assert (await web.docs(root, "harbour")).data.site.indexed == 14
    assert sum(f"/{name}" in site.paths for name in names) <= 4


async def test_one_redirect_teaches_a_public_sites_slashes(online, internet, monkeypatch):
    site, names = internet.host("port.test"), ["p1", "p2", "p3"]
    root = site.serve("/", page("Port", SENTENCE, *names))
    for name in names:
        site[f"/{name}"], site[f"/{name}/"] = redirect(f"/{name}/"), page(name, name)

    async def wait_for_turn(opened):
        """As at a polite pace, the first page's redirect arrives while the others wait."""
        turns.append(opened)
        if 1 < len(turns) <= len(names):
            await redirected.wait()
        elif len(turns) > len(names):
            redirected.set()

    turns, redirected = [], asyncio.Event()
    monkeypatch.setattr("webken.libraries.site.sites.Site.wait_for_turn", wait_for_turn)
    assert (await online.docs(root, "harbour", timeout=50)).data.site.indexed == 4
    assert sum(f"/{name}" in site.paths for name in names) == 1


async def test_any_page_finds_the_site_above_it(web, site):
    root = mkdocs(site, count=2)
    assert (await web.docs(f"{root}part/p1/", "berth")).data.site.root == root
    menu = [f"/docs/{name}" for name in ("guide/start", "api/lift", "api/lower", "faq")]
    url = site.serve("/docs/guide/start", page("Start", SENTENCE, *menu, "/pricing"))
    assert (await web.docs(url, "harbour")).data.site.root == f"{site.origin}/docs/"
    assert "/pricing" not in site.paths


async def test_a_stub_leads_to_the_current_version(web, site):
    site["/"] = '<noscript><meta http-equiv="refresh" content="1; url=latest/"></noscript><a href="latest/">Go</a>'
    site["/latest/"] = article()
    assert (await web.docs(site.origin, "harbour")).data.site.root == f"{site.origin}/latest/"


async def test_a_missing_page_of_an_indexed_site_offers_the_nearest(web, site):
    root = site.serve("/docs/", page("Port", SENTENCE, "guide/cranes.html", "buoys.html"))
    site["/docs/guide/cranes.html"], site["/docs/buoys.html"] = page("Cranes"), page("Buoys")
    assert (await failure(web.fetch(f"{root}crane"))).call is None
    await web.docs(root, "harbour")
    assert (await failure(web.fetch(f"{root}crane"))).call.arguments == {"url": f"{root}guide/cranes.html"}
    assert (await failure(web.fetch(f"{root}xyzzy"))).call is None


async def test_a_passage_comes_once_from_the_real_page_in_the_wanted_version(web, site):
    pour = "Call pour to fill the cups of the crew."
    root = site.serve("/", page("Port", SENTENCE, "print.html", "_core/pour", "pour", "boil", "fr/pour", "1.4/"))
    site["/pour"], site["/boil"] = page("Pour", pour), page("Boil", "Call boil to heat the water.")
    site["/_core/pour"] = page("Pour", f"{pour}<h2>Internals</h2><p>A valve.")
    site["/print.html"] = page("All", f"<h2>Pour</h2><p>{pour}", head="<meta name=robots content=noindex>")
    site["/fr/pour"] = page("Verser", "Appelez pour afin de remplir les cups.", language="fr")
    site["/1.4/"] = page("Old port", "This is the old manual.", "pour", "boil")
    site["/1.4/pour"], site["/1.4/boil"] = page("Pour", "Call decant to fill cups."), page("Boil", "Call heat.")
    result = await web.docs(root, "pour fill cups")
    assert [each.url for each in result.data.site.passages if "cups" in each.text] == [f"{root}pour"]
    assert result.data.site.left_out == {"copy": 1, "translation": 1, "other_version": 3}
    old = await web.docs(root, "fill cups", version="1.4.2")
    assert (old.data.version, "Call decant" in old.text, "Warning" in old.text) == ("1.4", True, False)


@pytest.mark.parametrize(
    ("paths", "left_out"),
    [
        ("a b zh-CN/a zh-CN/b", {"zh-CN/"}),
        ("en/a en/b ja/a ja/b", {"ja/"}),
        ("docs/a docs/b docs/next/a docs/next/b docs/2.x/a docs/2.x/b", {"docs/next/", "docs/2.x/"}),
        ("1.9/a 1.9/b 1.10/a 1.10/b dev/a dev/b", {"1.9/", "dev/"}),
        ("api api/v1 api/v1/users api/v1/ships", set()),
        ("a b cs/linq cs/tasks", set()),
        ("lessons/1/intro lessons/1/quiz lessons/2/intro lessons/2/quiz", set()),
        ("de/a de/b fr/a fr/b", set()),
    ],
)
def test_a_folder_is_left_out_only_when_it_mirrors_a_better_one(paths, left_out):
    assert set(variant_folders(paths.split(), "en")) == left_out


_MDBOOK = {"doc_urls": ["a.html#x"], "index": {"documentStore": {"docs": {"0": {"body": "the crew's winch"}}}}}
_VITEPRESS = {
    "documentIds": {"0": "a.html#x"},
    "storedFields": {"0": {"title": "The crew's gear"}},
    "index": [["winch", {"2": {"0": 1}}]],
}
_TYPEDOC = base64.b64encode(zlib.compress(b'{"rows": [{"name": "winch", "url": "a.html#winch"}]}')).decode()


@pytest.mark.parametrize(
    "script",
    [
        'Search.setIndex({"docnames": ["a"], "titleterms": {}, "terms": {"winch": 0}})',
        "Object.assign(window.search, JSON.parse('" + json.dumps(_MDBOOK).replace("'", "\\'") + "'));",
        f'window.searchData = "{_TYPEDOC}";',
        'var documenterSearchIndex = {"docs": [{"location": "a.html#x", "text": "winch"}]}',
        "const t='" + json.dumps(_VITEPRESS).replace("'", "\\'") + "';",
        '[{"path": []}, {"path": "a.html", "text": "winch"}]',
    ],
    ids=["Sphinx", "mdBook", "TypeDoc", "Documenter", "VitePress", "pkgdown"],
)
def test_search_indexes_say_what_is_on_each_page(script):
    (link,) = read_search_index(script.encode(), pages_are_folders=False).links
    assert (link.url.partition("#")[0], "winch" in link.hint + link.text) == ("a.html", True)
    assert not read_search_index(script[:-9].encode(), pages_are_folders=False).links


async def test_docsify_is_indexed_from_its_markdown_and_stays_current(web, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_BROWSER", "/no/such/browser")
    root = docsify(site)
    result = await web.docs(root, "descale")
    assert (result.data.site.passages[0].url, result.data.site.found) == (f"{root}#/care?id=care", 3)
    site["/docs/care.md"] = Response("# Care\n\nDescale with lemon.", content_type="text/markdown")
    assert "lemon" in (await web.docs(root, "descale")).text


@pytest.mark.parametrize(("app", "address"), [(routed_app, "#/cranes"), (storybook, "?path=/docs/crane--docs")])
async def test_a_site_that_scripts_draw_is_indexed_in_the_browser(web, site, app, address):
    root = app(site)
    assert (await web.docs(root, "oil crane")).data.site.passages[0].url.startswith(root + address)


@pytest.mark.parametrize("link", ["#/cranes", "#/cranes?id=oil", "#/cranes#oil"])
def test_a_place_on_a_route_is_no_page_of_its_own(link):
    assert page_at("https://port.test/", link, "https://port.test/", routes=True) == "https://port.test/#/cranes"


async def test_without_a_browser_such_a_site_says_so(web, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_BROWSER", "/no/such/browser")
    assert "no browser" in (await failure(web.docs(routed_app(site), "oil"))).message


async def test_a_page_that_is_denied_later_no_longer_answers(online, internet, monkeypatch):
    root = mkdocs(internet.host("port.test"))
    await online.docs(root, "grease winch")
    monkeypatch.setenv("WEBKEN_DENY", f"{root}part/p31/")
    assert "Grease the winch" not in (await online.docs(root, "grease winch")).text


async def test_a_search_index_names_no_page_that_is_not_there(web, site):
    head = '<link rel="search" title="Search" href="search.html">'
    root = site.serve("/", page("Port", "See <a href='cranes.html'>cranes</a>.", "https://port.test/", head=head))
    site["/cranes.html"] = page("Cranes")
    site["/searchindex.js"] = Response('Search.setIndex({"docnames": ["cranes"], "titleterms": {}, "terms": {}})')
    data = (await web.docs(root, "harbour")).data.site
    assert (data.found, data.not_read) == (2, {})


async def test_menus_are_no_passages_and_a_footer_only_for_words_of_its_own(web, site):
    menu = "<nav><h3>Contents</h3><ul><li><a href='/'>Winch care</a><li><a href='#x'>Buoy lamps</a></ul></nav>"
    footer = "<footer><p>A winch made before 1990 is not covered by this manual at all.</footer>"
    root = site.serve("/", f"{menu}<main><h1>Winch care</h1><p>Grease the winch. {SENTENCE * 5}</main>{footer}")
    text = (await web.docs(root, "winch")).text
    assert ("Buoy lamps" in text, "before 1990" in text) == (False, False)
    assert "before 1990" in (await web.docs(root, "winch made in 1990")).text


@pytest.mark.parametrize(("name", "anchor"), [("Port.lift", "Port.lift"), ("Port.lower", "Port.lower%21")])
async def test_a_symbol_whose_term_links_to_itself_gives_its_own_definition(web, site, name, anchor):
    entries = "".join(
        f"<article><header><a id='{each}' href='#{each}'><code>{each}</code></a> — Function</header>"
        f"<p>About {each}. {SENTENCE * 8}</article>"
        for each in ("Port.moor", "Port.lift", "Port.lower!")
    )
    root = site.serve("/", page("Reference", SENTENCE * 20 + entries))
    site["/objects.inv"] = inventory("1.0", f"{name} jl:function 1 #{anchor} -")
    best = (await web.docs(root, name)).data.site.passages[0]
    assert best.url.startswith(f"{root}#{name}")
    assert f"About {name}" in best.text[:100]


async def test_a_stub_that_is_one_line_of_script_needs_no_browser(web, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_BROWSER", "/no/such/browser")
    site["/"], site["/latest/"] = '<script>\n  window.location.replace("latest/");\n</script>', article()
    assert (await web.docs(site.origin, "harbour")).data.site.root == f"{site.origin}/latest/"


async def test_a_folder_with_no_page_offers_the_site_above_it(web, site):
    root = mkdocs(site, count=2)
    assert (await failure(web.docs(f"{root}part/", "berth"))).call.arguments == {"library": root}


EMBEDS = """# Parts

[intro](/parts/intro.md ':include')

[code](pour.js ':include :type=code :fragment=demo')

[gone](gone.md ':include')

[clip](clip.mp4 ':include')

```md
[example](pour.js ':include')
```
"""


async def test_docsify_pages_hold_the_files_that_they_embed(web, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_BROWSER", "/no/such/browser")
    root = docsify(site)
    site["/docs/guide/limits.md"] = Response(EMBEDS, content_type="text/markdown")
    site["/docs/guide/parts/intro.md"] = Response("## Spout\n\nThe spout is brass.", content_type="text/markdown")
    script = "setup()\n  /// [demo]\n  pour(9)\n  /// [demo]\n"
    site["/docs/guide/pour.js"] = Response(script, content_type="text/javascript")
    text = (await web.fetch(f"{root}#/guide/limits")).text
    assert (
        "The spout is brass.\n\n```js\npour(9)\n```\n\n[gone](gone.md ':include') (embedded here, and not read)" in text
    )
    assert "[clip](clip.mp4 ':include')\n\n```md\n[example](pour.js ':include')\n```" in text
    assert (await web.docs(root, "spout")).data.site.passages[0].url == f"{root}#/guide/limits?id=spout"
    site["/docs/guide/parts/intro.md"] = Response("## Spout\n\nThe spout is steel.", content_type="text/markdown")
    assert "steel" in (await web.docs(root, "spout")).text


async def test_a_public_docsify_page_embeds_nothing_private(online, internet, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_ALLOW", site.origin)
    public = internet.host("port.test")
    root, secret = docsify(public), site.serve("/secret.md", Response("The code is 1234."))
    public["/docs/README.md"] = Response(f"# Code\n\n[code]({secret} ':include')", content_type="text/markdown")
    assert "not read" in (await online.fetch(root)).text
    assert "not read" in (await online.docs(root, "code")).text
    assert not site.requests


async def test_a_page_that_is_kept_on_a_site_that_is_not_allowed_is_not_promised_for_later(web, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_MODE", "strict")
    root = docsify(site, "alias: {'/care': 'https://files.test/CARE'}")
    for _ in range(2):
        assert (await web.docs(root, "largest pour")).text.startswith(
            "Site index: 2 of the 3 pages found. "
            "Some pages are kept on another site, which the user has not allowed: https://files.test.\n"
        )


async def test_one_page_that_takes_a_browser_does_not_keep_the_rest_unread(web, site):
    site["/docs/play.html"] = f"<div id=app></div><script>app.innerHTML = `<h1>Play</h1><p>{SENTENCE}`</script>"
    chain = [f"p{number}.html" for number in range(3)]
    for name, after in zip(chain, [*chain[1:], "play.html"], strict=True):
        site[f"/docs/{name}"] = page(name, f"About {name}. {SENTENCE}", after)
    root = site.serve("/docs/", page("Winch", f"Grease the winch. {SENTENCE}", chain[0]))
    await web.docs(root, "grease winch")
    indexed = opened_site(web)
    assert (indexed.renderings > 0, indexed.is_drawn) == (True, False)


@pytest.mark.parametrize(("settings", "home"), [("", "#/?id=kettle"), ("onlyCover: true", "#/README?id=kettle")])
async def test_a_docsify_cover_is_read_where_it_shows(web, site, settings, home):
    root = docsify(site, f"coverpage: true, {settings}")
    site["/docs/_coverpage.md"] = Response("# Kettle\n\n> Boils in a minute.\n", content_type="text/markdown")
    cited = (await web.docs(root, "boils minute")).data.site.passages[0].url
    assert cited.partition("?")[0] == f"{root}#/"
    assert "Boils in a minute" in (await web.fetch(cited)).text
    assert (await web.docs(root, "welcome")).data.site.passages[0].url == root + home


@pytest.mark.parametrize(("settings", "route"), [("", "#/care"), ("relativePath: true", "#/guide/care")])
async def test_a_docsify_pages_links_lead_to_its_routes(web, site, settings, route):
    root = docsify(site, settings)
    kept = "`[a](b.md)` [c](https://port.test/c.md) [raw](/raw.md ':ignore')\n\n```\n[d](e.md)\n```"
    text = f"# Limits\n\n[how](care.md#how) [up](#limits) ![jug](jug.png) {kept}\n"
    site["/docs/guide/limits.md"] = Response(text, content_type="text/markdown")
    links = f"[how]({route}?id=how) [up](#/guide/limits?id=limits) ![jug]({root}guide/jug.png)"
    assert f"{links} {kept}" in (await web.fetch(f"{root}#/guide/limits")).text


async def test_a_page_is_read_in_place_of_its_markdown(web, site):
    root = site.serve("/", page("Port", SENTENCE))
    site["/llms.txt"] = Response("- [Gear](gear.md)")
    site["/objects.inv"] = inventory("1.0", "port.more py:module 1 more -")
    site["/more"] = page("More", SENTENCE, "gear")
    site["/gear"] = "<main><h1 id=kit>Gear</h1><p>Grease the winch.</main>"
    await web.docs(root, "port.more")
    assert (await web.docs(root, "grease winch")).data.site.passages[0].url == f"{root}gear#kit"


async def test_lists_of_names_and_copies_of_source_are_not_quoted(web, site):
    root = site.serve("/", page("Port", SENTENCE, "index-all.html", "functions.html", "src-html/Winch.html"))
    names = "".join(f"<li><a href='Winch.html#{name}'>Winch.{name}</a>" for name in ("grease", "stop", "wind"))
    site["/index-all.html"] = f"<main><h1>Index</h1><ul>{names}</ul></main>"
    site["/functions.html"] = page("Functions", f"Some need grease. {SENTENCE}")
    site["/src-html/Winch.html"] = page("Source", "void grease() {}")
    site["/Winch.html"] = page("Winch", "Grease it monthly.")
    data = (await web.docs(root, "grease")).data.site
    assert {each.url for each in data.passages} == {f"{root}Winch.html", f"{root}functions.html"}
    assert data.left_out == {"name_list": 1}


async def test_a_haskell_function_gives_its_definition(web, site):
    entries = "".join(
        f"<div class=top><p class=src><a id='v:{name}' class=def>{name}</a> :: Winch a =&gt; a -&gt; IO Load "
        f"<a href='#v:{name}' class=selflink>#</a></p><div class=doc><p>{text}</p></div></div>"
        for name, text in (("liftAll", "Like liftOne, for every load."), ("liftOne", "Raises a load."))
    )
    root = site.serve("/", f"<main><h1>Port.Winch</h1><p>{SENTENCE * 5}</p>{entries}</main>")
    best = (await web.docs(root, "liftOne")).data.site.passages[0]
    assert (best.url, best.text) == (f"{root}#v:liftOne", "`liftOne :: Winch a => a -> IO Load`\n\nRaises a load.")


@pytest.mark.parametrize("script", ["doku.php?id", "index.php?title", "pages/viewpage.action?pageId"])
async def test_a_wiki_that_names_its_pages_by_a_query(web, site, script):
    texts = {"ops:cranes": "The crane is greased on Mondays.", "ops:keys": "The gate keys hang in the office."}
    names = [*texts, "ops:cranes&do=edit", "Special:Random"]
    links = "".join(f'<p><a href="/{script}={name}#top">Page</a>' for name in names)
    path, _, parameter = f"/{script}".partition("?")
    site["/"] = article("Wiki", links)
    site[path] = lambda request: article("Page", texts[request.query[parameter]])
    result = await web.docs(site.origin, "crane greased")
    assert "greased on Mondays" in result.text
    assert f"{script}=ops:cranes" in result.text
    assert (result.data.site.indexed, result.data.site.found) == (3, 3)


def test_a_drawn_page_is_not_cited_by_the_element_that_it_is_drawn_into():
    html = f"<body><div id=app><h1>Winch</h1><p>{SENTENCE}<h2 id=care>Care</h2><p>Grease it.</div>".encode()
    url = "https://port.test/"
    source = Source(url, html, "text/html", is_rendered=True)
    rows = index_page(source, webken.convert(html, url=url), Facts(url, "", False, 0, "en")).rows
    assert [unpack(blob, Entry).piece.anchor for row in rows for blob in row if isinstance(blob, bytes)] == ["", "care"]


async def test_parameters_under_a_long_signature_and_a_short_summary_are_cited_as_its_own(web, site):
    term = "<dt id=port.lift><code>port.lift(load, height=None, speed=None, slowly=False)</code></dt>"
    fields = "<dl><dt>Parameters:</dt><dd><p>height: metres above the quay.</p></dd></dl>"
    root = site.serve("/", page("API", f"{SENTENCE}<dl>{term}<dd><p>Lifts.</p>{fields}</dd></dl>"))
    best = (await web.docs(root, "metres above the quay")).data.site.passages[0]
    assert (best.url, best.path[1]) == (f"{root}#port.lift", "port.lift")
