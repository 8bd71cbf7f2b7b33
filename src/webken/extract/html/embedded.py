"""Content that sits in elements which are otherwise no text: icons, code editors and frames.

Each element is changed in place, so that whatever hid it still does.
"""

import re

from turbohtml import Document, Element, Text

from webken.extract.html.elements import holds_at_most, one_line

_NAMING_CLASSES = ("sr-only", "visually-hidden", "material-icons", "material-symbols-outlined")
"""Classes of elements whose text is an icon's name."""
_ICONS = f"td :is(svg, i, [role=img], {', '.join(f'.{name}' for name in _NAMING_CLASSES)})"
_TICK_OR_CROSS = re.compile(r"\b(?:fa|bi|lucide|feather|octicon|icon)-(?:circle-)?(?:(check)|x|xmark|times)\b")
_LONGEST_ICON_NAME = 40
_MOST_FRAMES = 10


def name_icons(body: Element) -> None:
    """An icon that fills a cell is that cell's value, and a badge such as "Deprecated" is part of its entry."""
    cells: dict[Element, list[Element]] = {}
    for icon in body.select(_ICONS) if next(body.iter_elements("td"), None) else ():
        cells.setdefault(icon.closest("td") or body, []).append(icon)
    for cell, icons in cells.items():
        text = cell.text.strip() if holds_at_most(cell, _LONGEST_ICON_NAME) else None
        for icon in icons:
            if text is not None and icon.text.strip() == text:
                _show(icon, _name_of(icon, text))
    for badge in body.select("abbr.icon[title]"):
        _show(badge, f" ({(badge.attr('title') or '').rstrip('.')})")


def _name_of(icon: Element, text: str) -> str:
    if text:
        return text if icon.tag == "svg" or any(map(icon.has_class, _NAMING_CLASSES)) else ""
    if label := one_line(icon.attr("aria-label") or icon.attr("title") or ""):
        return label
    if sign := _TICK_OR_CROSS.search(icon.attr("class") or ""):
        return "✓" if sign[1] else "✗"
    return ""


def _show(icon: Element, name: str) -> None:
    if 0 < len(name) <= _LONGEST_ICON_NAME:
        attributes = {key: value for key in ("style", "hidden") if (value := icon.attr(key)) is not None}
        attributes["class"] = " ".join(
            word for word in (icon.attr("class") or "").split() if word not in _NAMING_CLASSES
        )
        icon.replace_with(Element("span", attributes, [Text(name)]))


def plain_editors(body: Element) -> None:
    """An example that can be run is often in a text area."""
    for area in list(body.iter_elements("textarea")):
        if "code" in (area.attr("class") or "").lower():
            area.tag = "pre"


def link_frames(page: Document, body: Element) -> list[Element]:
    """Returns the paragraphs that now stand for the frames."""
    frames = [frame for frame in page.iter_elements(("frame", "iframe")) if frame.attr("src")][:_MOST_FRAMES]
    shown = [frame for frame in frames if frame.attr("width") not in ("0", "1") and not frame.closest("noscript")]
    for frame in shown:
        if frame.tag == "frame":
            body.append(frame)
        frame.tag, frame.text = "p", ""
        frame.append(Element("a", {"href": frame.attr("src") or ""}, [Text("Frame")]))
    return shown
