"""What a worker makes of one downloaded page: its index rows and its links."""

from typing import NamedTuple

import turbohtml

from webken.extract import convert
from webken.extract.decoding import decode
from webken.extract.sniffing import Format, sniff
from webken.libraries.site.listings import markdown_links
from webken.libraries.site.scope import Link, page_at
from webken.model.text import printable, shorten
from webken.store.pieces import Row, rows_of


class Converted(NamedTuple):
    title: str
    rows: list[Row] | None
    """None for what is no content, such as a login wall."""
    links: list[Link]


def convert_page(body: bytes, content_type: str | None, url: str, root: str, wants_links: bool) -> Converted:
    if sniff(body, content_type, url) not in (Format.HTML, Format.MARKDOWN, Format.TEXT):
        return Converted("", None, [])
    document = convert(body, url=url, content_type=content_type)
    links: dict[str, Link] = {}
    if wants_links:
        base, found = (
            _html_links(decode(body, content_type), url)
            if document.kind == "html"
            else (url, markdown_links(document.markdown))
        )
        for target, hint in dict(reversed([(link.url.partition("#")[0], link.hint) for link in found])).items():
            # Query strings make endless variants of one page.
            if "?" not in target and (page := page_at(root, target, base)):
                links[page] = Link(page, shorten(hint, 100))
    title = shorten(printable(document.title or ""), 100)
    return Converted(title, rows_of(document, url) if not document.obstacle else None, list(reversed(links.values())))


def _html_links(html: str, url: str) -> tuple[str, list[Link]]:
    """The base URL and every link, since the menus that extraction drops are what leads to other pages."""
    page = turbohtml.parse(html, positions=False)
    links = [
        Link(link.attr("href") or link.attr("src") or "", link.text) for link in page.select("a[href], frame[src]")
    ]
    for refresh in page.select("meta[http-equiv=refresh i]"):
        links.append(Link((refresh.attr("content") or "").partition("=")[2].strip("'\" ")))
    return page.base_url(url), links
