"""Compiled modules of the standard library. They have no source, so they are described from webken's own Python."""

import inspect
import sys
from importlib import import_module
from importlib.machinery import ExtensionFileLoader
from importlib.util import find_spec

from webken.libraries.packages.api.python_syntax import Definition, Scope


def built_in_scope(name: str) -> Scope | None:
    spec = find_spec(name) if name in sys.stdlib_module_names else None
    if not spec or not (spec.origin == "built-in" or isinstance(spec.loader, ExtensionFileLoader)):
        return None
    try:
        module = import_module(name)
    except ImportError:
        return None
    scope = Scope(name, f"{name} (compiled)", doc=inspect.getdoc(module) or "")
    for key, value in vars(module).items():
        if not key.startswith("_"):
            scope.definitions[key] = _with_members(key, value, scope)
    return scope


def describe_taken_types(scope: Scope) -> None:
    """A compiled class that its module does not name is taken from an instance: `Match = type(...)`."""
    compiled = Scope(scope.module, f"{scope.module} (compiled)")
    for name, definition in scope.definitions.items():
        value = getattr(sys.modules.get(scope.module), name, None) if definition.made_by == "type" else None
        if isinstance(value, type):
            scope.definitions[name] = _with_members(name, value, compiled)


def _with_members(name: str, value: object, scope: Scope) -> Definition:
    definition = _described(name, value, scope)
    members = vars(value) if isinstance(value, type) else {}
    definition.members = {own: _described(own, each, scope) for own, each in members.items() if own[0] != "_"}
    return definition


def _described(name: str, value: object, scope: Scope) -> Definition:
    """A plain value is only named: here it would be that of webken's own process."""
    if not (isinstance(value, type) or inspect.isroutine(value)):
        doc = inspect.getdoc(value) if inspect.isdatadescriptor(value) else ""
        return Definition("value", name, doc or "", scope.module, scope.file, 0)
    parameters = (getattr(value, "__text_signature__", None) or "(…)").replace("$", "")
    for implied in ("(module, /, ", "(module, /", "(module, "):
        parameters = parameters.replace(implied, "(")
    doc = inspect.getdoc(value) or ""
    if isinstance(value, type):
        return Definition("class", f"class {name}{parameters}", doc, scope.module, scope.file, 0)
    return Definition("function", f"def {name}{parameters}", doc, scope.module, scope.file, 0)
