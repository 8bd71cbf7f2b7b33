"""The sections of plain text that is set like an RFC or a man page: headings at the margin, and the text indented."""

import re

from webken.passages.layout import Layout
from webken.passages.outline import Section

_NUMBERED = re.compile(r"(?<=\n\n)(?:Appendix )?((?:\d\d?|[A-Z](?=\.))(?:\.\d+)*)\.? +\S.*(?=\n(?: .*\n)?\n)")
_CAPITALS = re.compile(r"(?<=\n\n)[A-Z][A-Z -]+(?=\n+ )")
_AT_MARGIN = re.compile(r"^\S", re.MULTILINE)
_INDENTED = re.compile(r"^[ \t]+\S", re.MULTILINE)


def plain_sections(layout: Layout) -> list[Section]:
    text, (block,) = layout.markdown, layout.blocks
    # Where the text too is at the margin, a heading cannot be told from a list's item.
    if 2 * len(_AT_MARGIN.findall(text)) > len(_INDENTED.findall(text)):
        return []
    headings = [(found, found[1].count(".") + 1) for found in _NUMBERED.finditer(text)]
    sections: list[Section] = []
    unfinished: list[Section] = []
    for found, level in headings or [(found, 1) for found in _CAPITALS.finditer(text)]:
        while unfinished and unfinished[-1].level >= level:
            unfinished.pop().end = found.start()
        sections.append(Section(" ".join(found[0].split()), level, found.start(), block.body_end, ""))
        unfinished.append(sections[-1])
    return sections
