"""An index's symbols by their exact names, and the types that its classes extend."""

from collections.abc import Callable

from webken.libraries.packages.imported import Imported, imported_in
from webken.libraries.packages.index import last_of, lineage
from webken.store.database import Database

# A symbol's page and offset, and whether it has a comment.
Place = tuple[int, int, bool]


def member_of(index: Database, owner: str, member: str) -> list[Place]:
    return ending_in(index, f"{owner}.{member}") or inherited(index, f"{owner}.{member}")


def owners_in(index: Database, dotted: str) -> list[str]:
    """A member's owner, and the types that this extends."""
    return lineage(owner_of(dotted), lambda owner: bases_of(index, owner))


def knows_members_in(index: Database, dotted: str) -> bool:
    """Of a member's owner. Those of a variable whose type was not followed are not known."""
    return any(has_members(index, each) for each in owners_in(index, dotted))


def owner_of(dotted: str) -> str:
    return dotted.rpartition(".")[0].rpartition(".")[2]


def classes_with(index: Database, member: str) -> list[str]:
    rows = index.read("SELECT name FROM symbols WHERE last = ? ORDER BY rowid", [member.lower()])
    return list(dict.fromkeys(owner for (name,) in rows if (owner := owner_of(name))[:1].isupper()))


def members_named(index: Database, name: str) -> list[Place]:
    """Of any class."""
    rows = index.read("SELECT name, document, start FROM symbols WHERE last = ?", [name.lower()])
    members = {(document, start) for each, document, start in rows if owner_of(each)[:1].isupper()}
    return [place for place in ending_in(index, name) if place[:2] in members]


def is_outermost(index: Database, name: str) -> bool:
    """A Node package exports something by that name."""
    return bool(index.read("SELECT 1 FROM symbols WHERE last = ? AND name = ? AND is_exported", [last_of(name), name]))


def has_members(index: Database, owner: str) -> bool:
    return bool(index.read("SELECT 1 FROM symbols WHERE instr('.' || name, ?) LIMIT 1", [f".{owner}."]))


def origin_at(index: Database, dotted: str, places: list[Place]) -> Imported | None:
    sql = "SELECT origin FROM symbols WHERE last = ? AND document = ? AND start = ?"
    rows = index.read(sql, [last_of(dotted), *places[0][:2]]) if places else []
    return imported_in(rows[0][0]) if rows else None


def ending_in(
    index: Database, dotted: str, fold: Callable[[str], str] = str, *, in_module: bool = False
) -> list[Place]:
    sql = """SELECT name, document, start, has_doc FROM symbols WHERE last = ? AND (? OR NOT is_obscure)
             ORDER BY is_aside, length(name) - length(replace(name, '.', '')) - has_doc, NOT has_doc, place, rowid"""
    rows = index.read(sql, [last_of(dotted), in_module or "." in dotted])
    found = [row for row in rows if row[0] == dotted and "." in dotted]
    found = found or [row for row in rows if fold(f".{row[0]}").endswith(fold(f".{dotted}"))]
    return list(dict.fromkeys(row[1:] for row in found))


def ending_within(index: Database, dotted: str, path: str) -> list[Place]:
    if not path:
        return []
    sql = "SELECT id FROM pages WHERE instr(replace(file, '.', '/'), ?)"
    pages = {page for (page,) in index.read(sql, [f"/{path}/"])}
    first, _, rest = dotted.partition(".")
    for name in (dotted, rest) if rest and not first[0].isupper() else (dotted,):
        if places := [place for place in ending_in(index, name, in_module=True) if place[0] in pages]:
            return places
    return []


def inherited(index: Database, dotted: str) -> list[Place]:
    member = dotted.rpartition(".")[2]
    return next(filter(None, (ending_in(index, f"{each}.{member}") for each in ancestors(index, dotted))), [])


def ancestors(index: Database, dotted: str) -> list[str]:
    """Of a member's owner."""
    return owners_in(index, dotted)[1:]


def bases_of(index: Database, owner: str) -> list[str]:
    rows = index.read("SELECT name, bases FROM symbols WHERE last = ?", [owner.lower()])
    return [base for name, bases in rows if name.rpartition(".")[2] == owner for base in bases.split()]
