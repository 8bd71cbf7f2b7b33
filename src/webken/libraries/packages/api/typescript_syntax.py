"""A TypeScript or JavaScript file's syntax tree, and what its single nodes say."""

import re
from collections.abc import Iterator
from inspect import cleandoc

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from webken.libraries.packages.api.nodes import source_of, text_of
from webken.libraries.packages.api.prose import comment_as_markdown

_TYPESCRIPT = Language(tree_sitter_typescript.language_typescript())
_WITH_JSX = Language(tree_sitter_typescript.language_tsx())
_MEMBER_LISTS = ("class_body", "interface_body", "object_type", "enum_body", "object")
_AROUND_MEMBERS = ("type_annotation", "intersection_type", "union_type", "parenthesized_type", "as_expression")
_KEEPING_MEMBERS = ("Partial", "Readonly")
_NO_BASES = ("typeof", "keyof", "readonly", "import", "any", "unknown", "void", "null", "undefined", "object")
_COMMENT = re.compile(r"^[ \t]*/\*\*(?s:.*?)\*/[ \t]*\n", re.MULTILINE)
_BEYOND_GRAMMAR = re.compile(
    rb"""\b(?:import\((["'])[\w@./:-]+\1\)(?=\.)|(?:in )?out (?=[A-Z])|(?:using|abstract)(?=\??[:(]))|\\[`\\]"""
)
_NEEDLESS = re.compile(rb"(?<=export )type(?= \*)|(?<=\})\?(?=:)|(?<=[ \t]{2})global(?= \{)")
_BEFORE_GENERIC_CALL = re.compile(rb"(?<=[\w>\]])(\n[ \t]*)[ \t](?=<[A-Z])")
_LONGEST_VALUE = 300
MOST_NESTED = 8


def parse(source: bytes, file: str) -> Node:
    """The grammar stumbles on `import("a").B<C>`, `<out T>` and escapes in template types, so it sees names there.

    So it does for `using` and `abstract` as names. It sees blanks in `export type *`, `({ a }?: B)` and an inner
    `global {`, and a semicolon before a call signature that begins with `<T>`. Nodes give the real text.
    """
    language = _WITH_JSX if file.endswith("x") else _TYPESCRIPT
    plain = _BEYOND_GRAMMAR.sub(lambda found: b"_" * len(found[0]), source)
    plain = _NEEDLESS.sub(lambda found: b" " * len(found[0]), plain)
    shown = bytearray(_BEFORE_GENERIC_CALL.sub(rb"\1;", plain) if language is _TYPESCRIPT else plain)
    root = Parser(language).parse(shown).root_node
    shown[:] = source
    return root


def exports_all(root: Node) -> bool:
    """A declaration file does, unless it has a list of exports, `export *`, `export =` or a default of that kind."""
    return all(each.child_by_field_name("declaration") for each in root.children if each.type == "export_statement")


def is_private(node: Node) -> bool:
    return any(each.type == "accessibility_modifier" and each.text == b"private" for each in node.children[:1])


def only_refers(node: Node, value: Node) -> bool:
    """It binds what is declared elsewhere."""
    is_import = value.type in ("call_expression", "member_expression") and text_of(value).startswith("require(")
    return is_import or (node.type in ("assignment_expression", "pair") and value.type == "identifier")


def member_lists(node: Node, depth: int) -> Iterator[Node]:
    for child in node.named_children:
        if child.type in _MEMBER_LISTS:
            yield child
        elif child.type in (*_AROUND_MEMBERS, "class") and depth < MOST_NESTED:
            yield from member_lists(child, depth + 1)
        elif child.type == "generic_type" and text_of(child.children[0]) in _KEEPING_MEMBERS and depth < MOST_NESTED:
            yield from member_lists(child.named_children[-1], depth + 1)


def is_made_optional(member: Node) -> bool:
    around = member.parent
    while around and around.type in ("object_type", "type_arguments", *_AROUND_MEMBERS):
        around = around.parent
    return bool(around and around.type == "generic_type" and text_of(around.children[0]) == "Partial")


def signature_of(statement: Node, value: Node, *, has_members: bool) -> str:
    while value.type == "assignment_expression" and (right := value.child_by_field_name("right")):
        value = right
    body = value.child_by_field_name("body")
    if body and body.type == "statement_block":
        return source_of(statement, body.start_byte)
    text = _COMMENT.sub("", source_of(statement))
    if has_members:
        return re.sub(r"\n\s*\n", "\n", text)
    is_value = value.type.endswith(("_expression", "array", "string", "arrow_function"))
    return briefly(text) if is_value else text


def briefly(text: str) -> str:
    return f"{text[:_LONGEST_VALUE]} …" if len(text) > _LONGEST_VALUE else text


def bases_of(node: Node) -> list[str]:
    clauses = [each for each in node.named_children if each.type in ("class_heritage", "extends_type_clause")]
    if node.type == "type_alias_declaration":
        clauses = [each for each in node.named_children[1:] if each.type in ("intersection_type", "type_identifier")]
    elif node.type == "variable_declarator" and (annotation := node.child_by_field_name("type")):
        clauses = [annotation]
    text = re.sub(r"(?s)\{.*\}|<[^<>]*>|\bimplements\b.*|\bextends\b", " ", " ".join(map(text_of, clauses)))
    return [name for name in re.findall(r"[\w$.]+", text) if name not in _NO_BASES]


def markdown_of(comment: str) -> str:
    if not comment:
        return ""
    lines = comment.removeprefix("/**").removesuffix("*/").rstrip().split("\n")
    if all(line.lstrip().startswith("*") for line in lines[1:] if line.strip()):
        text = "\n".join([lines[0].strip(), *(line.lstrip()[1:].removeprefix(" ") for line in lines[1:])])
    else:
        text = cleandoc("\n".join(lines))
    return comment_as_markdown(text)
