"""A worker's job: a package's files to the rows of its index."""

import re
from bisect import bisect_right

from webken.libraries.packages.api.prose import prose_page
from webken.libraries.packages.api.symbols import Exporter, Page, Symbol, pages_of
from webken.libraries.packages.files import Copy, File, Reader
from webken.libraries.packages.index import Contents, PageRows, SymbolRow
from webken.libraries.packages.python_standard import is_our_python
from webken.store.pieces import rows_of

_ONLY_POINTS = re.compile(r"@see|\{@link[^{}]*\}\.?$")
_STAR = {
    "python": re.compile(r"^[ \t]*from (\w[\w.]*) import \*", re.MULTILINE),
    "node": re.compile(r"""(?:\bexport \* from |(?:\bexports = |\.\.\.|__exportStar\()require\()["']([@\w][^"'\n]*)"""),
}


def read_contents(copy: Copy, files: list[File], only: str = "") -> Contents:
    """With `only`, a dotted name, nothing but the symbols that it may mean."""
    reader = Reader()
    pages = [] if only else _prose(files, reader)
    pages += pages_of(_symbols(copy, files, reader, only))
    passed_on = [] if only else _passed_on(copy, files, reader)
    rows = [_rows(page) for page in pages]
    return Contents(rows, len(reader.read), len(reader.unread), passed_on, sorted(reader.misparsed))


def _passed_on(copy: Copy, files: list[File], reader: Reader) -> list[str]:
    texts = [reader.read.get(file.name, "") for file in files if not file.is_prose]
    origins = dict.fromkeys(each for text in texts for each in _STAR[copy.package.ecosystem].findall(text))
    if copy.package.ecosystem == "python":
        own = {re.sub(r"(?:/__init__)?\.pyi?$", "", file.name).replace("/", ".") for file in files}
        return [each for each in origins if each not in own]
    declared = {each for text in texts for each in re.findall(r"""declare module ["']([^"'\n]+)""", text)}
    return [each for each in origins if not copy.has_node_module(each) and each not in declared]


def _prose(files: list[File], reader: Reader) -> list[Page]:
    pages: dict[str, Page] = {}
    for file in sorted((file for file in files if file.is_prose), key=lambda file: file.is_metadata):
        text, first_line = reader.text(file), 1
        if file.is_metadata:
            headers, _, text = text.partition("\n\n")
            first_line = headers.count("\n") + 3
        if text.strip() and text.strip() not in pages:
            pages[text.strip()] = prose_page(file.name, text, first_line)
    return list(pages.values())


def _symbols(copy: Copy, files: list[File], reader: Reader, only: str) -> list[Symbol]:
    if copy.package.ecosystem == "node":
        from webken.libraries.packages.api.node import node_symbols, one_node_symbol

        return one_node_symbol(copy, files, reader, only) if only else node_symbols(copy, files, reader)
    from webken.libraries.packages.api.python import one_python_symbol, python_symbols
    from webken.libraries.packages.api.python_flags import python_flags
    from webken.libraries.packages.api.python_modules import Modules

    code = [file for file in files if not file.is_prose]
    with_built_ins = copy.is_standard and is_our_python(copy.package.version)
    modules = Modules(code, reader, _python_version(copy), with_built_ins=with_built_ins)
    if only:
        return one_python_symbol(modules, copy.modules, only)
    return python_symbols(modules, copy.modules) + python_flags(code)


def _python_version(copy: Copy) -> tuple[int, ...]:
    """Of the project's Python, where the package's folder tells it."""
    place = f"python{copy.package.version}" if copy.is_standard else copy.package.found_in
    versions = re.findall(r"python(3)\.(\d+)", place)
    return tuple(map(int, versions[-1])) if versions else ()


def _rows(page: Page) -> PageRows:
    symbols = [
        SymbolRow(
            name,
            start,
            place,
            bool(symbol.doc) and not _ONLY_POINTS.match(symbol.doc),
            symbol.is_aside,
            symbol.is_obscure,
            " ".join(symbol.bases),
            symbol.origin,
            " ".join(symbol.gives),
            " ".join(symbol.parameters),
            symbol.exported_by is Exporter.ENTRY,
        )
        for start, symbol in page.symbols
        for place, name in enumerate(symbol.names)
    ]
    pieces = rows_of(page.document, page.file)
    # A field with no comment is found by its name and through its owner. By words, it would crowd out what explains.
    starts = [start for start, _ in page.symbols]
    for number, (section, start, entry, *_) in enumerate(pieces if page.symbols else ()):
        _, symbol = page.symbols[bisect_right(starts, start) - 1]
        if symbol.is_obscure or (symbol.is_field and not symbol.doc):
            pieces[number] = (section, start, entry, "", "", "", "")
    return PageRows(page.file, pieces, symbols)
