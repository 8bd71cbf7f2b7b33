"""A page's text layer, read from PDFium as lines of placed words."""

import ctypes
import math
import re
from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, count, groupby, repeat, takewhile

import pypdfium2.raw as api

from webken.extract.fonts import is_monospaced
from webken.extract.pdf.boxes import Box, union_of
from webken.extract.pdf.characters import ACCENTS, HYPHEN, Characters, accented, clean
from webken.extract.pdf.digits import join_letter_spaced
from webken.extract.pdf.directions import RIGHT_TO_LEFT, in_reading_order, without_false_spaces
from webken.extract.pdf.formulas import Glyph, spell_formulas
from webken.extract.pdf.late_scripts import with_scripts_in_place
from webken.extract.pdf.lines import Line, Word, line_of
from webken.extract.pdf.math_fonts import is_mathematics
from webken.extract.pdf.native import (
    address_of,
    character_matrix,
    character_object,
    character_origin,
    character_size,
    loose_box,
)

# A row of dots is one word.
_WORD = re.compile(rf"(\.(?: \.){{4,}}|[^\s{HYPHEN}]+{HYPHEN}?|{HYPHEN})")

_ACCENT = re.compile(rf"[{''.join(ACCENTS)}](?<=[^`])")
_DIGIT_INSIDE_WORD = re.compile(r"\d(?<=\S\d)\d*(?=[^\s\d])")
_RAISED_FIGURES = re.compile(r"(\d+) (?=[^\W\d])")  # As `_by_character` parts them from their word.
_SIGNS = "-−–+"
# For each quarter turn: which of PDFium's left, top, right and bottom is each of ours, and its sign.
_TURNED: tuple[tuple[tuple[int, int], ...], ...] = (
    ((0, 1), (1, -1), (2, 1), (3, -1)),
    ((1, -1), (2, -1), (3, -1), (0, -1)),
    ((2, -1), (3, 1), (0, -1), (1, 1)),
    ((3, 1), (0, 1), (1, 1), (2, 1)),
)
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|(cm|sf|ec)(ss)?(bx|b\d|sx)|[-.]bd?(it?)?$", re.IGNORECASE)

# In heights of a character's box:
_SHARED_HEIGHT = 0.4  # Two words of one line overlap by more.
_TOUCHING = 0.12
_TALL_WORD = 2
_UPENDED = 0.9
_RAISED_WORD = 0.2
_RAISED_LETTER = 0.25
_LOWERED = 0.04
_TINY, _SCRIPT_SIZE = 0.4, 0.85  # A superscript's size lies between these.
_LINE_NUMBER_SIZE = 0.9
_WIDEST_LETTER = 1.1
_WORD_GAP = 0.5
_RIGHT_TO_LEFT_WORD_GAP = 0.15
_ACCENT_OVERLAP = 0.15
_SMALLEST_FONT, _LARGEST_FONT = 0.2, 4
_BASELINE_SLACK = 1.5  # In points.
_SAME_DIRECTION = math.cos(math.radians(22))  # Italics slant less.
_SLANTED = 0.2  # Of a quarter turn.
_AXIS = 0.25  # Above the baseline.
_ANGLE_SAMPLES = 24
_TEXT_FONT_IN_CODE = 0.25  # Of a line's characters.
_PITCH_SLACK = 0.01
_WORDS_TO_SHOW_PITCH = 4


class TextLayer:
    def __init__(self, characters: Characters) -> None:
        self._characters = characters
        self._handle = characters.page.raw
        self._text = characters.text
        self._turns = self._usual_turns()
        self._address = address_of(self._handle)
        self._matrix = api.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._right_to_left = bool(RIGHT_TO_LEFT.search(self._text))
        self._upended: set[int] = set()
        self._accents = [match.start() for match in _ACCENT.finditer(self._text)]
        self.variables = [index for index, font in characters.maths.items() if is_mathematics(self._text[index], font)]

    def place(self, left: float, bottom: float, right: float, top: float) -> Box:
        """From the PDF's coordinates to ours: left, top, right, bottom."""
        sides = (left, top, right, bottom)
        (a, first), (b, second), (c, third), (d, fourth) = _TURNED[self._turns]
        return sides[a] * first, sides[b] * second, sides[c] * third, sides[d] * fourth

    def lines(self) -> list[Line]:
        runs: list[list[Word]] = []
        run: list[Word] = []
        last = Word("", 0, math.inf, 0, math.inf, 0)
        for word in self._words():
            if word.bottom == last.bottom and word.left > last.right + 1:
                run.append(word)
            elif not self._on_one_line(last, word):
                runs.append(run := [word])
            elif not self._join_script(last, word):
                run.append(word)
            last = run[-1]
        if self._right_to_left:
            runs = [without_false_spaces(in_reading_order(words)) for words in runs]
        elif self.variables or any(self._text[at - 1 : at + 2].strip() in ACCENTS for at in self._accents):
            return _with_upended_joined(list(self._with_formulas(runs)))
        return _with_upended_joined([self._line(words) for words in with_scripts_in_place(runs)])

    def _with_formulas(self, runs: list[list[Word]]) -> Iterator[Line]:
        starts = [run[0].index for run in runs] + [len(self._text)]
        holding = {bisect(starts, index) - 1 for index in self.variables + self._accents}
        # PDFium cuts a line at a stacked script, and the piece may hold no letter of its own.
        holding |= {other for number in holding for other in (number - 1, number + 1)}
        for is_formula, group in groupby(
            range(len(runs)), lambda number: number in holding and self._is_level(starts[number])
        ):
            numbers = list(group)
            if not is_formula:
                yield from (self._line(runs[number]) for number in numbers)
                continue
            for words, baseline in spell_formulas(self._glyphs(range(starts[numbers[0]], starts[numbers[-1] + 1]))):
                line = self._line(words)
                line.y = baseline
                yield line

    def _is_level(self, index: int) -> bool:
        return self._turns_at(index) == self._turns

    def _glyphs(self, span: range) -> list[Glyph]:
        indices = [index for index in span if not self._text[index].isspace()]
        lefts, _, rights, _ = self._sides(indices)
        glyphs = []
        for index, left, right in zip(indices, lefts, rights, strict=True):
            size, y = self._size_at(index), self._baseline_at(index)
            is_large = self._characters.maths.get(index) == "large signs" or self._text[index] == "√"
            if is_large and self._text[index] not in ACCENTS:
                # It hangs from its origin, centred on the line.
                _, top, _, bottom = self.place(*self._characters.page.get_charbox(index))
                y = (top + bottom) / 2 + _AXIS * size
            glyphs.append(Glyph(self._text[index], index, left, right, y, size, is_large, self._text[index - 1] == " "))
        return glyphs

    def _size_at(self, index: int) -> float:
        """Also sets `_matrix`."""
        character_matrix(self._address, index, ctypes.addressof(self._matrix))
        size: float = abs(character_size(self._address, index)) * math.hypot(self._matrix.c, self._matrix.d)
        return size or 1.0

    def _baseline_at(self, index: int) -> float:
        character_origin(self._address, index, ctypes.addressof(self._x), ctypes.addressof(self._y))
        x, y = self._x.value, self._y.value
        return self.place(x, y, x, y)[1]

    def letters_of(self, word: Word) -> list[tuple[str, Box]]:
        """With their boxes. A word that was rewritten on the way counts as one letter."""
        if word.index < 0 or not self._text.startswith(word.text, word.index):
            return [(word.text, word.box)]
        boxes = zip(*self._sides(range(word.index, word.index + len(word.text))), strict=True)
        return list(zip(word.text, boxes, strict=True))

    def _on_one_line(self, last: Word, word: Word) -> bool:
        height = min(word.bottom - word.top, last.bottom - last.top)
        shared = min(word.bottom, last.bottom) - max(word.top, last.top)
        if shared <= _SHARED_HEIGHT * height or (word.right <= last.left and not self._right_to_left):
            return False
        if (last.index in self._upended) != (word.index in self._upended):
            return False
        # A slanted watermark's box is level with many lines.
        is_tall = max(word.bottom - word.top, last.bottom - last.top) > _TALL_WORD * height
        return not is_tall or math.cos(self._angle_at(last.index) - self._angle_at(word.index)) > _SAME_DIRECTION

    def _join_script(self, last: Word, word: Word) -> bool:
        """PDFium breaks a word around a superscript or a subscript."""
        height = last.bottom - last.top
        is_broken_off = self._text[word.index - 1] == "\n" or "^" in last.text
        if not is_broken_off or abs(word.left - last.right) > _TOUCHING * height:
            return False
        raised = last.bottom - word.bottom > _RAISED_WORD * height and word.bottom - word.top <= height
        is_lowered = word.bottom - last.bottom > _LOWERED * height and word.bottom - word.top < _SCRIPT_SIZE * height
        if power := _RAISED_FIGURES.match(word.text):
            # They touch the word before, so they are no footnote's number.
            word.text = f"^{power[1]}{word.text[power.end() :]}"
        elif raised and _is_power(word.text):
            last.text += "^"
        elif (last.text[-1] + word.text[0]).isdigit() and abs(word.bottom - last.bottom) > _LOWERED * height:
            # Figures at different heights are never one number.
            last.text += "_" if is_lowered else " "
        last.text += word.text
        last.right = word.right
        return True

    def _angle_at(self, index: int) -> float:
        return float(api.FPDFText_GetCharAngle(self._handle, index))

    def _turns_at(self, index: int) -> int:
        return round(self._angle_at(index) / (math.pi / 2)) % 4

    def _usual_turns(self) -> int:
        """Quarter turns, clockwise, of most of the text."""
        samples = range(0, len(self._text), len(self._text) // _ANGLE_SAMPLES + 1)
        turns = Counter(self._turns_at(index) for index in samples if not self._text[index].isspace())
        return max(turns, key=turns.__getitem__, default=0)

    def _sides(self, indices: Sequence[int], wanted: slice = slice(4)) -> list[list[float]]:
        """The lefts, tops, rights and bottoms of these characters."""
        values = array("f", bytes(16 * len(indices)))
        start, _ = values.buffer_info()
        list(map(loose_box, repeat(self._address), indices, range(start, start + 16 * len(indices), 16)))
        return [
            values[side::4].tolist() if sign > 0 else [-value for value in values[side::4]]
            for side, sign in _TURNED[self._turns][wanted]
        ]

    def _words(self) -> list[Word]:
        """From the boxes of their first and last characters: a call for every character would take twice as long."""
        pieces = _WORD.split(self._text)
        offsets = list(accumulate(map(len, pieces)))
        texts, starts = pieces[1::2], offsets[0:-1:2]
        lefts, tops, _, bottoms = self._sides(starts)
        rights, last_bottoms = self._sides([end - 1 for end in offsets[1::2]], slice(2, 4))
        words = list(map(Word, texts, lefts, tops, rights, bottoms, starts))
        doubtful = {
            position
            for position, text, left, top, right, bottom, last_bottom in zip(
                count(), texts, lefts, tops, rights, bottoms, last_bottoms
            )
            if not 0 < right - left < _WIDEST_LETTER * len(text) * (bottom - top)
            or (bottom != last_bottom and _ends_off_line(text, last_bottom - bottom, bottom - top))
        }
        doubtful.update(bisect(starts, index) - 1 for index in self._possible_scripts_and_accents())
        if self._right_to_left:
            doubtful.update(position for position, text in enumerate(texts) if RIGHT_TO_LEFT.search(text))
        for position in sorted(doubtful, reverse=True):
            words[position : position + 1] = self._by_character(starts[position], texts[position])
        join_letter_spaced(words, self._text)
        odd = [word for word in words if not (word.text.isascii() and word.text.isprintable())]
        for word in odd:
            word.text = clean(word.text)
        return words if all(word.text for word in odd) else [word for word in words if word.text]

    def _possible_scripts_and_accents(self) -> list[int]:
        """A word's ends do not show a script before a comma or a bracket. But that is drawn apart from what follows."""
        handle = self._address
        ends = [match.end() for match in _DIGIT_INSIDE_WORD.finditer(self._text)]
        apart = [end for end in ends if character_object(handle, end - 1) != character_object(handle, end)]
        return apart + self._accents

    def _by_character(self, start: int, text: str) -> list[Word]:
        """A closer look at a word that may hold a superscript, run right to left, or span two cells of a table."""
        boxes = list(zip(*self._sides(range(start, start + len(text))), strict=True))
        split = _WORD_GAP
        if self._turns_at(start) != self._turns:
            self._upended.add(start)
            return [Word(text, *union_of(boxes), start)]
        if self._right_to_left and RIGHT_TO_LEFT.search(text):
            # PDFium reverses the text by character, and so scrambles the letters of a ligature, which share a box.
            glyphs = groupby(zip(boxes, text, strict=True), key=lambda pair: pair[0])
            # It also misplaces the spaces around Latin words.
            split = _RIGHT_TO_LEFT_WORD_GAP
            text = "".join("".join(letter for _, letter in glyph)[::-1] for _, glyph in glyphs)
        words: list[Word] = []
        for offset, (letter, (left, top, right, bottom)) in enumerate(zip(text, boxes, strict=True)):
            word = words[-1] if words else None
            if word is None or max(left - word.right, word.left - right) > split * (bottom - top) > 0:
                words.append(Word(letter, left, top, right, bottom, start + offset))
                continue
            _, last_top, last_right, last_bottom = boxes[offset - 1]
            rise, height, last_height = last_bottom - bottom, bottom - top, last_bottom - last_top
            is_smaller = _TINY * last_height < height < _SCRIPT_SIZE * last_height
            follows_script = -rise > _RAISED_LETTER * height and last_height < _SCRIPT_SIZE * height
            if rise > _RAISED_LETTER * last_height and is_smaller and _is_power(text[offset:]):
                word.text += "^"
            elif -rise > _LOWERED * last_height and is_smaller and (word.text[-1] + letter).isdigit():
                word.text += "_"
            elif (
                follows_script
                and word.text[-1].isdigit()
                and (letter.isdigit() or (word.text.isdigit() and letter.isalpha()))
            ):
                word.text += " "
            if letter in ACCENTS and word.text[-1].isalpha() and (left + right) / 2 < last_right:
                word.text = word.text[:-1] + accented(word.text[-1], letter)
            elif word.text[-1] in ACCENTS and letter.isalpha() and left < last_right - _ACCENT_OVERLAP * height:
                word.text = word.text[:-1] + accented(letter, word.text[-1])
            else:
                word.text += letter
            word.left, word.right = min(word.left, left), max(word.right, right)
            word.top, word.bottom = min(word.top, top), max(word.bottom, bottom)
        return words

    def _line(self, words: list[Word]) -> Line:
        texts = [word.text for word in words]
        longest = words[texts.index(max(texts, key=len))]
        index = longest.index
        if len(longest.text) > 3 and longest.text[0].isdigit():
            # Past a footnote's number, which is smaller than its text.
            index += 2
        size, matrix = self._size_at(index), self._matrix
        height = longest.bottom - longest.top
        turns, is_slanted = _direction(matrix.a, matrix.b, matrix.c)
        upright = turns == self._turns
        if (size < _SMALLEST_FONT * height and upright) or size > _LARGEST_FONT * height:
            # A bitmap font's size is in units of its own.
            size = height
        line = line_of(words, self._baseline_at(index), max(round(size, 1), 1.0))
        line.upright, line.slanted = upright and not is_slanted, is_slanted
        # A listing's line numbers are set in the text's font.
        if len(words) > 1 and texts[0].isdigit() and words[0].bottom - words[0].top < _LINE_NUMBER_SIZE * height:
            words = words[1:]
        bold, mono = self._style(words[0].index)
        line.bold = bold and all(any(self._style(word.index)) for word in words[1:])
        line.mono = _has_one_pitch(words, known=mono) or (mono and self._is_code(words))
        line.starts_in_code = mono
        if texts[-1][-1] in "./" and not line.mono:
            line.ends_in_code = self._style(words[-1].index + len(texts[-1]) - 1)[1]
        if self._right_to_left and RIGHT_TO_LEFT.search(line.text):
            line.mono = False
        return line

    def _is_code(self, words: list[Word]) -> bool:
        """Monospaced, but for a comment or a placeholder, which manuals set in the text's font."""
        code = [words[0], *takewhile(lambda word: word.text not in ("#", "##", "//", "/*"), words[1:])]
        allowance = _TEXT_FONT_IN_CODE * sum([len(word.text) for word in code])
        others = accumulate(len(word.text) for word in code[1:] if not self._style(word.index)[1])
        return all(length <= allowance for length in others)

    def _style(self, index: int) -> tuple[bool, bool]:
        return _style_of(self._characters.font_at(index))


def _with_upended_joined(lines: list[Line]) -> list[Line]:
    """The words of a label that runs up or down the page become one, or they would be read from the top."""
    if all(line.upright for line in lines):
        return lines
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else line
        if line.upright or last.upright or line.slanted or last is line or not _is_in_file(last, line):
            joined.append(line)
            continue
        # The other words of these lines are neighbouring labels, at the same height.
        (*before, one), (other, *after) = last.words, line.words
        label = Word(f"{one.text} {other.text}", *union_of([one.box, other.box]), one.index)
        joined[-1] = last.holding([*before, label, *after])
    return joined


def _is_in_file(last: Line, line: Line) -> bool:
    one, other = last.words[-1], line.words[0]
    gap = max(one.top - other.bottom, other.top - one.bottom)
    return abs(one.x - other.x) < _SHARED_HEIGHT * line.size and gap < line.size


@lru_cache(256)
def _direction(a: float, b: float, c: float) -> tuple[int, bool]:
    """A text matrix's quarter turns, and whether it is between two. Italics lean, but keep their baseline level."""
    slope = math.atan2(b, a) / (math.pi / 2)
    return round(math.atan2(c, a) / (math.pi / 2)) % 4, abs(slope - round(slope)) > _SLANTED


@lru_cache(256)
def _style_of(font: str) -> tuple[bool, bool]:
    """Whether a font is bold, and whether it is monospaced."""
    return bool(_BOLD.search(font)), is_monospaced(font)


def _ends_off_line(word: str, drop: float, height: float) -> bool:
    """Whether it runs up or down the page, or ends in a script."""
    if abs(drop) > _UPENDED * height:
        return True
    # A subscript's box hardly drops, since it is smaller too. That matters only where it would lengthen a number.
    return word[-2:].isdigit() or (abs(drop) > _BASELINE_SLACK and not word.isalpha())


def _is_power(text: str) -> bool:
    return text.lstrip(_SIGNS + "(")[:1].isalnum()


def _has_one_pitch(words: list[Word], *, known: bool) -> bool:
    """Unless its font is `known` to be monospaced, it takes several different words to show it."""
    pitch = (words[0].right - words[0].left) / len(words[0].text)
    for word in words:
        if abs((word.right - word.left) / len(word.text) - pitch) > _PITCH_SLACK * pitch:
            return False
    if known:
        return True
    return len({word.text for word in words if word.text.isascii() and word.text.islower()}) >= _WORDS_TO_SHOW_PITCH
