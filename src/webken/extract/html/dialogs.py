"""Dialogs that wait for a click. The style sheet that hides them is seldom in the page, so their markup has to tell."""

from turbohtml import Element

from webken.extract.html.blocks import Blocks
from webken.extract.html.styles import inline_style

_DIALOGS = "dialog, .modal, .uk-modal, [role=dialog][aria-hidden=true], [role=alertdialog][aria-hidden=true]"
_OPEN_WORDS = frozenset({"open", "opened", "show", "shown", "in", "active", "visible"})


def closed_dialogs(page: Blocks) -> list[int]:
    """Their indexes among the page's elements."""
    closed = {dialog for dialog in page.elements[0].select(_DIALOGS) if _is_closed(dialog)}
    if not closed:
        return []
    return [index for index, element in enumerate(page.elements) if element in closed]


def _is_closed(dialog: Element) -> bool:
    if dialog.attr("aria-hidden") == "true":
        return True
    if dialog.tag != "dialog" and dialog.attr("aria-modal") == "true":
        return False
    # The state is often on the backdrop around the dialog.
    return not any(_says_open(each) for each in (dialog, dialog.parent) if isinstance(each, Element))


def _says_open(element: Element) -> bool:
    if element.attr("open") is not None or element.attr("data-state") == "open":
        return True
    if element.tag == "body":
        return False
    states = (name.rpartition("-")[2] for name in (element.attr("class") or "").split())
    return not _OPEN_WORDS.isdisjoint(states) or "display" in inline_style(element.attr("style") or "")
