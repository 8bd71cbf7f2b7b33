"""A Document's sections: its headings and definitions, each with its extent and the anchor that leads to it."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from msgspec import Struct

from webken.model.document import Anchor, Document
from webken.passages.inline import plain
from webken.passages.layout import Layout, line_end, scan

DEFINITION = 7
"""The level of a definition: below every heading."""
_NOT_IN_SLUG = re.compile(r"[^\w\- ]")
_STATED_ID = re.compile(r"\s\{(?:#|/\* ?#?)([\w.:-]+) ?(?:\*/)?\}$")
_SIGNATURE = re.compile(r"(?<![\w.:])([A-Za-z_][\w.:]*+)(?:<[^()]*>)?\(")
_FIELD = re.compile(r"\*\*[^\W\d_][\w ]*:?\*\*\n")
_LONGEST_TITLE = 500
_PAGE = "page="
# DocBook heads each such box with an <h3> that has no anchor, and the section goes on after the box.
_ASIDES = frozenset(["note", "tip", "important", "caution", "warning"])
# The ids of an app's mount points and wrappers, and those that a framework makes up anew on each load.
_SCAFFOLDING = re.compile(
    r"__(?!(?-i:[a-z]+(?:_[a-z]+)*__$)).*|[:«_]r_?\w{1,8}[:»_]|(?:radix|headlessui|react-aria\d*|mui)-.*|ember\d+"
    r"|(?:(?:app|root|main|page|site|body|content|container|wrapper|portal|layout|skip|to|top|start|of)[-_]*)+",
    re.IGNORECASE,
)


class Section(Struct, eq=False, gc=False):
    """A long Document has tens of thousands and they form no cycle, so the garbage collector is spared them."""

    title: str
    level: int
    start: int
    end: int
    """Past its subsections."""
    anchor: str
    parent: "Section | None" = None

    @property
    def declares(self) -> str:
        """The function whose signature the title is, or nothing."""
        found = _SIGNATURE.search(self.title) if "(" in self.title else None
        return found[1] if found else ""

    @property
    def is_page(self) -> bool:
        return self.anchor.startswith(_PAGE)

    @property
    def lineage(self) -> "list[Section]":
        """From the outermost section down to this one."""
        sections = [self]
        while parent := sections[-1].parent:
            sections.append(parent)
        return sections[::-1]


@dataclass(frozen=True, eq=False)
class Outline:
    layout: Layout
    sections: list[Section]
    anchors: tuple[Anchor, ...]

    def section_at(self, offset: int) -> Section | None:
        """The innermost section that holds this offset."""
        index = bisect_right(self.sections, offset, key=lambda section: section.start) - 1
        section = self.sections[index] if index >= 0 else None
        while section and section.end <= offset:
            section = section.parent
        return section


def outline_of(document: Document) -> Outline:
    """Remembered for the last few Documents, since a page is often read in several calls."""
    return _remembered_outline(document.markdown, tuple(document.anchors))


def slug(title: str) -> str:
    """The anchor that GitHub gives a heading."""
    return _NOT_IN_SLUG.sub("", title.lower()).replace(" ", "-")


def is_citable(anchor: str) -> bool:
    return bool(anchor) and not _SCAFFOLDING.fullmatch(anchor)


def build_outline(markdown: str, anchors: tuple[Anchor, ...], *, slugs: bool = True) -> Outline:
    """With `slugs`, a heading that has no anchor gets the one that a Markdown viewer would give it."""
    layout = scan(markdown)
    sections = _headings(layout, anchors, slugs)
    taken = {section.start for section in sections}
    for anchor in anchors:
        if anchor.end is not None and anchor.start not in taken:
            taken.add(anchor.start)
            term = markdown[anchor.start : line_end(markdown, anchor.start)]
            end = anchor.end
            if anchor.name.startswith(_PAGE):
                # A heading's section runs on over a PDF's pages, so a page must not hold it.
                end = min(end, _next_heading(layout, anchor.start))
            sections.append(Section(plain(term[:_LONGEST_TITLE]), DEFINITION, anchor.start, end, anchor.name))
    sections.sort(key=lambda section: section.start)
    _nest(sections, markdown)
    return Outline(layout, sections, anchors)


_remembered_outline = lru_cache(maxsize=8)(build_outline)


def _next_heading(layout: Layout, offset: int) -> int:
    index = bisect_right(layout.headings, offset, key=lambda heading: heading.start)
    return layout.headings[index].start if index < len(layout.headings) else len(layout.markdown)


def _headings(layout: Layout, anchors: tuple[Anchor, ...], slugs: bool) -> list[Section]:
    marked = {(anchor.start, anchor.name) for anchor in anchors}
    names: dict[int, list[str]] = {}
    for anchor in anchors:
        if is_citable(anchor.name):
            names.setdefault(anchor.start, []).append(anchor.name)
    uses: Counter[str] = Counter()
    sections: list[Section] = []
    unfinished: list[Section] = []
    for heading in layout.headings:
        start, level, text = heading.start, heading.level, heading.text[:_LONGEST_TITLE]
        stated = _STATED_ID.search(text)
        title = plain(text[: stated.start()] if stated else text)
        if anchors and start not in names and title.lower() in _ASIDES:
            continue
        name = stated[1] if stated else slug(title)
        uses[name] += 1
        name = name if uses[name] == 1 else f"{name}-{uses[name] - 1}"
        if start in names and name not in names[start]:
            name = names[start][0]
        elif not slugs and (start, name) not in marked:
            name = ""
        while unfinished and unfinished[-1].level >= level:
            unfinished.pop().end = start
        section = Section(title, level, start, len(layout.markdown), name)
        unfinished.append(section)
        sections.append(section)
    return sections


def _nest(sections: list[Section], markdown: str) -> None:
    around: list[Section] = []
    for section in sections:
        while around and (around[-1].end <= section.start or _share_description(around[-1], section, markdown)):
            around.pop()
        section.parent = around[-1] if around else None
        if section.parent:
            section.end = min(section.end, section.parent.end)
        around.append(section)


def _share_description(term: Section, section: Section, markdown: str) -> bool:
    """Such terms end together, with no paragraph between them, and none is part of another."""
    if term.level != DEFINITION or term.end != section.end or section.start - term.start > 2 * len(term.title) + 20:
        return False
    # A signature with no summary is followed at once by its "Parameters", or by its member.
    is_field = (term.declares or markdown.startswith("`", term.start)) and _FIELD.match(markdown, section.start)
    is_member = term.anchor and section.anchor.startswith(f"{term.anchor}.")
    return not (is_field or is_member) and "\n\n" not in markdown[term.start : section.start].rstrip()
