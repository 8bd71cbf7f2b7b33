"""Cutting a Document into the pieces that are indexed and ranked: a section's own text, or part of a long one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from webken.model.text import shorten
from webken.passages.inline import LINK_TARGET, plain
from webken.passages.layout import line_end
from webken.passages.outline import DEFINITION, Outline, Section
from webken.passages.terms import TOKEN, spellings, symbol_key, terms
from webken.passages.windows import cut, mended

_SHORTEST = 150
_LONGEST_TERM = 200
_ARGUMENTS = re.compile(r"\(.*|=\S*|(?<=\w)\[.*?\]|(?<=\s)<.*?>")
_OWNER = re.compile(r"(?:class|struct|enum|trait|interface|type|primitive type) ([\w.:]+)(?:<.*)?", re.IGNORECASE)
_NUMBERING = re.compile(r"^[A-Z]?[\d.]+\s")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+)\s*\n")
_BLANK = re.compile(r"(?:[ \t\r]*\n)*")
_LONGEST = 2000


class Piece(Struct, frozen=True, array_like=True):
    text: str
    """Sound Markdown by itself, without its heading."""
    start: int
    """Where its first character would be in the Document, were a reopened fence or table header there too."""
    path: tuple[str, ...]
    anchor: str
    """The nearest one at or above it."""
    is_at_anchor: bool
    is_first: bool
    """It opens its section."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Entry(Struct, frozen=True, array_like=True):
    """A piece with its terms, field by field."""

    piece: Piece
    names: str
    """The keys of what it defines."""
    title: str
    context: str
    """The headings above its own, and the Document's title."""
    body: str
    source: str
    """The URL of its Document, or else that Document's name."""


def entries_of(outline: Outline, title: str | None, source: str) -> list[Entry]:
    entries = []
    for piece, section in _pieces(outline):
        heading = section.title if section else ""
        names = _names(section) if section and piece.is_first else []
        if term := _opening_term(piece, section):
            names += _names_in(term)
            heading += f" {term}"
        if section and section.level == DEFINITION:
            heading = f"{_ARGUMENTS.sub(' ', heading)} {section.anchor}"
        elif section and piece.is_first:
            heading += f" {_member(section)}"
        above = " ".join(dict.fromkeys((title or "", *piece.path[:-1])))
        keys = f" {' '.join(dict.fromkeys(names))} "
        entries.append(
            Entry(piece, keys, _distinct(terms(heading)), _distinct(terms(above)), terms(piece.text), source)
        )
    return entries


def _distinct(found: str) -> str:
    return f" {' '.join(dict.fromkeys(found.split()))} "


def _pieces(outline: Outline) -> Iterator[tuple[Piece, Section | None]]:
    layout, markdown = outline.layout, outline.layout.markdown
    edges = {0, len(markdown)}.union(*((section.start, section.end) for section in outline.sections))
    places = {anchor.start: anchor.name for anchor in reversed(outline.anchors) if anchor.name and anchor.end is None}
    starts = sorted(place for place in places if not layout.block_around(place))
    for first, stop in pairwise(sorted(edges)):
        section = outline.section_at(first)
        lineage = section.lineage if section else []
        path = tuple(map(_label, lineage))
        anchor = next((each.anchor for each in reversed(lineage) if each.anchor), "")
        is_first = section is not None and section.start == first
        is_at_anchor = is_first and section is not None and bool(section.anchor)
        start = _past_heading(markdown, first) if is_first and section and section.level < DEFINITION else first
        is_long = stop - start > _LONGEST
        if start >= stop and is_first:
            yield Piece(markdown[first:stop], first, path, anchor, is_at_anchor, is_first), section
        while start < stop:
            # Some manuals mark their entries with anchors alone.
            later = starts[bisect_right(starts, start + _SHORTEST) :][:1] if is_long else []
            end = min([stop, *later])
            end = end if end - start <= _LONGEST else cut(layout, start, start + _LONGEST)
            index = bisect_left(starts, start + _SHORTEST) - 1
            if not is_at_anchor and index >= 0 and first <= starts[index] < end and places[starts[index]] != anchor:
                anchor, is_at_anchor = places[starts[index]], True
            text = mended(layout, start, end)
            if text.strip():
                opening = max(text.find(markdown[start:end]), 0)
                yield Piece(text, start - opening, path, anchor, is_at_anchor, is_first), section
            start, is_first, is_at_anchor = end, False, False


def _past_heading(markdown: str, start: int) -> int:
    end = line_end(markdown, start)
    underline = None if markdown.startswith("#", start) else _UNDERLINE.match(markdown, end)
    blank = _BLANK.match(markdown, underline.end() if underline else end)
    return blank.end() if blank else end


def _label(section: Section) -> str:
    return shorten(
        section.title.partition("(")[0] or section.title if section.level == DEFINITION else section.title, 100
    )


def _opening_term(piece: Piece, section: Section | None) -> str:
    """The short line at an anchor that stands where a heading would."""
    if piece.is_first or not piece.is_at_anchor:
        return ""
    line = LINK_TARGET.sub("]", piece.text.lstrip().partition("\n")[0])
    return plain(line) if len(line) <= _LONGEST_TERM and line.startswith(("**", "`")) else ""


def _names(section: Section) -> list[str]:
    symbol = section.anchor if section.level == DEFINITION else _member(section)
    return _names_in(section.title) + (spellings(symbol) if symbol else [])


def _member(section: Section) -> str:
    """The symbol that a heading defines. On the page "Struct Vec", `retain` is `Vec.retain`."""
    name = section.declares or (section.title if section.title.isidentifier() else "")
    owner = name and section.parent and _OWNER.fullmatch(section.lineage[0].title)
    return f"{owner[1]}.{name}" if owner else section.declares


def _names_in(title: str) -> list[str]:
    """The whole title, and when it is short or a signature, each word of it."""
    tokens = TOKEN.findall(_ARGUMENTS.sub(" ", _NUMBERING.sub("", title)))
    each = [key for token in tokens for key in spellings(token)] if len(tokens) <= 4 else []
    return [symbol_key(" ".join(tokens[:8])), *each]
