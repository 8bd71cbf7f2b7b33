"""One site's database: its pages, its symbols and the full-text index of its pieces."""

import sqlite3
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from webken.libraries.site.data import SitePage
from webken.libraries.site.listings import Symbol
from webken.libraries.site.scope import Link, page_key
from webken.passages.pieces import Entry
from webken.store.database import Database, used_bytes
from webken.store.packing import pack, unpack
from webken.store.pieces import PIECES_SCHEMA, Row, add_pieces, remove_pieces

MOST_PAGES = 20_000
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS site (id INTEGER PRIMARY KEY, facts BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS pages (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE NOT NULL, state TEXT NOT NULL DEFAULT 'waiting', url TEXT NOT NULL,
    depth INTEGER NOT NULL, validators TEXT DEFAULT '{{}}', digest TEXT DEFAULT '',
    checked REAL DEFAULT 0, title TEXT DEFAULT '', hint TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS pages_by_state ON pages (state);
CREATE TABLE IF NOT EXISTS symbols (last TEXT COLLATE NOCASE, name TEXT, page TEXT, anchor TEXT);
CREATE INDEX IF NOT EXISTS symbols_by_last ON symbols (last);
{PIECES_SCHEMA}
"""
_PAGE = "SELECT id, url, depth, hint, validators, digest, checked FROM pages"


class Facts(Struct):
    root: str
    """Where the site turned out to be, after redirects."""
    robots: str
    follows_links: bool
    """It has no full list of its pages."""
    private: bool
    surveyed: float
    version: str | None = None
    """As its inventory states it."""


class Page(NamedTuple):
    id: int
    url: str
    depth: int
    hint: str
    validators: str = "{}"
    """The headers that ask whether it has changed, as JSON."""
    digest: str = ""
    checked: float = 0


class Catalog:
    def __init__(self, path: Path | None, max_bytes: int) -> None:
        self.database = Database(path, _SCHEMA)
        self._max_bytes = max_bytes

    def facts(self) -> Facts | None:
        return next((unpack(blob, Facts) for (blob,) in self.database.read("SELECT facts FROM site")), None)

    def record_survey(self, facts: Facts, symbols: Iterable[Symbol]) -> bool:
        """False when the database cannot be written."""

        def record(connection: sqlite3.Connection) -> bool:
            connection.execute("REPLACE INTO site VALUES (1, ?)", [pack(facts)])
            connection.execute("DELETE FROM symbols")
            rows = ((_last_word(symbol.name), *symbol) for symbol in symbols)
            connection.executemany("INSERT INTO symbols VALUES (?, ?, ?, ?)", rows)
            return True

        return bool(self.database.write(record))

    def add_pages(self, links: Iterable[Link], depth: int) -> list[Page]:
        """Returns those that are new."""

        def add(connection: sqlite3.Connection) -> list[Page]:
            added = []
            count = connection.execute("SELECT coalesce(max(id), 0) FROM pages").fetchone()[0]
            for url, hint in links:
                sql = "INSERT OR IGNORE INTO pages (key, url, depth, hint) VALUES (?, ?, ?, ?)"
                if (
                    count < MOST_PAGES
                    and (cursor := connection.execute(sql, (page_key(url), url, depth, hint))).rowcount
                ):
                    count = cursor.lastrowid or 0
                    added.append(Page(count, url, depth, hint))
            return added

        return self.database.write(add) or []

    def waiting(self) -> list[Page]:
        return self._pages("WHERE state = 'waiting'")

    def checked_before(self, moment: float) -> list[Page]:
        return self._pages("WHERE state != 'waiting' AND checked < ? ORDER BY checked", moment)

    def pages_at(self, urls: Iterable[str]) -> list[Page]:
        return [page for key in dict.fromkeys(map(page_key, urls)) for page in self._pages("WHERE key = ?", key)]

    def main_pages(self, count: int) -> list[SitePage]:
        sql = """SELECT url, title FROM pages WHERE state != 'skipped'
                 ORDER BY length(key) - length(replace(key, '/', '')), depth, id LIMIT ?"""
        return [SitePage(*row) for row in self.database.read(sql, [count])]

    def counts(self) -> dict[str, int]:
        """How many pages are `waiting`, `indexed` and `skipped`."""
        found = self.database.read("SELECT state, count(*) FROM pages GROUP BY state")
        return {"waiting": 0, "indexed": 0, "skipped": 0} | dict(found)

    def symbols_ending_like(self, name: str) -> list[Symbol]:
        sql = "SELECT name, page, anchor FROM symbols WHERE last = ?"
        return [Symbol(*row) for row in self.database.read(sql, [_last_word(name)])]

    def entries_at(self, url: str, anchor: str) -> list[Entry]:
        sql = "SELECT entry FROM pieces WHERE document = (SELECT id FROM pages WHERE key = ?)"
        entries = (unpack(blob, Entry) for (blob,) in self.database.read(sql, [page_key(url)]))
        return [entry for entry in entries if entry and entry.piece.anchor == anchor]

    def store(self, page: Page, title: str, rows: list[Row] | None) -> bool:
        """Replace what is indexed of a page; without rows it is skipped. False when there is no room."""

        def replace(connection: sqlite3.Connection) -> bool:
            remove_pieces(connection, page.id)
            add_pieces(connection, page.id, rows or [])
            state = "skipped" if rows is None else "indexed"
            connection.execute(
                "UPDATE pages SET state = ?, url = ?, validators = ?, digest = ?, checked = ?, title = ? WHERE id = ?",
                (state, page.url, page.validators, page.digest, time.time(), title, page.id),
            )
            return used_bytes(connection) < self._max_bytes

        return bool(self.database.write(replace))

    def confirm(self, page: Page) -> None:
        sql = "UPDATE pages SET checked = ? WHERE id = ?"
        self.database.write(lambda connection: connection.execute(sql, (time.time(), page.id)))

    @property
    def size(self) -> int:
        return self.database.write(used_bytes) or 0

    @property
    def is_full(self) -> bool:
        return self.size >= self._max_bytes

    def _pages(self, condition: str, *parameters: object) -> list[Page]:
        return [Page(*row) for row in self.database.read(f"{_PAGE} {condition}", parameters)]


def _last_word(name: str) -> str:
    return name.replace("::", ".").rpartition(".")[2]
