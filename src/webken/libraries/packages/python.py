"""Python packages: virtual environments and lock files."""

import os
import re
from importlib.metadata import distributions
from pathlib import Path

from msgspec import Struct

from webken.libraries.entries import Package
from webken.libraries.packages.project_files import first_site, is_repository, read_as, read_text

_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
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


def installed(folder: Path, name: str) -> Package | None:
    environments = sorted(marker.parent for marker in folder.glob("*/pyvenv.cfg"))
    if any((folder / marker).exists() for marker in ("pyproject.toml", "requirements.txt", "setup.py", "Pipfile")):
        environments += [Path(path) for key in ("VIRTUAL_ENV", "CONDA_PREFIX") if (path := os.environ.get(key))]
    for environment in environments:
        sites = [*environment.glob("lib/python*/site-packages"), environment / "Lib" / "site-packages"]
        for found in distributions(name=name, path=[str(site) for site in sites]):
            metadata = found.metadata
            pairs = (entry.partition(",") for entry in metadata.get_all("Project-URL") or ())
            urls = {label.strip().lower(): url.strip() for label, _, url in pairs}
            homes = [urls.get("homepage"), *(metadata.get_all("Home-page") or ())]
            return Package(
                name=name,
                version=found.version or "",
                ecosystem="python",
                found_in=str(environment),
                docs_url=first_site(*(url for label, url in urls.items() if label.startswith("doc")), *homes),
                repository=next((url for url in (*homes, *urls.values()) if url and is_repository(url)), None),
            )
    return None


def locked(folder: Path, name: str) -> Package | None:
    for path in (*map(folder.joinpath, (*_LOCKS, "Pipfile.lock")), *sorted(folder.glob("requirements*.txt"))):
        for other, version in _pins(path):
            if version and _normalised(other) == _normalised(name):
                return Package(name=name, version=version, ecosystem="python", found_in=str(path))
    return None


def _pins(path: Path) -> list[tuple[str, str]]:
    if path.name in _LOCKS:
        lock = read_as(path, _Lock, toml=True) or _Lock()
        return [(each.name, each.version) for each in (*lock.package, *lock.packages)]
    if path.name == "Pipfile.lock":
        pipfile = read_as(path, _PipfileLock) or _PipfileLock()
        return [(name, each.version.lstrip("=")) for name, each in (pipfile.develop | pipfile.default).items()]
    return _PIN.findall(read_text(path))


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
