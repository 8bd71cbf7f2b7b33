"""OpenDocument's styles and list numbering."""

import re
from xml.etree.ElementTree import Element

from webken.extract.fonts import is_monospaced
from webken.extract.office.numerals import bullet, numeral
from webken.extract.office.package import NOTHING, child, to_int
from webken.extract.office.spans import Script, Style

Properties = dict[str, str]
"""The attributes of all of a style's properties, and under `names` those of it and its ancestors."""

_LENGTH = re.compile(r"(-?\d*\.?\d+)(cm|mm|in|pt|pc)")
_POINTS_IN = {"cm": 72 / 2.54, "mm": 7.2 / 2.54, "in": 72, "pt": 1, "pc": 12}


class Styles:
    def __init__(self) -> None:
        self._elements: dict[tuple[str | None, str | None], Element] = {}
        self._resolved: dict[tuple[str | None, str | None], Properties] = {}
        self._fonts: dict[str | None, str] = {}
        self.lists: dict[str | None, Element] = {}
        self.outline = NOTHING

    def add(self, root: Element) -> None:
        """Later styles replace earlier ones of the same name."""
        self._resolved.clear()
        self._elements.update({(style.get("family"), style.get("name")): style for style in root.iter("style")})
        self._fonts.update(
            {face.get("name"): face.get("font-family", "").strip("'") for face in root.iter("font-face")}
        )
        self.lists.update({style.get("name"): style for style in root.iter("list-style")})
        self.outline = next(root.iter("outline-style"), self.outline)

    def get(self, family: str, name: str | None) -> Properties:
        key = (family, name)
        if key not in self._resolved:
            # Set first, since styles may be based on each other in a circle.
            self._resolved[key] = {}
            if name:
                element = self._elements.get(key, NOTHING)
                properties = dict(self.get(family, element.get("parent-style-name")))
                for group in element:
                    properties.update(group.attrib)
                    if font := self.font_of(group):
                        properties["font"] = font
                properties["names"] = f"{name} {properties.get('names', '')}"
                self._resolved[key] = properties
        return self._resolved[key]

    def master_names(self) -> list[str | None]:
        return [name for style in self._elements.values() if (name := style.get("master-page-name"))]

    def font_of(self, properties: Element) -> str:
        name = properties.get("font-name", "")
        return self._fonts.get(name) or name or properties.get("font-family", "").strip("'")


def text_style(properties: Properties, around: Style) -> Style:
    return around._replace(
        struck=properties.get("text-line-through-style", "none") != "none",
        bold=properties.get("font-weight") in ("bold", "700", "800", "900"),
        italic=properties.get("font-style") in ("italic", "oblique"),
        script=_script(properties.get("text-position", "0")),
        mono=is_monospaced(properties.get("font", "")) or is_named(properties, "Source_20_Text"),
    )


def is_named(properties: Properties, *names: str) -> bool:
    return any(name in names for name in properties.get("names", "").split())


def points(length: str | None) -> float:
    match = _LENGTH.fullmatch(length or "")
    return float(match[1]) * _POINTS_IN[match[2]] if match else 0


def _script(position: str) -> Script:
    """From `super 58%` or `-33% 58%`."""
    if position.startswith(("sub", "-")):
        return "_"
    return "^" if re.match(r"super|0*[1-9]", position) else ""


class Counter:
    """Numbers the items of one list, or the headings."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._counts: dict[int, int] = {}

    def restart(self, level: int) -> None:
        self._counts = {other: count for other, count in self._counts.items() if other < level}

    def next_label(self, style: Element, level: int, start: str | None = None) -> str | None:
        """`level` counts from 1. None for an item without a number or bullet."""
        own = _level(style, level)
        self.restart(level + 1)
        # An item whose parent is missing implies one.
        for above in range(1, level):
            self._counts.setdefault(above, to_int(_level(style, above).get("start-value"), 1))
        following = self._counts[level] + 1 if level in self._counts else to_int(own.get("start-value"), 1)
        self._counts[level] = to_int(start, following)
        if own.tag not in ("list-level-style-number", "outline-level-style"):
            return bullet(own.get("bullet-char", ""), self._styles.font_of(child(own, "text-properties")))
        if not own.get("num-format"):
            return None
        if template := own.get("num-list-format"):
            return re.sub(r"%(\d{1,2})%", lambda match: self._number(style, int(match[1])), template).strip()
        shown = range(max(level - to_int(own.get("display-levels"), 1), 0) + 1, level + 1)
        numbers = ".".join(filter(None, (self._number(style, each) for each in shown)))
        return f"{own.get('num-prefix', '')}{numbers}{own.get('num-suffix', '')}".strip()

    def _number(self, style: Element, level: int) -> str:
        settings = _level(style, level)
        count = self._counts.setdefault(level, to_int(settings.get("start-value"), 1))
        return numeral(count, form) if (form := settings.get("num-format")) else ""


def _level(style: Element, level: int) -> Element:
    return child(style, f"*[@level='{level}']")
