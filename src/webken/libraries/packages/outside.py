"""Where a name that an index lacks may come from: another package's class or module."""

import builtins

from webken.libraries.packages.files import Copy
from webken.libraries.packages.imported import Imported
from webken.libraries.packages.index import last_of
from webken.libraries.packages.names import ancestors, bases_of, ending_in, has_members, origin_at, owner_of
from webken.store.database import Database


def foreign_bases_in(index: Database, dotted: str) -> list[str]:
    """The types that a member's owner extends and the package does not define."""
    owner = owner_of(dotted)
    # As in `class Id extends other.Id`.
    namesakes = [owner] if owner in bases_of(index, owner) else []
    own = "SELECT name FROM symbols WHERE last = ? AND origin = ''"
    return namesakes + [
        each
        for each in ancestors(index, dotted)
        if not any(f".{name}".endswith(f".{each}") for (name,) in index.read(own, [last_of(each)]))
    ]


def all_foreign_bases_in(index: Database) -> list[str]:
    """Of the package's classes, the commonest first, without Python's own."""
    own = {name.rpartition(".")[2] for (name,) in index.read("SELECT name FROM symbols WHERE origin = ''")}
    rows = index.read("SELECT bases FROM symbols WHERE bases != '' GROUP BY bases ORDER BY count(*) DESC")
    bases = dict.fromkeys(base for (listed,) in rows for base in listed.split())
    return [base for base in bases if base not in own and not hasattr(builtins, base)]


def missing_part_in(index: Database, copy: Copy, dotted: str) -> str:
    """`kit.extras` of `kit.extras.Tool`, when the package has no such module or name. Otherwise all of it."""
    first, _, rest = dotted.partition(".")
    second = rest.partition(".")[0]
    if not second or first not in copy.modules or has_members(index, second) or ending_in(index, second):
        return dotted
    return f"{first}.{second}"


def owner_origin_in(index: Database, dotted: str) -> tuple[str, Imported | None]:
    """The owner that is only imported from a module that was not read, and where it is defined."""
    for owner in reversed(dotted.split(".")[:-1]):
        if origin := origin_at(index, owner, ending_in(index, owner)):
            return owner, origin
    return "", None
