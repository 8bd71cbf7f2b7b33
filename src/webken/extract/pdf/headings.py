"""Which lines are headings: those that bookmarks name, and those that are set like headings."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from webken.extract.pdf.bookmarks import Bookmark
from webken.extract.pdf.lines import Line, phrases

_NOT_IN_KEY = re.compile(r"[\W_]+")
_LABEL = re.compile(r"(chapter|appendix|section|part|annex)?([a-z]|[ivx]+)?\d*")
_BULLET_BEFORE_NUMBER = re.compile(r"^[•●○◦▪■] (?=\d+\.\d)")
_NUMBERING = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.? +\S")
_BOOKMARK_NUMBER = re.compile(r"^([A-Z]|[IVX]+(-[A-Z]\d*[a-z]?)?|[\dA-Z.-]*\d|\w+ \d+:)[.)]? ")
_CAPTION = re.compile(r"(table|figure|fig\.|exhibit|chart|listing) *[A-Z]?[-.]?\d", re.IGNORECASE)
_CONTENTS_ENTRY = re.compile(r"(\. ?){4}|…")
_CONTINUED = re.compile(r"[(,–—-] ?(continued|cont[’']?d?\.?)\)?$", re.IGNORECASE)
_PAGE_NAME = re.compile(r"page \d+", re.IGNORECASE)
_WRAPPED_AT_HYPHEN = re.compile(r"-(?<=\w-)\n(?!and |or )")
_MAX_LINES = 3
_MINOR = 3  # Levels.
_MAX_UNPRINTED = 30
_MAX_LENGTH = 160
_MAX_BOLD_LENGTH = 100  # Of a heading that is no larger than the text.
_MAX_SENTENCE_WORDS = 6  # Of a heading that ends in a full stop.
_MAX_LABEL_LENGTH = 16  # Of "Appendix B" before a bookmark's title.
# Sizes, as multiples of the running text's:
_NOT_SMALLER = 0.95
_LARGER = 1.12
_SECTION_SIZE = 1.25
_CLEARLY_LARGER = 1.3
_TITLE_SIZE = 1.55
# In points:
_SAME_SIZE = 0.3
_NEAR_ABOVE, _NEAR_BELOW = 15, 60  # How far a heading may be from where its bookmark points.
# In ems:
_WRAP_STEP = 1.5
_MAX_STEP_TO_TEXT = 4
_SUMMARY_GAP = 1.5
_COLUMN_GAP = 2


class Heading(NamedTuple):
    level: int
    lines: list[Line]
    """Empty for a bookmark whose title is not on the page."""
    text: str
    bookmark: str = ""
    """The title of the bookmark that leads here."""


class Surroundings(NamedTuple):
    """What the rest of the PDF says about a page's headings."""

    bookmarks: list[Bookmark]
    body_size: float
    is_outlined: bool
    """Then a heading without a bookmark is a minor one, and must not end a section that has one."""
    is_first_page: bool
    letterhead: set[Line]
    """Lines that the pages before have too, however large."""
    nearby_lines: Callable[[], list[Line]]


def find_headings(lines: list[Line], around: Surroundings) -> dict[Line, list[Heading]]:
    """By the line at which they start."""
    bookmarks, body_size = around.bookmarks, around.body_size
    found: dict[Line, list[Heading]] = {}
    taken: set[Line] = set()
    keys = [_key(line.text) for line in lines] if bookmarks else []
    for bookmark in bookmarks if lines else ():
        level = min(bookmark.level, 6)
        if named := _named_by(bookmark, lines, keys, taken, body_size):
            found.setdefault(named[0], []).append(Heading(level, named, _unwrapped(named), bookmark.title))
            taken.update(named)
        elif not _PAGE_NAME.fullmatch(bookmark.title):
            found.setdefault(_pointed_at(bookmark, lines), []).append(Heading(level, [], bookmark.title))
    # A PDF that was cut out of a longer one may keep all its bookmarks, which then lead to the first page.
    if sum(not heading.lines for group in found.values() for heading in group) > _MAX_UNPRINTED:
        found = {line: kept for line, group in found.items() if (kept := [each for each in group if each.lines])}
    index = 0
    while index < len(lines):
        group = _with_wrapped_lines(lines, index, taken) if _stands_out(lines[index], body_size) else []
        text = _unwrapped(group)
        if group and group[0] not in around.letterhead and _is_heading(lines, index, group, text, body_size):
            heading = Heading(_level(text, group[0].size, around), group, text)
            if not _NUMBERING.match(text):
                heading = heading._replace(level=max([heading.level, *_levels_by_numbered(group[0], lines, around)]))
            found.setdefault(group[0], []).append(heading)
        index += len(group) or 1
    return found


def _levels_by_numbered(heading: Line, lines: list[Line], around: Surroundings) -> Iterator[int]:
    """A heading with no number is below each numbered one that is larger, and above none of its own size."""
    for line in lines + around.nearby_lines():
        if line.size > heading.size - _SAME_SIZE and (numbering := _NUMBERING.match(line.text)):
            # A bare number may be a year's, a step's or a footnote's.
            is_section = numbering[1] or (line in lines and line.y < heading.y and line.size > heading.size)
            if is_section and _stands_out(line, around.body_size):
                yield min(_level(line.text, line.size, around) + (line.size > heading.size + _SAME_SIZE), 6)


def _unwrapped(lines: list[Line]) -> str:
    if not lines:
        return ""
    text = _WRAPPED_AT_HYPHEN.sub("-", "\n".join([line.text for line in lines])).replace("\n", " ")
    return _BULLET_BEFORE_NUMBER.sub("", text)


def _pointed_at(bookmark: Bookmark, lines: list[Line]) -> Line:
    """The first line below its place, in its column."""
    below = [line for line in lines if bookmark.y is None or line.y >= bookmark.y]
    in_column = (line for line in below if _is_in_column(line, bookmark))
    return next(in_column, below[0] if below else lines[-1])


def _is_in_column(line: Line, bookmark: Bookmark) -> bool:
    return bookmark.x is None or line.right > bookmark.x + line.size


def _key(text: str) -> str:
    return _NOT_IN_KEY.sub("", unicodedata.normalize("NFKD", text).lower())


def _named_by(bookmark: Bookmark, lines: list[Line], keys: list[str], taken: set[Line], size: float) -> list[Line]:
    """The lines that spell a bookmark's title, with or without a number before it."""
    title = _key(bookmark.title) or bookmark.title
    bare = _key(_BOOKMARK_NUMBER.sub("", bookmark.title)) or title
    matches = []
    for start, line in enumerate(lines):
        key = ""
        for end in range(start, min(start + _MAX_LINES + 1, len(lines))):
            key += keys[end] or lines[end].text
            if lines[end] in taken or len(key) > len(title) + _MAX_LABEL_LENGTH:
                break
            if key == title or (key.endswith(bare) and _LABEL.fullmatch(key.removesuffix(bare))):
                if end == start or min(line.size, lines[end].size) >= size:
                    matches.append(lines[start : end + 1])
                break
        # A reference entry's name, with its summary further along the line.
        if keys[start].startswith(title) and line not in taken:
            parts = phrases(line.words, _SUMMARY_GAP * line.size)
            if len(parts) > 1 and _key("".join(word.text for word in parts[0])) == title:
                matches.append([line])

    def fitness(match: list[Line]) -> tuple[bool, bool, float, int]:
        near = bookmark.y is not None and -_NEAR_ABOVE < match[0].y - bookmark.y < _NEAR_BELOW
        return _stands_out(match[0], size), near and _is_in_column(match[0], bookmark), match[-1].size, len(match)

    return max(matches, key=fitness, default=[])


def _stands_out(line: Line, body_size: float) -> bool:
    return line.upright and (line.size > _LARGER * body_size or (line.bold and line.size > _NOT_SMALLER * body_size))


def _with_wrapped_lines(lines: list[Line], start: int, taken: set[Line]) -> list[Line]:
    """This line and those that it wraps onto."""
    first = lines[start]
    group: list[Line] = []
    for index in range(start, len(lines)):
        line = lines[index]
        if line in taken or abs(line.size - first.size) > _SAME_SIZE or (line.bold != first.bold and not line.mono):
            break
        if group and (not 0 < line.y - group[-1].y < _WRAP_STEP * line.size or _NUMBERING.match(line.text)):
            break
        group.append(line)
    return group


def _is_heading(lines: list[Line], index: int, group: list[Line], text: str, body_size: float) -> bool:
    first, last = group[0], group[-1]
    if len(group) > _MAX_LINES or len(text) > _MAX_LENGTH or sum(map(str.isalpha, text)) < 2:
        return False
    if _CONTENTS_ENTRY.search(text) or _CAPTION.match(text) or text[0] in "•●○◦▪‣[(" or text[-1] in ",;":
        return False
    if _CONTINUED.search(text):
        return False
    if text[-1] == "." and len(text.split()) > _MAX_SENTENCE_WORDS and not first.bold:
        return False
    parts = phrases(last.words, _COLUMN_GAP * last.size)
    if len(parts) > (2 if _NUMBERING.match(text) else 1):
        return False
    if len(parts) == 2 and len(parts[0]) > 1 and parts[1][-1].text.isdigit() and len(parts[1]) == 1:
        # An entry of the contents, with its page.
        return False
    above, below = lines[index - 1], lines[index + len(group) : index + len(group) + 1]
    if first.size > _LARGER * body_size:
        # A byline or a date is only a little larger than the text, and does not lead into it.
        return first.bold or first.size > _CLEARLY_LARGER * body_size or any(line.size < first.size for line in below)
    # Bold at the size of the text is also how terms, labels and emphasis are set.
    spaced = not index or not 0 <= first.y - above.y < _WRAP_STEP * first.size
    leads = bool(below) and 0 < below[0].y - last.y < _MAX_STEP_TO_TEXT * last.size
    if (numbering := _NUMBERING.match(text)) and numbering[1] and text[numbering.end() - 1].isupper():
        # Such as "4.2 Status register", which leads into a table.
        leads = True
    return spaced and leads and not text[0].islower() and text[-1] not in ".:" and len(text) < _MAX_BOLD_LENGTH


def _level(text: str, size: float, around: Surroundings) -> int:
    if numbering := _NUMBERING.match(text):
        return min(numbering[1].count(".") + (1 if around.is_outlined else 2), 6)
    ratio = size / around.body_size
    if ratio >= _TITLE_SIZE:
        level = 1
    elif ratio >= _SECTION_SIZE:
        level = 2
    elif ratio > _LARGER:
        level = 3
    else:
        level = 4
    is_title = level == 1 and around.is_first_page
    return min(level + _MINOR, 6) if around.is_outlined and not is_title else level
