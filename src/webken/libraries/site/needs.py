"""When a call has read enough of a site to answer, and which pages it still waits for."""

import time

from webken.context import Context
from webken.libraries.site.answers import clearly_answers, favouring
from webken.libraries.site.catalog import Page
from webken.libraries.site.crawler import Crawler, Need
from webken.libraries.site.opening import ask_search_index
from webken.libraries.site.scope import is_in_folder
from webken.libraries.site.sites import Site
from webken.passages.hits import Match, Ranking
from webken.passages.queries import Query
from webken.retrieval import Effort, find_passages

# These pages are read before any answer counts as clear.
_LIKELIEST, _LIKELIEST_IN_DOUBT = 4, 12
_LIKELIEST_UNPACED, _LIKELIEST_UNPACED_IN_DOUBT = 24, 100
_SHARE_OF_LIKELIEST = 0.5
# Ranking tells rare words from common ones by the pages that it has, and on one page its subject looks common.
_FEWEST_PAGES = 4
# A server of the user's own gives this many in a few seconds.
_READ_WHOLE = 150


class Needs:
    """Of one query. `folder` is the part of the site that the caller pointed at, if any."""

    def __init__(
        self, context: Context, site: Site, crawler: Crawler, query: Query, folder: str | None, overdue_at: float
    ) -> None:
        self._context = context
        self._site = site
        self._catalog = site.catalog
        self._crawler = crawler
        self._query = query
        self._folder = folder
        self._overdue_at = overdue_at
        self._named: list[str] | None = None
        """The pages that the site's own search gave, once it has been asked."""
        self._has_tried_folder = False
        self._next_search = 0
        """How many pages must be indexed before searching them again is worth its cost."""

    async def check(self) -> Need:
        counts = await self._catalog.counts()
        if not self._site.is_drawn and counts["indexed"] < _FEWEST_PAGES:
            return Need()
        if self._site.facts.private and not self._site.is_drawn:
            is_small = counts["indexed"] + counts["waiting"] <= _READ_WHOLE
            return Need() if is_small else await self._unpaced(counts["indexed"])
        return await self._paced()

    async def _paced(self) -> Need:
        likeliest = await self._catalog.likeliest(self._query, self._folder, _LIKELIEST_IN_DOUBT, _SHARE_OF_LIKELIEST)
        # A browser may take longer for one page than a call usually waits for all.
        is_overdue = time.time() > self._overdue_at
        if first := self._unread(likeliest[: 1 if is_overdue else _LIKELIEST]):
            return Need(pages=first)
        if self._knows_every_word and not likeliest:
            return Need(is_met=True)
        ranking = await self._search()
        if is_overdue:
            return Need(is_met=bool(ranking.hits))
        if self._site.facts.has_text_hints and likeliest and ranking.hits:
            # The site has told us what its other pages say, and they say less.
            return Need(is_met=ranking.match is not Match.WEAK or not self._unread(likeliest))
        if clearly_answers(self._query, ranking):
            return Need(is_met=True)
        # Only when titles have failed, since this takes several requests for each query.
        if self._named is None:
            self._named = await ask_search_index(self._context, self._site, self._query)
        if named := self._unread(await self._catalog.pages_at(self._named)):
            return Need(pages=named)
        return Need(is_met=bool(self._named and ranking.hits and ranking.match is not Match.WEAK))

    async def _unpaced(self, indexed: int) -> Need:
        """Pages cost little here, so more are read, and an answer must be clearer to end the reading."""
        if indexed < self._next_search:
            return Need()
        if self._folder and not self._has_tried_folder:
            inside = self._unread(await self._catalog.waiting_in(self._folder, self._query, _READ_WHOLE))
            if inside and indexed < 2 * _LIKELIEST_UNPACED:
                return Need(pages=inside)
            self._has_tried_folder = True
            ranking = await self._search()
            is_clear = clearly_answers(self._query, ranking, strictly=True)
            if is_clear and is_in_folder(self._folder, ranking.hits[0].entry.source):
                return Need(is_met=True)
        likeliest = await self._catalog.likeliest(self._query, self._folder, _LIKELIEST_UNPACED_IN_DOUBT, 0)
        if first := self._unread(likeliest[:_LIKELIEST_UNPACED]):
            return Need(pages=first)
        if self._knows_every_word and not self._unread(likeliest):
            return Need(is_met=True)
        self._next_search = indexed + _LIKELIEST_UNPACED
        ranking = await self._search()
        if time.time() > self._overdue_at:
            return Need(is_met=bool(ranking.hits) and ranking.match is not Match.WEAK)
        return Need(is_met=clearly_answers(self._query, ranking, strictly=not self._site.facts.has_text_hints))

    @property
    def _knows_every_word(self) -> bool:
        """A page that the site's search index does not name for the query lacks its words, if spaces part them."""
        return self._site.facts.has_text_hints and self._query.text.isascii()

    def _unread(self, pages: list[Page]) -> list[Page]:
        return [page for page in pages if page.state == "waiting" and page.id not in self._crawler.postponed]

    async def _search(self) -> Ranking:
        ranking = await find_passages(self._context, self._query.text, [self._catalog.database], effort=Effort.WORDS)
        return favouring(self._folder, ranking)
