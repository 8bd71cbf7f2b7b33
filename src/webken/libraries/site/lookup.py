"""Answering a query from a site's index, after reading as much of the site as the time allows."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field

from webken.context import Context
from webken.libraries.site.catalog import Page
from webken.libraries.site.crawler import Crawler
from webken.libraries.site.data import SitePage
from webken.libraries.site.listings import Symbol
from webken.libraries.site.page_priority import Frontier
from webken.libraries.site.scope import Link, folder_of
from webken.libraries.site.sites import Sites
from webken.libraries.site.survey import Survey, survey
from webken.libraries.site.symbols import definitions_of
from webken.model.errors import Error
from webken.model.text import Call
from webken.net.https_first import first_form
from webken.passages.hits import Ranking
from webken.passages.queries import parse_query
from webken.policy.urls import Url, parse_url
from webken.retrieval import find_passages
from webken.store.folders import make_room

DEADLINE_SECONDS = 60
# How long a call reads a public site, at its polite pace, before it answers with what it has.
_FIRST_SECONDS = 12
_LATER_SECONDS = 5
# For a call whose answer needs no further page, and for checking pages that are indexed.
_BRIEF_SECONDS = 1.5
_ANSWERING_SECONDS = 2
_HITS_CHECKED = 5
_SMALL_SITE = 30
_MAIN_PAGES = 100


@dataclass
class SiteAnswer:
    root: str
    query: str | None
    private: bool
    version: str | None
    indexed: int = 0
    known: int = 0
    ranking: Ranking = field(default_factory=lambda: Ranking([], []))
    pages: list[SitePage] = field(default_factory=list)
    age: float = 0
    """Seconds since the page of the best hit was last checked."""
    trouble: str = ""

    @property
    def complete(self) -> bool:
        return self.indexed == self.known


async def ask_site(context: Context, url: str, query: str | None) -> SiteAnswer:
    """Without a query, the answer lists the site's main pages."""
    start = parse_url(url)
    context.deadline.extend_to(DEADLINE_SECONDS)
    await context.gate.permit(first_form(context.gate, start), "read")
    # Leave to read one URL is not leave to read its site.
    await context.gate.permit(first_form(context.gate, parse_url("/robots.txt", start.href)), "read")
    inquiry = _Inquiry(context, start, query)
    await inquiry.open()
    try:
        return await inquiry.answer()
    finally:
        if path := inquiry.crawler.catalog.database.path:
            make_room(path, context.settings.cache_mb * 2**20)


class _Inquiry:
    crawler: Crawler

    def __init__(self, context: Context, start: Url, text: str | None) -> None:
        self._context = context
        self._start = start
        self._text = text
        self._query = parse_query(text) if text else None
        self._sites = context.shared(Sites)
        self._key = folder_of(start)
        self._began = time.time()
        self._is_first = False

    async def open(self) -> None:
        context, pace = self._context, self._sites.paces[self._start.origin]
        catalog = self._sites.existing(self._key, context.settings)
        if catalog and (facts := catalog.facts()):
            await context.gate.permit(parse_url(facts.root), "read")
            self.crawler = Crawler(context, catalog, facts, pace)
            return
        found = await survey(context, self._start, pace)
        # Another call may have got there meanwhile.
        catalog = self._sites.existing(self._key, context.settings)
        if catalog is None or (catalog.database.path and found.start.private):
            place = self._sites.in_memory if found.start.private else self._sites.on_disk
            catalog = place(self._key, context.settings)
        if not catalog.record_survey(found.facts, found.symbols):
            catalog = self._sites.in_memory(self._key, context.settings)
            catalog.record_survey(found.facts, found.symbols)
        self.crawler = Crawler(context, catalog, found.facts, pace)
        self._is_first = True
        await self._take_in(found)

    async def answer(self) -> SiteAnswer:
        catalog = self.crawler.catalog
        symbols = definitions_of(catalog, self._text) if self._text else []
        unread = [page for page in catalog.pages_at(symbol.page for symbol in symbols) if not page.checked]
        if unread:
            await self._read(unread, DEADLINE_SECONDS, follow=False)
        if not (unread and self.crawler.changes) and (waiting := catalog.waiting()) and not catalog.is_full:
            is_brief = (symbols and not unread) or not self._query
            await self._read(waiting, _BRIEF_SECONDS if is_brief else self._reading_seconds())
        answer = await self._look_up(symbols)
        changes = self.crawler.changes
        await self._refresh(answer)
        answer = await self._look_up(symbols) if self.crawler.changes > changes else answer
        counts = catalog.counts()
        answer.indexed, answer.known = counts["indexed"], counts["indexed"] + counts["waiting"]
        answer.trouble = "the index is full" if counts["waiting"] and catalog.is_full else self.crawler.trouble
        for page in catalog.pages_at(hit.entry.source for hit in answer.ranking.hits[:1]):
            answer.age = max(self._began - page.checked, 0)
        if not answer.known:
            message = f"No page under {parse_url(answer.root).shown} has text to index; it may need scripts or a login."
            call = Call("web_fetch", {"url": self._start.href, "via": "render"})
            raise Error("site_not_indexable", message, "Read one page instead:", call)
        return answer

    def _reading_seconds(self) -> float:
        """A server of the user's own is read to the end, and a `timeout` that the caller chose is used."""
        deadline = self._context.deadline
        is_chosen = deadline.seconds not in (DEADLINE_SECONDS, self._context.settings.timeout)
        if self.crawler.facts.private or is_chosen:
            return deadline.seconds
        return _FIRST_SECONDS if self._is_first else _LATER_SECONDS

    async def _look_up(self, symbols: list[Symbol]) -> SiteAnswer:
        catalog, facts = self.crawler.catalog, self.crawler.facts
        answer = SiteAnswer(facts.root, self._text, private=catalog.database.path is None, version=facts.version)
        if self._query is None:
            answer.pages = catalog.main_pages(_MAIN_PAGES)
            return answer
        defining = [entry for symbol in symbols for entry in catalog.entries_at(symbol.page, symbol.anchor)]
        answer.ranking = await find_passages(self._context, self._query.text, [catalog.database], defining=defining)
        return answer

    async def _refresh(self, answer: SiteAnswer) -> None:
        """Check the pages that answer. When a word is nowhere, the site may have changed, so check all of it."""
        facts, catalog = self.crawler.facts, self.crawler.catalog
        stale = self._began - (0 if facts.private else self._context.settings.cache_seconds)
        is_miss = bool(self._query and (answer.ranking.missing or not answer.ranking.hits))
        if is_miss and facts.surveyed < stale:
            await self._within(self._survey_again(), _LATER_SECONDS)
        if is_miss or (facts.private and catalog.counts()["indexed"] <= _SMALL_SITE):
            pages = catalog.checked_before(stale)
        else:
            sources = list(dict.fromkeys(hit.entry.source for hit in answer.ranking.hits))[:_HITS_CHECKED]
            pages = [page for page in catalog.pages_at(sources) if page.checked < stale]
        if pages:
            await self._read(pages, _BRIEF_SECONDS)

    async def _survey_again(self) -> None:
        try:
            found = await survey(self._context, self._start, self.crawler.pace)
        except Error:
            self.crawler.trouble, self.crawler.stopped = "the site could not be checked", True
            return
        if found.facts.root == self.crawler.facts.root and found.facts.private == self.crawler.facts.private:
            self.crawler.catalog.record_survey(found.facts, found.symbols)
            self.crawler.facts = found.facts
            await self.crawler.read(Frontier(found.facts.root, self._query, await self._take_in(found)))

    async def _take_in(self, found: Survey) -> list[Page]:
        """Returns the pages that are new."""
        start = found.start.url
        self.crawler.add([Link(start)], 0)
        added = self.crawler.add(found.links, 1)
        for page in self.crawler.catalog.pages_at([start]):
            added += await self.crawler.take(page, found.start)
        return added

    async def _read(self, pages: list[Page], seconds: float, *, follow: bool = True) -> None:
        async def read() -> None:
            async with self._sites.turns[self._key]:
                # Another call may have read some of them while this one waited.
                current = self.crawler.catalog.pages_at(page.url for page in pages)
                due = [page for page in current if page.checked < self._began]
                await self.crawler.read(Frontier(self.crawler.facts.root, self._query, due), follow=follow)

        await self._within(read(), seconds)

    async def _within(self, work: Coroutine[None, None, None], seconds: float) -> None:
        """Stop the work after these seconds, or while there is still time to answer."""
        deadline = self._context.deadline
        left = deadline.remaining - min(_ANSWERING_SECONDS, deadline.seconds / 4)
        with suppress(TimeoutError):
            await asyncio.wait_for(work, max(min(seconds, left), 0))
