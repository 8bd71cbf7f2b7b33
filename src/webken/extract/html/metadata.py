"""What a page states about itself."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from turbohtml import Document, Element

from webken.extract.html.elements import holds_at_most, one_line, spaced_text
from webken.extract.html.links import resolve
from webken.model.text import printable, shorten

_LONGEST_VALUE = 300
_LONGEST_NAME = 100
_LONGEST_LINKED_DATA = 100_000
_AUTHOR_KEYS = ("author", "article:author", "citation_author", "dc.creator", "dcterms.creator", "parsely-author")
_DATE_KEYS = (
    "article:published_time",
    "datepublished",
    "citation_publication_date",
    "citation_date",
    "dc.date",
    "dcterms.created",
    "dcterms.date",
    "date",
    "pubdate",
)
_DATE = re.compile(r"((?:19|20)\d\d)[-/.]?(0[1-9]|1[0-2])[-/.]?(0[1-9]|[12]\d|3[01])")
_NOT_A_NAME = re.compile(r"^https?:|^/|\{\{|^\W*$|^(?:null|undefined|none)$", re.IGNORECASE)
_SITE_SEPARATOR = re.compile(r" (?:[|–—·•»-]|::) ")
_REFRESH = re.compile(r"""[01](?:\.\d*)?\s*[;,]\s*+(?:url\s*=\s*+)?['"]?([^'"]+)['"]?""", re.IGNORECASE)
_THREAD_ADDRESS = re.compile(
    r"/(?:issues?|pulls?|merge_requests|discussions?|questions|tickets?|bugs?)/\d|/t/[^/]+/\d|/threads?/|/comments/"
    r"|/topic/\d|viewtopic|showthread|show_bug|/item\?id=|[/.]forums?[/.]"
)
_THREAD_TITLE = re.compile(
    r"(?:issue|pull request|merge request|discussion|bug|ticket) [#!]?\d+\b|\([#!]\d+\)", re.IGNORECASE
)
_THREAD_TYPES = ('"DiscussionForumPosting"', '"QAPage"')
_URL_PARTS = re.compile(r"\w+://(?:www\.)?([^/?#]*)([^?#]*)")


class Metadata(NamedTuple):
    titles: list[str]
    """The `<title>` first, then those written for link previews."""
    description: str
    author: str | None
    date: str | None
    base: str | None
    """The URL that links are relative to."""
    canonical: str | None
    """The address that it gives as its own."""
    markdown_alternate: str | None
    refresh: str | None
    """Where the page sends its reader at once. A page that waits longer is meant to be read."""
    host: str
    hints: str
    """Words on what kind of page this is: its Open Graph type and the first steps of its path."""
    is_thread: bool
    """Whether its address, title or markup says that it is an issue, a question or a forum's topic."""

    def title(self, heading: str | None) -> str | None:
        """The page's heading where a stated title bears it out, since that has no site name attached."""
        if heading and (not self.titles or any(heading.lower() in title.lower() for title in self.titles)):
            is_site_name = bool(self.titles) and _SITE_SEPARATOR.split(self.titles[0])[1:][-1:] == [heading]
            if not is_site_name:
                return _clean(heading)
        return self.titles[0] if self.titles else None


def read_metadata(page: Document, url: str | None) -> Metadata:
    stated: dict[str, str] = {}
    people: dict[str, list[str]] = {key: [] for key in _AUTHOR_KEYS}
    linked_data: list[str] = []
    for element in page.iter_elements(("meta", "title", "base", "link", "script")):
        tag, attribute = element.tag, element.attr
        if tag == "meta":
            content = attribute("content") or ""
            if (key := attribute("property") or attribute("name") or attribute("itemprop")) and content:
                stated.setdefault(key := key.lower(), content)
                if key in people:
                    people[key].append(content)
            elif (attribute("http-equiv") or "").lower() == "refresh" and not element.closest("noscript"):
                stated.setdefault("<refresh>", content)
        elif tag == "title":
            if not element.closest("svg"):
                stated.setdefault("<title>", element.text)
        elif tag == "script":
            if attribute("type") == "application/ld+json":
                linked_data.append(element.text)
        elif (tag == "base" or _is_markdown_alternate(element)) and (href := attribute("href")):
            stated.setdefault(f"<{tag}>", href)

    base = resolve(stated.get("<base>", ""), url) or url
    works = list(_works(linked_data))
    authors = [*(_names(work.get("author")) for work in works), *map(_joined, people.values())]
    dates = [*(str(work.get("datePublished")) for work in works), *map(stated.get, _DATE_KEYS)]
    refresh = _REFRESH.fullmatch(stated.get("<refresh>", "").strip())
    target = (refresh and resolve(refresh[1], base)) or ""
    is_elsewhere = target.startswith("http") and target.partition("#")[0] != (url or "").partition("#")[0]
    address = _URL_PARTS.match(url or "")
    folders = " ".join(address[2].strip("/").split("/")[:-1][:2]) or "top" if address else ""
    return Metadata(
        titles=[title for key in ("<title>", "og:title", "twitter:title") if (title := _clean(stated.get(key, "")))],
        description=one_line(stated.get("description") or stated.get("og:description") or ""),
        author=next(filter(None, map(_as_name, authors)), None) or _byline(page),
        date=next(filter(None, map(_as_date, dates)), None) or _dateline(page),
        base=base,
        canonical=stated.get("og:url"),
        markdown_alternate=resolve(stated["<link>"], base) if "<link>" in stated else None,
        refresh=target if is_elsewhere else None,
        host=address[1] if address else "",
        hints=f"{stated.get('og:type', '')} {folders}",
        is_thread=bool(
            _THREAD_ADDRESS.search(f"{url} {stated.get('og:url')}")
            or _THREAD_TITLE.search(stated.get("<title>", "")[:_LONGEST_VALUE])
            or any(kind in script for script in linked_data for kind in _THREAD_TYPES)
            or page.select_one("[itemtype$='/QAPage'], [itemtype$='/DiscussionForumPosting']")
        ),
    )


def _is_markdown_alternate(link: Element) -> bool:
    is_markdown = (link.attr("type") or "").lower().startswith(("text/markdown", "text/x-markdown"))
    return is_markdown and "alternate" in (link.attr("rel") or "").lower()


def _clean(text: str) -> str:
    return shorten(printable(text), _LONGEST_VALUE)


def _works(scripts: list[str]) -> Iterator[dict[str, Any]]:
    """The JSON-LD objects that describe the page itself, with authors given by reference filled in."""
    for script in scripts:
        if len(script) > _LONGEST_LINKED_DATA or '"datePublished"' not in script:
            continue
        try:
            data = json.loads(script, strict=False)
        except (ValueError, RecursionError):
            continue
        graph = data.get("@graph", data) if isinstance(data, dict) else data
        things = [thing for thing in (graph if isinstance(graph, list) else [graph]) if isinstance(thing, dict)]
        by_id = {str(thing["@id"]): thing for thing in things if "@id" in thing}
        for thing in things:
            if "datePublished" in thing and thing.get("@type") not in ("Review", "Comment"):
                author = thing.get("author")
                yield {**thing, "author": by_id.get(str(author.get("@id")), author) if type(author) is dict else author}


def _names(author: object) -> str:
    people = author if isinstance(author, list) else [author]
    names = [person.get("name") if isinstance(person, dict) else person for person in people]
    return ", ".join(name for name in names if isinstance(name, str))


def _joined(stated: list[str]) -> str:
    """Each author has a tag, and may be written "Lovelace, A."."""
    return "; ".join(dict.fromkeys(filter(None, map(_as_name, stated))))


def _as_name(text: str | None) -> str | None:
    name = text and _clean(text)
    return name if name and not _NOT_A_NAME.search(name) else None


def _as_date(text: str | None) -> str | None:
    found = _DATE.match((text or "").strip())
    return "-".join(found.groups()) if found else None


def _byline(page: Document) -> str | None:
    element = page.select_one("[rel=author], [itemprop=author], .author-name")
    element = element and (element.select_one("[itemprop=name]") or element)
    return _as_name(spaced_text(element)) if element and holds_at_most(element, _LONGEST_NAME) else None


def _dateline(page: Document) -> str | None:
    times = page.iter_elements("time")
    element = next((time for time in times if time.closest("article, main") and not time.closest("aside, li")), None)
    return _as_date(element.attr("datetime") or element.text) if element else None
