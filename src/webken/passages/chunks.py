"""Cutting a Document into the pieces that are ranked."""

from itertools import pairwise
from typing import NamedTuple

from webken.passages.outline import Outline, Section
from webken.passages.windows import cut

_LONGEST = 1_500


class Chunk(NamedTuple):
    start: int
    end: int
    section: Section | None


def chunks_of(outline: Outline) -> list[Chunk]:
    markdown = outline.layout.markdown
    edges = {0, len(markdown)}.union(*((section.start, section.end) for section in outline.sections))
    chunks = []
    for start, stop in pairwise(sorted(edges)):
        while start < stop:
            end = stop if stop - start <= _LONGEST else cut(outline.layout, start, start + _LONGEST)
            chunks.append(Chunk(start, end, outline.section_at(start)))
            start = end
    return chunks
