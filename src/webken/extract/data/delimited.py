"""CSV and TSV as people save them: any usual delimiter, empty rows, and a title above the header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice
from typing import Literal, NamedTuple

from webken.extract.data.values import Malformed

_DELIMITERS = ",;\t|"
_SAMPLE_ROWS, _SAMPLE_CHARS = 200, 200_000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"]++|"")*+"(?![^\t\r\n])')
_STRAY_QUOTE = re.compile(r'(?<![^\t\n])"')
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_FRACTION = re.compile(r"[-+]?\d*[.,]\d+")
_YEAR = re.compile(r"(19|20)\d\d")


class Row(NamedTuple):
    cells: list[str]
    start: int
    end: int


class Sheet(NamedTuple):
    above: str
    """A title or comments."""
    header: list[str]
    """Empty when the first row is data."""
    rows: Iterator[Row]
    """Without the empty ones. Raises Malformed."""
    delimiter: str
    is_quoted: bool


def read_sheet(text: str) -> Sheet:
    hint = _EXCEL_HINT.match(text)
    start = hint.end() if hint else 0
    head = text[:_SAMPLE_CHARS]
    # A file that was typed has a space after each comma.
    delimiters = [
        f"{each} " if each != "\t" and head.count(f"{each} ") == head.count(each) else each for each in _DELIMITERS
    ]
    samples = {each: _sample(head, start, each) for each in (hint[1] if hint else delimiters)}
    delimiter = max(samples, key=lambda each: _regularity(samples[each]))
    is_quoted = _is_quoted(text, delimiter)
    if not (sample := samples[delimiter]):
        return Sheet("", [], _rows(text, start, delimiter, is_quoted), delimiter, is_quoted)
    first = sample[header_among([row.cells for row in sample])]
    above = "\n".join(" ".join(filter(None, row.cells)) for row in sample if row.start < first.start)
    is_data = all(_NUMBER.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in first.cells)
    is_data = is_data or sum(bool(_FRACTION.fullmatch(cell)) for cell in first.cells) * 2 > len(first.cells)
    header = [] if is_data else [cell.strip() for cell in first.cells]
    rows = _rows(text, first.start if is_data else first.end, delimiter, is_quoted)
    return Sheet(above, header, rows, delimiter, is_quoted)


def split_rows(lines: Iterable[str], delimiter: str, is_quoted: bool) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=delimiter[0], skipinitialspace=len(delimiter) > 1, quoting=quoting)


def as_csv(cells: list[str]) -> str:
    line = StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def _is_quoted(text: str, delimiter: str) -> bool:
    """Quotes mean nothing in most TSV, where a cell may well open with one."""
    return delimiter != "\t" or '"' not in text or not _STRAY_QUOTE.search(_QUOTED_CELL.sub("", text))


def _rows(text: str, start: int, delimiter: str, is_quoted: bool, *, strict: bool = True) -> Iterator[Row]:
    lines = StringIO(text, newline="")
    lines.seek(start)
    for cells in split_rows(lines, delimiter, is_quoted):
        end = lines.tell()
        if strict and end == len(text) and cells and "\n" in cells[-1] and not text.rstrip().endswith('"'):
            raise Malformed(text, start, "a quote in this row is never closed")
        if "".join(cells).strip():
            yield Row(cells, start, end)
        start = end


def _sample(head: str, start: int, delimiter: str) -> list[Row]:
    return list(islice(_rows(head, start, delimiter, _is_quoted(head, delimiter), strict=False), _SAMPLE_ROWS))


def _regularity(sample: list[Row]) -> tuple[float, int]:
    """The right delimiter gives the most rows one width. Decimal commas do too, but not in the header."""
    widths = Counter(len(row.cells) for row in sample if len(row.cells) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return (count / len(sample), width) if count * 3 > len(sample) else (0, 0)


def header_among(rows: list[list[str]]) -> int:
    """A title fills far fewer cells than a row does, even when a spreadsheet has padded it with delimiters."""
    filled = [sum(map(bool, cells)) for cells in rows]
    usual = sorted(filled)[len(filled) // 2]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for number, (cells, count) in enumerate(zip(rows, filled, strict=True)):
        is_comment = cells[0].startswith("#") and len(cells) != width
        # A data frame's header has no name for the first column.
        is_full = count * 2 > usual or (count == width - 1 and not cells[0])
        if is_full and len(cells) >= width - 1 and not is_comment:
            return number
    return 0
