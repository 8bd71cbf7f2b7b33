"""What a worker makes of one downloaded page: its index rows and its links."""

from typing import NamedTuple

import turbohtml

from webken.extract.decoding import decode
from webken.extract.sniffing import Format, sniff
from webken.libraries.site.listings import markdown_links
from webken.libraries.site.scope import Link, page_at
from webken.model.document import Document
from webken.model.text import printable, shorten
from webken.reading.downloads import Download
from webken.store.pieces import Row, rows_of


class Converted(NamedTuple):
    title: str
    rows: list[Row] | None
    """None for what is no content, such as a login wall."""
    links: list[Link]


def index_page(download: Download, document: Document | None, root: str, wants_links: bool) -> Converted:
    """A page that is no content has no Document, but its links may still lead to some."""
    links = _links_of(download, root) if wants_links else []
    if document is None:
        return Converted("", None, links)
    rows = None if document.obstacle else rows_of(document, download.url, with_menus=False)
    return Converted(shorten(printable(document.title or ""), 100), rows, links)


def _links_of(download: Download, root: str) -> list[Link]:
    content_type = download.headers.get("content-type")
    text = decode(download.body, content_type)
    is_html = sniff(download.body, content_type, download.url) is Format.HTML
    base, found = _html_links(text, download.url) if is_html else (download.url, markdown_links(text))
    hints: dict[str, str] = {}
    for link in found:
        hints.setdefault(link.url.partition("#")[0], link.hint)
    # Query strings make endless variants of one page.
    pages = ((page_at(root, target, base), hint) for target, hint in hints.items() if "?" not in target)
    return [Link(page, shorten(hint, 100)) for page, hint in pages if page]


def _html_links(html: str, url: str) -> tuple[str, list[Link]]:
    """The base URL and every link, since the menus that extraction drops are what leads to other pages."""
    page = turbohtml.parse(html, positions=False)
    links = [
        Link(link.attr("href") or link.attr("src") or "", link.text) for link in page.select("a[href], frame[src]")
    ]
    for refresh in page.select("meta[http-equiv=refresh i]"):
        links.append(Link((refresh.attr("content") or "").partition("=")[2].strip("'\" ")))
    return page.base_url(url), links
