"""RSS and Atom: a section for each entry, with its link and its date as written."""

import re
from html import escape, unescape
from html.entities import html5
from typing import NamedTuple
from urllib.parse import urljoin
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import ErrorString

from webken.extract.data.markup import item, nested, one_line
from webken.extract.data.values import Malformed
from webken.extract.html import convert_html
from webken.model.result import DEFAULT_CHARS

_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_OTHER_VOCABULARIES = ("{http://search.yahoo.com/mrss", "{http://www.itunes.com/")
_ITUNES = "{http://www.itunes.com/dtds/podcast-1.0.dtd}"
_SLOPPY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(\w+;)?", re.DOTALL)
_MARKS = re.compile(r"([\\`*\[\]<]|(?<!\w)_)")
_DATES = ("pubDate", "published", "issued", "date", "updated", "modified")
_READ = {*_DATES, "title", "link", "guid", "id", "author", "creator", "category", "subject", "enclosure", "comments"}
_READ |= {"description", "summary", "encoded", "content"}
_OF_EPISODE = ("season", "episode", "duration")


class Feed(NamedTuple):
    markdown: str
    title: str
    entries: int
    unread: int
    """How many of the entries' fields are left out."""


def write_feed(text: str, url: str | None) -> Feed:
    """Raises Malformed."""
    root = _parse(text)
    channel = _child(root, "channel")
    channel = root if channel is None else channel
    base = _joined(url or "", root.get(_BASE, ""))
    entries = [each for holder in dict.fromkeys((channel, root)) for each in holder if _name(each) in ("item", "entry")]
    title = _title(channel) or "Feed"
    blocks = [f"# {_plain(title)}", _link(channel, base), _content(_child(channel, "description", "subtitle"), base)]
    sections = [_entry(entry, _joined(base, entry.get(_BASE, ""))) for entry in entries]
    if sum(map(len, sections)) > DEFAULT_CHARS:
        # A table, so that a query can compare its dates.
        rows = [f"| {_cell(_title(entry)) or 'Untitled'} | {_cell(_text(entry, *_DATES))} |" for entry in entries]
        blocks += ["## Titles and dates of the posts", "\n".join(["| Title | Date |", "| --- | --- |", *rows])]
    return Feed("\n\n".join(filter(None, blocks + sections)) + "\n", title, len(entries), sum(map(_unread, entries)))


def _unread(entry: Element) -> int:
    read = {*_children(entry, *_READ), *(entry.find(_ITUNES + name) for name in _OF_EPISODE)}
    return sum(bool(each.attrib or len(each) or (each.text or "").strip()) for each in entry if each not in read)


def _parse(text: str) -> Element:
    """Feeds often hold HTML's entities and bare ampersands. Expat bounds what declared entities grow to."""

    def mended(found: re.Match[str]) -> str:
        if found[0].startswith("<"):
            return found[0]
        return escape(html5[found[1]]) if found[1] in html5 else escape(found[0])

    try:
        return ElementTree.fromstring(_declared(_SLOPPY.sub(mended, text.lstrip())))
    except ElementTree.ParseError as error:
        line, column = error.position
        before = len(text) - len(text.lstrip()) + sum(len(each) + 1 for each in text.lstrip().split("\n")[: line - 1])
        raise Malformed(text, before + column, ErrorString(error.code) or "its syntax is wrong there") from None


def _declared(xml: str) -> str:
    """Feeds also use prefixes that they never declare."""
    prefixes = set(re.findall(r"<(\w{1,30}):\w", xml)) - set(re.findall(r"xmlns:(\w+)", xml)) - {"xml"}
    declarations = "".join(f' xmlns:{prefix}="{prefix}"' for prefix in sorted(prefixes))
    return re.sub(r"<(rss|feed)(?=[\s>])", lambda root: root[0] + declarations, xml, count=1) if prefixes else xml


def _entry(entry: Element, base: str) -> str:
    authors = [_text(each, "name") or one_line(each.text or "") for each in _children(entry, "creator", "author")]
    date, updated = _text(entry, *_DATES), _text(entry, "updated")
    facts = {
        "Date": date or "not stated",
        "Updated": "" if updated == date else updated,
        "Link": _link(entry, base),
        "Author": "; ".join(dict.fromkeys(filter(None, authors))),
        "Categories": ", ".join(
            each.get("term") or one_line(each.text or "") for each in entry if _name(each) in ("category", "subject")
        ),
        "Attached": ", ".join(
            _enclosure(each, base) for each in entry if "enclosure" in (_name(each), each.get("rel"))
        ),
        **{name.title(): one_line(entry.findtext(_ITUNES + name) or "") for name in _OF_EPISODE},
        "Comments": one_line(entry.findtext("comments") or ""),
    }
    summary = _content(_child(entry, "description", "summary"), base)
    body = _content(_child(entry, "encoded", "content"), base)
    if not (summary or body):
        summary = next(
            (_plain(each.text or "") for each in entry.iter() if _name(each) in ("description", "summary")), ""
        )
    # A summary is often the opening of the text.
    texts = [body] if re.sub(r"\W", "", summary)[:40] in re.sub(r"\W", "", body[:2000]) else [summary, body]
    lines = "\n".join(item(name, value) for name, value in facts.items() if value)
    return "\n\n".join(filter(None, [f"## {_plain(_title(entry)) or 'Untitled'}", lines, *texts]))


def _enclosure(element: Element, base: str) -> str:
    link, length = _joined(base, element.get("url") or element.get("href", "")), element.get("length", "")
    # A length of 0 stands for one that is not known.
    about = ", ".join(filter(None, (element.get("type"), f"{length} bytes" if length.strip("0 ") else "")))
    return f"{link} ({about})" if about else link


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _children(parent: Element, *names: str) -> list[Element]:
    """Those of the feed's own vocabulary, in the order of the names."""
    own = [each for each in parent if not each.tag.startswith(_OTHER_VOCABULARIES)]
    return [each for name in names for each in own if _name(each) == name]


def _child(parent: Element, *names: str) -> Element | None:
    return next(iter(_children(parent, *names)), None)


def _text(parent: Element, *names: str) -> str:
    return "" if (found := _child(parent, *names)) is None else one_line("".join(found.itertext()))


def _title(parent: Element) -> str:
    title, found = _text(parent, "title"), _child(parent, "title")
    if found is not None and found.get("type") == "html":
        title = re.sub(r"<[^<>]*>", "", title)
    return re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), title)


def _link(parent: Element, base: str) -> str:
    links = [each for each in parent if _name(each) == "link" and each.get("rel", "alternate") == "alternate"]
    link = next(filter(None, (each.get("href") or one_line(each.text or "") for each in links)), "")
    if not link and (name := _text(parent, "guid", "id")).startswith(("http://", "https://")):
        link = name
    return link and _joined(base, link)


def _joined(base: str, link: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return link


def _content(element: Element | None, base: str) -> str:
    if element is None:
        return ""
    html = element.text or ""
    if len(element):
        for each in element.iter():
            each.tag = _name(each)
        html = escape(html) + "".join(ElementTree.tostring(each, "unicode", method="html") for each in element)
    elif "Atom" in element.tag and "html" not in element.get("type", "text"):
        html = escape(html)
    if not re.search(r"[<&]", html):
        return nested(_plain("\n".join(map(str.strip, html.strip().splitlines()))), 2)
    return nested(convert_html(html, url=base or None, raw=True).markdown, 2)


def _cell(text: str) -> str:
    return _plain(text).replace("|", "\\|")


def _plain(text: str) -> str:
    return _MARKS.sub(r"\\\1", text)
