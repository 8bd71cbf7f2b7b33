"""The vectors of pieces, kept in the same database as the pieces and removed with them."""

import sqlite3
from collections.abc import Iterable, Mapping
from typing import TypeVar

from webken.passages.pieces import Entry
from webken.store.database import Database
from webken.store.packing import pack

Key = TypeVar("Key")
# Bounds a query however large the index is.
_MOST_COMPARED = 30_000


def store_vectors(database: Database, vectors: Iterable[tuple[int, Entry, bytes]]) -> None:
    """Each piece has its runs' vectors, end to end. An id that has gone to another piece meanwhile gets none."""

    def store(connection: sqlite3.Connection) -> None:
        sql = "REPLACE INTO vectors SELECT id, ? FROM pieces WHERE id = ? AND entry = ?"
        connection.executemany(sql, ((runs, piece, pack(entry)) for piece, entry, runs in vectors))

    database.write(store)


def stored_vectors(database: Database, within: range) -> dict[int, bytes]:
    sql = "SELECT piece, runs FROM vectors WHERE piece >= ? AND piece < ? ORDER BY piece DESC LIMIT ?"
    return dict(database.read(sql, (within.start, within.stop, _MOST_COMPARED)))


def pieces_without_vectors(database: Database, within: range) -> list[int]:
    sql = """SELECT id FROM pieces WHERE id >= ? AND id < ? AND id NOT IN (SELECT piece FROM vectors)
             ORDER BY id DESC LIMIT ?"""
    return [piece for (piece,) in database.read(sql, (within.start, within.stop, _MOST_COMPARED))]


def cosines(query: bytes, vectors: Mapping[Key, bytes], *, without_common: float = 0) -> dict[Key, list[float]]:
    """For each run of each piece. `without_common` is how much of what the runs share is first taken from the query."""
    import numpy as np

    vectors = {piece: runs for piece, runs in vectors.items() if runs and not len(runs) % len(query)}
    wanted = np.frombuffer(query, np.int8).astype(np.float32)
    rows = np.frombuffer(b"".join(vectors.values()), np.int8).reshape(-1, len(query))
    if without_common and vectors:
        common = rows.mean(axis=0, dtype=np.float32)
        wanted -= without_common * (wanted @ common) / max(common @ common, 1) * common
    # einsum converts a little at a time, where a product would copy all the rows as floats.
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=np.float32)) * np.linalg.norm(wanted)
    found = iter((np.einsum("ij,j->i", rows, wanted, dtype=np.float32) / np.maximum(lengths, 1)).tolist())
    return {piece: [next(found) for _ in range(len(runs) // len(query))] for piece, runs in vectors.items()}
