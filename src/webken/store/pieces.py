"""Pieces of many Documents in SQLite's full-text index, which finds the candidates that ranking then judges."""

import sqlite3
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from webken.store.database import Database
from webken.store.packing import pack, unpack

if TYPE_CHECKING:
    from webken.model.document import Document
    from webken.passages.queries import Query
    from webken.passages.ranking import Candidates

# The terms are ours, so the tokenizer only splits at spaces.
PIECES_SCHEMA = """
CREATE TABLE IF NOT EXISTS pieces (id INTEGER PRIMARY KEY, document INTEGER NOT NULL, entry BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS pieces_by_document ON pieces (document);
CREATE VIRTUAL TABLE IF NOT EXISTS terms
    USING fts5(names, title, context, body, content='', tokenize="ascii tokenchars '_'");
"""
Row = tuple[bytes, str, str, str, str]

_CANDIDATES = 100
_DEFINITIONS = 20
# Scoring costs a few microseconds a piece, so this bounds a query however large the index is.
_MOST_SCORED = 10_000
_BEST = "SELECT rowid FROM terms WHERE terms MATCH ? AND rowid >= ? ORDER BY bm25(terms, 2, 3, 0.7, 1) LIMIT ?"


def rows_of(document: "Document", source: str) -> list[Row]:
    """The slow half of indexing, which needs no database."""
    from webken.passages.outline import build_outline
    from webken.passages.pieces import entries_of

    entries = entries_of(build_outline(document.markdown, tuple(document.anchors)), document.title, source)
    return [(pack(entry), entry.names, entry.title, entry.context, entry.body) for entry in entries]


def add_pieces(connection: sqlite3.Connection, document: int, rows: Iterable[Row]) -> None:
    for entry, *fields in rows:
        piece = connection.execute("INSERT INTO pieces VALUES (NULL, ?, ?)", (document, entry)).lastrowid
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


def find_candidates(database: Database, query: "Query") -> "Candidates":
    from webken.passages.pieces import Entry
    from webken.passages.ranking import Candidates

    def number(sql: str, *parameters: object) -> int:
        return next((row[0] for row in database.read(sql, parameters)), 0)

    holders = Counter(
        {term: number("SELECT count(*) FROM terms WHERE terms MATCH ?", _any([term])) for term in query.weights}
    )
    present = sorted(+holders, key=holders.__getitem__)
    found = []
    if present:
        rare = [
            term
            for index, term in enumerate(present)
            if sum(holders[each] for each in present[: index + 1]) <= _MOST_SCORED
        ]
        newest = "SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid DESC LIMIT 1 OFFSET ?"
        since = 0 if rare else number(newest, _any(present[:1]), _MOST_SCORED // 2)
        match = _any(rare) if rare else f"{_any(present[:1])} AND {_any(present)}"
        found += database.read(_BEST, [match, since, _CANDIDATES])
    if query.names:
        found += database.read(_BEST, [f"names: {_any(query.names)}", 0, _DEFINITIONS])
    ids = ",".join(str(row[0]) for row in found)
    blobs = database.read(f"SELECT entry FROM pieces WHERE id IN ({ids})")
    entries = [entry for (blob,) in blobs if (entry := unpack(blob, Entry))]
    return Candidates(entries, holders, number("SELECT count(*) FROM pieces"))


def _any(terms: Iterable[str]) -> str:
    return "(" + " OR ".join('"' + term.replace('"', " ").replace("\0", " ") + '"' for term in terms) + ")"
