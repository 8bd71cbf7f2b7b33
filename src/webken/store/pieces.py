"""Pieces of many Documents in SQLite's full-text index, which finds the candidates that ranking then judges."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable
from hashlib import blake2b
from sys import maxsize
from typing import TYPE_CHECKING, NamedTuple

from webken.store.database import Database
from webken.store.packing import pack, unpack

if TYPE_CHECKING:
    from webken.model.document import Document
    from webken.passages.pieces import Entry, Piece
    from webken.passages.queries import Query

# The terms are ours, so the tokenizer only splits at spaces.
PIECES_SCHEMA = """
CREATE TABLE IF NOT EXISTS pieces (
    id INTEGER PRIMARY KEY, document INTEGER NOT NULL, section INTEGER NOT NULL, start INTEGER NOT NULL,
    entry BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS pieces_by_document ON pieces (document, start);
CREATE INDEX IF NOT EXISTS pieces_by_section ON pieces (section);
CREATE VIRTUAL TABLE IF NOT EXISTS terms
    USING fts5(names, title, context, body, content='', tokenize="ascii tokenchars '_'");
CREATE TABLE IF NOT EXISTS vectors (piece INTEGER PRIMARY KEY, runs BLOB NOT NULL);
CREATE TRIGGER IF NOT EXISTS vectors_go_with_pieces AFTER DELETE ON pieces
    BEGIN DELETE FROM vectors WHERE piece = old.id; END;
"""
Row = tuple[int, int, bytes, str, str, str, str]
EVERY_PIECE = range(maxsize)

_CANDIDATES = 300
_DEFINITIONS = 20
_MOST_IN_SECTION = 60
# Scoring costs a few microseconds a piece, so this bounds a query however large the index is.
_MOST_SCORED = 10_000
_MATCHING = "FROM terms WHERE terms MATCH ? AND rowid >= ? AND rowid < ?"
_BEST = f"SELECT rowid {_MATCHING} ORDER BY bm25(terms, 2, 3, 0.7, 1) LIMIT ?"


class Found(NamedTuple):
    entries: "dict[int, Entry]"
    """By id, likeliest first."""
    holders: Counter[str]
    """How many pieces hold each term."""
    size: int


def rows_of(document: "Document", source: str, is_wanted: "Callable[[Piece], bool]" = lambda piece: True) -> list[Row]:
    """The slow half of indexing, which needs no database."""
    from webken.passages.pieces import entries_of

    return [
        (_section_key(entry), entry.piece.start, pack(entry), entry.names, entry.title, entry.context, entry.body)
        for entry in entries_of(document, source)
        if is_wanted(entry.piece)
    ]


def add_pieces(connection: sqlite3.Connection, document: int, rows: Iterable[Row]) -> None:
    for section, start, entry, *fields in rows:
        values = (document, section, start, entry)
        piece = connection.execute("INSERT INTO pieces VALUES (NULL, ?, ?, ?, ?)", values).lastrowid
        connection.execute(
            "INSERT INTO terms (rowid, names, title, context, body) VALUES (?, ?, ?, ?, ?)", (piece, *fields)
        )


def remove_pieces(connection: sqlite3.Connection, document: int) -> None:
    for piece, blob in connection.execute("SELECT id, entry FROM pieces WHERE document = ?", [document]).fetchall():
        from webken.passages.pieces import Entry

        if entry := unpack(blob, Entry):
            connection.execute(
                "INSERT INTO terms (terms, rowid, names, title, context, body) VALUES ('delete', ?, ?, ?, ?, ?)",
                (piece, entry.names, entry.title, entry.context, entry.body),
            )
    connection.execute("DELETE FROM pieces WHERE document = ?", [document])


def find_candidates(database: Database, query: "Query", within: range = EVERY_PIECE) -> Found:
    def number(sql: str, *parameters: object) -> int:
        return next((row[0] for row in database.read(sql, parameters)), 0)

    ends = (within.start, within.stop)
    holders = Counter({term: number(f"SELECT count(*) {_MATCHING}", _any([term]), *ends) for term in query.weights})
    present = sorted(+holders, key=holders.__getitem__)
    found = []
    if query.names:
        found += database.read(_BEST, [f"names: {_any(query.names)}", *ends, _DEFINITIONS])
    if present:
        rare = [
            term
            for index, term in enumerate(present)
            if sum(holders[each] for each in present[: index + 1]) <= _MOST_SCORED
        ]
        # Where every word is common, a piece that has them all is the likeliest.
        every = " AND ".join(_any([term]) for term in present)
        newest = f"SELECT rowid {_MATCHING} ORDER BY rowid DESC LIMIT 1 OFFSET ?"
        for match in [_any(rare)] if rare else [every, f"{_any(present[:1])} AND {_any(present)}"]:
            since = 0 if rare else number(newest, match, *ends, _MOST_SCORED // 2)
            found += database.read(_BEST, [match, max(since, within.start), within.stop, _CANDIDATES])
    size = number("SELECT count(*) FROM pieces WHERE id >= ? AND id < ?", *ends)
    return Found(entries_by_id(database, [piece for (piece,) in found]), holders, size)


def entries_by_id(database: Database, ids: list[int]) -> "dict[int, Entry]":
    """In the order given."""
    from webken.passages.pieces import Entry

    blobs = dict(database.read(f"SELECT id, entry FROM pieces WHERE id IN ({','.join(map(str, ids))})"))
    return {piece: entry for piece in ids if piece in blobs and (entry := unpack(blobs[piece], Entry))}


def first_entries(database: Database, within: range, count: int) -> "list[Entry]":
    rows = database.read("SELECT id FROM pieces WHERE id >= ? AND id < ? LIMIT ?", (within.start, within.stop, count))
    return list(entries_by_id(database, [piece for (piece,) in rows]).values())


def pieces_between(database: Database, start: int, stop: int) -> range:
    """In an index of one Document, the ids of the pieces that reach between two offsets."""
    last_before = "SELECT coalesce(max(id), 0) FROM pieces WHERE start < ?"
    first, last = (sum(row[0] for row in database.read(last_before, [offset])) for offset in (start + 1, stop))
    entry = entries_by_id(database, [first]).get(first)
    return range(first + 1 if entry and entry.piece.end <= start else first, last + 1)


def section_of(database: Database, entry: "Entry", *, whole: bool) -> "tuple[Piece, ...]":
    """The first piece of the entry's section, or all of them with its subsections'."""
    from webken.passages.pieces import Entry

    sql = """SELECT entry FROM pieces WHERE id >= (SELECT min(id) FROM pieces WHERE section = ?)
             ORDER BY id LIMIT ?"""
    own, pieces = entry.piece, []
    for (blob,) in database.read(sql, [_section_key(entry), _MOST_IN_SECTION if whole else 1]):
        found = unpack(blob, Entry)
        if not found or found.source != entry.source:
            break
        if found.piece.section != own.section and not own.section < found.piece.section < own.reach:
            break
        pieces.append(found.piece)
    return tuple(pieces)


def pieces_containing(database: Database, text: str, within: range, most: int) -> "list[Entry]":
    """For what is no term, such as part of a word or a link's target. It reads every piece."""
    from webken.passages.pieces import Entry

    wanted, found = text.casefold(), []
    for (blob,) in database.read("SELECT entry FROM pieces WHERE id >= ? AND id < ?", (within.start, within.stop)):
        if (entry := unpack(blob, Entry)) and wanted in f"{entry.piece.heading} {entry.piece.text}".casefold():
            found.append(entry)
            if len(found) == most:
                break
    return found


def _section_key(entry: "Entry") -> int:
    name = f"{entry.source} {entry.piece.section} {entry.piece.reach} {entry.piece.path}"
    return int.from_bytes(blake2b(name.encode(errors="replace"), digest_size=7).digest())


def _any(terms: Iterable[str]) -> str:
    return "(" + " OR ".join('"' + term.replace('"', " ").replace("\0", " ") + '"' for term in terms) + ")"
