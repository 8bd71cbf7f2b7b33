"""Ranges of a PDF's pages, as in "1,4,7-9"."""

import re
from collections.abc import Iterable
from itertools import groupby

from webken.model.errors import Error
from webken.model.text import counted, shorten

MAX_PAGES = 2_000
MOST_PICTURES = 3
_RANGE = re.compile(r"\s*([0-9]{1,9})\s*(?:([-–])\s*([0-9]{0,9})\s*)?")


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
            raise Error("bad_pages", f"There is no page {first}: this PDF has {counted(page_count, 'page')}.", example)
        chosen.update(range(first, min(last, page_count, first + MAX_PAGES) + 1))
        if len(chosen) > MAX_PAGES:
            raise Error("too_many_pages", f"One call reads at most {MAX_PAGES:,} pages.", "Give a shorter page range.")
    return sorted(chosen)


def page_of_fragment(section: str | None) -> str | None:
    """The page that a link's `#page=3` names."""
    fragment = re.match(r"#?page=([0-9]{1,9})", section or "")
    return fragment[1] if fragment else None


def spell_pages(numbers: Iterable[int]) -> str:
    """The reverse of `select_pages`."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def name_pages(numbers: list[int]) -> str:
    return f"page {numbers[0]}" if len(numbers) == 1 else f"pages {shorten(spell_pages(numbers), 120)}"


def name_unread(numbers: list[int]) -> str:
    return f'Not read: {name_pages(numbers)}; ask for pages "{spell_pages(numbers[:MAX_PAGES])}".' if numbers else ""
