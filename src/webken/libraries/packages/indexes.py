"""A session's indexes of packages. Each is kept for as long as the package's files stay the same."""

import asyncio
import time
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

from webken import __version__
from webken.context import Context
from webken.libraries.packages.api.contents import read_contents
from webken.libraries.packages.definitions import definitions_in
from webken.libraries.packages.files import COMPILED, Copy, File, Standing, compiled_modules, list_files
from webken.libraries.packages.index import (
    SCHEMA,
    Contents,
    Totals,
    fill,
    totals_of,
)
from webken.model.errors import Error
from webken.net.single_flight import SharedWork
from webken.store.database import Database
from webken.store.folders import database_path, make_room
from webken.workers.pool import run_in_worker

FOLDER = "packages-12"
# Past this, indexing takes seconds, so a symbol is looked up by itself first.
_LARGE_BYTES = 1_500_000
_LARGE_SECONDS = 120
_BACKGROUND_DELAY = 0.2
_MOST_OPEN = 32


class Listed(NamedTuple):
    copy: Copy
    files: list[File]
    compiled: list[str]
    key: str
    """It changes with any of the files."""


class Indexes:
    """A session's, the longest unused first. Only that of an open-source package is on disk."""

    def __init__(self) -> None:
        self._open: dict[str, Database] = {}
        self._building: SharedWork[tuple[Database, Totals]] = SharedWork()
        self._background: dict[str, asyncio.Task[None]] = {}

    async def answering(self, context: Context, listed: Listed, symbol: str) -> tuple[Database, Totals]:
        index = self._index_of(context, listed)
        if totals := await asyncio.to_thread(totals_of, index):
            return index, totals
        context.caller.progress(f"Reading the files of {listed.copy.package.name}")
        if sum(file.size for file in listed.files) > _LARGE_BYTES:
            context.deadline.extend_to(_LARGE_SECONDS)
            if symbol and (answer := await _by_itself(listed, symbol)):
                if listed.key not in self._background:
                    self._background[listed.key] = asyncio.create_task(self._build_later(context, listed))
                return answer
        return await self._build(context, listed)

    async def aclose(self) -> None:
        for task in self._background.values():
            task.cancel()
        await asyncio.gather(*self._background.values(), return_exceptions=True)
        while self._open:
            await asyncio.to_thread(self._open.popitem()[1].close)

    def _index_of(self, context: Context, listed: Listed) -> Database:
        is_kept = listed.copy.standing is Standing.OPEN
        path = database_path(context.settings.cache_folder / FOLDER, listed.key) if is_kept else None
        index = self._open.pop(listed.key, None) or Database(path, SCHEMA)
        # One that is dropped may be in use, so it closes when its last user lets go of it.
        while len(self._open) >= _MOST_OPEN:
            del self._open[next(iter(self._open))]
        self._open[listed.key] = index
        return index

    async def _build(self, context: Context, listed: Listed) -> tuple[Database, Totals]:
        async def build() -> tuple[Database, Totals]:
            index = self._index_of(context, listed)
            if totals := await asyncio.to_thread(totals_of, index):
                return index, totals
            index, totals = await _filled(index, await run_in_worker(read_contents, listed.copy, listed.files, ""))
            self._open[listed.key] = index
            if index.path:
                await asyncio.to_thread(make_room, index.path, context.settings.cache_mb * 2**20)
            return index, totals

        return await self._building.run(listed.key, build)

    async def _build_later(self, context: Context, listed: Listed) -> None:
        """After a pause in which a one-line call ends. The next call that needs the index reports any failure."""
        await asyncio.sleep(_BACKGROUND_DELAY)
        with suppress(Error):
            await self._build(context, listed)


async def index_of_symbol(listed: Listed, symbol: str) -> tuple[Database, Totals]:
    """In memory, with nothing but what that name may mean."""
    contents = await run_in_worker(read_contents, listed.copy, listed.files, symbol)
    return await _filled(Database(None, SCHEMA), contents)


async def _by_itself(listed: Listed, symbol: str) -> tuple[Database, Totals] | None:
    index, totals = await index_of_symbol(listed, symbol)
    found = await asyncio.to_thread(definitions_in, index, listed.copy, symbol)
    # It takes the whole index to follow a path of fields through their types.
    is_path = "." in found.unknown_owner
    return (index, totals) if found.entries and not (found.is_elsewhere or is_path) else None


async def _filled(index: Database, contents: Contents) -> tuple[Database, Totals]:
    for each in (index, Database(None, SCHEMA)):
        if await asyncio.to_thread(fill, each, contents, time.time()) and (totals := totals_of(each)):
            return each, totals
    raise Error("cannot_write", "The package's index could not be written.", "Free some disk space.")


def list_copy(copy: Copy) -> Listed:
    files = list_files(copy)
    described = repr((__version__, copy, files))
    readable = [file for file in files if not file.name.endswith(COMPILED)]
    return Listed(copy, readable, compiled_modules(files), blake2b(described.encode(errors="replace")).hexdigest())
