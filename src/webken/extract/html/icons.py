"""Icons that say something: a tick or a cross, the value of a cell, a badge such as "Deprecated".

Each element is changed in place, so that whatever hid it still does.
"""

import re
from collections import Counter
from functools import lru_cache
from itertools import islice

from turbohtml import Element, Text

from webken.extract.html.elements import holds_at_most, one_line, parent_element, words_in
from webken.extract.html.finder import Finder
from webken.extract.html.links import image_source, is_icon
from webken.extract.html.shapes import drawn_sign

_LIGATURE_CLASSES = ("material-icons", "material-symbols-outlined", "material-symbols-rounded")
_NAMING_CLASSES = ("sr-only", "visually-hidden", *_LIGATURE_CLASSES)
"""Classes of elements whose text is an icon's name."""
_LIGATURES = ", ".join(f".{name}" for name in _LIGATURE_CLASSES)
_ICONS = f"svg, i, img, [role=img], span:empty, {', '.join(f'.{name}' for name in _NAMING_CLASSES)}"
_TICKS = frozenset({"check", "checkmark", "tick", "yes", "done", "included", "supported"})
_CROSSES = frozenset({"xmark", "times", "cross", "no", "excluded", "unsupported"})
_SETS = "fa|bi|lucide|feather|octicon|glyphicon|icon|tabler|mdi|ri|ti|ph|bx|pi"
_CROSS_CLASS = re.compile(rf"\b(?:{_SETS})[-:](?:circle-)?(?:x|close)\b(?!-twitter)")
_IN_A_SET = re.compile(rf"(?<!\S)(?:{_SETS})-([\w-]+)")
_STYLE_OF_A_SET = re.compile(r"solid|regular|light|thin|brands|duotone|fw|xs|sm|md|lg|xl|\d+(?:x|px)?|tabler")
_ICON_FONT = re.compile(rf"icon|\b(?:{_SETS})-")
_SIGN_NAME = re.compile(
    r"(?:icon[-_])?(?:(?P<tick>check(?:mark)?|tick|yes|done)|cross|close|cancel|xmark|no)"
    r"(?:[-_](?:icon|circle|small|mark|green|red))*",
    re.IGNORECASE,
)
_SPACER = re.compile(r"^$|spacer|blank|clear|pixel|trans", re.IGNORECASE)
_LOOKS = ("class", "style", "fill", "stroke", "color", "d", "points", "r", "src", "href", "xlink:href")
_NOT_IN_A_ROW = "a, button, summary, label, [role=button], td, pre, nav"
_OPENS_AN_ITEM = "li > *, li > :is(span, div):first-child > :only-child"
VERDICT = re.compile(r"yes|no|(?:not |un)?(?:included|supported|available)|[✓✔✗✘✕]", re.IGNORECASE)
_LONGEST_ICON_NAME = 40
_LONGEST_SET_NAME = 28
_MOST_WRAPPERS = 4
_MOST_TEXTS_IN_A_ROW = 12


def name_icons(finder: Finder) -> list[Element]:
    """Returns the ticks and crosses outside tables."""
    body = finder.body
    for table in body.select("table:not(table table)") if "table" in finder.tags else ():
        _name_in_table(table)
    for badge in finder.select("abbr.icon[title]"):
        _show(badge, f"({(badge.attr('title') or '').rstrip('.')})")
    signs = _signs_in_rows(finder)
    for icon, sign in signs.items():
        _show(icon, sign)
    return list(signs)


def _signs_in_rows(finder: Finder) -> dict[Element, str]:
    """Those that open the items of a list, and those that have others near them. One alone closes a box."""
    body = finder.body
    icons = [*finder.tagged("svg", "i"), *body.select("li > :is(span:empty, img)"), *finder.select(_LIGATURES)]
    # Names are quicker to read than places, and places than shapes.
    icons = [icon for icon in icons if (icon.tag == "svg" or _named_sign(icon)) and not icon.closest(_NOT_IN_A_ROW)]
    signs = {icon: sign for icon in icons if (sign := _sign_of(icon))}
    holders = {icon: list(islice(icon.ancestors, _MOST_WRAPPERS)) for icon in signs}
    held = Counter(holder for each in holders.values() for holder in each if holder != body)
    rows = {}
    for icon, sign in signs.items():
        near = max(held[holder] for holder in holders[icon])
        # Scissors look like a cross too, so a drawing needs more company than an icon that is named.
        if near > 2 or ((near > 1 or icon.matches(_OPENS_AN_ITEM)) and _named_sign(icon)):
            rows[icon] = sign
    return rows


def join_signs(signs: list[Element]) -> None:
    """A sign in a box of its own would be a paragraph between two features, and could be read with either."""
    are_alike = len({sign.text for sign in signs}) == 1
    for sign in signs:
        for holder in islice(sign.ancestors, _MOST_WRAPPERS):
            texts = (node for node in holder.descendants if isinstance(node, Text) and node.data.strip())
            row = list(islice(texts, _MOST_TEXTS_IN_A_ROW))
            if len(row) > 1:
                # With other signs beside it, it is a cell of a grid.
                if row[0].parent == sign and not any(VERDICT.fullmatch(text.data.strip()) for text in row[1:]):
                    _put_before(sign, row[1], is_ornament=are_alike)
                break


def _put_before(sign: Element, text: Text, *, is_ornament: bool) -> None:
    holder = parent_element(text)
    if is_ornament and holder and holder.closest("h1, h2, h3, h4, h5, h6"):
        sign.extract()
    else:
        ((holder and holder.closest("pre, code, a")) or text).insert_before(sign)


def _name_in_table(table: Element) -> None:
    cells: dict[Element | None, list[Element]] = {}
    for icon in table.select(_ICONS):
        cells.setdefault(icon.closest("td"), []).append(icon)
    unnamed = [icon for cell, icons in cells.items() if cell for icon in _name_in_cell(cell, icons)]
    for cell in table.select("td[class]:empty, td[aria-label]:empty"):
        cell.text = _label_of(cell)[:_LONGEST_ICON_NAME] or _sign_of(cell)
    _tell_apart(unnamed)


def _name_in_cell(cell: Element, icons: list[Element]) -> list[Element]:
    """An icon that fills a cell is that cell's value. Beside other text, only a tick or a cross counts.

    Returns the icons that fill it and say nothing in words.
    """
    text = cell.text.strip() if holds_at_most(cell, _LONGEST_ICON_NAME) else None
    for icon in icons:
        if icon.tag == "img":
            name = "" if icon.closest("a, button") else _sign_of(icon)
        elif icon.text.strip() != text:
            name = "" if icon.closest("a, button") or (icon.tag != "svg" and icon.text) else _sign_of(icon)
        elif text:
            name = text if icon.tag == "svg" or any(map(icon.has_class, _NAMING_CLASSES)) else ""
        else:
            name = _label_of(icon) or _sign_of(icon) or _label_around(icon)
        _show(icon, name)
    if text != "" or not holds_at_most(cell, 0) or cell.select_one("a, button, input"):
        return []
    return [icon for icon in icons if _is_drawn(icon)]


def _is_drawn(icon: Element) -> bool:
    """A larger picture, or one with a description, is written as it is."""
    if icon.tag == "img":
        return is_icon(icon) and not icon.attr("alt") and not _SPACER.search(_stated_name(icon))
    return icon.tag == "svg" or bool(_ICON_FONT.search(icon.attr("class") or ""))


def _tell_apart(icons: list[Element]) -> None:
    """By the names that their markup has, and by numbers where it has none, or one for icons that look different."""
    looks = {icon: (_name_of(icon), _look_of(icon)) for icon in icons}
    numbers: dict[str, dict[str, int]] = {}
    for name, look in looks.values():
        of_name = numbers.setdefault(name, {})
        of_name.setdefault(look, len(of_name) + 1)
    for icon, (name, look) in looks.items():
        number = numbers[name][look] if not name or len(numbers[name]) > 1 else ""
        _show(icon, f"({one_line(f'icon {name} {number}')})")


def _look_of(icon: Element) -> str:
    """Its shapes and colours. A wrapper often gives the colour."""
    wrapper = parent_element(icon)
    parts = [icon, *icon.iter_elements(), *([wrapper] if wrapper and wrapper.tag != "td" else [])]
    return repr([[part.attr(name) for name in _LOOKS] for part in parts])


def _name_of(icon: Element) -> str:
    """What an icon set calls it: "lock" for the class `fa-lock`, or for a drawing that uses `#icon-lock`."""
    if stated := _stated_name(icon):
        return stated.rpartition("#")[2].rpartition(":")[2].removeprefix("icon-")[:_LONGEST_SET_NAME]
    names = (name for name in _IN_A_SET.findall(icon.attr("class") or "") if not _STYLE_OF_A_SET.fullmatch(name))
    return next(names, "")[:_LONGEST_SET_NAME]


def _stated_name(icon: Element) -> str:
    if icon.tag == "img":
        return image_source(icon).partition("?")[0].rpartition("/")[2].rpartition(".")[0]
    used = next(icon.iter_elements("use"), None)
    return icon.attr("data-icon") or (used and (used.attr("href") or used.attr("xlink:href"))) or ""


def _label_of(icon: Element) -> str:
    return one_line(icon.attr("aria-label") or icon.attr("title") or "")


def _label_around(icon: Element) -> str:
    holder = icon.closest("td, [aria-label], [title]")
    return _label_of(holder) if holder and not icon.closest("a, button") else ""


def _sign_of(icon: Element) -> str:
    return _named_sign(icon) or (drawn_sign(icon) if icon.tag == "svg" else "")


def _named_sign(icon: Element) -> str:
    if icon.tag == "img":
        return _sign_called(_stated_name(icon)) if not icon.attr("alt") else ""
    is_drawing = icon.tag == "svg"
    if not is_drawing and not holds_at_most(icon, 0):
        return _sign_called(icon.text.strip()) if any(map(icon.has_class, _LIGATURE_CLASSES)) else ""
    label = _label_of(icon) or (icon.text.strip() if is_drawing else "")
    if VERDICT.fullmatch(label):
        return label
    if not is_drawing:
        return _sign_named(f"{icon.attr('class') or ''} {icon.attr('data-icon') or ''}")
    return _sign_named(f"{icon.attr('class') or ''} {_stated_name(icon).rpartition('/')[2]}")


def _sign_called(name: str) -> str:
    """A file's or a ligature's name must say nothing else: "red-cross-helpers.jpg" is a photograph."""
    called = _SIGN_NAME.fullmatch(name)
    return "" if called is None else "✓" if called["tick"] else "✗"


@lru_cache(maxsize=1024)
def _sign_named(classes: str) -> str:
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
