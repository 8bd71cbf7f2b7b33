"""Count the comments that were left out, where the markup tells one from the next."""

import re
from itertools import compress, count

import numpy as np

from webken.extract.html.choice import Choice, Flags

# The surest sign first. A site that has one of them has it once on each comment, or on wrappers that nest.
_SIGNS = (
    "[id*=comment-], [id*=comment_]",
    "[itemtype$='/Comment'], [itemtype$='/UserComments']",
    ".comment, .comtr",
    ".comment-body, .comment-content, .comment-text, .commentBody",
)
_NUMBERED = re.compile(r"(?:[a-z]+[-_])?comment[-_](\d+)")


def left_out_comments(choice: Choice) -> tuple[int, Flags]:
    """How many there are, and their blocks. A comment with any of its text kept is not among them."""
    page = choice.page
    inside = np.zeros(len(choice.kept), bool)
    for sign in _SIGNS:
        marked = set(page.elements[0].select(sign))
        if sign == _SIGNS[0]:
            marked = {element for element in marked if _NUMBERED.fullmatch(element.attr("id") or "")}
        if not marked:
            continue
        # Wrappers of one comment start at the same block, or have the same number.
        found: set[str | int] = set()
        for index in compress(count(), map(marked.__contains__, page.elements)):
            span = choice.span(index)
            if span.stop and not choice.kept[span].any():
                numbered = _NUMBERED.fullmatch(page.elements[index].attr("id") or "")
                found.add(numbered[1] if numbered else int(span.start))
                inside[span] = True
        return len(found), inside
    return 0, inside
