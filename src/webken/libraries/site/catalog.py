"""One site's database: its pages, its symbols and the full-text index of its pieces.

Its coroutines run in a thread, since the disk may be slow or locked and a site may be large.
"""

import asyncio
import json
import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path
from typing import NamedTuple, ParamSpec, TypeVar

from msgspec import Struct

from webken.libraries.site.data import LeftOut, SitePage, Trouble, Unread
from webken.libraries.site.listings import Symbol
from webken.libraries.site.page_priority import HINTS_SCHEMA, IN_FOLDER, add_hints, hinted_pages
from webken.libraries.site.robots import Robots
from webken.libraries.site.scope import Link, is_in_folder, page_key, path_in
from webken.libraries.site.variants import may_yield, variant_folders
from webken.libraries.versions import numbers_of
from webken.passages.pieces import Entry
from webken.passages.queries import Query
from webken.passages.weighing import is_history
from webken.reading.docsify import Docsify
from webken.store.database import Database, used_bytes
from webken.store.packing import pack, unpack
from webken.store.pieces import PIECES_SCHEMA, Row, add_pieces, remove_pieces

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

MOST_PAGES = 20_000
MOVED = "moved"
"""The state of an address that only leads to a page. The others are `waiting`, `indexed`, an Unread or a LeftOut."""
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS site (id INTEGER PRIMARY KEY, facts BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS pages (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE NOT NULL, state TEXT NOT NULL, url TEXT NOT NULL, depth INTEGER NOT NULL,
    worth REAL NOT NULL, title TEXT NOT NULL, validators TEXT DEFAULT '', digest TEXT DEFAULT '',
    text_digest TEXT DEFAULT '', checked REAL DEFAULT 0, lifetime REAL, version TEXT
);
CREATE INDEX IF NOT EXISTS pages_in_order ON pages (state, worth DESC, depth, id);
CREATE INDEX IF NOT EXISTS pages_by_text ON pages (text_digest);
CREATE TABLE IF NOT EXISTS unfollowed (url TEXT UNIQUE NOT NULL);
CREATE TABLE IF NOT EXISTS variants (folder TEXT PRIMARY KEY, state TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS symbols (last TEXT COLLATE NOCASE, name TEXT, page TEXT, anchor TEXT);
CREATE INDEX IF NOT EXISTS symbols_by_last ON symbols (last);
{HINTS_SCHEMA}
{PIECES_SCHEMA}
"""
_WORTH_OF_HISTORY, _WORTH_OF_VARIANT = 0.6, 0.5


class Facts(Struct):
    root: str
    robots: str
    private: bool
    """It is at a private address."""
    surveyed: float
    language: str
    docsify: Docsify | None = None
    is_storybook: bool = False
    version: str | None = None
    """As its inventory, its first page or its address states it."""
    is_listed: bool = True
    """All of its lists of pages have been read."""
    has_text_hints: bool = False
    """It told us what its pages say, and not only what they are called."""
    pagefind: str | None = None
    """The folder that may hold its Pagefind index."""
    entrance: str | None = None
    """The page that it was surveyed from. Its root may have none."""
    may_be_a_part: bool = False
    """Its root is our guess, and its menu also leads to pages outside."""
    siblings: dict[str, str] = {}
    """The roots of the versions that are published beside it, by name."""


class Page(NamedTuple):
    id: int
    state: str
    url: str
    depth: int
    title: str
    validators: str
    """The headers that ask whether it has changed, as JSON."""
    digest: str
    """Of the download. Empty when its text comes from elsewhere: its scripts, or the spec that it shows."""
    text_digest: str
    checked: float
    lifetime: float | None
    version: str | None
    """As the page states it. A site's home page states none, and its parts may each have their own."""


def _in_thread(method: Callable[Arguments, Value]) -> Callable[Arguments, Awaitable[Value]]:
    return lambda *args, **kwargs: asyncio.to_thread(method, *args, **kwargs)


class Catalog:
    def __init__(self, path: Path | None, max_bytes: int) -> None:
        self.database = Database(path, _SCHEMA)
        self.additions = 0
        """Grows whenever the waiting pages, or what is said of them, may have changed."""
        self.size = 0
        """In bytes, as of the last page that was stored."""
        self._max_bytes = max_bytes

    @_in_thread
    def move_to_memory(self) -> None:
        if self.database.path:
            on_disk, self.database = self.database, self.database.copy_to_memory()
            on_disk.close()

    @_in_thread
    def facts(self) -> Facts | None:
        return next((unpack(blob, Facts) for (blob,) in self.database.read("SELECT facts FROM site")), None)

    @_in_thread
    def record_survey(self, facts: Facts, robots: Robots, links: list[Link], symbols: list[Symbol]) -> bool:
        """False when the database cannot be written."""

        def record(connection: sqlite3.Connection) -> bool:
            connection.execute("REPLACE INTO site VALUES (1, ?)", [pack(facts)])
            if symbols:
                connection.execute("DELETE FROM symbols")
            rows = ((_last_word(symbol.name), *symbol) for symbol in symbols)
            connection.executemany("INSERT INTO symbols VALUES (?, ?, ?, ?)", rows)
            self._add(connection, facts, robots, links, 1, hinting=True)
            return True

        return bool(self.database.write(record))

    @_in_thread
    def add_pages(self, facts: Facts, robots: Robots, links: list[Link], depth: int) -> None:
        # A site that has told us its text needs no more hints.
        hinting = not facts.has_text_hints
        self.database.write(lambda connection: self._add(connection, facts, robots, links, depth, hinting))

    def _add(
        self, connection: sqlite3.Connection, facts: Facts, robots: Robots, links: list[Link], depth: int, hinting: bool
    ) -> None:
        """With `hinting`, what the links say also counts for pages that were known already and still wait."""
        by_key = _by_page(connection, links)
        sql = "SELECT key, id, state, url FROM pages WHERE key IN (SELECT value FROM json_each(?))"
        rows = connection.execute(sql, [json.dumps(list(by_key))]).fetchall()
        known = {key: (page, state) for key, page, state, _ in rows}
        in_markdown = {key for key, _, state, url in rows if state == "waiting" and url.endswith(".md")}
        paths = {key: path_in(facts.root, each[0].url) for key, each in by_key.items()}
        for key, (page, state) in known.items():
            if key in in_markdown and not (url := by_key[key][0].url).endswith(".md") and robots.allows(url):
                # A reader is sent to the page and its anchors, and not to its Markdown.
                connection.execute("UPDATE pages SET url = ? WHERE id = ?", (url, page))
            if hinting and state == "waiting":
                add_hints(connection, page, paths[key], by_key[key])
                self.additions += 1
        variants = dict(connection.execute("SELECT folder, state FROM variants"))
        room = MOST_PAGES - connection.execute("SELECT coalesce(max(id), 0) FROM pages").fetchone()[0]
        worths = {key: _worth(paths[key], facts.language) for key in by_key if key not in known}
        has_suspects = False
        # Where not all fit, the pages that may only repeat others are the ones to go without.
        for key in sorted(worths, key=lambda key: -worths[key])[:room]:
            url, path = by_key[key][0].url, paths[key]
            state = next((why for folder, why in variants.items() if f"{path}/".startswith(folder)), "waiting")
            if state == "waiting" and not robots.allows(url):
                state = Unread.ROBOTS
            sql = "INSERT INTO pages (key, state, url, depth, worth, title) VALUES (?, ?, ?, ?, ?, '')"
            page = connection.execute(sql, (key, state, url, depth, worths[key])).lastrowid or 0
            if state == "waiting":
                add_hints(connection, page, path, by_key[key])
                has_suspects |= worths[key] == _WORTH_OF_VARIANT
                self.additions += 1
        if has_suspects:
            _leave_out_variants(connection, facts)

    @_in_thread
    def add_unfollowed(self, urls: list[str]) -> None:
        sql = "INSERT OR IGNORE INTO unfollowed SELECT ? WHERE (SELECT coalesce(max(rowid), 0) FROM unfollowed) < ?"
        self.database.write(lambda connection: connection.executemany(sql, ((url, MOST_PAGES) for url in urls)))

    @_in_thread
    def count_unfollowed(self) -> int:
        """Less those that a sitemap, a redirect or the caller has made pages."""
        sql = "SELECT count(*) FROM unfollowed WHERE url NOT IN (SELECT key FROM pages)"
        return sum(count for (count,) in self.database.read(sql))

    @_in_thread
    def next_pages(self, query: Query | None, folder: str | None, count: int) -> list[Page]:
        """Of those that wait: the likeliest for the query, the others in the folder, and the nearest to the root."""
        return self._next_pages(query, folder, count)[:count]

    @_in_thread
    def waiting_in(self, folder: str, query: Query, count: int) -> list[Page]:
        return [page for page in self._next_pages(query, folder, count) if is_in_folder(folder, page.url)]

    def _next_pages(self, query: Query | None, folder: str | None, count: int) -> list[Page]:
        hinted = self._by_id(hinted_pages(self.database, query, folder)) if query else []
        order = "ORDER BY worth DESC, depth, id LIMIT ?"
        inside = self._pages(f"WHERE state = 'waiting' AND {IN_FOLDER} {order}", folder, count) if folder else []
        nearest = self._pages(f"WHERE state = 'waiting' {order}", count)
        return list(dict.fromkeys([*(page for page in hinted if page.state == "waiting"), *inside, *nearest]))

    @_in_thread
    def likeliest(self, query: Query, folder: str | None, count: int, least_share: float) -> list[Page]:
        """Read or not. Each scores at least this share of the best one's score."""
        scores = hinted_pages(self.database, query, folder)
        least = least_share * max(scores.values(), default=0)
        return self._by_id([page for page, score in scores.items() if score >= least][:count])

    @_in_thread
    def checked_before(self, moment: float) -> list[Page]:
        return self._pages("WHERE checked > 0 AND checked < ? ORDER BY checked", moment)

    @_in_thread
    def pages_at(self, urls: list[str]) -> list[Page]:
        return [page for key in dict.fromkeys(map(page_key, urls)) for page in self._pages("WHERE key = ?", key)]

    @_in_thread
    def main_pages(self, folder: str | None, count: int) -> list[SitePage]:
        """A title that several have is the site's, so those go by their first heading."""
        sql = f"""SELECT id, url, title FROM pages WHERE state IN ('waiting', 'indexed') ORDER BY {IN_FOLDER} DESC,
                  worth DESC, length(key) - length(replace(key, '/', '')), depth, id LIMIT ?"""
        rows = self.database.read(sql, [folder, count])
        uses = Counter(title for _, _, title in rows)
        return [SitePage(url, title if uses[title] == 1 else self._heading(page) or title) for page, url, title in rows]

    def _heading(self, page: int) -> str | None:
        for (blob,) in self.database.read("SELECT entry FROM pieces WHERE document = ? ORDER BY id LIMIT 1", [page]):
            if (entry := unpack(blob, Entry)) and entry.piece.path:
                return entry.piece.path[0]
        return None

    @_in_thread
    def counts(self) -> Counter[str]:
        """How many pages are in each state."""
        return Counter(dict(self.database.read("SELECT state, count(*) FROM pages GROUP BY state")))

    @_in_thread
    def other_versions(self, facts: Facts) -> dict[str, str]:
        """A page of each, by the version's name, the newest first. A version's folder may have no page of its own."""
        sql = "SELECT folder FROM variants WHERE state = ? ORDER BY length(folder) DESC"
        inside = "WHERE state = ? AND instr(key || '/', ?) = 1 ORDER BY depth, id LIMIT 1"
        found = facts.siblings | {
            folder.split("/")[-2]: page.url
            for (folder,) in self.database.read(sql, [LeftOut.OTHER_VERSION])
            for page in self._pages(inside, LeftOut.OTHER_VERSION, facts.root + folder)
        }
        return {name: found[name] for name in sorted(found, key=numbers_of, reverse=True)}

    @_in_thread
    def variant_holding(self, root: str, url: str) -> str | None:
        """The left-out folder that this page is in."""
        folders = (root + folder for (folder,) in self.database.read("SELECT folder FROM variants ORDER BY folder"))
        return next((folder for folder in folders if is_in_folder(folder, url)), None)

    @_in_thread
    def symbols_ending_like(self, name: str) -> list[Symbol]:
        sql = "SELECT name, page, anchor FROM symbols WHERE last = ?"
        return [Symbol(*row) for row in self.database.read(sql, [_last_word(name)])]

    @_in_thread
    def entries_at(self, url: str, anchor: str) -> list[Entry]:
        """Without an anchor, the page's opening."""
        sql = "SELECT entry FROM pieces WHERE document = (SELECT id FROM pages WHERE key = ?) ORDER BY id"
        entries = [entry for (blob,) in self.database.read(sql, [page_key(url)]) if (entry := unpack(blob, Entry))]
        return [entry for entry in entries if entry.piece.anchor == anchor] if anchor else entries[:1]

    @_in_thread
    def store(self, page: Page, rows: list[Row]) -> Trouble | None:
        """Replace what is indexed of a page. One whose text another page has already is a copy."""

        def replace(connection: sqlite3.Connection) -> int:
            remove_pieces(connection, page.id)
            stored = page._replace(checked=time.time())
            original = """SELECT key FROM pages WHERE text_digest = ?1 AND id != ?2 AND state = 'indexed'
                          AND worth >= (SELECT worth FROM pages WHERE id = ?2)"""
            if rows and (same := connection.execute(original, (page.text_digest, page.id)).fetchone()):
                # `guide` and `guide.html` may be two pages, so only their text shows that they are one.
                is_alias = same[0].removesuffix(".html") == page_key(page.url).removesuffix(".html")
                state = MOVED if is_alias else LeftOut.COPY
                stored = stored._replace(state=state, validators="", digest="-", text_digest="")
            else:
                add_pieces(connection, page.id, rows)
            changes = ", ".join(f"{name} = ?" for name in Page._fields[1:])
            connection.execute(f"UPDATE pages SET {changes} WHERE id = ?", (*stored[1:], page.id))
            return used_bytes(connection)

        if (size := self.database.write(replace)) is None:
            return Trouble.INDEX_UNWRITABLE
        self.size = size
        return Trouble.INDEX_FULL if size >= self._max_bytes else None

    @_in_thread
    def confirm(self, page: Page) -> None:
        sql = "UPDATE pages SET checked = ?, validators = ?, digest = ? WHERE id = ?"
        values = (time.time(), page.validators, page.digest, page.id)
        self.database.write(lambda connection: connection.execute(sql, values))

    @_in_thread
    def is_full(self) -> bool:
        return self.database.used_bytes() >= self._max_bytes

    def _pages(self, condition: str, *parameters: object) -> list[Page]:
        sql = f"SELECT {', '.join(Page._fields)} FROM pages {condition}"
        return [Page(*row) for row in self.database.read(sql, parameters)]

    def _by_id(self, ids: Collection[int]) -> list[Page]:
        found = self._pages("WHERE id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))
        pages = {page.id: page for page in found}
        return [pages[each] for each in ids if each in pages]


def _by_page(connection: sqlite3.Connection, links: list[Link]) -> dict[str, list[Link]]:
    """By key. `guide.md` is `guide.html` where the site has that."""
    by_key: defaultdict[str, list[Link]] = defaultdict(list)
    for link in links:
        key = page_key(link.url)
        if link.url.endswith(".md"):
            twin = f"{key}.html"
            if twin in by_key or connection.execute("SELECT 1 FROM pages WHERE key = ?", [twin]).fetchone():
                key = twin
        by_key[key].append(link)
    return by_key


def _worth(path: str, language: str) -> float:
    if may_yield(path, language):
        return _WORTH_OF_VARIANT
    return _WORTH_OF_HISTORY if is_history(path) or "history/" in path else 1


def _leave_out_variants(connection: sqlite3.Connection, facts: Facts) -> None:
    rows = connection.execute("SELECT id, key, state FROM pages").fetchall()
    paths = {page: path_in(facts.root, key).removesuffix(".html") for page, key, _ in rows}
    folders = variant_folders(paths.values(), facts.language)
    connection.executemany("REPLACE INTO variants VALUES (?, ?)", folders.items())
    for page, _, state in rows:
        folder = next((each for each in folders if f"{paths[page]}/".startswith(each)), None)
        if folder and state not in (folders[folder], MOVED):
            remove_pieces(connection, page)
            connection.execute("UPDATE pages SET state = ?, checked = 0 WHERE id = ?", (folders[folder], page))


def _last_word(name: str) -> str:
    return name.replace("::", ".").rpartition(".")[2]
