"""Headings that an author made with a large or bold font, and no heading style."""

import re
from collections import Counter

from webken.extract.office.blocks import Block, Paragraph

_LARGER = 1.15
_LONGEST = 90
_MOST_IN_A_ROW = 3
_SENTENCE_END = re.compile(r"[.,:;!。，：]\W*$")
# A field and its value, a line of a table of contents, or a caption.
_NO_HEADING = re.compile(r": +\S*\d|\t.*\d$|_{3}|^(?:fig(?:ure|\.)|table) ?\d", re.IGNORECASE)

_Look = tuple[float, bool]
"""A size, and whether it is bold."""


def find_hand_headings(blocks: list[Block]) -> None:
    """Among a document's own paragraphs, and not those of its cells, notes or margins."""
    paragraphs = [block for block in blocks if isinstance(block, Paragraph) and not block.heading]
    lengths: Counter[_Look] = Counter()
    for paragraph in paragraphs:
        lengths[_look(paragraph)] += len(paragraph.text.strip())
    if not lengths:
        return
    size, is_bold = lengths.most_common(1)[0][0]
    # Where the author does use heading styles, a bold line is a label.
    may_be_bold = not is_bold and sum(isinstance(block, Paragraph) and block.heading > 0 for block in blocks) < 2
    shown = [block for block in blocks if not isinstance(block, Paragraph) or block.text.strip()]
    found: dict[int, _Look] = {}
    run: dict[int, _Look] = {}
    for number, block in enumerate(shown):
        if isinstance(block, Paragraph) and _stands_out(block, size, may_be_bold):
            run[number] = _look(block)
            continue
        # Many such lines together are a cover or an address, and one over nothing is a signature.
        looks = list(run.values())
        if len(set(looks)) == len(looks) <= _MOST_IN_A_ROW:
            found |= run
        run = {}
    ranks = {look: rank for rank, look in enumerate(sorted(set(found.values()), reverse=True), 1)}
    styled: list[Paragraph] = []
    for number, block in enumerate(shown):
        if isinstance(block, Paragraph) and block.heading:
            styled = [*(above for above in styled if above.heading < block.heading), block]
        elif isinstance(block, Paragraph) and number in found:
            # Below each styled heading that is no smaller, so that a wrong guess does not cut its section short.
            larger = [above.heading for above in styled if above.size >= block.size]
            block.heading = max(larger, default=0) + ranks[found[number]]


def _look(paragraph: Paragraph) -> _Look:
    words = (span for span in paragraph.spans if span.text.strip() and not span.style.is_markdown)
    return paragraph.size, all(span.style.bold for span in words)


def _stands_out(paragraph: Paragraph, usual_size: float, may_be_bold: bool) -> bool:
    text = paragraph.text.strip()
    is_other = paragraph.heading or paragraph.is_code or paragraph.is_quote or paragraph.label == ""
    if is_other or not paragraph.size or len(text) > _LONGEST or "\n" in text or sum(map(str.isalpha, text)) < 2:
        return False
    if _SENTENCE_END.search(text) or _NO_HEADING.search(text) or any(span.style.mono for span in paragraph.spans):
        return False
    size, is_bold = _look(paragraph)
    return size >= _LARGER * usual_size or (is_bold and may_be_bold and size >= usual_size)
