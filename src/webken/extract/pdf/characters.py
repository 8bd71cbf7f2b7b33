"""A page's characters as a reader sees them, and whether they are text at all."""

import ctypes
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from unicodedata import normalize

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.fonts import UNKNOWN_SYMBOL, from_symbol_font, is_symbolic, repaired_symbols
from webken.extract.pdf.digits import false_twos, late_points
from webken.extract.pdf.garbling import (
    MEANINGLESS,
    are_tex_signs,
    from_glyph_numbers,
    is_code,
    is_garbage,
    is_unpronounceable,
)
from webken.extract.pdf.math_fonts import MathFont, as_shown, math_font
from webken.extract.pdf.native import (
    address_of,
    as_object,
    bounds_of,
    character_code,
    character_object,
    is_unmapped,
    object_font,
)
from webken.extract.pdf.objects import PageObjects

HYPHEN = "\ufffe"
"""What PDFium makes of a hyphen at the end of a line. No line break follows it."""

# TeX's older fonts draw an accent and its letter as two characters.
ACCENTS = dict(zip("´`¨ˆ˜ˇ˘˚˝¯¸", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u030b\u0304\u0327", strict=True))
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
# Word's bullets and ticks, where their symbol font has lost its name.
_BULLETS = dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf076\uf06e", "•") | dict(
    zip("\uf0fb\uf0fc\uf0fd\uf0fe\uf0a8", "✗✓☒☑☐", strict=True)
)
_REPLACEMENTS = {HYPHEN: "-", **_LIGATURES, **_BULLETS}
_UNPRINTABLE = re.compile(f"[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\uffff{''.join(_REPLACEMENTS)}][\udc00-\udfff]?")
# Codes of the Symbol font for ±, ≥, ≤, °, ×, μ and Ω, where what stands beside them leaves no doubt of the font.
_UNIT_OR_SIGN = re.compile(
    "[\uf0b1\uf0b3\uf0a3\uf0b0\uf0b4\uf06d\uf057]"
    r"(?:(?<=[^\uf06d\uf057])(?:(?=\d)|(?<=\d.))|(?<=\uf06d)(?=[gmlLsAFVW]\b)|(?<=[\dkM]\uf057))"
)
# TeX's ligatures in its two usual encodings, for a bitmap font, which gives only their codes.
_TEX_LIGATURES = dict(zip("\x0b\x0c\x0e\x1b\x1c\x1d\x1e", "ﬀﬁﬃﬀﬁﬂﬃ", strict=True))
_TEX_LIGATURE = re.compile(f"[{''.join(_TEX_LIGATURES)}](?:(?=[a-z])|(?<=[a-z][\x0b\x1b]))")
_HYPHEN_OR_UNKNOWN = re.compile(f"[\x02{HYPHEN}]")  # PDFium also gives these for glyphs that it cannot name.
_FALSE_SPACE = re.compile("[\x0b\x0c\x1c-\x1f\x85]")
_BEFORE_CONTRACTION = re.compile(r" (?=(?:[st]|re|ll|ve) )(?<=[A-Za-z] )")
_LEAST_INK = 0.5  # In points.
_NO_WIDTH = 0.01
_FEW_OBJECTS = 30
_SAMPLES = 40
_LETTERS_TO_SHOW_PITCH = 8
_ONE_WIDTH = 0.7  # Of the letters.
_SHORT_TEXT = 8  # Characters. PDFium gives a run of spaces as one.
_GARBLED_PASSAGE = 60  # Characters. Less garbage than this is marked where it stands.


class Characters:
    def __init__(self, page: pdfium.PdfPage, objects: PageObjects) -> None:
        self._fonts = dict(zip(objects.texts, map(object_font, objects.texts), strict=True))
        handles = {address: ctypes.cast(address, api.FPDF_FONT) for address in set(self._fonts.values())}
        absent = {address for address, font in handles.items() if not api.FPDFFont_GetIsEmbedded(font)}
        self._widened = _give_width([item for item, font in self._fonts.items() if font in absent] if absent else [])
        self.page = page.get_textpage()
        self._address = address_of(self.page.raw)
        self._read = self._characters()
        self._names = {address: _name_of(font) for address, font in handles.items()}
        symbolic = {address: name for address, name in self._names.items() if is_symbolic(name)}
        mathematical = {address: kind for address, name in self._names.items() if (kind := math_font(name))}
        self.maths: dict[int, MathFont] = {
            index: kind for font, kind in mathematical.items() for index in self._set_in(font)
        }
        """The characters that are set in a font for mathematics."""
        text = _UNIT_OR_SIGN.sub(lambda match: from_symbol_font(match[0], "Symbol"), self._with_symbols(symbolic))
        text = _replaced(text, {index: as_shown(text[index], kind) for index, kind in self.maths.items()})
        minus_signs = dict.fromkeys(false_twos(self.page, text, self.font_at), "−")
        text = _replaced(text, minus_signs | late_points(self.page, text) | _apostrophes(self.page, text))
        text = _replaced(text, dict.fromkeys(self._bare_codes(), UNKNOWN_SYMBOL))
        self._plain = _FALSE_SPACE.sub(UNKNOWN_SYMBOL, _TEX_LIGATURE.sub(lambda match: _TEX_LIGATURES[match[0]], text))
        self._typewriters = {font for font, name in self._names.items() if not name and self._has_one_width(font)}
        self._names |= dict.fromkeys(self._typewriters, "Courier")
        garbage: list[int] = []
        for indices in self._garbled_fonts({*symbolic, *mathematical}):
            bare = [index for index in indices if is_unmapped(self._address, index) == 1]
            letters = from_glyph_numbers("".join([self._read[index] for index in bare]), self.font_at(indices[0]))
            if letters and 2 * len(bare) > len(indices):
                self._plain = _replaced(self._plain, dict(zip(bare, letters, strict=True)))
            else:
                garbage += indices
        is_passage = len(garbage) >= min(_GARBLED_PASSAGE, len(text) / 2) > 0
        self.is_garbled = is_passage or is_unpronounceable(text)
        self.text = _replaced(self._plain, dict.fromkeys(garbage, " " if is_passage else UNKNOWN_SYMBOL))
        """One character for each of PDFium's indices. Those that are known to be garbage are blanked out."""

    def blank_out(self, items: set[int]) -> int:
        """Drops the text of these objects, and counts its words."""
        owners = map(character_object, repeat(self._address), range(len(self.text)))
        hidden = {index for index, owner in enumerate(owners) if owner in items}
        words = "".join([letter if index in hidden else " " for index, letter in enumerate(self.text)]).split()
        self.text = _replaced(self.text, dict.fromkeys(hidden, " "))
        return len(words)

    def unspelled(self) -> set[int]:
        """The objects that have ink and no text. Asking every character is slow, so each font's last goes first."""
        samples = _inked(list({font: item for item, font in self._fonts.items()}.values()))
        samples = [item for item in samples if item not in self._widened]
        # InDesign may say that a whole line stands for a tab.
        if "\t" not in self._read and all(_has_text(item, self.page) for item in samples):
            return set()
        letters = [index for index, character in enumerate(self._read) if character not in " \t"]
        spelled = set(map(character_object, repeat(self._address), letters))
        return set(_inked([item for item in self._fonts if item not in spelled])) - self._widened

    def plain_text(self) -> str:
        return clean(self._plain.replace("\r\n", "\n").replace(HYPHEN, "-\n")).strip("\n")

    def font_at(self, index: int) -> str:
        return self._names.get(self._fonts.get(character_object(self._address, index), 0), "")

    def _characters(self) -> str:
        length = self.page.count_chars()
        text: str = self.page.get_text_range()
        if len(text) != length:
            codes = map(character_code, repeat(self._address), range(length))
            text = "".join([chr(min(code, 0x10FFFF)) for code in codes])
        return _HYPHEN_OR_UNKNOWN.sub(lambda at: HYPHEN if api.FPDFText_IsHyphen(self.page, at.start()) else "\0", text)

    @cached_property
    def _by_font(self) -> dict[int | None, list[int]]:
        """The indices of each font's characters. Most pages never need them."""
        owners = map(character_object, repeat(self._address), range(len(self._read)))
        indices: dict[int | None, list[int]] = {}
        for index, font in enumerate(map(self._fonts.get, owners)):
            indices.setdefault(font, []).append(index)
        return indices

    def _set_in(self, font: int) -> list[int]:
        """One font's characters. A few bullets are found faster by their places than by asking every character."""
        items = [item for item, own in self._fonts.items() if own == font]
        if len(items) > _FEW_OBJECTS:
            return self._by_font.get(font, [])
        found = []
        for item, (left, bottom, right, top) in zip(items, bounds_of(items), strict=True):
            reach = max(right - left, top - bottom)
            start = api.FPDFText_GetCharIndexAtPos(self.page, (left + right) / 2, (bottom + top) / 2, reach, reach)
            if start < 0 or character_object(self._address, start) != item:
                return self._by_font.get(font, [])
            for indices in (range(start, len(self._read)), range(start - 1, -1, -1)):
                for index in indices:
                    owner = character_object(self._address, index)
                    if owner == item:
                        found.append(index)
                    elif owner:
                        break
        return found

    def _has_one_width(self, font: int) -> bool:
        """A bitmap font has no name to say that it is monospaced. A few of its letters overhang."""
        letters = {self._read[index]: index for index in self._by_font.get(font, ()) if self._read[index].isalpha()}
        boxes = (self.page.get_charbox(index, loose=True) for index in letters.values())
        widths = Counter(round(right - left, 1) for left, _, right, _ in boxes)
        return len(letters) >= _LETTERS_TO_SHOW_PITCH and max(widths.values()) > _ONE_WIDTH * len(letters)

    def _with_symbols(self, fonts: dict[int, str]) -> str:
        """`fonts` names those whose letters stand for symbols."""
        indices = ((index, name) for font, name in fonts.items() for index in self._set_in(font))
        symbols = {index: repaired_symbols(self._read[index], name) for index, name in indices}
        circled = [symbol for symbol in symbols.values() if symbol.isnumeric() and not symbol.isdecimal()]
        if len(circled) > len(set(circled)) == 1:
            # A font that is cut down may give its bullet or tick the code of a circled number. That never counts up.
            symbols |= {index: UNKNOWN_SYMBOL for index, symbol in symbols.items() if symbol == circled[0]}
        return _replaced(self._read, symbols)

    def _bare_codes(self) -> list[int]:
        """macOS numbers the signs that it cannot name from `!` on, in a font of their own. `$5` would read as `!5`."""
        marks = [match.start() for match in re.finditer("!", self._read)]
        owners = {character_object(self._address, index) for index in marks if self._count_unmapped([index])}
        found = []
        for font in {self._fonts[owner] for owner in owners if owner in self._fonts}:
            indices = [index for index in self._by_font[font] if not self._read[index].isspace()]
            codes = {ord(self._read[index]) for index in indices}
            if self._names[font] and max(codes) - ord("!") == len(codes) - 1:
                found += indices
        return found

    def _garbled_fonts(self, symbolic: set[int]) -> list[list[int]]:
        """The characters of each. The labels of a diagram may be garbled on a page whose prose is sound."""
        text = self._read
        samples = range(0, len(text), len(text) // _SAMPLES + 1)
        if not MEANINGLESS.search(self._plain) and not self._count_unmapped(samples):
            return []
        found = []
        for font, indices in self._by_font.items():
            if font is not None and font not in symbolic:
                # With the spaces that PDFium adds, which belong to no font.
                own = "".join([text[at : at + 2] if text[at + 1 : at + 2] in " \r" else text[at] for at in indices])
                if font in self._typewriters and is_code(own):
                    continue
                if is_garbage(own, self._count_unmapped(indices)) or (not self._names[font] and are_tex_signs(own)):
                    found.append(indices)
        return found

    def _count_unmapped(self, indices: Sequence[int]) -> int:
        return list(map(is_unmapped, repeat(self._address), indices)).count(1)


def _inked(items: list[int]) -> list[int]:
    boxes = zip(items, bounds_of(items), strict=True)
    return [item for item, (left, bottom, right, top) in boxes if min(right - left, top - bottom) > _LEAST_INK]


def _has_text(item: int, page: pdfium.PdfTextPage) -> bool:
    units = (ctypes.c_ushort * _SHORT_TEXT)()
    size = ctypes.sizeof(units)
    return bool(api.FPDFTextObj_GetText(as_object(item), page, units, size) > size or set(units) - {0, ord(" ")})


def _apostrophes(page: pdfium.PdfTextPage, text: str) -> dict[int, str]:
    """Visio says that its apostrophe is a space. But a space has no ink."""
    found = {}
    for index in (match.start() for match in _BEFORE_CONTRACTION.finditer(text)):
        (_, bottom, _, top), (_, baseline, _, letter_top) = page.get_charbox(index), page.get_charbox(index + 1)
        if top - bottom > _LEAST_INK and bottom > (baseline + letter_top) / 2:
            found[index] = "’"
    return found


def _replaced(text: str, changes: dict[int, str]) -> str:
    if not changes:
        return text
    characters = list(text)
    for index, character in changes.items():
        characters[index] = character
    return "".join(characters)


def accented(letter: str, accent: str) -> str:
    return normalize("NFC", letter.replace("ı", "i") + ACCENTS.get(accent, accent))


def clean(text: str) -> str:
    return _UNPRINTABLE.sub(_replacement, text)


def _replacement(match: re.Match[str]) -> str:
    if "\ud800" <= match[0][0] <= "\udfff":
        return match[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # A glyph that its font does not explain may be a minus sign, so it leaves a mark.
    return _REPLACEMENTS.get(match[0], UNKNOWN_SYMBOL)


def _name_of(font: object) -> str:
    name = ctypes.create_string_buffer(128)
    api.FPDFFont_GetBaseFontName(font, name, len(name))
    return name.value.decode("latin-1").rpartition("+")[2]


def _give_width(texts: list[int]) -> set[int]:
    """PDFium passes over text of no width, as is a lone character that no installed font has. An outline adds some."""
    narrow = {item for item, box in zip(texts, bounds_of(texts), strict=True) if box[2] - box[0] < _NO_WIDTH}
    for item in map(as_object, narrow):
        api.FPDFTextObj_SetTextRenderMode(item, api.FPDF_TEXTRENDERMODE_STROKE)
        api.FPDFPageObj_SetStrokeWidth(item, 1)
        # Which makes it measure itself again.
        api.FPDFPageObj_Transform(item, 1, 0, 0, 1, 0, 0)
    return narrow
