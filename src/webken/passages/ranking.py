"""Ranking a Document's chunks for a query."""

from collections import Counter
from functools import lru_cache
from math import log

from webken.passages.chunks import Chunk, chunks_of
from webken.passages.outline import Outline
from webken.passages.terms import terms


@lru_cache(maxsize=8)
def _counted(outline: Outline) -> list[tuple[Chunk, Counter[str]]]:
    markdown = outline.layout.markdown
    return [
        (
            chunk,
            Counter(terms(markdown[chunk.start : chunk.end]) + 2 * terms(chunk.section.title if chunk.section else "")),
        )
        for chunk in chunks_of(outline)
    ]


def rank(outline: Outline, query: str) -> list[Chunk]:
    """The chunks that match, best first."""
    counted = _counted(outline)
    scores: Counter[int] = Counter()
    for term in set(terms(query)):
        holders = [index for index, (_, counts) in enumerate(counted) if term in counts]
        for index in holders:
            counts = counted[index][1]
            weight = log(1 + len(counted) / len(holders)) * counts[term] / (counts[term] + 0.3 + counts.total() / 130)
            scores[index] += int(1000 * weight)
    return [counted[index][0] for index, _ in scores.most_common()]
