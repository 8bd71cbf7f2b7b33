"""Put superscripts, tracked changes and comments into Markdown that was written without them, and take hidden text out.

Each is found by the text around it. One that cannot be placed for certain is listed at the end instead.
"""

import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from webken.extract.escaping import escape
from webken.extract.office.spans import Span, Style, aside, comment, write_spans
from webken.model.receipts import OfficeItem

Kind = Literal["", "^", "_", "ins", "del", "hidden", "comment"]

_COUNTED_AS: dict[Kind, OfficeItem] = {
    "ins": "tracked changes",
    "del": "tracked changes",
    "hidden": "hidden passages",
    "comment": "comments",
}
_UNPLACED = {"^": "Superscript", "_": "Subscript", "ins": "Inserted", "del": "Deleted", "hidden": "Hidden"}
# What the two spellings of the text may differ in.
_SKIPPED = r"\s\x00-\x1f\\*~`|#>\[\]\xad\u200b"
_NOT_COMPARED = re.compile(f"[{_SKIPPED}]+")
_COMPARED = re.compile(rf"\]\([^()\s]*+\)|\[\^\w+\]:?|<br>|<a id=[^<>]*+></a>|([^{_SKIPPED}<]+|<)")
_CONTEXTS = (30, 8)
# Each search reads all of the text.
_MOST_CHARACTERS_SEARCHED = 2_000_000_000


class Piece(NamedTuple):
    text: str
    kind: Kind = ""
    author: str = ""


Marks = list[list[Piece]]
"""Each paragraph's pieces."""


def put_marks(markdown: str, paragraphs: Marks, counts: Counter[OfficeItem]) -> str:
    if not any(piece.kind for pieces in paragraphs for piece in pieces):
        return markdown
    texts = _Texts(markdown, paragraphs)
    edits, unplaced = [], []
    for pieces, number, span in texts.marked():
        piece = pieces[number]
        if span is not None and piece.kind in _COUNTED_AS:
            counts[_COUNTED_AS[piece.kind]] += 1
        if span is not None:
            edits.append((*span, _marked(pieces, number, markdown[span[0] : span[1]])))
        elif piece.kind == "comment":
            counts["comments"] += 1
            unplaced.append(_marked(pieces, number, ""))
        else:
            counts["unplaced marks"] += 1
            before = pieces[number - 1].text[-_CONTEXTS[0] :].strip() if number else ""
            label = f"{_UNPLACED[piece.kind]} after “{escape(before)}”" if before else _UNPLACED[piece.kind]
            unplaced.append(aside(" ".join(label.split()), escape(piece.text)).text)
    parts, position = [], 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        parts += [markdown[position:start], text]
        position = max(position, end)
    marked = "".join([*parts, markdown[position:]])
    return "\n\n".join([marked.rstrip(), *(text.strip() for text in unplaced)]) + "\n"


def _marked(pieces: list[Piece], number: int, written: str) -> str:
    text, kind, author = pieces[number]
    if kind == "comment":
        return comment(author, escape(text)).text.rstrip()
    if kind == "ins" or kind == "del":
        return f"<{kind}>{written}</{kind}>"
    if kind == "^" or kind == "_":
        # Whether it needs a mark, and brackets, depends on the characters beside it.
        before = pieces[number - 1].text[-1:] if number and not text[0].isspace() else " "
        after = pieces[number + 1].text[:1] if number + 1 < len(pieces) and not text[-1].isspace() else " "
        before, after = (each if each.isalnum() else "!" for each in (before, after))
        return write_spans([Span(before), Span(text.strip(), Style(script=kind)), Span(after)])[1:-1]
    return ""


class _Texts:
    """The file's text and the Markdown's, both without spaces and markup."""

    def __init__(self, markdown: str, paragraphs: Marks) -> None:
        self._paragraphs = paragraphs
        self._bare = [[_bare(piece) for piece in pieces] for pieces in paragraphs]
        self._source = "".join(map("".join, self._bare))
        runs = [match for match in _COMPARED.finditer(markdown) if match[1]]
        self._written = "".join([run[1] for run in runs])
        self._offsets = array("L", (offset for run in runs for offset in range(*run.span())))
        self._found: dict[str, tuple[list[int], list[int]]] = {}
        self._most_searches = _MOST_CHARACTERS_SEARCHED // (len(self._source) + len(self._written) + 1)

    def marked(self) -> Iterator[tuple[list[Piece], int, tuple[int, int] | None]]:
        """Each marked piece's paragraph, its number there, and where it stands in the Markdown."""
        position = 0
        for pieces, bare in zip(self._paragraphs, self._bare, strict=True):
            edges = list(accumulate(map(len, bare), initial=position))
            position = edges[-1]
            for number, piece in enumerate(pieces):
                if piece.kind == "comment" or (piece.kind and bare[number]):
                    yield pieces, number, self._find(edges[number], edges[number + 1], edges[0], position)

    def _find(self, start: int, end: int, first: int, last: int) -> tuple[int, int] | None:
        """The n-th of some words in the file is their n-th in the Markdown, if both have equally many."""
        for context in _CONTEXTS:
            left = max(first, start - context)
            key = self._source[left : min(last, end + context)]
            if key not in self._found:
                if not key or len(self._found) > self._most_searches:
                    break
                self._found[key] = _places(key, self._source), _places(key, self._written)
            in_source, in_written = self._found[key]
            if len(in_source) == len(in_written):
                found = in_written[bisect_left(in_source, left)] + start - left
                if start < end:
                    return self._offsets[found], self._offsets[found + end - start - 1] + 1
                place = self._offsets[found - 1] + 1 if start > left else self._offsets[found]
                return place, place
        return None


def _bare(piece: Piece) -> str:
    return "" if piece.kind == "comment" else _NOT_COMPARED.sub("", piece.text)


def _places(key: str, text: str) -> list[int]:
    places = [text.find(key)]
    while places[-1] >= 0:
        places.append(text.find(key, places[-1] + 1))
    return places[:-1]
