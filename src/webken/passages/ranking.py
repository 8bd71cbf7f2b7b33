"""Scoring pieces, and the paragraphs in them, for a query: BM25 by fields, with nearness and symbol lookup."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from heapq import nlargest
from math import log
from typing import NamedTuple

from webken.passages.inline import LINK
from webken.passages.layout import Layout, scan
from webken.passages.paragraphs import paragraphs_of
from webken.passages.pieces import Entry
from webken.passages.queries import Query
from webken.passages.terms import terms

_HISTORY = re.compile(r"change-?log|changes\b|rel(?:ease|notes)|whats-?new|\bnews\b|\bblog/", re.IGNORECASE)
_CANDIDATES = 50
_NEAR_CHARS = 28
# What a paragraph gains from its piece, its page, words that stand together, and opening its section.
_FROM_PIECE, _FROM_PAGE, _FROM_NEARNESS, _FROM_OPENING = 0.5, 0.2, 0.3, 0.1
_HISTORY_WORTH = 0.8
_LINKS_PENALTY = 0.6


class _Bm25(NamedTuple):
    k1: float
    b: float
    usual_length: int
    """In characters of terms."""
    title: float
    path: float
    """What a term in the heading, and in the headings above that, is worth in uses."""


_PIECE = _Bm25(k1=1.2, b=0.6, usual_length=600, title=2.0, path=0.7)
_PARAGRAPH = _Bm25(k1=0.9, b=0.5, usual_length=300, title=1.0, path=0.4)


class Candidates(NamedTuple):
    """What one collection of pieces has for a query."""

    entries: list[Entry]
    """Those that match, or the likeliest of them."""
    holders: Counter[str]
    """How many of all its pieces hold each term."""
    size: int


class Paragraph(NamedTuple):
    start: int
    end: int
    score: float


class Hit(NamedTuple):
    entry: Entry
    layout: Layout
    paragraphs: list[Paragraph]
    score: float
    defines: bool
    """It is the definition of what the query names."""


class Ranking(NamedTuple):
    hits: list[Hit]
    """Best first."""
    missing: list[str]
    """The query's words that stand nowhere."""


def rank(query: Query, *collections: Candidates, defining: Sequence[Entry] = ()) -> Ranking:
    """`defining` is what is known to define the symbol that is asked for."""
    holders = sum((collection.holders for collection in collections), Counter[str]())
    size = sum(collection.size for collection in collections)
    rarity = {
        term: weight * log(1 + (max(size - held, 0) + 0.5) / (held + 0.5))
        for term, weight in query.weights.items()
        if (held := holders[term])
    }
    missing = [word for word, found in query.words.items() if not any(term in rarity for term in found)]
    total = sum(rarity.values()) or 1
    naming = {entry: _naming(entry, query) for collection in collections for entry in collection.entries}
    naming |= {entry: 2 + 1 / place for place, entry in enumerate(defining, 1)}
    scores = {entry: _piece_score(entry, rarity) + total * strength for entry, strength in naming.items()}
    best = nlargest(_CANDIDATES, filter(scores.__getitem__, scores), key=scores.__getitem__)
    pages = _page_scores(best, scores)
    hits = []
    for entry in best:
        context = _FROM_PIECE * scores[entry] + _FROM_PAGE * pages[entry.source] * (len(pages) > 1)
        worth = _HISTORY_WORTH if len(pages) > 1 and is_history(entry.source) else 1
        layout, paragraphs = _paragraphs(entry, query, rarity, context, worth)
        hits.append(Hit(entry, layout, paragraphs, max(each.score for each in paragraphs), naming[entry] >= 1))
    return Ranking(sorted(hits, key=lambda hit: -hit.score), missing)


def is_history(address: str) -> bool:
    """Release notes mention everything once and explain nothing."""
    return bool(_HISTORY.search(address))


def _piece_score(entry: Entry, rarity: dict[str, float]) -> float:
    damping = 1 - _PIECE.b + _PIECE.b * len(entry.body) / _PIECE.usual_length
    score = 0.0
    for term, weight in rarity.items():
        spaced = f" {term} "
        uses = entry.body.count(spaced) / damping
        uses += _PIECE.title * (spaced in entry.title) + _PIECE.path * (spaced in entry.context)
        score += weight * uses / (uses + _PIECE.k1)
    return score


def _naming(entry: Entry, query: Query) -> float:
    return max((weight for name, weight in query.names.items() if f" {name} " in entry.names), default=0.0)


def _page_scores(best: list[Entry], scores: dict[Entry, float]) -> dict[str, float]:
    """A page with several good pieces is about the subject. Each counts half as much as the one before."""
    pages: dict[str, float] = {}
    for entry in reversed(best):
        pages[entry.source] = (scores[entry] + pages.get(entry.source, 0)) / 2
    return pages


def _paragraphs(
    entry: Entry, query: Query, rarity: dict[str, float], context: float, page_worth: float
) -> tuple[Layout, list[Paragraph]]:
    layout, analysed = _analyse(entry.piece.text)
    above = {
        term: _PARAGRAPH.title * (f" {term} " in entry.title) + _PARAGRAPH.path * (f" {term} " in entry.context)
        for term in rarity
    }
    paragraphs = []
    for start, end, found, worth in analysed:
        damping = 1 - _PARAGRAPH.b + _PARAGRAPH.b * len(found) / _PARAGRAPH.usual_length
        score = context + _FROM_NEARNESS * _nearness(found, query, rarity)
        for term, weight in rarity.items():
            uses = found.count(f" {term} ") / damping + above[term]
            score += weight * uses / (uses + _PARAGRAPH.k1)
        score *= 1 + _FROM_OPENING * (entry.piece.is_first and not start)
        paragraphs.append(Paragraph(start, end, score * worth * page_worth))
    return layout, paragraphs


def _nearness(found: str, query: Query, rarity: dict[str, float]) -> float:
    """Words that are neighbours in the query count again when they stand close together."""
    score = 0.0
    for first, second in query.pairs:
        at = found.find(f" {first} ") if first in rarity and second in rarity and f" {second} " in found else -1
        while at >= 0:
            if f" {second} " in found[max(at - _NEAR_CHARS, 0) : at + len(first) + len(second) + _NEAR_CHARS]:
                score += (rarity[first] + rarity[second]) / 2
                break
            at = found.find(f" {first} ", at + 1)
    return score


@lru_cache(maxsize=1_000)
def _analyse(text: str) -> tuple[Layout, list[tuple[int, int, str, float]]]:
    layout = scan(text)
    return layout, [
        (start, end, terms(text[start:end]), _worth(text[start:end])) for start, end in paragraphs_of(layout)
    ]


def _worth(paragraph: str) -> float:
    """Less for a list of links, which names a subject and says nothing of it."""
    linked = sum(map(len, LINK.findall(paragraph)))
    share = linked / (linked + len(LINK.sub("", paragraph)) + 1)
    return 1 - _LINKS_PENALTY * share**2
