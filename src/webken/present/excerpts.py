"""Showing a Selection within a budget: a window of it, or the passages that answer its query."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from webken.facts.selection import Selection
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.receipts import SiteReceipt
from webken.model.result import Budget, Part, render
from webken.model.text import Call, Quote, Speller, shorten
from webken.passages.outline import DEFINITION, Section, outline_of
from webken.passages.passage import Passage
from webken.passages.sections import namesakes, nearest_sections
from webken.passages.windows import window
from webken.present.allocator import Shown, fit, most_that_fit
from webken.present.ranking_model import trouble_note

_OUTLINE_SHARE = 5
_FEWEST_ENTRIES = 4
_LONGEST_ENTRY = 80
_NEAREST = 8
_NAMESAKES = 4


@dataclass
class Excerpt:
    text: str
    """The bare Markdown shown."""
    start: int
    end: int
    next_offset: int | None = None
    passages: list[Passage] = field(default_factory=list)


def fits_whole(selection: Selection, budget: Budget) -> bool:
    markdown = selection.document.markdown
    is_short = selection.is_whole and len(markdown) <= budget.chars
    return is_short and budget.holds(Quote(selection.source, markdown.rstrip("\n")).marked())


def show_excerpt(selection: Selection, budget: Budget, spell: Speller, file: Path | None = None) -> Shown[Excerpt]:
    """`file` holds the whole Document."""
    markdown = selection.document.markdown
    if fits_whole(selection, budget):
        return Shown([Quote(selection.source, markdown.rstrip("\n"))], Excerpt(markdown, 0, len(markdown)))
    if selection.ranking is None:
        others = _namesakes(selection, budget)
        shown = _window(selection, budget.less(*others), spell, file)
        return Shown([*shown.parts, *others], shown.data)
    if not selection.ranking.hits:
        notes: list[Part] = [_nothing_matches(selection, spell), trouble_note(selection.ranking)]
        parts = [*notes, *_contents(selection, budget)]
        return Shown(parts if budget.holds(render(parts)) else notes, Excerpt("", 0, 0))
    # Imported here, so that reading a page without a query never pays for ranking.
    from webken.present.passages import as_markdown, show_passages

    by_name = _takes_section(selection)
    is_undivided = selection.document.kind == "text"
    how = "`section` (after #) or `offset` (after @)" if by_name and not is_undivided else "`offset` (after @)"
    order = "In the text's order" if is_undivided else "Best first"
    hint = f"{order}. To read more, pass {how} instead of `query`."
    parts, passages = show_passages(
        selection.ranking, selection.source, budget, hint, places="either" if by_name else "offset"
    )
    return Shown(parts, Excerpt(as_markdown(passages), passages[0].start, passages[0].end, passages=passages))


def no_such_section(document: Document, name: str, source: str, again: Call) -> Error:
    nearest = nearest_sections(outline_of(document), name, _NEAREST)
    problem = f'No section or anchor is named "{shorten(name, _LONGEST_ENTRY)}".'
    if not nearest:
        remedy = "This document has no headings. Search it instead:"
        return Error("section_not_found", problem, remedy, again.changed(query=shorten(name, _LONGEST_ENTRY)))
    listing = "\n".join(
        f"{shorten(each.title, _LONGEST_ENTRY)} #{each.anchor[:200]}".removesuffix(" #") for each in nearest
    )
    remedy = "Pass one of the nearest as `section`, or search with `query`."
    return Error("section_not_found", problem, remedy, quote=Quote(source, listing))


def _nothing_matches(selection: Selection, spell: Speller) -> str:
    if selection.section or selection.is_continued:
        where = "of that section" if selection.section else f"from offset {selection.start} on"
        left_off = "`section`" if selection.section else "`offset`"
        return f"No passage {where} matches the query. To search all of the document, leave out {left_off}."
    return f"No passage matches the query. Try other words, or read it all: {spell(selection.again.changed())}"


def _namesakes(selection: Selection, budget: Budget) -> list[Part]:
    """One release's "Bug fixes" must not pass for the only ones."""
    if not selection.section or selection.is_continued:
        return []
    sections = namesakes(outline_of(selection.document), selection.section)
    if not sections or sections[0].start != selection.start:
        return []

    def listing(count: int) -> list[Part]:
        lines = [
            f"{' > '.join(shorten(step.title, _LONGEST_ENTRY) for step in each.lineage[-3:])} @{each.start}"
            for each in sections[:count]
        ]
        note = f"{len(sections)} sections have this name. For another, pass `Parent > Name` as `section`."
        return [f"{note} The first below was shown:", Quote(selection.source, "\n".join(lines))] if count else [note]

    return most_that_fit(budget.share(_OUTLINE_SHARE), min(len(sections), _NAMESAKES), listing)


def _takes_section(selection: Selection) -> bool:
    return selection.again.tool == "web_fetch"


def _is_named(section: Section) -> bool:
    """The outline lists a definition by its anchor, and a heading by its title."""
    return bool(section.anchor if section.level == DEFINITION else section.title.strip("# "))


def _source_lines(document: Document, start: int, end: int) -> str:
    """Links and editors count a source file in lines."""
    if not (isinstance(document.receipt, SiteReceipt) and (count := document.receipt.source_lines)):
        return ""
    # The fence's opening is line 0.
    first, last = (min(max(document.markdown.count("\n", 0, at), 1), count) for at in (start, end - 1))
    return f" (line {first})" if first == last else f" (lines {first}-{last})"


def _window(selection: Selection, budget: Budget, spell: Speller, file: Path | None) -> Shown[Excerpt]:
    start, stop, section = selection.start, selection.stop, selection.section
    layout = outline_of(selection.document).layout

    def footer(end: int) -> str:
        extent = f"Characters {start}-{end} of {len(layout.markdown)}{_source_lines(selection.document, start, end)}"
        if selection.is_outside:
            extent += " outside the main content"
        if end == stop:
            how_much = "end of the" if selection.is_continued else "whole"
            return f"{extent}: the {how_much} {'section' if section else 'document'}."
        extent += f"; the section ends at {stop}." if section else "."
        saved = f" Whole document: {file}" if file else ""
        return f"{extent} Continue: {spell(selection.again.changed(section=section, offset=end))}{saved}"

    def lay_out(room: Budget) -> Shown[Excerpt]:
        _, end, text = window(layout, start, stop, room.less(Quote(selection.source, ""), footer(stop)))
        parts: list[Part] = [Quote(selection.source, text.rstrip("\n")), footer(end)]
        return Shown(parts, Excerpt(text, start, end, end if end < stop else None))

    shown = fit(budget, lay_out)
    if shown.data.end == stop or selection.is_continued:
        return shown
    contents = _contents(selection, budget)
    parts, excerpt = fit(budget.less(*contents), lay_out)
    return Shown([*parts, *contents], excerpt)


def _contents(selection: Selection, budget: Budget) -> list[Part]:
    """The selection's sections, to as many levels as fit."""
    outline, room = outline_of(selection.document), budget.share(_OUTLINE_SHARE)
    sections = [each for each in outline.sections if selection.start <= each.start < selection.stop and _is_named(each)]
    titles = Counter(section.title for section in outline.sections)
    levels = sorted({section.level for section in sections})

    def entry(section: Section) -> str:
        title = shorten(section.title, _LONGEST_ENTRY)
        if not _takes_section(selection):
            title += f" @{section.start}"
        elif section.level == DEFINITION:
            title = f"#{section.anchor}"
        elif title != section.title or titles[title] > 1:
            title += f" #{section.anchor}"
        return " " * levels.index(section.level) + title

    def listing(entries: list[Section], count: int) -> list[Part]:
        lines = [entry(section) for section in entries[:count]]
        if count < len(entries):
            lines.append(f"… and {len(entries) - count} more")
        how = "pass a heading as `section`" if _takes_section(selection) else "each heading with its `offset`"
        return [f"Outline ({how}, or ask with `query`):", Quote(selection.source, "\n".join(lines))] if count else []

    listed: list[Section] = []
    for level in levels:
        entries = [section for section in sections if section.level <= level]
        if len(entries) < room.lines and room.holds(render(listing(entries, len(entries)))):
            listed = entries
        elif len(listed) < _FEWEST_ENTRIES:
            return most_that_fit(room, min(len(entries), room.lines, room.chars), partial(listing, entries))
        else:
            break
    return listing(listed, len(listed))
