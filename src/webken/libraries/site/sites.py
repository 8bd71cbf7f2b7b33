"""The sites that a session has open."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field

from webken.context import Context
from webken.libraries.site.catalog import Catalog, Facts
from webken.libraries.site.robots import Pace, Robots, parse_robots
from webken.net.single_flight import SharedWork
from webken.policy.urls import parse_url
from webken.store.folders import database_path

FOLDER = "docs-14"


@dataclass
class Site:
    catalog: Catalog
    facts: Facts
    robots: Robots
    pace: Pace
    visits: SharedWork[None] = field(default_factory=SharedWork)
    """By page, so that two calls never read one page twice."""
    callers: int = 0
    """How many calls are asking it now. Indexing in the background gives way to them."""
    renderings: int = 0
    plain_readings: int = 0
    """How many of its pages this session has read without a browser."""
    adds_slashes: bool = False
    """It sends `guide` on to `guide/`, so asking for that at once saves a request."""
    actions: set[str] = field(default_factory=set)
    """The pages that some link calls "Log out", "Delete" or the like. They are not opened with a login."""
    background: asyncio.Task[None] | None = None

    async def wait_for_turn(self) -> None:
        await self.pace.wait(self.robots.pause(self.facts.private))

    @property
    def is_drawn(self) -> bool:
        """Most of its pages take a browser. A site with one such page, a playground say, is not."""
        return self.facts.is_storybook or self.renderings >= max(self.plain_readings, 1)

    @property
    def is_indexing(self) -> bool:
        return self.background is not None and not self.background.done()


class Sites:
    def __init__(self) -> None:
        self._paces: defaultdict[str, Pace] = defaultdict(Pace)
        self.open: dict[str, Site] = {}
        """By root."""

    @staticmethod
    def of(context: Context) -> "Sites":
        """Those that are read with a login are kept apart, and off the disk."""
        return context.shared_by_reader(Sites)

    def pace_of(self, url: str) -> Pace:
        return self._paces[parse_url(url).as_https().origin]

    async def existing(self, context: Context, root: str) -> Site | None:
        """One that has been surveyed, by this session or, if it is public, by any."""
        path = database_path(context.settings.cache_folder / FOLDER, root)
        if site := self.open.get(root):
            # The user may have cleared the cache.
            return site if await site.catalog.facts() else None
        if context.login or not path.exists():
            return None
        catalog = Catalog(path, context.settings.cache_mb * 2**20)
        if facts := await catalog.facts():
            site = Site(catalog, facts, await parse_robots(facts.robots), self.pace_of(root))
            site = self.open.setdefault(root, site)
        if not site or site.catalog is not catalog:
            catalog.database.close()
        return site

    async def create(self, context: Context, facts: Facts, robots: Robots, *, in_memory: bool) -> Site:
        """Or the one that another call has just created."""
        limit = context.settings.cache_mb * 2**20
        if in_memory:
            self._make_room(limit // 2)
        if facts.root not in self.open:
            path = None if in_memory else database_path(context.settings.cache_folder / FOLDER, facts.root)
            self.open[facts.root] = Site(Catalog(path, limit), facts, robots, self.pace_of(facts.root))
        site = self.open[facts.root]
        site.facts, site.robots = facts, robots
        if in_memory:
            await site.catalog.move_to_memory()
        return site

    def _make_room(self, most_bytes: int) -> None:
        """The oldest catalogs in memory go, unless they are in use."""
        in_memory = {root: site for root, site in self.open.items() if not site.catalog.database.path}
        size = sum(site.catalog.size for site in in_memory.values())
        for root, site in in_memory.items():
            if size > most_bytes and not (site.callers or site.is_indexing):
                size -= site.catalog.size
                self.open.pop(root).catalog.database.close()

    async def aclose(self) -> None:
        tasks = [site.background for site in self.open.values() if site.background]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for site in self.open.values():
            site.catalog.database.close()
