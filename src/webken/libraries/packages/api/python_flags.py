"""The command-line options that a Python package declares, as with argparse, optparse or click."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from webken.libraries.packages.api.nodes import source_of, text_of
from webken.libraries.packages.api.python_syntax import parse
from webken.libraries.packages.api.symbols import Symbol
from webken.libraries.packages.files import File, Reader
from webken.libraries.packages.queries import FLAG

_QUOTED = re.compile(rb"""["']--[a-z][\w-]*["'/]""")


def python_flags(files: list[File]) -> list[Symbol]:
    """Also those of private modules, where a program's options often are."""
    reader = Reader()
    return [flag for file in files for flag in _flags_in(reader.text(file).encode(), file.name)]


def _flags_in(source: bytes, file: str) -> Iterator[Symbol]:
    if b"help=" not in source or not (offsets := [each.start() for each in _QUOTED.finditer(source)]):
        return
    root = parse(source)
    names: dict[Node, list[str]] = {}
    for offset in offsets:
        quote = root.descendant_for_byte_range(offset, offset + 1)
        string = quote.parent if quote and quote.type == "string_start" else None
        if string and (call := _declaring_call(string)):
            names.setdefault(call, []).extend(FLAG.findall(text_of(string)))
    for call, flags in names.items():
        yield Symbol(flags, source_of(call), "", "python", file, call.start_point[0] + 1, is_aside=True)


def _declaring_call(string: Node) -> Node | None:
    """One that has a `help`, and the string as an argument or in a list that is one."""
    around = string.parent
    if around and around.type in ("list", "tuple"):
        around = around.parent
    if not around or around.type != "argument_list":
        return None
    has_help = any(text_of(each.child_by_field_name("name")) == "help" for each in around.named_children)
    return around.parent if has_help else None
