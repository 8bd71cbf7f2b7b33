"""Lines that hold mathematics, spelled again shape by shape, so that `x_i^2` keeps its scripts."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from unicodedata import combining, normalize

from msgspec import Struct

from webken.extract.pdf.characters import ACCENTS, accented, clean
from webken.extract.pdf.lines import Word

_SIMPLE = re.compile(r"[-−+]?[^\W_]+|.")
_STYLED_LETTERS = re.compile("[\U0001d400-\U0001d7ff\u210e]+")
_SMALLER = 0.85
_NESTED = 0.6
_ASCENT, _DESCENT = 0.8, 0.2
_LEVEL = 0.08
_SCRIPT_REACH = 0.62  # Above or below the baseline.
_LARGE_SIGN_REACH = 0.5
_SPACE = 0.15
_SCRIPT_GAP = 0.6
_SCRIPT_RETURN = 6  # A subscript starts again under its superscript.


class Glyph(Struct, gc=False):
    text: str
    index: int
    left: float
    right: float
    y: float
    """The baseline."""
    size: float
    is_large_sign: bool
    follows_space: bool


def spell_formulas(glyphs: list[Glyph]) -> Iterator[tuple[list[Word], float]]:
    """Each line's words and baseline."""
    for base, line in _lines(_with_accents(_without_echoes(glyphs))):
        words: list[Word] = []
        was_script = False
        for is_script, run in groupby(line, partial(_is_script, base=base)):
            members = list(run)
            pieces = [(members, _scripts(members, base, words))] if is_script else [([g], g.text) for g in members]
            for (first, *rest), text in pieces:
                right = max(glyph.right for glyph in (first, *rest))
                if words and (text[0] in "^_′" or not _is_apart(words[-1], first, after_script=was_script)):
                    words[-1].text += text
                    words[-1].right = max(words[-1].right, right)
                else:
                    top, bottom = base.y - _ASCENT * base.size, base.y + _DESCENT * base.size
                    words.append(Word(text, first.left, top, right, bottom, first.index))
                was_script = is_script
        for word in words:
            word.text = _STYLED_LETTERS.sub(lambda match: normalize("NFKC", match[0]), clean(word.text))
        yield words, base.y


def _is_apart(word: Word, glyph: Glyph, *, after_script: bool) -> bool:
    gap = (glyph.left - word.right) / glyph.size
    return gap > _SPACE or (gap > _SPACE / 2 and glyph.follows_space) or (after_script and glyph.text[0].isalnum())


def _without_echoes(glyphs: list[Glyph]) -> list[Glyph]:
    """Word names each of its mathematical letters twice."""
    seen = set()
    kept = []
    for glyph in glyphs:
        if glyph.text < "\ud800" or (glyph.text, glyph.left, glyph.y) not in seen:
            kept.append(glyph)
            seen.add((glyph.text, glyph.left, glyph.y))
    return kept


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    """An accent may be drawn long before or after its letter."""
    kept = [glyph for glyph in glyphs if glyph.text not in ACCENTS and not combining(glyph.text)]
    for accent in [glyph for glyph in glyphs if glyph.text in ACCENTS or combining(glyph.text)]:
        middle = (accent.left + accent.right) / 2
        level = [glyph for glyph in kept if abs(glyph.y - accent.y) < accent.size and glyph.text[0] not in "()[],."]
        letter = min(level, key=lambda glyph: abs(glyph.left + glyph.right - 2 * middle), default=None)
        if letter and letter.left - _DESCENT * letter.size < middle < letter.right + _DESCENT * letter.size:
            letter.text = accented(letter.text, accent.text)
        else:
            kept.insert(sum(glyph.index < accent.index for glyph in kept), accent)
    return kept


def _lines(glyphs: list[Glyph]) -> Iterator[tuple[Glyph, list[Glyph]]]:
    """Each with a glyph that stands on its baseline."""
    line: list[Glyph] = []
    base, right = glyphs[0], glyphs[0].left
    for glyph in glyphs:
        rise, gap = abs(base.y - glyph.y) / base.size, (glyph.left - right) / base.size
        if _is_script(glyph, base):
            follows = (rise < _SCRIPT_REACH or _is_nested(glyph, line, base)) and -_SCRIPT_RETURN < gap < _SCRIPT_GAP
        elif base.size < _SMALLER * glyph.size or glyph.is_large_sign or base.is_large_sign:
            # What came first was a footnote's number or a large sign, and stood off the baseline.
            follows = rise < _LARGE_SIGN_REACH * max(glyph.size / base.size, 1) and gap > -1
            base = glyph if follows and not glyph.is_large_sign else base
        else:
            follows = rise < 2 * _LEVEL and gap > -1
        if not follows and line:
            yield base, line
            line, base, right = [], glyph, glyph.right
        line.append(glyph)
        right = max(right, glyph.right)
    yield base, line


def _is_nested(glyph: Glyph, line: list[Glyph], base: Glyph) -> bool:
    """Whether it is a script of a script, which stands further from the baseline."""
    return glyph.size < _NESTED * base.size and abs(glyph.y - base.y) < base.size and _is_script(line[-1], base)


def _is_script(glyph: Glyph, base: Glyph) -> bool:
    return glyph.size < _SMALLER * base.size and abs(base.y - glyph.y) > _LEVEL * base.size


def _scripts(glyphs: list[Glyph], base: Glyph, before: list[Word]) -> str:
    sides: dict[bool, list[Glyph]] = {True: [], False: []}
    is_raised, size = glyphs[0].y < base.y, max(glyph.size for glyph in glyphs)
    for glyph in glyphs:
        # A script's own script stays with it.
        if glyph.size > _SMALLER * size:
            is_raised = glyph.y < base.y
        sides[is_raised].append(glyph)
    upper, lower = _spelled(sides[True]), _spelled(sides[False])
    gap = min(glyph.left for glyph in glyphs) - before[-1].right if before else base.size
    is_loose = gap > _SPACE * base.size or before[-1].text[-1] in "(=+−-"
    if upper and lower and is_loose and not (before and before[-1].text[-1] in "∑∏∫"):
        return f"({upper}/{lower})"
    if not before:
        return upper + lower
    power = upper if not upper.strip("′") else f"^{upper}"
    return f"_{lower}{power}" if lower else power


def _spelled(glyphs: list[Glyph]) -> str:
    """One script, with those that it has itself."""
    text, last = "", ""
    for glyph in glyphs:
        mark = ""
        if _is_script(glyph, glyphs[0]):
            mark = "^" if glyph.y < glyphs[0].y else "_"
        text += glyph.text if mark == last else mark + glyph.text
        last = mark
    return text if not text or _SIMPLE.fullmatch(clean(text)) else f"({text})"
