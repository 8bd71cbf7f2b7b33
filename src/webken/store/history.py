"""What was read: results by their ids, and their Documents, the longest unused of which make room for new ones."""

import sqlite3
import time
import zlib
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from webken.model.document import Document
from webken.model.text import printable
from webken.store.database import Database, used_bytes
from webken.store.folders import make_room
from webken.store.packing import pack, unpack
from webken.store.pieces import PIECES_SCHEMA, Row, add_pieces, remove_pieces

# Bodies have a table of their own, since touching a row rewrites all of it.
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS results (id TEXT UNIQUE NOT NULL, record BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB UNIQUE NOT NULL, subject TEXT NOT NULL, source TEXT NOT NULL,
    used REAL NOT NULL, state TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS documents_by_use ON documents (used);
CREATE INDEX IF NOT EXISTS documents_by_source ON documents (source);
CREATE INDEX IF NOT EXISTS documents_waiting ON documents (id) WHERE state = 'waiting';
CREATE TABLE IF NOT EXISTS bodies (id INTEGER PRIMARY KEY, body BLOB NOT NULL);
{PIECES_SCHEMA}
"""
_BYTES_PER_RESULT = 5_000
_BATCH_BYTES = 50_000
FAILED, WITHHELD = b"", b"private"
"""In place of a digest: the item has no Document, or only its own session has it."""


class Record(Struct, array_like=True):
    """One result: the call that made it, and the name and Document digest of each of its items."""

    tool: str
    arguments: dict[str, Any] | None
    """None on disk when an item is private."""
    items: list[tuple[str, bytes]]


class Waiting(NamedTuple):
    """A Document that is stored and not yet searchable."""

    id: int
    source: str
    body: bytes


def digest_of(document: Document, subject: str) -> bytes:
    """A checksum will do for the text, which only tells one subject's versions apart."""
    text = document.markdown.encode(errors="replace")
    return blake2b(f"{subject} {len(text)} {zlib.crc32(text)}".encode(errors="replace"), digest_size=16).digest()


class History:
    def __init__(self, path: Path | None, max_bytes: int) -> None:
        self.database = Database(path, _SCHEMA)
        self._max_bytes = max_bytes

    def add_record(self, result_id: str, record: Record) -> bool:
        """False when the database cannot be written."""
        packed = pack(record)

        def insert(connection: sqlite3.Connection) -> bool:
            row = connection.execute("REPLACE INTO results VALUES (?, ?)", (result_id, packed)).lastrowid or 0
            connection.execute("DELETE FROM results WHERE rowid <= ?", [row - self._max_bytes // _BYTES_PER_RESULT])
            return True

        return bool(self.database.write(insert))

    def record(self, result_id: str) -> Record | None:
        rows = self.database.read("SELECT CAST(record AS BLOB) FROM results WHERE id = ?", [printable(result_id)])
        return unpack(rows[0][0], Record) if rows else None

    def add_document(self, digest: bytes, document: Document, subject: str, source: str, *, searchable: bool) -> bool:
        """A search finds only the latest Document of each `subject`; earlier ones stay for their results.

        False when the database cannot be written.
        """
        state = "waiting" if searchable else "kept"

        def store(connection: sqlite3.Connection) -> bool:
            known = connection.execute("SELECT state FROM documents WHERE digest = ?", [digest]).fetchone()
            if known and (known[0] != "kept" or not searchable):
                connection.execute("UPDATE documents SET used = ? WHERE digest = ?", (time.time(), digest))
                return False
            earlier = "SELECT id FROM documents WHERE source = ? AND subject = ? AND state != 'kept'"
            for (old,) in connection.execute(earlier, (source, subject)).fetchall():
                remove_pieces(connection, old)
                connection.execute("UPDATE documents SET state = 'kept' WHERE id = ?", [old])
            if known:
                connection.execute(
                    "UPDATE documents SET used = ?, state = ? WHERE digest = ?", (time.time(), state, digest)
                )
            elif len(body := pack(document)) <= self._max_bytes // 4:
                values = (digest, subject, source, time.time(), state)
                row = connection.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid
                connection.execute("INSERT INTO bodies VALUES (?, ?)", (row, body))
                self._evict(connection)
            return True

        is_new = self.database.write(store)
        if is_new and self.database.path:
            make_room(self.database.path, self._max_bytes)
        return is_new is not None

    def document(self, digest: bytes) -> Document | None:
        return self._latest("digest = ?", digest)

    def latest_from(self, source: str) -> Document | None:
        return self._latest("source = ?", source)

    def waiting(self) -> list[Waiting]:
        """The next batch to index, newest first."""
        batch: list[Waiting] = []
        sql = """SELECT id, source, body FROM documents JOIN bodies USING (id)
                 WHERE state = 'waiting' ORDER BY id DESC LIMIT 50"""
        for row in self.database.read(sql):
            batch.append(Waiting(*row))
            if sum(len(each.body) for each in batch) > _BATCH_BYTES:
                break
        return batch

    def count_waiting(self) -> int:
        return sum(row[0] for row in self.database.read("SELECT count(*) FROM documents WHERE state = 'waiting'"))

    def mark_indexed(self, rows: dict[int, list[Row]]) -> bool:
        """False when the database cannot be written."""

        def index(connection: sqlite3.Connection) -> bool:
            for document, pieces in rows.items():
                claim = "UPDATE documents SET state = 'indexed' WHERE id = ? AND state = 'waiting'"
                if connection.execute(claim, [document]).rowcount:
                    add_pieces(connection, document, pieces)
            self._evict(connection)
            return True

        return bool(self.database.write(index))

    def _latest(self, condition: str, value: object) -> Document | None:
        sql = f"SELECT body FROM documents JOIN bodies USING (id) WHERE {condition} ORDER BY used DESC LIMIT 1"
        return next((unpack(body, Document) for (body,) in self.database.read(sql, [value])), None)

    def _evict(self, connection: sqlite3.Connection) -> None:
        while used_bytes(connection) > self._max_bytes:
            if not (oldest := connection.execute("SELECT id FROM documents ORDER BY used LIMIT 1").fetchone()):
                break
            remove_pieces(connection, oldest[0])
            connection.execute("DELETE FROM documents WHERE id = ?", oldest)
            connection.execute("DELETE FROM bodies WHERE id = ?", oldest)
            # The index frees a deleted piece's room only when it merges its segments.
            connection.execute("INSERT INTO terms (terms, rank) VALUES ('merge', -16)")
