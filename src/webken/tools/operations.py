"""A query that names one operation or schema of an API is about that section."""

import re

from webken.extract.data.openapi import METHODS
from webken.facts.data import Operation
from webken.facts.selection import Selection
from webken.model.document import Document
from webken.passages.outline import Section, outline_of
from webken.passages.queries import looks_like_code, parse_query
from webken.passages.terms import token_terms
from webken.reading.data_files import MEMBER_PART

_OPERATION = re.compile(rf"\b({'|'.join(METHODS)})\s+`?(?:https?://[^/\s]+)?(/[^\s`?,;]*)", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{[^/}]*\}|(?<=/):\w+|<[^/>]*>")
_ABOUT_ALL_OF_IT = re.compile(
    r"\b(param(eter)?s|arguments|fields|properties|request|body|schema|endpoint|operation|takes?|accepts?|required?)\b",
    re.IGNORECASE,
)
_METHODS_OF_VERBS: dict[str, tuple[str, ...]] = {}
_METHODS_OF_VERBS |= dict.fromkeys(("create", "add", "send", "submit", "upload"), ("POST", "PUT"))
_METHODS_OF_VERBS |= dict.fromkeys(("update", "change", "edit", "modify", "rename"), ("PATCH", "PUT", "POST"))
_METHODS_OF_VERBS |= dict.fromkeys(("delete", "remove"), ("DELETE",))
_PAGING = re.compile(r"\b(?:pag(?:e|ing) through|paginat\w+(?: through)?)", re.IGNORECASE)
_STATUS = re.compile(r"\b[2-5]\d\d\b")
_ABOUT_A_STATUS = "mean get return error status code response"
_LEVEL = 3
_LONGEST_TOP = 500
_FIRST_HITS, _HITS_WITH_NAMES = 3, 12
_SERVERS_PART = re.compile(r"^(/api)?(/v\d[\d.]*)?(?=/)")
_ROOM_FOR_NOTES = 600


def narrow_to_operation(selection: Selection, query: str, room: int) -> bool:
    """True if the section is the answer as it stands. A long one is searched for words that its opening lacks."""
    if not _is_all(selection):
        return False
    sections = _sections(selection.document)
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
    elif not named and _STATUS.search(query) and selection.again.tool == "web_fetch":
        found = _named_in_words(selection.document, query, with_rest=_ABOUT_A_STATUS)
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
    if not (ranking and _is_all(selection) and selection.again.tool == "web_fetch"):
        return
    # Paging is in the parameters of the operation that lists.
    best = _named_in_words(selection.document, _PAGING.sub("list", query))
    if best := best or _named_by_deed(selection.document, query):
        selection.data = Operation(_as_section(selection, best), best.start, best.end)
        return
    if not _ABOUT_ALL_OF_IT.search(query):
        return
    outline, asked = outline_of(selection.document), _terms(query)
    verb = _verb_in(query)
    found: list[tuple[tuple[int, bool], Section]] = []
    for place, hit in enumerate(ranking.hits[:_HITS_WITH_NAMES]):
        inner = outline.section_at(hit.entry.piece.end - 1)
        for section in inner.lineage if inner else ():
            if section.level == _LEVEL and _OPERATION.match(section.title):
                named = _words_naming(section, selection.document.markdown, asked)
                does_it = _does(section, verb, asked)
                if named or does_it or place < _FIRST_HITS:
                    found.append(((named, does_it), section))
    if found:
        _, best = max(found, key=lambda each: each[0])
        selection.data = Operation(_as_section(selection, best), best.start, best.end)


def find_operation(document: Document, name: str) -> Section | None:
    """By a request's method and address."""
    request = _OPERATION.fullmatch(name.strip().partition("?")[0])
    return _by_path(_sections(document), request[1].upper(), request[2]) if request else None


def _sections(document: Document) -> list[Section]:
    return [section for section in outline_of(document).sections if section.level == _LEVEL]


def _terms(text: str) -> set[str]:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)
    return {token_terms(word.lower()) for word in words if word.lower() not in ("a", "an", "the")}


def _terms_that_count(query: str) -> set[str]:
    return _terms(" ".join(parse_query(query).words))


def _names(section: Section, markdown: str) -> list[set[str]]:
    """The words of its id and of its summary, where there are several."""
    summary = "".join(markdown[section.start : min(section.end, section.start + _LONGEST_TOP)].split("\n", 3)[2:3])
    return [name for name in (_terms(section.anchor or ""), _terms(summary)) if len(name) > 1]


def _words_naming(section: Section, markdown: str, asked: set[str]) -> int:
    """How many words its id or its summary has, if the query has them all. "Trigger a run" names `trigger_run`."""
    return max((len(name) for name in _names(section, markdown) if name <= asked), default=0)


def _named_in_words(document: Document, query: str, with_rest: str = "") -> Section | None:
    """The one operation whose id or summary is all that the query says, but for numbers and the words `with_rest`."""
    asked = _terms(query)
    needed = _terms_that_count(query) - _terms(with_rest)
    found = [
        section
        for section in _sections(document)
        if _OPERATION.match(section.title)
        and any(needed <= name <= asked for name in _names(section, document.markdown))
    ]
    return found[0] if len(found) == 1 else None


def _named_by_deed(document: Document, query: str) -> Section | None:
    """The one operation that does it, for a query that is only a verb and its object, such as "send a message"."""
    if not (verb := _verb_in(query)):
        return None
    asked = _terms_that_count(query) - _terms(verb)
    found = [each for each in _sections(document) if _does(each, verb, asked) and _subject(each) == asked]
    return found[0] if len(found) == 1 else None


def _verb_in(query: str) -> str:
    return next((word for word in query.lower().split() if word in _METHODS_OF_VERBS), "")


def _subject(section: Section) -> set[str]:
    return _terms(_PLACEHOLDER.sub("", section.title.partition(" ")[2]).rstrip("/").rpartition("/")[2])


def _does(section: Section, verb: str, asked: set[str]) -> bool:
    """To create a berth is what `POST /berths` does, whatever its summary calls that."""
    if section.title.partition(" ")[0] not in _METHODS_OF_VERBS.get(verb, ()):
        return False
    subject = _subject(section)
    return bool(subject) and subject <= asked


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
    """A placeholder may have another name or be filled in, and either path may begin with `/api/v1` or the like."""
    paths = {
        section.title.partition(" ")[2]: section for section in sections if section.title.startswith(f"{method} /")
    }
    if path in paths:
        return paths[path]
    paths = {_PLACEHOLDER.sub("{}", own): section for own, section in reversed(paths.items())}
    wanted = _PLACEHOLDER.sub("{}", path)
    shortened = _SERVERS_PART.sub("", wanted)
    for fits in (
        [own for own in paths if own in (wanted, shortened)],
        [own for own in paths if _SERVERS_PART.sub("", own) == wanted],
        [own for own in paths if _is_filled_in(own, wanted)],
        [own for own in paths if _is_filled_in(own, shortened) or _is_filled_in(_SERVERS_PART.sub("", own), wanted)],
    ):
        # As in a router, a fixed step wins over a placeholder. Between two versions of a path there is no telling.
        fewest = min((own.count("{}") for own in fits), default=0)
        if best := [own for own in fits if own.count("{}") == fewest]:
            return paths.get(wanted) or (paths[best[0]] if len(best) == 1 else None)
    return None


def _is_filled_in(template: str, path: str) -> bool:
    steps, given = template.rstrip("/").split("/"), path.rstrip("/").split("/")
    return len(steps) == len(given) and all(step in ("{}", each) for step, each in zip(steps, given, strict=True))
