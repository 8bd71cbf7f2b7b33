"""What a package's code says of a name that its index lacks. A worker searches the code as text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webken.libraries.packages.files import DECLARATIONS, Copy, Reader, list_files
from webken.libraries.packages.index import lineage

_PYTHON_CLASS = re.compile(r"class (\w+)\(([^()]*)\)")
_NEXT_DECLARATION = re.compile(r"\n(?:class|def|async def|export|declare|interface|function) ")
_DECLARING = r"(?:(?:export|declare|async) )*(?:def|class|function|const|let|var|type|interface) "


class Gaps(NamedTuple):
    declared_at: str
    """The file and line that declare or assign the name, or nothing. A mere use of the word proves nothing."""
    is_absent: bool
    """All the code was searched, and the word stands nowhere in it."""
    is_undeclared: bool
    """It has only scripts, whose exports cannot all be told without running them."""


class _Span(NamedTuple):
    file: str
    start: int
    end: int


def spelling(name: str) -> re.Pattern[str]:
    """Finds that very name, and no longer one."""
    word = re.escape(name)
    return re.compile(rf"{word}(?![\w$])(?<![\w$]{word})")


def find_gaps(copy: Copy, name: str, owners: list[str]) -> Gaps:
    """`owners` are the variable or type that it is a member of, and the types that this extends. A module has none."""
    reader = Reader()
    texts = _code_of(copy, reader)
    word = spelling(name)
    holding = {file: text for file, text in texts.items() if word.search(text)}
    if owners:
        place = _member_declaration(holding, re.escape(name), _with_ancestors(texts, owners))
    else:
        place = _first(holding, rf"(?m)^{_DECLARING}{word.pattern}|(?:^|\bexports\.){re.escape(name)} = ")
    is_undeclared = copy.package.ecosystem == "node" and not any(file.endswith(DECLARATIONS) for file in texts)
    return Gaps(place, bool(texts) and not (holding or reader.unread), is_undeclared)


def absent_words(copy: Copy, words: list[str]) -> list[str]:
    """Those that stand nowhere in its code, if all of that could be searched."""
    reader = Reader()
    texts = _code_of(copy, reader).values()
    if reader.unread or not texts:
        return []
    return [word for word in words if not any(map(spelling(word).search, texts))]


def _code_of(copy: Copy, reader: Reader) -> dict[str, str]:
    code = (file for file in list_files(copy, with_scripts=True) if file.is_text_code and "/codemods/" not in file.name)
    return {file.name: reader.text(file) for file in sorted(code, key=lambda file: file.name.count("/"))}


def _any_of(names: list[str]) -> str:
    return "|".join(map(re.escape, names))


def _with_ancestors(texts: dict[str, str], owners: list[str]) -> list[str]:
    """The index leaves out a Python class's bases in its own package."""
    bases: dict[str, list[str]] = {}
    for name, listed in (each for text in texts.values() for each in _PYTHON_CLASS.findall(text)):
        bases.setdefault(name, []).extend(re.findall(r"\w+", listed))
    return [each for owner in owners for each in lineage(owner, lambda name: bases.get(name, []))]


def _bodies(texts: dict[str, str], classes: list[str]) -> Iterator[_Span]:
    """Each runs to the next declaration at the margin, which for a nested class is too far but loses nothing."""
    header = re.compile(rf"class (?:{_any_of(classes)})\b")
    for file, text in texts.items():
        end = 0
        while found := header.search(text, end):
            following = _NEXT_DECLARATION.search(text, found.end())
            end = following.start() if following else len(text)
            yield _Span(file, found.start(), end)


def _member_declaration(texts: dict[str, str], word: str, owners: list[str]) -> str:
    """In its class's body, or assigned to its owner. Elsewhere the same word means other things."""
    inside = re.compile(
        rf"""def {word}\(|(?:self|cls|this)\.{word}(?: =|:) |__slots__ = [^)\]]{{0,2000}}["']{word}["']"""
        rf"|\n[ \t]+(?:(?:static|async|get) )*{word} ?\([^()\n]*\) \{{"
    )
    for file, start, end in _bodies(texts, owners):
        if found := inside.search(texts[file], start, end):
            return _place(file, texts[file], found.end())
    return _first(texts, rf"\b(?i:{_any_of(owners)})(?:\.prototype)?\.{word} = ")


def _first(texts: dict[str, str], pattern: str) -> str:
    places = (_place(file, text, found.end()) for file, text in texts.items() if (found := re.search(pattern, text)))
    return next(places, "")


def _place(file: str, text: str, offset: int) -> str:
    line = text.count("\n", 0, offset) + 1
    return f"{file}:{line}"
