"""The smallest parts of a piece that make sense when shown alone."""

import re

from webken.passages.inline import term_in
from webken.passages.layout import Layout, line_start

_BREAK = re.compile(r"\n(?:[ \t\r>]*\n)++|\n(?=[ \t>]*+(?:[-*+] |\d{1,9}[.)] |\|))")
_LONG_TABLE = 600
_SHORTEST = 120


def paragraphs_of(layout: Layout) -> list[tuple[int, int]]:
    """Extents that join up to the whole. Code stays with the words before it, and so does what a colon introduces."""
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
