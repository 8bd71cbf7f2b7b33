"""The vectors of pieces, kept in the same database as the pieces and removed with them."""

import sqlite3
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeVar

from webken.passages.closeness import Near
from webken.passages.pieces import Entry
from webken.store.database import Database
from webken.store.packing import pack

if TYPE_CHECKING:
    from numpy.typing import NDArray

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


def best_cosines(query: bytes, vectors: Mapping[Key, bytes]) -> dict[Key, float]:
    """Of each piece's nearest run."""
    import numpy as np

    keys, rows, starts = _stacked(vectors, len(query))
    if not keys:
        return {}
    wanted = np.frombuffer(query, np.int8).astype(np.float32)
    # einsum converts a little at a time, where a product would copy all the rows as floats.
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=np.float32)) * np.linalg.norm(wanted)
    found = np.einsum("ij,j->i", rows, wanted, dtype=np.float32) / np.maximum(lengths, 1)
    return dict(zip(keys, np.maximum.reduceat(found, starts).tolist(), strict=True))


def nearness(query: bytes, vectors: Mapping[Key, bytes]) -> dict[Key, Near]:
    """A whole piece's vector is the mean of its runs'."""
    import numpy as np

    keys, rows, starts = _stacked(vectors, len(query))
    if not keys:
        return {}
    runs, wanted = _unit(rows), _unit(np.frombuffer(query, np.int8))
    wholes = np.einsum("ij,j->i", _unit(np.add.reduceat(runs, starts)), wanted).tolist()
    own = np.split(np.einsum("ij,j->i", runs, wanted), starts[1:])
    return {key: Near(whole, each.tolist()) for key, whole, each in zip(keys, wholes, own, strict=True)}


def _stacked(vectors: Mapping[Key, bytes], width: int) -> "tuple[list[Key], NDArray[Any], list[int]]":
    """The pieces, a row for each of their runs, and each piece's first row."""
    import numpy as np

    sound = {piece: runs for piece, runs in vectors.items() if runs and not len(runs) % width}
    starts = list(accumulate((len(runs) // width for runs in sound.values()), initial=0))
    return list(sound), np.frombuffer(b"".join(sound.values()), np.int8).reshape(-1, width), starts[:-1]


def _unit(vectors: "NDArray[Any]") -> "NDArray[Any]":
    import numpy as np

    floats = vectors.astype(np.float32)
    floats /= np.maximum(np.linalg.norm(floats, axis=-1, keepdims=True), 1e-6)
    return floats
