"""One file of a repository."""

import re
from itertools import accumulate

from msgspec import structs

from webken.context import Context
from webken.extract.data import with_records
from webken.extract.decoding import read_text
from webken.extract.languages import language_of_name
from webken.extract.sniffing import is_binary, language_of
from webken.extract.text import convert_markdown, fence
from webken.model.document import Anchor, Document, Method, Reading
from webken.model.errors import Error
from webken.model.receipts import Count, SiteReceipt
from webken.reading.conversion import read_bytes
from webken.reading.options import ReadOptions
from webken.workers.off_loop import run_off_loop

_DATA = ("json", "jsonl", "yaml", "csv", "tsv")
_LINES = re.compile(r"#?(L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?)")


async def read_file(
    context: Context, data: bytes, url: str, options: ReadOptions, method: Method, private: bool
) -> Reading:
    is_data = language_of_name(url) in _DATA and data.strip() and not _LINES.fullmatch(options.section or "")
    if is_data or is_binary(data[:1024]):
        reading = await read_bytes(context, data, url=url, content_type=None, private=private, options=options)
        return structs.replace(reading, method=method)
    document = await as_document(data, url, options.section)
    return Reading(document=document, url=url, method=method, private=private, size=len(data))


async def as_document(data: bytes, url: str, section: str | None = None) -> Document:
    """Source stays source, HTML included."""
    return await run_off_loop(len(data), _decoded_document, data, url, section)


def _decoded_document(data: bytes, url: str, section: str | None) -> Document:
    text, undecoded = read_text(data)
    return structs.replace(_as_document(text, url, section), undecoded=undecoded)


def _as_document(text: str, url: str, section: str | None) -> Document:
    language = language_of_name(url) or "text"
    lines = _LINES.fullmatch(section or "")
    if language == "markdown" and not lines:
        return structs.replace(convert_markdown(text, url=url), obstacle=None)
    markdown = fence(text, language)
    starts = list(accumulate(len(line) + 1 for line in markdown.split("\n")))
    count = len(starts) - 3
    anchors = []
    if lines:
        first, last = sorted((int(lines[2]), int(lines[3] or lines[2])))
        if not 1 <= first <= count:
            raise Error("section_not_found", f"The file has {count} lines, so no line {first}.", "Give other lines.")
        anchors.append(Anchor(lines[1], starts[first - 1], starts[min(last, count)]))
    receipt = SiteReceipt(counts=[Count("line", count)], source_lines=count)
    document = Document(markdown=markdown, kind="text", url=url, anchors=anchors, receipt=receipt)
    return document if lines else with_records(document, language_of(text, None, url))
