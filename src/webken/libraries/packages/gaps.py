"""Where a name that the index lacks may still be defined. A worker searches the package's code as text."""

import re
from typing import NamedTuple

from webken.libraries.packages.files import DECLARATIONS, Copy, File, Reader
from webken.libraries.packages.index import lineage

_STAR = {
    "python": re.compile(r"^[ \t]*from (\w[\w.]*) import \*", re.MULTILINE),
    "node": re.compile(r"""(?:\bexport \* from |(?:\bexports = |\.\.\.|__exportStar\()require\()["']([@\w][^"'\n]*)"""),
}
_MAKES_NAMES = re.compile(
    r"\ndef __getattr__\(|globals\(\)(?:\[[^\n]*\] =|\.update)|\n {0,8}(?:setattr|exec)\(|lazy(?:_loader)?\.attach"
    r"|sys\.modules\[__name__\]|(?:=|return) type\((?:[^()\n]|\([^()\n]*\))*,"
)
_MAKES_MEMBERS = re.compile(r"def __getattr(?:ibute)?__\(|setattr\(|metaclass=(?!(?:abc\.)?ABCMeta)|\[\w+: string\]")
_PYTHON_CLASS = re.compile(r"class (\w+)\(([^()]*)\)")
_DECLARING = ("def", "class", "function", "const", "let", "var", "type", "interface")
_LONGEST_KEYWORD = 20


class Gaps(NamedTuple):
    passed_on: list[str]
    """Modules from outside, not read, of which the package passes on every name."""
    making_names: list[str]
    """Files whose code makes names or members when it runs."""
    mention: str
    """The file and line at which the name stands in the code, or nothing."""
    is_undeclared: bool
    """It has only scripts, whose exports cannot all be told without running them."""


def find_gaps(copy: Copy, files: list[File], name: str, owners: list[str]) -> Gaps:
    """`owners` are the type that it was asked of and those that this extends."""
    reader = Reader()
    code = sorted((file for file in files if not file.is_prose), key=lambda file: file.name.count("/"))
    texts = {file.name: reader.text(file) for file in code}
    is_python = copy.package.ecosystem == "python"
    making_names = _making_members(texts, owners) if owners else []
    if is_python:
        making_names += [file for file, text in texts.items() if _MAKES_NAMES.search(text)]
    is_undeclared = not is_python and not any(file.endswith(DECLARATIONS) for file in texts)
    return Gaps(_passed_on(copy, texts), list(dict.fromkeys(making_names)), _mention(texts, name), is_undeclared)


def _passed_on(copy: Copy, texts: dict[str, str]) -> list[str]:
    origins = dict.fromkeys(each for text in texts.values() for each in _STAR[copy.package.ecosystem].findall(text))
    if copy.package.ecosystem == "python":
        read = {re.sub(r"(?:/__init__)?\.pyi?$", "", file).replace("/", ".") for file in texts}
        return [each for each in origins if each not in read]
    inside = tuple(f"{root.name}/" for root in copy.roots)
    declared = {each for text in texts.values() for each in re.findall(r"""declare module ["']([^"'\n]+)""", text)}
    return [each for each in origins if not f"{each}/".startswith(inside) and each not in declared]


def _making_members(texts: dict[str, str], owners: list[str]) -> list[str]:
    bases: dict[str, list[str]] = {}
    for name, listed in (each for text in texts.values() for each in _PYTHON_CLASS.findall(text)):
        bases.setdefault(name, []).extend(re.findall(r"\w+", listed))
    # The index leaves out a Python class's bases in its own package.
    owners = [each for owner in owners for each in lineage(owner, lambda name: bases.get(name, []))]
    defines_owner = re.compile(rf"(?:class|interface) (?:{'|'.join(map(re.escape, owners))})\b")
    return [file for file, text in texts.items() if defines_owner.search(text) and _MAKES_MEMBERS.search(text)]


def _mention(texts: dict[str, str], name: str) -> str:
    """Where it is declared, or else where it first stands."""
    word = re.compile(rf"{re.escape(name)}(?![\w$])(?<![\w$]{re.escape(name)})")
    first = ""
    for file, text in texts.items():
        for found in word.finditer(text):
            before = text[max(found.start() - _LONGEST_KEYWORD, 0) : found.start()].rpartition("\n")[2].split()
            is_declaration = bool(before) and before[-1] in _DECLARING
            if is_declaration or not first:
                line = text.count("\n", 0, found.start()) + 1
                first = f"{file}:{line}"
            if is_declaration:
                return first
    return first
