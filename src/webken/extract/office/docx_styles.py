"""Word's styles and list numbering."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from webken.extract.fonts import is_monospaced
from webken.extract.office.numerals import bullet, numeral
from webken.extract.office.package import NOTHING, child, is_on, to_int, value_of
from webken.extract.office.spans import Script, Style

Properties = dict[str, dict[str, str]]
"""Each property's attributes, by its name."""

_HEADING = re.compile(r"heading ?([1-9])")
_CODE = re.compile(r"\b(code|preformatted|verbatim|listing)\b|sourcecode|codeblock")
_BODY_OUTLINE_LEVEL = 9
_SCRIPT_SHIFT = 5  # In half points: text that is moved this far by hand is a script too.
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}


class NamedStyle(NamedTuple):
    """With all that it inherits."""

    names: list[str]
    """Its own first, in lower case."""
    paragraph: Properties
    run: Properties

    @property
    def is_code(self) -> bool:
        return any(_CODE.search(name) and "caption" not in name for name in self.names[:1])

    @property
    def is_quote(self) -> bool:
        return any(name in ("quote", "intense quote", "block text", "quotations") for name in self.names)

    def heading_level(self, properties: Properties) -> int:
        if "outlineLvl" in properties:
            level = to_int(properties["outlineLvl"].get("val"), _BODY_OUTLINE_LEVEL)
            return level + 1 if level < _BODY_OUTLINE_LEVEL else 0
        if self.names[:1] == ["title"]:
            return 1
        return next((int(match[1]) for name in self.names if (match := _HEADING.fullmatch(name))), 0)


class Styles:
    def __init__(self, root: Element) -> None:
        self._elements = {style.get("styleId", ""): style for style in root.iterfind("style")}
        self._resolved = {"": NamedStyle([], {}, {})}
        self.run_defaults = with_properties({}, child(root, "docDefaults/rPrDefault/rPr"))
        defaults = (style for style in root.iterfind("style[@type='paragraph']") if is_on(style.get("default")))
        self.default_paragraph = next(defaults, NOTHING).get("styleId", "")

    def get(self, style_id: str) -> NamedStyle:
        if style_id not in self._resolved:
            # Set first, since styles may be based on each other in a circle.
            self._resolved[style_id] = self._resolved[""]
            element = self._elements.get(style_id, NOTHING)
            base = self.get(value_of(element, "basedOn"))
            self._resolved[style_id] = NamedStyle(
                [value_of(element, "name", style_id).lower(), *base.names],
                with_properties(base.paragraph, child(element, "pPr")),
                with_properties(base.run, child(element, "rPr")),
            )
        return self._resolved[style_id]


def with_properties(inherited: Properties, own: Element) -> Properties:
    properties = dict(inherited)
    for element in own:
        if element.tag == "numPr":
            properties.update({part.tag: part.attrib for part in element})
        elif element.tag == "ind" or (element.tag == "rFonts" and "asciiTheme" not in element.attrib):
            properties[element.tag] = inherited.get(element.tag, {}) | element.attrib
        else:
            properties[element.tag] = element.attrib
    return properties


def has(properties: Properties, name: str) -> bool:
    return name in properties and is_on(properties[name].get("val", "1"))


def font_of(properties: Properties) -> str:
    fonts = properties.get("rFonts", {})
    return fonts.get("ascii") or fonts.get("hAnsi", "")


def run_style(properties: Properties, around: Style) -> Style:
    return around._replace(
        struck=has(properties, "strike") or has(properties, "dstrike"),
        bold=has(properties, "b"),
        italic=has(properties, "i"),
        script=_script(properties),
        mono=is_monospaced(font_of(properties)),
    )


def _script(properties: Properties) -> Script:
    alignment = properties.get("vertAlign", {}).get("val")
    shift = to_int(properties.get("position", {}).get("val"))
    if alignment == "superscript" or shift >= _SCRIPT_SHIFT:
        return "^"
    return "_" if alignment == "subscript" or shift <= -_SCRIPT_SHIFT else ""


class Numbering:
    """Word stores no item's number, so they are counted here, in the order of the document."""

    def __init__(self, root: Element) -> None:
        self._lists = {element.get("numId"): element for element in root.iterfind("num")}
        self._definitions = {element.get("abstractNumId"): element for element in root.iterfind("abstractNum")}
        self._by_style = {value_of(element, "styleLink"): element for element in self._definitions.values()}
        self._counts: dict[Element, dict[int, int]] = {}
        self._started: set[tuple[Element, int]] = set()

    def level_of_style(self, list_id: str | None, style_id: str) -> int | None:
        """A list may bind each of its levels to a paragraph style."""
        levels = self._definition(self._lists.get(list_id, NOTHING)).iterfind("lvl") if style_id else ()
        return next((to_int(level.get("ilvl")) for level in levels if value_of(level, "pStyle") == style_id), None)

    def settings(self, list_id: str, level: int) -> Properties:
        """What a level of a list sets for its paragraphs."""
        instance = self._lists.get(list_id, NOTHING)
        return with_properties({}, child(_level(instance, self._definition(instance), level), "pPr"))

    def _definition(self, instance: Element) -> Element:
        definition = self._definitions.get(value_of(instance, "abstractNumId"), NOTHING)
        style = value_of(definition, "numStyleLink")
        return self._by_style.get(style, definition) if style else definition

    def next_label(self, list_id: str | None, level: int) -> str | None:
        if (instance := self._lists.get(list_id)) is None:
            return None
        definition = self._definition(instance)
        own = _level(instance, definition, level)
        counts = self._counts.setdefault(definition, {})
        restart = value_of(instance, f"lvlOverride[@ilvl='{level}']/startOverride")
        if restart and (instance, level) not in self._started:
            self._started.add((instance, level))
            counts[level] = to_int(restart)
        else:
            counts[level] = counts[level] + 1 if level in counts else to_int(restart or value_of(own, "start"))
        for deeper in [other for other in counts if other > level]:
            if level < to_int(value_of(_level(instance, definition, deeper), "lvlRestart"), deeper):
                del counts[deeper]
        if value_of(own, ".//numFmt", "bullet" if own is NOTHING else "") == "bullet":
            return bullet(value_of(own, "lvlText"), child(own, "rPr/rFonts").get("ascii", ""))

        def number(placeholder: re.Match[str]) -> str:
            index = int(placeholder[1]) - 1
            settings = _level(instance, definition, index)
            form = value_of(settings, ".//numFmt")
            count = counts.setdefault(index, to_int(value_of(settings, "start")))
            if form == "none":
                return ""
            return numeral(count, "1" if own.find("isLgl") is not None else _NUMERALS.get(form, "1"))

        return re.sub(r"%([1-9])", number, value_of(own, "lvlText")).strip() or None


def _level(instance: Element, definition: Element, level: int) -> Element:
    override = instance.find(f"lvlOverride[@ilvl='{level}']/lvl")
    return child(definition, f"lvl[@ilvl='{level}']") if override is None else override
