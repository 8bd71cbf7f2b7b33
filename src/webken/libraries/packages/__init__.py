"""Finding a package that the project uses, from the project's files. None of the package's code runs."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

from webken.libraries.entries import Ecosystem, Package
from webken.libraries.packages import locks, node, python, python_standard
from webken.libraries.packages.files import Copy
from webken.libraries.packages.project_files import VERSION

T = TypeVar("T")
_NAME = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]{0,200}(?:/\w[\w.-]*)*", re.ASCII)
_Finders = tuple[tuple[Ecosystem, Callable[[Path, str], T | None]], ...]
_INSTALLED: _Finders[Copy] = (("python", python.installed), ("node", node.installed))
_LOCKED: _Finders[Package] = (("python", locks.python_locked), ("node", locks.node_locked))
_UNDER_OTHER_NAMES: _Finders[Copy] = (
    ("python", python.imported_as),
    ("python", python_standard.standard_module),
    ("node", node.elsewhere),
    ("node", node.built_in),
)


class InProject(NamedTuple):
    package: Package | None = None
    copy: Copy | None = None
    """None for one that is only locked."""


def find_package(cwd: Path, name: str, ecosystem: Ecosystem | None = None) -> InProject:
    """An active Python environment serves last. In a Node project a bare name is npm's, so it must be asked for."""
    if not is_package_name(name):
        return InProject()
    used = _in_folders(list(project_folders(cwd)), name, ecosystem)
    if used.package or ecosystem == "node" or (not ecosystem and project_ecosystems(cwd) == ["node"]):
        return used
    return _in_folders(python.active_environments(), name, "python")


def _in_folders(folders: list[Path], name: str, ecosystem: Ecosystem | None) -> InProject:
    """What is installed comes before what is locked, and a package's name before one that it is imported by."""

    def found(finders: _Finders[T]) -> Iterator[T]:
        wanted = [find for own, find in finders if ecosystem in (own, None)]
        return filter(None, (find(folder, name) for folder in folders for find in wanted))

    for copy in chain(found(_INSTALLED), found(_UNDER_OTHER_NAMES)):
        if VERSION.fullmatch(copy.package.version):
            return InProject(copy.package, copy)
    return InProject(next((package for package in found(_LOCKED) if VERSION.fullmatch(package.version)), None))


def python_owner(cwd: Path, module: str) -> Copy | None:
    """In a namespace, such as `google`, it takes more than the first part to name a package."""
    parts = module.split(".")
    for count in range(1, len(parts) + 1):
        other = find_package(cwd, ".".join(parts[:count]), "python").copy
        if other and any(f"{module}.".startswith(f"{top}.") for top in other.modules):
            return other
    return None


def is_package_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def project_ecosystems(cwd: Path) -> list[Ecosystem]:
    """Those of the nearest folder that has any."""
    for folder in project_folders(cwd):
        found: dict[Ecosystem, bool] = {
            "python": python.is_project(folder),
            "node": (folder / "package.json").is_file(),
        }
        if any(found.values()):
            return [ecosystem for ecosystem, is_used in found.items() if is_used]
    return []


def project_folders(cwd: Path) -> Iterator[Path]:
    """Up to the root of the repository or, outside one, of the workspace."""
    folders = [cwd, *cwd.parents]
    root = next((folder for folder in folders if (folder / ".git").exists()), None)
    root = root or next((folder for folder in folders if _has_packages(folder)), cwd)
    return (folder for folder in folders if folder.is_relative_to(root))


def _has_packages(folder: Path) -> bool:
    return any((folder / name).exists() for name in (*locks.NODE_LOCKS, "pnpm-workspace.yaml", ".venv", "uv.lock"))
