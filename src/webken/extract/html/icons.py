"""Icons that say something: a tick or a cross, the value of a cell, a badge such as "Deprecated".

Each element is changed in place, so that whatever hid it still does.
"""

import re

from turbohtml import Element

from webken.extract.html.elements import holds_at_most, one_line, words_in
from webken.extract.html.finder import Finder

_NAMING_CLASSES = ("sr-only", "visually-hidden", "material-icons", "material-symbols-outlined")
"""Classes of elements whose text is an icon's name."""
_ICONS = f"svg, i, [role=img], span:empty, {', '.join(f'.{name}' for name in _NAMING_CLASSES)}"
_TICKS = frozenset({"check", "checkmark", "tick", "yes", "done", "included", "supported"})
_CROSSES = frozenset({"xmark", "times", "cross", "no", "excluded", "unsupported"})
_CROSS_CLASS = re.compile(r"\b(?:fa|bi|lucide|feather|octicon|icon|tabler)-(?:circle-)?(?:x|close)\b")
VERDICT = re.compile(r"yes|no|(?:not |un)?(?:included|supported|available)|[✓✔✗✘✕]", re.IGNORECASE)
_LONGEST_ICON_NAME = 40


def name_icons(finder: Finder) -> None:
    body = finder.body
    for table in body.select("table:not(table table)") if "table" in finder.tags else ():
        cells: dict[Element | None, list[Element]] = {}
        for icon in table.select(_ICONS):
            cells.setdefault(icon.closest("td"), []).append(icon)
        for cell, icons in cells.items():
            if cell:
                _name_in_cell(cell, icons)
        for cell in table.select("td[class]:empty, td[aria-label]:empty"):
            cell.text = _label_of(cell)[:_LONGEST_ICON_NAME] or _sign_of(cell)
    for icon in body.select("li > :is(svg, i, span:empty), li > :is(span, div):first-child > :is(svg, i):only-child"):
        if not (icon.tag == "i" and icon.text.strip()) and (sign := _sign_of(icon)):
            _show(icon, sign)
    for badge in finder.select("abbr.icon[title]"):
        _show(badge, f"({(badge.attr('title') or '').rstrip('.')})")


def _name_in_cell(cell: Element, icons: list[Element]) -> None:
    """An icon that fills a cell is that cell's value. Beside other text, only a tick or a cross counts."""
    text = cell.text.strip() if holds_at_most(cell, _LONGEST_ICON_NAME) else None
    for icon in icons:
        if icon.text.strip() != text:
            name = "" if icon.closest("a, button") or (icon.tag != "svg" and icon.text) else _sign_of(icon)
        elif text:
            name = text if icon.tag == "svg" or any(map(icon.has_class, _NAMING_CLASSES)) else ""
        else:
            name = _label_of(icon) or _sign_of(icon)
        _show(icon, name)


def _label_of(icon: Element) -> str:
    return one_line(icon.attr("aria-label") or icon.attr("title") or "")


def _sign_of(icon: Element) -> str:
    label = _label_of(icon) or (icon.text.strip() if icon.tag == "svg" else "")
    if VERDICT.fullmatch(label):
        return label
    classes = f"{icon.attr('class') or ''} {icon.attr('data-icon') or ''}"
    words = words_in(classes)
    # In a class such as "no-wrap", "no" is no answer.
    if _CROSS_CLASS.search(classes) or (not _CROSSES.isdisjoint(words) and "no-" not in classes):
        return "✗"
    return "" if _TICKS.isdisjoint(words) else "✓"


def _show(icon: Element, name: str) -> None:
    if 0 < len(name) <= _LONGEST_ICON_NAME:
        for word in _NAMING_CLASSES:
            icon.remove_class(word)
        icon.tag = "span"
        icon.text = f" {name} "
