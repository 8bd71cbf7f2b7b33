"""The versions that a project's lock files name."""

import re
from pathlib import Path

from msgspec import Struct

from webken.libraries.entries import Package
from webken.libraries.packages.project_files import normalised, read_as, read_text

NODE_LOCKS = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock")
_PYTHON_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
_PIN = re.compile(r"^([\w.-]+)(?:\[[^\]\n]*\])? *===? *([\w.+!-]+)(?!\S*\*)", re.MULTILINE)


class _Locked(Struct):
    name: str
    version: str = ""


class _Lock(Struct):
    package: list[_Locked] = []
    packages: list[_Locked] = []


class _Pinned(Struct):
    version: str = ""


class _PipfileLock(Struct):
    default: dict[str, _Pinned] = {}
    develop: dict[str, _Pinned] = {}


class _Project(Struct, rename="camel"):
    dependencies: dict[str, str] = {}
    dev_dependencies: dict[str, str] = {}


class _NpmLock(Struct):
    packages: dict[str, _Pinned] = {}
    dependencies: dict[str, _Pinned] = {}


def python_locked(folder: Path, name: str) -> Package | None:
    for path in (*map(folder.joinpath, (*_PYTHON_LOCKS, "Pipfile.lock")), *sorted(folder.glob("requirements*.txt"))):
        for other, version in _pins(path):
            if version and normalised(other) == normalised(name):
                return Package(name=name, version=version, ecosystem="python", found_in=str(path))
    return None


def _pins(path: Path) -> list[tuple[str, str]]:
    if path.name in _PYTHON_LOCKS:
        lock = read_as(path, _Lock, toml=True) or _Lock()
        return [(each.name, each.version) for each in (*lock.package, *lock.packages)]
    if path.name == "Pipfile.lock":
        pipfile = read_as(path, _PipfileLock) or _PipfileLock()
        return [(name, each.version.lstrip("=")) for name, each in (pipfile.develop | pipfile.default).items()]
    return _PIN.findall(read_text(path))


def node_locked(folder: Path, name: str) -> Package | None:
    lock = read_as(folder / "package-lock.json", _NpmLock) or _NpmLock()
    if entry := lock.packages.get(f"node_modules/{name}") or lock.dependencies.get(name):
        return Package(name=name, version=entry.version, ecosystem="node", found_in=str(folder / "package-lock.json"))
    project = read_as(folder / "package.json", _Project) or _Project()
    wanted, asked = re.escape(name), (project.dev_dependencies | project.dependencies).get(name)
    own_range = rf'(?=.*@(?:npm:)?{re.escape(asked)}[",:])' if asked else ""
    # Where the file tells them apart, these find the project's own dependency and not another package's copy.
    patterns = {
        "pnpm-lock.yaml": rf"^ +'?{wanted}'?:\r?\n +specifier: .*\n +version: (\d[\w.+-]*)",
        "yarn.lock": rf'^{own_range}"?{wanted}@.*:\r?\n +version:? "?(\d[\w.+-]*)',
        "bun.lock": rf'^ +"{wanted}": \["{wanted}@(\d[\w.+-]*)',
    }
    for file, pattern in patterns.items():
        if found := re.search(pattern, read_text(folder / file), re.MULTILINE):
            return Package(name=name, version=found[1], ecosystem="node", found_in=str(folder / file))
    return None
