"""Reading a site's pages into its catalog, and checking those that it has."""

import asyncio
import json
from dataclasses import dataclass, field
from functools import cached_property

from webken.context import Context
from webken.extract.sniffing import Format, sniff
from webken.libraries.site.catalog import Catalog, Facts, Page
from webken.libraries.site.page_priority import Frontier
from webken.libraries.site.page_rows import index_page
from webken.libraries.site.robots import Pace, Robots
from webken.libraries.site.scope import Link, page_at, page_key
from webken.model.errors import Error
from webken.policy.urls import Url, parse_url
from webken.reading.direct import read_download
from webken.reading.downloads import Download, request
from webken.reading.options import ReadOptions
from webken.workers.pool import run_in_worker

_AT_ONCE = 4
# Each worker costs its libraries' memory.
_CONVERTING_AT_ONCE = 2
_FAILURES_IN_A_ROW = 5
_HOLD_SECONDS = 30
_LASTING_FAILURES = (
    "too_large",
    "bad_response",
    "parser_failed",
    "parser_crashed",
    "refused",
    "bad_redirect",
    "too_many_redirects",
)
_CRAWLING = ReadOptions(html=True, crawling=True)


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

    async def take(self, page: Page, download: Download) -> list[Page]:
        """Index what a page's URL answered. Returns the new pages that it leads to."""
        if download.status == 304 or (download.status == 200 and download.digest == page.digest):
            self.catalog.confirm(page)
            return []
        content_type = download.headers.get("content-type")
        is_page = sniff(download.body, content_type, download.url) in (Format.HTML, Format.MARKDOWN, Format.TEXT)
        if download.status != 200 or not is_page or (self.catalog.database.path and download.private):
            return self._skip(page)
        async with self._converting:
            try:
                document = (await read_download(self.context, download, _CRAWLING)).document
            except Error:
                document = None
            converted = await run_in_worker(index_page, download, document, self.facts.root, self.facts.follows_links)
        page = page._replace(url=download.url, validators=json.dumps(download.validators), digest=download.digest)
        found = self.add(converted.links, page.depth + 1)
        self.changes += 1
        if not self.catalog.store(page, converted.title, converted.rows):
            self.trouble, self.stopped = "the index is full", True
        return found

    def add(self, links: list[Link], depth: int) -> list[Page]:
        return self.catalog.add_pages((link for link in links if self.robots.allows(link.url)), depth)

    async def _visit(self, page: Page) -> list[Page]:
        async def may_request(url: Url) -> bool:
            # `guide` moving to `guide/` is still this page.
            if page_key(url.resource) != page_key(page.url) or not self.robots.allows(url.resource):
                return False
            await self.pace.wait(self.robots.pause(self.facts.private))
            return True

        url, validators = parse_url(page.url), {page.url: json.loads(page.validators)}
        if not await may_request(url):
            return self._skip(page)
        try:
            download = await request(
                self.context, url, html=True, ask=False, validators=validators, follows=may_request
            )
            if download.status == 429 or download.status >= 500:
                return self._fail(f"the site answered HTTP {download.status}", download)
            self._failures = 0
            location = download.headers.get("location") if 300 <= download.status < 400 else None
            if location and (moved := page_at(self.facts.root, location, download.url)):
                return self._skip(page) + self.add([Link(moved, page.hint)], page.depth)
            return await self.take(page, download)
        except Error as error:
            return self._skip(page) if error.code in _LASTING_FAILURES else self._fail("the site could not be reached")

    def _skip(self, page: Page) -> list[Page]:
        if page.digest:
            self.changes += 1
        self.catalog.store(page._replace(validators="{}", digest=""), "", None)
        return []

    def _fail(self, cause: str, download: Download | None = None) -> list[Page]:
        """What is indexed of the page stays, and a page that was never read is tried again by a later call."""
        self._failures += 1
        self.trouble = cause
        self.stopped |= self._failures >= _FAILURES_IN_A_ROW
        if download and (download.status == 429 or download.retry_after):
            self.pace.hold(download.retry_after or _HOLD_SECONDS)
            self.trouble, self.stopped = "the site asked us to slow down", True
        return []
