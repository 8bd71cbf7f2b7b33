"""A first look at a site: where it is, what its robots.txt allows, and which pages it lists."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from webken.context import Context
from webken.extract.decoding import decode
from webken.libraries.site import listings
from webken.libraries.site.catalog import MOST_PAGES, Facts
from webken.libraries.site.dumps import read_dump
from webken.libraries.site.front_page import FrontPage, inspect_front_page, version_of
from webken.libraries.site.listings import Listing, Symbol
from webken.libraries.site.robots import Pace, Robots, parse_robots
from webken.libraries.site.roots import in_release_folder, may_be_a_part, root_of
from webken.libraries.site.scope import Link, folder_of, folders_above, is_under, page_at, page_key
from webken.libraries.site.search_indexes import read_search_index, script_named
from webken.libraries.site.variants import is_variant_folder, language_of, version_named
from webken.model.errors import Error
from webken.model.text import Call
from webken.policy.redirects import redirect_target
from webken.policy.urls import Url, parse_url, try_url
from webken.reading.docsify import docsify_of
from webken.reading.downloads import Download, request
from webken.workers.off_loop import run_off_loop

_MOST_SITEMAPS = 8
_MOST_REFRESHES = 3
_MOST_FOLDERS_UP = 4
_LONGEST_ROBOTS = 500_000
_LISTING_SECONDS = 8


async def find_site(context: Context, url: Url, pace: Pace) -> "Survey":
    """Reads the page at this URL, and from it tells where its site starts."""
    robots = await _robots_for(context, url)
    start = await request(context, url, html=True, ask=True)
    front = await run_off_loop(len(start.body), inspect_front_page, start)
    for _ in range(_MOST_REFRESHES):
        if not front.refresh:
            break
        context = context.led_by(public=start.from_public)
        start = await request(context, redirect_target(parse_url(start.url), front.refresh), html=True, ask=True)
        front = await run_off_loop(len(start.body), inspect_front_page, start)
    landing, context = parse_url(start.url), context.led_by(public=start.from_public)
    if landing.origin != url.origin:
        robots = await _robots_for(context, landing)
    if (original := in_release_folder(landing, front)) and robots.allows(original):
        page = await request(context, parse_url(original), html=True, ask=True)
        if page.status == 200 and page_key(page.url) == page_key(original):
            start, landing = page, parse_url(page.url)
            front = await run_off_loop(len(start.body), inspect_front_page, start)
    docsify = docsify_of(start) if len(front.menu) <= 1 else None
    root = root_of(url, landing, front)
    if docsify or front.is_storybook or not context.gate.decide(parse_url(root), "read").allowed:
        root = folder_of(landing)
    facts = Facts(root, robots.text, not start.from_public, time.time(), front.language, docsify, front.is_storybook)
    facts.pagefind, facts.version = front.pagefind, version_of(root, landing, front)
    facts.may_be_a_part = may_be_a_part(root, landing, front)
    facts.entrance = start.url if start.status == 200 else None
    return Survey(context, pace, facts, robots, start, front)


async def _robots_for(context: Context, url: Url) -> Robots:
    """Raises if it forbids this URL. A server error forbids everything, as RFC 9309 has it."""
    response = await context.http.get(f"{url.origin}/robots.txt")
    robots = await parse_robots(decode(response.body[:_LONGEST_ROBOTS]) if response.status == 200 else "")
    if response.status >= 500 or not robots.allows(url.resource):
        cause = f"answered HTTP {response.status}" if response.status >= 500 else "forbids it"
        message = f"{url.shown} was not indexed: the site's robots.txt {cause}."
        raise Error("site_not_indexable", message, "Read one page instead:", Call("web_fetch", {"url": url.href}))
    return robots


@dataclass
class Survey:
    context: Context
    pace: Pace
    facts: Facts
    robots: Robots
    start: Download
    front: FrontPage
    links: list[Link] = field(default_factory=list)
    symbols: list[Symbol] = field(default_factory=list)

    def narrowed_to(self, root: str) -> "Survey":
        """A new one, from the same first page."""
        facts = replace(self.facts, root=root, is_listed=True, siblings={})
        landing = parse_url(self.start.url)
        facts.version = version_of(root, landing, self.front)
        facts.may_be_a_part = may_be_a_part(root, landing, self.front)
        return Survey(self.context, self.pace, facts, self.robots, self.start, self.front)

    async def list_pages(self, *, in_haste: bool = False) -> None:
        """By every means together, since each of them leaves pages out on some sites.

        `in_haste`, a search index is enough to choose the first pages by, and the other lists can wait.
        """
        root = self.facts.root
        if docsify := self.facts.docsify:
            home = docsify.page_at("")
            self.links.append(Link(home))
            if docsify.home:
                self.links.append(Link(docsify.cover_page))
            for name in docsify.menus:
                menu = await self._read(docsify.base + name, listings.read_markdown_list)
                self.links += await asyncio.to_thread(listings.docsify_links, docsify, menu.links, home)
        elif self.facts.is_storybook:
            for name in ("index.json", "stories.json"):
                stories = await self._read(root + name, listings.read_stories)
                if await asyncio.to_thread(self._take, stories, root):
                    break
        else:
            await self._list_static_pages(in_haste)
        self.facts.has_text_hints = sum(bool(link.text) for link in self.links) > 1

    async def site_above(self) -> str | None:
        """The root that the nearest page above the start states, if a docs generator wrote that page."""
        for folder in folders_above(parse_url(self.start.url))[:_MOST_FOLDERS_UP]:
            if folder == self.start.url or not self.robots.allows(folder):
                continue
            await self.pace.wait(self.robots.pause(self.facts.private))
            try:
                page = await request(self.context, parse_url(folder), html=True, ask=False)
            except Error:
                return None
            if page.status == 200:
                front = await run_off_loop(len(page.body), inspect_front_page, page)
                return front.root or (folder if front.is_generated else None)
        return None

    async def _list_static_pages(self, in_haste: bool) -> None:
        root, front = self.facts.root, self.front
        top = f"{parse_url(root).origin}/"
        sitemap = try_url(front.sitemap, self.start.url) if front.sitemap else None
        search, inventory, _ = await asyncio.gather(
            self._search_index(),
            self._read(f"{root}objects.inv" if front.may_have_inventory else None, listings.read_inventory),
            self._list_versions(),
        )
        searchable = await asyncio.to_thread(self._take, search, front.root or root)
        if await asyncio.to_thread(self._take, inventory, root):
            self.facts.version = inventory.version or self.facts.version
        if in_haste and searchable > 1:
            self.facts.is_listed = False
            return
        guide, in_sitemap = await asyncio.gather(
            self._read(f"{root}llms.txt", listings.read_markdown_list),
            self._sitemaps([sitemap.href if sitemap else f"{root}sitemap.xml"]),
        )
        # The lists of a whole host are long, so they are asked only for a site that has none of its own.
        if not self.links and not in_sitemap:
            # On a host that many projects share, each has its files in its own top folder.
            for folder in folders_above(parse_url(root))[1:][-2:] or [top]:
                named = self.robots.sitemaps if folder == top else []
                if await self._sitemaps([*named, *([f"{folder}sitemap.xml"] if folder != root else [])]):
                    break
            if top != root and not guide.links:
                root, guide = top, await self._read(f"{top}llms.txt", listings.read_markdown_list)
        # Last, since it names pages by their Markdown, which lacks their anchors.
        await asyncio.to_thread(self._take, guide, root)
        if guide.links and not search.links:
            dump = await self._read(f"{root}llms-full.txt", partial(read_dump, pages=self.links))
            await asyncio.to_thread(self._take, dump, root)

    async def _list_versions(self) -> None:
        """Those beside this one, and which version a folder such as `latest` holds."""
        parent, _, name = self.facts.root[:-1].rpartition("/")
        if not (self.front.is_mkdocs and is_variant_folder(name) and not language_of(name)):
            return
        body = await self._file(f"{parent}/versions.json")
        for release in await asyncio.to_thread(listings.read_releases, body):
            if name in (release.version, *release.aliases):
                self.facts.version = version_named(release.version) or self.facts.version
            else:
                self.facts.siblings[release.version] = f"{parent}/{release.version}/"

    async def _sitemaps(self, addresses: list[str]) -> int:
        waiting, asked, count = list(addresses), set[str](), 0
        while waiting and len(asked) < _MOST_SITEMAPS and count < MOST_PAGES:
            if (address := waiting.pop(0)) not in asked:
                asked.add(address)
                read = partial(listings.read_sitemap, address=address, known_page=self.start.url)
                sitemap = await self._read(address, read)
                count += await asyncio.to_thread(self._take, sitemap, address)
                waiting += sorted(sitemap.sitemaps, key=lambda each: not is_under(self.facts.root, each))
        return count

    def _take(self, listing: Listing, base: str) -> int:
        """Returns how many of the site's pages it names."""
        addresses = {link.url.partition("#")[0] for link in listing.links}
        pages = {address: page for address in addresses if (page := page_at(self.facts.root, address or ".", base))}
        for link in listing.links:
            if page := pages.get(link.url.partition("#")[0]):
                self.links.append(link._replace(url=page))
        self.symbols += [each._replace(page=pages[each.page]) for each in listing.symbols if each.page in pages]
        return len(pages)

    async def _search_index(self) -> Listing:
        address = self.front.search_index
        if theme := self.front.vitepress_theme:
            # Its name has a hash, which only the script before it knows.
            box = script_named(await self._file(theme), "VPLocalSearchBox", theme)
            address = box and script_named(await self._file(box), "@localSearchIndex", box)
        return await self._read(address, partial(read_search_index, pages_are_folders=not self.front.is_flat))

    async def _read(self, address: str | None, parse: Callable[[bytes], Listing]) -> Listing:
        """A list that is missing, slow or damaged lists nothing: links still lead to the pages."""
        try:
            body = await self._file(address)
            return await run_off_loop(len(body), parse, body) if body else Listing([])
        except Error:
            return Listing([])

    async def _file(self, address: str | None) -> bytes:
        return await get_list(self.context, self.facts, self.robots, self.pace, address)


async def get_list(context: Context, facts: Facts, robots: Robots, pace: Pace, address: str | None) -> bytes:
    """One of the files in which a site describes itself, or nothing."""
    url = try_url(address or "")
    is_own = url and url.origin == parse_url(facts.root).origin
    if not url or not (robots.allows(url.href) if is_own else facts.docsify):
        return b""
    await pace.wait(robots.pause(facts.private))
    try:
        async with asyncio.timeout(min(_LISTING_SECONDS, context.deadline.remaining / 3)):
            response = await context.http.get(url, ask=False, retry=False)
    except (Error, TimeoutError):
        return b""
    return response.body if response.status == 200 and (facts.private or not response.private) else b""
