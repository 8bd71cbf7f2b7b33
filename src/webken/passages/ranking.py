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
from webken.passages.tune import T

# Usual lengths, in characters of terms.
_USUAL_PIECE = 600
_USUAL_PARAGRAPH = 300
_HISTORY = re.compile(r"change-?log|changes\b|rel(?:ease|notes)|whats-?new|\bnews\b|\bblog/", re.IGNORECASE)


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
    scores = {entry: _piece_score(entry, rarity) + T["name"] * total * strength for entry, strength in naming.items()}
    best = nlargest(int(T["cand"]), filter(scores.__getitem__, scores), key=scores.__getitem__)
    pages = _page_scores(best, scores)
    hits = []
    for entry in best:
        context = T["context"] * scores[entry] + T["page"] * pages[entry.source] * (len(pages) > 1)
        worth = T["hist"] if len(pages) > 1 and is_history(entry.source) else 1
        layout, paragraphs = _paragraphs(entry, query, rarity, context, worth)
        hits.append(Hit(entry, layout, paragraphs, max(each.score for each in paragraphs), naming[entry] >= 1))
    return Ranking(sorted(hits, key=lambda hit: -hit.score), missing)


def is_history(address: str) -> bool:
    """Release notes mention everything once and explain nothing."""
    return bool(_HISTORY.search(address))


def _piece_score(entry: Entry, rarity: dict[str, float]) -> float:
    damping = 1 - T["b"] + T["b"] * len(entry.body) / _USUAL_PIECE
    score = 0.0
    for term, weight in rarity.items():
        spaced = f" {term} "
        uses = entry.body.count(spaced) / damping
        uses += T["title"] * (spaced in entry.title) + T["path"] * (spaced in entry.context)
        score += weight * uses / (uses + T["k1"])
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
        term: T["utitle"] * (f" {term} " in entry.title) + T["upath"] * (f" {term} " in entry.context)
        for term in rarity
    }
    paragraphs = []
    for start, end, found, worth in analysed:
        damping = 1 - T["ub"] + T["ub"] * len(found) / _USUAL_PARAGRAPH
        score = context + T["pair"] * _nearness(found, query, rarity)
        for term, weight in rarity.items():
            uses = found.count(f" {term} ") / damping + above[term]
            score += weight * uses / (uses + T["uk1"])
        score *= 1 + T["first"] * (entry.piece.is_first and not start)
        paragraphs.append(Paragraph(start, end, score * worth * page_worth))
    return layout, paragraphs


def _nearness(found: str, query: Query, rarity: dict[str, float]) -> float:
    """Words that are neighbours in the query count again when they stand close together."""
    score = 0.0
    reach = int(T["near"] * 7)
    for first, second in query.pairs:
        at = found.find(f" {first} ") if first in rarity and second in rarity and f" {second} " in found else -1
        while at >= 0:
            if f" {second} " in found[max(at - reach, 0) : at + len(first) + len(second) + reach]:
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
    return 1 - T["links"] * share**2
