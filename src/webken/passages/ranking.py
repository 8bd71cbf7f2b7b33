"""Scoring pieces, and the paragraphs in them, for a query: BM25 by fields, with nearness and symbol lookup."""

from collections import Counter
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


class Paragraph(NamedTuple):
    start: int
    end: int
    score: float


class Hit(NamedTuple):
    entry: Entry
    layout: Layout
    paragraphs: list[Paragraph]
    score: float


class Ranking(NamedTuple):
    hits: list[Hit]
    """Best first."""
    missing: list[str]
    """The query's words that stand nowhere."""


class Candidates(NamedTuple):
    """What one collection of pieces has for a query."""

    entries: list[Entry]
    """Those that match, or the likeliest of them."""
    holders: Counter[str]
    """How many of all its pieces hold each term."""
    size: int


def rank(query: Query, *collections: Candidates) -> Ranking:
    entries = [entry for collection in collections for entry in collection.entries]
    holders = sum((collection.holders for collection in collections), Counter[str]())
    count = sum(collection.size for collection in collections)
    rarity = {
        term: weight * log(1 + (max(count - held, 0) + 0.5) / (held + 0.5))
        for term, weight in query.weights.items()
        if (held := holders.get(term))
    }
    missing = [word for word, found in query.words.items() if not any(term in rarity for term in found)]
    scored = [(score, entry) for entry in entries if (score := _piece_score(entry, query, rarity))]
    best = nlargest(int(T["cand"]), scored, key=lambda pair: pair[0])
    pages: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    for score, entry in best:
        seen[entry.source] += 1
        pages[entry.source] += score / 2 ** seen[entry.source]
    hits = [
        _hit(entry, T["context"] * score + T["page"] * pages[entry.source] * (len(pages) > 1), query, rarity)
        for score, entry in best
    ]
    return Ranking(sorted(hits, key=lambda hit: -hit.score), missing)


def _piece_score(entry: Entry, query: Query, rarity: dict[str, float]) -> float:
    damping = 1 - T["b"] + T["b"] * len(entry.body) / _USUAL_PIECE
    score = 0.0
    for term, weight in rarity.items():
        spaced = f" {term} "
        uses = (
            entry.body.count(spaced) / damping
            + T["title"] * (spaced in entry.title)
            + T["path"] * (spaced in entry.context)
        )
        score += weight * uses / (uses + T["k1"])
    return score and score + T["name"] * _defines(entry, query) * sum(rarity.values())


def _defines(entry: Entry, query: Query) -> float:
    return max((weight for name, weight in query.names.items() if f" {name} " in entry.names), default=0.0)


def _hit(entry: Entry, context: float, query: Query, rarity: dict[str, float]) -> Hit:
    layout, analysed = _analyse(entry.piece.text)
    above = {
        term: T["utitle"] * (f" {term} " in entry.title) + T["upath"] * (f" {term} " in entry.context)
        for term in rarity
    }
    paragraphs = []
    for start, end, found, worth in analysed:
        damping = 1 - T["ub"] + T["ub"] * len(found) / _USUAL_PARAGRAPH
        score = context
        for term, weight in rarity.items():
            uses = found.count(f" {term} ") / damping + above[term]
            score += weight * uses / (uses + T["uk1"])
        score += T["pair"] * _nearness(found, query, rarity)
        score *= 1 + T["first"] * (entry.piece.is_first and not start)
        paragraphs.append(Paragraph(start, end, score * worth))
    return Hit(entry, layout, paragraphs, max(paragraph.score for paragraph in paragraphs))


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
    share = linked / (linked + len(LINK.sub("", paragraph)))
    return 1 - T["links"] * share**2
