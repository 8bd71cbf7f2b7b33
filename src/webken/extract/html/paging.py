"""Find the page on which this one's article, thread or table goes on."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import parse_qsl

from turbohtml import Element

from webken.extract.html.blocks import Block, Blocks
from webken.extract.html.elements import one_line
from webken.extract.html.links import destination
from webken.extract.html.metadata import Metadata

_LONGEST_PAGER = 120
_MOST_LINKS = 300
_NEXT = r"next|older|weiter|nächste|suivante?|siguiente|próxima|далее|次へ|下一页"
_PAGED = re.compile(r"[?#]|/page|/\d\d?/?$")
_IN_A_PAGER = re.compile(rf"\d|{_NEXT}")
_LABEL = re.compile(rf"\d+|\W*(?:{_NEXT})(?: \w+)?\W*")
_ADDRESS = re.compile(r"https?://(?:www\.)?([^?#]*)\??([^#]*)")
_NAMED_NUMBER = re.compile(r"/page[/_-]?(\d{1,6})$")
_BARE_NUMBER = re.compile(r"/(\d{1,2})$")
_NUMBER_KEYS = frozenset({"page", "paged", "pg", "pagenum"})
_POSITION_KEYS = frozenset({"start", "offset", "skip", "after", "cursor", "_next"})


class _Place(NamedTuple):
    path: str
    query: frozenset[tuple[str, str]]
    """Without what `number` and `position` hold."""
    number: int
    position: str
    """The first row or post, where pages are not numbered."""


def next_page(page: Blocks, metadata: Metadata, url: str | None) -> str | None:
    """Only a later part of the same address counts, since "Next" also leads to the next chapter or story."""
    own = [place for address in (url, metadata.canonical) if address and (place := _place(address))]
    if not own:
        return None
    for link, label in islice(_pager_links(page), _MOST_LINKS):
        target = destination(link.attr("href") or "", metadata.base)
        if target and (place := _place(target)) and any(_follows(place, each, label) for each in own):
            return target
    return None


def _pager_links(page: Blocks) -> Iterator[tuple[Element, str]]:
    for block in page.blocks:
        if block.links and len(block.text) <= _LONGEST_PAGER and _may_be_pager(block):
            if block.nodes:
                links = [node.parent.closest("a") for node in block.nodes if node.parent]
            else:
                links = list(page.elements[block.owner].iter_elements("a"))
            for link in links:
                if link and _LABEL.fullmatch(label := one_line(link.text).lower()):
                    yield link, label


def _may_be_pager(block: Block) -> bool:
    """A quick test, since most blocks are none. A pager's last link leads to one of its pages."""
    return bool(_PAGED.search(block.href) and _IN_A_PAGER.search(block.text.lower()))


def _place(address: str) -> _Place | None:
    parts = _ADDRESS.match(address)
    if not parts:
        return None
    path, number, position, query = parts[1].rstrip("/"), 1, "", set()
    if named := _NAMED_NUMBER.search(path):
        path, number = path[: named.start()], int(named[1])
    for key, value in parse_qsl(parts[2]):
        if key in _NUMBER_KEYS and value.isdecimal():
            number = int(value[:6])
        elif key in _POSITION_KEYS:
            position = value
        else:
            query.add((key, value))
    return _Place(path, frozenset(query), number, position)


def _follows(later: _Place, own: _Place, label: str) -> bool:
    if not later.query >= own.query:
        return False
    if later.path == own.path:
        moves_on = later.position not in ("", own.position) and not label.isdecimal()
        return later.number == own.number + 1 or moves_on
    # A bare number may as well be that of the next issue or chapter, so the link must show it and nothing else.
    bare = _BARE_NUMBER.search(later.path)
    if not bare or bare[1] != label:
        return False
    stem, number = later.path[: bare.start()], int(label)
    return own.path == f"{stem}/{number - 1}" or (own.path == stem and number == 2)
