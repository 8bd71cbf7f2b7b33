"""Tell a tab or a collapsed section, which a click opens, from text that nothing on the page can show."""

import re
from functools import cached_property

from turbohtml import Element

from webken.extract.html.elements import (
    child_elements,
    has_few_children,
    holds_at_most,
    name_words,
    parent_element,
    previous_element,
)

_FOLD_WORD = re.compile(
    r"tab(?:s|bed|bertab|content|item|pane|panel|body)?|panes?|collaps(?:e|ed|ible|able)|accordions?|faqs?|answer"
    r"|toggle[dr]?|toggleable|expand(?:able|er|ed)?|spoiler|slide[rs]?|slideshow|carousel|(?:read|show)?more|footnotes?"
    r"|disclosure|fold(?:ed|able)?|switcher|codegroup|fade|fadein|animated?|animation|reveal|dropdown|submenu"
)
_OPENS = re.compile(
    r"\b(?:show|more|expand|reveal|toggle|details?|answer|solution|spoiler|hint|mehr|anzeigen|afficher|mostrar|más)\b"
    r"|[?？+▸▶▼▾]\s*$|更多|展开|もっと"
)
_FOLD_ATTRIBUTES = (
    "aria-labelledby",
    "data-state",
    "x-show",
    "v-show",
    "data-tab",
    "data-w-id",
    "data-aos",
    "data-lang",
)
_CONTROL_ATTRIBUTES = ("aria-expanded", "data-toggle", "data-bs-toggle")
_TARGET_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "data-tab", "popovertarget", "href", "onclick")
_CONTROLS = ", ".join("[href^='#']" if name == "href" else f"[{name}]" for name in _TARGET_ATTRIBUTES)
_COPIES = re.compile("copy|clipboard", re.IGNORECASE)
_LONGEST_LABEL = 200


class Folds:
    def __init__(self, body: Element) -> None:
        self._body = body

    @cached_property
    def _controlled(self) -> set[str]:
        controls = self._body.select(_CONTROLS)
        targets = [target for control in controls for name in _TARGET_ATTRIBUTES if (target := control.attr(name))]
        return set(re.split(r"""[\s#'"(),;]+""", " ".join(target for target in targets if not _COPIES.search(target))))

    @cached_property
    def _length(self) -> int:
        return len(self._body.text)

    @cached_property
    def _landmarks(self) -> list[Element]:
        return self._body.select("h1") or self._body.select("main")

    def can_open(self, element: Element) -> bool:
        if element.attr("role") == "tabpanel" or element.attr("hidden") == "until-found":
            return True
        # The source of a post is kept for the buttons that quote or edit it. They name it, but never show it.
        if "raw-content" in (element.attr("class") or "").split():
            return False
        before = previous_element(element)
        return bool(
            any(element.attr(name) is not None for name in _FOLD_ATTRIBUTES)
            or _is_named_fold(element)
            or (before and _is_opener(before))
            or self._is_body_of_parent(element, before)
            or (before and element.select_one("pre") and (before.tag == "pre" or before.select_one("pre")))
            or ((name := element.attr("id")) and name in self._controlled)
            or self._is_the_page(element)
        )

    def _is_body_of_parent(self, element: Element, before: Element | None) -> bool:
        """A fold's body or one of its panels, as against a hidden line among the visible ones inside it."""
        parent = parent_element(element)
        if parent is None or parent == self._body or not (parent.tag == "details" or _is_named_fold(parent)):
            return False
        if element.tag not in ("p", "span") and parent.tag != "details":
            return True
        is_after_label = before is None or (before.tag != "p" and holds_at_most(before, _LONGEST_LABEL))
        return is_after_label and has_few_children(parent, 9) and len(child_elements(parent)) <= 2

    def _is_the_page(self, element: Element) -> bool:
        """Some sites hide their whole content until their scripts have loaded."""
        if element.tag != "main" and not element.select_one("h1, main, article, section"):
            return False
        landmarks = self._landmarks
        holds_all = 0 < len(landmarks) < 10 and all(each == element or element in each.ancestors for each in landmarks)
        # A hidden notice with a heading of its own may be longer than the page that is shown.
        is_other_shown = element.select_one("h1") is not None and not holds_all and len(landmarks) < 10
        return holds_all or (len(element.text) > self._length / 2 and not is_other_shown)


def _is_named_fold(element: Element) -> bool:
    return any(map(_FOLD_WORD.fullmatch, name_words(element)))


def _is_opener(element: Element) -> bool:
    """Whether this offers to show what follows it. A button that says "Copy" or "Send" does not."""
    if not holds_at_most(element, _LONGEST_LABEL):
        return False
    control = element if element.tag in ("button", "a") else element.select_one("button, [aria-expanded]") or element
    if any(control.attr(name) is not None for name in _CONTROL_ATTRIBUTES):
        return True
    script = control.attr("onclick")
    if script and not _COPIES.search(f"{script} {control.text}"):
        return True
    is_button = control.tag == "button" or control.attr("role") == "button" or control.attr("href") == "#"
    return is_button and (_is_named_fold(control) or bool(_OPENS.search(control.text.lower())))
