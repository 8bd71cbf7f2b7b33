"""Node packages: `node_modules` and lock files."""

import re
from pathlib import Path

from msgspec import Struct

from webken.libraries.entries import Package
from webken.libraries.packages.project_files import first_site, read_as, read_text


class _Repository(Struct):
    url: str | None = None


class _Manifest(Struct):
    version: str = ""
    homepage: str | None = None
    repository: _Repository | str | None = None


class _Project(Struct, rename="camel"):
    dependencies: dict[str, str] = {}
    dev_dependencies: dict[str, str] = {}


class _Lock(Struct):
    packages: dict[str, _Manifest] = {}
    dependencies: dict[str, _Manifest] = {}


def installed(folder: Path, name: str) -> Package | None:
    place = folder / "node_modules" / name
    if not (manifest := read_as(place / "package.json", _Manifest)):
        return None
    repository = manifest.repository
    return Package(
        name=name,
        version=manifest.version,
        ecosystem="node",
        found_in=str(place),
        docs_url=first_site(manifest.homepage),
        repository=repository.url if isinstance(repository, _Repository) else repository,
    )


def locked(folder: Path, name: str) -> Package | None:
    lock = read_as(folder / "package-lock.json", _Lock) or _Lock()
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
