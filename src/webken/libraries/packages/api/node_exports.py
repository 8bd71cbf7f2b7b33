"""The names that a Node package's users import, where `export { a as b } from` changes them on the way out."""

import re
from posixpath import dirname, join, normpath

_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_PASSED_ON = re.compile(r"""^export\s+(?:type\s+)?(?:\*|\{([^{}]*)\})\s*from\s*["'](\.[^"'\n]*)""", re.MULTILINE)
_SPECIFIER = re.compile(r"(?:^|,)\s*(?:type\s+)?([\w$]+)(?:\s+as\s+([\w$]+))?")
_FROM = re.compile(
    r"""^[ \t]*(import|export)\s+(?:type\s+)?([\w$*, ]{0,200}(?:\{[^{}]*\})?)\s*from\s*["']([@\w.][^"'\n]*)""",
    re.MULTILINE,
)
_EXPORTED = re.compile(r"\bexport\s+(?:(?:type\s+)?\{([^{}]*)\}(?!\s*from)|import [\w$]+ = ([\w$]+))")
_COMMENT = re.compile(r"//.*|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/")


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
