"""Reading a site's pages into its catalog, and checking those that it has."""

import asyncio
import zlib
from dataclasses import dataclass, field
from functools import cached_property

from webken.context import Context
from webken.libraries.site.catalog import Catalog, Facts, Page
from webken.libraries.site.page_priority import Frontier
from webken.libraries.site.page_rows import convert_page
from webken.libraries.site.robots import Pace, Robots
from webken.libraries.site.scope import Link, page_at, page_key
from webken.libraries.site.survey import ACCEPT
from webken.model.errors import Error
from webken.net.response import Response
from webken.policy.urls import parse_url
from webken.workers.pool import run_in_worker

_AT_ONCE = 4
# Each worker costs its libraries' memory.
_CONVERTING_AT_ONCE = 2
_FAILURES_IN_A_ROW = 5
_HOLD_SECONDS = 30
_LASTING_FAILURES = ("too_large", "bad_response", "parser_failed", "parser_crashed")


@dataclass
class Crawler:
    """One call's reading of one site."""

    context: Context
    catalog: Catalog
    facts: Facts
    pace: Pace
    changes: int = 0
    trouble: str = ""
    """The latest reason, in our own words, why a page was not read."""
    stopped: bool = False
    _failures: int = 0
    _converting: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_CONVERTING_AT_ONCE))

    @cached_property
    def robots(self) -> Robots:
        return Robots(self.facts.robots)

    async def read(self, frontier: Frontier, *, follow: bool = True) -> None:
        """Until no page is left. With `follow`, the new pages that these lead to join the frontier."""
        running: set[asyncio.Task[list[Page]]] = set()
        try:
            while running or (frontier and not self.stopped):
                while frontier and len(running) < _AT_ONCE and not self.stopped:
                    running.add(asyncio.create_task(self._visit(frontier.pop())))
                done, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                found = [page for task in done for page in task.result()]
                frontier.add(found if follow else [])
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def take(self, page: Page, response: Response) -> list[Page]:
        """Index what a page's URL answered. Returns the new pages that it leads to."""
        checksum = zlib.crc32(response.body)
        if response.status == 304 or (response.status == 200 and checksum == page.checksum):
            self.catalog.confirm(page)
            return []
        if response.status != 200 or (self.catalog.database.path and not may_keep(response)):
            return self._skip(page)
        root, url = self.facts.root, response.url.resource
        async with self._converting:
            converted = await run_in_worker(
                convert_page, response.body, response.headers.get("content-type"), url, root, self.facts.follows_links
            )
        modified = response.headers.get("last-modified", "")
        # Dates count whole seconds, so a page made this second could change again under the same date.
        modified = "" if modified == response.headers.get("date") else modified
        page = page._replace(url=url, etag=response.headers.get("etag", ""), modified=modified, checksum=checksum)
        found = self.add(converted.links, page.depth + 1)
        self.changes += 1
        if not self.catalog.store(page, converted.title, converted.rows):
            self.trouble, self.stopped = "the index is full", True
        return found

    def add(self, links: list[Link], depth: int) -> list[Page]:
        return self.catalog.add_pages((link for link in links if self.robots.allows(link.url)), depth)

    async def _visit(self, page: Page) -> list[Page]:
        try:
            response = await self._request(page, page.url)
            # `guide` moving to `guide/` is still this page.
            if response and (moved := self._moved_to(response)) and page_key(moved) == page_key(page.url):
                response = await self._request(page, moved)
            if response is None:
                return self._skip(page)
            if response.status == 429 or response.status >= 500:
                return self._fail(f"the site answered HTTP {response.status}", response)
            self._failures = 0
            if moved := self._moved_to(response):
                return self._skip(page) + self.add([Link(moved, page.hint)], page.depth)
            return await self.take(page, response)
        except Error as error:
            return self._skip(page) if error.code in _LASTING_FAILURES else self._fail("the site could not be reached")

    async def _request(self, page: Page, url: str) -> Response | None:
        """One hop, since a redirect may leave the site. None when robots.txt forbids it."""
        if not self.robots.allows(url):
            return None
        await self.pace.wait(self.robots.pause(self.facts.private))
        route = await self.context.gate.authorize(parse_url(url), "read", ask=False)
        validators = {"If-None-Match": page.etag} if page.etag else {"If-Modified-Since": page.modified}
        headers = ACCEPT | {name: value for name, value in validators.items() if value}
        return await self.context.http.send(route, "GET", headers)

    def _moved_to(self, response: Response) -> str | None:
        location = response.headers.get("location") if 300 <= response.status < 400 else None
        return page_at(self.facts.root, location, response.url.href) if location else None

    def _skip(self, page: Page) -> list[Page]:
        self.changes += page.checksum >= 0
        self.catalog.store(page._replace(etag="", modified="", checksum=-1), "", None)
        return []

    def _fail(self, cause: str, response: Response | None = None) -> list[Page]:
        """What is indexed of the page stays, and a page that was never read is tried again by a later call."""
        self._failures += 1
        self.trouble = cause
        self.stopped |= self._failures >= _FAILURES_IN_A_ROW
        if response and (response.status == 429 or response.retry_after):
            self.pace.hold(response.retry_after or _HOLD_SECONDS)
            self.trouble, self.stopped = "the site asked us to slow down", True
        return []


def may_keep(response: Response) -> bool:
    """Whether it may go on disk."""
    return not response.private and "no-store" not in response.headers.get("cache-control", "").lower()
