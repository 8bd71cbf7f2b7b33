"""Answering a query from a site's index, after reading the pages that matter to it."""

import asyncio
import time
from collections import Counter
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field

from webken.context import Context
from webken.libraries.site.answers import favouring, vetted
from webken.libraries.site.background import keep_indexing
from webken.libraries.site.catalog import MOST_PAGES, Facts, Page
from webken.libraries.site.crawler import FINAL_TROUBLES, Crawler, NeedCheck
from webken.libraries.site.data import LeftOut, SiteData, SitePage, Trouble, Unread
from webken.libraries.site.needs import Needs
from webken.libraries.site.opening import open_site, survey_again
from webken.libraries.site.scope import part_named
from webken.libraries.site.sites import Site
from webken.libraries.site.symbols import definitions_of
from webken.libraries.versions import covers, numbers_of, site_of_version
from webken.model.errors import Error
from webken.model.text import Call
from webken.passages.hits import Ranking
from webken.passages.pieces import Entry
from webken.passages.queries import parse_query
from webken.policy.urls import parse_url
from webken.reading.cached import is_fresh
from webken.reading.walls import with_login_advice
from webken.retrieval import Effort, find_passages
from webken.retrieval.warming import model_loading
from webken.store.database import Database
from webken.store.folders import make_room

DEADLINE_SECONDS = 60
# How long a call reads a public site, at its polite pace, when no page clearly answers.
_FIRST_SECONDS = 12
_LATER_SECONDS = 5
# For a call that only lists pages, and for checking pages that are indexed.
_BRIEF_SECONDS = 1.5
_ANSWERING_SECONDS = 2
_HITS_CHECKED = 5
_SMALL_SITE = 30
_MAIN_PAGES = 100


@dataclass
class SiteAnswer:
    facts: Facts
    query: str | None
    index: Database
    version: str | None
    defining: list[Entry] = field(default_factory=list)
    """The definitions of the symbol that is asked for. With `index` and `vetted`, it lets other sources rank along."""
    counts: Counter[str] = field(default_factory=Counter)
    """The pages in each state, as they stood before the search."""
    unfollowed: int = 0
    barred: int = 0
    """How many of the waiting pages may not be read until the user allows it."""
    barred_origins: list[str] = field(default_factory=list)
    other_versions: list[str] = field(default_factory=list)
    """The names of those that are not in this index."""
    ranking: Ranking = field(default_factory=lambda: Ranking([], []))
    pages: list[SitePage] = field(default_factory=list)
    age: float = 0
    """Seconds since the page of the best hit was last checked."""
    trouble: Trouble | None = None

    @property
    def root(self) -> str:
        return self.facts.root

    @property
    def private(self) -> bool:
        return not self.index.path

    @property
    def indexed(self) -> int:
        return self.counts["indexed"]

    @property
    def waiting(self) -> int:
        return self.counts["waiting"]

    @property
    def not_read(self) -> dict[Unread, int]:
        return {why: self.counts[why] for why in Unread if self.counts[why]}

    @property
    def left_out(self) -> dict[LeftOut, int]:
        return {why: self.counts[why] for why in LeftOut if self.counts[why]}

    @property
    def is_capped(self) -> bool:
        """The site has more pages than an index holds."""
        return self.counts.total() >= MOST_PAGES

    @property
    def complete(self) -> bool:
        return self.facts.is_listed and not self.waiting

    @property
    def found(self) -> int:
        return self.indexed + self.waiting + sum(self.not_read.values()) + sum(self.left_out.values())

    def as_data(self) -> SiteData:
        return SiteData(
            root=self.root,
            indexed=self.indexed,
            known=self.indexed + self.waiting,
            complete=self.complete,
            found=self.found,
            not_read=self.not_read,
            left_out=self.left_out,
            unfollowed=self.unfollowed,
            pages=self.pages,
        )


async def ask_site(context: Context, url: str, query: str | None, version: str | None = None) -> SiteAnswer:
    """`url` is any page of the site. Without a query, the answer lists its main pages."""
    context.deadline.extend_to(DEADLINE_SECONDS)
    async with model_loading(context, query):
        return await _ask_version(context, url, query, version)


async def _ask_version(context: Context, url: str, query: str | None, version: str | None) -> SiteAnswer:
    began = time.time()
    url, named = await site_of_version(context, url, version) if version else (url, None)
    site = await open_site(context, parse_url(url))
    if version and not named and not covers(site.facts.version or "", version):
        site, named = await _open_version(context, site, version)
    answer = await _ask(context, site, url, query, began)
    if version and not named and not covers(answer.version or "", version):
        # Links may have led to that version only now.
        other, named = await _open_version(context, site, version)
        if other is not site:
            site = other
            answer = await _ask(context, site, url, query, began)
    answer.version = named or answer.version
    if not answer.complete and answer.trouble not in (Trouble.UNREACHABLE, *FINAL_TROUBLES):
        keep_indexing(context, site)
    return answer


async def _open_version(context: Context, site: Site, version: str) -> tuple[Site, str | None]:
    """That version's docs and what the site calls it, or else the site itself."""
    pages = await site.catalog.other_versions(site.facts)
    # The one that agrees in the most numbers, and of those the newest.
    fitting = (name for name in pages if covers(name, version))
    if named := max(fitting, key=lambda name: min(len(numbers_of(name)), len(numbers_of(version))), default=None):
        url = pages[named]
    else:
        url, named = await site_of_version(context, site.facts.root, version)
    other = await open_site(context, parse_url(url)) if url != site.facts.root else site
    # A version that is no longer kept may lead to the current one.
    return (other, named) if named and f"/{named}/" in other.facts.root else (site, None)


async def _ask(context: Context, site: Site, url: str, query: str | None, began: float) -> SiteAnswer:
    site.callers += 1
    try:
        return await _Inquiry(context, site, url, query, began).answer()
    finally:
        site.callers -= 1
        if path := site.catalog.database.path:
            await asyncio.to_thread(make_room, path, context.settings.cache_mb * 2**20)


class _Inquiry:
    def __init__(self, context: Context, site: Site, url: str, text: str | None, began: float) -> None:
        self._context = context
        self._site = site
        self._catalog = site.catalog
        self._url = parse_url(url).page
        self._folder = part_named(parse_url(url), site.facts.root)
        self._crawler = Crawler(context, site, self._folder)
        self._text = text
        self._query = parse_query(text) if text else None
        self._began = began
        self._check: NeedCheck | None = None
        if self._query:
            self._check = Needs(context, site, self._crawler, self._query, self._folder, began + _FIRST_SECONDS).check

    async def answer(self) -> SiteAnswer:
        if await self._catalog.is_full():
            self._crawler.trouble, self._crawler.stopped = Trouble.INDEX_FULL, True
        await self._read_what_matters()
        answer, changes = await self._look_up(), self._crawler.visitor.changes
        additions = self._catalog.additions
        await self._refresh(answer)
        is_listed_anew = self._site.facts is not answer.facts or self._catalog.additions > additions
        if self._crawler.visitor.changes > changes or is_listed_anew:
            answer = await self._look_up()
        await self._account_for(answer)
        return answer

    async def _read_what_matters(self) -> None:
        symbols = await definitions_of(self._catalog, self._text) if self._text else []
        pages = await self._catalog.pages_at([*(symbol.page for symbol in symbols), self._url])
        await self._within(self._crawler.read(page for page in pages if page.state == "waiting"), DEADLINE_SECONDS)
        if await self._definitions():
            return
        deadline = self._context.deadline
        if not self._query:
            await self._within(self._read_on(), _BRIEF_SECONDS)
        elif deadline.seconds not in (DEADLINE_SECONDS, self._context.settings.timeout):
            # A `timeout` that the caller chose is used in full.
            await self._within(self._read_on(), deadline.seconds)
        else:
            seconds = _FIRST_SECONDS if self._site.facts.surveyed >= self._began else _LATER_SECONDS
            seconds = DEADLINE_SECONDS if self._site.facts.private or self._site.is_drawn else seconds
            await self._within(self._read_on(self._check), seconds)

    async def _read_on(self, check: NeedCheck | None = None) -> None:
        await self._crawler.read_waiting(self._query, check)
        if not (self._site.facts.is_listed or self._crawler.stopped or (check and (await check()).is_met)):
            await survey_again(self._context, self._crawler, self._site)
            await self._crawler.read_waiting(self._query, check)

    async def _definitions(self) -> list[Entry]:
        symbols = await definitions_of(self._catalog, self._text) if self._text else []
        return [entry for each in symbols for entry in await self._catalog.entries_at(each.page, each.anchor)]

    async def _look_up(self) -> SiteAnswer:
        facts, gate = self._site.facts, self._context.gate
        # Counted first, since other work may add pages meanwhile, and the reply counts only what was searched.
        counts = await self._catalog.counts()
        answer = SiteAnswer(facts, self._text, self._catalog.database, facts.version, await self._definitions(), counts)
        if self._query:
            # Pages that were just picked for this query leave meaning less to find, and the caller has waited already.
            is_picked = self._crawler.visitor.changes and not facts.private
            ranking = await find_passages(
                self._context,
                self._query.text,
                [answer.index],
                defining=answer.defining,
                effort=Effort.ONE_OF_SEVERAL if is_picked else Effort.SITE,
            )
            answer.ranking = vetted(self._context, facts, self._query.text, favouring(self._folder, ranking))
        else:
            pages = await self._catalog.main_pages(self._folder, _MAIN_PAGES)
            answer.pages = [page for page in pages if gate.decide(parse_url(page.url), "read").allowed]
        return answer

    async def _refresh(self, answer: SiteAnswer) -> None:
        """Check the pages that answer. When a word is nowhere, the site may have changed, so check all of it."""
        facts, catalog = self._site.facts, self._catalog
        stale = self._began - (0 if facts.private else self._context.settings.cache_seconds)
        is_miss = bool(self._query and (answer.ranking.missing or not answer.ranking.hits))
        sources = list(dict.fromkeys(hit.entry.source for hit in answer.ranking.hits))[:_HITS_CHECKED]
        answering = [page for page in await catalog.pages_at(sources) if self._is_stale(page)]
        # A page with no digest costs a rendering to check, so only the one that answers best is.
        costly = [page for page in answering if not page.digest and page.url in sources[:1]]
        await self._within(self._crawler.read(costly), _FIRST_SECONDS)
        additions = catalog.additions
        # While pages wait to be read, the reply says so, and looking for further ones would add nothing.
        if is_miss and facts.surveyed < stale and answer.waiting <= len(self._crawler.postponed):
            await self._within(survey_again(self._context, self._crawler, self._site), _LATER_SECONDS)
        if is_miss or (facts.private and (await catalog.counts())["indexed"] <= _SMALL_SITE):
            answering += await catalog.checked_before(stale)
        await self._within(self._crawler.read(page for page in dict.fromkeys(answering) if page.digest), _BRIEF_SECONDS)
        if self._query and catalog.additions > additions:
            await self._within(self._crawler.read_waiting(self._query, self._check), _LATER_SECONDS)

    def _is_stale(self, page: Page) -> bool:
        age = self._began - page.checked
        return age > 0 and (self._site.facts.private or not is_fresh(self._context, age, page.lifetime))

    async def _account_for(self, answer: SiteAnswer) -> None:
        answer.trouble, answer.barred = self._crawler.trouble, len(self._crawler.barred)
        answer.unfollowed = await self._catalog.count_unfollowed()
        answer.barred_origins = sorted(set(filter(None, self._crawler.barred.values())))
        answer.other_versions = list(await self._catalog.other_versions(answer.facts))
        for page in await self._catalog.pages_at([hit.entry.source for hit in answer.ranking.hits[:1]]):
            answer.age, answer.version = max(self._began - page.checked, 0), page.version or answer.version
        if not answer.indexed and (not answer.waiting or answer.trouble is Trouble.NO_BROWSER):
            raise self._nothing_indexed(answer)

    def _nothing_indexed(self, answer: SiteAnswer) -> Error:
        root = parse_url(answer.root)
        if answer.waiting:
            cause = "its scripts draw it, and there is no browser"
        elif Unread.LOGIN in answer.not_read:
            error = Error("login_required", f"{root.shown} was not indexed: the site answered with a login page.")
            return with_login_advice(self._context, root, error)
        else:
            cause = "the site refused us, or shows none"
        message = f"No page under {root.shown} has text to index; {cause}."
        return Error("site_not_indexable", message, "Read one page instead:", Call("web_fetch", {"url": answer.root}))

    async def _within(self, work: Coroutine[None, None, None], seconds: float) -> None:
        """Stop the work after these seconds, or while there is still time to answer."""
        deadline = self._context.deadline
        left = deadline.remaining - min(_ANSWERING_SECONDS, deadline.seconds / 4)
        with suppress(TimeoutError):
            await asyncio.wait_for(work, max(min(seconds, left), 0))
