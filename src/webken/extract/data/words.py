"""Finding a word in a million rows within a millisecond or two. The texts are one array, with its words' starts."""

import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webken.extract.data.lists import end_of_value, items_after_key, items_in_brackets

Places = NDArray[Any]

CELL = "\x1f"
"""Stands between the cells of a row."""
_LOWER, _UPPER, _DIGIT, _ALONE = 1, 2, 3, 4
_PRIVATE_USE = 0xE000
# Scripts that put no space between words, in which any character may start one.
_UNSPACED = (range(0x0E00, 0x0F00), range(0x3040, 0xD7B0), range(_PRIVATE_USE, 0xFB00))
_BEFORE_VALUE, _AFTER_VALUE = [ord(mark) for mark in f"{CELL}\n\"'[{{"], [ord(mark) for mark in f"{CELL}\r\n\"']}}"]
_VALUE_OF_KEY = re.compile(
    r"""["']?[ \t]*:[ \t]*(?:"((?:[^"\\\x1f]|\\.)*+)"|'([^'\x1f]*+)'|((?:[^\s,}\]\x1f]| +(?=[^\s#,}\]]))++))?"""
)
_REST_OF_LINE = re.compile(r"""[ \t]*:[ \t]+([^\s"'#\x1f](?:[^\s,\x1f]|,(?![ \t]*[\r\n])| +(?=[^\s#]))*+)""")
_WIDEST_GAP = 8
_MARGIN = 256
LONGEST_WORD = _MARGIN - 2


class WordIndex:
    """Case and accents make no difference. With `is_code`, `camelCase` is two words and values stand between marks."""

    def __init__(self, texts: list[str], *, is_code: bool = False) -> None:
        self.count, self._is_code = len(texts), is_code
        texts = [text if text.isascii() else unicodedata.normalize("NFC", text) for text in texts]
        lengths = np.fromiter(map(len, texts), np.int32, len(texts)) + 1
        self.firsts = (np.cumsum(lengths) - lengths + _MARGIN).astype(np.int32)
        margin = CELL * _MARGIN
        self._codes, kinds = _folded(margin + CELL.join(texts) + margin)
        in_word = kinds > 0
        # The point of 1.5 parts nothing.
        in_word[1:-1] |= (self._codes[1:-1] == ord(".")) & (kinds[:-2] == _DIGIT) & (kinds[2:] == _DIGIT)
        self._edges = ~(in_word & np.roll(in_word, 1))
        self._edges[1:] |= (kinds[1:] == _ALONE) | (kinds[:-1] == _ALONE)
        if is_code:
            self._edges[1:] |= (kinds[:-1] == _LOWER) & (kinds[1:] == _UPPER)
        self._starts = np.flatnonzero(self._edges & in_word).astype(np.int32)
        self._initials = self._codes[self._starts]
        self._cells = np.flatnonzero(self._codes == ord(CELL)).astype(np.int32)

    def find(self, word: str, *, as_prefix: bool = False) -> tuple[Places, Places]:
        """The starts and the ends of its uses. It may be several words, or hold punctuation."""
        codes, kinds = _folded(unicodedata.normalize("NFC", word)[:LONGEST_WORD])
        letters: list[int] = codes.tolist()
        if not kinds.any():
            found = np.flatnonzero(self._codes == letters[0]) if letters else self._starts[:0]
        else:
            first = int(np.argmax(kinds > 0))
            found = self._starts[self._initials == letters[first]] - first
        # From the end, since names and ids often differ only there.
        for index, letter in reversed(list(enumerate(letters))):
            found = found[self._codes[index:].take(found) == letter]
        if not as_prefix:
            found = found[self._edges[found + len(letters)]]
        return found, found + len(letters)

    def find_all(self, pattern: re.Pattern[str]) -> tuple[Places, Places]:
        """The starts and the ends of its matches. Slow, since it reads every text."""
        spans = np.array([found.span() for found in pattern.finditer(_as_text(self._codes))], np.int32).reshape(-1, 2)
        return spans[:, 0], spans[:, 1]

    def owners(self, places: Places) -> Places:
        """The number of the text that each place is in."""
        return np.searchsorted(self.firsts, places, side="right") - 1

    def holders(self, places: Places) -> Places:
        """For each text, whether one of the places is in it."""
        holds = np.zeros(self.count, bool)
        holds[self.owners(places)] = True
        return holds

    def columns(self, places: Places) -> Places:
        firsts = self.firsts[self.owners(places)]
        return np.searchsorted(self._cells, places) - np.searchsorted(self._cells, firsts)

    def cells_of(self, column: int) -> tuple[Places, Places]:
        """The starts and the ends of a column's cells, in the rows that reach it."""
        marks = np.searchsorted(self._cells, self.firsts) + column
        next_rows = np.append(marks[1:] - column, len(self._cells) - _MARGIN + 1)
        marks = marks[marks < next_rows]
        return self._cells[marks - 1] + 1, self._cells[marks]

    def values_of(self, key: str) -> tuple[Places, Places]:
        """The starts and the ends of the values that this key has in JSON or YAML. A block has only its colon."""
        starts, ends = self.find(key)
        text = _as_text(self._codes)
        whole = self.are_whole(starts, ends)
        values = (_value_of_key(text, *key) for key in zip(starts[whole].tolist(), ends[whole].tolist(), strict=True))
        spans = np.array([value.span(value.lastindex or 0) for value in values if value], np.int32).reshape(-1, 2)
        return spans[:, 0], spans[:, 1]

    def items_of(self, key_ends: Places) -> Places:
        """The starts and the ends of the plain items in these keys' lists."""
        text = _as_text(self._codes)
        items = [item for end in key_ends.tolist() for item in items_after_key(text, end)]
        return np.array(items, np.int32).reshape(-1, 2).T

    def are_under(self, places: Places, key: str) -> Places:
        """Which of these places are within a list or an object that this key has."""
        starts, ends = self.find(key)
        near = self.are_whole(starts, ends) & np.isin(self.owners(starts), self.owners(places))
        if not near.any():
            return np.zeros(len(places), bool)
        text, starts, ends = _as_text(self._codes), starts[near], ends[near]
        lasts = [end_of_value(text, *key) for key in zip(starts.tolist(), ends.tolist(), strict=True)]
        before = np.searchsorted(ends, places) - 1
        return np.asarray((before >= 0) & (places < np.maximum.accumulate(lasts)[before]))

    def are_listed(self, starts: Places, ends: Places, key_ends: Places, lists: Places) -> Places:
        """Which of these uses are an item of a list: one after a key, or one of the texts numbered in `lists`."""
        owners = self.owners(starts)
        key_ends, lists = key_ends[np.isin(self.owners(key_ends), owners)], lists[np.isin(lists, owners)]
        if not (len(key_ends) or len(lists)):
            return np.zeros(len(starts), bool)
        text = _as_text(self._codes)
        items = {item for end in key_ends.tolist() for item in items_after_key(text, end)}
        items |= {item for first in self.firsts[lists].tolist() for item in items_in_brackets(text, first)}
        return np.array([use in items for use in zip(starts.tolist(), ends.tolist(), strict=True)], bool)

    def texts(self, starts: Places, ends: Places) -> list[str]:
        """Without case and accents."""
        text = _as_text(self._codes)
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def are_whole(self, starts: Places, ends: Places) -> Places:
        """Which of these uses are all of a cell, a key or a value."""
        before, after = self._codes[starts - 1], self._codes[ends]
        if not self._is_code:
            return np.asarray((before == ord(CELL)) & (after == ord(CELL)))
        is_spaced = (before == ord(" ")) & np.isin(self._codes[starts - 2], [ord(mark) for mark in ":,- {["])
        opens = is_spaced | np.isin(before, [*_BEFORE_VALUE, ord(":"), ord(",")])
        # As before a comment of YAML, or in `{ port: 80 }`.
        is_padded = (after == ord(" ")) & np.isin(self._codes[ends + 1], [ord(mark) for mark in " #}]\r\n"])
        closes = is_padded | np.isin(after, [*_AFTER_VALUE, ord(":"), ord(",")])
        # Nothing ends at the comma of "Korea, Rep.", or at the colon of a bare 12:30.
        closes &= ~np.isin(before, [ord('"'), ord("'")]) | (after == before)
        closes &= (after != ord(":")) | np.isin(self._codes[ends + 1], [ord(mark) for mark in f" \t\r\n{CELL}"])
        return np.asarray(opens & closes)

    def following(self, starts: Places, ends: Places) -> Places:
        """Those of `starts` that are the next word after one of `ends`."""
        if not (len(starts) and len(ends)):
            return starts[:0]
        if len(ends) < len(starts):
            starts = starts[np.minimum(np.searchsorted(starts, ends), len(starts) - 1)]
        else:
            ends = ends[np.maximum(np.searchsorted(ends, starts, side="right") - 1, 0)]
        nexts = self._starts[np.minimum(np.searchsorted(self._starts, ends), len(self._starts) - 1)]
        return np.asarray(starts[(ends <= starts) & (starts <= nexts) & (starts - ends <= _WIDEST_GAP)])


def fold(text: str) -> str:
    """As an index holds it."""
    return _as_text(_folded(unicodedata.normalize("NFC", text))[0])


def _value_of_key(text: str, start: int, end: int) -> re.Match[str] | None:
    """After a bare key that opens its line, as in a block of YAML, a comma is part of the value."""
    opens_line = text[start - _MARGIN : start].rstrip(" -").endswith(("\n", CELL))
    return (opens_line and _REST_OF_LINE.match(text, end)) or _VALUE_OF_KEY.match(text, end)


def _as_text(codes: Places) -> str:
    return codes.tobytes().decode("latin-1" if codes.itemsize == 1 else "utf-16-le")


def _folded(text: str) -> tuple[Places, Places]:
    """Each character without its case and accent, and its kind."""
    codes: Places
    present = list(range(128))
    if text.isascii():
        codes = np.frombuffer(text.encode(), np.uint8)
    else:
        wide = np.frombuffer(text.encode("utf-32-le", errors="replace"), np.uint32)
        codes, beyond = wide.astype(np.uint16), wide > 0xFFFF
        codes[beyond] = _PRIVATE_USE + wide[beyond] % 0x1900
        del wide
        present += np.unique(codes[codes > 127]).tolist()
    folds, kinds = np.zeros(present[-1] + 1, codes.dtype), np.zeros(present[-1] + 1, np.uint8)
    for code in present:
        folds[code], kinds[code] = _fold(code)
    return folds[codes], kinds[codes]


def _fold(code: int) -> tuple[int, int]:
    character = chr(code)
    if any(code in script for script in _UNSPACED):
        return code, _ALONE
    if character in "_\xa0’":
        return ord("'" if character == "’" else " "), 0
    if character.isdigit():
        return code, _DIGIT
    if unicodedata.category(character)[0] not in "LM":
        return code, 0
    plain = ord(unicodedata.normalize("NFD", character.lower())[0])
    return plain if plain <= 0xFFFF else code, _UPPER if character.isupper() else _LOWER
