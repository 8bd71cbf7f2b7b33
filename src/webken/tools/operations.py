"""A query that names one operation or schema of an API is about that section."""

import re

from webken.extract.data.openapi import METHODS
from webken.facts.data import Operation
from webken.facts.selection import Selection
from webken.passages.outline import Section, outline_of
from webken.passages.queries import looks_like_code, parse_query
from webken.reading.data_files import MEMBER_PART

_OPERATION = re.compile(rf"\b({'|'.join(METHODS)})\s+`?(?:https?://[^/\s]+)?(/[^\s`?,;]*)", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{[^/}]*\}|(?<=/):\w+|<[^/>]*>")
_ABOUT_ALL_OF_IT = re.compile(
    r"\b(param(eter)?s|arguments|fields|properties|request|body|schema|endpoint|operation|takes?|accepts?|required?)\b",
    re.IGNORECASE,
)
_LEVEL = 3
_FIRST_HITS = 3
_ROOM_FOR_NOTES = 600


def narrow_to_operation(selection: Selection, query: str, room: int) -> bool:
    """True if the section is the answer as it stands. A long one is searched for words that its opening lacks."""
    if not _is_all(selection):
        return False
    sections = [section for section in outline_of(selection.document).sections if section.level == _LEVEL]
    named = {(method.upper(), path.rstrip(".")) for method, path in _OPERATION.findall(query)}
    # With one word that counts, a query of fillers alone is not taken at its word.
    words = parse_query(_OPERATION.sub(" ", query) + " request").words
    others = [word for word in words if not _ABOUT_ALL_OF_IT.fullmatch(word)]
    found = None
    if len(named) == 1:
        found = _by_path(sections, *named.pop())
    elif not named and (name := _name_in(query, others)):
        found = next((section for section in sections if section.anchor == name), None)
        others = []
    if not found:
        return False
    selection.section, selection.start, selection.stop = _as_section(selection, found), found.start, found.end
    opening = selection.document.markdown[found.start : min(found.start + room // 2, found.end)].lower()
    # web_recall takes no `section`, so it could not continue one.
    is_in_opening = selection.again.tool == "web_fetch" and all(word.lower() in opening for word in others)
    return is_in_opening or found.end - found.start <= room - _ROOM_FOR_NOTES


def lead_with_operation(selection: Selection, query: str) -> None:
    """Whoever asks what an operation takes wants all of its fields, and not those that share a word with the query."""
    ranking = selection.ranking
    if not (ranking and _is_all(selection) and _ABOUT_ALL_OF_IT.search(query) and selection.again.tool == "web_fetch"):
        return
    outline = outline_of(selection.document)
    for hit in ranking.hits[:_FIRST_HITS]:
        inner = outline.section_at(hit.entry.piece.end - 1)
        for section in inner.lineage if inner else ():
            if section.level == _LEVEL and _OPERATION.match(section.title):
                selection.data = Operation(_as_section(selection, section), section.start, section.end)
                return


def _is_all(selection: Selection) -> bool:
    return selection.stop - selection.start == len(selection.document.markdown)


def _as_section(selection: Selection, found: Section) -> str:
    """The spec may be a member of an archive."""
    return MEMBER_PART.join(filter(None, (selection.section, found.title)))


def _name_in(query: str, words: list[str]) -> str | None:
    """An id such as `pulls/list-files`, or one word that is written as code or as a schema's name."""
    if len(query.split()) == 1:
        name = query.strip().strip("`")
        return None if name.isalpha() and name.islower() else name
    return words[0] if len(words) == 1 and (looks_like_code(words[0]) or words[0].istitle()) else None


def _by_path(sections: list[Section], method: str, path: str) -> Section | None:
    """A placeholder may have another name, and the path may begin with the server's."""
    paths = {
        section.title.partition(" ")[2]: section for section in sections if section.title.startswith(f"{method} /")
    }
    if path in paths:
        return paths[path]
    paths = {_PLACEHOLDER.sub("{}", own): section for own, section in reversed(paths.items())}
    wanted = _PLACEHOLDER.sub("{}", path)
    return paths.get(wanted) or paths.get(re.sub(r"^(/api)?(/v\d+)?(?=/)", "", wanted))
