"""Keeping a result for `web_recall`."""

import asyncio
import os
from base64 import b32encode
from pathlib import Path
from typing import NamedTuple

from webken.context import Context
from webken.model.document import Document, Reading
from webken.model.text import Call, printable
from webken.policy.redact import redact_url
from webken.store.folders import database_path
from webken.store.history import History, Record, Waiting, digest_of
from webken.store.packing import unpack
from webken.store.pieces import Row, rows_of

_ID_LENGTH = 12
FOLDER = "recall-1"
_MEMORY_BYTES = 128 * 2**20
# Long enough for a one-line call to end first: it leaves its indexing to whoever searches.
_INDEX_DELAY = 0.05


class Item(NamedTuple):
    """One URL or one query of a result."""

    name: str
    document: Document | None
    """None for one that failed, which keeps its index."""
    private: bool

    @classmethod
    def of(cls, url: str, reading: Reading | None) -> "Item":
        return cls(redact_url(url), reading.document, reading.private) if reading else cls(redact_url(url), None, False)


class Memory:
    """A session's histories, and the task that makes what they hold searchable."""

    def __init__(self) -> None:
        self._on_disk: dict[Path, History] = {}
        self.in_session = History(None, _MEMORY_BYTES)
        self._unindexed: set[History] = set()
        self._indexing: asyncio.Task[None] | None = None

    def on_disk(self, context: Context) -> History:
        """A server's visitors share one history, which nothing searches and only an id opens."""
        owner = str(context.cwd) if context.caller.may_use.history else "visitors"
        path = database_path(context.settings.cache_folder / FOLDER, owner)
        if path not in self._on_disk:
            self._on_disk[path] = History(path, context.settings.cache_mb * 2**20)
        return self._on_disk[path]

    def searchable(self, context: Context) -> list[History]:
        return [self.in_session, self.on_disk(context)] if context.caller.may_use.history else [self.in_session]

    def index_soon(self, *histories: History, delay: float = _INDEX_DELAY) -> asyncio.Task[None]:
        self._unindexed.update(histories)
        if not self._indexing or self._indexing.done():
            self._indexing = asyncio.create_task(self._index(delay))
        return self._indexing

    async def aclose(self) -> None:
        if self._indexing:
            self._indexing.cancel()
            await asyncio.wait([self._indexing])
        for history in (self.in_session, *self._on_disk.values()):
            history.database.close()

    async def _index(self, delay: float) -> None:
        await asyncio.sleep(delay)
        while self._unindexed:
            history = self._unindexed.pop()
            while (batch := history.waiting()) and history.mark_indexed(await asyncio.to_thread(_rows, batch)):
                pass


def remember(context: Context, items: list[Item], *, again: Call) -> str:
    """Store a result and return its id. `again` is the call that makes it anew once it has expired."""
    memory = context.shared(Memory)
    disk, is_own = memory.on_disk(context), context.caller.may_use.history
    form = [again.arguments.get(name) for name in ("raw", "pages", "library")]
    stored = []
    for name, document, private in items:
        name = printable(name)
        if document is None:
            stored.append((name, b""))
            continue
        source, subject = printable(redact_url(document.url or name)), f"{again.tool} {form} {name}"
        digest = digest_of(document, f"{source} {subject}")
        if not private:
            disk.add_document(digest, document, subject, source, searchable=is_own)
        if private or not is_own:
            memory.in_session.add_document(digest, document, subject, source, searchable=True)
        stored.append((name, digest))
    result_id = b32encode(os.urandom(10)).decode().lower()[:_ID_LENGTH]
    record = Record(again.tool, again.arguments, stored)
    if not disk.add_record(result_id, record):
        memory.in_session.add_record(result_id, record)
    memory.index_soon(*memory.searchable(context))
    return result_id


def _rows(batch: list[Waiting]) -> dict[int, list[Row]]:
    documents = ((each, unpack(each.body, Document)) for each in batch)
    return {each.id: rows_of(document, each.source) if document else [] for each, document in documents}
