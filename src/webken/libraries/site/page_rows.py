"""What a worker makes of one page: its index rows, its links, and whether it only repeats another."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import turbohtml
from msgspec.structs import replace

from webken.extract.decoding import decode, decode_html
from webken.extract.sniffing import Format, sniff
from webken.libraries.site.actions import may_act
from webken.libraries.site.catalog import Facts
from webken.libraries.site.data import LeftOut
from webken.libraries.site.front_page import declared_language, refresh_links, stated_version
from webken.libraries.site.listings import markdown_links
from webken.libraries.site.scope import Link, page_at, page_named_by_query, path_in
from webken.libraries.site.variants import is_name_list, is_print_page, originals_of
from webken.model.document import Document
from webken.model.text import shorten
from webken.passages.inline import LINK_TARGET
from webken.passages.pieces import Piece
from webken.store.pieces import Row, rows_of

_WORD = re.compile(r"\w+")
_LINKED_IN_MENU = 0.7
_HINTS_FOR_A_PAGE, _HINTS_FROM_A_NAME_LIST = 30, 1000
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
    unfollowed: list[str]
    """The links within the site whose query string may or may not lead to another page."""
    originals: list[str]
    """If any of these is a page of the site, this one is its translation."""
    left_out: LeftOut | None = None
    version: str | None = None


def index_page(source: Source, document: Document | None, facts: Facts) -> Converted:
    """A page that is no content has no Document, but its links may still lead to some."""
    text, path = decode(source.body, source.content_type), path_in(facts.root, source.url)
    originals, is_print_copy, version = [], False, None
    lists_names = bool(document and is_name_list(path, document.markdown))
    most_hints = _HINTS_FROM_A_NAME_LIST if lists_names else _HINTS_FOR_A_PAGE
    if sniff(source.body, source.content_type, source.url) is Format.HTML and (source.is_rendered or not facts.docsify):
        page = turbohtml.parse(decode_html(source.body, source.content_type), positions=False)
        # Every link, since the menus that extraction drops are what leads to other pages.
        elements = page.select("a[href], frame[src]")
        found = [Link(each.attr("href") or each.attr("src") or "", each.text) for each in elements]
        base = page.base_url(source.url)
        links, unfollowed = _own_pages([*found, *refresh_links(text)], base, source, facts, most_hints)
        originals = [facts.root + each for each in originals_of(path, declared_language(page), facts.language)]
        version = stated_version(page)
        if document and source.is_rendered:
            document = _without_mount_points(document, page)
        is_print_copy = is_print_page(path) and page.select_one("meta[name=robots i][content*=noindex i]") is not None
    else:
        found = markdown_links(text)
        links, unfollowed = _own_pages(found, source.url, source, facts, most_hints)
    if not document or is_print_copy:
        return Converted([], links, unfollowed, originals, LeftOut.COPY if is_print_copy else None)
    if lists_names:
        return Converted([], links, unfollowed, originals, LeftOut.NAME_LIST)
    linked = {word for link in found for word in _WORD.findall(link.hint)}
    rows = rows_of(document, source.url, lambda piece: not _is_menu(piece, linked))
    return Converted(rows, links, unfollowed, originals, version=version)


def _without_mount_points(document: Document, page: turbohtml.Document) -> Document:
    """The element that an app draws into holds all of the page, so it is no place on it."""
    mounts = {each.attr("id") for each in page.select("body > div[id]")}
    return replace(document, anchors=tuple(each for each in document.anchors if each.start or each.name not in mounts))


def _is_menu(piece: Piece, linked: set[str]) -> bool:
    """A menu would come again with each page, and match every title. `linked` has the words of the page's links."""
    if not piece.is_outside:
        return False
    words = _WORD.findall(LINK_TARGET.sub("", piece.text))
    return piece.is_bare or sum(word in linked for word in words) >= _LINKED_IN_MENU * len(words)


def _own_pages(
    links: list[Link], base: str, source: Source, facts: Facts, most_hints: int
) -> tuple[list[Link], list[str]]:
    """Each with its link's words, and with its fragment, which often names a symbol. Then the unfollowed links."""
    unfollowed: list[str] = []

    @cache
    def page_of(target: str) -> str | None:
        if facts.docsify:
            return facts.docsify.linked_page(target, source.url)
        page = None if facts.is_storybook else page_at(facts.root, target, base, routes=source.is_rendered)
        if not page or "?" not in page:
            return page
        named = page_named_by_query(page)
        if named and not may_act(facts.root, Link(named)):
            return named
        unfollowed.append(page)
        return None

    hints: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for target, words, _ in links:
        is_route = (source.is_rendered or facts.docsify) and ("#/" in target or "#!" in target)
        address, _, fragment = (target, "", "") if is_route else target.partition("#")
        if address and (page := page_of(address)) and len(hints[page]) < most_hints:
            hints[page][shorten(f"{words} {fragment}", _LONGEST_HINT)] = None
    return [Link(page, hint) for page, each in hints.items() for hint in each], unfollowed
