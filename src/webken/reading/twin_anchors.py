"""Giving a page's Markdown twin the anchors of the page, since that is where a citation leads."""

import re
from collections import defaultdict, deque

from msgspec import structs

from webken.model.document import Anchor, Document
from webken.passages.outline import DEFINITION, Section, build_outline

_NOT_A_WORD = re.compile(r"[\W_]+")


def with_anchors_of(page: Document, twin: Document) -> Document:
    """Headings are paired by their words, in order. One that the page lacks gets no anchor."""
    waiting: defaultdict[str, deque[str]] = defaultdict(deque)
    for section in build_outline(page.markdown, page.citable_anchors, slugs=False).sections:
        if section.level != DEFINITION:
            waiting[_words(section)].append(section.anchor)
    anchors = []
    for section in build_outline(twin.markdown, ()).sections:
        if (names := waiting[_words(section)]) and (name := names.popleft()):
            anchors.append(Anchor(name, section.start))
    return structs.replace(twin, anchors=anchors, has_all_anchors=True)


def _words(section: Section) -> str:
    return _NOT_A_WORD.sub("", section.title.casefold())
