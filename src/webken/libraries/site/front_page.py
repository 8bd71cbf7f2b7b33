"""What the first page that we read says about its site: where it starts, and where its lists are."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import turbohtml

from webken.extract.decoding import decode_html
from webken.extract.sniffing import Format, sniff
from webken.libraries.site.scope import Link, is_under
from webken.libraries.site.variants import version_named
from webken.policy.urls import Url, parse_url, try_url
from webken.reading.downloads import Download

# How each generator names its root, and where under that it keeps its search index or its menu.
_ROOTS = (
    (r'id="?__config"?[^>]*>\{[^<]*?"base": ?"([./]*)"', "search/search_index.json"),  # Material for MkDocs
    (r"""\bvar base_url = ["']([./]*)["']""", "search/search_index.json"),  # MkDocs
    (r'data-(?:content|url)_root="([./]*)"', "searchindex.js"),  # Sphinx
    (r'<link rel="search"[^>]* href="([./]*)search(?:\.html|/)"', "searchindex.js"),  # older Sphinx
    (r'\bpath_to_root = "([./]*)"', "searchindex.json"),  # mdBook
    (r'<html[^>]* data-base="([./]*)"', "assets/search.js"),  # TypeDoc
    (r'\bdocumenterBaseURL ?= ?"([./]*)"', "search_index.js"),  # Documenter
    (r'data-search-index="([./]*)search\.json"', "search.json"),  # pkgdown
    (r'name="quarto:offset" content="([./]*)"', "search.json"),  # Quarto
    (r'src="((?:https?://[^"/]+)?/(?:[\w.-]+/)*)assets/js/just-the-docs\.js"', "assets/js/search-data.json"),
    (r'href="(/(?:[\w.-]+/)*)assets/chunks/framework\.[\w-]+\.js"', None),  # VitePress
    (r'\bpathtoroot = "([./]*)"', None),  # Javadoc
    # Scripts draw Doxygen's menus, so no link may lead from its first page to any other.
    (r'src="([./]*)menudata\.js"', "menudata.js"),
    (r'src="([./]*)navtreedata\.js"', "navtreedata.js"),
)
_HASHED_INDEX = re.compile(r'\bpath_to_searchindex_js =\s*"[./]*([\w-]+\.js)"')
_VITEPRESS_THEME = re.compile(r'href="([^"]{0,300}/chunks/theme\.[\w-]+\.js)"')
# Its settings are in the page, or in a script of their own.
_LOCAL_SEARCH = re.compile(r'provider\\?":\\?"local|/chunks/metadata\.')
# Starlight and Nextra load Pagefind from beside their own assets.
_PAGEFIND_FOLDER = re.compile(r'(?:src|href)="((?:[^"]{0,300}?/)??)(?:pagefind|_astro|_next)/')
_INDEXES_BESIDE_INVENTORY = ("search_index.json", "searchindex.js", "search_index.js", "/search.json")
_WITHOUT_INVENTORY = re.compile(r"docusaurus|vitepress|vuepress|starlight|mintlify|gitbook|rspress", re.IGNORECASE)
_STORYBOOK = re.compile(r"""window\[['"](?:STORYBOOK_\w+|DOCS_OPTIONS|DOCS_MODE)['"]\]\s*=""")
_ONLY_A_MOVE = re.compile(r"""(?:window\.)?location(?:\.replace\(|(?:\.href)? ?=)\s*["']([^"'#\s]+)["']\s*\)?;?""")
_MENUS = "nav, aside, [class*=sidebar i]"
_MENU_LINKS = f":is({_MENUS}) a[href]"
_STATED_VERSION = 'meta[name="docsearch:version"], meta[name=docusaurus_version]'
# These generators only print it, beside the project's name.
_PRINTED_VERSION = {"Doxygen": "#projectnumber", "rustdoc": "nav h2 > .version"}
_JAVADOC_TITLE = re.compile(r" (\d+\.\d+\.\d[\w.-]*) API\)$")
_RELEASE = re.compile(r"v?\d[\w.+-]{0,40}")
_LINKS_OF_A_STUB = 3
_MOST_MENUS = 20


class FrontPage(NamedTuple):
    root: str | None = None
    """As the site's generator states it."""
    search_index: str | None = None
    sitemap: str | None = None
    menu: tuple[str, ...] = ()
    """The links of all its menus, or of the page if it has none."""
    menus: tuple[tuple[str, ...], ...] = ()
    """Each by itself, since the sidebar of the docs may stand below the header of a larger site."""
    language: str = "en"
    refresh: str | None = None
    """Where a stub sends its reader."""
    is_generated: bool = False
    """By a docs generator that writes no inventory and does not state its root."""
    is_storybook: bool = False
    is_flat: bool = False
    """Its pages are `guide.html`, and not `guide/`."""
    vitepress_theme: str | None = None
    """The script that leads to its search index."""
    pagefind: str | None = None
    version: str | None = None
    """Of the docs that this page belongs to, as it states it."""

    @property
    def is_mkdocs(self) -> bool:
        return (self.search_index or "").endswith("search_index.json")

    @property
    def may_have_inventory(self) -> bool:
        return self.search_index.endswith(_INDEXES_BESIDE_INVENTORY) if self.search_index else not self.is_generated


def inspect_front_page(download: Download) -> FrontPage:
    content_type, url = download.headers.get("content-type"), download.url
    if sniff(download.body, content_type, url) is not Format.HTML:
        return FrontPage()
    html = decode_html(download.body, content_type)
    page = turbohtml.parse(html, positions=False)
    base, links = page.base_url(url), page.select("a[href]")
    root = search_index = None
    for pattern, index in _ROOTS:
        if (found := re.search(pattern, html)) and (folder := try_url(f"{found[1].rstrip('/') or '.'}/", base)):
            root = folder.resource if found[1] != "/" else f"{folder.origin}/"
            search_index = index and root + (hashed[1] if (hashed := _HASHED_INDEX.search(html)) else index)
            break
    menus = (each for each in page.select(_MENUS) if each.select_one("main, article") is None)
    sitemap = page.select_one("link[rel=sitemap]")
    refresh = _stub_target(page, html) if len(links) <= _LINKS_OF_A_STUB else None
    generators = " ".join(meta.attr("content") or "" for meta in page.select("meta[name=generator]"))
    return FrontPage(
        root=root,
        search_index=search_index,
        sitemap=sitemap.attr("href") if sitemap else None,
        menu=_targets(page.select(_MENU_LINKS) or links, base),
        menus=tuple(_targets(each.select("a[href]"), base) for each in islice(menus, _MOST_MENUS)),
        language=declared_language(page) or "en",
        refresh=refresh,
        is_generated=bool(_WITHOUT_INVENTORY.search(generators)),
        is_storybook=len(links) <= _LINKS_OF_A_STUB and bool(_STORYBOOK.search(html)),
        is_flat=root is not None and _is_flat(page, root, base),
        vitepress_theme=_address_in(html, _VITEPRESS_THEME, base) if _LOCAL_SEARCH.search(html) else None,
        pagefind=_address_in(html, _PAGEFIND_FOLDER, base) if "pagefind" in html else None,
        version=stated_version(page),
    )


def stated_version(page: turbohtml.Document) -> str | None:
    stated = [meta.attr("content") or "" for meta in page.select(_STATED_VERSION)]
    stated += [found[1] for title in page.select("head > title") if (found := _JAVADOC_TITLE.search(title.text))]
    for generator, selector in _PRINTED_VERSION.items():
        if page.select_one(f"meta[name=generator][content^={generator}]") is not None:
            stated += [each.text.strip() for each in page.select(selector)]
    return next(filter(_RELEASE.fullmatch, stated), None)


def version_of(root: str, landing: Url, front: FrontPage) -> str | None:
    """What a page states holds for its site, unless that version has a folder of its own below the root."""
    if front.version and front.version not in landing.resource.removeprefix(root):
        return front.version
    return version_named(parse_url(root).path)


def _targets(links: Iterable[turbohtml.Element], base: str) -> tuple[str, ...]:
    urls = (try_url(link.attr("href") or "", base) for link in links)
    return tuple(dict.fromkeys(url.resource for url in urls if url))


def _address_in(html: str, pattern: re.Pattern[str], base: str) -> str | None:
    found = pattern.search(html)
    url = try_url(found[1] or ".", base) if found else None
    return url.resource if url else None


def _is_flat(page: turbohtml.Document, root: str, base: str) -> bool:
    """The links that the generator writes into the head are surer than an author's."""
    links = page.select("link[rel=search], link[rel=next], link[rel=prev]") or page.select("a[href]")
    targets = (try_url(link.attr("href") or "", base) for link in links)
    return any(url.path.endswith(".html") for url in targets if url and is_under(root, url.resource))


def _stub_target(page: turbohtml.Document, html: str) -> str | None:
    if refreshes := refresh_links(html):
        return refreshes[0].url
    scripts = page.select("script")
    move = _ONLY_A_MOVE.fullmatch(scripts[0].text.strip()) if len(scripts) == 1 else None
    return move[1] if move else None


def declared_language(page: turbohtml.Document) -> str:
    html = page.select_one("html")
    return re.split("[-_]", (html and html.attr("lang")) or "")[0].lower()


def refresh_links(html: str) -> list[Link]:
    """By pattern, since a parser takes what is inside <noscript> for text."""
    tags = re.findall(r"""<meta\s[^>]{0,300}?http-equiv=["']?refresh[^>]{0,600}""", html, re.IGNORECASE)
    targets = (re.search(r"""url\s*=\s*['"]?([^"'\s>]+)""", tag, re.IGNORECASE) for tag in tags)
    return [Link(target[1]) for target in targets if target]
