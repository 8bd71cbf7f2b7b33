"""Text that is no text: a font need not say which letters its shapes are, and then gives arbitrary characters."""

import re

from webken.extract.fonts import UNKNOWN_SYMBOL

MEANINGLESS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")

_WORD_WITH_VOWEL = re.compile(r"\W?(?=\w*[aeiouy])[A-Z]?[a-z]{2,}\W?")
_CONSONANTS = re.compile(r"^[^aeiouy]{4}|[^aeiouy]{5}")
_SMALL_LETTERS = re.compile("[A-Z]?[a-z]{2,}")
_VOWEL = re.compile("[aeiouyAEIOU]")
_IN_CODE = re.compile("[a-z0-9]")
_IN_NAME = re.compile("[A-Za-z0-9_ ]")
_IN_STANDARD_ORDER = re.compile("Arial|TimesNewRoman|CourierNew")
_SPACE_GLYPH = "\x03"
# TrueType's standard order, as far as fonts agree on it.
_GLYPHS = dict(enumerate(bytes([*range(0x20, 0x7F), *range(0x80, 0xCA)]).decode("mac_roman"), ord(_SPACE_GLYPH)))
_COMMON_WORDS = frozenset(("the", "and", "of", "to", "in", "is", "for"))
_ENOUGH_COMMON_WORDS = 8  # To spare most English pages the test.
_FEWEST_CHARACTERS = 12
_FEWEST_DIFFERENT_CHARACTERS = 8  # Fewer are bullets, or the pieces of large brackets.
_FEWEST_DIFFERENT_WORDS = 15
_WORDS_TO_JUDGE = 100
# Shares of the characters or the words:
_MAX_MEANINGLESS = 0.3
_MAX_UNMAPPED = 0.5
_MIN_WORDS = 0.25
_MIN_IN_WORDS = 0.3
_MIN_IN_NAMES = 0.75
_MIN_VOWELS = 0.3
_MIN_PLAIN_WORDS = 0.7
_MAX_UNPRONOUNCEABLE = 0.35


def is_garbage(text: str, unmapped: int) -> bool:
    """`text` is all that one font sets on a page. PDFium found no meaning for `unmapped` of its characters."""
    words = [word for word in re.split("[ \r\n]", text) if word]
    length = sum(map(len, words))
    if length < _FEWEST_CHARACTERS or len(set(text)) < _FEWEST_DIFFERENT_CHARACTERS:
        return False
    if len(MEANINGLESS.findall(text)) > _MAX_MEANINGLESS * length:
        return True
    # TeX's bitmap fonts give no meanings either, but their codes are ASCII.
    if unmapped <= _MAX_UNMAPPED * length or sum(map(_is_word_or_number, words)) >= _MIN_WORDS * len(words):
        return False
    return not _holds_words(text)


def from_glyph_numbers(codes: str, font: str) -> str | None:
    """Many TrueType fonts number their shapes in one order. None unless that gives words or names."""
    text = "".join([_GLYPHS.get(ord(code), UNKNOWN_SYMBOL) for code in codes])
    # A font that was cut down and numbered afresh would give punctuation.
    are_names = _IN_STANDARD_ORDER.match(font) and len(_IN_NAME.findall(text)) > _MIN_IN_NAMES * len(text)
    return text if are_names or (_SPACE_GLYPH in codes and _holds_words(text)) else None


def is_code(text: str) -> bool:
    """Mostly small letters and digits, where arbitrary codes give capitals and signs."""
    return 2 * len(_IN_CODE.findall(text)) > len("".join(text.split()))


def are_tex_signs(text: str) -> bool:
    """A bitmap font for mathematics is known by its codes for minus and times. Its ∈ would read as 2."""
    return ("\x00" in text or "\x01" in text) and not _holds_words(text)


def _holds_words(text: str) -> bool:
    """Even if they are run together with signs and capitals, as in code."""
    runs = _SMALL_LETTERS.findall(text)
    spoken = "".join([run for run in runs if _VOWEL.search(run) and not _CONSONANTS.search(run)])
    has_vowels = len(_VOWEL.findall("".join(runs))) > _MIN_VOWELS * sum(map(len, runs))
    return has_vowels and len(spoken) > _MIN_IN_WORDS * len("".join(text.split()))


def _is_word_or_number(word: str) -> bool:
    return bool(_WORD_WITH_VOWEL.fullmatch(word)) or re.sub(r"[()%$.,-]", "", word).isdigit()


def is_unpronounceable(text: str) -> bool:
    """Prose with its letters swapped for others. A table of abbreviations has digits too, and a gene few letters."""
    words = text.split(maxsplit=_WORDS_TO_JUDGE)[:_WORDS_TO_JUDGE]
    if sum(map(_COMMON_WORDS.__contains__, words)) >= _ENOUGH_COMMON_WORDS:
        return False
    plain = [word for word in (word.rstrip(".,") for word in words) if word.isascii() and word.isalpha()]
    long = {word.lower() for word in plain if len(word) > 3}
    if len(plain) < _MIN_PLAIN_WORDS * len(words) or min(len(long), len(set("".join(long)))) < _FEWEST_DIFFERENT_WORDS:
        return False
    return sum(bool(_CONSONANTS.search(word)) for word in long) > _MAX_UNPRONOUNCEABLE * len(long)
