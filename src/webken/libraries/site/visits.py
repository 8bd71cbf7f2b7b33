"""Reading one page of a site into its catalog, through the same reader as a fetch."""

import asyncio
import json
import re
from functools import partial

from webken.context import Context
from webken.extract.sniffing import Format, sniff
from webken.libraries.site.actions import may_act
from webken.libraries.site.catalog import MOVED, Page
from webken.libraries.site.data import LeftOut, Trouble, Unread
from webken.libraries.site.listings import docsify_links, read_markdown_list
from webken.libraries.site.page_rows import Converted, Source, index_page
from webken.libraries.site.scope import Link, page_at, page_key
from webken.libraries.site.sites import Site
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.text import printable, shorten
from webken.policy.urls import Url, parse_url
from webken.reading.conversion import TEXT_FORMATS
from webken.reading.direct import read_download
from webken.reading.docsify import Docsify, draw_page
from webken.reading.downloads import Download, digest_of, request
from webken.reading.options import ReadOptions
from webken.reading.rendered import read_rendering, render
from webken.store.pieces import Row
from webken.workers.off_loop import run_off_loop
from webken.workers.pool import run_in_worker

_CRAWLING = ReadOptions(html=True, crawling=True)
_HOLD_SECONDS = 30
# Each worker costs its libraries' memory, and each rendering a browser's.
_WORKING_AT_ONCE = 2
_UNREAD = {
    "blocked": Unread.CHALLENGE,
    "login_required": Unread.LOGIN,
    "not_found": Unread.NOT_FOUND,
    "empty": Unread.NO_TEXT,
    "too_large": Unread.TOO_LARGE,
}
_STATUSES = {401: Unread.FORBIDDEN, 403: Unread.FORBIDDEN, 404: Unread.NOT_FOUND, 410: Unread.NOT_FOUND}
_PASSING = {
    "no_browser": Trouble.NO_BROWSER,
    "not_permitted": Trouble.NOT_ALLOWED,
    **dict.fromkeys(("dns", "tls", "connection_refused", "connection_lost", "network", "timeout"), Trouble.UNREACHABLE),
}


class Postponed(Exception):
    """The page cannot be read now, which says nothing about the page."""

    def __init__(self, trouble: Trouble, origin: str | None = None) -> None:
        self.trouble = trouble
        self.origin = origin
        """The other site that holds the page's text, when that is what may not be read."""


class Visitor:
    def __init__(self, context: Context, site: Site) -> None:
        self.context = context.led_by(public=not site.facts.private)
        self.changes = 0
        self._site = site
        self._catalog = site.catalog
        self._working = asyncio.Semaphore(_WORKING_AT_ONCE)

    async def visit(self, page: Page, download: Download | None = None) -> None:
        """`download` is the page's, if that is in hand. Raises Postponed."""
        if await self._catalog.pages_at([page.url]) != [page]:
            # Another call has read it meanwhile, or it turned out to be a translation.
            return
        url, facts = parse_url(page.url), self._site.facts
        if not self.context.gate.decide(url, "read").allowed:
            raise Postponed(Trouble.NOT_ALLOWED)
        try:
            if not self._site.robots.allows(page.url):
                await self._settle(page, Unread.ROBOTS)
            elif facts.docsify:
                await self._read_docsify(page, facts.docsify)
            elif not download and self._may_act(page):
                await self._settle(page, Unread.ACTION)
            elif facts.is_storybook or url.route:
                await self._read_rendered(page)
            else:
                await self._read_download(page, download or await self._download(page, url))
        except Error as error:
            if trouble := _PASSING.get(error.code) or ((error.status or 0) >= 500 and Trouble.SERVER_ERROR):
                raise Postponed(trouble) from None
            why = _UNREAD.get(error.code) or _STATUSES.get(error.status or 0, Unread.UNREADABLE)
            await self._settle(page, why)

    def _may_act(self, page: Page) -> bool:
        """An indexed page has been opened already: it is the one that the caller named."""
        if not self.context.login or page.state == "indexed":
            return False
        return page.url in self._site.actions or may_act(self._site.facts.root, Link(page.url))

    async def _download(self, page: Page, url: Url) -> Download:
        async def follows(target: Url) -> bool:
            # `guide` moving to `guide/` is still this page.
            if page_key(target.resource) != page_key(url.resource) or not self._site.robots.allows(target.resource):
                return False
            # At once, since other pages get their turns before this one's next.
            self._site.adds_slashes |= target.resource == f"{url.resource}/"
            await self._site.wait_for_turn()
            return True

        validators = {url.resource: json.loads(page.validators)} if page.validators else None
        get = partial(request, self.context, html=True, ask=False, validators=validators, follows=follows)
        await self._site.wait_for_turn()
        is_bare = page.state == "waiting" and re.fullmatch(r"[^.]+", url.path.rpartition("/")[2]) and not url.query
        download = await get(parse_url(f"{url.resource}/") if is_bare and self._site.adds_slashes else url)
        if download.hops[0].endswith("/") and is_bare and download.status == 404:
            self._site.adds_slashes = False
            await self._site.wait_for_turn()
            download = await get(url)
        if download.status == 429 or (download.status >= 500 and download.retry_after):
            self._site.pace.hold(download.retry_after or _HOLD_SECONDS)
            raise Postponed(Trouble.SLOW_DOWN)
        return download

    async def _read_download(self, page: Page, download: Download) -> None:
        content_type = download.headers.get("content-type")
        if _is_unchanged(page, download):
            await self._catalog.confirm(page)
            return
        if 300 <= download.status < 400:
            await self._follow(page, download.headers.get("location", ""), download.url)
            return
        found = sniff(download.body[:2048], content_type, download.url)
        if download.status == 200 and found not in TEXT_FORMATS:
            await self._settle(page, Unread.NO_TEXT)
            return
        source = Source(download.url, download.body, content_type)
        try:
            async with self._working:
                reading = await read_download(self.context, download, _CRAWLING)
        except Error as error:
            if download.status == 200:
                await self._add_links(page, source)
            if error.code != "needs_javascript":
                raise
            await self._read_rendered(page)
            return
        if moved_to := reading.document.moved_to:
            await self._follow(page, moved_to, download.url)
            return
        if reading.private and self._catalog.database.path:
            await self._settle(page, Unread.NOT_STORABLE)
            return
        page = _as_of(page, download)._replace(url=download.url)
        if found is Format.HTML and reading.document.kind != "html":
            # It only shows another file, such as a spec, which can change without it.
            page = page._replace(validators="", digest="")
        await self._index(page, source, reading.document)

    async def _read_docsify(self, page: Page, docsify: Docsify) -> None:
        if not (url := docsify.source_of(page.url)):
            await self._read_rendered(page)
            return
        if url.origin != parse_url(page.url).origin and not self.context.gate.decide(url, "read").allowed:
            raise Postponed(Trouble.NOT_ALLOWED, url.origin)
        download = await self._download(page, url)
        if _is_unchanged(page, download):
            await self._catalog.confirm(page)
            return
        if download.status in _STATUSES:
            await self._settle(page, _STATUSES[download.status])
            return
        if not (drawn := await draw_page(docsify, download, page.url, self._get_embedded)):
            await self._read_rendered(page)
            return
        if drawn.private:
            await self._catalog.move_to_memory()
        page = _as_of(page, download)
        if drawn.has_embeds:
            page = page._replace(validators="", digest="")
        source = Source(page.url, drawn.document.markdown.encode(errors="replace"), "text/markdown; charset=utf-8")
        folder = page.url.partition("#/")[2]
        if folder.endswith("/") and (menu := docsify.menu_of(folder)):
            # A folder may have a sidebar of its own.
            body = (await self._download(page._replace(validators=""), menu)).body
            links = (await run_off_loop(len(body), read_markdown_list, body)).links
            await self._add(page, await asyncio.to_thread(docsify_links, docsify, links, page.url))
        await self._index(page, source, drawn.document)

    async def _get_embedded(self, url: Url) -> Download:
        if url.origin == parse_url(self._site.facts.root).origin and not self._site.robots.allows(url.resource):
            raise Error("site_not_indexable", f"The site's robots.txt forbids {url.shown}.", "Read it with web_fetch.")
        await self._site.wait_for_turn()
        return await request(self.context, url, html=False, ask=False)

    async def _read_rendered(self, page: Page) -> None:
        async with self._working:
            await self._site.wait_for_turn()
            rendering = await render(self.context, parse_url(page.url))
            self._site.renderings += 1
            source = Source(page.url, rendering.html, "text/html; charset=utf-8", is_rendered=True)
            final = parse_url(rendering.url).page
            if page_key(final) != page_key(page.url) and not self._site.facts.docsify:
                if page_at(self._site.facts.root, final, routes=True) is None:
                    await self._settle(page, MOVED)
                    return
                # An app that sends its reader on to a route has drawn that route, so it need not be drawn again.
                await self._follow(page, final, page.url)
                target = [each for each in await self._catalog.pages_at([final]) if each.state == "waiting"]
                if not target:
                    return
                page, source = target[0], source._replace(url=target[0].url)
        try:
            reading = await read_rendering(self.context, rendering, _CRAWLING)
        except Error:
            await self._add_links(page, source)
            raise
        if reading.private:
            await self._catalog.move_to_memory()
        page = page._replace(validators="", digest="", lifetime=rendering.lifetime)
        await self._index(page, source, reading.document)

    async def _index(self, page: Page, source: Source, document: Document) -> None:
        if not source.is_rendered:
            self._site.plain_readings += 1
        text_digest = await digest_of(document.markdown.encode(errors="replace"))
        if page.state == "indexed" and page.text_digest == text_digest and not page.digest:
            await self._catalog.confirm(page)
            return
        async with self._working:
            converted = await run_in_worker(index_page, source, document, self._site.facts)
        # Links first: a visit may be cancelled at any point, and a page that is stored is not visited again.
        await self._add_found(page, converted)
        states = [each.state for each in await self._catalog.pages_at([page.url]) if each.state != page.state]
        if LeftOut.TRANSLATION in states or LeftOut.OTHER_VERSION in states:
            # Its own links showed that its folder mirrors another.
            return
        if await self._catalog.pages_at(converted.originals):
            await self._settle(page, LeftOut.TRANSLATION)
        elif converted.left_out:
            await self._settle(page, converted.left_out)
        elif not converted.rows:
            await self._settle(page, Unread.NO_TEXT)
        else:
            self.changes += 1
            title = shorten(printable(document.title or ""), 100)
            page = page._replace(state="indexed", title=title, text_digest=text_digest, version=converted.version)
            await self._store(page, converted.rows)

    async def _add_links(self, page: Page, source: Source) -> None:
        await self._add_found(page, await run_in_worker(index_page, source, None, self._site.facts))

    async def _add_found(self, page: Page, converted: Converted) -> None:
        await self._add(page, converted.links)
        if converted.unfollowed:
            await self._catalog.add_unfollowed(converted.unfollowed)

    async def _add(self, page: Page, links: list[Link]) -> None:
        if self.context.login:
            root = self._site.facts.root
            self._site.actions |= await asyncio.to_thread(lambda: {each.url for each in links if may_act(root, each)})
        await self._catalog.add_pages(self._site.facts, self._site.robots, links, page.depth + 1)

    async def _follow(self, page: Page, location: str, base: str) -> None:
        if target := page_at(self._site.facts.root, location, base, routes=True):
            await self._add(page._replace(depth=page.depth - 1), [Link(target)])
        is_own = target and page_key(target) == page_key(page.url)
        await self._settle(page, Unread.UNREADABLE if is_own else MOVED)

    async def _settle(self, page: Page, state: str) -> None:
        if page.state != state:
            self.changes += 1
        await self._store(page._replace(state=state, validators="", digest="-", text_digest="", lifetime=None), [])

    async def _store(self, page: Page, rows: list[Row]) -> None:
        if trouble := await self._catalog.store(page, rows):
            raise Postponed(trouble)


def _is_unchanged(page: Page, download: Download) -> bool:
    return download.status == 304 or (download.status == 200 and download.digest == page.digest)


def _as_of(page: Page, download: Download) -> Page:
    validators = json.dumps(download.validators)
    return page._replace(validators=validators, digest=download.digest, lifetime=download.caching.lifetime)
