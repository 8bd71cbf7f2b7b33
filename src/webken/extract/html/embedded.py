"""Content that sits in elements which are otherwise no text: icons in tables, code editors and frames."""

from turbohtml import Document, Element, Text

from webken.extract.html.elements import holds_at_most, one_line

_ICONS = "td :is(svg, i, [role=img], .sr-only, .visually-hidden, .material-icons, .material-symbols-outlined)"
_LONGEST_ICON_NAME = 40
_MOST_FRAMES = 10


def name_icons_in_cells(body: Element) -> None:
    """A tick or a cross that fills a cell is that cell's value."""
    for icon in body.select(_ICONS) if next(body.iter_elements("td"), None) else ():
        cell = icon.closest("td")
        if cell and holds_at_most(cell, _LONGEST_ICON_NAME) and cell.text.strip() == (own := icon.text.strip()):
            name = one_line(icon.attr("aria-label") or icon.attr("title") or own)
            is_emphasis = icon.tag == "i" and not icon.attr("class")
            if 0 < len(name) <= _LONGEST_ICON_NAME and not is_emphasis:
                icon.replace_with(Text(name))


def plain_editors(body: Element) -> None:
    """An example that can be run is often in a text area."""
    for area in list(body.iter_elements("textarea")):
        if "code" in (area.attr("class") or "").lower():
            area.tag = "pre"


def links_to_frames(page: Document) -> list[Element]:
    frames = [frame for frame in page.iter_elements(("frame", "iframe")) if frame.attr("src")]
    shown = [frame for frame in frames[:_MOST_FRAMES] if not frame.closest("noscript, [hidden], [style*=none]")]
    links = [Element("a", {"href": frame.attr("src") or ""}, [Text(frame.attr("title") or "Frame")]) for frame in shown]
    return [Element("p", {}, [link]) for link in links]
