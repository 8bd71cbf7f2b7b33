"""Words and lines with their places, on a page that is turned to read upright, with y growing downwards.

Places are in points. The layout's thresholds are in ems (multiples of the font's size) unless they say otherwise.
A step is the distance from one baseline to the next.
"""

from collections import Counter
from collections.abc import Iterable
from operator import sub

from msgspec import Struct

from webken.extract.pdf.boxes import Box

WIDE_GAP = 1.0
"""More than a space between words."""
MID_LETTER = 0.3
"""How far above the baseline the middle of a small letter is."""
SAME_ROW = 0.5
"""A step below this is no new line."""


class Word(Struct, gc=False):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    index: int
    """Of its first character in the page's text layer."""
    link: str | None = None

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2


class Line(Struct, eq=False):
    """Words that the PDF draws one after another at one height."""

    words: list[Word]
    text: str
    left: float
    right: float
    y: float
    """The baseline."""
    size: float
    gap: float
    """The widest between two of its words."""
    bold: bool = False
    mono: bool = False
    upright: bool = True
    linked: bool = False
    slanted: bool = False
    starts_in_code: bool = False
    ends_in_code: bool = False
    """With a monospaced point or slash, at which a path or a name may be broken."""

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return self.y - MID_LETTER * self.size

    def holding(self, words: list[Word]) -> "Line":
        """A part of this line."""
        part = line_of(words, self.y, self.size)
        part.bold, part.mono, part.upright, part.linked = self.bold, self.mono, self.upright, self.linked
        part.slanted = self.slanted
        return part


def line_of(words: list[Word], y: float, size: float) -> Line:
    if len(words) == 1:
        return Line(words, words[0].text, words[0].left, words[0].right, y, size, 0.0)
    lefts, rights = sorted([word.left for word in words]), sorted([word.right for word in words])
    return Line(words, spell(words), lefts[0], rights[-1], y, size, max(map(sub, lefts[1:], rights)))


def spell(words: Iterable[Word]) -> str:
    return " ".join([word.text for word in words])


def phrases(words: list[Word], gap: float) -> list[list[Word]]:
    """The runs of words that no gap of this width divides."""
    runs: list[list[Word]] = []
    last = None
    for word in words:
        if last is None or word.left - last.right > gap or last.left - word.right > gap:
            runs.append([word])
        else:
            runs[-1].append(word)
        last = word
    return runs


def usual_size(lines: Iterable[Line]) -> float:
    """The size of most of the text."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)
