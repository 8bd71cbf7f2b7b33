"""Going through a site's pages, a few at a time, until they are read or the site asks us to stop."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from webken.context import Context
from webken.libraries.site.catalog import Page
from webken.libraries.site.data import Trouble
from webken.libraries.site.sites import Site
from webken.libraries.site.visits import Postponed, Visitor
from webken.passages.queries import Query

_AT_ONCE = 4
_CHOSEN_AT_ONCE = 24
_FAILURES_IN_A_ROW = 5
# After this long, a page that the answer waits for no longer holds the others back.
_PATIENCE_SECONDS = 1.5
_SITE_FAILURES = (Trouble.SERVER_ERROR, Trouble.UNREACHABLE)
FINAL_TROUBLES = (Trouble.SLOW_DOWN, Trouble.INDEX_FULL, Trouble.INDEX_UNWRITABLE)


class Need(NamedTuple):
    """What a call still needs before it can answer."""

    is_met: bool = False
    pages: Sequence[Page] = ()
    """These may be all that it needs, likeliest first. Empty when any page may help."""


NeedCheck = Callable[[], Awaitable[Need]]


class Crawler:
    """One call's reading of one site."""

    def __init__(self, context: Context, site: Site, folder: str | None = None) -> None:
        """The pages in `folder` come first."""
        self.visitor = Visitor(context, site)
        self.trouble: Trouble | None = None
        self.stopped = False
        self.postponed: set[int] = set()
        """The pages that this call tried in vain. They wait for a later one."""
        self.barred: dict[int, str | None] = {}
        """Those of them that may not be read, each with the other site that holds its text, if one does."""
        self._site = site
        self._folder = folder
        self._failures = 0

    async def read(self, pages: Iterable[Page]) -> None:
        queue = deque(pages)

        async def next_page(_: set[int]) -> Page | None:
            return queue.popleft() if queue else None

        await self._crawl(next_page)

    async def read_waiting(self, query: Query | None, check: NeedCheck | None = None) -> None:
        """The likeliest first. The pages that these lead to join them."""
        catalog, queue, additions = self._site.catalog, deque[Page](), -1

        async def next_page(running: set[int]) -> Page | None:
            nonlocal queue, additions
            queue = deque(page for page in queue if page.id not in running | self.postponed)
            if not queue or (query and additions != catalog.additions):
                additions, taken = catalog.additions, running | self.postponed
                chosen = await catalog.next_pages(query, self._folder, _CHOSEN_AT_ONCE + len(taken))
                queue = deque(page for page in chosen if page.id not in taken)
            return queue.popleft() if queue else None

        await self._crawl(next_page, check)

    async def attempt(self, page: Page, visit: Callable[[], Awaitable[None]]) -> None:
        """What is indexed of a page stays when it cannot be read now."""
        try:
            await self._site.visits.run(page.id, visit)
        except Postponed as postponed:
            self.postponed.add(page.id)
            self.trouble = postponed.trouble
            if postponed.trouble is Trouble.NOT_ALLOWED and page.state == "waiting":
                self.barred[page.id] = postponed.origin
            if postponed.trouble in _SITE_FAILURES:
                self._failures += 1
            self.stopped |= self._failures >= _FAILURES_IN_A_ROW or postponed.trouble in FINAL_TROUBLES
        else:
            self._failures = 0

    async def _crawl(
        self,
        next_page: Callable[[set[int]], Awaitable[Page | None]],
        check: NeedCheck | None = None,
    ) -> None:
        running: dict[asyncio.Task[None], int] = {}
        slow: set[int] = set()
        try:
            while not (need := await check() if check else Need()).is_met:
                awaited = [page for page in need.pages if page.id not in slow]
                while len(running) < _AT_ONCE and not self.stopped:
                    started = set(running.values())
                    unstarted = (page for page in awaited if page.id not in started)
                    if not (page := next(unstarted, None) if awaited else await next_page(started)):
                        break
                    running[asyncio.create_task(self.attempt(page, partial(self.visitor.visit, page)))] = page.id
                if not running:
                    return
                patience = _PATIENCE_SECONDS if awaited else None
                done, _ = await asyncio.wait(running, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
                if not done:
                    slow.update(running.values())
                for task in done:
                    del running[task]
                    task.result()
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
