"""Dialogs and menus that wait for a click. The sheet that hides them is seldom in the page, so their markup tells."""

from typing import NamedTuple

from turbohtml import Element

from webken.extract.html.finder import Finder
from webken.extract.html.styles import inline_style

OPTIONS = "data-webken-options"
"""Marks the options of a long `<select>`."""

_DIALOGS = "dialog, .modal, .uk-modal, [role=dialog], [role=alertdialog]"
_MENUS = f".dropdown-menu, .dropdown > .menu, [role=menu], [{OPTIONS}]"
_OPEN_WORDS = frozenset({"open", "opened", "show", "shown", "in", "active", "visible"})
# browsing/ writes both: the first on a rendered page, the second on all that the page does not show.
_RENDERED, _NOT_SHOWN = "[data-webken-rendered]", "[style='display:none']"


class Popups(NamedTuple):
    dialogs: set[Element]
    menus: set[Element]


def closed_popups(finder: Finder) -> Popups:
    is_rendered = finder.body.closest(_RENDERED) is not None
    popups = Popups(set(), set())
    for popup in finder.select(f"{_DIALOGS}, {_MENUS}"):
        is_closed = popup.closest(_NOT_SHOWN) is not None if is_rendered else _looks_closed(popup)
        if is_closed or popup.attr(OPTIONS) is not None:
            (popups.dialogs if popup.matches(_DIALOGS) else popups.menus).add(popup)
    return popups


def _looks_closed(popup: Element) -> bool:
    if popup.attr("aria-hidden") == "true":
        return True
    if popup.tag != "dialog":
        # A script adds most dialogs of this kind only when they open.
        is_only_role = popup.attr("role") in ("dialog", "alertdialog") and not popup.matches(".modal, .uk-modal")
        if is_only_role or popup.attr("aria-modal") == "true":
            return False
    # The state is often on the backdrop around a dialog, or on the holder of a menu and its button.
    return not any(_says_open(each) for each in (popup, popup.parent) if isinstance(each, Element))


def _says_open(element: Element) -> bool:
    if element.attr("open") is not None or element.attr("data-state") == "open":
        return True
    if element.tag == "body":
        return False
    states = (name.rpartition("-")[2] for name in (element.attr("class") or "").split())
    display = inline_style(element.attr("style") or "").get("display", "none")
    return not _OPEN_WORDS.isdisjoint(states) or display != "none"
