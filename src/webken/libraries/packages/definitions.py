"""Which of an index's symbols a dotted name means, as programs spell it."""

import builtins
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from webken.libraries.packages.files import Copy
from webken.libraries.packages.imported import Imported, imported_in
from webken.libraries.packages.index import last_of, lineage
from webken.store.database import Database
from webken.store.pieces import entries_by_id

if TYPE_CHECKING:
    from webken.passages.pieces import Entry

_MOST_DEFINITIONS = 3
_MOST_STEPS = 12
_MOST_READINGS = 10
_INITIALS = 2
_MAIN_CLASS_MEMBERS = 20
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+")
# A symbol's page and offset, and whether it has a comment.
_Place = tuple[int, int, bool]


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
    other_owners: list[str] = field(default_factory=list)
    """Further classes that the variable may be, for whose definitions there was no room."""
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
    if found.unknown_owner:
        found.other_owners = _owners_at(index, dotted, places[_MOST_DEFINITIONS:])
    places = places[:_MOST_DEFINITIONS]
    ids = [piece for document, start, _ in places for (piece,) in index.read(sql, (document, start))]
    found.entries = list(entries_by_id(index, ids).values())
    found.is_bare = bool(places) and not any(has_doc for _, _, has_doc in places)
    found.is_owner_a_module = bool(found.unknown_owner and copy.modules) and _has_members(index, found.unknown_owner)
    found.origin = _origin(index, dotted.removesuffix("()"), places)
    if places:
        sql = "SELECT parameters FROM symbols WHERE document = ? AND start = ? LIMIT 1"
        found.parameters = [name for (names,) in index.read(sql, places[0][:2]) for name in names.split()]
    return found


def _places(index: Database, copy: Copy, dotted: str, within: str, found: Definitions) -> list[_Place]:
    """Notes in `found` how far they can be believed."""
    dotted = dotted.removesuffix("()")
    if "()" in dotted:
        return _by_type(index, copy, dotted, within, found)
    first, _, rest = dotted.partition(".")
    places = _within(index, dotted, within) or _ending_in(index, dotted) or _inherited(index, dotted)
    # `app.task` names an inner module, but programs spell that with the package's name before it.
    is_module = places and copy.modules and rest.islower() and not copy.is_named(first) and _has_members(index, dotted)
    if is_module and (members := _members_named(index, rest)):
        places = members
        found.is_guess, found.unknown_owner = True, first
    if places and not rest and copy.modules:
        places = _with_constructors(index, dotted, places)
    if not places and "." in rest:
        places = _by_type(index, copy, dotted, within, found)
    if not places and rest:
        places, found.is_guess = _of_variable(index, copy, dotted)
        found.unknown_owner = dotted.rpartition(".")[0] if found.is_guess else ""
    if not places:
        places = _ending_in(index, dotted, str.lower)
        found.is_elsewhere = bool(places and rest and _has_members(index, first))
        found.is_respelled = bool(places) and not found.is_elsewhere
    if not places and rest and (not first[0].isupper() or _is_short_for_package(index, copy, first)):
        places = _namesakes(index, copy, dotted, found)
    return places


def _of_any_class(index: Database, copy: Copy, dotted: str, found: Definitions) -> list[_Place]:
    """For an owner whose members are not known, such as a call's result, a field or the user's own subclass."""
    owner, _, member = dotted.rpartition(".")
    is_call = "()" in owner
    is_class = _owner(dotted)[:1].isupper()
    is_field = "." in owner and not (is_class or copy.is_named(owner.partition(".")[0]))
    if not is_call and (not (is_class or is_field) or knows_members_in(index, dotted)):
        return []
    # A class may have a name in lower case, as `datetime` has.
    if places := _members_named(index, member) or (_ending_in(index, member) if is_call else []):
        found.is_guess, found.unknown_owner = True, owner
        found.is_elsewhere = not is_call and (is_class or bool(found.lacking_in))
    return places


def _is_short_for_package(index: Database, copy: Copy, name: str) -> bool:
    """As `Papa` is for papaparse, and `ReactDOM` for react-dom."""
    letters = re.sub(r"[\W_]", "", copy.package.name.rpartition("/")[2].lower())
    return letters.startswith(name.lower()) and not (_ending_in(index, name) or _has_members(index, name))


def _by_type(index: Database, copy: Copy, dotted: str, within: str, found: Definitions) -> list[_Place]:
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
        if members := _member_of(index, each, member):
            found.reached_in, found.is_guess, found.unknown_owner = each, before.is_guess, before.unknown_owner
            return members
    # What a namesake holds, or a guessed call returns, proves nothing about the real one.
    if not (before.is_elsewhere or (before.unknown_owner and "()" in owner)):
        found.lacking_in = next((each for each in types if knows_members_in(index, f"{each}.{member}")), "")
    return []


def _types_at(index: Database, dotted: str, place: _Place, reached_in: str) -> list[str]:
    """Those whose members a value or a call's result has. A field whose type is written out stands for that type."""
    name, is_call = dotted.removesuffix("()").rpartition(".")[2], dotted.endswith("()")
    sql = "SELECT name, gives FROM symbols WHERE last = ? AND document = ? AND start = ? ORDER BY place LIMIT 1"
    types = []
    for full, gives in index.read(sql, [name.lower(), *place[:2]]):
        types += [(reached_in or _owner(full)) if each in ("this", "Self") else each for each in gives.split()]
        if not is_call and _owner(full)[:1].isupper() and _has_members(index, full):
            types.append(full)
    return [*types, name] if is_call and name[:1].isupper() else types


def _member_of(index: Database, owner: str, member: str) -> list[_Place]:
    return _ending_in(index, f"{owner}.{member}") or _inherited(index, f"{owner}.{member}")


def _with_constructors(index: Database, name: str, places: list[_Place]) -> list[_Place]:
    """A bare name may be a class's option as well as another's member. A member that explains nothing yields."""
    if places[0] not in _members_named(index, name):
        return places
    rows = index.read("SELECT name FROM symbols WHERE last = ? AND is_obscure AND place = 0", [name.lower()])
    owners = (full.removesuffix(f".{name}") for (full,) in rows if full.endswith(f".{name}"))
    classes = [place for owner in islice(owners, 1) for place in _ending_in(index, owner)]
    return [*places[:1], *classes, *places[1:]] if places[0][2] else [*classes, *places]


def _owners_at(index: Database, dotted: str, places: list[_Place]) -> list[str]:
    """The classes of those members, the largest first."""
    rows = index.read("SELECT name, document, start FROM symbols WHERE last = ? AND place = 0", [last_of(dotted)])
    wanted = {place[:2] for place in places}
    owners = dict.fromkeys(_owner(name) for name, document, start in rows if (document, start) in wanted)
    if not owners:
        return []
    sizes = Counter(_owner(name) for (name,) in index.read("SELECT name FROM symbols WHERE place = 0"))
    return sorted((each for each in owners if each[:1].isupper()), key=lambda owner: -sizes[owner])


def _namesakes(index: Database, copy: Copy, dotted: str, found: Definitions) -> list[_Place]:
    """What is left when the first part is dropped. Notes in `found` how far they can be believed."""
    first, _, rest = dotted.partition(".")
    places = _ending_in(index, rest) or _inherited(index, rest)
    if not places:
        return []
    found.is_guess = True
    is_member = not copy.is_named(first) and places[0] in _members_named(index, rest)
    named = class_named(index, first) if is_member else ""
    if named:
        own = _member_of(index, named, rest)
        places, found.is_elsewhere = list(dict.fromkeys(own + places)), not own
    elif is_member and copy.modules and _has_members(index, first) and not _bases(index, first):
        # As in `app.send`, where the package has a module `app` too.
        found.unknown_owner = first
    else:
        found.is_elsewhere = _has_members(index, first) or bool(copy.modules and _bases(index, first))
    if len(places) > 1 or (is_member and not named):
        found.unknown_owner = first
        if not (named or found.is_elsewhere or copy.is_named(first)):
            places = list(dict.fromkeys(_likely_members(index, copy, first, rest) + places))
    if not (found.is_elsewhere or copy.is_named(first) or places[0] in _members_named(index, rest)):
        found.nickname = first
    return places


def _likely_members(index: Database, copy: Copy, variable: str, member: str) -> list[_Place]:
    """Of the classes that a variable abbreviates (`cur`, `batch_op`), then of the one named like the package."""
    classes = _classes_with(index, member)
    pattern = re.compile(r"\b" + r"\w* ".join(_words(variable).split()) + r"\w*$")
    abbreviated = sorted(
        (each for each in classes if pattern.search(_words(each))), key=lambda each: len(_WORD.findall(each))
    )
    main = [each for each in classes if copy.is_named(each.lower())]
    return [place for each in abbreviated + main for place in _ending_in(index, f"{each}.{member}")]


def class_named(index: Database, variable: str) -> str:
    """The class after which a variable seems to be named: DataFrame for `df`, LRUCache for `cache`."""
    if not variable[:1].islower():
        return ""
    names = [
        name for (name,) in index.read("SELECT name FROM symbols WHERE last = ?", [variable.replace("_", "").lower()])
    ]
    is_own = any(f".{name}".endswith(f".{variable}") and not _owner(name)[:1].isupper() for name in names)
    if _bases(index, variable) or (is_own and not _has_members(index, variable)):
        return ""
    if classes := _classes_among(index, names):
        return classes[0]
    sql = "SELECT name FROM symbols WHERE last GLOB ? AND NOT is_aside"
    if len(variable) == _INITIALS:
        rows = index.read(sql, ["*".join([*variable, ""])])
        fitting = [name for (name,) in rows if _initials(name.rpartition(".")[2]) == variable]
    else:
        fitting = [name for (name,) in index.read(sql, [f"*{variable}"]) if _words(name).endswith(f" {variable}")]
    # Initials or a last word fit many a small type by chance.
    sql = "SELECT count(*) FROM symbols WHERE instr('.' || name, ?)"
    sizes = {each: index.read(sql, [f".{each}."])[0][0] for each in _classes_among(index, fitting)}
    return next(
        (each for each, size in sizes.items() if size >= _MAIN_CLASS_MEMBERS and size == max(sizes.values())), ""
    )


def _classes_among(index: Database, names: list[str]) -> list[str]:
    lasts = dict.fromkeys(name.rpartition(".")[2] for name in names)
    return [each for each in lasts if each[0].isupper() and (_bases(index, each) or _has_members(index, each))]


def _initials(name: str) -> str:
    return "".join(word[0] for word in _words(name).split())


def foreign_bases_in(index: Database, dotted: str) -> list[str]:
    """The types that a member's owner extends and the package does not define."""
    owner = _owner(dotted)
    # As in `class Id extends other.Id`.
    namesakes = [owner] if owner in _bases(index, owner) else []
    own = "SELECT name FROM symbols WHERE last = ? AND origin = ''"
    return namesakes + [
        each
        for each in _ancestors(index, dotted)
        if not any(f".{name}".endswith(f".{each}") for (name,) in index.read(own, [last_of(each)]))
    ]


def all_foreign_bases_in(index: Database) -> list[str]:
    """Of the package's classes, the commonest first, without Python's own."""
    own = {name.rpartition(".")[2] for (name,) in index.read("SELECT name FROM symbols WHERE origin = ''")}
    rows = index.read("SELECT bases FROM symbols WHERE bases != '' GROUP BY bases ORDER BY count(*) DESC")
    bases = dict.fromkeys(base for (listed,) in rows for base in listed.split())
    return [base for base in bases if base not in own and not hasattr(builtins, base)]


def owners_in(index: Database, dotted: str) -> list[str]:
    """A member's owner, and the types that this extends."""
    return lineage(_owner(dotted), lambda owner: _bases(index, owner))


def missing_part_in(index: Database, copy: Copy, dotted: str) -> str:
    """`kit.extras` of `kit.extras.Tool`, when the package has no such module or name. Otherwise all of it."""
    first, _, rest = dotted.partition(".")
    second = rest.partition(".")[0]
    if not second or first not in copy.modules or _has_members(index, second) or _ending_in(index, second):
        return dotted
    return f"{first}.{second}"


def owner_origin_in(index: Database, dotted: str) -> tuple[str, Imported | None]:
    """The owner that is only imported from a module that was not read, and where it is defined."""
    for owner in reversed(dotted.split(".")[:-1]):
        if origin := _origin(index, owner, _ending_in(index, owner)):
            return owner, origin
    return "", None


def knows_members_in(index: Database, dotted: str) -> bool:
    """Of a member's owner. Those of a variable whose type was not followed are not known."""
    return any(_has_members(index, each) for each in owners_in(index, dotted))


def _owner(dotted: str) -> str:
    return dotted.rpartition(".")[0].rpartition(".")[2]


def _of_variable(index: Database, copy: Copy, dotted: str) -> tuple[list[_Place], bool]:
    """A variable is often named after its class: `response` may be a Response or a ClientResponse.

    Also whether there is doubt about which class is meant.
    """
    variable, member = _owner(dotted), dotted.rpartition(".")[2]
    is_package = copy.is_named(variable)
    # A module is often named like its main class, and so like a variable: `cell.value`, `redis.get`.
    is_namespace = _has_members(index, variable)
    may_be_variable = is_package or variable[:1].islower()
    if is_namespace and not (may_be_variable and dotted.count(".") == 1):
        return [], False
    exact = _ending_in(index, dotted, _with_owners_lowered)
    exact = exact or _inherited(index, f"{variable[:1].upper()}{variable[1:]}.{member}")
    if is_package or not variable[:1].islower():
        return exact, bool(exact and is_package and copy.modules)
    alike = [each for each in _classes_with(index, member) if f" {_words(variable)} " in f" {_words(each)} "]
    # The last word of a class's name says what it is, and each further word leads away from it.
    alike.sort(key=lambda each: 0 if _words(each).endswith(_words(variable)) else len(_WORD.findall(each)))
    places = list(dict.fromkeys(exact + [place for each in alike for place in _ending_in(index, f"{each}.{member}")]))
    return places, bool(places) and (is_namespace or places != exact)


def _classes_with(index: Database, member: str) -> list[str]:
    rows = index.read("SELECT name FROM symbols WHERE last = ? ORDER BY rowid", [member.lower()])
    return list(dict.fromkeys(owner for (name,) in rows if (owner := _owner(name))[:1].isupper()))


def _members_named(index: Database, name: str) -> list[_Place]:
    """Of any class."""
    rows = index.read("SELECT name, document, start FROM symbols WHERE last = ?", [name.lower()])
    members = {(document, start) for each, document, start in rows if _owner(each)[:1].isupper()}
    return [place for place in _ending_in(index, name) if place[:2] in members]


def _words(name: str) -> str:
    return " ".join(_WORD.findall(name)).lower()


def _with_owners_lowered(name: str) -> str:
    owners, dot, last = name.rpartition(".")
    return f"{owners.lower()}{dot}{last}"


def _has_members(index: Database, owner: str) -> bool:
    return bool(index.read("SELECT 1 FROM symbols WHERE instr('.' || name, ?) LIMIT 1", [f".{owner}."]))


def _origin(index: Database, dotted: str, places: list[_Place]) -> Imported | None:
    sql = "SELECT origin FROM symbols WHERE last = ? AND document = ? AND start = ?"
    rows = index.read(sql, [last_of(dotted), *places[0][:2]]) if places else []
    return imported_in(rows[0][0]) if rows else None


def _ending_in(
    index: Database, dotted: str, fold: Callable[[str], str] = str, *, in_module: bool = False
) -> list[_Place]:
    sql = """SELECT name, document, start, has_doc FROM symbols WHERE last = ? AND (? OR NOT is_obscure)
             ORDER BY is_aside, length(name) - length(replace(name, '.', '')) - has_doc, NOT has_doc, place, rowid"""
    rows = index.read(sql, [last_of(dotted), in_module or "." in dotted])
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
