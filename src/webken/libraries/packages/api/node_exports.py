"""The names that a Node package's users import: which its entry exports, and which change on the way out."""

import re
from collections.abc import Collection
from posixpath import dirname, join, normpath
from typing import NamedTuple

from webken.libraries.packages.files import package_part, types_of

_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_PASSED_ON = re.compile(r"""^export\s+(?:type\s+)?(?:\*|\{([^{}]*)\})\s*from\s*["'](\.[^"'\n]*)""", re.MULTILINE)
_SPECIFIER = re.compile(r"(?:^|,)\s*(?:type\s+)?([\w$]+)(?:\s+as\s+([\w$]+))?")
_FROM = re.compile(
    r"""^[ \t]*(import|export)\s+(?:type\s+)?([\w$*, ]{0,200}(?:\{[^{}]*\})?)\s*from\s*["']([@\w.][^"'\n]*)""",
    re.MULTILINE,
)
_EXPORTED = re.compile(r"\bexport\s+(?:(?:type\s+)?\{([^{}]*)\}(?!\s*from)|import [\w$]+ = ([\w$]+))")
_COMMENT = re.compile(r"//.*|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/")
_LISTED = re.compile(r"\bexport\s*(?:type\s*)?\{([^{}]*)\}|\bexport default ([\w$]+)\s*;?$", re.MULTILINE)
_STAR = re.compile(r"""(?:\bexport\s*(?:type\s*)?\*|\*\s*as ([\w$]+))\s*from\s*["']([^"'\n]+)""")
_NAMESPACE = re.compile(r"\bexport\s*(?:type\s*)?\*\s*as ([\w$]+)")
_ASSIGNED = re.compile(r"^export\s*=", re.MULTILINE)
_MODULE = re.compile(r"^export\b", re.MULTILINE)


class Offered(NamedTuple):
    """By a package's entry. It errs towards too much, as a name in any list on the way counts."""

    files: set[str]
    """Those of which it passes on every export."""
    names: set[str]
    """Those that it picks from other files, under each name that they have on the way."""


def stem_of(file: str) -> str:
    return _ENDING.sub("", file)


def stem_from(file: str, path: str) -> str:
    """Of what a file imports by a relative path."""
    return stem_of(normpath(join(dirname(file), path)))


def packages_passed_on(text: str) -> list[str]:
    return [each for each in modules_passed_on(text) if not each.startswith(".")]


def modules_passed_on(text: str) -> list[str]:
    """Those whose names a file exports: at once, or after importing them."""
    lists = (_COMMENT.sub("", listed) or alias for listed, alias in _EXPORTED.findall(text))
    exported = {name for listed in lists for name, _ in _SPECIFIER.findall(listed)}
    modules = []
    for keyword, clause, module in _FROM.findall(text):
        specifiers = _SPECIFIER.findall(clause.replace("{", ",").replace("* as", ""))
        if keyword == "export" or any((alias or name) in exported for name, alias in specifiers):
            modules.append(module)
    return modules


def offered_by_entry(entry: str, texts: dict[str, str], entries: dict[str, str]) -> Offered | None:
    """`entries` are those of the packages that were read. None when lists and stars do not tell the exports."""
    offered = Offered({entry}, set())
    lists = {file: _listed(text) for file, text in texts.items()}
    stars = {(file, name, path) for file, text in texts.items() for name, path in _STAR.findall(text)}
    size = 0
    while size != (size := len(offered.files) + len(offered.names)):
        for file, pairs in lists.items():
            offered.names.update(*(pair for pair in pairs if file in offered.files or pair[1] in offered.names))
        for file, namespace, path in list(stars):
            if namespace in offered.names or (file in offered.files and not namespace):
                stars.remove((file, namespace, path))
                found = _files_meant(file, path, texts, entries)
                if not found and path.startswith((".", "#")):
                    return None
                offered.files.update(found)
    is_known = _MODULE.search(texts[entry]) and not any(_ASSIGNED.search(texts[file]) for file in offered.files)
    return offered if is_known else None


def _files_meant(importer: str, path: str, files: Collection[str], entries: dict[str, str]) -> list[str]:
    if path.startswith("."):
        stem = stem_from(importer, path)
        return [each for each in files if each.startswith(stem) and stem_of(each) in (stem, f"{stem}/index")]
    if entries.get(path) in files:
        return [entries[path]]
    # Where an inner path leads is not worked out, so it stands for all of its package.
    folders = (f"{package_part(path)}/", f"{types_of(package_part(path))}/")
    return [each for each in files if each.startswith(folders)]


def _listed(text: str) -> list[tuple[str, str]]:
    """The inner and the outer name of what a file exports apart from its declaration."""
    pairs = [(name, name) for name in _NAMESPACE.findall(text)]
    for listed, default in _LISTED.findall(text):
        pairs += [(name, alias or name) for name, alias in _SPECIFIER.findall(_COMMENT.sub("", listed))]
        pairs += [(default, "default")] if default else []
    return pairs


def renamed_exports(texts: dict[str, str]) -> dict[str, dict[str, str]]:
    """By file, the outer name of each export that has another. The first of `texts` is the package's entry."""
    files = {stem_of(file): file for file in texts}
    outer_names: dict[str, dict[str, str]] = {file: {} for file in list(texts)[:1]}
    waiting = list(outer_names)
    for file in waiting:
        own = outer_names[file]
        for listed, path in _PASSED_ON.findall(texts[file]):
            stem = stem_from(file, path)
            if not (origin := files.get(stem) or files.get(f"{stem}/index")):
                continue
            if origin not in outer_names:
                waiting.append(origin)
            theirs = outer_names.setdefault(origin, {})
            specifiers = _SPECIFIER.findall(_COMMENT.sub("", listed))
            # `export *` passes on every name but the default.
            for name, alias in specifiers if listed else [(name, name) for name in own if name != "default"]:
                outer = own.get(alias or name, alias or name)
                if name not in theirs or outer == name:
                    theirs[name] = outer
    return {
        file: {name: outer for name, outer in names.items() if outer not in (name, "default")}
        for file, names in outer_names.items()
    }
