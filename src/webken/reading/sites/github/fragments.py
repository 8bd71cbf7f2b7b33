"""The fragments that GitHub's pages put in links to a place in a thread."""

import re

from msgspec import structs

from webken.model.document import Anchor, Reading

_INLINE_COMMENT = re.compile(r"(?:r|discussion-diff-)(\d+)")
_LINES_OF_FILE = re.compile(r"(diff-[\da-f]{64}|file-.+?)-?[LR]\d+(?:C\d+)?(?:-[LR]\d+(?:C\d+)?)?")
_PLACE = re.compile(r"(?:issuecomment-|pullrequestreview-|discussioncomment-|gistcomment-|discussion_r)\d+|diff-\w{64}")


def with_place(reading: Reading, fragment: str) -> Reading:
    """Gives a place the name that the link has for it, or says that the thread lacks it."""
    anchors = {anchor.name: anchor for anchor in reading.document.anchors}
    if fragment in anchors:
        return reading
    name, notices = fragment, reading.notices
    if comment := _INLINE_COMMENT.fullmatch(fragment):
        name = f"discussion_r{comment[1]}"
    elif (lines := _LINES_OF_FILE.fullmatch(fragment)) and lines[1] in anchors:
        name, notices = lines[1], [*notices, "the link names lines, and the section is their file"]
    elif lines:
        name = lines[1]
    if place := anchors.get(name):
        named = sorted([*reading.document.anchors, Anchor(fragment, place.start, place.end)], key=lambda at: at.start)
        return structs.replace(reading, document=structs.replace(reading.document, anchors=named), notices=notices)
    if _PLACE.fullmatch(name):
        return structs.replace(reading, notices=[*notices, "the comment or file that the link names is not in it"])
    return reading
