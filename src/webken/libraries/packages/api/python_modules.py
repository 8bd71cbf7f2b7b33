"""Following a name through a Python package's imports to its definition. A file is parsed when a name leads to it."""

import builtins
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from webken.libraries.packages.api.python_built_in import built_in_scope, describe_taken_types
from webken.libraries.packages.api.python_syntax import Definition, Scope, parse_module
from webken.libraries.packages.files import File, Reader
from webken.libraries.packages.imported import Imported, imported_in

_SELF = re.compile(r"\(\s*self\b(?:, ?(?:/, ?)?)?")
_DOTTED = re.compile(r"[\w.]+")
_WITHOUT_MEMBERS = ("object", "Generic", "Protocol", "ABC", "TypedDict")
_MOST_STEPS = 50
_MOST_IMPORTS = 10
# A page of overloads would push the words out of a reply.
_LONGEST_STUB = 700


class Modules:
    def __init__(self, files: Iterable[File], reader: Reader, python: tuple[int, ...], *, with_built_ins: bool) -> None:
        self._reader, self._python, self._with_built_ins = reader, python, with_built_ins
        self.files: dict[str, list[File]] = {}
        """By module, its source before its stubs."""
        for file in sorted(files, key=lambda file: file.name.endswith(".pyi")):
            parts = file.name.rpartition(".")[0].removesuffix("/__init__").split("/")
            module = ".".join([parts[0].removesuffix("-stubs"), *parts[1:]])
            self.files.setdefault(module, []).append(file)
            # A namespace package has no file of its own.
            while module := module.rpartition(".")[0]:
                self.files.setdefault(module, [])
        self._scopes: dict[str, list[Scope]] = {}
        self._exports: dict[str, list[str]] = {}
        self._found: dict[tuple[str, str], Definition | None] = {}
        self._modules: dict[str, Definition] = {}
        self._imported: dict[tuple[str, str], Definition] = {}
        self._instances: dict[Definition, Definition | None] = {}
        self._lineages: dict[Definition, list[Definition]] = {}
        self._following: set[tuple[str, str]] = set()

    def scopes(self, module: str) -> list[Scope]:
        if module not in self._scopes:
            files = self.files.get(module, [])
            self._scopes[module] = scopes = [
                parse_module(self._reader.text(file).encode(), module, file.name, self._python) for file in files
            ]
            self._reader.misparsed.update(scope.file for scope in scopes if not scope.is_whole)
            if files and self._with_built_ins:
                describe_taken_types(scopes[0])
            if not files and self._with_built_ins and (compiled := built_in_scope(module)):
                scopes.append(compiled)
            for attached in (each for scope in scopes for each in scope.attached):
                if found := self.follow(attached.module, attached.name):
                    found.doc = found.doc or attached.doc
        return self._scopes[module]

    def module(self, name: str) -> Definition | None:
        if name not in self._modules and (self.scopes(name) or name in self.files):
            first = next(iter(self.scopes(name)), Scope(name, name.replace(".", "/")))
            self._modules[name] = Definition("module", "", first.doc, name, first.file, int(bool(self.files.get(name))))
        return self._modules.get(name)

    def follow(self, module: str, dotted: str) -> Definition | None:
        first, *rest = dotted.split(".")
        found = self.find(module, first)
        for part in rest:
            if found:
                found = self.find(found.module, part) if found.kind == "module" else self.members(found).get(part)
        return found

    def find(self, module: str, name: str) -> Definition | None:
        key, scopes = (module, name), self.scopes(module)
        if key in self._found or key in self._following or len(self._following) > _MOST_STEPS:
            return self._found.get(key)
        self._following.add(key)
        found = [each for scope in scopes if (each := self._bound(scope, name))]
        if len(found) == 1 and len(scopes) > 1 and (source := self._imported_privately(scopes[0], name)):
            found.insert(0, source)
        self._following.remove(key)
        merged = _with_stub(*found[:2]) if found else self.module(f"{module}.{name}")
        # Amid a circle of imports, "nothing" may hold only for the way that was taken.
        if merged or not self._following:
            self._found[key] = merged
        return merged

    def passed_on(self, module: str, name: str, steps: int = 0) -> Definition | None:
        """For a name that `find` lacks: the import by which it comes from another package or a compiled module."""
        for scope in self.scopes(module) if steps < _MOST_IMPORTS else ():
            if first := next(iter(scope.imports.get(name, ())), None):
                if first.name and self.files.get(first.module) and first.module != module:
                    return self.passed_on(first.module, first.name, steps + 1)
                statement = f"from {first.module} import {first.name}" if first.name else f"import {first.module}"
                if name != (first.name or first.module):
                    statement += f" as {name}"
                origin = Imported(first.module, first.name)
                if first.module == module:
                    origin = Imported(f"{module}.{first.name}", "")
                imported = Definition("value", statement, "", module, scope.file, first.line, origin=origin.text)
                return self._imported.setdefault((module, name), imported)
            if offering := next((each for each in scope.stars if name in self.exports(each)), None):
                return self.passed_on(offering, name, steps + 1)
        return None

    def members(self, owner: Definition) -> dict[str, Definition]:
        """With those that it inherits from the package's other classes. An instance has those of its class."""
        members: dict[str, Definition] = {}
        for each in self._lineage(self.class_of(owner) or owner):
            for name, member in each.members.items():
                if name not in members or (members[name].is_argument and not member.is_argument):
                    members[name] = each.members.get(member.alias_of, member)
        return members

    def foreign_bases(self, owner: Definition) -> list[str]:
        """Those of other packages that a class extends, by itself or through its own bases."""
        bases = ((each.module, base) for each in self._lineage(owner) for base in each.bases)
        foreign = [
            self._imported_base(module, base)
            for module, base in bases
            if _DOTTED.fullmatch(base) and base.rpartition(".")[2] not in _WITHOUT_MEMBERS
            if not self.follow(module, base)
        ]
        return list(dict.fromkeys(foreign))

    def class_of(self, value: Definition) -> Definition | None:
        if not (value.made_by or value.declared_as) or value in self._instances:
            return self._instances.get(value)
        # Set first, so that `x = x.copy()` ends.
        self._instances[value] = None
        named = (self.follow(value.module, each) for each in (value.made_by, value.declared_as) if each)
        self._instances[value] = next((each for each in named if each and each.kind == "class"), None)
        return self._instances[value]

    def exports(self, module: str) -> list[str]:
        scopes = self.scopes(module)
        if module not in self._exports:
            # Set first, so that a circle of `import *` ends.
            self._exports[module] = []
            names = [name for scope in scopes for name in scope.listed]
            unlisted = (name for scope in scopes if not scope.lists_all for name in self._offered(scope))
            self._exports[module] = list(dict.fromkeys([*names, *(name for name in unlisted if name[0] != "_")]))
        return self._exports[module]

    def _offered(self, scope: Scope) -> Iterator[str]:
        yield from scope.definitions
        for name, imports in scope.imports.items():
            first = imports[0]
            is_own = first.module.partition(".")[0] == scope.module.partition(".")[0] or first.module.startswith("_")
            if first.is_explicit or (is_own and first.name and (scope.is_package or first.module.startswith("_"))):
                yield name
        for origin in scope.stars:
            yield from self.exports(origin)

    def _bound(self, scope: Scope, name: str) -> Definition | None:
        own = scope.definitions.get(name)
        if own and own.kind != "value":
            return own
        for each in scope.imports.get(name, ()):
            if found := self.find(each.module, each.name) if each.name else self.module(each.module):
                return found
        if own:
            return self._meant_by(own) if own.alias_of and not own.doc else own
        offering = (origin for origin in scope.stars if name in self.exports(origin))
        return next(filter(None, (self.find(origin, name) for origin in offering)), None)

    def _imported_base(self, module: str, dotted: str) -> str:
        first, _, rest = dotted.partition(".")
        passed_on = self.passed_on(module, first)
        origin = imported_in(passed_on.origin) if passed_on else None
        if origin:
            return origin.member(rest).text
        if hasattr(builtins, first):
            return dotted
        stars = [each for scope in self.scopes(module) for each in scope.stars]
        return Imported(stars[-1] if stars else module, dotted).text

    def _imported_privately(self, scope: Scope, name: str) -> Definition | None:
        """A stub may declare a class that the source, which has the words, only imports as `_Name`."""
        if name in scope.definitions or name in scope.imports:
            return None
        imports = (each for each in scope.imports.get(f"_{name}", ()) if each.name == name)
        return next((self.find(each.module, name) for each in imports), None)

    def _meant_by(self, alias: Definition) -> Definition:
        meant = self.follow(alias.module, alias.alias_of)
        if not meant or meant.kind not in ("class", "function"):
            return alias
        owner = self.follow(alias.module, alias.alias_of.rpartition(".")[0] or alias.alias_of)
        if owner and owner.kind == "value":
            # As in `randint = _shared.randint`: a function of its own, to which no `self` is passed.
            return replace(meant, signature=f"{alias.signature}\n{_SELF.sub('(', meant.signature)}")
        return meant

    def _lineage(self, owner: Definition) -> list[Definition]:
        """In the order that Python searches: each base with its own bases, but a shared one after all its heirs."""
        if owner not in self._lineages:
            # Set first, so that a circle of bases ends.
            self._lineages[owner] = []
            bases = (self.follow(owner.module, base) for base in owner.bases)
            above = [each for base in bases if base and base.kind == "class" for each in self._lineage(base)]
            self._lineages[owner] = [owner, *reversed(dict.fromkeys(reversed(above)))][:_MOST_STEPS]
        return self._lineages[owner]


def _with_stub(source: Definition, stub: Definition | None = None) -> Definition:
    """The source has the words, and the stub the types."""
    if stub is None or stub is source:
        return source
    if source.is_argument or (source.kind == "value" and stub.kind != "value"):
        stub.doc = stub.doc or source.doc
        return stub
    source.doc = source.doc or stub.doc
    if source.kind == stub.kind == "function" and stub.is_typed and not source.is_typed:
        source.signature += f"\n# Its types are in {stub.file}:{stub.line}"
        if len(stub.signature) <= _LONGEST_STUB:
            source.signature += f"\n{stub.signature}"
        source.is_typed = True
    for name, member in stub.members.items():
        source.members[name] = _with_stub(source.members.get(name, member), member)
    return source
