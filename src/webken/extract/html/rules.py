"""The rules of a page's `<style>` elements. A site's framework has thousands, so each is parsed only when asked for."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from turbohtml import Document
from turbohtml.convert import SelectorSyntaxError, css_specificity
from turbohtml.cssom import StyleDeclaration, StyleSheet

# The parser skips at-rules, so the rules inside them are handed to it apart.
_GROUP = re.compile(
    r"@(media|supports|layer|container)([^{};@]*+)\{((?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+)\}"
)
_COMMENT = re.compile(r"/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)")
_EVERY_SCREEN = re.compile(r"(?:only|screen|all|and|print ?,|, ?print|\s|\(min-width: ?[0-2]?\d?\d(?:px)?\))*+")
# The values with which a long sheet may hide or strike text.
_SUSPECT = re.compile(
    r":(?:(?<=[ y]:) *+(?:none|hidden|collapse|0(?![.\d])|0?\.0)|(?<=ze:) *+[01](?![.\d]|r?em)| *+(?:-\d{3}|line-thr"
    r"|rect\(|inset\([15]|circle\(0|scale.?\(0[,)]|translate.?\(-\d{4}|0/0))"
)
_ONE_SELECTOR = re.compile(r"(?:[^,(\[]++|\((?:[^()]++|\([^()]*+\))*+\)|\[[^\]]*+\])++")
_BRACKETED = re.compile(r"(?<!\\)(?:\([^()]*+\)|\[[^\[\]]*+\])")
_CLASS = re.compile(r"(?<!\\)\.([\w-]++)(?!\\)")
_COMBINATOR = re.compile(r"[\s>+~]+")
NAME = re.compile(r"[.#](?:[\w-]|\\.)+")
_LONGER_NAME = re.compile(r"[\w-]")
_NEEDS_ESCAPE = re.compile(r"[^\w-]")
_LONGEST_SHORT_SHEET = 8000
_MOST_RULES_A_KEY = 200
_MOST_SEARCHES = 300


class Rule(NamedTuple):
    """One selector of a rule, with that rule's declarations."""

    selector: str
    declaration: StyleDeclaration
    order: tuple[int, int]

    def rank(self, name: str) -> tuple[bool, tuple[int, int, int], tuple[int, int]]:
        """Its place in the cascade for this property."""
        try:
            specificity = css_specificity(self.selector)[0]
        except SelectorSyntaxError:
            specificity = (0, 0, 0)
        return self.declaration.important(name), specificity, self.order

    def value(self, name: str) -> str:
        return self.declaration[name].lower()


class Rules:
    def __init__(self, page: Document) -> None:
        self._parts: list[str] = []
        self._starts = [0]
        """Where each part would start if they were joined with a closing brace between."""
        self._is_certain: list[bool] = []
        """For each part: whether it holds on every screen."""
        for sheet in page.iter_elements("style"):
            media = (sheet.attr("media") or "").lower()
            if media != "print":
                is_certain = bool(_EVERY_SCREEN.fullmatch(media)) and not sheet.closest("noscript, template, svg")
                self._add(_COMMENT.sub("", sheet.text), is_certain)
        self.is_short = sum(map(len, self._parts)) <= _LONGEST_SHORT_SHEET
        self.has_imports = self.is_short and any("@import" in part for part in self._parts)
        self._by_subject: dict[str, list[Rule]] = {}
        self._by_property: dict[str, list[tuple[int, str]]] = {}
        self._searched: dict[str, set[str]] = {}
        """For a class or id: the properties whose rules have been searched for it."""
        self._indexed: set[int] = set()
        self._is_all_indexed = False

    def _add(self, css: str, is_certain: bool) -> None:
        start = 0
        for group in _GROUP.finditer(css) if "@" in css else ():
            self._add_part(css[start : group.start()], is_certain)
            kind, condition, start = group[1], group[2].strip().lower(), group.end()
            if condition != "print":
                is_supported = kind == "supports" and "not" not in condition and "-" not in condition
                always = kind == "layer" or is_supported or bool(_EVERY_SCREEN.fullmatch(condition))
                (self._add if "@" in group[3] else self._add_part)(group[3], is_certain and always)
        self._add_part(css[start:], is_certain)

    def _add_part(self, css: str, is_certain: bool) -> None:
        if css:
            self._parts.append(css)
            self._starts.append(self._starts[-1] + len(css) + 1)
            self._is_certain.append(is_certain)

    def suspects(self, may_match: Callable[[str], bool]) -> Iterator[Rule]:
        """The rules for every screen that may hide or strike text, if their selectors pass the filter."""
        for part, start, is_certain in zip(self._parts, self._starts, self._is_certain, strict=False):
            if not is_certain:
                continue
            if self.is_short:
                yield from (rule for rule in _parsed(part, start) if may_match(rule.selector))
                continue
            end = 0
            while found := _SUSPECT.search(part, end):
                begin, end = _rule_around(part, found.start())
                if any(map(may_match, _split(part[begin : part.find("{", begin)]))):
                    yield from (rule for rule in _parsed(part[begin:end], start + begin) if may_match(rule.selector))

    def setting(self, name: str, keys: list[str], hints: Iterable[str] = ()) -> list[Rule]:
        """The rules that set a property, and whose subject has one of these keys, such as `.note` or `p`.

        In a long sheet, those for a bare tag of HTML are found only where they also hold one of the keys or hints.
        """
        if self.is_short or len(self._searched) > _MOST_SEARCHES:
            self._index_all()
        for key in () if self._is_all_indexed else (*hints, *keys):
            properties = self._searched.setdefault(key, set())
            if (key[0] in ".#" or "-" in key) and name not in properties:
                properties.add(name)
                self._index_mentions(key, name)
        found = (rule for key in keys for rule in self._by_subject.get(key, [])[-_MOST_RULES_A_KEY:])
        return [rule for rule in found if name in rule.declaration]

    def _index_mentions(self, key: str, name: str) -> None:
        if name not in self._by_property:
            self._by_property[name] = list(self._mentioning(name))
        for start, css in [rule for rule in self._by_property[name] if key in rule[1]]:
            if start not in self._indexed and not all(map(_LONGER_NAME.match, css.split(key)[1:])):
                self._indexed.add(start)
                self._index(css, start)

    def _mentioning(self, name: str) -> Iterator[tuple[int, str]]:
        """Where each rule that holds this word starts, and its text."""
        for part, start in zip(self._parts, self._starts, strict=False):
            end = 0
            while (found := part.find(name, end)) >= 0:
                begin, end = _rule_around(part, found)
                yield start + begin, part[begin:end]

    def _index_all(self) -> None:
        if not self._is_all_indexed:
            self._is_all_indexed = True
            self._by_subject.clear()
            for part, start in zip(self._parts, self._starts, strict=False):
                self._index(part, start)

    def _index(self, css: str, start: int) -> None:
        for rule in _parsed(css, start):
            for key in subject_of(rule.selector):
                self._by_subject.setdefault(key, []).append(rule)


def _rule_around(css: str, place: int) -> tuple[int, int]:
    return css.rfind("}", 0, place) + 1, css.find("}", place) + 1 or len(css)


def _parsed(css: str, start: int) -> Iterator[Rule]:
    for number, rule in enumerate(StyleSheet(css).rules):
        declaration = rule.style
        for selector in _split(rule.selector_text):
            yield Rule(selector, declaration, (start, number))


def _split(selectors: str) -> list[str]:
    return [selector.strip() for selector in _ONE_SELECTOR.findall(selectors)] if "," in selectors else [selectors]


def escaped(name: str) -> str:
    """A class or id as a selector spells it: `md:block` has a backslash there."""
    start = f"\\3{name[0]}" if name[0].isdecimal() else ""
    return start + _NEEDS_ESCAPE.sub(r"\\\g<0>", name[1:] if start else name)


def classes_in(selector: str) -> list[str]:
    """The classes that some element must have for the selector to match."""
    return _CLASS.findall(_BRACKETED.sub("", selector) if "(" in selector or "[" in selector else selector)


def subject_of(selector: str) -> list[str]:
    """The classes and id that a selector asks of the element itself, or else its tag. Nothing for `::before`."""
    last = _COMBINATOR.split(_BRACKETED.sub("", selector))[-1]
    if "::" in last or last.endswith((":before", ":after")):
        return []
    return NAME.findall(last) or [last.partition(":")[0].lower() or "*"]
