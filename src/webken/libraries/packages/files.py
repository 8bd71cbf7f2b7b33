"""One version of a package on this machine, and the files of it that are read. No link leads outside it."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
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
# A folder `test` may also hold helpers for users, as `django.test` does.
_PYTHON_TEST = re.compile(r"/test/(?:\w+/)*(?:test_\w+|\w+_test)\.py$")
DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
COMPILED = (".so", ".pyd")
_SCRIPTS = (".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx")
_EXTENSION = re.compile(r"((?:\w+/)*\w+)\.(?:[\w-]+\.so|(?:[\w-]+\.)?pyd)", re.ASCII)
_PROSE_ENDINGS = (".md", ".mdx", ".markdown", ".rst")
_PROSE_NAMES = ("readme", "changelog", "changes", "llms")
_METADATA = ("-info/METADATA", "-info/PKG-INFO")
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
        place = Path(self.package.found_in)
        if self.package.ecosystem == "python":
            code = (each for each in self.roots if not each.is_prose_only and "-info/" not in each.name)
            return next((root.path.parents[root.name.count("/")] for root in code), place)
        return next((each for each in place.parents if each.name == "node_modules"), place.parent)

    def is_named(self, name: str) -> bool:
        return name in (self.package.name, *self.modules)

    def has_node_module(self, module: str) -> bool:
        """What that name imports is among its files."""
        bare = module.removeprefix("node:")
        if self.is_standard:
            return any(root.name == f"@types/node/{package_part(bare)}.d.ts" for root in self.roots)
        names = {self.package.name, *(root.name for root in self.roots)}
        return package_part(module) in names or types_of(package_part(module)) in names


class File(NamedTuple):
    name: str
    """As it is cited."""
    path: str
    """Empty for a link that leads out of the package."""
    size: int
    changed: int

    @property
    def is_prose(self) -> bool:
        return is_prose(self.name)

    @property
    def is_text_code(self) -> bool:
        return not self.is_prose and not self.name.endswith(COMPILED)

    @property
    def is_metadata(self) -> bool:
        return self.name.endswith(_METADATA)


@dataclass
class Reader:
    """Reads files up to the limits, and counts the rest."""

    read: dict[str, str] = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    misparsed: set[str] = field(default_factory=set)
    """Those that were read, but parts of which the grammar did not understand."""
    size: int = 0

    def text(self, file: File) -> str:
        if file.name in self.read:
            return self.read[file.name]
        is_over = file.size > LARGEST_FILE or self.size + file.size > MOST_BYTES or len(self.read) >= MOST_FILES
        data = None
        if file.path and not is_over:
            with suppress(OSError):
                data = Path(file.path).read_bytes()
        if data is None:
            self.unread.add(file.name)
            return ""
        self.size += file.size
        self.read[file.name] = decode(data, "text/plain; charset=utf-8").replace("\r\n", "\n")
        return self.read[file.name]


def package_part(name: str) -> str:
    return "/".join(name.split("/")[: 2 if name.startswith("@") else 1])


def types_of(name: str) -> str:
    return f"@types/{name.removeprefix('@').replace('/', '__')}"


def standing_of(licence: str, has_public_repository: bool) -> Standing:
    return Standing.OPEN if has_public_repository and _OPEN_LICENCE.search(licence) else Standing.UNKNOWN


def list_files(copy: Copy, *, with_scripts: bool = False) -> list[File]:
    """Its prose, and its code in its own language. This runs at every call, so it looks at no other file.

    `with_scripts` adds those of a Node package that has declarations.
    """
    listed = (_files_under(root, _code_endings(copy, root, with_scripts=with_scripts)) for root in copy.roots)
    files = {file.name: file for each in listed for file in each}
    return sorted(files.values())


def compiled_modules(files: list[File]) -> list[str]:
    """The Python modules of which there is neither source nor stub, the public ones first."""
    readable = (each.name for each in files if each.name.endswith((".py", ".pyi")))
    described = {name.replace("-stubs/", "/").partition(".")[0] for name in readable}
    paths = (found[1] for each in files if (found := _EXTENSION.fullmatch(each.name)))
    modules = [path.replace("/", ".") for path in dict.fromkeys(paths) if path not in described]
    return sorted(modules, key=is_private_module)


def is_private_module(module: str) -> bool:
    return "._" in f".{module}"


def _code_endings(copy: Copy, root: Root, *, with_scripts: bool) -> tuple[str, ...]:
    if root.is_prose_only:
        return ()
    if copy.package.ecosystem == "python":
        return (".py", ".pyi", *COMPILED)
    is_declared = not root.entry or root.entry.endswith(DECLARATIONS)
    return DECLARATIONS if is_declared and not with_scripts else _SCRIPTS


def _files_under(root: Root, endings: tuple[str, ...]) -> Iterator[File]:
    """A link to a folder is never followed, and one to a file only within the root."""
    waiting = [(root.name, str(root.path), root.path.is_dir() and not root.path.is_symlink())]
    while waiting:
        name, path, is_folder = waiting.pop()
        with suppress(OSError, RuntimeError):
            if is_folder:
                with os.scandir(path) as inside:
                    entries = (each for each in inside if _is_looked_at(each.name))
                    waiting += [
                        (f"{name}/{each.name}", each.path, each.is_dir(follow_symlinks=False)) for each in entries
                    ]
            elif (name.endswith(endings) and not _PYTHON_TEST.search(name)) or is_prose(name):
                status = os.lstat(path)
                if stat.S_ISLNK(status.st_mode) and Path(path).resolve().is_relative_to(root.path):
                    status = Path(path).stat()
                if stat.S_ISREG(status.st_mode):
                    # Installers set a file's modification time, but nothing can set back its time of change.
                    yield File(name, path, status.st_size, max(status.st_ctime_ns, status.st_mtime_ns))
                elif stat.S_ISLNK(status.st_mode):
                    yield File(name, "", 0, 0)


def _is_looked_at(name: str) -> bool:
    return name not in _PASSED_OVER and name.isprintable() and not name.startswith(".")


def is_prose(name: str) -> bool:
    own = name.rpartition("/")[2].lower()
    is_manual = own.endswith(_PROSE_ENDINGS) or own.removesuffix(".txt") in _PROSE_NAMES
    if is_manual or (own.endswith(".txt") and ("/docs/" in name or "/doc/" in name)):
        return not _NO_MANUAL.search(name, name.find("/"))
    return name.endswith(_METADATA)
