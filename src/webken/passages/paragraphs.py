"""The smallest parts of a piece that make sense when shown alone."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from webken.passages.inline import linked_share, term_in
from webken.passages.layout import Layout, line_start, scan
from webken.passages.listings import depth_of, is_plain_text
from webken.passages.terms import terms

_BREAK = re.compile(r"\n(?:[ \t\r>]*\n)++|\n(?=[ \t>]*+(?:[-*+] |\d{1,9}[.)] |\|))")
_BLANK_LINES = re.compile(r"\n(?:[ \t\r]*\n)++")
_LONG_TABLE = 600
_SHORTEST = 120
# Not a header's, which has the rule below it.
_FIRST_CELL = re.compile(r"^\|([^|\n]*+)\|.*+(?!\n\| ?:?-+:? ?\|)", re.MULTILINE)


class Analysed(NamedTuple):
    start: int
    end: int
    terms: str
    linked_share: float
    row_names: list[frozenset[str]]
    """The terms of each table row's first cell."""


@lru_cache(maxsize=1_000)
def analysed(text: str) -> list[Analysed]:
    """The paragraphs of a piece's text."""
    paragraphs = []
    for start, end in paragraphs_of(scan(text)):
        own = text[start:end]
        names = [frozenset(terms(cell).split()) for cell in _FIRST_CELL.findall(own)]
        paragraphs.append(Analysed(start, end, terms(own), linked_share(own), list(filter(None, names))))
    return paragraphs


def paragraphs_of(layout: Layout) -> list[tuple[int, int]]:
    """Extents that join up to the whole. Code stays with the words before it, and so does what a colon introduces."""
    if is_plain_text(layout):
        return _plain_paragraphs(layout)
    text = layout.markdown
    fences = {block.start for block in layout.blocks if block.closing}
    extents = []
    start = 0
    for match in _BREAK.finditer(text):
        end = match.end()
        block = layout.block_around(end)
        if block and (block.closing or end <= block.body or block.end - block.start < _LONG_TABLE):
            continue
        is_lead_in = end - start < _SHORTEST or text[match.start() - 1] in ":："
        # A list of terms with no descriptions still has to be cut.
        if end - start < _LONG_TABLE and term_in(text[line_start(text, match.start()) : match.start()]):
            is_lead_in = True
        if not is_lead_in and end not in fences and end < len(text):
            extents.append((start, end))
            start = end
    return [*extents, (start, len(text))]


def _plain_paragraphs(layout: Layout) -> list[tuple[int, int]]:
    """What is indented less than the paragraph before it starts afresh, as a heading does."""
    text, (block,) = layout.markdown, layout.blocks
    edges, previous = [0], block.body
    for match in _BLANK_LINES.finditer(text, block.body, block.body_end):
        end = match.end()
        is_lead_in = end - edges[-1] < _SHORTEST or text[match.start() - 1] in ":："
        if end < block.body_end and (not is_lead_in or depth_of(text[end:]) < depth_of(text[previous:])):
            edges.append(end)
        previous = end
    return list(pairwise([*edges, len(text)]))
