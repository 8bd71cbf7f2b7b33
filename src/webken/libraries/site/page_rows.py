"""What a worker makes of one page: its index rows, its links, and whether it only repeats another."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import turbohtml

from webken.extract.decoding import decode, decode_html
from webken.extract.sniffing import Format, sniff
from webken.libraries.site.catalog import Facts
from webken.libraries.site.front_page import declared_language, refresh_links
from webken.libraries.site.listings import markdown_links
from webken.libraries.site.scope import Link, page_at, path_in
from webken.libraries.site.variants import is_print_page, originals_of
from webken.model.document import Document
from webken.model.text import shorten
from webken.store.pieces import Row, rows_of

_HINTS_FOR_A_PAGE = 30
_LONGEST_HINT = 100


class Source(NamedTuple):
    """A page as it was downloaded or rendered."""

    url: str
    body: bytes
    content_type: str | None
    is_rendered: bool = False


class Converted(NamedTuple):
    rows: list[Row]
    links: list[Link]
    originals: list[str]
    """If any of these is a page of the site, this one is its translation."""
    is_print_copy: bool = False


def index_page(source: Source, document: Document | None, facts: Facts) -> Converted:
    """A page that is no content has no Document, but its links may still lead to some."""
    text, path = decode(source.body, source.content_type), path_in(facts.root, source.url)
    originals, is_print_copy = [], False
    if sniff(source.body, source.content_type, source.url) is Format.HTML and (source.is_rendered or not facts.docsify):
        page = turbohtml.parse(decode_html(source.body, source.content_type), positions=False)
        # Every link, since the menus that extraction drops are what leads to other pages.
        elements = page.select("a[href], frame[src]")
        found = [Link(each.attr("href") or each.attr("src") or "", each.text) for each in elements]
        links = _own_pages([*found, *refresh_links(text)], page.base_url(source.url), source, facts)
        originals = [facts.root + each for each in originals_of(path, declared_language(page), facts.language)]
        is_print_copy = is_print_page(path) and page.select_one("meta[name=robots i][content*=noindex i]") is not None
    else:
        links = _own_pages(markdown_links(text), source.url, source, facts)
    rows = rows_of(document, source.url, with_menus=False) if document and not is_print_copy else []
    return Converted(rows, links, originals, is_print_copy)


def _own_pages(links: list[Link], base: str, source: Source, facts: Facts) -> list[Link]:
    """Each with its link's words, and with its fragment, which often names a symbol."""

    @cache
    def page_of(target: str) -> str | None:
        if facts.docsify:
            return facts.docsify.linked_page(target, source.url)
        # Query strings make endless variants of one page.
        if "?" in target.partition("?id=" if "#" in target else "#")[0] or facts.is_storybook:
            return None
        return page_at(facts.root, target, base, routes=source.is_rendered)

    hints: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for target, words, _ in links:
        is_route = (source.is_rendered or facts.docsify) and ("#/" in target or "#!" in target)
        address, _, fragment = (target, "", "") if is_route else target.partition("#")
        if address and (page := page_of(address)) and len(hints[page]) < _HINTS_FOR_A_PAGE:
            hints[page][shorten(f"{words} {fragment}", _LONGEST_HINT)] = None
    return [Link(page, hint) for page, each in hints.items() for hint in each]
