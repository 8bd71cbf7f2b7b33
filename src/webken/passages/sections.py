"""Finding the section that a heading's words or an anchor names."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from heapq import nlargest
from urllib.parse import unquote

from webken.passages.inline import plain
from webken.passages.listings import is_plain_text
from webken.passages.outline import DEFINITION, Outline, Section, slug
from webken.passages.plain_sections import plain_sections

_NUMBERING = re.compile(r"^(?:(?:chapter|section|appendix|part) )?([a-z]?[\d.]*\d\.?|[a-z]\.)(?: |$)")
_WORD = re.compile(r"\w+")
_VERSION = re.compile(r"v?(\d+(?:\.\d+)+)")
_PATH_SEPARATOR = " > "
_RULE = "\n\n---\n\n"


def find_section(outline: Outline, name: str) -> Section | None:
    """By anchor, by title, or by a heading path such as `Install > Linux`."""
    name = name.strip().lstrip("#").strip()
    found = _by_anchor(outline, name) or _by_title(outline.sections, name) or _by_path(outline, name)
    # A PDF's bookmark may be worded otherwise than its heading, which then has the bookmark as an anchor.
    found = found or _by_anchor(outline, slug(name))
    return found or _by_version(outline.sections, name) or _by_lead(outline.sections, name) or _by_line(outline, name)


def namesakes(outline: Outline, name: str) -> list[Section]:
    """The sections that a name fits equally, if it is a title that several have. The one that it finds is first."""
    found = find_section(outline, name)
    if not found or _numbered(plain(name).lower())[1] != (words := _numbered(found.title.lower())[1]):
        return []
    number = _numbered(name.lower())[0]
    others = [each for each in outline.sections if each is not found and _is_titled(each.title, number, words)]
    return [found, *others] if others else []


def nearest_sections(outline: Outline, name: str, count: int) -> list[Section]:
    """The sections whose title or anchor is most like this name."""
    wanted = _key(name)[:100]
    triples = {wanted[index : index + 3] for index in range(len(wanted))}

    def shared(section: Section) -> int:
        label = f"{section.title} {section.anchor}".lower()
        return sum(triple in label for triple in triples)

    def likeness(section: Section) -> float:
        labels = (_key(section.title), section.anchor.lower())
        return max(SequenceMatcher(None, wanted, label[:100]).ratio() + (wanted in label) for label in labels)

    # Comparing letter by letter is slow, so only the promising ones get it.
    return nlargest(count, nlargest(10 * count, outline.sections, key=shared), key=likeness)


def _by_anchor(outline: Outline, name: str) -> Section | None:
    for spelling in dict.fromkeys((name, unquote(name), f"user-content-{name}", name.removeprefix("user-content-"))):
        for anchor in outline.anchors:
            if anchor.name == spelling:
                around = outline.section_at(anchor.start)
                if around and around.start == anchor.start and anchor.end in (None, around.end):
                    return around
                end = anchor.end or _end_of_place(outline, anchor.start, around)
                return Section(anchor.name, DEFINITION, anchor.start, end, anchor.name, around)
        for section in outline.sections:
            if section.anchor == spelling:
                return section
    return None


def _end_of_place(outline: Outline, start: int, around: Section | None) -> int:
    """An anchor in running text leads to the rest of that text, and one at a rule as far as the next such anchor."""
    markdown = outline.layout.markdown
    later = (heading.start for heading in outline.layout.headings if heading.start > start)
    end = next(later, len(markdown))
    if markdown.endswith(_RULE, 0, start):
        ruled = (each.start for each in outline.anchors if markdown.endswith(_RULE, 0, each.start))
        end = next((place - len(_RULE) for place in ruled if start < place < end), end)
    return min(end, around.end) if around else end


def _by_title(sections: list[Section], name: str) -> Section | None:
    whole = plain(unquote(name)).lower()
    number, words = _numbered(whole)
    symbol = whole.removesuffix("()") or whole
    if not whole:
        return None
    tests: tuple[Callable[[Section], bool], ...] = (
        lambda section: section.title == name,
        lambda section: whole in (section.title.lower(), section.anchor.lower(), slug(section.title)),
        lambda section: _is_titled(section.title, number, words),
        lambda section: section.level == DEFINITION and _names(section, symbol),
        lambda section: f".{section.declares}".lower().replace("::", ".").endswith(f".{symbol.replace('::', '.')}"),
    )
    return next((section for test in tests for section in sections if test(section)), None)


def _by_version(sections: list[Section], name: str) -> Section | None:
    """The one heading that has this version among other words, as in "Release 1.2.0 (May 2020)"."""
    if not (version := _VERSION.fullmatch(name)):
        return None
    pattern = re.compile(rf"(?<![\w.])v?{re.escape(version[1])}(?![\w+~-]|\.\w)", re.IGNORECASE)
    found = [each for each in sections if each.level != DEFINITION and pattern.search(each.title)]
    return found[0] if len(found) == 1 else None


def _by_lead(sections: list[Section], name: str) -> Section | None:
    """The one heading that has these words before a bracket, as in "9.5.3 Dispose ( a, b )"."""
    number, words = _numbered(plain(name).lower())
    found = [each for each in sections if _is_titled(each.title.partition("(")[0], number, words)]
    return found[0] if len(found) == 1 else None


def _by_line(outline: Outline, name: str) -> Section | None:
    """In plain text, the one line that is set as a heading and has this name."""
    if not is_plain_text(outline.layout):
        return None
    number, words = _numbered(name.lower())
    found = [each for each in plain_sections(outline.layout) if _is_titled(each.title, number, words)]
    return found[0] if len(found) == 1 else None


def _is_titled(title: str, number: str, words: list[str]) -> bool:
    """Either the number or the words are enough, but neither may be wrong."""
    own_number, own_words = _numbered(title.lower())
    if not words:
        return bool(number) and number == own_number
    return words == own_words and (number == own_number or not (number and own_number))


def _numbered(title: str) -> tuple[str, list[str]]:
    found = _NUMBERING.match(title)
    return found[1].rstrip(".") if found else "", _WORD.findall(title, found.end() if found else 0)


def _names(definition: Section, wanted: str) -> bool:
    """`Path.glob` and `glob` both name `pathlib.Path.glob`."""
    return f".{definition.anchor}".lower().endswith(f".{wanted}") or definition.title.lower().startswith(
        (f"{wanted} ", f"{wanted}(", f"{wanted}=")
    )


def _by_path(outline: Outline, name: str) -> Section | None:
    found: Section | None = None
    for step in name.split(_PATH_SEPARATOR):
        inside = [each for each in outline.sections if not found or found.start < each.start < found.end]
        if not (found := _by_title(inside, step.strip())):
            return None
    return found


def _key(title: str) -> str:
    lower = plain(title).lower()
    return _NUMBERING.sub("", lower) or lower
