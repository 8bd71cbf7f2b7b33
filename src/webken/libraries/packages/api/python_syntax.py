"""What one Python file binds at its top level.

The parser is tree-sitter's, since the project's Python may be newer than ours and `ast` refuses what it does not know.
"""

import ast
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import cleandoc
from typing import Literal, NamedTuple

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from webken.libraries.packages.api.nodes import source_of, text_of
from webken.libraries.packages.api.python_branches import is_for_checkers, statements

_LANGUAGE = Language(tree_sitter_python.language())
_STRINGS = ("string", "concatenated_string")
_DOCUMENTERS = ("add_newdoc", "_array_method_doc")
_DOTTED = re.compile(r"[^\W\d][\w.]*")
_PARAMETER = re.compile(r"[(,]\s*(\w+)\s*(?=[:=])")
_RETURNS_MEMBER = re.compile(r"return self\.(\w+)")
_LONGEST_VALUE = 300
_LONGEST_DECORATOR = 100
_MOST_NESTED = 8


@dataclass(eq=False)
class Definition:
    kind: Literal["class", "function", "value", "module"]
    signature: str
    doc: str
    module: str
    file: str
    line: int
    is_typed: bool = False
    is_overload: bool = False
    is_for_checkers: bool = False
    """It stands under `if TYPE_CHECKING`, and so says what the code that runs leaves to `**kwargs`."""
    is_argument: bool = False
    """An attribute that only keeps an argument of the constructor or adjusts a base's, and is described there."""
    members: "dict[str, Definition]" = field(default_factory=dict)
    bases: list[str] = field(default_factory=list)
    alias_of: str = ""
    """The dotted name that is its whole value."""
    made_by: str = ""
    """The dotted name that is called for its value."""
    returns: str = ""
    """The member that a property hands out."""
    declared_as: str = ""
    """The dotted name that is its annotation."""
    origin: str = ""
    """An `Imported`'s text, if it is only imported from a module that was not read."""


class Import(NamedTuple):
    module: str
    name: str
    """Empty for the module itself."""
    is_explicit: bool = False
    """`import a as a`, which is how a stub passes a name on."""
    line: int = 0


class AttachedDoc(NamedTuple):
    module: str
    name: str
    doc: str


@dataclass
class Scope:
    module: str
    file: str
    is_package: bool = False
    doc: str = ""
    python: tuple[int, ...] = ()
    """The major and minor version that would run it, where that is known."""
    is_whole: bool = True
    """The grammar understood all of its file."""
    definitions: dict[str, Definition] = field(default_factory=dict)
    imports: dict[str, list[Import]] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)
    """In `__all__`."""
    lists_all: bool = False
    """`__all__` is written out in full."""
    attached: list[AttachedDoc] = field(default_factory=list)


def parse(source: bytes) -> Node:
    return Parser(_LANGUAGE).parse(source).root_node


def parse_module(source: bytes, module: str, file: str, python: tuple[int, ...] = ()) -> Scope:
    root = parse(source)
    scope = Scope(module, file, is_package=file.rpartition("/")[2].startswith("__init__."), doc=_docstring(root))
    scope.python, scope.is_whole = python, not root.has_error
    changes_to_all = []
    for node in statements(root, python):
        if node.type in ("import_statement", "import_from_statement"):
            _note_import(node, scope)
        elif node.type == "expression_statement" and source.startswith(b"__all__", node.start_byte):
            changes_to_all.append(text_of(node))
        else:
            _note_definition(node, scope.definitions, scope, 0)
    for text in changes_to_all:
        scope.listed += re.findall(r"""["'](\w+)["']""", re.sub(r"#.*", "", text))
    is_literal = re.compile(r"""__all__[^=]*=\s*[\[(](?:\s|,|#.*+|["']\w+["'])*+[\])]""")
    scope.lists_all = bool(scope.listed) and all(map(is_literal.fullmatch, changes_to_all))
    return scope


def _note_import(node: Node, scope: Scope) -> None:
    origin = text_of(node.child_by_field_name("module_name"))
    if dots := len(origin) - len(origin.lstrip(".")):
        parts = scope.module.split(".")
        kept = max(len(parts) - dots + scope.is_package, 0)
        origin = ".".join(filter(None, [*parts[:kept], origin[dots:]]))
    if node.named_children[-1].type == "wildcard_import":
        scope.stars.append(origin)
    for each in node.children_by_field_name("name"):
        alias = text_of(each.child_by_field_name("alias"))
        name = text_of(each.child_by_field_name("name") if alias else each)
        if origin:
            found = Import(origin, name, alias == name, node.start_point[0] + 1)
        else:
            name = name if alias else name.partition(".")[0]
            found = Import(name, "", line=node.start_point[0] + 1)
        scope.imports.setdefault(alias or name, []).append(found)


def _note_definition(node: Node, into: dict[str, Definition], scope: Scope, depth: int) -> None:
    if node.type == "expression_statement":
        first = node.named_children[0]
        if first.type == "assignment":
            _note_assignment(node, into, scope)
        elif first.type == "call" and text_of(first.child_by_field_name("function")) in _DOCUMENTERS:
            _note_added_doc(first, scope)
    elif node.type == "type_alias_statement":
        name = text_of(node.child_by_field_name("left")).partition("[")[0]
        into.setdefault(name, _value(node, scope))
    elif node.type in ("function_definition", "class_definition", "decorated_definition"):
        own = node.child_by_field_name("definition") or node
        if (body := own.child_by_field_name("body")) and depth < _MOST_NESTED:
            name = text_of(own.child_by_field_name("name"))
            into[name] = _joined(into.get(name), _function_or_class(node, own, body, scope, depth))
            if name == "__init__":
                _note_attributes(own, body, into, scope)


def _function_or_class(decorated: Node, node: Node, body: Node, scope: Scope, depth: int) -> Definition:
    decorators = [source_of(each) for each in decorated.named_children if each.type == "decorator"]
    colon = next((each for each in node.children if each.type == ":"), body)
    header, parameter_docs = _without_parameter_docs(source_of(node, colon.start_byte))
    definition = Definition(
        kind="class" if node.type == "class_definition" else "function",
        signature="\n".join([*map(_brief_decorator, decorators), header]),
        doc="\n\n".join(filter(None, [_docstring(body), *parameter_docs])),
        module=scope.module,
        file=scope.file,
        line=node.start_point[0] + 1,
        is_typed=":" in header or "->" in header,
        is_overload=any(re.match(r"@[\w.]*overload\b", each) for each in decorators),
        is_for_checkers=is_for_checkers(decorated),
    )
    if definition.kind == "class":
        bases = node.child_by_field_name("superclasses")
        definition.bases = [text_of(each).partition("[")[0] for each in bases.named_children] if bases else []
        for statement in statements(body, scope.python):
            _note_definition(statement, definition.members, scope, depth + 1)
        _add_returned_methods(definition.members)
    elif "@property" in decorators and (
        returned := _RETURNS_MEMBER.fullmatch(text_of(body).rpartition("\n")[2].strip())
    ):
        definition.returns = returned[1]
    return definition


def _add_returned_methods(members: dict[str, Definition]) -> None:
    """A property that only hands out a method is called with that method's parameters."""
    for member in members.values():
        method = members.get(member.returns)
        if method and method.signature.startswith(("def ", "async def ")):
            member.signature += f"\n# Its value is this method:\n{method.signature}"
            member.doc = member.doc or method.doc


def _without_parameter_docs(header: str) -> tuple[str, list[str]]:
    """`Annotated[int, Doc("...")]` can make a signature pages long, and so hide most of its parameters."""
    if "Doc(" not in header:
        return header, []
    source = f"{header}: ...".encode()
    function = parse(source).named_children[0]
    parameters = function.child_by_field_name("parameters")
    docs = []
    for parameter in reversed(parameters.named_children) if parameters else ():
        annotation = parameter.child_by_field_name("type")
        if annotation and (parts := _documented_type(text_of(annotation))):
            docs.append(f"`{text_of(parameter.named_children[0])}`: {parts[1]}")
            source = source[: annotation.start_byte] + parts[0].encode() + source[annotation.end_byte :]
    return source.decode().removesuffix(": ..."), docs[::-1]


def _documented_type(annotation: str) -> tuple[str, str] | None:
    """The annotation without its `Doc`, and what that says."""
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        match ast.parse(annotation, mode="eval").body:
            case ast.Subscript(ast.Name("Annotated"), ast.Tuple([kind, ast.Call(ast.Name("Doc"), [text]), *others])):
                parts = ", ".join(map(ast.unparse, [kind, *others]))
                return f"Annotated[{parts}]" if others else parts, _storable(str(ast.literal_eval(text)))
    return None


def _brief_decorator(text: str) -> str:
    return text if len(text) <= _LONGEST_DECORATOR or "deprecated(" in text else f"{text.partition('(')[0]}(…)"


def _joined(earlier: Definition | None, later: Definition) -> Definition:
    """Of two under one name, such as overloads, a property and its setter, or one for each platform."""
    if earlier is None or earlier.kind == "value":
        return later
    if earlier.kind == later.kind == "function" and earlier.is_for_checkers != later.is_for_checkers:
        declared, running = (earlier, later) if earlier.is_for_checkers else (later, earlier)
        declared.doc = declared.doc or running.doc
        return declared
    if not earlier.is_overload:
        return earlier if earlier.doc or not later.doc else later
    if not later.is_overload and not _hides_parameters(later.signature, earlier.signature):
        later.doc = later.doc or earlier.doc
        return later
    if later.is_overload:
        earlier.signature += f"\n{later.signature}"
    earlier.doc = later.doc or earlier.doc
    return earlier


def _hides_parameters(implementation: str, overloads: str) -> bool:
    """It leaves to `*args` or `**kwargs`, whatever they are called, some that its overloads name."""
    unnamed = set(_PARAMETER.findall(overloads)) - set(_PARAMETER.findall(implementation))
    return bool(unnamed and re.search(r"[(,]\s*\*\*?\w", implementation))


def _note_assignment(statement: Node, into: dict[str, Definition], scope: Scope) -> None:
    assignment = statement.named_children[0]
    name, value = text_of(assignment.child_by_field_name("left")), assignment.child_by_field_name("right")
    while value and value.type == "assignment":
        value = value.child_by_field_name("right")
    if name.endswith(".__doc__") and value and (doc := _string(value)):
        scope.attached.append(AttachedDoc(scope.module, name.removesuffix(".__doc__"), doc))
    elif name.isidentifier() and (name not in into or into[name].is_argument):
        into[name] = _value(statement, scope)
        if _DOTTED.fullmatch(annotation := text_of(assignment.child_by_field_name("type")).strip("'\"")):
            into[name].declared_as = annotation
        if value and value.type in ("identifier", "attribute") and _DOTTED.fullmatch(text_of(value)):
            into[name].alias_of = text_of(value)
        elif value and value.type == "call" and _DOTTED.fullmatch(maker := text_of(value.named_children[0])):
            into[name].made_by = maker
    for each in _further_targets(assignment):
        into.setdefault(each, _value(statement, scope))


def _further_targets(assignment: Node) -> list[str]:
    """The names that `A, B = range(2)` binds, and those after the first in `A = B = 1`."""
    targets = []
    node: Node | None = assignment
    while node and node.type == "assignment" and (left := node.child_by_field_name("left")):
        if left.type in ("pattern_list", "tuple_pattern", "list_pattern"):
            targets += left.named_children
        elif node is not assignment:
            targets.append(left)
        node = node.child_by_field_name("right")
    return [text_of(each) for each in targets if each.type == "identifier"]


def _note_attributes(initialiser: Node, body: Node, into: dict[str, Definition], scope: Scope) -> None:
    parameters = set(re.findall(r"\w+", text_of(initialiser.child_by_field_name("parameters"))))
    for statement in statements(body, scope.python):
        if statement.type == "expression_statement" and statement.named_children[0].type == "assignment":
            owner, _, name = text_of(statement.named_children[0].child_by_field_name("left")).partition(".")
            if owner == "self" and name.isidentifier() and name not in into:
                into[name] = attribute = _value(statement, scope)
                is_adjusted = len(re.findall(rf"\bself\.{name}\b", attribute.signature)) > 1
                attribute.is_argument = (name in parameters or is_adjusted) and not attribute.doc


def _note_added_doc(call: Node, scope: Scope) -> None:
    """NumPy's ways to document what is compiled."""
    arguments = call.child_by_field_name("arguments")
    is_method = text_of(call.child_by_field_name("function")) == "_array_method_doc"
    match _literal(arguments) if arguments else None:
        case (str(member), str(), str(doc)) if is_method:
            module, name = "numpy", f"ndarray.{member}"
        case (str(module), str(name), str(doc)):
            pass
        case (str(module), str(owner), (str(member), str(doc))):
            name = f"{owner}.{member}"
        case _:
            return
    # Above a line of two dashes stands the signature for `inspect`, which the text gives again.
    scope.attached.append(AttachedDoc(module, name, cleandoc(doc).rpartition("\n--\n")[2]))


def _value(statement: Node, scope: Scope) -> Definition:
    text = source_of(statement)
    signature = text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]} …"
    after = statement.next_named_sibling
    doc = _string(after.named_children[0]) if after and after.type == "expression_statement" else ""
    line = statement.start_point[0] + 1
    return Definition("value", signature, doc or _comment_above(statement), scope.module, scope.file, line)


def _comment_above(statement: Node) -> str:
    """Sphinx's `#:` lines. Those above a block's first statement stand outside the block."""
    lines = []
    node = statement.prev_named_sibling or (statement.parent and statement.parent.prev_named_sibling)
    while node and node.type == "comment" and (text := text_of(node)).startswith("#:"):
        before = node.prev_named_sibling
        if before and before.end_point[0] == node.start_point[0]:
            break
        lines.append(text[2:].removeprefix(" "))
        node = before
    return "\n".join(reversed(lines))


def _docstring(block: Node) -> str:
    first = next((each for each in block.named_children if each.type != "comment"), None)
    return _string(first.named_children[0]) if first and first.type == "expression_statement" else ""


def _string(node: Node) -> str:
    value = _literal(node) if node.type in _STRINGS else None
    return _storable(value) if isinstance(value, str) else ""


def _storable(doc: str) -> str:
    # An escape can spell half of a surrogate pair, which cannot be stored.
    return cleandoc(doc).encode(errors="replace").decode()


def _literal(node: Node) -> object:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(f"({text_of(node)})")
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return None
