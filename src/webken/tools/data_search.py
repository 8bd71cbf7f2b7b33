"""Answering a query with rows or records. This runs in a thread: the work is NumPy's."""

import re
from collections.abc import Callable

import numpy as np

from webken.extract.data.matching import Matches
from webken.extract.data.phrases import untested_phrase, with_signs
from webken.extract.data.queries import Word, words_of
from webken.extract.data.records import Records
from webken.extract.data.search import Index
from webken.extract.data.sections import Sections
from webken.extract.data.tables import Table
from webken.extract.languages import file_name
from webken.facts.data import Entry, Matched
from webken.model.document import Document

# A Document with no more text than this beside its long tables is nothing but tables.
_MOST_OTHER_CHARS = 300
_MOST_SECTIONS = 5
_MOST_ENTRIES = 2_000
_WITH_PROSE = ("yaml", "toml", "xml")
_PROSE_LINE = re.compile(r"^[^|#\n].*", re.MULTILINE)


def search_data(
    document: Document, indexes: list[Index], query: str, span: tuple[int, int], resume: int | None, room: int
) -> tuple[list[Matched], bool]:
    """What matches within the span, and whether that is all that the Document has to say.

    `resume` is the offset of the match to go on from. Any other offset narrows the span.
    """
    text = document.markdown

    def is_met(word: Word) -> bool:
        return any(index.is_met(word) for index in indexes)

    signed = with_signs(query, is_met)
    words = words_of(signed, file_name(document.url), is_met)
    if document.data in _WITH_PROSE:
        words = [_as_written(word, is_met) for word in words]
    found = [_matched(index, text, words, span, resume, room) for index in indexes]
    found = [each for each in found if each.total]
    if document.kind != "openapi":
        for each in found:
            each.untested = untested_phrase(signed)
    if resume and any(each.skipped for each in found):
        return [each for each in found if each.skipped], True
    if document.kind == "openapi":
        few = [each for each in found if each.is_exact and each.count <= _MOST_SECTIONS]
        few = [each for each in few if len(each.entries[0].text) < room * 3 // 4]
        return few, bool(few)
    if document.data:
        # Prose may answer in other words.
        if document.data in _WITH_PROSE and not any(each.is_exact for each in found):
            # Passages must not pass for records that meet a condition.
            has_condition = any(word.name for word in words)
            return [each for each in found if each.entries or has_condition], False
        return found, bool(found)
    in_tables = sum(int((index.ends - index.starts).sum()) + len(getattr(index, "opening", "")) for index in indexes)
    is_all = len(text) - in_tables <= _MOST_OTHER_CHARS and not (document.left_out or _is_in_prose(text, words))
    complete = [each for each in found if each.is_exact]
    if not complete and not is_all and (unmet := _unmet(found, words)):
        return unmet, False
    if complete or not (is_all or document.kind == "office"):
        return complete, is_all and bool(complete)
    most = max((len(each.words) for each in found if each.entries), default=0)
    nearest = [each for each in found if each.entries and len(each.words) == most]
    return nearest or (found if is_all else []), is_all and bool(found)


def _is_in_prose(text: str, words: list[Word]) -> bool:
    """Even a line or two beside the tables may be the answer."""
    prose = " ".join(_PROSE_LINE.findall(text)).casefold()
    return bool(prose) and all(not word.name and word.text.casefold() in prose for word in words)


def _as_written(word: Word, is_met: Callable[[Word], bool]) -> Word:
    """`max-age=0` or `numpy>=2.0` is text to find, if nothing meets it as a condition and the file has it so."""
    if not (word.name and word.text) or word.others or word.is_order:
        return word
    written = Word(f"{word.name}{word.relation}{word.text}", is_exact=True)
    return written if is_met(written) and not is_met(word) else word


def _unmet(found: list[Matched], words: list[Word]) -> list[Matched]:
    """The tables in which no row meets a condition on one of their columns."""
    names = {name.casefold() for word in words if word.name for name in word.names}
    return [each for each in found if not each.entries and names.intersection(map(str.casefold, each.header))]


def _matched(
    index: Index, text: str, words: list[Word], span: tuple[int, int], resume: int | None, room: int
) -> Matched:
    within = (index.starts >= span[0]) & (index.starts < span[1])
    if not within.any():
        within = (index.ends > span[0]) & (index.starts < span[1])
    matches, skipped = index.search(words, within), 0
    if resume:
        places = np.flatnonzero(index.starts[matches.order] == resume)
        if len(places):
            skipped = int(places[0])
        else:
            within &= index.ends > resume
            matches = index.search(words, within)
    total = int(np.count_nonzero(within))
    entries = _entries(index, text, matches, skipped, room)
    found = Matched(entries, total, matches.complete, matches.words, matches.missing, skipped, total < len(within))
    if isinstance(index, Records) and not found.is_narrowed:
        items = index.array_around(matches.order)
        found.total, found.counts_parts = items or total, index.has_split_values and not items
    found.dropped, found.listed = matches.dropped, len(matches.order)
    found.uncompared, found.partial, found.unknown = matches.uncompared, matches.partial, matches.unknown
    found.language = index.language
    if isinstance(index, Sections):
        found.noun = "section"
    if isinstance(index, Table):
        found.noun = "row"
        found.header, found.opening, found.title = index.header, index.opening, index.title
        if total:
            found.span = int(index.starts[within][0]), int(index.ends[within][-1])
    return found


def _entries(index: Index, text: str, matches: Matches, skipped: int, room: int) -> list[Entry]:
    entries: list[Entry] = []
    for number in matches.order[skipped : skipped + _MOST_ENTRIES].tolist():
        entry = Entry(index.written(text, number), int(index.starts[number]), int(index.ends[number]))
        if isinstance(index, Records):
            entry.path, entry.is_whole = index.paths[number], index.is_whole(number)
        elif not isinstance(index, Sections):
            entry.cells = index.cells(text, number)
        entries.append(entry)
        if (room := room - len(entry.text)) < 0 and len(entries) > 1:
            break
    return entries
