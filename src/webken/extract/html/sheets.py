"""Which elements a page's own style sheets hide or strike through. Linked sheets are not read."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from turbohtml import Document, Element
from turbohtml.convert import SelectorSyntaxError, css_specificity
from turbohtml.cssom import StyleDeclaration, StyleSheet

from webken.extract.html import styles
from webken.extract.html.elements import parent_element
from webken.extract.html.styles import Colour, Effect, Hiding, Style

# The parser skips at-rules, so the rules inside them are handed to it apart.
_GROUP = re.compile(
    r"@(media|supports|layer|container)([^{};@]*+)\{((?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+)\}"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_EVERY_SCREEN = re.compile(r"(?:only|screen|all|and|print ?,|, ?print|\s|\(min-width: ?[0-2]?\d?\d(?:px)?\))*+")
_ONE_SELECTOR = re.compile(r"(?:[^,(\[]++|\((?:[^()]++|\([^()]*+\))*+\)|\[[^\]]*+\])++")
_BRACKETED = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")
_CLASS = re.compile(r"\.([\w-]++)(?!\\)")
_NAME = re.compile(r"[.#][\w-]+")
_COMBINATOR = re.compile(r"[\s>+~]+")
# A rule that holds only until the reader or a script does something.
_PASSING_STATE = re.compile(
    r":(?:hover|focus|active|checked|target|defined|before|after|:)|\[(?:aria-|open|data-state)|cloak|no-?js|loading"
    r"|:not\(\.(?:is-)?(?:active|open|show|selected|current|visible|expanded|loaded)\)"
)
_MAY_MATTER = styles.HIDING_PROPERTIES | {"text-decoration", "text-decoration-line"}
_REVEALING = {"opacity": ("animation", "animation-name", "transition"), "visibility": ("animation", "animation-name")}
_MOST_FADED = 3
_MOST_RULES_APPLIED = 1000
_MOST_CLASSES_OF_A_PLAIN_PAGE = 40
_MOST_RULES_OF_A_PLAIN_PAGE = 200


class _Rule(NamedTuple):
    selectors: str
    declaration: StyleDeclaration
    is_certain: bool
    """Whether it holds on every screen."""


class _Setting(NamedTuple):
    """One selector's value for one property."""

    selector: str
    rank: tuple[bool, tuple[int, int, int], int]
    style: Style


class Sheets:
    def __init__(self, page: Document, body: Element) -> None:
        self._page, self._body = page, body
        self._rules: list[_Rule] = []
        self._has_imports = False
        self._settings: dict[tuple[str, str], list[_Setting]] = {}
        self._papers: dict[Element, Colour | None] = {}
        for sheet in page.iter_elements("style"):
            css, media = sheet.text, (sheet.attr("media") or "").lower()
            self._has_imports |= "@import" in css
            if media != "print":
                is_certain = bool(_EVERY_SCREEN.fullmatch(media)) and not sheet.closest("noscript, template, svg")
                self._read(_COMMENT.sub("", css), is_certain)
        self.hidden: dict[Element, Effect] = {}
        self.struck: list[Element] = []
        self._apply()

    def _read(self, css: str, is_certain: bool) -> None:
        start = 0
        for group in _GROUP.finditer(css):
            self._add(css[start : group.start()], is_certain)
            kind, condition, start = group[1], group[2].strip().lower(), group.end()
            if condition != "print":
                is_supported = kind == "supports" and "not" not in condition and "-" not in condition
                always = kind == "layer" or is_supported or bool(_EVERY_SCREEN.fullmatch(condition))
                self._read(group[3], is_certain and always)
        self._add(css[start:], is_certain)

    def _add(self, css: str, is_certain: bool) -> None:
        if css:
            self._rules += [_Rule(rule.selector_text, rule.style, is_certain) for rule in StyleSheet(css).rules]

    @cached_property
    def _classes(self) -> set[str]:
        return set(" ".join(map(str, self._page.xpath_iter("//@class"))).split())

    @cached_property
    def is_plain(self) -> bool:
        """Whether all of the page's styling is in hand, and is simple enough to follow to the end."""
        return (
            not self._has_imports
            and len(self._rules) <= _MOST_RULES_OF_A_PLAIN_PAGE
            and self._page.select_one("link[rel~=stylesheet i], link[as=style], script[src]") is None
            and len(self._classes) <= _MOST_CLASSES_OF_A_PLAIN_PAGE
        )

    def _apply(self) -> None:
        applied = 0
        for number, rule in enumerate(self._rules):
            if not rule.is_certain or _MAY_MATTER.isdisjoint(rule.declaration):
                continue
            selectors = [selector for selector in _split(rule.selectors) if self._may_match(selector)]
            if not selectors:
                continue
            style = styles.style_of(rule.declaration)
            effect = styles.effect_of(style)
            ink = styles.colour_of(style["color"]) if styles.has_plain_ink(style) and self.is_plain else None
            if not (effect or ink or styles.is_struck(style)):
                continue
            for selector in selectors:
                applied += 1
                if applied > _MOST_RULES_APPLIED:
                    return
                elements = self._select(selector)
                # Sites fade whole kinds of element in, or keep them from flickering, until their scripts have run.
                if effect and effect.cause in _REVEALING and len(elements) > _MOST_FADED and not self.is_plain:
                    continue
                for element in elements:
                    self._apply_to(element, selector, number, effect, ink)

    def _apply_to(
        self, element: Element, selector: str, number: int, effect: Effect | None, ink: Colour | None
    ) -> None:
        if not effect and ink and styles.blends(ink, self.paper(element)):
            effect = Effect(Hiding.INHERITED, "color")
        if not effect:
            if self._is_struck_by(element, selector, number):
                self.struck.append(element)
        elif element not in self.hidden and not self._may_undo(element, self._setting(selector, number, effect.cause)):
            self.hidden[element] = effect

    def _is_struck_by(self, element: Element, selector: str, number: int) -> bool:
        declaration = self._rules[number].declaration
        name = "text-decoration" if "text-decoration" in declaration else "text-decoration-line"
        return "line-through" in (declaration.get(name) or "").lower() and not any(
            other.rank > self._setting(selector, number, name).rank and _matches(element, other.selector)
            for other in self._settings_for(element, name)
        )

    def _may_match(self, selector: str) -> bool:
        """Most rules of a site's sheet are for other pages, which their classes show at little cost."""
        classes = _CLASS.findall(_BRACKETED.sub("", selector) if "(" in selector or "[" in selector else selector)
        return self._classes.issuperset(classes) and not _PASSING_STATE.search(selector)

    def _select(self, selector: str) -> list[Element]:
        try:
            return self._body.select(selector)
        except SelectorSyntaxError:
            return []

    def _setting(self, selector: str, number: int, name: str) -> _Setting:
        declaration = self._rules[number].declaration
        try:
            specificity = css_specificity(selector)[0]
        except SelectorSyntaxError:
            specificity = (0, 0, 0)
        return _Setting(selector, (declaration.important(name), specificity, number), {name: declaration[name].lower()})

    def _settings_for(self, element: Element, name: str) -> Iterator[_Setting]:
        """The rules that set this property on elements with this one's tag, id or one of its classes."""
        if (name, "") not in self._settings:
            self._settings[name, ""] = []
            for number, rule in enumerate(self._rules):
                if name in rule.declaration:
                    for selector in _split(rule.selectors):
                        for key in _subject(selector):
                            self._settings.setdefault((name, key), []).append(self._setting(selector, number, name))
        classes = [f".{word}" for word in (element.attr("class") or "").split()]
        for key in (*classes, f"#{element.attr('id')}", element.tag, "*"):
            yield from self._settings.get((name, key), ())

    def _may_undo(self, element: Element, hiding: _Setting) -> bool:
        """Whether a stronger rule shows the element: now, on some screen, or once it has another class or state."""
        ((name, value),) = hiding.style.items()
        is_important = hiding.rank[0]
        if not is_important and styles.inline_style(element.attr("style") or "").get(name, value) != value:
            return True
        if any(next(self._settings_for(element, motion), None) for motion in _REVEALING.get(name, ())):
            return True
        names = set(_NAME.findall(hiding.selector))
        for other in self._settings_for(element, name):
            if other.rank > hiding.rank and other.style[name] != value:
                is_named = _subject(other.selector)[0][0] in ".#"
                if is_named or names.intersection(_NAME.findall(other.selector)) or _matches(element, other.selector):
                    return True
        return False

    def sets(self, element: Element, name: str) -> bool:
        """Whether a rule or the element's own style gives it this property."""
        is_inline = name in styles.inline_style(element.attr("style") or "")
        return is_inline or any(_matches(element, other.selector) for other in self._settings_for(element, name))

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
            setting.style[name]
            for name in ("background", "background-color", "background-image")
            for setting in self._settings_for(element, name)
            if _matches(element, setting.selector)
        }
        return "unknown" if len(values) > 1 else next(iter(values), None)


def _split(selectors: str) -> list[str]:
    return [selector.strip() for selector in _ONE_SELECTOR.findall(selectors)] if "," in selectors else [selectors]


def _subject(selector: str) -> list[str]:
    """The classes and id that a selector asks of the element itself, or else its tag. Nothing for `::before`."""
    last = _COMBINATOR.split(_BRACKETED.sub("", selector))[-1]
    if "::" in last or last.endswith((":before", ":after")):
        return []
    return _NAME.findall(last) or [last.partition(":")[0].lower() or "*"]


def _matches(element: Element, selector: str) -> bool:
    try:
        return element.matches(selector)
    except SelectorSyntaxError:
        return False
