"""Which pages are likeliest to answer a query, going by their addresses and by what lists and links say of them."""

import re
import sqlite3
import zlib
from collections.abc import Iterable
from urllib.parse import unquote

from webken.libraries.site.scope import Link
from webken.passages.queries import Query
from webken.passages.terms import token_terms
from webken.store.database import Database

# SQLite's own stemmer, since it takes in a whole site's search index many times faster than ours.
HINTS_SCHEMA = """
CREATE TABLE IF NOT EXISTS hint_pages (
    id INTEGER PRIMARY KEY, page INTEGER NOT NULL, checksum INTEGER, UNIQUE (page, checksum)
);
CREATE VIRTUAL TABLE IF NOT EXISTS hints USING fts5(address, title, text, content='', tokenize="porter unicode61");
"""
IN_FOLDER = "instr(key || '/', ?) = 1"
_BEST = f"""SELECT page, -score, worth, {IN_FOLDER} FROM (
               SELECT rowid, bm25(hints, 3, 3, 1) AS score FROM hints WHERE hints MATCH ? ORDER BY score LIMIT ?
           ) AS best JOIN hint_pages ON hint_pages.id = best.rowid JOIN pages ON pages.id = page
           WHERE state IN ('waiting', 'indexed') ORDER BY score DESC"""
_HINTS_SCORED = 500
_WORTH_IN_FOLDER = 2
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+")
# What each of a page's further matches is worth beside the one before.
_DECAY = 0.2


def add_hints(connection: sqlite3.Connection, page: int, address: str, links: Iterable[Link]) -> None:
    """Each title is a hint by itself, so that a page with many does not drown the one that matches."""
    for title, text in dict.fromkeys([("", ""), *((link.hint.strip(), link.text.strip()) for link in links)]):
        fields = [_with_parts(unquote(address)) if text or not title else "", _with_parts(title), text]
        encoded = [each.encode(errors="replace") for each in fields]
        checksum = zlib.crc32(b"\n".join(encoded))
        cursor = connection.execute("INSERT OR IGNORE INTO hint_pages VALUES (NULL, ?, ?)", (page, checksum))
        if cursor.rowcount:
            sql = "INSERT INTO hints (rowid, address, title, text) VALUES (?, ?, ?, ?)"
            connection.execute(sql, [cursor.lastrowid, *(each.decode() for each in encoded)])


def hinted_pages(database: Database, query: Query, folder: str | None) -> dict[int, float]:
    """Each page's score, by its id, best first."""
    phrases = [" ".join(_WORD.findall(word)) for word in query.words]
    words = [word for phrase in phrases for word in _with_parts(phrase).split()]
    # Sphinx lists stems, which are stemmed again here: `raises` is `rais`, but `rais` is `rai`.
    stems = [stem for word in words if word.isalpha() and (stem := token_terms(word.lower())) != token_terms(stem)]
    match = " OR ".join(f'"{each}"' for each in dict.fromkeys([*phrases, *words, *stems]) if each)
    scores: dict[int, float] = {}
    for page, score, worth, is_inside in database.read(_BEST, [folder, match, _HINTS_SCORED]) if match else ():
        scores[page] = score * worth * (_WORTH_IN_FOLDER if is_inside else 1) + _DECAY * scores.get(page, 0)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def _with_parts(name: str) -> str:
    """`whereJsonPath` is also `where Json Path`."""
    parts = [_CAMEL_HUMP.sub(" ", word) for word in _WORD.findall(name) if _CAMEL_HUMP.search(word)]
    return " ".join([name, *parts])
