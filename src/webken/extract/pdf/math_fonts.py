"""Fonts for mathematics. Many give only their codes, and some claim letters that they do not have."""

import re
from functools import lru_cache
from typing import Literal

from webken.extract.fonts import UNKNOWN_SYMBOL

MathFont = Literal["letters", "signs", "large signs", "publisher's signs", "pi", "operators", "unicode"]

_NAMES: dict[MathFont, str] = {
    "letters": r"cmmib?\d|mathitalic|^r?(n?tx|px|newtx|newpx)b?mi\d?$|^r?mtmi|^advp4c4e51",
    "signs": r"cmb?sy\d|lmmathsymbols|^(n?tx|px)b?sys?$|^mtsyn?$",
    "large signs": r"cmex\d|mathextension|^(n?tx|px)exs?$|^mtex$",
    "publisher's signs": r"^adv(p4c4e74|macmthsy|mathsymb|mt_sy)",
    "pi": r"^advps?(7da6|586b)|greekwithmathpi",
    "operators": r"^opensymbol",
    "unicode": r"math(?!ematicalpi|pi)",
}
_LATIN_LETTERS = dict.fromkeys(range(0xA1, 0x100), UNKNOWN_SYMBOL)


def _codes(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


# TeX's encodings, but for the codes that are also the right name of one of the font's own shapes.
_TABLES: dict[MathFont, dict[int, str]] = {
    "letters": {
        **{code: mark for code, mark in _LATIN_LETTERS.items() if chr(code) != "µ"},
        **_codes(0x0B, "αβ"),
        **_codes(0x0E, "δϵζηθικλμνξπρστυϕχ"),
        **_codes(0x21, "ωεϑϖϱςφ"),
        **dict(zip(b":;=@`", ".,/∂ℓ", strict=True)),
    },
    "signs": {
        **{code: mark for code, mark in _LATIN_LETTERS.items() if chr(code) not in "±×÷·¬°§¶©®"},
        **_codes(0x03, "∗÷⋄±∓⊕"),
        **_codes(0x0E, "∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻"),
        **_codes(0x21, "→↑↓↔"),
        **_codes(0x30, "′∞∈∋△▽/↦∀∃¬∅ℜℑ⊤⊥"),
        **_codes(0x5B, "∪"),
        **_codes(0x5E, "∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|∥↕⇕\\≀√⨿∇∫"),
    },
    "large signs": {
        **dict.fromkeys([*range(0x03, 0x0A), *range(0x0E, 0x20), *range(0x21, 0x7F)], UNKNOWN_SYMBOL),
        **{code: chr(code) for code in b"()[]{}|"},
        **_codes(0x10, "()()[]⌊⌋⌈⌉{}⟨⟩"),
        **_codes(0x21, ")[]"),
        **_codes(0x50, "∑∏∫⋃⋂⊎⋀⋁∑∏∫"),
        **_codes(0x62, "ˆˆˆ˜˜˜[]"),
        **_codes(0x6E, "{}√√√√√"),
    },
    "publisher's signs": dict(zip(map(ord, "¼þðÞ½"), "=+()[", strict=True)),
    "pi": dict(zip(b",.123456#$", "<>+−×÷=±≤≥", strict=True)),
    "operators": {},
    "unicode": {},
}


@lru_cache(256)
def math_font(name: str) -> MathFont | None:
    return next((kind for kind, pattern in _NAMES.items() if re.search(pattern, name, re.IGNORECASE)), None)


def is_mathematics(character: str, font: MathFont) -> bool:
    """These fonts also set bullets and rows of dots."""
    if font in ("letters", "unicode"):
        return character not in ".,/<> "
    return font == "large signs" or (font == "operators" and character in "=+−×∑∫")


def as_shown(character: str, font: MathFont) -> str:
    return _TABLES[font].get(ord(character), character)
