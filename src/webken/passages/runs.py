"""The runs of text whose meaning is compared with a query's: a few paragraphs at a time, each under its heading.

The model's time goes by the token, and it ranks as well from a run's distinct words as from its sentences, which have
three times as many tokens.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from textwrap import wrap
from typing import NamedTuple

from webken.passages.inline import LINK_TARGET, plain
from webken.passages.layout import Block, scan
from webken.passages.listings import is_listing, is_plain_text
from webken.passages.paragraphs import paragraphs_of
from webken.passages.pieces import Piece
from webken.passages.terms import token_terms

# Stored vectors follow these runs one for one, so a change here takes new names for the indexes on disk.
_USUAL_CHARS = 450
_LONGEST_CHARS = 750
_HEADING_CHARS = 80
# Code costs the model three times as much as prose, and tells it less.
_CODE_CHARS = 120
_NOISE = re.compile(r"[-=_~|+]{3,}|[|`<>{}\[\]]|https?://\S+")
_MOST_WORDS = 32
# Each hump of a name is a word.
_PART = re.compile(r"[A-Z]++[^\W\d_A-Z]++|[A-Z]{2,}+|[^\W\d_A-Z]{2,}+")
_FILLERS = frozenset(
    """about also an and any are as at be been being both but by can could described did do does each either etc example
    following for from had has have he here how however if in into is it its just may might must note of on or other see
    she should shown so some such than that the their them then there therefore these they this those thus to use used
    using very via was we were what when where which will with would you your""".split()  # noqa: SIM905
)

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH_WORDS = frozenset(
    ["the", "and", "that", "with", "this", "are", "you", "not", "from", "when", "can", "which", "be", "it", "or", "if"]
)
_LEAST_ENGLISH_SHARE = 0.03


class Run(NamedTuple):
    paragraphs: range
    text: str
    """What the model is given."""


@lru_cache(maxsize=1_000)
def runs_of(piece: Piece) -> list[Run]:
    layout = scan(piece.text)
    runs: list[Run] = []
    # A text or source file has nothing but its fence to be judged by.
    is_read_whole = is_plain_text(layout) or (is_listing(layout) and not piece.path)
    for index, (start, end) in enumerate(paragraphs_of(layout)):
        words = _words(piece.text, [] if is_read_whole else layout.blocks, start, end)
        if runs and len(runs[-1].text) + len(words) <= _USUAL_CHARS:
            runs[-1] = Run(range(runs[-1].paragraphs.start, index + 1), f"{runs[-1].text} {words}")
        else:
            runs += [Run(range(index, index + 1), part) for part in _even_parts(words)]
    heading = piece.path[-1][:_HEADING_CHARS] if piece.path else ""
    return [run._replace(text=_gist(heading, run.text)) for run in runs]


def is_english(texts: Iterable[str]) -> bool:
    """The model knows no other language."""
    counts = list(map(_english_among_words, texts))
    return sum(english for english, _ in counts) >= _LEAST_ENGLISH_SHARE * sum(words for _, words in counts)


@lru_cache(maxsize=1_000)
def _english_among_words(text: str) -> tuple[int, int]:
    words = _WORD.findall(LINK_TARGET.sub(" ", text).lower())
    return sum(word in _ENGLISH_WORDS for word in words), len(words)


def _gist(heading: str, text: str) -> str:
    """Each word once, without fillers, numbers and punctuation. Ranking by words still has those."""
    seen: set[str] = set()
    parts = []
    for part in (heading, text):
        words = []
        for word in map(str.lower, _PART.findall(part)):
            if word not in _FILLERS and (stem := token_terms(word)) not in seen:
                seen.add(stem)
                words.append(word)
        parts.append(" ".join(words[:_MOST_WORDS]))
    return ": ".join(filter(None, parts))


def _words(markdown: str, blocks: list[Block], start: int, end: int) -> str:
    parts = []
    for block in blocks:
        if block.closing and start <= block.start < end:
            code = " ".join(markdown[block.body : block.body_end].split())
            parts += [*map(plain, markdown[start : block.start].splitlines()), code[:_CODE_CHARS]]
            start = block.end
    parts += map(plain, markdown[start:end].splitlines())
    return " ".join(_NOISE.sub(" ", " ".join(parts)).split())


def _even_parts(words: str) -> list[str]:
    if len(words) <= _LONGEST_CHARS:
        return [words]
    count = len(words) // _LONGEST_CHARS + 1
    return wrap(words, len(words) // count + 30)
