"""Which of a Node package's files say what its API is. A package often ships the same API in several builds."""

import re
from collections.abc import Iterator
from posixpath import commonpath, dirname

from webken.libraries.packages.api.symbols import Symbol
from webken.libraries.packages.api.typescript import typescript_symbols
from webken.libraries.packages.files import Copy, File, Reader, Root

_DECLARATIONS = re.compile(r"\.d\.[cm]?ts$")
_NO_API = re.compile(r"[.-](?:min|test|spec|production|config)\.|/(?:test|examples?|benchmarks?|scripts|docs|bin)/")
_FOR_OLD_COMPILERS = re.compile(r"/ts\d+\.\d+/")
_LONGEST_MEAN_LINE = 300


def node_symbols(copy: Copy, files: list[File], reader: Reader, word: str = "") -> list[Symbol]:
    """With a `word`, only the files that have it are parsed."""
    default_name = re.sub(r"\W+(\w)", lambda found: found[1].upper(), copy.package.name.rpartition("/")[2])
    symbols: dict[tuple[str, str], Symbol] = {}
    known_texts: set[int] = set()
    for file in _telling(copy, files):
        text = reader.text(file)
        is_minified = len(text) > _LONGEST_MEAN_LINE * (text.count("\n") + 1) and not _DECLARATIONS.search(file.name)
        if word not in text or hash(text) in known_texts or is_minified:
            continue
        known_texts.add(hash(text))
        stem = file.name.rpartition("/")[2].partition(".")[0]
        is_entry = any(root.entry == file.name for root in copy.roots)
        for symbol in typescript_symbols(text.encode(), file.name, default_name if is_entry else stem):
            symbols.setdefault((symbol.names[0], symbol.doc or " ".join(symbol.signature.split())), symbol)
    documented = {name for (name, _), symbol in symbols.items() if symbol.doc}
    return [each for each in symbols.values() if each.doc or each.language == "ts" or each.names[0] not in documented]


def _telling(copy: Copy, files: list[File]) -> Iterator[File]:
    """Of each root its declarations or, if it has none, its sources. Those nearest to its entry come first."""
    chosen = [_of_root(root, files) for root in copy.roots]
    for own in sorted(chosen, key=lambda own: not (own and _DECLARATIONS.search(own[0].name))):
        yield from own


def _of_root(root: Root, files: list[File]) -> list[File]:
    own = [file for file in files if f"{file.name}/".startswith(f"{root.name}/") and not file.is_prose]
    own = [file for file in own if not _FOR_OLD_COMPILERS.search(file.name) or file.name == root.entry]
    declarations = [file for file in own if _DECLARATIONS.search(file.name)]
    sources = [file for file in own if file.name == root.entry or not _NO_API.search(file.name, len(root.name))]
    has_own_types = not root.entry or bool(_DECLARATIONS.search(root.entry))
    chosen = declarations if declarations and has_own_types else list(dict.fromkeys([*declarations, *sources]))
    home = dirname(root.entry or root.name)
    chosen.sort(key=lambda file: (-len(commonpath([file.name, home])), file.name != root.entry))
    # `index.d.ts` and `index.d.cts` say the same.
    by_stem: dict[str, File] = {}
    for file in chosen:
        by_stem.setdefault(re.sub(r"(?:\.d)?\.[cm]?[jt]sx?$", "", file.name), file)
    return list(by_stem.values())
