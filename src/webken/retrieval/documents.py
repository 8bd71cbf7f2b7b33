"""Searching Documents that are in no index: they get one of their own, which later queries use again."""

import asyncio
import re
import sqlite3
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import takewhile
from pathlib import Path
from sys import maxsize

from webken import __version__
from webken.context import Context
from webken.model.document import Document
from webken.passages.hits import Match, Ranking
from webken.passages.ranking import rank_literal
from webken.retrieval.meaning import Effort
from webken.retrieval.search import find_passages
from webken.store.database import Database
from webken.store.folders import database_path, make_room
from webken.store.pieces import PIECES_SCHEMA, Row, add_pieces, pieces_between, pieces_containing, rows_of
from webken.workers.off_loop import run_off_loop

Sourced = Sequence[tuple[Document, str]]
"""Each Document with its source: its URL, or else its name."""

FOLDER = "passages-4"
_MOST_OPEN, _MOST_OPEN_CHARS = 32, 30_000_000
_LITERAL_HITS, _FEW_HITS = 20, 3
# Not what is only Markdown's own marks.
_OPERATOR = re.compile(r"(?=.*[$?!=&<%@^+])[^\w\s`]{2,4}")


async def search_documents(
    context: Context,
    query: str,
    documents: Sourced,
    *,
    private: bool = True,
    start: int = 0,
    stop: int = maxsize,
    effort: Effort = Effort.PAGE,
) -> Ranking:
    """Of a single Document, only the pieces that reach between `start` and `stop` count."""
    index = await index_documents(context, documents, private=private)
    within = range(maxsize)
    if start or stop < maxsize:
        within = await asyncio.to_thread(pieces_between, index, start, stop)
    ranking = await find_passages(context, query, [index], within=within, effort=effort)
    # An operator is a term only where it is set as code, which may be in an index alone.
    is_rare_operator = _OPERATOR.fullmatch(query.strip()) and len(ranking.hits) < _FEW_HITS
    if ranking.match is Match.DEFINITION or not (
        is_rare_operator or (not ranking.hits and any(map(str.isalnum, query)))
    ):
        return ranking
    entries = await asyncio.to_thread(pieces_containing, index, query.strip(), within, _LITERAL_HITS)
    entries = list(dict.fromkeys([*(hit.entry for hit in ranking.hits), *entries]))
    return rank_literal(query, entries) if entries else ranking


async def index_documents(context: Context, documents: Sourced, *, private: bool = True) -> Database:
    """The index of private Documents, with its vectors, lasts only as long as the session."""
    chars = sum(len(document.markdown) + len(document.left_out) for document, _ in documents)
    key = await asyncio.to_thread(_digest, documents)
    path = None if private else database_path(context.settings.cache_folder / FOLDER, key)
    index = context.shared(_OpenIndexes).get(key, path, chars)
    async with index.building:
        if not await asyncio.to_thread(_is_built, index.database):
            rows = await run_off_loop(chars, _rows, list(documents))
            if not await _fill(index.database, rows):
                index.database = Database(None, PIECES_SCHEMA)
                await _fill(index.database, rows)
            if path:
                await asyncio.to_thread(make_room, path, context.settings.cache_mb * 2**20)
    return index.database


@dataclass
class _Index:
    database: Database
    chars: int
    building: asyncio.Lock = field(default_factory=asyncio.Lock)


class _OpenIndexes:
    """A session's, the longest unused first."""

    def __init__(self) -> None:
        self._indexes: dict[str, _Index] = {}

    def get(self, key: str, path: Path | None, chars: int) -> _Index:
        index = self._indexes.pop(key, None) or _Index(Database(path, PIECES_SCHEMA), chars)
        # One that is dropped may be in use, so it closes when its last user lets go of it.
        while len(self._indexes) >= _MOST_OPEN or sum(each.chars for each in self._indexes.values()) > _MOST_OPEN_CHARS:
            del self._indexes[next(iter(self._indexes))]
        self._indexes[key] = index
        return index

    async def aclose(self) -> None:
        while self._indexes:
            await asyncio.to_thread(self._indexes.popitem()[1].database.close)


def _digest(documents: Sourced) -> str:
    digest = blake2b(__version__.encode())
    for document, source in documents:
        for text in (source, document.title or "", document.markdown, document.left_out, repr(document.anchors)):
            digest.update(text.encode(errors="replace") + b"\0")
    return digest.hexdigest()


def _rows(documents: Sourced) -> list[list[Row]]:
    return [rows_of(document, source) for document, source in documents]


def _is_built(database: Database) -> bool:
    """It is filled in one transaction."""
    return bool(database.read("SELECT 1 FROM pieces LIMIT 1"))


async def _fill(database: Database, rows: list[list[Row]]) -> bool:
    """False when the database cannot be written. Cancelling stops the thread and leaves the database empty."""
    abandoned = threading.Event()

    def fill(connection: sqlite3.Connection) -> bool:
        # Another process may have been quicker.
        if not connection.execute("SELECT 1 FROM pieces LIMIT 1").fetchone():
            for number, own in enumerate(rows):
                add_pieces(connection, number, takewhile(lambda _: not abandoned.is_set(), own))
        if abandoned.is_set():
            connection.rollback()
        return True

    try:
        return bool(await asyncio.to_thread(database.write, fill))
    finally:
        abandoned.set()
