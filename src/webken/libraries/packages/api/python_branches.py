"""Python's statements under `if` and `try`, and whom each branch is for."""

import os
import platform
import re
import sys
from collections.abc import Iterator

from tree_sitter import Node

from webken.libraries.packages.api.nodes import text_of

_BRANCHES = frozenset(
    (
        *("if_statement", "elif_clause", "else_clause", "try_statement", "except_clause", "finally_clause"),
        *("with_statement", "block", "ERROR"),
    )
)
_PLATFORM = {"sys.platform": sys.platform, "os.name": os.name, "platform.system()": platform.system()}
_PLATFORM_TEST = re.compile(r"([\w.]+(?:\(\))?)(?: (==|!=|in|not in) |\.(startswith)\()([^()]+|\([^()]+\))\)?")
_VERSION_TEST = re.compile(r"(?:sys\.)?version_info(?:\[:2\])? (>=|<) \((\d),(?: ?(\d\d?)(?:, ?0)?)?\)")


def statements(block: Node, python: tuple[int, ...]) -> Iterator[Node]:
    """With those under `if` and `try`, whichever way they would go. Those that would not run here come last."""
    waiting = block.named_children[::-1]
    foreign: list[Node] = []
    while waiting or foreign:
        node = waiting.pop() if waiting else foreign.pop(0)
        if node.type not in _BRANCHES:
            yield node
            continue
        condition = text_of(node.child_by_field_name("condition"))
        children = node.named_children
        is_elsewhere = _is_for_another_platform(condition) or _is_for_another_version(condition, python)
        if is_elsewhere and (branch := node.child_by_field_name("consequence")):
            foreign.append(branch)
            children = [each for each in children if each != branch]
        if "__main__" not in condition:
            waiting += children[::-1]


def _is_for_another_platform(condition: str) -> bool:
    test = _PLATFORM_TEST.fullmatch(condition)
    if not test or test[1] not in _PLATFORM or re.search(r"\b(?:and|or)\b", condition):
        return False
    ours, named = _PLATFORM[test[1]], tuple(re.findall(r"""["'](\w+)["']""", test[4]))
    if test[3]:
        return not ours.startswith(named)
    return (ours in named) != (test[2] in ("==", "in"))


def _is_for_another_version(condition: str, python: tuple[int, ...]) -> bool:
    test = _VERSION_TEST.fullmatch(condition)
    if not (test and python):
        return False
    is_reached = python >= (int(test[2]), int(test[3] or 0))
    return is_reached != (test[1] == ">=")


def is_for_checkers(statement: Node) -> bool:
    branch = statement.parent and statement.parent.parent
    if branch and branch.type == "else_clause" and branch.parent:
        return bool(re.fullmatch(r"not [\w.]*TYPE_CHECKING", text_of(branch.parent.child_by_field_name("condition"))))
    condition = text_of(branch.child_by_field_name("condition")) if branch else ""
    return "TYPE_CHECKING" in condition and not re.search(r"\bnot [\w.]*TYPE_CHECKING", condition)
