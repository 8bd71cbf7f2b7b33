"""The text of a syntax tree's nodes."""

import re

from tree_sitter import Node


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def source_of(node: Node, end: int | None = None) -> str:
    """Up to a byte of the file, and moved to the left margin."""
    own = node.text or b""
    text = (own if end is None else own[: end - node.start_byte]).decode(errors="replace").rstrip()
    if "\n" not in text:
        return text
    later = (len(line) - len(line.lstrip()) for line in text.split("\n")[1:] if line.strip())
    margin = min([node.start_point[1], *later])
    return re.sub(rf"\n[ \t]{{{margin}}}", "\n", text)
