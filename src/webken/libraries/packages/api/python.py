"""A Python package's public symbols, under the names that its users import."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import indent

from webken.libraries.packages.api.prose import comment_as_markdown
from webken.libraries.packages.api.python_modules import Modules
from webken.libraries.packages.api.python_syntax import Definition
from webken.libraries.packages.api.symbols import Symbol, types_in

_CONSTRUCTORS = ("__init__", "__new__")
_UNPACKED = re.compile(r"""\*\*\w+: ["']?(?:\w+\.)?Unpack\[["']?([\w.]+)""")
_RETURNED = re.compile(r"\)\s*->\s*(.+)")
_HELD = re.compile(r"^[\w.]+(?:: ([^=]+)| = ([\w.]+)\()")
_CLASS = re.compile(r"^class\s+(\w+)", re.MULTILINE)
_PARAMETER = re.compile(r"(\w+)\s*[(:=,)#]")
_MAY_TAKE_MORE = re.compile(r"\*\*\w|\(…\)$|^@[\w.]*property\b", re.MULTILINE)
_MOST_NAMES = 200
_LONGEST_FIELDS = 1_200


def python_symbols(modules: Modules, tops: Sequence[str]) -> list[Symbol]:
    """`tops` are the modules that users import, the package's namesake first."""
    _attach_docs(modules)
    names: dict[Definition, list[str]] = {}
    for name, definition in _module_level(modules, tops):
        names.setdefault(definition, []).append(name)
    names = {each: _usual_first(modules, each, own, tops[0]) for each, own in names.items()}
    _add_returned_classes(modules, names)
    outermost = set(names)
    classes = [each for each in names if each.kind == "class"]
    for owner in classes:
        for key, inner in owner.members.items():
            if inner.kind == "class" and not key.startswith("_") and inner not in names:
                names[inner] = [f"{name}.{key}" for name in names[owner][:_MOST_NAMES]]
                classes.append(inner)
    # The instance of a private class is the only way to its members.
    classes += [each for each in names if (made_by := modules.class_of(each)) and made_by not in names]
    classes.sort(key=lambda each: not names[each][0].startswith(f"{tops[0]}."))
    # A member is named after the class that defines it, before those that inherit it.
    for is_inherited in (False, True):
        for owner in classes:
            for key, member in _public_members(modules, owner).items():
                if (key not in owner.members) == is_inherited:
                    names.setdefault(member, []).extend([f"{name}.{key}" for name in names[owner][:_MOST_NAMES]])
    symbols = {
        each: _symbol(modules, each, list(dict.fromkeys(own)), is_field=each.kind == "value" and each not in outermost)
        for each, own in names.items()
        if each.doc or each.kind != "module"
    }
    _tell_types_apart(modules, symbols)
    return list(symbols.values())


def one_python_symbol(modules: Modules, tops: Sequence[str], dotted: str) -> list[Symbol]:
    """Reads only the files on the way to it. Its first part may be a nickname for the package, such as `np`."""
    _attach_docs(modules)
    first, _, rest = dotted.partition(".")
    for top in tops:
        is_known = first in modules.exports(top) or f"{top}.{first}" in modules.files
        if dotted.startswith(f"{top}."):
            name = dotted.removeprefix(f"{top}.")
        elif is_known or (rest and first.islower() and not _is_a_module(modules, first)):
            name = dotted if is_known else rest
        else:
            continue
        module, _, last = f"{top}.{name}".rpartition(".")
        found = modules.follow(top, name) or (last in modules.exports(module) and modules.passed_on(module, last))
        if found and found.kind != "module" and not last.startswith("_"):
            return [_symbol(modules, found, [f"{top}.{name}"])]
    return []


def _add_returned_classes(modules: Modules, names: dict[Definition, list[str]]) -> None:
    """Users call the methods of what they are given, also when `__all__` or a private module hides its class."""
    waiting = list(names)
    for owner in waiting:
        members = _public_members(modules, owner).values() if owner.kind == "class" else [owner]
        for function in (each for each in members if each.kind == "function"):
            for name in _gives(function):
                given = modules.find(function.module, name)
                if given and given.kind == "class" and given not in names:
                    own = _CLASS.search(given.signature)
                    names[given] = [f"{given.module}.{own[1] if own else name}"]
                    waiting.append(given)


def _tell_types_apart(modules: Modules, symbols: dict[Definition, Symbol]) -> None:
    """Generated clients have many classes of one name, so such a type is given with its module."""
    classes = {each: symbol.names[0] for each, symbol in symbols.items() if each.kind == "class"}
    counts = Counter(name.rpartition(".")[2] for name in classes.values())
    for definition, symbol in symbols.items():
        for place, name in enumerate(symbol.gives):
            if counts[name] > 1 and (given := modules.find(definition.module, name)) in classes:
                symbol.gives[place] = classes[given]


def _usual_first(modules: Modules, definition: Definition, names: list[str], main: str) -> list[str]:
    """Of names equally short, its own comes before an alias, and a module that offers it before one that uses it."""

    def oddness(name: str) -> tuple[bool, int, bool, bool]:
        module, _, last = name.rpartition(".")
        is_own_name = any(scope.definitions.get(last) is definition for scope in modules.scopes(definition.module))
        is_offered = module == definition.module or any(last in scope.listed for scope in modules.scopes(module))
        # As in a script beside the package that has `from kit.tools import *`.
        is_borrowed = not is_offered and module.partition(".")[0] not in (main, definition.module.partition(".")[0])
        return is_borrowed, name.count("."), not is_own_name, not is_offered

    return sorted(names, key=oddness)


def _is_a_module(modules: Modules, name: str) -> bool:
    return any(module.endswith(f".{name}") for module in modules.files)


def _attach_docs(modules: Modules) -> None:
    for module in modules.files:
        if module.endswith("add_newdocs"):
            modules.scopes(module)


def _module_level(modules: Modules, tops: Sequence[str]) -> Iterator[tuple[str, Definition]]:
    """Shorter names first."""
    public = [
        module
        for top in tops
        for module in sorted({top, *modules.files})
        if f"{module}.".startswith(f"{top}.") and "._" not in module.removeprefix(top)
    ]
    waiting = [(module, module) for module in sorted(public, key=lambda module: module.count("."))]
    reached = set(public)
    for known_as, module in waiting:
        if itself := modules.module(module):
            yield known_as, itself
        for name in modules.exports(module):
            if not (found := modules.find(module, name) or modules.passed_on(module, name)):
                continue
            if found.kind != "module":
                yield f"{known_as}.{name}", found
            elif found.module not in reached:
                # Such as `os.path`.
                reached.add(found.module)
                waiting.append((f"{known_as}.{name}", found.module))


def _public_members(modules: Modules, owner: Definition) -> dict[str, Definition]:
    def is_public(name: str, member: Definition) -> bool:
        is_special = name.startswith("__") and name.endswith("__") and name not in _CONSTRUCTORS
        return not name.startswith("_") or (is_special and bool(member.doc))

    return {name: member for name, member in modules.members(owner).items() if is_public(name, member)}


def _symbol(modules: Modules, definition: Definition, names: list[str], *, is_field: bool = False) -> Symbol:
    signature, docs, members = definition.signature, [definition.doc], []
    called: Definition | None = definition
    if definition.kind == "class":
        every = modules.members(definition)
        public = {name: each for name, each in _public_members(modules, definition).items() if name[0] != "_"}
        members = list(public)
        called = constructor = next((every[name] for name in _CONSTRUCTORS if name in every), None)
        if constructor:
            signature += ":\n    " + constructor.signature.replace("\n", "\n    ")
            docs.append(constructor.doc)
        elif fields := _fields(definition, public):
            signature += ":\n" + indent("\n".join(each.signature for each in fields.values()), "    ")
            members = [name for name in members if name not in fields]
    elif call := _hidden_call(modules, definition):
        signature += f"\n# It is called as:\n{call.signature}"
        docs.append(call.doc)
    for name in dict.fromkeys(_UNPACKED.findall(signature)):
        signature += _keywords(modules, definition, name)
    doc = "\n\n".join(comment_as_markdown(each) for each in dict.fromkeys(docs) if each)
    symbol = Symbol(names, signature, doc, "python", definition.file, definition.line, members, is_field=is_field)
    symbol.is_obscure, symbol.origin = definition.is_argument, definition.origin
    symbol.gives = _gives(definition)
    if called and called.kind == "function" and not _MAY_TAKE_MORE.search(called.signature):
        symbol.parameters = list(dict.fromkeys(_PARAMETER.findall(called.signature)))
    if definition.kind == "class":
        symbol.bases = modules.foreign_bases(definition)
    elif not is_field and (made_by := modules.class_of(definition)):
        symbol.bases = _CLASS.findall(made_by.signature)
    return symbol


def _hidden_call(modules: Modules, value: Definition) -> Definition | None:
    """The `__call__` of the private class that it is declared as, which has no section of its own."""
    declared = modules.follow(value.module, value.declared_as) if value.declared_as.startswith("_") else None
    return declared.members.get("__call__") if declared else None


def _gives(definition: Definition) -> list[str]:
    pattern = _HELD if definition.kind == "value" else _RETURNED
    annotations = ("".join(found.groups("")) for found in pattern.finditer(definition.signature))
    return list(dict.fromkeys(name for each in annotations for name in types_in(each)))


def _keywords(modules: Modules, user: Definition, name: str) -> str:
    """`**kwargs: Unpack[Options]` stands for the fields of a class, which is often private."""
    options = modules.follow(user.module, name)
    if not options or options.kind != "class":
        return ""
    fields = "\n".join(each.signature for each in modules.members(options).values() if each.kind == "value")
    return f"\n# The keywords of {name}:\n{indent(fields, '#   ')}" if fields else ""


def _fields(owner: Definition, public: dict[str, Definition]) -> dict[str, Definition]:
    """They stand for the constructor of a data class, and are an enum's values. Inherited ones are only listed."""
    fields = {name: each for name, each in owner.members.items() if name in public and each.kind == "value"}
    return fields if sum(len(each.signature) for each in fields.values()) <= _LONGEST_FIELDS else {}
