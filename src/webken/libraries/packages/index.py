"""A package's index: its pieces, for ranking, and its symbols by name."""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

from webken.libraries.packages.files import Copy
from webken.store.database import Database
from webken.store.pieces import PIECES_SCHEMA, Row, add_pieces, entries_by_id

SCHEMA = f"""{PIECES_SCHEMA}
CREATE TABLE IF NOT EXISTS symbols (
    last TEXT NOT NULL, name TEXT NOT NULL, document INTEGER NOT NULL, start INTEGER NOT NULL,
    place INTEGER NOT NULL, has_doc INTEGER NOT NULL, is_aside INTEGER NOT NULL, is_obscure INTEGER NOT NULL,
    bases TEXT NOT NULL, origin TEXT NOT NULL, gives TEXT NOT NULL, parameters TEXT NOT NULL,
    is_exported INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS symbols_by_last ON symbols (last);
CREATE TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, file TEXT NOT NULL, is_prose INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS totals (
    files INTEGER, unread INTEGER, symbols INTEGER, made REAL, stars TEXT, misparsed TEXT
);
"""
_MOST_BASES = 30


class SymbolRow(NamedTuple):
    name: str
    start: int
    place: int
    """Among the symbol's names; 0 is the usual one."""
    has_doc: bool
    is_aside: bool
    is_obscure: bool
    bases: str
    origin: str
    gives: str
    parameters: str
    is_exported: bool


class PageRows(NamedTuple):
    file: str
    pieces: list[Row]
    symbols: list[SymbolRow]


class Contents(NamedTuple):
    pages: list[PageRows]
    files: int
    unread: int
    passed_on: list[str]
    misparsed: list[str]


class Totals(NamedTuple):
    files: int
    unread: int
    """Files that could not be opened or were over a limit."""
    symbols: int
    made: float
    passed_on: list[str]
    """Modules from outside, not read, of which the package passes on every name."""
    misparsed: list[str]
    """Files that did not parse whole, and so may declare more than was found."""


class Outline(NamedTuple):
    headings: dict[str, list[str]]
    """Of each readme or manual page."""
    pages: int
    symbols: list[str]
    """The outermost ones."""
    modules: list[str]
    """Those that have further symbols."""


def fill(index: Database, contents: Contents, now: float) -> bool:
    """False when the database cannot be written."""

    def write(connection: sqlite3.Connection) -> bool:
        # Another process may have been quicker.
        if connection.execute("SELECT 1 FROM totals").fetchone():
            return True
        for number, page in enumerate(contents.pages):
            connection.execute("INSERT INTO pages VALUES (?, ?, ?)", (number, page.file, not page.symbols))
            add_pieces(connection, number, page.pieces)
            rows = ((last_of(each.name), each.name, number, *each[1:]) for each in page.symbols)
            connection.executemany("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        symbols = sum(not each.place for page in contents.pages for each in page.symbols)
        lists = ("\n".join(contents.passed_on), "\n".join(contents.misparsed))
        totals = (contents.files, contents.unread, symbols, now, *lists)
        connection.execute("INSERT INTO totals VALUES (?, ?, ?, ?, ?, ?)", totals)
        return True

    return bool(index.write(write))


def totals_of(index: Database) -> Totals | None:
    """None until it is filled."""
    for files, unread, symbols, made, stars, misparsed in index.read("SELECT * FROM totals"):
        return Totals(files, unread, symbols, made, stars.splitlines(), misparsed.splitlines())
    return None


def lineage(name: str, bases_of: Callable[[str], list[str]]) -> list[str]:
    """A type and those that it extends, nearest first."""
    names = [name] if name else []
    for each in names:
        names += [base for base in dict.fromkeys(bases_of(each)) if base not in names and len(names) < _MOST_BASES]
    return names


def outline_in(index: Database, copy: Copy, most_pages: int) -> Outline:
    modules = copy.modules
    pages = sorted(index.read("SELECT id, file FROM pages WHERE is_prose"), key=lambda page: _prominence(page[1]))
    headings = {file: _headings(index, number) for number, file in pages[:most_pages]}
    sql = "SELECT name FROM symbols WHERE place = 0 AND NOT is_obscure ORDER BY is_aside, NOT has_doc, rowid"
    names = list(dict.fromkeys(name for (name,) in index.read(sql) if "(" not in name))
    # With `export = kit`, the whole API stands inside the package's namesake.
    known = set(names) - {copy.package.name}
    owners = {name: name.rpartition(".")[0] for name in names}
    if modules:
        outermost = [name for name, owner in owners.items() if owner in modules]
    else:
        outermost = [name for name, owner in owners.items() if owner not in known or not owner]
    further = [each for each in dict.fromkeys(owners.values()) if each.rpartition(".")[0] in modules and each.islower()]
    exported = {name for (name,) in index.read("SELECT name FROM symbols WHERE is_exported")}
    main = [name for name in outermost if name in exported and name not in further]
    return Outline(headings, len(pages), main, sorted(further))


def _prominence(file: str) -> tuple[bool, int]:
    return "readme" not in file.lower() and "-info/" not in file, file.count("/")


def _headings(index: Database, page: int) -> list[str]:
    ids = [piece for (piece,) in index.read("SELECT id FROM pieces WHERE document = ? LIMIT 300", [page])]
    paths = (entry.piece.path for entry in entries_by_id(index, ids).values())
    return list(dict.fromkeys(step for path in paths for step in path[:2]))


def last_of(name: str) -> str:
    return name.rpartition(".")[2].lower()
