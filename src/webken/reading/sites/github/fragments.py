"""The fragments that GitHub's pages put in links to a place in a thread."""

import re

from msgspec import structs

from webken.model.document import Anchor, Reading

_INLINE_COMMENT = re.compile(r"(?:r|discussion-diff-)(\d+)")
_LINES_OF_FILE = re.compile(r"(diff-[\da-f]{64}|file-.+?)-?[LR]\d+(?:C\d+)?(?:-[LR]\d+(?:C\d+)?)?")
_LINE_OF_STEP = re.compile(r"(step:\d+)(?::\d+)?(?:-\d+)?")


def with_place(reading: Reading, fragment: str) -> Reading:
    """Gives a place the name that the link has for it."""
    anchors = {anchor.name: anchor for anchor in reading.document.anchors}
    notices = []
    if step := _LINE_OF_STEP.fullmatch(fragment):
        names = [step[1]]
        notices = ["the section is all that was logged in the seconds when the link's step ran"]
    elif fragment in anchors:
        return reading
    elif comment := _INLINE_COMMENT.fullmatch(fragment):
        names = [f"discussion_r{comment[1]}", f"commitcomment-{comment[1]}"]
    elif lines := _LINES_OF_FILE.fullmatch(fragment):
        names, notices = [lines[1]], ["the link names lines, and the section is their file"]
    else:
        return reading
    if not (place := next((anchors[name] for name in names if name in anchors), None)):
        return reading
    named = sorted([*reading.document.anchors, Anchor(fragment, place.start, place.end)], key=lambda at: at.start)
    document = structs.replace(reading.document, anchors=named)
    return structs.replace(reading, document=document, notices=[*reading.notices, *notices])
