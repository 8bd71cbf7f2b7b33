"""A first look at a site: where it is, what its robots.txt allows, and which pages it lists."""

import time
from dataclasses import dataclass, field

from webken.context import Context
from webken.libraries.site.catalog import MOST_PAGES, Facts
from webken.libraries.site.listings import Symbol, inventory_version, markdown_links, read_inventory, read_sitemap
from webken.libraries.site.robots import Pace, Robots
from webken.libraries.site.scope import Link, folder_of, is_under, page_at
from webken.model.errors import Error
from webken.model.text import Call
from webken.net.response import Response
from webken.policy.urls import Url, parse_url, try_url
from webken.reading.downloads import Download, request

_MOST_SITEMAPS = 8
_LONGEST_ROBOTS = 500_000


@dataclass
class Survey:
    facts: Facts
    start: Download
    links: list[Link] = field(default_factory=list)
    symbols: list[Symbol] = field(default_factory=list)


async def survey(context: Context, url: Url, pace: Pace) -> Survey:
    rules = await _robots_text(context, url)
    start = await request(context, url, html=True, ask=True)
    root, landing = folder_of(url), parse_url(start.url)
    if not is_under(root, start.url):
        root = folder_of(landing)
        # A move to another host or scheme may land on any page of the site.
        if landing.path.startswith(path := parse_url(folder_of(url)).path):
            root = landing.origin + path
    if landing.origin != url.origin:
        rules = await _robots_text(context, landing)
    found = Survey(Facts(root, rules, True, start.private_address, time.time()), start)
    await _Lister(context, found, Robots(rules), pace).list_pages()
    if start.status >= 400 and not found.links:
        message = f"{landing.shown} answered HTTP {start.status}, and lists no pages."
        raise Error("http_error", message, "Check the address of the documentation.", status=start.status)
    return found


async def _robots_text(context: Context, url: Url) -> str:
    """Raises if it forbids this URL. A server error forbids everything, as RFC 9309 has it."""
    response = await context.http.get(f"{url.origin}/robots.txt")
    text = response.text[:_LONGEST_ROBOTS] if response.status == 200 else ""
    if response.status >= 500 or not Robots(text).allows(url.resource):
        cause = f"answered HTTP {response.status}" if response.status >= 500 else "forbids it"
        message = f"{url.shown} was not indexed: the site's robots.txt {cause}."
        raise Error("site_not_indexable", message, "Read one page instead:", Call("web_fetch", {"url": url.href}))
    return text


@dataclass
class _Lister:
    context: Context
    found: Survey
    robots: Robots
    pace: Pace

    async def list_pages(self) -> None:
        facts = self.found.facts
        origin = parse_url(self.found.start.url).origin
        landing = folder_of(parse_url(self.found.start.url))
        # Sphinx sites send their root on to one version, which is then the site.
        for folder in dict.fromkeys((facts.root, landing)):
            if await self._inventory(folder):
                facts.root, facts.follows_links = folder, False
                return
        for folder in dict.fromkeys((facts.root, f"{origin}/")):
            response = await self._get(f"{folder}llms.txt")
            # An app shell answers every path with its HTML.
            if response and not response.text.lstrip().startswith("<"):
                self._add(markdown_links(response.text), response.url.href)
            sitemaps = [f"{folder}sitemap.xml", *(self.robots.sitemaps if folder == f"{origin}/" else ())]
            # Many an llms.txt names only the main pages, so only a sitemap stands in for the links.
            facts.follows_links = not await self._sitemaps(sitemaps)
            if self.found.links:
                return

    async def _inventory(self, folder: str) -> bool:
        response = await self._get(f"{folder}objects.inv")
        links, symbols = read_inventory(response.body) if response else ([], [])
        pages = {link.url: page for link in links if (page := page_at(folder, link.url, folder))}
        self.found.links += [Link(pages[link.url], link.hint) for link in links if link.url in pages]
        self.found.symbols += [Symbol(name, pages[page], anchor) for name, page, anchor in symbols if page in pages]
        self.found.facts.version = inventory_version(response.body) if response and pages else None
        return bool(pages)

    async def _sitemaps(self, addresses: list[str]) -> bool:
        waiting, asked, count = list(addresses), set[str](), 0
        while waiting and len(asked) < _MOST_SITEMAPS and count < MOST_PAGES:
            if (address := waiting.pop(0)) not in asked:
                asked.add(address)
                response = await self._get(address)
                links, further = read_sitemap(response.body) if response else ([], [])
                count += self._add(links, address)
                waiting += sorted(further, key=lambda each: not is_under(self.found.facts.root, each))
        # One page is what a host's sitemap says of a site that it knows nothing about.
        return count > 1

    def _add(self, links: list[Link], base: str) -> int:
        pages = [Link(page, link.hint) for link in links if (page := page_at(self.found.facts.root, link.url, base))]
        self.found.links += pages
        return len(pages)

    async def _get(self, address: str) -> Response | None:
        url, private = try_url(address), self.found.facts.private
        if url is None or url.origin != parse_url(self.found.start.url).origin or not self.robots.allows(url.href):
            return None
        await self.pace.wait(self.robots.pause(private))
        try:
            response = await self.context.http.get(url, ask=False, retry=False)
        except Error:
            return None
        return response if response.status == 200 and (private or not response.private) else None
