"""Python packages: the environments of a project, and what a distribution has put in one."""

import os
import re
import shutil
from collections.abc import Iterator
from email.message import Message
from email.parser import HeaderParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from webken.libraries.entries import Package
from webken.libraries.packages.files import Copy, Root, Standing, standing_of
from webken.libraries.packages.project_files import first_site, is_repository, normalised, read_as, read_text

_MARKERS = ("pyproject.toml", "requirements.txt", "setup.py", "Pipfile", "environment.yml")
_INFO = (".dist-info", ".egg-info")
_RECORDED_MODULE = re.compile(r"^([\w-]+(?:/\w+)*)(?:\.pyi?|(?:\.[\w-]+)?\.(?:so|pyd)),", re.MULTILINE)
_RECORDED_MANUAL = re.compile(r"^(\w[^,\n]*\.(?:md|rst)),", re.MULTILINE)
_NOT_FOR_USERS = ("test", "tests", "docs", "examples", "setup", "conftest")
_NO_MANUAL = re.compile(r"docker|change|release notes|history|news")


class _Folder(Struct):
    editable: bool = False


class _DirectUrl(Struct):
    url: str = ""
    dir_info: _Folder | None = None


def is_project(folder: Path) -> bool:
    return any((folder / marker).exists() for marker in _MARKERS) or any(folder.glob("*/pyvenv.cfg"))


def active_environments() -> list[Path]:
    return [Path(path) for key in ("VIRTUAL_ENV", "CONDA_PREFIX") if (path := os.environ.get(key))]


def environments(folder: Path) -> list[Path]:
    """Of a project, or an active one by itself. The one that is active comes first if it is the project's own."""
    active = active_environments()
    if folder in active and not is_project(folder):
        return [folder]
    own = sorted(marker.parent for marker in folder.glob("*/pyvenv.cfg"))
    if not is_project(folder):
        return own
    if not own and not active and (program := shutil.which("python3") or shutil.which("python")):
        # As in a container, where packages are installed beside the interpreter.
        return [Path(program).parent.parent]
    return list(dict.fromkeys([*(each for each in active if each in own), *own, *active]))


def installed(folder: Path, name: str) -> Copy | None:
    return next((distribution(info) for site in _sites(folder) if (info := _info_of(site, name))), None)


def imported_as(folder: Path, name: str) -> Copy | None:
    """`yaml` is PyYAML's, and `google.protobuf` is protobuf's. A package's stubs alone serve too."""
    path = name.replace(".", "/")
    for site in _sites(folder):
        # Reading every record is slow, and only an editable install can own a name that is not in the folder.
        is_in_folder = any(site.glob(f"{path.partition('/')[0]}*"))
        infos = list(_infos(site)) if is_in_folder else _editable_infos(site)
        infos.sort(key=lambda info: ("stubs" in info.name or info.name.startswith("types_"), info))
        records = {info: "\n" + read_text(info / "RECORD") for info in infos}
        for endings in (("/__init__.", "."), ("-stubs/",), ("/",)):
            owners = [info for info in infos if any(f"\n{path}{ending}" in records[info] for ending in endings)]
            # A namespace that several packages share is none of them.
            if owners and (len(owners) == 1 or endings != ("/",)):
                return distribution(owners[0])
        if owners := [info for info in infos if name in read_text(info / "top_level.txt").split()]:
            return distribution(owners[0]) if len(owners) == 1 else None
    # An editable install's record lists none of its modules.
    editable = (distribution(info) for site in _sites(folder) for info in _editable_infos(site))
    return next((copy for copy in editable if name in copy.modules), None)


def distribution(info: Path) -> Copy:
    """`info` is its `.dist-info` folder."""
    site = info.parent
    file = info / ("METADATA" if info.suffix == ".dist-info" else "PKG-INFO")
    metadata = HeaderParser().parsestr(read_text(file).partition("\n\n")[0])
    package = _package(metadata, info)
    direct = read_as(info / "direct_url.json", _DirectUrl)
    record = read_text(info / "RECORD")
    roots = [Root(f"{info.name}/{file.name}", file)]
    if source := _editable_source(info):
        code = list(_editable_roots(info, package.name, source))
        roots += [Root(name, source / name, is_prose_only=True) for name in ("docs", "README.md")]
    else:
        names = _recorded_roots(record) or read_text(info / "top_level.txt").split()
        code = [Root(name, site / name) for name in names if ".." not in name and not Path(name).is_absolute()]
        roots += [Root(name, site / name) for name in _RECORDED_MANUAL.findall(record) if ".." not in name]
    modules = [re.sub(r"-stubs|\.pyi?$", "", root.name).replace("/", ".") for root in code]
    stubs = [Root(f"{top}-stubs", site / f"{top}-stubs") for top in {each.partition(".")[0] for each in modules}]
    public = [each for each in dict.fromkeys(modules) if "._" not in f".{each}" and each not in _NOT_FOR_USERS]
    public.sort(key=lambda module: normalised(module) != normalised(package.name))
    inside = [root for root in (*roots, *code, *sorted(stubs)) if _is_reached_without_links(root)]
    return Copy(package, _standing(metadata, package, is_direct=bool(direct)), tuple(inside), tuple(public or modules))


def _editable_infos(site: Path) -> list[Path]:
    return [file.parent for file in sorted(site.glob("*.dist-info/direct_url.json")) if _editable_source(file.parent)]


def _sites(folder: Path) -> Iterator[Path]:
    for environment in environments(folder):
        yield from sorted(environment.glob("lib/py*/*-packages"))
        yield environment / "Lib" / "site-packages"


def _infos(site: Path) -> list[Path]:
    try:
        return [each for each in site.iterdir() if each.name.endswith(_INFO)]
    except OSError:
        return []


def _info_of(site: Path, name: str) -> Path | None:
    wanted = normalised(name)
    return next((info for info in _infos(site) if normalised(info.stem.partition("-")[0]) == wanted), None)


def _package(metadata: Message, info: Path) -> Package:
    pairs = (entry.partition(",") for entry in metadata.get_all("Project-URL") or ())
    urls = {label.strip().lower(): url.strip() for label, _, url in pairs}
    homes = [urls.get("homepage"), *(metadata.get_all("Home-page") or ())]
    sources = [url for label, url in urls.items() if label.startswith(("source", "repo", "code"))]
    manuals = [url for label, url in urls.items() if label.startswith("doc") and not _NO_MANUAL.search(label)]
    return Package(
        name=info.stem.partition("-")[0] if not re.fullmatch(r"[\w.-]+", name := metadata["Name"] or "") else name,
        version=(metadata["Version"] or "").strip(),
        ecosystem="python",
        found_in=str(info.parent),
        docs_url=first_site(*manuals, *homes),
        repository=next((url for url in (*sources, *homes, *urls.values()) if url and is_repository(url)), None),
        summary=metadata["Summary"] or "",
    )


def _standing(metadata: Message, package: Package, *, is_direct: bool) -> Standing:
    classifiers = metadata.get_all("Classifier") or []
    if is_direct or any(each.startswith("Private ::") for each in classifiers):
        return Standing.OWN
    licence = " ".join([metadata["License-Expression"] or "", (metadata["License"] or "")[:100], *classifiers])
    return standing_of(licence, bool(package.repository))


def _recorded_roots(record: str) -> list[str]:
    """Its outermost packages and lone modules. In a namespace, which others may share, those are further down."""
    files = {found[0].removesuffix(","): found[1] for found in _RECORDED_MODULE.finditer(record)}
    packages = {path.removesuffix("/__init__") for path in files.values() if path.endswith("/__init__")}
    roots = []
    for file, path in files.items():
        parts = path.split("/")
        above = ("/".join(parts[:count]) for count in range(1, len(parts)))
        root = next((folder for folder in above if folder in packages), None)
        roots.append(root or (file if file.endswith((".py", ".pyi")) else path))
    return list(dict.fromkeys(roots))


def _editable_source(info: Path) -> Path | None:
    direct = read_as(info / "direct_url.json", _DirectUrl)
    return _path_of(direct.url) if direct and direct.dir_info and direct.dir_info.editable else None


def _editable_roots(info: Path, name: str, project: Path) -> Iterator[Root]:
    """An editable install only points at its source. The hooks that it installs are not run to find out where."""
    names = read_text(info / "top_level.txt").split() or [normalised(name).replace("-", each) for each in "_/"]
    path_files = re.findall(r"^([\w.-]+\.pth),", read_text(info / "RECORD"), re.MULTILINE)
    listed = [Path(line.strip()) for file in path_files for line in read_text(info.parent / file).splitlines()]
    for folder in (*(each for each in listed if each.is_relative_to(project)), project / "src", project):
        candidates = [each for top in names if ".." not in top for each in (top, f"{top}.py")]
        found = [each for each in dict.fromkeys(candidates) if (folder / each).exists()]
        # The deeper ones are in a namespace.
        for pattern in ("*/__init__.py", "*/*/__init__.py", "*/*/*/__init__.py"):
            found = found or sorted(each.parent.relative_to(folder).as_posix() for each in folder.glob(pattern))
        if found:
            yield from (Root(each, folder / each) for each in found)
            return


def _path_of(url: str) -> Path:
    return Path(re.sub(r"^/(?=[A-Za-z]:)", "", unquote(urlsplit(url).path)))


def _is_reached_without_links(root: Root) -> bool:
    return not any(each.is_symlink() for each in root.path.parents[: root.name.count("/")])
