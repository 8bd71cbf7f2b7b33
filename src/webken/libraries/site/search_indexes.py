"""Reading the index behind a site's own search box, which says what is on each page without our reading it."""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from webken.libraries.site.listings import Listing, Symbol, inflate
from webken.libraries.site.scope import Link
from webken.policy.urls import try_url

_ADDRESS_KEYS = ("location", "path", "href", "url")
_TAGS = re.compile(r"</?[a-z][^<>]{0,200}>")
_PACKED = re.compile(r'window\.searchData = "(?:data:[^,"]*,)?([\w+/=]+)"')
_DOXYGEN_MENU = re.compile(r"^var (?:menudata|NAVTREE) ?=", re.MULTILINE)
_MENU_ENTRY = re.compile(r'(?:\{text:|\[ )"((?:[^"\\\n]|\\.){0,200})",(?:url:| )"([^"^\s]{1,500})"')
_QUOTED = re.compile(r"""JSON\.parse\('|^(?:const|var|export default) ?\w* ?=? ?['`]""")


def read_search_index(body: bytes, *, pages_are_folders: bool) -> Listing:
    """Addresses are relative to the site's root. An index of a kind that we do not know lists nothing."""
    script = body.decode(errors="replace")
    if _DOXYGEN_MENU.search(script):
        return Listing([Link(address, title) for title, address in _MENU_ENTRY.findall(script)])
    try:
        index = _json_in(script)
        if isinstance(index, dict) and "docnames" in index:
            return Listing(_sphinx(index, pages_are_folders))
        if isinstance(index, dict) and "doc_urls" in index:
            return Listing(_mdbook(index))
        if isinstance(index, dict) and "documentIds" in index:
            return Listing(_vitepress(index))
        if isinstance(index, dict) and "rows" in index:
            return _typedoc(index["rows"])
        return Listing(list(_records(index)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Listing([])


def script_named(script: bytes, name: str, address: str) -> str | None:
    """The address of a script that this one imports. Of one for each language, the site's main language's."""
    files = re.findall(rb"""import\(["'`](\./%s[\w.-]+\.js)""" % name.encode(), script)
    file = min(files, key=lambda each: (b"root." not in each, b"Indexen." not in each), default=None)
    url = try_url(file.decode(), address) if file else None
    return url.href if url else None


def _json_in(script: str) -> Any:
    if packed := _PACKED.match(script):
        return json.loads(inflate(base64.b64decode(packed[1])))
    if quoted := _QUOTED.search(script[:200]):
        script = re.sub(r"\\([\\'`$])", r"\1", script[quoted.end() :])
    start = re.search(r"[\[{]", script)
    return json.JSONDecoder().raw_decode(script, start.start() if start else 0)[0]


def _records(index: Any) -> Iterator[Link]:
    """MkDocs, Documenter, pkgdown, Quarto and Just the Docs all have a record for each section."""
    records = index if isinstance(index, list) else index.get("docs") or index.get("items") or index.values()
    for record in records:
        address = next((record[key] for key in _ADDRESS_KEYS if isinstance(record.get(key), str)), None)
        if address is not None:
            title = " ".join(_text(record.get(key)) for key in ("title", "section", "what"))
            yield Link(address, title, " ".join(_text(record.get(key)) for key in ("text", "content", "code")))


def _text(value: object) -> str:
    return _TAGS.sub(" ", value) if isinstance(value, str) else ""


def _sphinx(index: dict[str, Any], pages_are_folders: bool) -> list[Link]:
    """It has each page's words, but not their order or number."""
    titles, words = _words_by_page(index["titleterms"]), _words_by_page(index["terms"])
    links = []
    for number, name in enumerate(index["docnames"]):
        address = re.sub(r"(^|/)index/$", r"\1", f"{name}/") if pages_are_folders else f"{name}.html"
        links.append(Link(address, " ".join(titles[number]), " ".join(words[number])))
    return links


def _words_by_page(pages_by_word: dict[str, int | list[int]]) -> defaultdict[int, list[str]]:
    words = defaultdict(list)
    for word, pages in pages_by_word.items():
        for page in pages if isinstance(pages, list) else [pages]:
            words[page].append(word)
    return words


def _mdbook(index: dict[str, Any]) -> list[Link]:
    sections = index["index"]["documentStore"]["docs"]
    return [
        Link(index["doc_urls"][int(number)], _text(section.get("breadcrumbs")), _text(section.get("body")))
        for number, section in sections.items()
    ]


def _vitepress(index: dict[str, Any]) -> list[Link]:
    """It has each section's words, but not their order."""
    words = defaultdict(list)
    for word, fields in index["index"]:
        for number in {number for counts in fields.values() for number in counts}:
            words[number].append(word)
    return [
        Link(address, _text(index["storedFields"][number].get("title")), " ".join(words[number]))
        for number, address in index["documentIds"].items()
    ]


def _typedoc(rows: list[dict[str, Any]]) -> Listing:
    links, symbols = [], []
    for row in rows:
        name, (page, _, anchor) = ".".join(filter(None, (row.get("parent"), row["name"]))), row["url"].partition("#")
        links.append(Link(page, name))
        symbols.append(Symbol(name, page, anchor))
    return Listing(links, symbols)
