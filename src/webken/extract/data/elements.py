"""TOML and XML as records: a table, a key or an element, just as it is written."""

import re
from collections.abc import Iterator
from typing import Literal

from webken.extract.data.splitting import Split
from webken.extract.data.toml_tables import read_tables, with_colons
from webken.extract.data.trees import Element, pointer_step
from webken.extract.data.xml_elements import as_keys_and_values, read_elements

Syntax = Literal["toml", "xml"]

# The longest that one of a kind, and one of many, may be without being split.
_LONGEST_MEMBER, _LONGEST_ITEM = 1_200, 3_000
_LONGEST_PROSE = 12_000
_DEEPEST = 24
_SENTENCE_END = re.compile(r"[.!?。](?:\s|</[^<>]++>)*+$")
_LONGEST_SENTENCE_END = 200
_SAYS_NOTHING = re.compile(r"\s*+(?:</?[^\s<>]++>\s*+)*+")


def split_elements(text: str, syntax: Syntax) -> Split:
    split = Split()
    _split_members(text, Element((), 0, len(text), (0, len(text)), _read(text, syntax)), "", split)
    return split


def as_searched(record: str, syntax: Syntax) -> str:
    """With keys and values as YAML has them, so that a condition means the same in each."""
    return with_colons(record) if syntax == "toml" else as_keys_and_values(record)


def spans_by_path(text: str, syntax: Syntax) -> Iterator[tuple[str, int, int]]:
    """Several may have one path."""
    level = [("", each) for each in _read(text, syntax)]
    for _ in range(_DEEPEST + 1):
        level = [(_path(above, each), each) for above, each in level]
        yield from ((path, each.start, each.end) for path, each in level)
        level = [(path, member) for path, each in level for member in each.members]


def _read(text: str, syntax: Syntax) -> list[Element]:
    return read_tables(text) if syntax == "toml" else read_elements(text)


def _path(above: str, element: Element) -> str:
    return above + "".join(map(pointer_step, element.steps))


def _is_long(element: Element) -> bool:
    return element.end - element.start > (_LONGEST_ITEM if element.is_item else _LONGEST_MEMBER)


def _split(text: str, element: Element, path: str, split: Split) -> None:
    """A long item is a record without its long members, if that makes it short. Otherwise each member is one."""
    number, key = len(split.paths), "" if element.steps[-1].isdecimal() else element.steps[-1]
    span = element.start, element.end
    if not (element.members and _is_long(element)) or path.count("/") >= _DEEPEST:
        split.add(path, key, span, number)
        return
    long = [each for each in element.members if _is_long(each)]
    rest = element.end - element.start - sum(each.inside[1] - each.inside[0] for each in long)
    if not element.is_item or rest > _LONGEST_ITEM:
        _split_members(text, element, path, split)
        return
    split.add(path, key, span, number)
    split.holes[number] = [each.inside for each in long]
    for each in long:
        _split(text, each, _path(path, each), split)
    split.parts[number] = slice(number + 1, len(split.paths))


def _split_members(text: str, element: Element, path: str, split: Split) -> None:
    """What stands between them, such as a header, a comment or text, is a record too."""
    at = element.start
    families: dict[str, int] = {}
    for member in [*element.members, None]:
        end = member.start if member else element.end
        if member and element.is_prose and not _is_long(member):
            # It stays in its sentence, which must not be shown without its `<emphasis>not</emphasis>`.
            if _is_enough_prose(text, at, end):
                split.add(path, "", (at, end), len(split.paths))
                at = end
            continue
        if not _SAYS_NOTHING.fullmatch(text, at, end):
            if path and at == element.start and not element.is_prose:
                # An opening tag or a header must not pass for all of its element.
                split.holes[len(split.paths)] = [(end, end)]
            split.add(path, "", (at, end), len(split.paths))
        if member:
            number, own = len(split.paths), _path(path, member)
            _split(text, member, own, split)
            if split.paths[number : number + 1] == [own]:
                split.spans[number] = (*split.spans[number][:2], families.setdefault(own.rpartition("/")[0], number))
            at = member.end


def _is_enough_prose(text: str, start: int, end: int) -> bool:
    if end - start > _LONGEST_PROSE:
        return True
    return end - start > _LONGEST_MEMBER and bool(_SENTENCE_END.search(text, end - _LONGEST_SENTENCE_END, end))
