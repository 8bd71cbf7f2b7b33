"""What a block of CSS declarations does to the text under it."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from turbohtml.cssom import StyleDeclaration

Style = dict[str, str]
"""Each property and its value, in lower case."""
Colour = tuple[float, float, float, float]
"""Red, green and blue up to 255, and opacity up to 1."""

WHITE: Colour = (255, 255, 255, 1)
_NAMED_COLOURS: dict[str, Colour] = {
    **dict.fromkeys(("white", "snow", "ghostwhite"), WHITE),
    "black": (0, 0, 0, 1),
    "red": (255, 0, 0, 1),
    "blue": (0, 0, 255, 1),
    "transparent": (0, 0, 0, 0),
}
_HEX_COLOUR = re.compile(r"#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})")
_NUMBER = r"[-+]?(?:\d{1,12}(?:\.\d*)?|\.\d+)"
_COLOUR_PART = re.compile(rf"({_NUMBER})(%?)")
_LENGTH = re.compile(rf"({_NUMBER})([a-z%]*)")
_PIXELS = {"": 1, "px": 1, "pt": 1.33, "em": 16, "rem": 16, "ex": 8, "ch": 8, "cm": 38, "mm": 3.8, "in": 96}
_PIXELS_OF_SCREEN = {"vw": 12, "vh": 10, "%": 2}
_OFF_SCREEN = 999
_FAINTEST = 0.05
_SMALLEST_TYPE = 2
_LEAST_CONTRAST = 10
_OFFSETS = ("left", "top", "right", "text-indent", "margin-left", "margin-top")
_SIZES = ("height", "max-height", "width", "max-width")
_CLIPPED = re.compile(r"rect\([01](?:px)?[, ]+[01](?:px)?[, ]|inset\((?:50|100)%\)|circle\(0(?:px|%)?\)")
_SHRUNK = re.compile(r"scale[xy]?\(0(?:\.0\d*)?[,)]")
_MOVED = re.compile(r"translate(?:[xy]|3d)?\(([^,)]+)")
_CLEAR = re.compile(r"opacity\(0%?\)")
_MOTION = ("transform", "transition", "transition-property", "animation", "animation-name", "will-change")

HIDING_PROPERTIES = frozenset(
    """display visibility content-visibility opacity filter font-size font color clip clip-path transform scale overflow
    overflow-y""".split()  # noqa: SIM905
).union(_OFFSETS)


class Hiding(Enum):
    FOLDED = auto()
    """In a way that scripts commonly switch off again."""
    CONCEALED = auto()
    """In a way that serves only to conceal."""
    INHERITED = auto()
    """By a size or colour, which what is inside may set again."""
    SPOKEN = auto()
    """It is a label for screen readers."""
    TOOL = auto()
    """It is the name of an icon, or a link for editing."""


class Effect(NamedTuple):
    hiding: Hiding
    cause: str
    """The property that does it."""


def style_of(declaration: StyleDeclaration) -> Style:
    return {name.lower(): declaration[name].lower() for name in declaration}


@lru_cache(maxsize=2048)
def inline_style(text: str) -> Style:
    return style_of(StyleDeclaration.parse(text))


@lru_cache(maxsize=2048)
def inline_effect(text: str) -> Effect | None:
    return effect_of(inline_style(text))


def effect_of(style: Style) -> Effect | None:
    """How these declarations hide text, whatever stands behind it."""
    if HIDING_PROPERTIES.isdisjoint(style):
        return None
    if cause := _concealing(style):
        return Effect(Hiding.CONCEALED, cause)
    if cause := _folding(style):
        return Effect(Hiding.FOLDED, cause)
    for name in ("font-size", "font"):
        if name in style and 0 <= _pixels(re.split("[ /]", style[name])[0], 16, percent=0.16) < _SMALLEST_TYPE:
            return Effect(Hiding.INHERITED, name)
    if has_plain_ink(style):
        paper = background_of(style)
        is_same = paper == style["color"] and paper not in ("inherit", "initial", "unset")
        if is_same or blends(colour_of(style["color"]), colour_of(paper or "")):
            return Effect(Hiding.INHERITED, "color")
    return None


def _concealing(style: Style) -> str | None:
    for name in _OFFSETS:
        if name in style and _pixels(style[name], 0) <= -_OFF_SCREEN:
            return name
    if style.get("position") in ("absolute", "fixed") and _pixels(style.get("left", ""), 0) >= 5 * _OFF_SCREEN:
        return "left"
    for name in ("clip", "clip-path"):
        if name in style and _CLIPPED.match(style[name]):
            return name
    return None


def _folding(style: Style) -> str | None:
    if style.get("display") == "none":
        return "display"
    if (transform := style.get("transform")) and "transition" not in style and "animation" not in style:
        moved = _MOVED.search(transform)
        # A carousel moves its track by a few widths of the screen, in three dimensions for speed.
        if _SHRUNK.search(transform) or (moved and "3d" not in transform and _pixels(moved[1], 0) < -9 * _OFF_SCREEN):
            return "transform"
    if style.keys().isdisjoint(_MOTION):
        for name in ("visibility", "content-visibility"):
            if style.get(name) in ("hidden", "collapse"):
                return name
        if _pixels(style.get("opacity", ""), 1, percent=0.01) < _FAINTEST:
            return "opacity"
        if "filter" in style and _CLEAR.search(style["filter"]):
            return "filter"
        if style.get("scale") == "0":
            return "scale"
    # Padding makes a box of no height as tall as a video needs.
    is_cut = (style.get("overflow") or style.get("overflow-y")) in ("hidden", "clip")
    if is_cut and not any(name.startswith("padding") and value != "0" for name, value in style.items()):
        return next((name for name in _SIZES if _pixels(style.get(name, ""), 2) <= 1), None)
    return None


def _pixels(length: str, otherwise: float, percent: float | None = None) -> float:
    found = length and _LENGTH.fullmatch(length)
    if not found:
        return otherwise
    scale = percent if percent and found[2] == "%" else _PIXELS.get(found[2]) or _PIXELS_OF_SCREEN.get(found[2])
    return float(found[1]) * scale if scale else otherwise


def has_plain_ink(style: Style) -> bool:
    """Whether it sets a colour, and the letters are drawn with nothing else."""
    return "color" in style and not any(
        name.endswith(("background-clip", "text-stroke", "text-shadow")) for name in style
    )


def is_struck(style: Style) -> bool:
    return "line-through" in style.get("text-decoration", "") or "line-through" in style.get("text-decoration-line", "")


def background_of(style: Style) -> str | None:
    return style.get("background-image") or style.get("background-color") or style.get("background")


@lru_cache(maxsize=512)
def colour_of(value: str) -> Colour | None:
    if found := _HEX_COLOUR.fullmatch(value):
        digits = found[1] if len(found[1]) > 4 else "".join(digit + digit for digit in found[1])
        red, green, blue, opacity = bytes.fromhex(digits.ljust(8, "f"))
        return red, green, blue, opacity / 255
    parts = _COLOUR_PART.findall(value)
    if not value.startswith(("rgb", "hsl")) or len(parts) not in (3, 4) or "var(" in value:
        return _NAMED_COLOURS.get(value)
    alpha = float(parts[3][0]) / (100 if parts[3][1] else 1) if len(parts) == 4 else 1
    first, second, third = (float(number) * (2.55 if percent else 1) for number, percent in parts[:3])
    if value.startswith("rgb"):
        return first, second, third, alpha
    is_grey = second == 0 or not _LEAST_CONTRAST < third < 255 - _LEAST_CONTRAST
    return (third, third, third, alpha) if is_grey or alpha < _FAINTEST else None


def blends(ink: Colour | None, paper: Colour | None) -> bool:
    if ink is None or ink[3] < _FAINTEST:
        return ink is not None
    return paper is not None and paper[3] == 1 and all(abs(ink[n] - paper[n]) < _LEAST_CONTRAST for n in range(3))
