"""The marks of a Word 97-2003 document. The numbers and names in capitals are those of Microsoft's [MS-DOC]."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from struct import unpack_from

from olefile import OleFileIO

from webken.extract.office.older.marks import Kind, Marks, Piece

_WORD_97 = 0xC1
_USES_TABLE_1 = 0x0200
_LENGTHS, _TABLES = 0x4C, 0x9A
_COMMENT_AUTHORS, _COMMENT_TEXTS, _RUN_PAGES, _PIECES, _AUTHOR_NAMES = 4, 5, 12, 33, 36
_IS_ONE_BYTE = 1 << 30
_PAGE = 512
_COMMENT_RECORD, _AUTHOR_IN_RECORD = 30, 20
_SCRIPT = 0x2A48
_SCRIPTS: dict[int, Kind] = {1: "^", 2: "_"}
# The first that a run has is its kind.
_SWITCHES: dict[int, Kind] = {0x083C: "hidden", 0x0800: "del", 0x0801: "ins"}
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_CONTROL = re.compile("([\r\x07\x0c\x05\x13\x14\x15])")
_FIELD_START, _FIELD_RESULT, _FIELD_END, _COMMENT = "\x13", "\x14", "\x15", "\x05"


def read_doc(file: OleFileIO) -> Marks | None:
    main = file.openstream("WordDocument").read()
    version, flags = unpack_from("<2xH6xH", main)
    if version < _WORD_97:
        return None
    stream = file.openstream("1Table" if flags & _USES_TABLE_1 else "0Table").read()
    places = [unpack_from("<II", main, _TABLES + 8 * number) for number in range(_AUTHOR_NAMES + 1)]
    tables = {number: stream[start : start + size] for number, (start, size) in enumerate(places)}
    pieces = list(_pieces(main, tables[_PIECES], _runs(main, tables[_RUN_PAGES])))
    # The stories follow one another: the body, the footnotes, the headers, one that is unused, and the comments.
    body, notes, headers, unused, remarks = unpack_from("<5I", main, _LENGTHS)
    start = body + notes + headers + unused
    comments = _comments("".join([piece.text for piece in pieces])[start : start + remarks], tables)
    return _paragraphs(list(_up_to(pieces, body + notes)), iter(comments))


def _runs(main: bytes, pages: bytes) -> list[tuple[int, Kind]]:
    """Where in the stream each run of like characters starts."""
    count = (len(pages) - 4) // 8
    runs: list[tuple[int, Kind]] = [(0, "")]
    for number in dict.fromkeys(unpack_from(f"<{count}I", pages, 4 * (count + 1))):
        page = main[number * _PAGE : (number + 1) * _PAGE]
        starts = unpack_from(f"<{page[-1]}I", page)
        for start, offset in zip(starts, page[4 * (len(starts) + 1) :], strict=False):
            settings = page[2 * offset + 1 : 2 * offset + 1 + page[2 * offset]] if offset else b""
            if (kind := _kind(settings)) != runs[-1][1]:
                runs.append((start, kind))
    return sorted(runs)


def _kind(settings: bytes) -> Kind:
    values, position = {}, 0
    while position + 2 < len(settings):
        code, first = unpack_from("<HB", settings, position)
        values[code] = first
        position += 2 + (_OPERAND_SIZES[code >> 13] or first + 1)
    switched = (kind for code, kind in _SWITCHES.items() if values.get(code, 0) & 1)
    return next(switched, _SCRIPTS.get(values.get(_SCRIPT, 0), ""))


def _pieces(main: bytes, table: bytes, runs: list[tuple[int, Kind]]) -> Iterator[Piece]:
    """All of the text, in its order. Each character is one of Word's, so half of an emoji counts as one."""
    position = 0
    while table[position] == 1:
        position += 3 + unpack_from("<H", table, position + 1)[0]
    count = (unpack_from("<I", table, position + 1)[0] - 4) // 12
    edges = unpack_from(f"<{count + 1}I", table, position + 5)
    if edges != tuple(sorted(edges)) or edges[-1] > len(main):
        raise ValueError("The pieces hold more text than the file does.")
    starts = [start for start, _ in runs]
    for number, (first, last) in enumerate(pairwise(edges)):
        [place] = unpack_from("<I", table, position + 5 + 4 * len(edges) + 8 * number + 2)
        width, start = (1, (place - _IS_ONE_BYTE) // 2) if place & _IS_ONE_BYTE else (2, place)
        end = start + width * (last - first)
        index = bisect_right(starts, start)
        for left, right in pairwise([start, *starts[index : bisect_right(starts, end)], end]):
            data = main[left:right]
            units = unpack_from(f"<{len(data) // 2}H", data) if width == 2 else None
            text = data.decode("cp1252", "replace") if units is None else "".join(map(chr, units))
            yield Piece(text, runs[index - 1][1])
            index += 1


def _up_to(pieces: list[Piece], length: int) -> Iterator[Piece]:
    for piece in pieces:
        if length > 0:
            yield piece._replace(text=piece.text[:length])
        length -= len(piece.text)


def _comments(text: str, tables: dict[int, bytes]) -> list[Piece]:
    names, position = [], 0
    while position < len(packed := tables[_AUTHOR_NAMES]):
        end = position + 2 + 2 * unpack_from("<H", packed, position)[0]
        names.append(packed[position + 2 : end].decode("utf-16-le", "replace"))
        position = end
    records = tables[_COMMENT_AUTHORS]
    count = max(len(records) - 4, 0) // (4 + _COMMENT_RECORD)
    comments = []
    for number, (start, end) in enumerate(
        pairwise(unpack_from(f"<{count + 1}I", tables[_COMMENT_TEXTS]) if count else ())
    ):
        [author] = unpack_from("<H", records, 4 * (count + 1) + _COMMENT_RECORD * number + _AUTHOR_IN_RECORD)
        lines = ["".join([piece.text for piece in line]) for line in _paragraphs([Piece(text[start:end])], iter(()))]
        comments.append(Piece(" ".join(lines), "comment", names[author] if author < len(names) else ""))
    return comments


def _paragraphs(pieces: list[Piece], comments: Iterator[Piece]) -> Marks:
    """Without the instructions of fields, and with each comment where it is anchored."""
    paragraphs: Marks = [[]]
    in_instruction: list[bool] = []
    for piece in pieces:
        for part in filter(None, _CONTROL.split(piece.text)):
            if part == _FIELD_START:
                in_instruction.append(True)
            elif part in (_FIELD_RESULT, _FIELD_END):
                in_instruction[-1:] = [False] if part == _FIELD_RESULT else []
            elif part == _COMMENT:
                paragraphs[-1] += filter(None, [next(comments, None)])
            elif _CONTROL.match(part):
                paragraphs.append([])
            elif not any(in_instruction):
                text = part.replace("\x1e", "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                paragraphs[-1].append(Piece(re.sub("[\x00-\x08\x1f]", "", text) or " ", piece.kind))
    return paragraphs
