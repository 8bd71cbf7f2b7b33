"""Where a name that the index lacks may still be defined. A worker searches the package's code as text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webken.libraries.packages.files import DECLARATIONS, Copy, Reader, list_files
from webken.libraries.packages.index import lineage

_MAKES_NAMES = re.compile(
    r"(?m)^def __getattr__\(|globals\(\)(?:\[[^\n]*\] =|\.update)|\n {0,8}(?:setattr\((?!\s*self\b)|exec\()"
    r"|lazy(?:_loader)?\.attach|sys\.modules\[__name__\]|(?:=|return) type\((?:[^()\n]|\([^()\n]*\))*,"
)
_MAKES_MEMBERS = re.compile(
    r"def __getattr(?:ibute)?__\(|setattr\(|__dict__(?:\[|\.update)|metaclass=(?!(?:abc\.)?ABCMeta)|\[\w+: string\]"
)
_PYTHON_CLASS = re.compile(r"class (\w+)\(([^()]*)\)")
# A string that follows `=` or `(` is matched too, so that its end is not taken for a docstring's start.
_LONG_STRING = re.compile(r'''(?s)(\n[ \t]*|\A)?r?""".*?"""''')
_NEXT_DECLARATION = re.compile(r"\n(?:class|def|async def|export|declare|interface) ")
_DECLARING = ("def", "class", "function", "const", "let", "var", "type", "interface")
_LONGEST_LEAD_IN = 120


class Gaps(NamedTuple):
    making_names: list[str]
    """Files whose code makes names or members when it runs."""
    mention: str
    """The file and line at which the name stands in the code, or nothing."""
    is_undeclared: bool
    """It has only scripts, whose exports cannot all be told without running them."""
    is_unsearched: bool
    """Some of its code was too large to search."""


class _Span(NamedTuple):
    file: str
    start: int
    end: int


def find_gaps(copy: Copy, name: str, owners: list[str], *, is_member: bool) -> Gaps:
    """`owners` are the module or type that it was asked of, and the types that this extends.

    For the member of a class only that class's code counts, as the same word means other things elsewhere.
    """
    reader = Reader()
    code = (file for file in list_files(copy, with_scripts=True) if file.is_text_code and "/codemods/" not in file.name)
    texts = {file.name: reader.text(file) for file in sorted(code, key=lambda file: file.name.count("/"))}
    is_python = copy.package.ecosystem == "python"
    if is_python:
        texts = {file: _LONG_STRING.sub(_without_docstring, text) for file, text in texts.items()}
    classes = _with_ancestors(texts, owners)
    bodies = list(_bodies(texts, classes))
    making_names = [each.file for each in bodies if _MAKES_MEMBERS.search(texts[each.file], each.start, each.end)]
    if is_python and is_member and bodies:
        patching = re.compile(rf"setattr\(\s*(?:[\w.]*\.)?(?:{_any_of(classes)})\b")
        making_names += [file for file, text in texts.items() if "setattr(" in text and patching.search(text)]
        mention = _member_mention(texts, name, bodies)
    elif is_python:
        own = {file: texts[file] for file in _files_of_module(texts, owners)}
        making_names += [file for file, text in own.items() if _MAKES_NAMES.search(text)]
        mention = _mention(texts if making_names else own, name) or _member_mention(texts, name, [])
    else:
        mention = _mention(texts, name)
    is_undeclared = not is_python and not any(file.endswith(DECLARATIONS) for file in texts)
    return Gaps(list(dict.fromkeys(making_names)), mention, is_undeclared, bool(reader.unread))


def _without_docstring(found: re.Match[str]) -> str:
    """Its lines stay, so that those after it keep their numbers."""
    return found[0] if found[1] is None else re.sub(r".+", "", found[0])


def _any_of(names: list[str]) -> str:
    return "|".join(map(re.escape, names))


def _with_ancestors(texts: dict[str, str], owners: list[str]) -> list[str]:
    """The index leaves out a Python class's bases in its own package."""
    bases: dict[str, list[str]] = {}
    for name, listed in (each for text in texts.values() for each in _PYTHON_CLASS.findall(text)) if owners else ():
        bases.setdefault(name, []).extend(re.findall(r"\w+", listed))
    return [each for owner in owners for each in lineage(owner, lambda name: bases.get(name, []))]


def _bodies(texts: dict[str, str], classes: list[str]) -> Iterator[_Span]:
    """Each runs to the next declaration at the margin, which for a nested class is too far but loses nothing."""
    header = re.compile(rf"(?:class|interface) (?:{_any_of(classes)})\b")
    for file, text in texts.items() if classes else ():
        end = 0
        while found := header.search(text, end):
            following = _NEXT_DECLARATION.search(text, found.end())
            end = following.start() if following else len(text)
            yield _Span(file, found.start(), end)


def _files_of_module(texts: dict[str, str], owners: list[str]) -> list[str]:
    """Those that can give a module a name. That is all of them if it is not known or has `import *`."""
    endings = tuple(f"/{owner}{ending}" for owner in owners[:1] for ending in (".py", "/__init__.py"))
    own = [file for file in texts if f"/{file}".endswith(endings)]
    return own if own and not any("import *" in texts[file] for file in own) else list(texts)


def _member_mention(texts: dict[str, str], name: str, bodies: list[_Span]) -> str:
    word = re.escape(name)
    inside = re.compile(rf"""(?:def |self\.|cls\.){word}\b|__slots__ = [^)\]]*["']{word}["']|\n {{4}}{word}(?: =|:)""")
    for file, start, end in bodies:
        if found := inside.search(texts[file], start, end):
            return _place(file, texts[file], found.end())
    assigned = re.compile(rf"\.(?<!self\.){word} = ")
    places = ((file, found) for file, text in texts.items() if (found := assigned.search(text)))
    return next((_place(file, texts[file], found.end()) for file, found in places), "")


def _mention(texts: dict[str, str], name: str) -> str:
    """Where it is declared, or else where it first stands outside a comment or a path."""
    word = re.compile(rf"{re.escape(name)}(?![\w$/])(?<![\w$/]{re.escape(name)})")
    first = ""
    for file, text in texts.items():
        for found in word.finditer(text):
            before = text[max(found.start() - _LONGEST_LEAD_IN, 0) : found.start()].rpartition("\n")[2].split()
            if before and before[0] in ("#", "//", "*", "/**"):
                continue
            if before and before[-1] in _DECLARING:
                return _place(file, text, found.start())
            first = first or _place(file, text, found.start())
    return first


def _place(file: str, text: str, offset: int) -> str:
    line = text.count("\n", 0, offset) + 1
    return f"{file}:{line}"
