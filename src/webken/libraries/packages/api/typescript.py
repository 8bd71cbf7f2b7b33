"""The declarations of one TypeScript or JavaScript file, with their comments."""

import re
from textwrap import indent
from typing import NamedTuple

from tree_sitter import Node

from webken.libraries.packages.api.nodes import source_of, text_of
from webken.libraries.packages.api.symbols import Exporter, Symbol, types_in
from webken.libraries.packages.api.typescript_imports import imports_in
from webken.libraries.packages.api.typescript_syntax import (
    MOST_NESTED,
    bases_of,
    briefly,
    exports_all,
    is_made_optional,
    is_private,
    markdown_of,
    member_lists,
    only_refers,
    parse,
    signature_of,
)
from webken.libraries.packages.files import DECLARATIONS
from webken.libraries.packages.imported import Imported

_WRAPPERS = ("export_statement", "ambient_declaration", "expression_statement")
_NAMESPACES = ("internal_module", "module")
_VARIABLES = ("lexical_declaration", "variable_declaration")
_FIELDS = ("property_signature", "public_field_definition", "enum_assignment", "property_identifier", "pair")
_NAME = re.compile(r"[\w$][\w$.:/-]*")
_NO_OWNER = re.compile(r"^(?:module\.)?exports\.|(?<=\.)prototype\.")
_SAME_TYPE = re.compile(r"[\w$? ]+: typeof ([\w$]+);?")
_FUNCTION = re.compile(r"(?:export |declare )*function ")
_BUNDLER_SUFFIX = re.compile(r"\$\d+$")
_NOT_PUBLIC = re.compile(r"@(?:private|internal|api private)\b")
_LONGEST_OUTLINE = 1_200


class Declared(NamedTuple):
    symbols: list[Symbol]
    is_whole: bool
    """The grammar understood all of the file."""


def typescript_symbols(source: bytes, file: str, default_name: str, renamed: dict[str, str]) -> Declared:
    """`default_name` is for a default export that has none. `renamed` is what users call some of its exports."""
    root = parse(source, file)
    reader = _File(file, default_name)
    reader.read_block(root, "", 0)
    return Declared(reader.symbols(renamed, exports_all=root.has_error or exports_all(root)), not root.has_error)


class _File:
    def __init__(self, file: str, default_name: str) -> None:
        self._file, self._default_name = file, default_name
        self._is_declarations = file.endswith(DECLARATIONS)
        self._language = "ts" if re.search(r"tsx?$", file) else "js"
        self._symbols: dict[str, Symbol] = {}
        self._exported: dict[str, str] = {}
        """The name under which each local one is exported."""
        self._aliases: dict[str, list[str]] = {}
        """All such names, as in `export { Dialog, Dialog as Root }`."""
        self._imported: dict[str, Imported] = {}
        """By local name, what comes from other packages."""
        self._import_lines: dict[str, Node] = {}
        self._default = ""
        self._outermost: set[str] = set()
        """The names that are declared in no namespace, module or `declare global`."""
        self._overloads: dict[str, list[tuple[str, bool]]] = {}
        """Each signature of a name, and whether it is deprecated."""

    def symbols(self, renamed: dict[str, str], *, exports_all: bool) -> list[Symbol]:
        public = []
        for name in self._exported if self._is_declarations else ():
            if name not in self._symbols and (origin := self._imported.get(name)):
                line = self._import_lines[name]
                self._add(name, briefly(source_of(line)), "", line).origin = origin.text
        for name, symbol in self._symbols.items():
            _mark_deprecated(symbol, self._overloads[name])
            self._spell_out(symbol)
            symbol.bases = [self._base(each) for each in symbol.bases]
            top, dot, rest = name.partition(".")
            outer = self._exported.get(top, "")
            if top == self._default and "default" in renamed:
                outer = renamed["default"]
            else:
                outer = renamed.get(outer or top, outer)
            if self._is_declarations or outer or symbol.doc:
                # A bundler's own chunks export under one or two letters.
                usual = outer if len(outer) > 2 and outer != "default" else _BUNDLER_SUFFIX.sub("", top)
                aliases = self._aliases.get(top, [])
                tops = dict.fromkeys(filter(None, (usual, top, outer, *aliases)))
                symbol.names = [f"{each}{dot}{rest}" for each in tops]
                if not rest and (further := [each for each in aliases if each not in (usual, top, outer)]):
                    symbol.signature = f"// Also exported as {', '.join(further)}\n{symbol.signature}"
                if usual == outer != top and not rest and top != self._default:
                    symbol.signature = f"// Exported as {usual}\n{symbol.signature}"
                if self._is_declarations and name in self._outermost:
                    is_exported = exports_all or name in self._exported
                    symbol.exported_by = Exporter.FILE if is_exported else Exporter.NOTHING
                public.append(symbol)
        return public

    def _spell_out(self, symbol: Symbol) -> None:
        """`run: typeof run` says nothing without that function."""
        same = _SAME_TYPE.fullmatch(symbol.signature)
        meant = self._symbols.get(same[1]) if same else None
        if meant and _FUNCTION.match(meant.signature):
            symbol.signature += f"\n{meant.signature}"
            symbol.doc, symbol.gives = symbol.doc or meant.doc, meant.gives

    def read_block(self, block: Node, owner: str, depth: int) -> None:
        comment = ""
        for node in block.named_children:
            if node.type == "comment":
                comment = text if (text := text_of(node)).startswith("/**") else comment
            elif node.type != "decorator":
                if depth < MOST_NESTED and not _NOT_PUBLIC.search(comment):
                    self._read_statement(node, owner, comment, depth)
                comment = ""

    def _base(self, dotted: str) -> str:
        first, _, rest = dotted.partition(".")
        origin = self._imported.get(first)
        if not origin or first in self._symbols:
            return dotted.rpartition(".")[2]
        return origin.member(rest or ("" if origin.name else first)).text

    def _read_statement(self, statement: Node, owner: str, comment: str, depth: int) -> None:
        for local, origin in imports_in(statement):
            self._imported[local], self._import_lines[local] = origin, statement
        node = statement
        while node.type in _WRAPPERS and node.named_children:
            node = (
                node.child_by_field_name("declaration") or node.child_by_field_name("value") or node.named_children[0]
            )
        if node.type in ("statement_block", "ERROR"):
            self.read_block(node, owner, depth + 1)
        elif node.type == "export_clause":
            for each in node.named_children:
                name = text_of(each.child_by_field_name("name"))
                alias = text_of(each.child_by_field_name("alias")) or name
                self._exported.setdefault(name, alias)
                if alias != "default":
                    self._aliases.setdefault(name, []).append(alias)
        elif node.type == "identifier" and statement.type == "export_statement":
            self._exported.setdefault(text_of(node), text_of(node))
            self._default = text_of(node)
        elif node.type in _NAMESPACES:
            name = text_of(node.child_by_field_name("name")).strip("'\"").removeprefix("node:")
            name = "" if name.startswith(".") or name == owner else name.replace("/", ".")
            if body := node.child_by_field_name("body"):
                if comment and name:
                    self._add(_within(owner, name), source_of(statement, body.start_byte), comment, statement)
                self.read_block(body, _within(owner, name), depth + 1)
        else:
            for each in node.named_children if node.type in _VARIABLES else [node]:
                self._read_declaration(statement, each, owner, comment, depth)

    def _read_declaration(self, statement: Node, node: Node, owner: str, comment: str, depth: int) -> None:
        name = self._name_of(statement, node, owner)
        value = node.child_by_field_name("value") or node.child_by_field_name("right") or node
        if name == "module.exports":
            name = text_of(value.child_by_field_name("name")) or self._default_name
            self._note_exports(value, name)
        elif name.startswith(("exports.", "module.exports.")):
            name = _NO_OWNER.sub("", name)
            self._exported.setdefault(text_of(value) if value.type == "identifier" else name, name)
        if not _NAME.fullmatch(name) or is_private(node) or (value is not node and only_refers(node, value)):
            return
        name = _within(owner, _NO_OWNER.sub("", name))
        if statement.type == "export_statement" and not owner:
            self._exported.setdefault(name, name)
            if any(each.type == "default" for each in statement.children):
                self._default = name
        if not depth:
            self._outermost.add(name)
        lists = list(member_lists(node, 0))
        signature = signature_of(statement, value, has_members=bool(lists))
        if is_made_optional(node):
            signature = f"// Optional, as it stands in Partial<…>\n{signature}"
        symbol = self._add(name, signature, comment, node)
        symbol.is_field = node.type in _FIELDS and not lists
        symbol.bases += bases_of(node)
        given = types_in(text_of(node.child_by_field_name("return_type") or node.child_by_field_name("type")))
        symbol.gives += [_BUNDLER_SUFFIX.sub("", each) for each in given]
        known = len(self._symbols)
        for members in lists:
            self.read_block(members, name, depth + 1)
        if lists and (len(signature) > _LONGEST_OUTLINE or not self._shows_members(node)):
            # What an earlier declaration of that name says stays.
            earlier = symbol.signature.removesuffix(signature)
            self._outline(symbol, earlier + source_of(statement, lists[0].start_byte), known, lists[0])
        self._read_options(node, name, depth)

    def _read_options(self, function: Node, name: str, depth: int) -> None:
        """Those whose type is written out in a parameter, as `configure(options).strict`."""
        parameters = function.child_by_field_name("parameters")
        for parameter in parameters.named_children if parameters and self._is_declarations else ():
            label = text_of(parameter.child_by_field_name("pattern"))
            for members in member_lists(parameter, 0):
                self.read_block(members, f"{name}({label if label.isidentifier() else 'options'})", depth + 1)

    def _name_of(self, statement: Node, node: Node, owner: str) -> str:
        if node.type in ("call_signature", "construct_signature"):
            return "call" if node.type == "call_signature" else "new"
        if node.type in ("property_identifier", "shorthand_property_identifier"):
            return text_of(node) if node.type == "property_identifier" else ""
        if node.type == "import_alias":
            return text_of(node.named_children[0]) if statement.type == "export_statement" else ""
        fields = ("left",) if node.type == "assignment_expression" else ("name", "key")
        name = next((text for each in fields if (text := text_of(node.child_by_field_name(each)))), "")
        is_default = statement.type == "export_statement" and node.child_by_field_name("body") and not owner
        return name.strip("'\"") or (self._default_name if is_default else "")

    def _note_exports(self, value: Node, name: str) -> None:
        self._exported.setdefault(name, name)
        for each in value.named_children if value.type == "object" else [value]:
            local = each.child_by_field_name("value") or each
            if local.type in ("identifier", "shorthand_property_identifier"):
                self._exported.setdefault(text_of(local), text_of(each.child_by_field_name("key") or local))

    def _shows_members(self, node: Node) -> bool:
        """A class in a source file has their bodies too."""
        return self._is_declarations or node.type.startswith(("interface", "type_alias", "enum", "property_signature"))

    def _outline(self, symbol: Symbol, header: str, first_member: int, listed: Node) -> None:
        depth = symbol.names[0].count(".") + 1
        added = len(self._symbols) - first_member
        newest = [each for _, each in zip(range(added), reversed(self._symbols.values()), strict=False)]
        members = [each for each in reversed(newest) if each.names[0].count(".") == depth]
        lines = [each.signature for each in members]
        if listed.type in ("object", "enum_body"):
            lines = [f"{line}," for line in lines]
            # A spread, or a member that only refers to something else, is no symbol.
            if len(members) < sum(each.type != "comment" for each in listed.named_children):
                lines.append("…")
        body = indent("\n".join(lines), "  ")
        if members and len(body) <= _LONGEST_OUTLINE:
            symbol.signature = f"{header} {{\n{body}\n}}"
        else:
            symbol.signature = f"{header} {{ … }}"
            symbol.members += [each.names[0].rpartition(".")[2] for each in members]

    def _add(self, name: str, signature: str, comment: str, node: Node) -> Symbol:
        """Overloads, and declarations that merge, are one symbol."""
        doc = markdown_of(comment)
        self._overloads.setdefault(name, []).append((signature, "@deprecated" in doc))
        if not (symbol := self._symbols.get(name)):
            symbol = Symbol([name], signature, doc, self._language, self._file, node.start_point[0] + 1)
            self._symbols[name] = symbol
            return symbol
        symbol.signature += f"\n{signature}"
        if doc not in symbol.doc and not doc.startswith("@see"):
            # Overloads often open with the same words.
            summary, _, details = doc.partition("\n\n")
            if symbol.doc.startswith(f"{summary}\n\n") and not summary.startswith(("`", "~")):
                doc = details
            symbol.doc = f"{symbol.doc}\n\n{doc}".strip()
        return symbol


def _mark_deprecated(symbol: Symbol, overloads: list[tuple[str, bool]]) -> None:
    """Their comments are joined, so one that is deprecated would seem to speak for all."""
    if {is_deprecated for _, is_deprecated in overloads} != {True, False}:
        return
    symbol.doc = symbol.doc.replace("@deprecated", "@deprecated (only some of its declarations)")
    if symbol.signature == "\n".join(signature for signature, _ in overloads):
        marked = (f"/** @deprecated */ {each}" if is_deprecated else each for each, is_deprecated in overloads)
        symbol.signature = "\n".join(marked)


def _within(owner: str, name: str) -> str:
    return ".".join(filter(None, (owner, name)))
