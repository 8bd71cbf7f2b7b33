"""Data files. Specs, notebooks, feeds and archives become Markdown, and the others stay as their source."""

from typing import Any

from msgspec import structs

from webken.extract.data.values import Malformed, Syntax, json_values, load
from webken.extract.text import convert_markdown, inside_fence
from webken.model.document import Document
from webken.model.receipts import Count, DataForm, DataReceipt, Stop
from webken.model.result import DEFAULT_CHARS


def convert_data(fenced: Document, form: DataForm, *, raw: bool) -> Document:
    """`fenced` is the file as plain text, which is also what a malformed one comes back as."""
    text = inside_fence(fenced.markdown)[1]
    try:
        if form == "feed":
            return fenced if raw else _feed(text, fenced.url)
        if form == "csv":
            return structs.replace(fenced, data="csv", receipt=_count_rows(text, raw))
        syntax, value = _parse(text, "yaml" if form == "yaml" else "jsonl" if form == "jsonl" else "json")
        written = None if raw else _notebook(value, fenced.url) or _manual(value, text, fenced)
    except Malformed as fault:
        return structs.replace(
            fenced, receipt=DataReceipt(form=form, stop=Stop(fault.line, fault.column, fault.reason))
        )
    if written:
        return written
    if not isinstance(value, dict | list) or not value:
        return fenced
    count = Count("key" if isinstance(value, dict) else "record" if syntax == "jsonl" else "item", len(value))
    return structs.replace(fenced, data=syntax, receipt=DataReceipt(form=syntax, counts=[count], is_raw=raw))


def with_records(fenced: Document, language: str) -> Document:
    """In TOML or XML that is well formed, a query finds records. Anything else stays text."""
    if language not in ("toml", "xml"):
        return fenced
    import tomllib
    from xml.parsers.expat import ExpatError, ParserCreate

    text = inside_fence(fenced.markdown)[1]
    try:
        is_data = tomllib.loads(text) if language == "toml" else ParserCreate().Parse(text.lstrip(), True)
    except (ValueError, ExpatError, RecursionError):
        return fenced
    return structs.replace(fenced, data="toml" if language == "toml" else "xml") if is_data else fenced


def convert_archive(data: bytes, *, url: str | None = None) -> Document:
    from webken.extract.data.archives import list_members

    listing = list_members(data, url)
    counts = [Count("member", listing.members), Count("unpacked byte", listing.size)]
    receipt = DataReceipt(form="archive", counts=counts if listing.size else counts[:1])
    return Document(markdown=listing.markdown, kind="archive", url=url, receipt=receipt)


def _parse(text: str, syntax: Syntax) -> tuple[Syntax, Any]:
    """JSON and JSON Lines often go under each other's names."""
    if syntax == "yaml":
        return syntax, load(text, syntax)
    values: list[Any] = []
    for value, start, _ in json_values(text):
        if values and text[start - 1] != "\n":
            raise Malformed(text, start, "more follows the value")
        values.append(value)
    is_one = len(values) == 1 and (syntax == "json" or isinstance(values[0], list))
    return ("json", values[0]) if is_one else ("jsonl", values)


def _count_rows(text: str, raw: bool) -> DataReceipt:
    from webken.extract.data.delimited import read_sheet

    sheet = read_sheet(text)
    rows = widest = 0
    for row in sheet.rows:
        rows += 1
        if len(row.cells) > widest and row.cells[-1].strip():
            widest = len(row.cells)
    counts = [Count("row", rows)]
    if named := [number for number, name in enumerate(sheet.header, 1) if name]:
        counts.append(Count("column", named[-1]))
        # The names may then stand above the wrong values.
        if widest > named[-1]:
            counts.append(Count("further unnamed column", widest - named[-1]))
    return DataReceipt(form="csv", counts=counts, is_raw=raw)


def _feed(text: str, url: str | None) -> Document:
    from webken.extract.data.feeds import write_feed

    feed = write_feed(text, url)
    receipt = DataReceipt(
        form="feed", counts=[Count("post", feed.entries)], left_out=[Count("other field", feed.unread)]
    )
    return Document(markdown=feed.markdown, kind="feed", url=url, title=feed.title, receipt=receipt)


def _notebook(value: Any, url: str | None) -> Document | None:
    from webken.extract.data.notebooks import is_notebook, write_notebook

    if not is_notebook(value):
        return None
    notebook = write_notebook(value, url)
    left_out = [Count("picture", notebook.pictures), Count("interactive output", notebook.others)]
    receipt = DataReceipt(form="notebook", counts=[Count("cell", notebook.cells)], left_out=left_out)
    title = convert_markdown(notebook.markdown).title
    return Document(markdown=notebook.markdown, kind="notebook", url=url, title=title, receipt=receipt)


def _manual(value: Any, text: str, fenced: Document) -> Document | None:
    from webken.extract.data.openapi import TooLong, is_openapi, write_manual

    if not is_openapi(value):
        return None
    try:
        manual = write_manual(value, text)
    except (TooLong, RecursionError):
        return None
    counts = [Count("operation", manual.operations), Count("schema", manual.schemas)]
    left_out = [Count("example", manual.examples_left_out), Count("vendor extension", manual.extensions)]
    return Document(
        markdown=manual.markdown,
        kind="openapi",
        url=fenced.url,
        title=manual.title,
        anchors=manual.anchors,
        receipt=DataReceipt(form="openapi", counts=counts, left_out=left_out),
        short_source=fenced.markdown if len(fenced.markdown) < DEFAULT_CHARS else "",
    )
