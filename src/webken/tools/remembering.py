"""Keeping a result for `web_recall`."""

import asyncio
import os
from base64 import b32encode
from pathlib import Path
from typing import NamedTuple

from webken.context import Context
from webken.model.document import Document
from webken.model.text import Call, printable
from webken.policy.redact import redact_url
from webken.store.folders import database_path
from webken.store.history import History, Record, Waiting, digest_of
from webken.store.packing import unpack
from webken.store.pieces import Row, rows_of

ID_LENGTH = 12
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


class Memory:
    """A session's histories, and the task that makes what they hold searchable."""

    def __init__(self) -> None:
        self._histories: dict[Path | bool, History] = {}
        self._unindexed: set[History] = set()
        self._indexing: asyncio.Task[None] | None = None

    def on_disk(self, context: Context) -> History:
        """Remote callers share one history, which nothing searches and only an id opens."""
        owner = "remote" if (not context.caller.may_use.history) else str(context.cwd)
        path = database_path(context.settings.cache_folder / FOLDER, owner)
        if path not in self._histories:
            self._histories[path] = History(path, context.settings.cache_mb * 2**20)
        return self._histories[path]

    def in_session(self, context: Context) -> History:
        if (not context.caller.may_use.history) not in self._histories:
            self._histories[(not context.caller.may_use.history)] = History(None, _MEMORY_BYTES)
        return self._histories[(not context.caller.may_use.history)]

    def searchable(self, context: Context) -> list[History]:
        return [self.in_session(context), *([] if (not context.caller.may_use.history) else [self.on_disk(context)])]

    def index_soon(self, *histories: History, delay: float = _INDEX_DELAY) -> asyncio.Task[None]:
        self._unindexed.update(histories)
        if not self._indexing or self._indexing.done():
            self._indexing = asyncio.create_task(self._index(delay))
        return self._indexing

    async def aclose(self) -> None:
        if self._indexing:
            self._indexing.cancel()
            await asyncio.wait([self._indexing])
        for history in self._histories.values():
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
    disk, remote = memory.on_disk(context), (not context.caller.may_use.history)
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
            disk.add_document(digest, document, subject, source, searchable=not remote)
        if private or remote:
            memory.in_session(context).add_document(digest, document, subject, source, searchable=True)
        stored.append((name, digest))
    result_id = b32encode(os.urandom(10)).decode().lower()[:ID_LENGTH]
    record = Record(again.tool, again.arguments, stored)
    if not disk.add_record(result_id, record):
        memory.in_session(context).add_record(result_id, record)
    memory.index_soon(*memory.searchable(context))
    return result_id


def _rows(batch: list[Waiting]) -> dict[int, list[Row]]:
    documents = ((each, unpack(each.body, Document)) for each in batch)
    return {each.id: rows_of(document, each.source) if document else [] for each, document in documents}
