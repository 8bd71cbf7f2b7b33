"""A page's characters as a reader sees them, and whether they are text at all."""

import ctypes
import re
from itertools import repeat

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.fonts import UNKNOWN_SYMBOL, is_symbolic, repaired_symbols
from webken.extract.pdf.native import address_of, as_object, bounds_of, character_code, character_object, object_font
from webken.extract.pdf.objects import PageObjects

_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
# Word's bullets and ticks, where their symbol font has lost its name.
_BULLETS = dict.fromkeys("\uf0b7\uf0a7\uf0a8\uf0d8\uf076\uf06e", "•") | {"\uf0fc": "✓", "\uf0fb": "✗", "\uf0fe": "☑"}
# PDFium turns a hyphen at the end of a line into U+0002 or U+FFFE, with no line break.
_REPLACEMENTS = {"\x02": "-", "\ufffe": "-", **_LIGATURES, **_BULLETS}
_UNPRINTABLE = re.compile(f"[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\uffff{''.join(_REPLACEMENTS)}][\udc00-\udfff]?")
_MEANINGLESS = re.compile("[\x00\x01\x03-\x08\x0e-\x1b\x7f-\x9f\ue000-\uf8ff\ufffd]")
_CONSONANTS = re.compile(r"^[^aeiouy]{4}|[^aeiouy]{5}")
_WORD_WITH_VOWEL = re.compile(r"(?<!\S)\W?(?=\w*[aeiouy])[A-Z]?[a-z]{2,}\W?(?!\S)")
_NO_WIDTH = 0.01
_SAMPLES = 40
_FEWEST_TO_JUDGE = 20
_FEWEST_DIFFERENT = 15
_WORDS_TO_JUDGE = 100
# Shares of a page's characters or words:
_MAX_MEANINGLESS = 0.3
_MAX_UNMAPPED = 0.5
_MIN_PLAIN_WORDS = 0.7
_MAX_UNPRONOUNCEABLE = 0.35
_MIN_WORDS = 0.25


class Characters:
    def __init__(self, page: pdfium.PdfPage, objects: PageObjects) -> None:
        by_font: dict[int, list[int]] = {}
        for item, font in zip(objects.texts, map(object_font, objects.texts), strict=True):
            by_font.setdefault(font, []).append(item)
        symbolic: dict[int, str] = {}
        for address, items in by_font.items():
            font = ctypes.cast(address, api.FPDF_FONT)
            if is_symbolic(name := _name_of(font)):
                symbolic.update(dict.fromkeys(items, name))
            if not api.FPDFFont_GetIsEmbedded(font):
                _give_width(items)
        self.page = page.get_textpage()
        self.text = self._with_symbols(self._read(), symbolic)
        """One character for each of PDFium's indices."""

    def plain_text(self) -> str:
        return clean(self.text.replace("\r\n", "\n").replace("\ufffe", "-\n").replace("\x02", "-\n")).strip("\n")

    def is_garbled(self) -> bool:
        """A font need not say which letters its shapes are. Its text then comes out as arbitrary characters."""
        text = self.text
        words = text.split()
        length = sum(map(len, words))
        if length < _FEWEST_TO_JUDGE:
            return False
        if len(_MEANINGLESS.findall(text)) > _MAX_MEANINGLESS * length:
            return True
        if _is_unpronounceable(words[:_WORDS_TO_JUDGE]):
            return True
        samples = [index for index in range(0, len(text), len(text) // _SAMPLES + 1) if not text[index].isspace()]
        unmapped = sum(api.FPDFText_HasUnicodeMapError(self.page, index) == 1 for index in samples)
        # TeX's bitmap fonts say nothing either, but their codes are ASCII.
        return unmapped > _MAX_UNMAPPED * len(samples) and not _reads_as_words(text, words)

    def _read(self) -> str:
        length = self.page.count_chars()
        text: str = self.page.get_text_range()
        if len(text) == length:
            return text
        codes = map(character_code, repeat(address_of(self.page.raw)), range(length))
        return "".join([chr(min(code, 0x10FFFF)) for code in codes])

    def _with_symbols(self, text: str, fonts: dict[int, str]) -> str:
        """`fonts` names the font of each object whose letters stand for symbols."""
        if not fonts:
            return text
        owners = map(character_object, repeat(address_of(self.page.raw)), range(len(text)))
        characters = list(text)
        for index, owner in enumerate(owners):
            if owner in fonts:
                characters[index] = repaired_symbols(text[index], fonts[owner])
        return "".join(characters)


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


def _give_width(texts: list[int]) -> None:
    """PDFium passes over text of no width, as is a lone character that no installed font has. An outline adds some."""
    for address, (left, _, right, _) in zip(texts, bounds_of(texts), strict=True):
        if right - left < _NO_WIDTH:
            item = as_object(address)
            api.FPDFTextObj_SetTextRenderMode(item, api.FPDF_TEXTRENDERMODE_STROKE)
            api.FPDFPageObj_SetStrokeWidth(item, 1)
            # Which makes it measure itself again.
            api.FPDFPageObj_Transform(item, 1, 0, 0, 1, 0, 0)


def _is_unpronounceable(words: list[str]) -> bool:
    """Prose with its letters swapped for others. A table of abbreviations has digits too, and a gene few letters."""
    plain = [word for word in (word.rstrip(".,") for word in words) if word.isascii() and word.isalpha()]
    long = {word.lower() for word in plain if len(word) > 3}
    if len(plain) < _MIN_PLAIN_WORDS * len(words) or min(len(long), len(set("".join(long)))) < _FEWEST_DIFFERENT:
        return False
    return sum(bool(_CONSONANTS.search(word)) for word in long) > _MAX_UNPRONOUNCEABLE * len(long)


def _reads_as_words(text: str, words: list[str]) -> bool:
    numbers = sum(word.strip("()%$-").replace(".", "").replace(",", "").isdigit() for word in words)
    return len(_WORD_WITH_VOWEL.findall(text)) + numbers > _MIN_WORDS * len(words)
