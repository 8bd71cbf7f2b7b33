"""Places in the text that a script has yet to fill: a spinner for an example, a fold that is empty until a click."""

import re

from turbohtml import Element

from webken.extract.html.elements import HEADINGS, holds_at_most, parent_element, previous_element
from webken.extract.html.finder import Finder

_MAY_WAIT = "[class*=spin i], [class*=skeleton i], .animate-pulse"
_WAITS = re.compile(r"(?<![a-z])(?:spin|spinner|skeleton|animate-pulse)(?![a-z])", re.IGNORECASE)
_NOT_SHOWN = "[hidden], .hidden, .d-none, [style*=none], a, button, form"
_PICTURES = "img, picture, iframe, video, canvas"
_MOST_WRAPPERS = 4


class Unfilled:
    """Made before the page is tidied, and asked once only its main content is left."""

    def __init__(self, finder: Finder) -> None:
        self._body = finder.body
        spinners = [each for each in finder.select(_MAY_WAIT) if _WAITS.search(each.attr("class") or "")]
        self._lines_before_spinners = {line for spinner in spinners if (line := _line_before(spinner))}
        controls = [each for each in finder.tagged("button") if each.attr("aria-expanded") == "false"]
        self._folds = [control for control in controls if _opens_nothing(control)]

    def is_loading(self) -> bool:
        return any(map(self._is_kept, self._lines_before_spinners))

    def empty_folds(self) -> int:
        return sum(map(self._is_kept, self._folds))

    def _is_kept(self, element: Element) -> bool:
        return self._body in element.ancestors and not holds_at_most(element, 0)


def _line_before(spinner: Element) -> Element | None:
    """The paragraph or heading that a spinner follows, where it stands for a part of the text."""
    box = spinner
    for _ in range(_MOST_WRAPPERS):
        if (parent := parent_element(box)) and holds_at_most(parent, 0):
            box = parent
    if not holds_at_most(box, 0) or box.select_one(_PICTURES) or spinner.closest(_NOT_SHOWN):
        return None
    before = previous_element(box)
    return before if before and (before.tag == "p" or before.tag in HEADINGS) else None


def _opens_nothing(control: Element) -> bool:
    """Whether this is an accordion's title, with an empty panel after it or none."""
    title = parent_element(control)
    if title is None or control.attr("aria-haspopup") or control.attr("role"):
        return False
    if title.tag in HEADINGS:
        item = parent_element(title)
    elif control.attr("data-state") == "closed" and control.attr("aria-controls"):
        item = title
    else:
        return False
    if item is None or item.select_one(_PICTURES) or not holds_at_most(item, len(control.text)):
        return False
    # Otherwise the item may be only the title's wrapper, and the panel stand after it.
    name = control.attr("aria-controls")
    has_panel = bool(name) and any(part.attr("id") == name for part in item.iter_elements())
    return has_panel or item.attr("data-state") == "closed" or item.attr("data-closed") is not None
