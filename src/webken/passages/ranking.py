"""Scoring pieces, and the paragraphs in them, for a query: BM25 by fields, with nearness, symbols and meaning."""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from math import log
from typing import NamedTuple

from webken.passages.closeness import Closeness, kept_among_best, with_meaning
from webken.passages.hits import Hit, Match, Paragraph, Ranking
from webken.passages.paragraphs import analysed
from webken.passages.pieces import Entry
from webken.passages.queries import Query
from webken.passages.terms import symbol_key
from webken.passages.weighing import is_release_note, weighed

_CANDIDATES, _NEAREST = 50, 70
_NEAR_CHARS = 28
# What a paragraph gains from its piece, its page, words that stand together, and opening its section.
_FROM_PIECE, _FROM_PAGE, _FROM_NEARNESS, _FROM_OPENING = 0.5, 0.2, 0.3, 0.1
# How many of the best hits decide how sure a ranking is, and the shares of the query and cosines that part the grades.
_JUDGED = 3
_SURE_COVERAGE, _SURE_COVERAGE_OF_SENTENCE, _WEAK_COVERAGE = 0.7, 0.95, 0.6
# For a short query, fewer of its words will do when the meaning is near too.
_FEW_WORDS, _AGREEING_COVERAGE, _AGREEING_COSINE = 6, 0.45, 0.5
_WEAK_COSINE = 0.45
# A word or two is nearer to any other word than a question is.
_UNRELATED_TO_SENTENCE, _UNRELATED_TO_KEYWORDS = 0.22, 0.3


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


def rank(
    query: Query, *collections: Candidates, defining: Sequence[Entry] = (), closeness: Closeness | None = None
) -> Ranking:
    """`defining` is what is known to define the symbol that is asked for."""
    closeness = closeness or Closeness()
    near = {entry: each.whole for entry, each in closeness.pieces.items()}
    holders = sum((collection.holders for collection in collections), Counter[str]())
    size = sum(collection.size for collection in collections)
    weights = {term: weight * _rarity(holders[term], size) for term, weight in query.weights.items()}
    rarity = {term: weight for term, weight in weights.items() if holders[term]}
    missing = [word for word, found in query.words.items() if not any(term in rarity for term in found)]
    total = sum(rarity.values()) or 1
    entries = [*(entry for collection in collections for entry in collection.entries), *near]
    naming = {entry: _naming(entry, query) for entry in entries}
    if len({entry.source for entry in entries}) > 1:
        naming |= dict.fromkeys(filter(is_release_note, filter(naming.__getitem__, entries)), 0.0)
    naming |= {entry: 2 + 1 / place for place, entry in enumerate(defining, 1)}
    scores = {entry: _piece_score(entry, rarity) + total * strength for entry, strength in naming.items()}
    best = nlargest(_CANDIDATES, filter(scores.__getitem__, scores), key=scores.__getitem__)
    pages = _page_scores(best, scores)
    nearest = nlargest(_NEAREST, near, key=near.__getitem__)
    has_pages = len({entry.source for entry in (*best, *nearest)}) > 1
    hits = []
    for entry in dict.fromkeys((*best, *nearest)):
        context = _FROM_PIECE * scores[entry] + _FROM_PAGE * pages.get(entry.source, 0) * has_pages
        hits.append(Hit.of(entry, _paragraphs(entry, query, rarity, context), defines=naming[entry] >= 1))
    if near:
        by_words = max(hits, key=lambda hit: hit.score)
        hits = with_meaning(hits, query, closeness)
        # The model makes little of tables and abbreviations, which may have much of the query's words.
        if _coverage(by_words, query, weights) >= _AGREEING_COVERAGE:
            hits = kept_among_best(hits, by_words.entry)
    hits = sorted(weighed(hits, query, has_pages=has_pages), key=lambda hit: -hit.score)
    hits = _in_given_order(hits, defining)
    absent = (word for word, term in query.symbols.items() if not (holders[term] or holders[symbol_key(word)]))
    inexact = tuple(word for word in absent if word not in missing)
    return _judged(Ranking(hits, missing, inexact=inexact), query, weights, closeness, has_pages=has_pages)


def _in_given_order(hits: list[Hit], defining: Sequence[Entry]) -> list[Hit]:
    """Definitions keep their order among themselves: an example that spells the query does not make one likelier."""
    ordered = iter(sorted((hit for hit in hits if hit.entry in defining), key=lambda hit: defining.index(hit.entry)))
    return [next(ordered) if hit.entry in defining else hit for hit in hits]


def rank_literal(query: str, entries: list[Entry]) -> Ranking:
    """For pieces that hold the query's very characters, though not as words of their own."""
    wanted = query.strip().casefold()
    hits = []
    for entry in entries:
        text = entry.piece.text
        paragraphs = [
            Paragraph(each.start, each.end, float(wanted in text[each.start : each.end].casefold()))
            for each in analysed(text)
        ]
        hits.append(Hit.of(entry, paragraphs, defines=False))
    return Ranking(hits, [], Match.WORDS)


def _rarity(holders: int, size: int) -> float:
    return log(1 + (max(size - holders, 0) + 0.5) / (max(holders, 1) + 0.5))


def _judged(
    ranking: Ranking, query: Query, weights: dict[str, float], closeness: Closeness, *, has_pages: bool
) -> Ranking:
    if not ranking.hits:
        return ranking
    if ranking.hits[0].defines:
        return ranking._replace(match=Match.DEFINITION, inexact=())
    covered = max(_coverage(hit, query, weights) for hit in ranking.hits[:_JUDGED])
    nearest = closeness.nearest
    unrelated = _UNRELATED_TO_SENTENCE if query.is_sentence else _UNRELATED_TO_KEYWORDS
    if len(ranking.missing) == len(query.words) and nearest < unrelated and closeness.pieces:
        return ranking._replace(hits=[])
    if not closeness.pieces and covered >= (_SURE_COVERAGE_OF_SENTENCE if query.is_sentence else _SURE_COVERAGE):
        return ranking._replace(match=Match.WORDS)
    # Among a site's many pages, some passage has half of any question's words and is on its subject.
    may_agree = len(query.words) <= _FEW_WORDS and not (query.is_sentence and has_pages)
    if may_agree and covered >= _AGREEING_COVERAGE and nearest >= _AGREEING_COSINE:
        return ranking._replace(match=Match.WORDS)
    is_weak = covered < _WEAK_COVERAGE and nearest < _WEAK_COSINE
    return ranking._replace(match=Match.WEAK if is_weak else Match.LIKELY)


def _coverage(hit: Hit, query: Query, weights: dict[str, float]) -> float:
    """How much of the query, by weight, stands in the hit's best paragraph or above it."""
    entry = hit.entry
    best = max(range(len(hit.paragraphs)), key=lambda index: hit.paragraphs[index].score)
    found = analysed(entry.piece.text)[best].terms + entry.title + entry.context
    typed = {term for word in query.words.values() for term in word}
    held = {term for term in typed if f" {term} " in found}
    # Outside backticks, `--dry-run` is filed with its dashes.
    held.update(*(query.words[word] for word in query.compounds if f" {symbol_key(word)} " in found))
    return sum(weights[term] for term in held) / (sum(weights[term] for term in typed) or 1)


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


def _paragraphs(entry: Entry, query: Query, rarity: dict[str, float], context: float) -> list[Paragraph]:
    above = {
        term: _PARAGRAPH.title * (f" {term} " in entry.title) + _PARAGRAPH.path * (f" {term} " in entry.context)
        for term in rarity
    }
    symbol = f" {symbol_key(query.compounds[0])} " if query.compounds and len(query.words) == 1 else ""
    paragraphs = []
    for start, end, found, *_ in analysed(entry.piece.text):
        damping = 1 - _PARAGRAPH.b + _PARAGRAPH.b * len(found) / _PARAGRAPH.usual_length
        score = context + _FROM_NEARNESS * _nearness(found, query, rarity)
        for term, weight in rarity.items():
            uses = found.count(f" {term} ") / damping + above[term]
            score += weight * uses / (uses + _PARAGRAPH.k1)
        score *= 1 + _FROM_OPENING * (entry.piece.is_first and not start)
        paragraphs.append(Paragraph(start, end, score, has_symbol=bool(symbol) and symbol in found))
    return paragraphs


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
