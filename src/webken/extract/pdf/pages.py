"""Pages as they are read and cached, the ranges that name them, and the Document that they make."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal

from msgspec import Struct

from webken.model.document import Anchor, Document
from webken.model.errors import Error
from webken.model.text import shorten

MAX_PAGES = 2_000

State = Literal["text", "blank", "scanned", "picture", "ocr", "damaged"]
_RANGE = re.compile(r"\s*([0-9]{1,9})\s*(?:([-–])\s*([0-9]{0,9})\s*)?")
_NOTES: dict[State, str] = {
    "blank": "[This page is blank.]",
    "scanned": "[This page is a scan or a picture, with no text layer.]",
    "picture": "[This page is a picture, in which OCR found no text.]",
    "ocr": "[Read by OCR; it may hold mistakes.]",
    "damaged": "[This page is damaged and could not be read.]",
}
_RECEIPTS: dict[State, str] = {
    "scanned": "scanned, with no text read",
    "picture": "only a picture",
    "ocr": "read by OCR",
    "damaged": "damaged",
}


class Page(Struct, array_like=True):
    number: int
    text: str
    state: State = "text"
    anchors: list[Anchor] = []
    """Its headings, at offsets into `text`."""
    trimmed: bool = False
    """A running header or footer was left out."""


class Facts(Struct, array_like=True):
    """What is true of the whole PDF."""

    page_count: int
    title: str | None
    author: str | None
    date: str | None


def select_pages(pages: str | None, page_count: int) -> list[int]:
    """The pages that a call names, in order; without any, as many as one call may read."""
    if pages is None:
        return list(range(1, min(page_count, MAX_PAGES) + 1))
    example = f'Give pages like "3", "1-5" or "1,4,7-9", between 1 and {page_count}.'
    chosen: set[int] = set()
    for part in pages.split(","):
        if not (match := _RANGE.fullmatch(part)):
            raise Error("bad_pages", f'"{shorten(pages, 60)}" is not a page range.', example)
        first = int(match[1])
        last = int(match[3] or max(first, page_count)) if match[2] else first
        if first < 1 or last < first:
            raise Error("bad_pages", f'The page range "{part.strip()}" starts below 1 or runs backwards.', example)
        if first > page_count:
            raise Error("bad_pages", f"There is no page {first}: this PDF has {_counted(page_count)}.", example)
        chosen.update(range(first, min(last, page_count, first + MAX_PAGES) + 1))
        if len(chosen) > MAX_PAGES:
            raise Error("too_many_pages", f"One call reads at most {MAX_PAGES:,} pages.", "Give a shorter page range.")
    return sorted(chosen)


def spell_pages(numbers: Iterable[int]) -> str:
    """The reverse of `select_pages`."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def assemble(facts: Facts, pages: list[Page], *, url: str | None, unread: list[int], advice: str = "") -> Document:
    """`unread` are the pages that were wanted and not read; `advice` says how to read scanned ones."""
    parts, anchors, offset = [], [], 0
    for page in pages:
        head = "\n\n".join(filter(None, (f"--- Page {page.number} ---", _NOTES.get(page.state))))
        part = f"{head}\n\n{page.text}" if page.text else head
        anchors.append(Anchor(f"page={page.number}", offset, offset + len(part)))
        anchors += [Anchor(anchor.name, offset + len(head) + 2 + anchor.start) for anchor in page.anchors]
        parts.append(part)
        offset += len(part) + 2
    rest = f'Not read: {_named(unread)}; ask for pages "{spell_pages(unread[:MAX_PAGES])}".' if unread else ""
    markdown = "\n\n".join([*parts, f"[{rest}]"] if rest else parts) + "\n"
    return Document(
        markdown=markdown,
        kind="pdf",
        url=url,
        title=facts.title,
        author=facts.author,
        date=facts.date,
        anchors=_numbered(anchors),
        receipt=" ".join(filter(None, (_receipt(facts, pages), advice, rest))),
    )


def _receipt(facts: Facts, pages: list[Page]) -> str:
    whole = len(pages) == facts.page_count
    notes = [_counted(len(pages)) if whole else f"{_named([page.number for page in pages])} of {facts.page_count}"]
    for state, note in _RECEIPTS.items():
        if numbers := [page.number for page in pages if page.state == state]:
            notes.append(f"{_named(numbers)} {note}")
    if any(page.trimmed for page in pages):
        notes.append("running headers and footers left out (raw keeps them)")
    receipt = "; ".join(notes)
    return f"{receipt[0].upper()}{receipt[1:]}."


def _numbered(anchors: list[Anchor]) -> list[Anchor]:
    """Headings that share a name are told apart as on GitHub: `notes`, `notes-1`."""
    seen: dict[str, int] = {}
    for index, anchor in enumerate(anchors):
        seen[anchor.name] = repeats = seen.get(anchor.name, -1) + 1
        if repeats:
            anchors[index] = Anchor(f"{anchor.name}-{repeats}", anchor.start)
    return anchors


def _named(numbers: list[int]) -> str:
    return f"page {numbers[0]}" if len(numbers) == 1 else f"pages {shorten(spell_pages(numbers), 120)}"


def _counted(pages: int) -> str:
    return "1 page" if pages == 1 else f"{pages} pages"
