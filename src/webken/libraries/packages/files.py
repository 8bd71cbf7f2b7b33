"""One version of a package on this machine, and the files of it that are read. No link leads outside it."""

import os
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from webken.extract.decoding import decode
from webken.libraries.entries import Package

LARGEST_FILE = 8 * 2**20
MOST_BYTES = 48 * 2**20
MOST_FILES = 20_000
_PASSED_OVER = frozenset(
    ("node_modules", "__pycache__", "site-packages", "tests", "__tests__", "fixtures", "__fixtures__", "coverage")
)
_PROSE = re.compile(r"(?:\.(?:md|mdx|markdown|rst)|(?:^|/)(?:readme|changelog|changes|llms)(?:\.txt)?)$", re.I)
_TEXT_IN_MANUAL = re.compile(r"(?:^|/)docs?/.*\.txt$")
_NO_MANUAL = re.compile(
    r"(?:^|/)(?:licen[sc]e|copying|notice|third.?party|code.of.conduct|contribut|authors|governance|sponsors)[^/]*$"
    r"|(?:[/._-])(?:zh|ja|jp|ko|ru|es|pt|fr|de|cn)(?:[_-][a-z]{2,4})?(?:/|\.mdx?$)",
    re.IGNORECASE,
)
_OPEN_LICENCE = re.compile(r"\b(?:MIT|ISC|0?BSD|Apache|[AL]?GPL|MPL|PSF|Unlicense|CC0|BlueOak|Zlib|OSI)\b", re.I)


class Standing(StrEnum):
    OPEN = auto()
    """It has an open licence and a public repository, so its index may be kept on disk."""
    UNKNOWN = auto()
    OWN = auto()
    """From a workspace, a folder or a repository, or marked private. A public library of its name is another one."""
    DOWNLOADED = auto()
    """Perhaps with the user's login."""


class Root(NamedTuple):
    """A file or folder of the package."""

    name: str
    """As it is cited."""
    path: Path
    is_prose_only: bool = False
    entry: str = ""
    """The file that a Node package's importers get, as it is cited."""


class Copy(NamedTuple):
    package: Package
    standing: Standing
    roots: tuple[Root, ...]
    modules: tuple[str, ...] = ()
    """What a Python package's users import, its namesake first."""
    companions: tuple[str, ...] = ()
    """The other packages that hold its declarations, each with its version."""
    is_standard: bool = False
    """It is part of the language's standard library."""

    @property
    def is_own(self) -> bool:
        return self.standing is Standing.OWN

    @property
    def base(self) -> Path:
        """The folder from which its files' names lead."""
        if self.package.ecosystem == "python":
            root = next((each for each in self.roots if "-info/" not in each.name), self.roots[0])
            return root.path.parents[root.name.count("/")]
        place = Path(self.package.found_in)
        return next((each for each in place.parents if each.name == "node_modules"), place.parent)


class File(NamedTuple):
    name: str
    """As it is cited."""
    path: str
    size: int
    changed: int

    @property
    def is_prose(self) -> bool:
        is_manual = _PROSE.search(self.name) or _TEXT_IN_MANUAL.search(self.name)
        return bool(is_manual and not _NO_MANUAL.search(self.name, self.name.find("/"))) or self.is_metadata

    @property
    def is_metadata(self) -> bool:
        return self.name.endswith(("-info/METADATA", "-info/PKG-INFO"))


@dataclass
class Reader:
    """Reads files up to the limits, and counts the rest."""

    read: dict[str, str] = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    size: int = 0

    def text(self, file: File) -> str:
        if file.name in self.read:
            return self.read[file.name]
        try:
            if file.size > LARGEST_FILE or self.size + file.size > MOST_BYTES or len(self.read) >= MOST_FILES:
                raise OSError("over a limit")
            data = Path(file.path).read_bytes()
        except OSError:
            self.unread.add(file.name)
            return ""
        self.size += file.size
        self.read[file.name] = decode(data, "text/plain; charset=utf-8").replace("\r\n", "\n")
        return self.read[file.name]


def standing_of(licence: str, has_public_repository: bool) -> Standing:
    return Standing.OPEN if has_public_repository and _OPEN_LICENCE.search(licence) else Standing.UNKNOWN


def list_files(copy: Copy) -> list[File]:
    """Its prose, and its code in its own language."""
    endings = (".py", ".pyi")
    code = (
        endings
        if copy.package.ecosystem == "python"
        else (".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx")
    )
    files = {
        file.name: file
        for root in copy.roots
        for file in _files_under(root)
        if (file.name.endswith(code) and not root.is_prose_only) or file.is_prose
    }
    return sorted(files.values())


def _files_under(root: Root) -> Iterator[File]:
    """A link to a folder is never followed, and one to a file only within the root."""
    waiting = [(root.name, str(root.path))]
    while waiting:
        name, path = waiting.pop()
        try:
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode) and Path(path).resolve().is_relative_to(root.path) and Path(path).is_file():
                status = Path(path).stat()
            if stat.S_ISREG(status.st_mode):
                # Installers set a file's modification time, but nothing can set back its time of change.
                yield File(name, path, status.st_size, max(status.st_ctime_ns, status.st_mtime_ns))
            elif stat.S_ISDIR(status.st_mode):
                inside = (each for each in os.listdir(path) if _is_looked_at(each))  # noqa: PTH208
                waiting += [(f"{name}/{each}", f"{path}{os.sep}{each}") for each in inside]
        except (OSError, RuntimeError):
            continue


def _is_looked_at(name: str) -> bool:
    return name not in _PASSED_OVER and name.isprintable() and not name.startswith(".") and not name.endswith(".map")
