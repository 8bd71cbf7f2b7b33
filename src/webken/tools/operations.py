"""A query that names one operation or schema of an API is about that section."""

import re

from webken.extract.data.openapi import METHODS
from webken.facts.selection import Selection
from webken.passages.outline import Section, outline_of
from webken.passages.queries import looks_like_code, parse_query

_OPERATION = re.compile(rf"\b({'|'.join(METHODS)})\s+`?(?:https?://[^/\s]+)?(/[^\s`?,;]*)", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{[^/}]*\}|(?<=/):\w+|<[^/>]*>")
_ABOUT_ALL_OF_IT = re.compile(
    r"param(eter)?s?|arguments?|fields?|properties|request|body|schema|endpoint|operation|takes?|accepts?|required?",
    re.IGNORECASE,
)
_ROOM_FOR_NOTES = 600


def narrow_to_operation(selection: Selection, query: str, room: int) -> bool:
    """True if the section is the answer as it stands. A long one is searched for words that its opening lacks."""
    if selection.section or selection.is_continued:
        return False
    sections = [section for section in outline_of(selection.document).sections if section.level == 3]
    named = {(method.upper(), path.rstrip(".")) for method, path in _OPERATION.findall(query)}
    # With one word that counts, a query of fillers alone is not taken at its word.
    words = parse_query(_OPERATION.sub(" ", query) + " request").words
    others = [word for word in words if not _ABOUT_ALL_OF_IT.fullmatch(word)]
    found = None
    if len(named) == 1:
        found = _by_path(sections, *named.pop())
    elif not named and len(others) == 1 and (looks_like_code(others[0]) or others[0] == query.strip().title()):
        found = next((section for section in sections if section.anchor == others[0]), None)
        others = []
    if not found:
        return False
    selection.section, selection.start, selection.stop = found.anchor, found.start, found.end
    opening = selection.document.markdown[found.start : min(found.start + room // 2, found.end)].lower()
    return found.end - found.start <= room - _ROOM_FOR_NOTES or all(word.lower() in opening for word in others)


def _by_path(sections: list[Section], method: str, path: str) -> Section | None:
    """A placeholder may have another name, and the path may begin with the server's."""
    paths = {
        _PLACEHOLDER.sub("{}", section.title.partition(" ")[2]): section
        for section in reversed(sections)
        if section.title.startswith(f"{method} /")
    }
    wanted = _PLACEHOLDER.sub("{}", path)
    return paths.get(wanted) or paths.get(re.sub(r"^(/api)?(/v\d+)?(?=/)", "", wanted))
