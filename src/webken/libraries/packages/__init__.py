"""Which version of a package the project uses, read from its files. None of the package's code runs."""

import re
from collections.abc import Iterator
from pathlib import Path

from webken.libraries.entries import Package
from webken.libraries.packages import node, python

VERSION = re.compile(r"[\w.+!-]{1,64}", re.ASCII)
_NAME = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]{0,200}", re.ASCII)
_FINDERS = (python.installed, node.installed, python.locked, node.locked)


def find_package(cwd: Path, name: str) -> Package | None:
    """What is installed comes before what is locked, and a nearer folder before a farther one."""
    if not _NAME.fullmatch(name):
        return None
    found = (finder(folder, name) for folder in _project_folders(cwd) for finder in _FINDERS)
    return next((package for package in found if package and VERSION.fullmatch(package.version)), None)


def _project_folders(cwd: Path) -> Iterator[Path]:
    """Up to the repository's root, where a workspace keeps its packages."""
    root = next((folder for folder in (cwd, *cwd.parents) if (folder / ".git").exists()), cwd)
    return (folder for folder in (cwd, *cwd.parents) if folder.is_relative_to(root))
