"""The symbol that a query names, by itself or in a line of code."""

import re

from webken.libraries.entries import Ecosystem
from webken.libraries.packages.files import Copy

FLAG = re.compile(r"--[a-z][\w-]*")
_NAME = r"[A-Za-z_$][\w$]*"
_USE = re.compile(rf"(?:await |new )?[@<.]?({_NAME}(?:(?:\.|#|::)[\w$]+)*)(?:\([^()]*\)|>)?")
_CHAIN = re.compile(rf"(?:await |new )?({_NAME}(?:\(\))?(?:\.{_NAME}(?:\(\))?){{1,12}})")
_CALL_WITH_OPTIONS = re.compile(r"[^()]+\((?:[^()]*,)?\s*(?:\{|\w+=(?!>))")
_STRING = re.compile(r"""(["'`])(?:\\.|(?!\1).)*+\1""", re.DOTALL)
_ARGUMENT_PART = re.compile(r"(?<=[(,{])\s*([A-Za-z_$][\w$]*)\s*(=(?![=>])|:)|[()\[\]{}]")
_BRACKET = re.compile(r"([()])")
_PYTHON_IMPORT = re.compile(rf"from ([A-Za-z_][\w.]*) import ({_NAME})(?: as \w+)?")
_NODE_IMPORT = re.compile(rf"""import (?:type )?\{{ ?({_NAME})(?: as [\w$]+)? ?\}} from ["'][^"']+["']""")


def symbol_in(query: str) -> str:
    """Its dotted name. Empty for a question, or for code that names several things in turn."""
    code = query.strip("`").removesuffix(";")
    if imported := _PYTHON_IMPORT.fullmatch(code):
        return f"{imported[1]}.{imported[2]}"
    # Calls in its options only supply values. In `app.use(cors())`, either may be meant.
    if _CALL_WITH_OPTIONS.match(code):
        code = _without_arguments(code)
    named = _USE.fullmatch(code) or _NODE_IMPORT.fullmatch(code)
    return re.sub(r"\.prototype\.|#|::", ".", named[1]) if named else ""


def chain_in(query: str) -> str:
    """Calls on what other calls return, without their arguments: `db.select().where()`."""
    found = _CHAIN.fullmatch(re.sub(r"\s*\??\.", ".", _without_arguments(query.strip("`").removesuffix(";"))))
    return found[1] if found and "()." in found[1] else ""


def keywords_in(query: str, ecosystem: Ecosystem) -> list[str]:
    """Of its last call: Python's keyword arguments, or the keys of JavaScript's objects of options."""
    code = _STRING.sub("''", query.strip("`").removesuffix(";"))
    wanted = ("(", "=") if ecosystem == "python" else ("({", ":")
    keywords: list[str] = []
    opened = ""
    for part in _ARGUMENT_PART.finditer(code):
        if part[1]:
            keywords += [part[1]] if (opened, part[2]) == wanted else []
        elif part[0] in ")]}":
            opened = opened[:-1]
        else:
            keywords = keywords if opened else []
            opened += part[0]
    return list(dict.fromkeys(keywords)) if code.endswith(")") else []


def _without_arguments(code: str) -> str:
    kept, depth = [], 0
    for part in _BRACKET.split(code):
        if part == ")":
            depth -= 1
        if depth <= 0:
            kept.append(part)
        if part == "(":
            depth += 1
    return "".join(kept)


def inner_path(copy: Copy, library: str) -> str:
    """What a library's name has after the package's: `promises` of `fs/promises`, `resolver` of `dns.resolver`."""
    if copy.package.ecosystem == "node":
        return "/".join(library.split("/")[2 if library.startswith("@") else 1 :]).replace(".", "/")
    inner = (library.removeprefix(f"{top}.") for top in copy.modules if library.startswith(f"{top}."))
    return next(inner, "").replace(".", "/")
