"""The runs of text whose meaning is compared with a query's: a few paragraphs at a time, each under its heading."""

import re
from collections.abc import Iterable
from functools import lru_cache
from textwrap import wrap
from typing import NamedTuple

from webken.passages.inline import LINK_TARGET, plain
from webken.passages.layout import Layout, scan
from webken.passages.paragraphs import paragraphs_of
from webken.passages.pieces import Piece

# Stored vectors follow these runs one for one, so a change here takes new names for the indexes on disk.
_USUAL_CHARS = 450
_LONGEST_CHARS = 750
_HEADING_CHARS = 80
# Code costs the model three times as much as prose, and tells it less.
_CODE_CHARS = 120
_NOISE = re.compile(r"[-=_~|+]{3,}|[|`<>{}\[\]]|https?://\S+")

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH_WORDS = frozenset(
    ["the", "and", "that", "with", "this", "are", "you", "not", "from", "when", "can", "which", "be", "it", "or", "if"]
)
_LEAST_ENGLISH_SHARE = 0.03


class Run(NamedTuple):
    paragraphs: range
    text: str


@lru_cache(maxsize=1_000)
def runs_of(piece: Piece) -> list[Run]:
    layout = scan(piece.text)
    runs: list[Run] = []
    for index, (start, end) in enumerate(paragraphs_of(layout)):
        words = _words(layout, start, end)
        if runs and len(runs[-1].text) + len(words) <= _USUAL_CHARS:
            runs[-1] = Run(range(runs[-1].paragraphs.start, index + 1), f"{runs[-1].text} {words}")
        else:
            runs += [Run(range(index, index + 1), part) for part in _even_parts(words)]
    heading = piece.path[-1][:_HEADING_CHARS] if piece.path else ""
    return [run._replace(text=f"{heading}: {run.text}") if heading else run for run in runs]


def is_english(texts: Iterable[str]) -> bool:
    """The model knows no other language."""
    counts = list(map(_english_among_words, texts))
    return sum(english for english, _ in counts) >= _LEAST_ENGLISH_SHARE * sum(words for _, words in counts)


@lru_cache(maxsize=1_000)
def _english_among_words(text: str) -> tuple[int, int]:
    words = _WORD.findall(LINK_TARGET.sub(" ", text).lower())
    return sum(word in _ENGLISH_WORDS for word in words), len(words)


def _words(layout: Layout, start: int, end: int) -> str:
    parts = []
    for block in layout.blocks:
        if block.closing and start <= block.start < end:
            code = " ".join(layout.markdown[block.body : block.body_end].split())
            parts += [*map(plain, layout.markdown[start : block.start].splitlines()), code[:_CODE_CHARS]]
            start = block.end
    parts += map(plain, layout.markdown[start:end].splitlines())
    return " ".join(_NOISE.sub(" ", " ".join(parts)).split())


def _even_parts(words: str) -> list[str]:
    if len(words) <= _LONGEST_CHARS:
        return [words]
    count = len(words) // _LONGEST_CHARS + 1
    return wrap(words, len(words) // count + 30)
