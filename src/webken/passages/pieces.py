"""Cutting a Document into the pieces that are indexed and ranked: a section's own text, or part of a long one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise, takewhile

from msgspec import Struct
from msgspec.structs import replace

from webken.model.document import Document
from webken.model.text import shorten
from webken.passages.footnotes import foreign_notes_start, notes_for, notes_in
from webken.passages.inline import plain, term_in
from webken.passages.layout import Layout, line_end
from webken.passages.listings import still_open
from webken.passages.outline import DEFINITION, Outline, Section, build_outline, is_citable
from webken.passages.terms import TOKEN, spellings, symbol_key, terms
from webken.passages.windows import cut, mended

_SHORTEST = 150
_ARGUMENTS = re.compile(r"\(.*|=\S*|(?<=\w)\[.*?\]|(?<=\s)<.*?>")
_OWNER = re.compile(r"(?:class|struct|enum|trait|interface|type|primitive type) ([\w.:]+)(?:<.*| \[.*)?", re.IGNORECASE)
# Rust's way to head what a type can do. It defines neither the trait nor the type.
_IMPLEMENTATION = re.compile(r"(?:unsafe )?impl[ <]")
# The title of a command's or a module's page.
_NAME_AND_SUMMARY = re.compile(r"([a-z][\w.-]*) (?:--?|[\u2013\u2014]) ")
_NUMBERING = re.compile(r"^[A-Z]?[\d.]+\s")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+)\s*\n")
_BLANK = re.compile(r"(?:[ \t\r]*\n)*")
_NEXT_BLOCK = re.compile(r"\n\n(?:(?:---|\* \* \*|\*\*\*)\n\n)?")
_OUTER_ITEM = re.compile(r"^(?:[-*+]|\d+[.)]) ", re.MULTILINE)
_LONGEST = 2000
_LONGEST_LABEL = 100


class Piece(Struct, frozen=True, array_like=True):
    text: str
    """Sound Markdown by itself, without its heading."""
    start: int
    """Where its first character would be in the Document, were a reopened fence or table header there too."""
    path: tuple[str, ...]
    anchor: str
    """The nearest one that leads to it, or to a section around it. Empty when there is none."""
    is_at_anchor: bool
    is_first: bool
    """It opens its section."""
    number: int = 0
    """Its place among the pieces of its Document."""
    section: int = 0
    """Where its section starts."""
    reach: int = 0
    """Where its section ends, past its subsections."""
    heading: str = ""
    """The heading that stands right above it, as Markdown."""
    is_definition: bool = False
    is_outside: bool = False
    """It is of the text outside the main content, whose offsets count on from the end of that content."""
    address: str = ""
    """Where it was taken from, if its Document only quotes it."""
    goes_on: bool = False
    """A later piece has more of its section's own text."""
    notes: tuple[str, ...] = ()
    """The footnotes whose marks it has."""
    above: str = ""
    """If it starts within a fence, the earlier lines of that fence which its text may stand under."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_bare(self) -> bool:
        """It is a heading with no text of its own."""
        return self.is_first and not (self.heading or self.is_definition)

    @property
    def long_heading(self) -> str:
        """Its heading, if its path has only the start of that. A signature ends with its return type and bounds."""
        return self.heading if len(plain(self.heading.lstrip("#"))) > _LONGEST_LABEL else ""

    @property
    def is_only_term(self) -> bool:
        """Its description, if it has one, comes after the next term, which shares it."""
        return self.is_first and self.is_definition and not self.heading and "\n" not in self.text.strip()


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


def entries_of(document: Document, source: str) -> list[Entry]:
    # A piece is cited by its anchor, and a browser finds only those that the HTML has.
    slugs = document.kind != "html" and not document.has_all_anchors
    pieces = list(_pieces(build_outline(document.markdown, document.citable_anchors, slugs=slugs)))
    for piece, section in _pieces(build_outline(document.left_out, (), slugs=slugs)):
        pieces.append((_outside(piece, len(document.markdown)), section))
    last = {piece.section: number for number, (piece, _) in enumerate(pieces)}
    notes = notes_in(document.left_out) | notes_in(document.markdown)
    entries = []
    for number, (piece, section) in enumerate(pieces):
        piece = replace(piece, number=number, goes_on=number < last[piece.section], notes=notes_for(piece.text, notes))
        if quoted := bisect_right(document.cited, piece.start, key=lambda passage: passage.start):
            piece = _quoted(piece, section, document.cited[quoted - 1].name)
        heading = next((each.title for each in reversed(_headed(section))), "")
        names = _names(section) if section and piece.is_first else []
        if piece.is_first and piece.is_definition and not (section and section.start == piece.section):
            opening = _opening_terms(piece.text)
            names = [name for term in opening for name in _names_in(term)]
            heading += f" {' '.join(opening)}"
        if section and section.level == DEFINITION and not section.is_page:
            heading = f"{_ARGUMENTS.sub(' ', heading)} {section.anchor}"
        elif section and section.start == piece.section and piece.is_first:
            heading += f" {_member(section)}"
        above = " ".join(dict.fromkeys((document.title or "", *piece.path[:-1])))
        keys = f" {' '.join(dict.fromkeys(names))} "
        entries.append(
            Entry(piece, keys, _distinct(terms(heading)), _distinct(terms(above)), terms(piece.text), source)
        )
    return entries


def _distinct(found: str) -> str:
    return f" {' '.join(dict.fromkeys(found.split()))} "


def _quoted(piece: Piece, section: Section | None, address: str) -> Piece:
    """A quotation has its path for a heading and its address for a first line, and a reply gives both by itself."""
    piece = replace(piece, address=address)
    if not (section and piece.text.startswith(f"{address}\n")):
        return piece
    text = piece.text.removeprefix(address).lstrip("\n") or piece.text
    return replace(piece, text=text, start=piece.end - len(text), path=tuple(section.title.split(" > ")))


def _outside(piece: Piece, main_length: int) -> Piece:
    start, section, reach = (main_length + offset for offset in (piece.start, piece.section, piece.reach))
    return replace(piece, start=start, section=section, reach=reach, is_outside=True)


def _pieces(outline: Outline) -> Iterator[tuple[Piece, Section | None]]:
    layout, markdown = outline.layout, outline.layout.markdown
    _end_before_notes(outline)
    edges = {0, len(markdown)}.union(*((section.start, section.end) for section in outline.sections))
    places = _places(outline)
    starts = sorted(places)
    for first, stop in pairwise(sorted(edges)):
        section = outline.section_at(first)
        piece = _first_piece(section, first, stop, markdown)
        whole, start = piece, piece.start
        is_long = stop - start > _LONGEST
        opens_with_term = is_long and first < start and start in places and _is_term_at(markdown, start)
        if piece.is_first and (start >= stop or opens_with_term):
            yield replace(piece, text=markdown[first : min(start, stop)], start=first, heading=""), section
            piece = replace(piece, is_first=False, is_at_anchor=False, heading="")
        while start < stop:
            # Some manuals mark their entries with anchors alone.
            later = bisect_right(starts, max(start + _SHORTEST, _past_terms(markdown, start)))
            end = min(stop, starts[later]) if is_long and later < len(starts) else stop
            end = end if end - start <= _LONGEST else _end_of_piece(layout, start)
            text = mended(layout, start, end)
            index = bisect_left(starts, start + (1 if start in places else _SHORTEST)) - 1
            place = places[starts[index]] if index >= 0 and first <= starts[index] < end else piece.anchor
            if not piece.is_at_anchor and place != piece.anchor:
                piece = _at_place(piece, whole, place, [] if piece.heading else _opening_terms(text), start)
            if text.strip():
                opening = max(text.find(markdown[start:end]), 0)
                yield replace(piece, text=text, start=start - opening), section
            above = _open_at(layout, piece.above, start, end)
            start, piece = end, replace(piece, is_first=False, is_at_anchor=False, heading="", above=above)


def _end_before_notes(outline: Outline) -> None:
    """A page's footnotes are no part of its last section, unless they are all that it has."""
    if not outline.layout.headings:
        return
    markdown = outline.layout.markdown
    first = _past_heading(markdown, outline.layout.headings[-1].start)
    if not (length := foreign_notes_start(markdown[first:])):
        return
    for section in outline.sections:
        if section.start < first + length:
            section.end = min(section.end, first + length)
        elif section.parent and section.parent.start < first + length:
            section.parent = None


def _end_of_piece(layout: Layout, start: int) -> int:
    """In a fence too, a blank line is the best place. A list's item stays whole if it can."""
    end = cut(layout, start, start + _LONGEST)
    block = layout.block_around(end)
    if not block and layout.markdown.startswith("  ", end):
        items = _OUTER_ITEM.finditer(layout.markdown, start + _LONGEST // 4, end)
        return max((item.start() for item in items if not layout.block_around(item.start())), default=end)
    if not (block and block.closing):
        return end
    blank = layout.markdown.rfind("\n\n", max(block.body, start + _LONGEST // 4), end)
    return blank + 2 if blank >= 0 else end


def _open_at(layout: Layout, above: str, start: int, end: int) -> str:
    """The `above` of the piece that follows the one between these offsets."""
    block = layout.block_around(end)
    if not (block and block.closing):
        return ""
    if block.start >= start:
        return still_open(layout.markdown[block.body : end])
    return still_open(above + layout.markdown[start:end])


def _places(outline: Outline) -> dict[int, str]:
    """The anchors in running text, by offset."""
    markdown = outline.layout.markdown
    marked = {
        anchor.start: anchor.name
        for anchor in reversed(outline.anchors)
        if anchor.end is None and is_citable(anchor.name) and not outline.layout.block_around(anchor.start)
    }
    places = {}
    for start, name in marked.items():
        # In pages that do not close their paragraphs, an entry's anchor ends the paragraph before it.
        gap = _NEXT_BLOCK.search(markdown, start, start + _LONGEST)
        is_opening = markdown.startswith("#", start) or _is_term_at(markdown, start)
        if gap and gap.end() not in marked and _is_term_at(markdown, gap.end()) and not is_opening:
            places[gap.end()] = name
        else:
            places[start] = name
    return places


def _past_terms(markdown: str, start: int) -> int:
    """A term stays with its description."""
    limit = min(start + _LONGEST, len(markdown))
    while start < limit and (markdown[start] == "\n" or _is_term_at(markdown, start)):
        start = line_end(markdown, start)
    return start


def _is_term_at(markdown: str, start: int) -> bool:
    return bool(term_in(markdown[start : line_end(markdown, start)]))


def _first_piece(section: Section | None, first: int, stop: int, markdown: str) -> Piece:
    """Without its text."""
    if section is None:
        return Piece("", first, (), "", is_at_anchor=False, is_first=False, section=first, reach=stop)
    is_first, is_definition = section.start == first, section.level == DEFINITION
    start = _past_heading(markdown, first) if is_first and not is_definition else first
    return Piece(
        text="",
        start=start,
        path=tuple(map(_label, _headed(section))),
        anchor=next((each.anchor for each in reversed(section.lineage) if each.anchor), ""),
        is_at_anchor=is_first and bool(section.anchor),
        is_first=is_first,
        section=section.start,
        reach=section.end,
        heading=markdown[first:start].strip(),
        is_definition=is_definition or bool(section.declares),
    )


def _headed(section: Section | None) -> list[Section]:
    """The sections that say what its text is about. A PDF's page is only where it is, which its anchor tells."""
    return [each for each in section.lineage if not each.is_page] if section else []


def _at_place(piece: Piece, whole: Piece, anchor: str, terms: list[str], start: int) -> Piece:
    """A term at an anchor opens a definition. `whole` is the first piece of the section that it stands in."""
    piece = replace(piece, anchor=anchor, is_at_anchor=True)
    if terms:
        path = (*whole.path, shorten(terms[0], _LONGEST_LABEL))
        return replace(piece, path=path, section=start, reach=start, is_first=True, is_definition=True)
    # What an anchor starts after a definition may be anything.
    if piece.section != whole.section:
        return replace(piece, path=whole.path, section=start, reach=start, is_definition=False)
    return piece


def _past_heading(markdown: str, start: int) -> int:
    end = line_end(markdown, start)
    underline = None if markdown.startswith("#", start) else _UNDERLINE.match(markdown, end)
    blank = _BLANK.match(markdown, underline.end() if underline else end)
    return blank.end() if blank else end


def _label(section: Section) -> str:
    name = section.title.partition("(")[0] if section.level == DEFINITION else ""
    return shorten(name or section.title, _LONGEST_LABEL)


def _opening_terms(text: str) -> list[str]:
    """Several may share one description."""
    return list(takewhile(bool, map(term_in, filter(str.strip, text.splitlines()))))


def _names(section: Section) -> list[str]:
    symbol = section.anchor if section.level == DEFINITION else _member(section)
    # Haddock's anchors say whether a name is a value's or a type's.
    symbol = symbol.removeprefix("v:").removeprefix("t:")
    if not symbol and not section.parent and (named := _NAME_AND_SUMMARY.match(section.title)):
        symbol = named[1]
    return _names_in(section.title) + (spellings(symbol) if symbol else [])


def _member(section: Section) -> str:
    """The symbol that a heading defines. On the page "Struct Vec", `retain` is `Vec.retain`."""
    name = section.declares or (section.title if section.title.isidentifier() else "")
    owner = name and section.parent and _OWNER.fullmatch(section.lineage[0].title)
    return f"{owner[1]}.{name}" if owner else section.declares


def _names_in(title: str) -> list[str]:
    """The whole title, and when it is short or a signature, each word of it."""
    tokens = TOKEN.findall(_ARGUMENTS.sub(" ", _NUMBERING.sub("", title)))
    names_each = len(tokens) <= 4 and not _IMPLEMENTATION.match(title)
    each = [key for token in tokens for key in spellings(token)] if names_each else []
    return [symbol_key(" ".join(tokens[:8])), *each]
