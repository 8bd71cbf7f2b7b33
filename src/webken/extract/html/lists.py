"""How a list is nested, and what marks each of its items."""

from string import ascii_lowercase
from typing import NamedTuple

from turbohtml import Element

from webken.extract.html import styles
from webken.extract.html.elements import LISTS, child_elements, previous_element

_STYLE_TYPES = {
    **dict.fromkeys(("lower-alpha", "lower-latin", "loweralpha"), "a"),
    **dict.fromkeys(("upper-alpha", "upper-latin", "upperalpha"), "A"),
    **dict.fromkeys(("lower-roman", "lowerroman"), "i"),
    **dict.fromkeys(("upper-roman", "upperroman"), "I"),
    "decimal": "1",
}
_ROMAN_DIGITS = (("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"), "ivx", "xlc", "cdm")
_LARGEST_ROMAN = 999


class Numbering(NamedTuple):
    next: int
    step: int
    kind: str
    """As in the `type` attribute: "1", "a", "A", "i" or "I"."""

    def label(self) -> str:
        number = self.next
        if self.kind in "aA" and number > 0:
            text = ""
            while number:
                number, letter = divmod(number - 1, len(ascii_lowercase))
                text = ascii_lowercase[letter] + text
        elif self.kind in "iI" and 0 < number <= _LARGEST_ROMAN:
            units, *letters = _ROMAN_DIGITS
            places = zip(str(number)[::-1], letters, strict=False)
            text = "".join([units[int(digit)].translate(str.maketrans("ivx", own)) for digit, own in places][::-1])
        else:
            text = str(number)
        return text.upper() if self.kind.isupper() else text

    def at(self, item: Element) -> "Numbering":
        return Numbering(_whole_number(item.attr("value"), self.next), self.step, self.kind)

    def advanced(self) -> "Numbering":
        return Numbering(self.next + self.step, self.step, self.kind)


def numbering_of(element: Element) -> Numbering | None:
    """None for a list with bullets."""
    style = styles.inline_style(element.attr("style") or "")
    if element.tag != "ol" and not style:
        return None
    stated = f"{style.get('list-style-type', '')} {style.get('list-style', '')} {element.attr('class') or ''}"
    kind = next((_STYLE_TYPES[word] for word in stated.split() if word in _STYLE_TYPES), None)
    if element.tag != "ol" and not kind:
        return None
    kind = kind or element.attr("type") or "1"
    is_reversed = element.attr("reversed") is not None
    first = sum(item.tag == "li" for item in child_elements(element)) if is_reversed else 1
    return Numbering(
        next=_whole_number(element.attr("start"), first),
        step=-1 if is_reversed else 1,
        kind=kind if kind in ("a", "A", "i", "I") else "1",
    )


def _whole_number(text: str | None, otherwise: int) -> int:
    text = (text or "").strip()[:9]
    return int(text) if text.removeprefix("-").isdecimal() else otherwise


def nest_lists(body: Element) -> None:
    """Editors put a list straight inside another, and a browser shows it under the item before."""
    for inner in list(body.iter_elements(LISTS | {"dl"})):
        if not (before := previous_element(inner)):
            continue
        if inner.tag != "dl":
            if before.tag == "li":
                before.append(inner)
        # Wikis indent with descriptions that have no term.
        elif before.tag in LISTS and not inner.select_one("dt") and (items := child_elements(before)):
            items[-1].append(inner)
