"""Which of a Node package's files say what its API is. A package often ships several builds, and older APIs too."""

import re
from posixpath import commonpath, dirname
from typing import NamedTuple

from webken.libraries.packages.api.node_exports import (
    Offered,
    modules_passed_on,
    offered_by_entry,
    renamed_exports,
    stem_from,
    stem_of,
)
from webken.libraries.packages.api.symbols import Exporter, Symbol
from webken.libraries.packages.api.typescript import typescript_symbols
from webken.libraries.packages.files import DECLARATIONS, Copy, File, Reader, Root, types_of
from webken.libraries.packages.imported import imported_in
from webken.libraries.packages.index import lineage

_NO_API = re.compile(r"[.-](?:min|test|spec|production|config)\.|/(?:test|examples?|benchmarks?|scripts|docs|bin)/")
_FOR_ITS_AUTHORS = re.compile(r"/(?:test|examples?|benchmarks?)/|\.(?:test|spec)\.")
_FOR_OLD_COMPILERS = re.compile(r"/ts\d+\.\d+/")
_RELATIVE = re.compile(r"""(?:from|import|require|path=)[ (]*["']((?:\.|(?<=path=["']))[^"'\n]*)""")
_STAR = re.compile(r"""export \* (?:as (\w+) )?from ["']([^"'\n]*)""")
_LONGEST_MEAN_LINE = 300


class _Module(NamedTuple):
    file: File
    namespace: str = ""
    """From `export * as namespace`."""
    is_aside: bool = False
    renamed: tuple[tuple[str, str], ...] = ()
    """Each name that it exports and users get under another, with that other."""
    is_twin: bool = False
    """It is the entry for the other of `import` and `require`, which may put the same things under other names."""


def node_symbols(copy: Copy, files: list[File], reader: Reader, wanted: re.Pattern[str] | None = None) -> list[Symbol]:
    """With `wanted`, only the files that match it are parsed."""
    package_name = re.sub(r"\W+(\w)", lambda found: found[1].upper(), copy.package.name.rpartition("/")[2])
    entries = {root.entry for root in copy.roots}
    modules = [module for root in copy.roots for module in _modules(root, files, reader)]
    is_declared = any(module.file.name.endswith(DECLARATIONS) for module in modules)
    offered = _offered(copy, modules, reader)
    symbols: dict[tuple[str, str], Symbol] = {}
    known_texts: set[str] = set()
    for file, namespace, is_aside, renamed, is_twin in sorted(modules, key=lambda module: module.is_aside):
        text = reader.text(file)
        is_wanted = not wanted or wanted.search(text) or any(wanted.search(outer) for _, outer in renamed)
        if text in known_texts or not is_wanted or not _tells(file, text, is_declared):
            continue
        known_texts.add(text)
        default_name = package_name if file.name in entries else file.name.rpartition("/")[2].partition(".")[0]
        parsed = typescript_symbols(text.encode(), file.name, default_name, dict(renamed))
        # Scripts are read with TypeScript's grammar too, but are never taken to tell a package's whole API.
        if not parsed.is_whole and file.name.endswith(DECLARATIONS):
            reader.misparsed.add(file.name)
        for symbol in parsed.symbols:
            if symbol.exported_by is Exporter.FILE and _may_be_offered(symbol, offered):
                symbol.exported_by = Exporter.ENTRY
            origin = imported_in(symbol.origin)
            is_renamed = origin and origin.name not in ("", symbol.names[0])
            if origin and copy.has_node_module(origin.module) and not is_renamed:
                continue
            symbol.bases = [_own_if_read(copy, base) for base in symbol.bases]
            if namespace:
                symbol.names = [f"{namespace}.{name}" for name in symbol.names]
            symbol.is_aside, symbol.is_obscure = is_aside, is_twin
            symbols.setdefault((symbol.names[0], symbol.doc or " ".join(symbol.signature.split())), symbol)
    declared = {each.names[0] for each in symbols.values() if each.doc and each.file.endswith(DECLARATIONS)}
    symbols = {key: each for key, each in symbols.items() if each.language == "ts" or key[0] not in declared}
    # The first of each name is the likeliest to be meant. Another is offered only if it explains something.
    first = {symbol.names[0]: symbol for symbol in reversed(symbols.values())}
    exported = {each.names[0] for each in symbols.values() if each.exported_by is Exporter.ENTRY}
    for each in symbols.values():
        # It may be the same thing in another build.
        if each.is_aside and each.exported_by is Exporter.FILE and each.names[0] in exported:
            each.exported_by = Exporter.ENTRY
        is_repeated = not each.doc and first[each.names[0]] is not each
        is_for_authors = bool(_FOR_ITS_AUTHORS.search(each.file, len(copy.package.name)))
        each.is_obscure |= each.is_aside and (is_repeated or is_for_authors)
    return list(symbols.values())


def _offered(copy: Copy, modules: list[_Module], reader: Reader) -> Offered | None:
    entries = {root.name: root.entry for root in copy.roots if root.entry.endswith(DECLARATIONS)}
    entry = entries.get(copy.roots[0].name) or entries.get(types_of(copy.package.name), "")
    # Another package may be imported by an inner path, to which its own entry does not lead.
    own = f"{copy.roots[0].name}/"
    reached = (each.file for each in modules if not (each.is_aside and each.file.name.startswith(own)))
    texts = {file.name: reader.text(file) for file in reached}
    return offered_by_entry(entry, texts, entries) if entry in texts else None


def _may_be_offered(symbol: Symbol, offered: Offered | None) -> bool:
    if not offered or symbol.file in offered.files:
        return True
    # An importer gives a default export any name that it likes.
    is_default = "default" in offered.names and symbol.signature.startswith("export default")
    return is_default or not offered.names.isdisjoint(symbol.names)


def one_node_symbol(copy: Copy, files: list[File], reader: Reader, dotted: str) -> list[Symbol]:
    """The symbols that end like it. Those that its owner inherits get its name too."""
    owner, _, last = dotted.rpartition(".")
    owner = owner.rpartition(".")[2]
    wanted = re.escape(last)
    if owner:
        wanted += rf"|(?:var|const|class|interface|type) {re.escape(owner)}\b"
    symbols = node_symbols(copy, files, reader, re.compile(wanted))
    bases: dict[str, list[str]] = {}
    for symbol in symbols:
        bases.setdefault(symbol.names[0].rpartition(".")[2], []).extend(symbol.bases)
    found = [each for each in symbols if any(name.rpartition(".")[2] == last for name in each.names)]
    for ancestor in lineage(owner, lambda name: bases.get(name, [])):
        if own := [each for each in found if f".{each.names[0]}".endswith(f".{ancestor}.{last}")]:
            for symbol in own:
                symbol.names.append(dotted)
            break
    return found


def _own_if_read(copy: Copy, base: str) -> str:
    origin = imported_in(base)
    return origin.name.rpartition(".")[2] if origin and copy.has_node_module(origin.module) else base


def _tells(file: File, text: str, is_declared: bool) -> bool:
    """A minified script does not, and beside declarations a script has only its comments to add."""
    if file.name.endswith(("ts", "tsx")):
        return True
    is_minified = len(text) > _LONGEST_MEAN_LINE * (text.count("\n") + 1)
    return not is_minified and not (is_declared and "* @param" not in text and "* @return" not in text)


def _modules(root: Root, files: list[File], reader: Reader) -> list[_Module]:
    """Its declarations or, if it has none, its sources. What the entry leads to comes first, and the rest is aside."""
    own = [file for file in files if f"{file.name}/".startswith(f"{root.name}/") and not file.is_prose]
    own = [
        file for file in own if not _FOR_OLD_COMPILERS.search(file.name) or dirname(file.name) == dirname(root.entry)
    ]
    chosen = [file for file in own if file.name.endswith(DECLARATIONS)]
    if root.entry and not root.entry.endswith(DECLARATIONS):
        chosen += [file for file in own if file.name == root.entry or not _NO_API.search(file.name, len(root.name))]
    home, ending = dirname(root.entry or root.name), root.entry.rpartition(".")[2]
    # `index.d.ts` and `index.d.mts` say the same, unless one only wraps the other.
    by_stem: dict[str, File] = {}
    twins: dict[str, File] = {}
    for file in sorted(chosen, key=lambda file: not file.name.endswith(f".{ending}")):
        stem = stem_of(file.name)
        if by_stem.setdefault(stem, file) != file and file.name.endswith(DECLARATIONS):
            twins.setdefault(stem, file)
    entry = by_stem.pop(stem_of(root.entry), None)
    reached = [_Module(entry)] if entry else []
    for module in reached:
        text = reader.text(module.file)
        namespaces = {path: name or module.namespace for name, path in sorted(_STAR.findall(text), reverse=True)}
        passed_on = modules_passed_on(text)
        # A file that is only imported may be the package's inner workings.
        for path in sorted(_RELATIVE.findall(text), key=lambda path: path not in passed_on):
            stem = stem_from(module.file.name, path)
            wrapped = twins.pop(stem, None) if stem == stem_of(module.file.name) else None
            if found := wrapped or by_stem.pop(stem, None) or by_stem.pop(f"{stem}/index", None):
                reached.append(_Module(found, namespaces.get(path, "")))
    renamed = renamed_exports({module.file.name: reader.text(module.file) for module in reached})
    reached = [module._replace(renamed=tuple(renamed.get(module.file.name, {}).items())) for module in reached]
    rest = sorted(by_stem.values(), key=lambda file: -len(commonpath([file.name, home])))
    modules = [*reached, *(_Module(file, is_aside=bool(entry)) for file in rest)]
    # Only `export =` makes the two differ. It gathers every name under one.
    if (twin := twins.get(stem_of(root.entry))) and "\nexport = " in reader.text(twin):
        modules.append(_Module(twin, is_aside=True, is_twin=True))
    return modules
