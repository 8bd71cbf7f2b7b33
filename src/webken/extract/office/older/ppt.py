"""The marks of a PowerPoint 97-2003 presentation. The numbers are those of Microsoft's [MS-PPT]."""

import re
from collections.abc import Iterator
from struct import unpack_from

from olefile import OleFileIO

from webken.extract.office.older.marks import Kind, Marks, Piece

_WIDE_TEXT, _STYLES, _NARROW_TEXT, _STRING, _EXTENSIONS, _COMMENT = 4000, 4001, 4008, 4026, 5003, 12000
_MASTER = 1016
_HEADER = 8
_IS_CONTAINER = 0xF
# A mask says which fields follow it, in this order. These are their bits and sizes, up to the one that we need.
_BEFORE_TABS = (
    (0xF, 2),
    (0x80, 2),
    (0x10, 2),
    (0x40, 2),
    (0x20, 4),
    *((1 << bit, 2) for bit in (8, 10, 11, 12, 13, 14, 15)),
)
_AFTER_TABS = ((0x10000, 2), (0xE0000, 2), (0x200000, 2))
_BEFORE_SHIFT = ((0xFFFF, 2), *((1 << bit, 2) for bit in (16, 17, 21, 22, 23)), (0x40000, 4))
_HAS_TABS, _HAS_SHIFT = 0x100000, 0x80000


def read_ppt(file: OleFileIO) -> Marks:
    texts: list[list[Piece]] = []
    comments: list[Piece] = []
    for kind, data in _records(file.openstream("PowerPoint Document").read()):
        if kind in (_WIDE_TEXT, _NARROW_TEXT):
            texts.append([Piece(data.decode("utf-16-le" if kind == _WIDE_TEXT else "latin-1", "replace"))])
        elif kind == _STYLES and texts:
            texts[-1] = list(_runs("".join([piece.text for piece in texts[-1]]), data))
        elif kind == _COMMENT:
            strings = [each.decode("utf-16-le", "replace") for inner, each in _records(data) if inner == _STRING]
            if len(strings) > 1:
                comments.append(Piece(strings[1], "comment", strings[0]))
    paragraphs: Marks = []
    for pieces in texts:
        paragraphs.append([])
        for piece in pieces:
            for number, line in enumerate(re.split("[\r\x0b]", piece.text)):
                if number:
                    paragraphs.append([])
                if line:
                    paragraphs[-1].append(piece._replace(text=line))
    # A slide that was edited may be in the file twice.
    return [*paragraphs, *([each] for each in dict.fromkeys(comments))]


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    """A container's records follow its header, so stepping over only that reads them all in order."""
    position = 0
    while position + _HEADER <= len(stream):
        version, kind, size = unpack_from("<HHI", stream, position)
        position += _HEADER
        holds_records = version & _IS_CONTAINER == _IS_CONTAINER or kind == _EXTENSIONS
        if not holds_records or kind in (_MASTER, _COMMENT):
            yield kind, stream[position : position + size]
            position += size


def _runs(text: str, styles: bytes) -> Iterator[Piece]:
    """The paragraphs' styles come first, and then the characters'. Both cover one character more than the text has."""
    position = covered = 0
    while covered <= len(text):
        count, mask = unpack_from("<I2xI", styles, position)
        position += 10 + _size(mask, _BEFORE_TABS)
        if mask & _HAS_TABS:
            position += 2 + 4 * unpack_from("<H", styles, position)[0]
        position += _size(mask, _AFTER_TABS)
        covered += count
    start = covered = 0
    kind: Kind = ""
    while covered < len(text):
        count, mask = unpack_from("<II", styles, position)
        position += 8 + _size(mask, _BEFORE_SHIFT)
        own: Kind = ""
        if mask & _HAS_SHIFT:
            [shift] = unpack_from("<h", styles, position)
            position += 2
            if shift:
                own = "^" if shift > 0 else "_"
        if own != kind:
            yield Piece(text[start:covered], kind)
            start, kind = covered, own
        covered += count
    yield Piece(text[start:], kind)


def _size(mask: int, fields: tuple[tuple[int, int], ...]) -> int:
    return sum(size for bits, size in fields if mask & bits)
