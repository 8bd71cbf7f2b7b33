"""`llms-full.txt`, a whole site in one file. It is never quoted, but it says which page holds what."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from webken.libraries.site.listings import Listing, lines_of
from webken.libraries.site.scope import Link, page_key

_HEADING = re.compile(r"#{1,3} \S")
_STATED_ADDRESS = re.compile(r"(?:source|url): *<?((?:https?://|/)[^\s>]+)", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_LINES_OF_OPENING = 4
_MOST_NAMESAKES = 3
_MOST_COMPARED = 200
# Enough of a word to tell it from others, and too little to hold its ending.
_STEM = 5


def read_dump(body: bytes, pages: Sequence[Link]) -> Listing:
    """Few dumps give their pages' addresses, so titles must do."""
    by_word: defaultdict[str, list[tuple[frozenset[str], str]]] = defaultdict(list)
    for page in pages:
        for name in (page.hint, page_key(page.url).rpartition("/")[2].removesuffix(".html")):
            if words := _words(name):
                by_word[max(words, key=lambda word: (len(word), word))].append((words, page.url))
    links, addresses = [], list[str]()
    for lines in _sections(body.decode(errors="replace")):
        if stated := next(filter(None, map(_STATED_ADDRESS.match, lines[:_LINES_OF_OPENING])), None):
            addresses = [stated[1]]
        elif lines[0].startswith("# "):
            title = _words(lines[0])
            fitting = [each for word in title for each in by_word[word][:_MOST_COMPARED] if each[0] <= title]
            most = max((len(words) for words, _ in fitting), default=0)
            addresses = sorted({url for words, url in fitting if len(words) == most})[:_MOST_NAMESAKES]
        links += [Link(address, lines[0], "\n".join(lines[1:])) for address in addresses]
    return Listing(links)


def _sections(markdown: str) -> Iterator[list[str]]:
    """One that opens with front matter keeps the heading that follows it."""
    section, is_front_matter = [""], False
    for line, is_code in lines_of(markdown):
        opens_front_matter = section[-1] == "---" and line.startswith("url: ")
        is_heading = not is_code and _HEADING.match(line)
        if opens_front_matter or (is_heading and not is_front_matter):
            yield section
            section = []
        if opens_front_matter or is_heading:
            is_front_matter = opens_front_matter
        section.append(line)
    yield section


def _words(name: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s")[:_STEM] for word in _WORD.findall(name.lower()))
