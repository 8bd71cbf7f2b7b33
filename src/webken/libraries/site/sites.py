"""The catalogs that a session has open."""

import asyncio
from collections import defaultdict

from webken.libraries.site.catalog import Catalog
from webken.libraries.site.robots import Pace
from webken.store.folders import database_path
from webken.store.settings import Settings

FOLDER = "docs-3"


class Sites:
    def __init__(self) -> None:
        self.paces: defaultdict[str, Pace] = defaultdict(Pace)
        """By origin."""
        self.turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        """By root: calls take turns at reading a site."""
        self._in_memory: dict[str, Catalog] = {}
        self._on_disk: dict[str, Catalog] = {}

    def existing(self, root: str, settings: Settings) -> Catalog | None:
        if root in self._in_memory:
            return self._in_memory[root]
        return self.on_disk(root, settings) if database_path(settings.cache_folder / FOLDER, root).exists() else None

    def on_disk(self, root: str, settings: Settings) -> Catalog:
        if root not in self._on_disk:
            path = database_path(settings.cache_folder / FOLDER, root)
            self._on_disk[root] = Catalog(path, settings.cache_mb * 2**20)
        return self._on_disk[root]

    def in_memory(self, root: str, settings: Settings) -> Catalog:
        """A new catalog, for which the oldest ones that no call is reading into make room."""
        limit = settings.cache_mb * 2**20
        for other in list(self._in_memory):
            if (
                sum(catalog.size for catalog in self._in_memory.values()) > limit // 2
                and not self.turns[other].locked()
            ):
                self._in_memory.pop(other).database.close()
        self._in_memory[root] = Catalog(None, limit)
        return self._in_memory[root]

    async def aclose(self) -> None:
        for catalog in (*self._in_memory.values(), *self._on_disk.values()):
            catalog.database.close()
