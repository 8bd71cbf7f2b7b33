"""Showing a Document within a budget: a window of it, one section, or the passages that answer a query."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from webken.model.document import Document
from webken.model.errors import Error
from webken.model.result import Budget, Part, render
from webken.model.text import Call, Quote, Speller, shorten
from webken.passages.outline import DEFINITION, Outline, Section, outline_of
from webken.passages.passage import Passage
from webken.passages.sections import find_section, nearest_sections
from webken.passages.windows import Window, window

QUERY_CHARS = 8_000
"""The budget of a call with a query, unless it names one."""
_OUTLINE_SHARE = 5
_LONGEST_ENTRY = 80
_NEAREST = 8


@dataclass
class Excerpt:
    parts: list[Part]
    text: str
    """The bare Markdown shown."""
    start: int
    end: int
    total: int
    next_offset: int | None = None
    passages: list[Passage] = field(default_factory=list)


def excerpt(
    document: Document,
    *,
    source: str,
    budget: Budget,
    again: Call,
    spell: Speller,
    query: str | None = None,
    section: str | None = None,
    offset: int | None = None,
    file: Path | None = None,
) -> Excerpt:
    """Offsets always count from the start of the Document. `section` and `offset` narrow a `query`."""
    view = _View(document, source, budget, again, spell, file)
    total = len(document.markdown)
    if not (query or section or offset) and total <= budget.chars:
        whole = Quote(source, document.markdown.rstrip("\n"))
        if budget.holds(whole.marked()):
            return Excerpt([whole], document.markdown, 0, total, total)
    outline = outline_of(document)
    start, stop = 0, total
    if section:
        found = find_section(outline, section) or view.refuse_section(outline, section)
        start, stop = found.start, found.end
    if offset and offset >= stop:
        what = "section" if section else "document"
        raise Error(
            "offset_past_end", f"Offset {offset} is past the end of the {what}, at {stop}.", "Use a lower offset."
        )
    start = max(start, offset or 0)
    if query:
        return view.answer(outline, query, start, stop)
    return view.window(outline, start, stop, section, is_first=not offset)


@dataclass
class _View:
    document: Document
    source: str
    budget: Budget
    again: Call
    spell: Speller
    file: Path | None

    def call(self, **changes: str | int | None) -> Call:
        arguments = self.again.arguments | {"query": None, "section": None, "offset": None} | changes
        return Call(self.again.tool, {name: value for name, value in arguments.items() if value is not None})

    @property
    def takes_section(self) -> bool:
        return self.again.tool == "web_fetch"

    def window(self, outline: Outline, start: int, stop: int, section: str | None, *, is_first: bool) -> Excerpt:
        total = len(self.document.markdown)

        def footer(end: int) -> str:
            extent = f"Characters {start}-{end} of {total}"
            if end == stop:
                return f"{extent}: the {'whole' if is_first else 'end of the'} {'section' if section else 'document'}."
            extent += f"; the section ends at {stop}." if section else "."
            saved = f" Whole document: {self.file}" if self.file else ""
            return f"{extent} Continue: {self.spell(self.call(section=section, offset=end))}{saved}"

        shown = self.fitted(outline, start, stop, self.budget.less(footer(stop)))
        contents: list[Part] = []
        if shown.end < stop:
            contents = self.contents(outline, start, stop) if is_first else []
            shown = self.fitted(outline, start, stop, self.budget.less(footer(stop - 1), *contents))
        parts = [Quote(self.source, shown.text.rstrip("\n")), footer(shown.end), *contents]
        return Excerpt(parts, shown.text, start, shown.end, total, shown.end if shown.end < stop else None)

    def fitted(self, outline: Outline, start: int, stop: int, budget: Budget) -> Window:
        room = budget.less(Quote(self.source, ""))
        shown = window(outline.layout, start, stop, room)
        # Marking lengthens text that holds our own tag.
        growth = len(Quote("", shown.text).marked()) - len(Quote("", "").marked()) - len(shown.text)
        if growth > 0:
            room = room._replace(chars=room.chars - growth, bytes=room.bytes - growth)
            return window(outline.layout, start, shown.end, room)
        return shown

    def contents(self, outline: Outline, start: int, stop: int) -> list[Part]:
        """The sections between two offsets, to as many levels as fit."""
        how = "pass a heading as `section`" if self.takes_section else "each heading with its `offset`"
        label = f"Outline ({how}, or ask with `query`):"
        room = self.budget.share(_OUTLINE_SHARE).less(label, Quote(self.source, ""))
        listing = _listing(outline, start, stop, room, with_offsets=not self.takes_section)
        return [label, Quote(self.source, listing)] if listing else []

    def answer(self, outline: Outline, query: str, start: int, stop: int) -> Excerpt:
        # Imported here, so that reading a page without a query never pays for ranking.
        from webken.passages.document_search import search
        from webken.tools.answers import as_markdown, show_passages

        total = len(self.document.markdown)
        ranking = search(query, [(self.document, self.source)], start, stop)
        if not ranking.hits:
            notice = f"No passage matches the query. Try other words, or read it all: {self.spell(self.call())}"
            parts = [notice, *self.contents(outline, start, stop)]
            return Excerpt(parts if self.budget.holds(render(parts)) else [notice], "", 0, 0, total)
        how = "`section` (after #) or `offset` (after @)" if self.takes_section else "`offset` (after @)"
        hint = f"Best first. To read more, pass {how} instead of `query`."
        parts, passages = show_passages(
            ranking, self.source, self.budget, hint, places="either" if self.takes_section else "offset"
        )
        return Excerpt(parts, as_markdown(passages), passages[0].start, passages[0].end, total, passages=passages)

    def refuse_section(self, outline: Outline, name: str) -> Section:
        nearest = nearest_sections(outline, name, _NEAREST)
        problem = f'No section or anchor is named "{shorten(name, _LONGEST_ENTRY)}".'
        if not nearest:
            remedy = "This document has no headings. Search it instead:"
            raise Error("section_not_found", problem, remedy, self.call(query=shorten(name, _LONGEST_ENTRY)))
        listing = "\n".join(f"{shorten(each.title, _LONGEST_ENTRY)} #{each.anchor[:200]}" for each in nearest)
        remedy = "Pass one of the nearest as `section`, or search with `query`."
        raise Error("section_not_found", problem, remedy, quote=Quote(self.source, listing))


def _listing(outline: Outline, start: int, stop: int, room: Budget, *, with_offsets: bool) -> str:
    sections = [section for section in outline.sections if start <= section.start < stop]
    titles = Counter(section.title for section in outline.sections)
    levels = sorted({section.level for section in sections})

    def entry(section: Section) -> str:
        title = shorten(section.title, _LONGEST_ENTRY)
        if with_offsets:
            title += f" @{section.start}"
        elif section.level == DEFINITION:
            title = f"#{section.anchor}"
        elif title != section.title or titles[title] > 1:
            title += f" #{section.anchor}"
        return " " * levels.index(section.level) + title

    listed: list[str] = []
    for level in levels:
        chosen = [section for section in sections if section.level <= level]
        lines = [entry(section) for section in chosen[: max(room.lines, 0)]]
        if len(lines) == len(chosen) and room.holds("\n".join(lines)):
            listed = lines
            continue
        if len(listed) < 4:
            listed = _first_lines(lines, len(chosen), room)
        break
    return "\n".join(listed)


def _first_lines(lines: list[str], count: int, room: Budget) -> list[str]:
    room = room.less(f"… and {count} more")
    kept: list[str] = []
    for line in lines:
        if not room.holds(line):
            break
        kept.append(line)
        room = room.less(line)
    return [*kept, f"… and {count - len(kept)} more"] if kept else []
