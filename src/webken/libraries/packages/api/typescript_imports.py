"""What a TypeScript statement takes from another package."""

from collections.abc import Iterator

from tree_sitter import Node

from webken.libraries.packages.api.nodes import text_of
from webken.libraries.packages.imported import Imported

_CLAUSES = ("import_clause", "named_imports", "namespace_import", "export_clause", "import_require_clause")


def imports_in(statement: Node) -> Iterator[tuple[str, Imported]]:
    """Each with its name in the file. `export { a } from` counts too."""
    if statement.type not in ("import_statement", "export_statement"):
        return
    sources = (each.child_by_field_name("source") for each in (statement, *statement.named_children[:1]))
    module = text_of(next(filter(None, sources), None)).strip("'\"")
    if not module or module.startswith((".", "/", "#")):
        return
    waiting = list(statement.named_children)
    for node in waiting:
        name = text_of(node.child_by_field_name("name"))
        if node.type in _CLAUSES:
            waiting += node.named_children
        elif node.type == "identifier":
            yield text_of(node), Imported(module, "")
        elif node.type in ("import_specifier", "export_specifier"):
            alias = text_of(node.child_by_field_name("alias")) if node.type == "import_specifier" else ""
            yield alias or name, Imported(module, "" if name == "default" else name)
