"""Which unread page is likeliest to answer a query, going by its address and what links to it say."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable
from math import log
from urllib.parse import unquote

from webken.libraries.site.catalog import Page
from webken.passages.queries import Query
from webken.passages.ranking import is_history
from webken.passages.terms import terms

_SEPARATOR = re.compile(r"[/.]")


class Frontier:
    """Pages to read, likeliest first; among equals, the nearest to the root."""

    def __init__(self, root: str, query: Query | None, pages: Iterable[Page]) -> None:
        self._root = root
        self._weights = query.weights if query else {}
        self._holders: Counter[str] = Counter()
        self._count = 0
        self._heap: list[tuple[float, int, int, Page]] = []
        self.add(pages)

    def __len__(self) -> int:
        return len(self._heap)

    def add(self, pages: Iterable[Page]) -> None:
        matched = [(page, self._matches(page)) for page in pages]
        self._count += len(matched)
        self._holders.update(term for _, matches in matched for term in matches)
        for page, matches in matched:
            score = sum(weight * log(1 + self._count / self._holders[term]) for term, weight in matches.items())
            score = score / 2 - 1 if is_history(page.url[len(self._root) :]) else score
            heapq.heappush(self._heap, (-score, page.depth, page.id, page))

    def pop(self) -> Page:
        return heapq.heappop(self._heap)[-1]

    def _matches(self, page: Page) -> dict[str, float]:
        if not self._weights:
            return {}
        address, hint = terms(_SEPARATOR.sub(" ", unquote(page.url[len(self._root) :]))), terms(page.hint)
        # A long hint holds many words by chance.
        hint_strength = 1 / (1 + len(hint) / 2_000)
        found: dict[str, float] = {}
        for text, strength in ((address, 1), (hint, hint_strength)):
            for term, weight in self._weights.items():
                if f" {term} " in text:
                    found[term] = found.get(term, 0) + weight * strength
        return found
