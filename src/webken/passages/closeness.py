"""Mixing how near a paragraph is to a query in meaning with its score by words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import nlargest
from math import log2
from statistics import median
from typing import NamedTuple

from webken.passages.hits import Hit
from webken.passages.pieces import Entry
from webken.passages.queries import Query
from webken.passages.runs import runs_of

# What a paragraph gains from the cosines of its run and of its whole piece, and from having the best words.
_FROM_RUN, _FROM_PIECE = 0.45, 1.05
_FROM_WORDS_OF_SENTENCE, _FROM_KEYWORDS = 0.15, 0.6
# A page that has many of the candidates is about the subject. This is for each doubling of them.
_FROM_CANDIDATES = 0.05
_LOWEST_KEPT_PLACE = 5
# A few words on a question's subject are nearer to it than a paragraph that answers, since they say nothing else.
_AGAINST_FEW_WORDS, _ENOUGH_WORDS = 1.1, 32


class Near(NamedTuple):
    """A piece's cosines with the query."""

    whole: float
    runs: Sequence[float]


class Closeness(NamedTuple):
    pieces: Mapping[Entry, Near] = {}
    nearest: float = 0
    """The best cosine of any run."""


def with_meaning(hits: list[Hit], query: Query, closeness: Closeness) -> list[Hit]:
    best_by_words = max(hit.score for hit in hits) or 1
    from_words = (_FROM_WORDS_OF_SENTENCE if query.is_sentence else _FROM_KEYWORDS) / best_by_words
    # What the model had no time for is taken to be as near as the usual candidate.
    usual = median(near.whole for near in closeness.pieces.values())
    pages = Counter(entry.source for entry in closeness.pieces)
    mixed = []
    for hit in hits:
        entry, runs = hit.entry, runs_of(hit.entry.piece)
        near = closeness.pieces.get(entry) or Near(usual, [usual] * len(runs))
        around = _FROM_PIECE * near.whole
        if query.is_sentence and len(pages) > 1:
            around += _FROM_CANDIDATES * log2(pages[entry.source] or 1)
        own: list[list[float]] = [[] for _ in hit.paragraphs]
        for run, cosine in zip(runs, near.runs, strict=False):
            for index in run.paragraphs:
                own[index].append(_FROM_RUN * cosine - (_brevity(run.text) if query.is_sentence else 0))
        paragraphs = [
            each._replace(score=max(max(scores, default=0) + around, 0) + from_words * each.score)
            for each, scores in zip(hit.paragraphs, own, strict=True)
        ]
        mixed.append(Hit.of(entry, paragraphs, defines=hit.defines))
    return mixed


def kept_among_best(hits: list[Hit], entry: Entry) -> list[Hit]:
    least = nlargest(_LOWEST_KEPT_PLACE, (hit.score for hit in hits))[-1]
    return [_lifted(hit, least) if hit.entry is entry else hit for hit in hits]


def _lifted(hit: Hit, least: float) -> Hit:
    paragraphs = [
        each._replace(score=max(each.score, least)) if each.score == hit.score else each for each in hit.paragraphs
    ]
    return Hit.of(hit.entry, paragraphs, defines=hit.defines)


def _brevity(text: str) -> float:
    words = min(len(text.split()) + 1, _ENOUGH_WORDS)
    return float(_AGAINST_FEW_WORDS * (words**-0.5 - _ENOUGH_WORDS**-0.5))
