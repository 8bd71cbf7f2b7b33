"""Which elements a page's own style sheets hide, strike through or make blocks. Linked sheets are not read."""

import re
from collections.abc import Iterable
from functools import cached_property

from turbohtml import Document, Element
from turbohtml.convert import SelectorSyntaxError

from webken.extract.html import styles
from webken.extract.html.elements import holds_at_most, parent_element
from webken.extract.html.finder import Finder
from webken.extract.html.rules import NAME, Rule, Rules, classes_in, escaped, subject_of
from webken.extract.html.styles import Colour, Effect, Hiding

# A rule that holds only until the reader or a script does something.
_PASSING_STATE = re.compile(
    r":(?:hover|focus|active|checked|target|defined|before|after|:)|\[(?:aria-|open|data-state)|cloak|no-?js|loading"
    r"|:not\(\.(?:is-)?(?:active|open|show|selected|current|visible|expanded|loaded)\)"
)
_MAY_MATTER = styles.HIDING_PROPERTIES | {"text-decoration", "text-decoration-line"}
_REVEALING = {"opacity": ("animation", "animation-name", "transition"), "visibility": ("animation", "animation-name")}
_BLOCK_DISPLAYS = ("block", "flex", "grid", "list-item", "table-row")
_MOST_FADED = 3
# Each rule is tried on every element, so a page cannot be allowed any number of both.
_MOST_MATCHES = 50_000
_COST_OF_A_RULE = 50
_MOST_CLASSES_OF_A_PLAIN_PAGE = 40


class Sheets:
    def __init__(self, page: Document, finder: Finder) -> None:
        self._page, self._body, self._classes = page, finder.body, finder.classes
        self._rules = Rules(page)
        self._papers: dict[Element, Colour | None] = {}
        self._matches_left = _MOST_MATCHES
        self.hidden: dict[Element, Effect] = {}
        self.struck: list[Element] = []
        for rule in self._rules.suspects(self._may_match):
            if not _MAY_MATTER.isdisjoint(rule.declaration) and self._matches_left > 0:
                self._apply(rule)

    @cached_property
    def is_plain(self) -> bool:
        """Whether all of the page's styling is in hand, and is simple enough to follow to the end."""
        return (
            self._rules.is_short
            and not self._rules.has_imports
            and self._page.select_one("link[rel~=stylesheet i], link[as=style], script[src]") is None
            and len(self._classes) <= _MOST_CLASSES_OF_A_PLAIN_PAGE
        )

    def _may_match(self, selector: str) -> bool:
        """Most rules of a site's sheet are for other pages, which their classes show at little cost."""
        return self._classes.issuperset(classes_in(selector)) and not _PASSING_STATE.search(selector)

    def _select(self, rule: Rule) -> list[Element]:
        try:
            elements = self._body.select(rule.selector)
        except SelectorSyntaxError:
            return []
        self._matches_left -= _COST_OF_A_RULE + len(elements)
        return elements

    def _apply(self, rule: Rule) -> None:
        style = styles.style_of(rule.declaration)
        effect = styles.effect_of(style)
        ink = styles.colour_of(style["color"]) if styles.has_plain_ink(style) and self.is_plain else None
        is_struck = styles.is_struck(style)
        if not (effect or ink or is_struck):
            return
        elements = self._select(rule)
        # Sites fade whole kinds of element in, or keep them from flickering, until their scripts have run.
        if effect and effect.cause in _REVEALING and len(elements) > _MOST_FADED and not self.is_plain:
            return
        # Elements with the same names have the same rules against them.
        undone: dict[tuple[str | None, ...], bool] = {}
        for element in elements:
            own = effect
            if not own and ink and styles.blends(ink, self.paper(element)):
                own = Effect(Hiding.INHERITED, "color")
            if own and element not in self.hidden and _may_be_content(element):
                names = (element.tag, *map(element.attr, ("class", "id", "style")))
                if names not in undone:
                    undone[names] = self._may_undo(element, rule, own.cause)
                if not undone[names]:
                    self.hidden[element] = own
            elif is_struck and not self._is_overruled(element, rule):
                self.struck.append(element)

    def _rules_setting(self, element: Element, name: str, names: Iterable[str] = ()) -> list[Rule]:
        """The rules that set this property on elements with this one's tag, id or one of its classes."""
        keys = [f".{escaped(word)}" for word in (element.attr("class") or "").split()]
        if identifier := element.attr("id"):
            keys.append(f"#{escaped(identifier)}")
        return self._rules.setting(name, [*keys, element.tag, "*"], names)

    def _is_overruled(self, element: Element, strike: Rule) -> bool:
        name = "text-decoration" if "text-decoration" in strike.declaration else "text-decoration-line"
        others = (rule for rule in self._rules_setting(element, name) if "line-through" not in rule.value(name))
        return any(other.rank(name) > strike.rank(name) and _matches(element, other.selector) for other in others)

    def _may_undo(self, element: Element, hiding: Rule, name: str) -> bool:
        """Whether a stronger rule shows the element: now, on some screen, or once it has another class or state."""
        value = hiding.value(name)
        inline = styles.inline_style(element.attr("style") or "").get(name, value)
        if inline != value and not hiding.declaration.important(name):
            return True
        if any(self._rules_setting(element, motion) for motion in _REVEALING.get(name, ())):
            return True
        names = set(NAME.findall(hiding.selector))
        for other in self._rules_setting(element, name, names):
            if other.value(name) != value and other.rank(name) > hiding.rank(name):
                is_named = subject_of(other.selector)[0][0] in ".#"
                if is_named or names.intersection(NAME.findall(other.selector)) or _matches(element, other.selector):
                    return True
        return False

    def shown_as_blocks(self, tag: str) -> list[Element]:
        """The elements with this custom tag that the rules for it put on a line of their own."""
        rules = self._rules.setting("display", [tag])
        if not any(rule.value("display") in _BLOCK_DISPLAYS for rule in rules):
            return []
        displays: dict[Element, str] = {}
        for rule in sorted(rules, key=lambda rule: rule.rank("display")):
            if self._matches_left > 0 and self._may_match(rule.selector):
                displays.update(dict.fromkeys(self._select(rule), rule.value("display")))
        return [element for element, display in displays.items() if display in _BLOCK_DISPLAYS]

    def sets(self, element: Element, name: str) -> bool:
        """Whether a rule or the element's own style gives it this property."""
        is_inline = name in styles.inline_style(element.attr("style") or "")
        return is_inline or any(_matches(element, other.selector) for other in self._rules_setting(element, name))

    def paper(self, element: Element) -> Colour | None:
        """The colour behind an element's text, if that is certain."""
        passed = []
        holder: Element | None = element
        while holder and holder not in self._papers:
            passed.append(holder)
            if background := self._background(holder):
                self._papers[holder] = styles.colour_of(background)
                break
            holder = parent_element(holder)
        paper = self._papers[holder] if holder else styles.WHITE if self.is_plain else None
        self._papers.update(dict.fromkeys(passed, paper))
        return paper

    def _background(self, element: Element) -> str | None:
        """None where the parent's shows through."""
        style = styles.inline_style(element.attr("style") or "")
        stated = styles.background_of(style) or element.attr("background") or element.attr("bgcolor")
        if stated and stated not in ("none", "transparent"):
            return stated.lower()
        if not self.is_plain:
            return "unknown" if element.attr("class") or element.attr("id") or "position" in style else None
        if element.tag in ("button", "mark") or self.sets(element, "position") or self.sets(element, "color-scheme"):
            return "unknown"
        values = {
            rule.value(name)
            for name in ("background", "background-color", "background-image")
            for rule in self._rules_setting(element, name)
            if _matches(element, rule.selector)
        }
        return "unknown" if len(values) > 1 else next(iter(values), None)


def _may_be_content(element: Element) -> bool:
    return not holds_at_most(element, 0) or element.tag in ("img", "input", "iframe", "video")


def _matches(element: Element, selector: str) -> bool:
    try:
        return element.matches(selector)
    except SelectorSyntaxError:
        return False
