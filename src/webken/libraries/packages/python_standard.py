"""The standard library of the project's Python, found from the environment's files. That Python is never started."""

import re
import sys
from pathlib import Path

from webken.libraries.entries import Package
from webken.libraries.packages.files import Copy, Root, Standing
from webken.libraries.packages.project_files import read_text
from webken.libraries.packages.python import environments

# `os.path` is another module's.
_HELPERS = {"os": ("posixpath.py", "ntpath.py", "genericpath.py")}


def standard_module(folder: Path, name: str) -> Copy | None:
    top = name.partition(".")[0]
    if not top.isidentifier() or top == "test":
        return None
    for environment in environments(folder):
        if not (library := _library_of(environment)):
            continue
        version = _version_of(environment, library)
        own = [each for each in (top, f"{top}.py") if (library / each).exists()]
        if not (own or top in sys.stdlib_module_names):
            continue
        helpers = [*sorted(each.name for each in library.glob("_*.py")), *_HELPERS.get(top, ())]
        package = Package(
            name=top,
            version=version,
            ecosystem="python",
            found_in=str(library),
            docs_url=f"https://docs.python.org/{'.'.join(version.split('.')[:2])}/",
            repository="https://github.com/python/cpython",
        )
        roots = tuple(Root(each, library / each) for each in (*own, *helpers))
        return Copy(package, Standing.OPEN, roots, (top,), is_standard=True)
    return None


def is_our_python(version: str) -> bool:
    return version.split(".")[:2] == [str(sys.version_info.major), str(sys.version_info.minor)]


def _settings(environment: Path) -> dict[str, str]:
    pairs = (line.partition("=") for line in read_text(environment / "pyvenv.cfg").splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def _library_of(environment: Path) -> Path | None:
    """A conda environment has a Python of its own; a virtual one names the folder of its base's program."""
    home = Path(_settings(environment).get("home") or environment)
    names = [each.name for each in environment.glob("lib/python3*") if not each.is_symlink()]
    prefixes = [home.parent, home, (environment / "bin" / "python").resolve().parent.parent]
    places = [f"{lib}/{name}" for name in names for lib in ("lib", "lib64")] + ["Lib"]
    return next(
        (path for prefix in prefixes for place in places if ((path := prefix / place) / "os.py").is_file()), None
    )


def _version_of(environment: Path, library: Path) -> str:
    settings = _settings(environment)
    stated = re.search(r"\d+\.\d+(?:\.\d+)?", settings.get("version") or settings.get("version_info") or library.name)
    return stated[0] if stated else "3"
