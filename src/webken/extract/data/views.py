"""What a call may ask of a data file besides a query: its shape, or the value at a path."""

from difflib import get_close_matches
from itertools import islice
from typing import Any, NamedTuple

from webken.extract.data import elements
from webken.extract.data.aliases import Aliases
from webken.extract.data.delimited import as_csv, read_sheet
from webken.extract.data.shape import shape_of
from webken.extract.data.trees import Node, Tree, aligned, pointer_step, readable, steps_of
from webken.extract.data.values import Syntax, json_value, load
from webken.model.errors import Error
from webken.model.text import Quote, shorten

_FIRST_ROWS = 10
_NEAREST, _MOST_COMPARED = 12, 2_000


class Value(NamedTuple):
    path: str
    start: int
    end: int
    text: str
    """As written. Empty when it is longer than the room."""
    shape: str
    """Empty for a scalar."""


class FirstRows(NamedTuple):
    above: str
    header: str
    rows: list[tuple[str, int]]
    """Each with its start."""


def value_at(text: str, syntax: Syntax | elements.Syntax, path: str, room: int, source: str) -> Value:
    if syntax == "toml" or syntax == "xml":
        return _elements_at(text, syntax, path, source)
    if not path:
        return Value("", 0, len(text), "", shape_of(load(text, syntax), "", room // 2))
    tree = Tree(text, syntax)
    nodes, is_found = tree.follow(path)
    node, pointer = nodes[-1] if nodes else tree.root, "".join(pointer_step(each.key) for each in nodes)
    if not is_found:
        raise _no_such_path(tree, node, pointer, path, source)
    start, end = tree.extent(node)
    written = ""
    if end - start <= 2 * room:
        written = aligned(text, start, text[start:end])
        written = Aliases(tree).explained(text, start, written, room // 2) if syntax == "yaml" else readable(written)
    has_shape = node.kind in ("object", "array") and end - start > room // 4
    return Value(pointer, start, end, written, shape_of(_loaded(tree, nodes), pointer, room // 2) if has_shape else "")


def first_rows(text: str) -> FirstRows:
    sheet = read_sheet(text)
    rows = [(as_csv(row.cells), row.start) for row in islice(sheet.rows, _FIRST_ROWS + 1)]
    return FirstRows(sheet.above, as_csv(sheet.header) if sheet.header else "", rows)


def _elements_at(text: str, syntax: elements.Syntax, path: str, source: str) -> Value:
    """From the first that is at or below the path to the last, since the tables of TOML may stand apart."""
    spans = list(elements.spans_by_path(text, syntax))
    steps, joint = steps_of(path.strip().strip("[]") if path.lstrip().startswith("[") else path)
    wanted = joint.join(steps) + joint
    found = [span for span in spans if (joint.join(steps_of(span[0])[0]) + joint).startswith(wanted)]
    if not found:
        paths = list(dict.fromkeys(each[0] for each in spans[:_MOST_COMPARED]))
        message = f'No {"table or key" if syntax == "toml" else "element"} has the path "{shorten(path, 80)}".'
        raise _not_found(message, "\n".join(_nearest(path, paths)), source)
    start, end = min(each[1] for each in found), max(each[2] for each in found)
    return Value(path, start, end, text[start:end], "")


def _loaded(tree: Tree, nodes: list[Node]) -> Any:
    if nodes and tree.syntax != "yaml":
        return json_value(tree.text, nodes[-1].value)[0]
    value = load(tree.text, tree.syntax)
    for node in nodes:
        value = value[int(node.key)] if isinstance(value, list) else value.get(node.key, value)
    return value


def _no_such_path(tree: Tree, reached: Node, pointer: str, path: str, source: str) -> Error:
    members = tree.members(reached)
    if reached.kind == "array":
        there = f"{pointer or '/'} is an array of {len(members):,} items, numbered from 0"
    elif members:
        paths = [pointer + pointer_step(member.key) for member in members[:_MOST_COMPARED]]
        there = "\n".join(_nearest(path, paths))
    else:
        there = f"{pointer or '/'} has no members"
    return _not_found(f'No value is at "{shorten(path, 80)}".', there, source)


def _nearest(path: str, paths: list[str]) -> list[str]:
    near = paths if len(paths) <= _NEAREST else get_close_matches(path[:200], paths, _NEAREST, 0)
    return [shorten(each, 200) for each in near]


def _not_found(message: str, there: str, source: str) -> Error:
    remedy = "Pass a JSON Pointer or a dotted path as `section`, or search with `query`. The nearest that exist:"
    return Error("section_not_found", message, remedy, quote=Quote(source, there))
