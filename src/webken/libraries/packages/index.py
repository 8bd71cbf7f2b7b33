"""A package's index: its pieces, for ranking, and its symbols by name."""

import builtins
import re
import sqlite3
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from webken.libraries.packages.files import Copy
from webken.store.database import Database
from webken.store.pieces import PIECES_SCHEMA, Row, add_pieces, entries_by_id

if TYPE_CHECKING:
    from webken.passages.pieces import Entry

SCHEMA = f"""{PIECES_SCHEMA}
CREATE TABLE IF NOT EXISTS symbols (
    last TEXT NOT NULL, name TEXT NOT NULL, document INTEGER NOT NULL, start INTEGER NOT NULL,
    place INTEGER NOT NULL, has_doc INTEGER NOT NULL, is_aside INTEGER NOT NULL, is_obscure INTEGER NOT NULL,
    bases TEXT NOT NULL, origin TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS symbols_by_last ON symbols (last);
CREATE TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, file TEXT NOT NULL, is_prose INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS totals (files INTEGER, unread INTEGER, symbols INTEGER, made REAL);
"""
_MOST_DEFINITIONS = 3
_MOST_BASES = 30
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+")
# A symbol's page and offset, and whether it has a comment.
_Place = tuple[int, int, bool]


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


class PageRows(NamedTuple):
    file: str
    pieces: list[Row]
    symbols: list[SymbolRow]


class Contents(NamedTuple):
    pages: list[PageRows]
    files: int
    unread: int


class Totals(NamedTuple):
    files: int
    unread: int
    """Files that could not be opened or were over a limit."""
    symbols: int
    made: float


class Definitions(NamedTuple):
    entries: "list[Entry]"
    is_elsewhere: bool
    """The owner that was named has no such member. These are others of that name."""
    is_bare: bool
    """None of them has a comment."""
    is_guess: bool
    """They were found by leaving out the name's first part, or by taking its owner for a variable."""
    unknown_owner: str
    """The variable whose type was guessed, when the guess may well be wrong."""
    origin: str
    """The module, not read, from which the first of them is only imported."""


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
            rows = ((_last(each.name), each.name, number, *each[1:]) for each in page.symbols)
            connection.executemany("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        symbols = sum(not each.place for page in contents.pages for each in page.symbols)
        connection.execute("INSERT INTO totals VALUES (?, ?, ?, ?)", (contents.files, contents.unread, symbols, now))
        return True

    return bool(index.write(write))


def totals_of(index: Database) -> Totals | None:
    """None until it is filled."""
    return next((Totals(*row) for row in index.read("SELECT * FROM totals")), None)


def definitions_in(index: Database, copy: Copy, dotted: str, within: str = "") -> Definitions:
    """The symbols whose names end so, likeliest first. It may begin with a variable or a nickname, as in `pd.merge`.

    Those in a file or folder named `within`, such as `promises`, come before any other.
    """
    first, _, rest = dotted.partition(".")
    places = _within(index, dotted, within) or _ending_in(index, dotted) or _inherited(index, dotted)
    is_elsewhere = is_guess = False
    unknown_owner = ""
    if not places and rest:
        places, is_guess = _of_variable(index, copy, dotted)
        unknown_owner = dotted.rpartition(".")[0] if is_guess else ""
    if not places:
        places = _ending_in(index, dotted, str.lower)
        if not places and rest and not first[0].isupper():
            places = _ending_in(index, rest) or _inherited(index, rest)
            is_guess = bool(places)
            unknown_owner = first if len(places) > 1 else ""
        is_elsewhere = bool(places and rest and _has_members(index, first))
    sql = "SELECT id FROM pieces WHERE document = ? AND start >= ? ORDER BY start LIMIT 1"
    places = places[:_MOST_DEFINITIONS]
    ids = [piece for document, start, _ in places for (piece,) in index.read(sql, (document, start))]
    is_bare = bool(places) and not any(has_doc for _, _, has_doc in places)
    origin = _origin(index, dotted, places)
    entries = list(entries_by_id(index, ids).values())
    return Definitions(entries, is_elsewhere, is_bare, is_guess, unknown_owner, origin)


def foreign_bases_in(index: Database, dotted: str) -> list[str]:
    """The types that a member's owner extends and the package does not define."""
    owner = _owner(dotted)
    # As in `class Id extends other.Id`.
    namesakes = [owner] if owner in _bases(index, owner) else []
    own = "SELECT name FROM symbols WHERE last = ? AND origin = ''"
    return namesakes + [
        each
        for each in _ancestors(index, dotted)
        if not any(f".{name}".endswith(f".{each}") for (name,) in index.read(own, [_last(each)]))
    ]


def all_foreign_bases_in(index: Database) -> list[str]:
    """Of a Python package's classes, the commonest first, without the language's own."""
    own = {name.rpartition(".")[2] for (name,) in index.read("SELECT name FROM symbols WHERE origin = ''")}
    rows = index.read("SELECT bases FROM symbols WHERE bases != '' GROUP BY bases ORDER BY count(*) DESC")
    bases = dict.fromkeys(base for (listed,) in rows for base in listed.split())
    return [base for base in bases if base not in own and not hasattr(builtins, base)]


def owners_in(index: Database, dotted: str) -> list[str]:
    """A member's owner, and the types that this extends."""
    return lineage(_owner(dotted), lambda owner: _bases(index, owner))


def owner_origin_in(index: Database, dotted: str) -> tuple[str, str]:
    """The owner that is only imported from a module that was not read, and that module. Both are empty if none is."""
    for owner in reversed(dotted.split(".")[:-1]):
        if origin := _origin(index, owner, _ending_in(index, owner)):
            return owner, origin
    return "", ""


def knows_members_in(index: Database, dotted: str) -> bool:
    """Of a member's owner. Those of a variable whose type was not followed are not known."""
    return any(_has_members(index, each) for each in owners_in(index, dotted))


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
    names = list(dict.fromkeys(name for (name,) in index.read(sql)))
    # With `export = kit`, the whole API stands inside the package's namesake.
    known = set(names) - {copy.package.name}
    owners = {name: name.rpartition(".")[0] for name in names}
    if modules:
        outermost = [name for name, owner in owners.items() if owner in modules]
    else:
        outermost = [name for name, owner in owners.items() if owner not in known or not owner]
    further = [each for each in dict.fromkeys(owners.values()) if each.rpartition(".")[0] in modules and each.islower()]
    return Outline(headings, len(pages), [name for name in outermost if name not in further], sorted(further))


def _prominence(file: str) -> tuple[bool, int]:
    return "readme" not in file.lower() and "-info/" not in file, file.count("/")


def _headings(index: Database, page: int) -> list[str]:
    ids = [piece for (piece,) in index.read("SELECT id FROM pieces WHERE document = ? LIMIT 300", [page])]
    paths = (entry.piece.path for entry in entries_by_id(index, ids).values())
    return list(dict.fromkeys(step for path in paths for step in path[:2]))


def _last(name: str) -> str:
    return name.rpartition(".")[2].lower()


def _owner(dotted: str) -> str:
    return dotted.rpartition(".")[0].rpartition(".")[2]


def _of_variable(index: Database, copy: Copy, dotted: str) -> tuple[list[_Place], bool]:
    """A variable is often named after its class: `response` may be a Response or a ClientResponse.

    Also whether there is doubt about which class is meant.
    """
    variable, member = _owner(dotted), dotted.rpartition(".")[2]
    is_package = variable in (copy.package.name, *copy.modules)
    # An inner module is often named like its main class, and so like a variable: `cell.value`. A Node package's
    # namesake is often both a namespace and what its users call their instance.
    is_namespace = _has_members(index, variable)
    may_be_variable = copy.package.ecosystem == "node" if is_package else variable[:1].islower()
    if is_namespace and not (may_be_variable and dotted.count(".") == 1):
        return [], False
    exact = _ending_in(index, dotted, _with_owners_lowered)
    exact = exact or _inherited(index, f"{variable[:1].upper()}{variable[1:]}.{member}")
    if is_package or not variable[:1].islower():
        return exact, False
    names = (name for (name,) in index.read("SELECT name FROM symbols WHERE last = ? ORDER BY rowid", [member.lower()]))
    classes = dict.fromkeys(owner for name in names if (owner := _owner(name))[:1].isupper())
    alike = [each for each in classes if f" {_words(variable)} " in f" {_words(each)} "]
    # The last word of a class's name says what it is.
    alike.sort(key=lambda each: not _words(each).endswith(_words(variable)))
    places = list(dict.fromkeys(exact + [place for each in alike for place in _ending_in(index, f"{each}.{member}")]))
    return places, bool(places) and (is_namespace or places != exact)


def _words(name: str) -> str:
    return " ".join(_WORD.findall(name)).lower()


def _with_owners_lowered(name: str) -> str:
    owners, dot, last = name.rpartition(".")
    return f"{owners.lower()}{dot}{last}"


def _has_members(index: Database, owner: str) -> bool:
    return bool(index.read("SELECT 1 FROM symbols WHERE instr('.' || name, ?) LIMIT 1", [f".{owner}."]))


def _origin(index: Database, dotted: str, places: list[_Place]) -> str:
    sql = "SELECT origin FROM symbols WHERE last = ? AND document = ? AND start = ?"
    return next((origin for place in places[:1] for (origin,) in index.read(sql, [_last(dotted), *place[:2]])), "")


def _ending_in(
    index: Database, dotted: str, fold: Callable[[str], str] = str, *, in_module: bool = False
) -> list[_Place]:
    sql = """SELECT name, document, start, has_doc FROM symbols WHERE last = ? AND (? OR NOT is_obscure)
             ORDER BY is_aside, length(name) - length(replace(name, '.', '')) - has_doc, NOT has_doc, place, rowid"""
    rows = index.read(sql, [_last(dotted), in_module or "." in dotted])
    found = [row for row in rows if row[0] == dotted and "." in dotted]
    found = found or [row for row in rows if fold(f".{row[0]}").endswith(fold(f".{dotted}"))]
    return list(dict.fromkeys(row[1:] for row in found))


def _within(index: Database, dotted: str, path: str) -> list[_Place]:
    if not path:
        return []
    sql = "SELECT id FROM pages WHERE instr(replace(file, '.', '/'), ?)"
    pages = {page for (page,) in index.read(sql, [f"/{path}/"])}
    first, _, rest = dotted.partition(".")
    for name in (dotted, rest) if rest and not first[0].isupper() else (dotted,):
        if places := [place for place in _ending_in(index, name, in_module=True) if place[0] in pages]:
            return places
    return []


def _inherited(index: Database, dotted: str) -> list[_Place]:
    member = dotted.rpartition(".")[2]
    return next(filter(None, (_ending_in(index, f"{each}.{member}") for each in _ancestors(index, dotted))), [])


def _ancestors(index: Database, dotted: str) -> list[str]:
    """Of a member's owner."""
    return owners_in(index, dotted)[1:]


def _bases(index: Database, owner: str) -> list[str]:
    rows = index.read("SELECT name, bases FROM symbols WHERE last = ?", [owner.lower()])
    return [base for name, bases in rows if name.rpartition(".")[2] == owner for base in bases.split()]
