"""Node packages: where one is installed, and which other packages hold its declarations."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from webken.libraries.entries import Package
from webken.libraries.packages.api.node_exports import packages_passed_on
from webken.libraries.packages.files import Copy, Root, Standing, package_part, standing_of, types_of
from webken.libraries.packages.project_files import VERSION, first_site, is_repository, read_as, read_text

_NAME = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_WORKSPACE = re.compile(r"""^\s*-\s*["']?([\w*./-]+)""", re.MULTILINE)
_SHORT_REPOSITORY = re.compile(r"(?:github:)?([\w-]+/[\w.-]+)")
_MOST_COMPANIONS = 8


class _Manifest(Struct, rename="camel"):
    """Old packages put anything anywhere, and one odd field must not hide the rest."""

    name: Any = ""
    version: Any = ""
    description: Any = ""
    homepage: Any = ""
    repository: Any = ""
    license: Any = ""
    private: Any = False
    publish_config: Any = None
    types: Any = ""
    typings: Any = ""
    main: Any = ""
    exports: Any = None
    workspaces: Any = None
    dependencies: Any = None
    dev_dependencies: Any = None


def installed(folder: Path, name: str) -> Copy | None:
    """`name` may go on to a path within the package."""
    name = package_part(name)
    return _copy_at(folder / "node_modules" / name, name, folder)


def elsewhere(folder: Path, name: str) -> Copy | None:
    """Under an alias, in a workspace or one of its members, in pnpm's store, or as its `@types` alone."""
    name, modules = package_part(name), folder / "node_modules"
    manifest = _manifest(folder)
    asked = _mapping(manifest.dev_dependencies) | _mapping(manifest.dependencies)
    aliases = [key for key, value in asked.items() if str(value).startswith(f"npm:{name}@") and _NAME.fullmatch(key)]
    members = _members(folder, manifest)
    places = [
        *(modules / alias for alias in aliases),
        *(member for member in members if _manifest(member).name == name),
        *(member / "node_modules" / name for member in members),
        modules / ".pnpm" / "node_modules" / name,
        *sorted(modules.glob(f".pnpm/{name.replace('/', '+')}@*/node_modules/{name}"), reverse=True),
    ]
    found = next(filter(None, (_copy_at(place, name, folder) for place in places)), None)
    return found or installed(folder, types_of(name))


def built_in(folder: Path, name: str) -> Copy | None:
    """One of Node's own modules, as the project's `@types/node` declares it."""
    name, copy = package_part(name), installed(folder, "@types/node")
    if not (copy and (copy.roots[0].path / f"{name}.d.ts").is_file()):
        return None
    types = copy.roots[0]
    # Such as `buffer.buffer.d.ts`, which has `Buffer.from`.
    parts = sorted(each.name for each in types.path.glob(f"{name}.*.d.ts"))
    roots = tuple(Root(f"{types.name}/{each}", types.path / each) for each in (f"{name}.d.ts", *parts, name))
    return copy._replace(roots=roots, companions=(), is_standard=True)


def imported_by(copy: Copy, module: str) -> Copy | None:
    """As Node would find it from the package's own folder, which may be another version than the project's."""
    folders = list(dict.fromkeys(each for root in copy.roots for each in (root.path, *root.path.parents)))
    name = module.removeprefix("node:")
    finders = (built_in, installed) if name == module else (built_in,)
    return next(filter(None, (find(folder, name) for find in finders for folder in folders)), None)


def _copy_at(place: Path, name: str, project: Path) -> Copy | None:
    manifest = _manifest(place)
    if not (manifest.name or manifest.version):
        return None
    real = place.resolve()
    # A link out of the project is followed only to the package that it claims to be.
    if not real.is_relative_to(project.resolve()) and manifest.name != name and place.is_symlink():
        return None
    repository = _repository(manifest)
    package = Package(
        name=manifest.name if _NAME.fullmatch(_text(manifest.name)) else name,
        version=_text(manifest.version) or "unversioned",
        ecosystem="node",
        found_in=str(place),
        docs_url=first_site(_text(manifest.homepage)),
        repository=repository,
        summary=_text(manifest.description),
    )
    publishing = _mapping(manifest.publish_config)
    if manifest.private is True or "node_modules" not in real.parts or publishing.get("access") == "restricted":
        standing = Standing.OWN
    else:
        is_public = bool(repository and is_repository(repository) and "registry" not in publishing)
        standing = standing_of(str(manifest.license), is_public)
    # Its files are cited as they lie, which under an alias or in a workspace is not by its name.
    own = f"{place.parent.name}/{place.name}" if place.parent.name.startswith("@") else place.name
    roots = [_root(own, real, manifest), *_companions(name, place, project)]
    versions = ((root.name, _text(_manifest(root.path).version)) for root in roots[1:])
    companions = tuple(f"{own} {version}" if VERSION.fullmatch(version) else own for own, version in versions)
    return Copy(package, standing, tuple(roots), companions=companions)


def companions_wanted(name: str, folder: Path) -> dict[str, str]:
    """Its `@types` if it has no declarations, or the packages whose declarations it passes on, each with a version."""
    manifest = _manifest(folder)
    dependencies = {key: _text(value) for key, value in _mapping(manifest.dependencies).items() if _NAME.fullmatch(key)}
    if name.startswith("@types/"):
        return {key: version for key, version in dependencies.items() if key.startswith(f"{name}-")}
    entry = _entry(folder, manifest)
    if not entry.endswith("ts"):
        return {types_of(name): _text(manifest.version)}
    passed_on = {package_part(each) for each in packages_passed_on(read_text(folder / entry))}
    return {key: version for key, version in dependencies.items() if key in passed_on}


def _companions(name: str, place: Path, project: Path) -> Iterator[Root]:
    found = {name: place}
    waiting = [name]
    for owner in waiting:
        near = found[owner]
        for wanted in companions_wanted(owner, near):
            above = (near.resolve(), *near.resolve().parents, *near.parents, project)
            places = (each / "node_modules" / wanted for each in above)
            other = next((each for each in places if _manifest(each).name == wanted), None)
            if other and wanted not in found and len(found) <= _MOST_COMPANIONS:
                found[wanted] = other
                waiting.append(wanted)
                yield _root(wanted, other.resolve(), _manifest(other))


def _root(name: str, folder: Path, manifest: _Manifest) -> Root:
    return Root(name, folder, entry=f"{name}/{_entry(folder, manifest)}")


def _entry(folder: Path, manifest: _Manifest) -> str:
    """Its main declarations or, failing those, its main script."""
    exports = _mapping(manifest.exports).get(".", manifest.exports)
    stated = [*_targets(exports, 0), _text(manifest.types), _text(manifest.typings), _text(manifest.main), "index.js"]
    paths = [each.removeprefix("./") for each in stated if each and ".." not in each and not Path(each).is_absolute()]
    declared = [each for each in paths if each.endswith("ts")]
    beside = [re.sub(r"(?:\.([cm]?)js)?$", r".d.\1ts", each, count=1) for each in paths]
    return next((each for each in (*declared, *beside, *paths) if (folder / each).is_file()), "index.js")


def _targets(exports: object, depth: int) -> Iterator[str]:
    if isinstance(exports, str):
        yield exports
    elif depth < 4:
        for condition in ("types", "import", "node", "default", "require"):
            yield from _targets(_mapping(exports).get(condition), depth + 1)


def _members(folder: Path, manifest: _Manifest) -> list[Path]:
    listed = _mapping(manifest.workspaces).get("packages", manifest.workspaces)
    patterns = [
        *(listed if isinstance(listed, list) else ()),
        *_WORKSPACE.findall(read_text(folder / "pnpm-workspace.yaml")),
    ]
    plain = (re.sub(r"\*+", "*", _text(each)).removeprefix("./").rstrip("/") for each in patterns)
    inside = (each for each in plain if re.fullmatch(r"[\w*][\w*./-]*", each) and ".." not in each)
    return sorted({member for pattern in inside for member in folder.glob(pattern)})


def _repository(manifest: _Manifest) -> str | None:
    address = _text(_mapping(manifest.repository).get("url", manifest.repository))
    if short := _SHORT_REPOSITORY.fullmatch(address):
        return f"https://github.com/{short[1]}"
    address = re.sub(r"^git@([^:/]+):", r"https://\1/", address.removeprefix("git+"))
    return re.sub(r"^(?:git|ssh|https?)://(?:[^/@]*@)?", "https://", address).removesuffix(".git") or None


def _manifest(folder: Path) -> _Manifest:
    return read_as(folder / "package.json", _Manifest) or _Manifest()


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
