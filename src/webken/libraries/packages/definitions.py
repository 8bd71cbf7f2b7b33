"""Which of an index's symbols a dotted name means, as programs spell it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from webken.libraries.packages.files import Copy
from webken.libraries.packages.imported import Imported
from webken.libraries.packages.index import last_of
from webken.libraries.packages.names import (
    Place,
    bases_of,
    ending_in,
    ending_within,
    has_members,
    inherited,
    is_outermost,
    knows_members_in,
    member_of,
    members_named,
    origin_at,
    owner_of,
)
from webken.libraries.packages.variables import class_named, likely_members, of_variable
from webken.store.database import Database
from webken.store.pieces import entries_by_id

if TYPE_CHECKING:
    from webken.passages.pieces import Entry


_MOST_DEFINITIONS = 3
_MOST_STEPS = 12
_MOST_READINGS = 10


@dataclass
class Definitions:
    entries: "list[Entry]" = field(default_factory=list)
    is_elsewhere: bool = False
    """The owner that was named has no such member. These are others of that name."""
    is_bare: bool = False
    """None of them has a comment."""
    is_guess: bool = False
    """They were found by leaving out the name's first part, or by taking its owner for a variable."""
    nickname: str = ""
    """The first part that was left out, when what is left is no member."""
    is_respelled: bool = False
    """They differ from the name in case."""
    unknown_owner: str = ""
    """The variable whose type was guessed, when the guess may well be wrong."""
    is_owner_a_module: bool = False
    """That variable's name is also a module's."""
    owners: list[str] = field(default_factory=list)
    """The classes that the variable may be, when there is no room for all their definitions."""
    reached_in: str = ""
    """The type that the owner is declared to hold or return."""
    lacking_in: str = ""
    """That type, when the member is not among its own."""
    origin: Imported | None = None
    """Where the first of them is defined, if it is only imported."""
    parameters: list[str] = field(default_factory=list)
    """Those of the first, if its signature names all that it takes."""


def definitions_in(index: Database, copy: Copy, dotted: str, within: str = "") -> Definitions:
    """The symbols whose names end so, likeliest first. It may begin with a variable or a nickname, as in `pd.merge`.

    Those in a file or folder named `within`, such as `promises`, come before any other.
    """
    found = Definitions()
    places = _places(index, copy, dotted, within, found) or _of_any_class(index, copy, dotted.removesuffix("()"), found)
    sql = "SELECT id FROM pieces WHERE document = ? AND start >= ? ORDER BY start LIMIT 1"
    if found.unknown_owner and len(places) > _MOST_DEFINITIONS:
        found.owners = _owners_at(index, dotted, places)
    places = places[:_MOST_DEFINITIONS]
    ids = [piece for document, start, _ in places for (piece,) in index.read(sql, (document, start))]
    found.entries = list(entries_by_id(index, ids).values())
    found.is_bare = bool(places) and not any(has_doc for _, _, has_doc in places)
    found.is_owner_a_module = bool(found.unknown_owner and copy.modules) and has_members(index, found.unknown_owner)
    found.origin = origin_at(index, dotted.removesuffix("()"), places)
    if places:
        sql = "SELECT parameters FROM symbols WHERE document = ? AND start = ? LIMIT 1"
        found.parameters = [name for (names,) in index.read(sql, places[0][:2]) for name in names.split()]
    return found


def _places(index: Database, copy: Copy, dotted: str, within: str, found: Definitions) -> list[Place]:
    """Notes in `found` how far they can be believed."""
    dotted = dotted.removesuffix("()")
    if "()" in dotted:
        return _by_type(index, copy, dotted, within, found)
    first, _, rest = dotted.partition(".")
    places = ending_within(index, dotted, within) or ending_in(index, dotted) or inherited(index, dotted)
    # `app.task` names an inner module, but programs spell that with the package's name before it.
    is_module = places and copy.modules and rest.islower() and not copy.is_named(first) and has_members(index, dotted)
    if is_module and (members := members_named(index, rest)):
        places = members
        found.is_guess, found.unknown_owner = True, first
    if places and not rest and copy.modules:
        places = _with_constructors(index, dotted, places)
    if not places and "." in rest:
        places = _by_type(index, copy, dotted, within, found)
    if not places and rest:
        places, found.is_guess = of_variable(index, copy, dotted)
        found.unknown_owner = dotted.rpartition(".")[0] if found.is_guess else ""
    if not places:
        places = ending_in(index, dotted, str.lower)
        found.is_elsewhere = bool(places and rest and has_members(index, first))
        found.is_respelled = bool(places) and not found.is_elsewhere
    if not places and rest and (not first[0].isupper() or _is_short_for_package(index, copy, first)):
        places = _namesakes(index, copy, dotted, found)
    if not places and _is_namespace_import(index, copy, dotted):
        places = ending_in(index, rest)
        found.is_guess, found.nickname = True, first
    return places


def _of_any_class(index: Database, copy: Copy, dotted: str, found: Definitions) -> list[Place]:
    """For an owner whose members are not known, such as a call's result, a field or the user's own subclass."""
    owner, _, member = dotted.rpartition(".")
    is_call = "()" in owner
    is_class = owner_of(dotted)[:1].isupper()
    is_field = "." in owner and not (is_class or copy.is_named(owner.partition(".")[0]))
    if not is_call and (not (is_class or is_field) or knows_members_in(index, dotted)):
        return []
    # A class may have a name in lower case, as `datetime` has.
    if places := members_named(index, member) or (ending_in(index, member) if is_call else []):
        found.is_guess, found.unknown_owner = True, owner
        found.is_elsewhere = not is_call and (is_class or bool(found.lacking_in))
    return places


def _is_short_for_package(index: Database, copy: Copy, name: str) -> bool:
    """As `Papa` is for papaparse, and `ReactDOM` for react-dom."""
    letters = re.sub(r"[\W_]", "", copy.package.name.rpartition("/")[2].lower())
    return letters.startswith(name.lower()) and not (ending_in(index, name) or has_members(index, name))


def _is_namespace_import(index: Database, copy: Copy, dotted: str) -> bool:
    """As in `Dialog.Root`, after `import * as Dialog` from a package whose name ends so."""
    first, _, rest = dotted.partition(".")
    is_named_so = re.sub(r"[\W_]", "", copy.package.name.lower()).endswith(first.lower())
    return is_named_so and is_outermost(index, rest) and not knows_members_in(index, dotted)


def _by_type(index: Database, copy: Copy, dotted: str, within: str, found: Definitions) -> list[Place]:
    """The member of the type that its owner is declared to hold or return, as in `c.req.param` or `text().email`."""
    if dotted.count(".") > _MOST_STEPS:
        return []
    owner, _, member = dotted.rpartition(".")
    before = Definitions()
    places = _places(index, copy, owner, within, before)
    if before.is_elsewhere:
        before.is_guess, before.unknown_owner = True, owner
    # Where the owner is only a guess, the member tells which of its readings is meant.
    readings = places[:_MOST_READINGS] if before.unknown_owner else places[:1]
    types = [each for place in readings for each in _types_at(index, owner, place, before.reached_in)]
    for each in types:
        if members := member_of(index, each, member):
            found.reached_in, found.is_guess, found.unknown_owner = each, before.is_guess, before.unknown_owner
            return members
    # What a namesake holds, or a guessed call returns, proves nothing about the real one.
    if not (before.is_elsewhere or (before.unknown_owner and "()" in owner)):
        found.lacking_in = next((each for each in types if knows_members_in(index, f"{each}.{member}")), "")
    return []


def _types_at(index: Database, dotted: str, place: Place, reached_in: str) -> list[str]:
    """Those whose members a value or a call's result has. A field whose type is written out stands for that type."""
    name, is_call = dotted.removesuffix("()").rpartition(".")[2], dotted.endswith("()")
    sql = "SELECT name, gives FROM symbols WHERE last = ? AND document = ? AND start = ? ORDER BY place LIMIT 1"
    types = []
    for full, gives in index.read(sql, [name.lower(), *place[:2]]):
        types += [(reached_in or owner_of(full)) if each in ("this", "Self") else each for each in gives.split()]
        if not is_call and owner_of(full)[:1].isupper() and has_members(index, full):
            types.append(full)
    return [*types, name] if is_call and name[:1].isupper() else types


def _with_constructors(index: Database, name: str, places: list[Place]) -> list[Place]:
    """A bare name may be a class's option as well as another's member. A member that explains nothing yields."""
    if places[0] not in members_named(index, name):
        return places
    rows = index.read("SELECT name FROM symbols WHERE last = ? AND is_obscure AND place = 0", [name.lower()])
    owners = (full.removesuffix(f".{name}") for (full,) in rows if full.endswith(f".{name}"))
    classes = [place for owner in islice(owners, 1) for place in ending_in(index, owner)]
    return [*places[:1], *classes, *places[1:]] if places[0][2] else [*classes, *places]


def _owners_at(index: Database, dotted: str, places: list[Place]) -> list[str]:
    """The classes of those members, the largest first."""
    rows = index.read("SELECT name, document, start FROM symbols WHERE last = ? AND place = 0", [last_of(dotted)])
    wanted = {place[:2] for place in places}
    owners = dict.fromkeys(owner_of(name) for name, document, start in rows if (document, start) in wanted)
    if not owners:
        return []
    sizes = Counter(owner_of(name) for (name,) in index.read("SELECT name FROM symbols WHERE place = 0"))
    return sorted((each for each in owners if each[:1].isupper()), key=lambda owner: -sizes[owner])


def _namesakes(index: Database, copy: Copy, dotted: str, found: Definitions) -> list[Place]:
    """What is left when the first part is dropped. Notes in `found` how far they can be believed."""
    first, _, rest = dotted.partition(".")
    places = ending_in(index, rest) or inherited(index, rest)
    if not places:
        return []
    found.is_guess = True
    is_member = not copy.is_named(first) and places[0] in members_named(index, rest)
    named = class_named(index, first) if is_member else ""
    if named:
        own = member_of(index, named, rest)
        places, found.is_elsewhere = list(dict.fromkeys(own + places)), not own
    elif is_member and copy.modules and has_members(index, first) and not bases_of(index, first):
        # As in `app.send`, where the package has a module `app` too.
        found.unknown_owner = first
    elif "." in rest and copy.is_named(first) and ending_in(index, dotted.rpartition(".")[0]):
        # The package has that owner, as in `kit.format.json`, and the members stand under its short name.
        return places
    else:
        found.is_elsewhere = has_members(index, first) or bool(copy.modules and bases_of(index, first))
    if len(places) > 1 or (is_member and not named):
        found.unknown_owner = first
        if not (named or found.is_elsewhere or copy.is_named(first)):
            places = list(dict.fromkeys(likely_members(index, copy, first, rest) + places))
    if not (found.is_elsewhere or copy.is_named(first) or places[0] in members_named(index, rest)):
        found.nickname = first
    return places
