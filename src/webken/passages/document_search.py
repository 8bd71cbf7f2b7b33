"""Ranking the pieces of a few Documents that are in no index."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from sys import maxsize

from webken.model.document import Document
from webken.passages.outline import Outline, outline_of
from webken.passages.pieces import Entry, entries_of
from webken.passages.queries import Query, parse_query
from webken.passages.ranking import Candidates, Ranking, rank


def search(text: str, documents: Iterable[tuple[Document, str]], start: int = 0, stop: int = maxsize) -> Ranking:
    """Each Document comes with its source. Only pieces that reach between `start` and `stop` count."""
    query = parse_query(text)
    collections = (_entries(outline_of(document), document.title, source) for document, source in documents)
    return rank(query, *(_candidates(query, entries, start, stop) for entries in collections))


def _candidates(query: Query, entries: list[tuple[Entry, str]], start: int, stop: int) -> Candidates:
    entries = [(entry, terms) for entry, terms in entries if entry.piece.start < stop and entry.piece.end > start]
    holders: Counter[str] = Counter()
    matching: set[int] = set()
    for term in query.weights:
        spaced = f" {term} "
        holding = [index for index, (_, terms) in enumerate(entries) if spaced in terms]
        holders[term] = len(holding)
        matching.update(holding)
    return Candidates([entries[index][0] for index in sorted(matching)], holders, len(entries))


@lru_cache(maxsize=4)
def _entries(outline: Outline, title: str | None, source: str) -> list[tuple[Entry, str]]:
    return [(entry, entry.title + entry.context + entry.body) for entry in entries_of(outline, title, source)]
