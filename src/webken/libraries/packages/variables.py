"""Which class a variable may be, going by its name alone."""

import re

from webken.libraries.packages.files import Copy
from webken.libraries.packages.names import Place, bases_of, classes_with, ending_in, has_members, inherited, owner_of
from webken.store.database import Database

_INITIALS = 2
_MAIN_CLASS_MEMBERS = 20
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+")


def likely_members(index: Database, copy: Copy, variable: str, member: str) -> list[Place]:
    """Of the classes that a variable abbreviates (`cur`, `batch_op`), then of the one named like the package."""
    classes = classes_with(index, member)
    pattern = re.compile(r"\b" + r"\w* ".join(_words(variable).split()) + r"\w*$")
    abbreviated = sorted(
        (each for each in classes if pattern.search(_words(each))), key=lambda each: len(_WORD.findall(each))
    )
    main = [each for each in classes if copy.is_named(each.lower())]
    return [place for each in abbreviated + main for place in ending_in(index, f"{each}.{member}")]


def class_named(index: Database, variable: str) -> str:
    """The class after which a variable seems to be named: DataFrame for `df`, LRUCache for `cache`."""
    if not variable[:1].islower():
        return ""
    names = [
        name for (name,) in index.read("SELECT name FROM symbols WHERE last = ?", [variable.replace("_", "").lower()])
    ]
    is_own = any(f".{name}".endswith(f".{variable}") and not owner_of(name)[:1].isupper() for name in names)
    if bases_of(index, variable) or (is_own and not has_members(index, variable)):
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
    return [each for each in lasts if each[0].isupper() and (bases_of(index, each) or has_members(index, each))]


def _initials(name: str) -> str:
    return "".join(word[0] for word in _words(name).split())


def of_variable(index: Database, copy: Copy, dotted: str) -> tuple[list[Place], bool]:
    """A variable is often named after its class: `response` may be a Response or a ClientResponse.

    Also whether there is doubt about which class is meant.
    """
    variable, member = owner_of(dotted), dotted.rpartition(".")[2]
    is_package = copy.is_named(variable)
    # A module is often named like its main class, and so like a variable: `cell.value`, `redis.get`.
    is_namespace = has_members(index, variable)
    may_be_variable = is_package or variable[:1].islower()
    if is_namespace and not (may_be_variable and dotted.count(".") == 1):
        return [], False
    exact = ending_in(index, dotted, _with_owners_lowered)
    exact = exact or inherited(index, f"{variable[:1].upper()}{variable[1:]}.{member}")
    if is_package or not variable[:1].islower():
        return exact, bool(exact and is_package and copy.modules)
    alike = [each for each in classes_with(index, member) if f" {_words(variable)} " in f" {_words(each)} "]
    # The last word of a class's name says what it is, and each further word leads away from it.
    alike.sort(key=lambda each: 0 if _words(each).endswith(_words(variable)) else len(_WORD.findall(each)))
    places = list(dict.fromkeys(exact + [place for each in alike for place in ending_in(index, f"{each}.{member}")]))
    return places, bool(places) and (is_namespace or places != exact)


def _words(name: str) -> str:
    return " ".join(_WORD.findall(name)).lower()


def _with_owners_lowered(name: str) -> str:
    owners, dot, last = name.rpartition(".")
    return f"{owners.lower()}{dot}{last}"
