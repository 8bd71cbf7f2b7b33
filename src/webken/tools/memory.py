"""Keeping a result for `web_recall`."""

import asyncio
import os
import time
from base64 import b32encode
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from webken.context import Context
from webken.model.document import Document, Reading
from webken.model.logins import Login
from webken.model.text import Call, printable
from webken.policy.redact import address_to_cite
from webken.store.folders import database_path
from webken.store.history import FAILED, WITHHELD, History, Record, Waiting, digest_of
from webken.store.logins import Logins
from webken.store.packing import unpack
from webken.store.pieces import Row, rows_of
from webken.tools.masking import with_keys_masked
from webken.workers.off_loop import run_off_loop

_ID_LENGTH = 12
FOLDER = "recall-5"
_PACKING_RATIO = 4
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
        if not reading:
            # Nothing tells whether the address of one that failed is fit for the disk.
            return cls(url, None, private=True)
        document = reading.document
        if (cited := address_to_cite(url, reading.url)) != reading.url:
            document = structs.replace(document, url=cited)
        return cls(url, document, reading.private)


class Memory:
    """A session's histories, and the task that makes what they hold searchable."""

    def __init__(self) -> None:
        self._on_disk: dict[Path, History] = {}
        self._in_session: dict[tuple[str, float] | None, History] = {}
        """By the name and expiry of the login that read it, if any."""
        self._unindexed: set[History] = set()
        self._indexing: asyncio.Task[None] | None = None

    def on_disk(self, context: Context) -> History:
        """A server's visitors share one history, which nothing searches and only an id opens."""
        owner = str(context.cwd) if context.caller.may_use.history else "visitors"
        path = database_path(context.settings.cache_folder / FOLDER, owner)
        if path not in self._on_disk:
            self._on_disk[path] = History(path, context.settings.cache_mb * 2**20)
        return self._on_disk[path]

    def read_with(self, login: Login | None) -> History:
        key = (login.name, login.expires) if login else None
        if key not in self._in_session:
            self._in_session[key] = History(None, _MEMORY_BYTES)
        return self._in_session[key]

    def in_session(self) -> list[History]:
        return list(self._in_session.values())

    def searchable(self, context: Context) -> list[History]:
        return [*self.in_session(), self.on_disk(context)] if context.caller.may_use.history else self.in_session()

    async def forget_ended_logins(self, context: Context) -> None:
        """What a login read goes when it is revoked, replaced or expired, in whichever process."""
        if used := [key for key in self._in_session if key]:
            live = {(each.name, each.expires) for each in Logins(context.cwd).here() if each.expires > time.time()}
            for history in [self._in_session.pop(key) for key in used if key not in live]:
                await asyncio.to_thread(history.database.close)

    def index_soon(self, *histories: History, delay: float = _INDEX_DELAY) -> asyncio.Task[None]:
        self._unindexed.update(histories)
        if not self._indexing or self._indexing.done():
            self._indexing = asyncio.create_task(self._index(delay))
        return self._indexing

    async def aclose(self) -> None:
        if self._indexing:
            self._indexing.cancel()
            await asyncio.wait([self._indexing])
        for history in (*self.in_session(), *self._on_disk.values()):
            await asyncio.to_thread(history.database.close)

    async def _index(self, delay: float) -> None:
        await asyncio.sleep(delay)
        while self._unindexed:
            history = self._unindexed.pop()
            while batch := await asyncio.to_thread(history.waiting):
                rows = await run_off_loop(_PACKING_RATIO * sum(len(each.body) for each in batch), _rows, batch)
                if not await asyncio.to_thread(history.mark_indexed, rows):
                    break


async def remember(context: Context, items: list[Item], *, again: Call, login: Login | None = None) -> str:
    """Store a result and return its id. `again` is the call that makes it anew once it has expired.

    `login` is one that read it though this call did not name it.
    """
    items = [item._replace(document=item.document and await with_keys_masked(item.document, context)) for item in items]
    memory = context.shared(Memory)
    result_id = b32encode(os.urandom(10)).decode().lower()[:_ID_LENGTH]
    disk, is_own = memory.on_disk(context), context.caller.may_use.history
    await asyncio.to_thread(_store, result_id, items, again, disk, memory.read_with(login or context.login), is_own)
    memory.index_soon(*memory.searchable(context))
    return result_id


def _store(result_id: str, items: list[Item], again: Call, disk: History, session: History, is_own: bool) -> None:
    form = [again.arguments.get(name) for name in ("raw", "pages", "library")]
    whole, public = Record(again.tool, again.arguments, []), Record(again.tool, None, [])
    for name, document, private in items:
        name, digest = printable(name), FAILED
        if document:
            source, subject = printable(document.url or name), f"{again.tool} {form} {name}"
            digest = digest_of(document, f"{source} {subject}")
            is_on_disk = not private and disk.add_document(digest, document, subject, source, searchable=is_own)
            if not (is_on_disk and is_own):
                session.add_document(digest, document, subject, source, searchable=True)
        whole.items.append((name, digest))
        public.items.append(("", WITHHELD if document else FAILED) if private else (name, digest))
    is_public = not any(item.private for item in items)
    if not (disk.add_record(result_id, whole if is_public else public) and is_public):
        session.add_record(result_id, whole)


def _rows(batch: list[Waiting]) -> dict[int, list[Row]]:
    documents = ((each, unpack(each.body, Document)) for each in batch)
    return {each.id: rows_of(document, each.source) if document else [] for each, document in documents}
