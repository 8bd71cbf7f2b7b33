"""SQLite for data that can be made again: a damaged, deleted, full or busy file is a miss, never a failure.

Any thread may use a Database; they take turns.
"""

import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from webken.store.paths import make_private_folder

T = TypeVar("T")
_BUSY_SECONDS = 1.0
# After one wait in vain, the lock is someone's for long: a call must not wait again at each step.
_IMPATIENT_SECONDS = 30
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Database:
    def __init__(self, path: Path | None, schema: str) -> None:
        """`schema` runs at every opening; a new schema takes a new file name.

        With no path it lives in memory, and past a few megabytes in a nameless file that ends with the process.
        """
        self.path = path
        self._schema = schema
        self._connection: sqlite3.Connection | None = None
        self._inode = 0
        self._turn = threading.RLock()
        self._impatient_until = 0.0

    def read(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """The rows, or none when the database cannot be read."""
        return self._attempt(lambda connection: connection.execute(sql, parameters).fetchall()) or []

    def write(self, work: Callable[[sqlite3.Connection], T]) -> T | None:
        """Run `work` in one transaction. None when the database cannot be written."""

        def transact(connection: sqlite3.Connection) -> T:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                return work(connection)

        return self._attempt(transact)

    def is_readable(self) -> bool:
        """Tells a miss from a file that is locked or cannot be opened."""
        return bool(self.read("SELECT count(*) FROM sqlite_master"))

    def used_bytes(self) -> int:
        return self._attempt(used_bytes) or 0

    def copy_to_memory(self) -> "Database":
        copy = Database(None, self._schema)
        self._attempt(lambda connection: connection.backup(copy._open()))
        return copy

    def __del__(self) -> None:
        # A connection refers to itself, so it would keep its files open until the next full garbage collection.
        self.close()

    def close(self) -> None:
        with self._turn:
            if self._connection:
                self._connection.close()
            self._connection = None

    @property
    def _patience(self) -> float:
        return 0 if time.monotonic() < self._impatient_until else _BUSY_SECONDS

    def _attempt(self, work: Callable[[sqlite3.Connection], T]) -> T | None:
        with self._turn:
            patience = self._patience
            try:
                connection = self._open()
                connection.execute(f"PRAGMA busy_timeout = {patience * 1000:.0f}")
                return work(connection)
            except sqlite3.ProgrammingError:
                raise
            except sqlite3.DatabaseError as error:
                code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
                if code in _DAMAGED:
                    self._discard()
                elif code == sqlite3.SQLITE_BUSY and patience:
                    self._impatient_until = time.monotonic() + _IMPATIENT_SECONDS
            except (OSError, UnicodeDecodeError):
                self.close()
            return None

    def _open(self) -> sqlite3.Connection:
        if self._connection and (not self.path or self._inode == _inode(self.path)):
            return self._connection
        self.close()
        if self.path:
            make_private_folder(self.path.parent)
            # Opening and closing a file would drop the locks that this process's other connections hold on it.
            if not self.path.exists():
                self.path.touch(mode=0o600)
            self._inode = _inode(self.path)
        connection = sqlite3.connect(
            self.path or "", timeout=self._patience, isolation_level=None, check_same_thread=False
        )
        try:
            connection.executescript(f"PRAGMA synchronous=OFF; PRAGMA journal_mode=WAL; {self._schema}")
        except sqlite3.Error:
            connection.close()
            raise
        self._connection = connection
        return connection

    def _discard(self) -> None:
        self.close()
        for suffix in ("", "-wal", "-shm") if self.path else ():
            with suppress(OSError):
                Path(f"{self.path}{suffix}").unlink()


def used_bytes(connection: sqlite3.Connection) -> int:
    """How much the database holds, at no cost that grows with it."""
    pages, free, size = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _inode(path: Path) -> int:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return -1
