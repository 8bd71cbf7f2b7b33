"""What a page embeds: frames and players leave a link, and a drawing leaves its labels.

Each element is changed in place, so that whatever hid it still does.
"""

import re

import turbohtml
from turbohtml import Document, Element, Text

from webken.extract.html.elements import names, one_line, spaced_text
from webken.extract.html.finder import Finder
from webken.extract.html.sheets import Sheets

EMBEDDED = "data-embedded"
"""Marks the paragraph that stands for a frame."""

_KINDS = {"frame": "Frame", "iframe": "Frame", "object": "Frame", "embed": "Frame", "video": "Video", "audio": "Audio"}
_NOT_CONTENT = re.compile(
    r"^(?:about|javascript|data|blob):|doubleclick\.|googlesyndication\.|googletagmanager\.|adsystem\.|/ads?/|captcha"
    r"|facebook\.com/(?:v[\d.]+/)?plugins/(?:like|share|page)|twitter\.com/widgets/|disqus\.com|/ghbtns\.|/likes/"
)
_ADVERTISEMENT = re.compile(r"(?<![a-z])(?:ads?|advert\w*|sponsored)(?![a-z])", re.IGNORECASE)
_LARGEST_TRACKER = 5
_LONGEST_TITLE = 100
_FEWEST_LABELS = 2


def open_frames(page: Document, body: Element) -> None:
    """A frame that carries its own HTML is read in place."""
    for frame in page.select("iframe[srcdoc], frame"):
        if frame.tag == "frame":
            body.append(frame)
        elif not _is_tracker(frame):
            frame.tag = "div"
            frame.set_inner_html(_without_sheets(frame.attr("srcdoc") or ""))


def _without_sheets(html: str) -> str:
    """A frame's style sheets hold for it alone."""
    page = turbohtml.parse(html, positions=False)
    body = page.select_one("body") or Element("body")
    for element in Sheets(page, Finder(page, body)).hidden:
        element.attrs["hidden"] = ""
    return body.remove("style").inner_html


def link_embedded(finder: Finder) -> None:
    for element in finder.tagged(*_KINDS):
        source = _source_of(element)
        is_backdrop = element.tag == "video" and element.attr("controls") is None
        if not source or is_backdrop or _is_tracker(element) or _NOT_CONTENT.search(source):
            continue
        title = one_line(element.attr("title") or element.attr("aria-label") or "")[:_LONGEST_TITLE]
        if _ADVERTISEMENT.search(f"{title} {names(element)}"):
            continue
        label = f"{_KINDS[element.tag]}: {title}" if title else _KINDS[element.tag]
        element.tag, element.text = "p", ""
        element.attrs[EMBEDDED] = ""
        element.append(Element("a", {"href": source}, [Text(label)]))


def _source_of(element: Element) -> str | None:
    source = element.select_one("source") or element
    return element.attr("data-src") or element.attr("src") or element.attr("data") or source.attr("src")


def _is_tracker(frame: Element) -> bool:
    sizes = [(frame.attr(side) or "").removesuffix("px") for side in ("width", "height")]
    is_tiny = any(size.isdecimal() and int(size[:6]) <= _LARGEST_TRACKER for size in sizes)
    return is_tiny or frame.closest("noscript") is not None


def label_drawings(finder: Finder) -> None:
    """The words in a diagram or a chart. One label alone is a logo's."""
    drawings: dict[Element | None, list[str]] = {}
    for label in finder.tagged("text", "foreignObject"):
        if (text := spaced_text(label)) and not label.closest("defs, symbol, switch > text"):
            drawings.setdefault(label.closest("svg"), []).append(text)
    for drawing, labels in drawings.items():
        if drawing and len(labels) >= _FEWEST_LABELS:
            drawing.tag = "p"
            drawing.text = f"Drawing: {'; '.join(labels)}"
