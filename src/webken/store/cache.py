"""A bounded store of bytes by key. The oldest entries make room for new ones.

`get`, `put` and `delete` wait for the disk, so code on the event loop uses `load`, `save` and `forget`.
"""

import asyncio
import re
import shutil
import sqlite3
import zlib
from collections import Counter
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import msgspec

from webken.store.database import Database, used_bytes
from webken.store.output_files import SESSIONS_FOLDER

T = TypeVar("T")
_SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE NOT NULL, checksum INTEGER, value BLOB NOT NULL);"


class Cache:
    def __init__(self, path: Path | None, max_bytes: int) -> None:
        self._database = Database(path, _SCHEMA)
        self._max_bytes = max_bytes

    def get(self, key: str) -> bytes | None:
        digest = _digest(key)
        for checksum, value in self._database.read("SELECT checksum, value FROM entries WHERE key = ?", [digest]):
            # SQLite does not notice damage inside a value.
            if isinstance(value, bytes) and checksum == _checksum(digest, value):
                return value
        return None

    def put(self, key: str, value: bytes) -> None:
        if len(value) > self._max_bytes // 2:
            return self.delete(key)
        digest = _digest(key)

        def insert(connection: sqlite3.Connection) -> None:
            connection.execute("REPLACE INTO entries VALUES (?, ?, ?)", (digest, _checksum(digest, value), value))
            while used_bytes(connection) > self._max_bytes:
                if not connection.execute(
                    "DELETE FROM entries WHERE rowid = (SELECT min(rowid) FROM entries)"
                ).rowcount:
                    break

        return self._database.write(insert)

    def delete(self, key: str) -> None:
        digest = [_digest(key)]
        # Looking first needs no lock, and most keys are not there.
        if self._database.read("SELECT 1 FROM entries WHERE key = ?", digest):
            self._database.write(lambda connection: connection.execute("DELETE FROM entries WHERE key = ?", digest))

    async def load(self, key: str, kind: type[T]) -> T | None:
        """A value stored by `save`, unless it no longer has this shape."""

        def decode() -> T | None:
            try:
                return None if (value := self.get(key)) is None else msgspec.msgpack.decode(value, type=kind)
            except msgspec.DecodeError:
                return None

        return await asyncio.to_thread(decode)

    async def save(self, key: str, value: object) -> None:
        await asyncio.to_thread(lambda: self.put(key, msgspec.msgpack.encode(value)))

    async def forget(self, key: str) -> None:
        await asyncio.to_thread(self.delete, key)

    def clear(self) -> None:
        self._database.write(lambda connection: connection.execute("DELETE FROM entries"))

    def close(self) -> None:
        self._database.close()


def _digest(key: str) -> bytes:
    """Keys hold URLs, which may be private even when what is stored about them is not."""
    return blake2b(key.encode(errors="replace"), digest_size=16).digest()


def _checksum(digest: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(digest))


def cache_sizes(folder: Path) -> dict[str, int]:
    """The bytes on disk for each kind of thing in the cache folder."""
    sizes: Counter[str] = Counter()
    for path in folder.rglob("*"):
        with suppress(OSError):
            sizes[re.split(r"[-.]", path.relative_to(folder).parts[0])[0]] += path.lstat().st_size
    return sizes


def clear_cache(folder: Path) -> None:
    """Safe while other processes run: they notice, and start their databases again. Their own files stay."""
    for path in folder.glob("*"):
        if not path.is_dir():
            path.unlink(missing_ok=True)
        elif path.name != SESSIONS_FOLDER:
            shutil.rmtree(path, ignore_errors=True)
