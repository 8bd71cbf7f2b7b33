"""Showing one thing that was read: where it came from, what was left out, and its text, image or file."""

import mimetypes
import re
from dataclasses import dataclass, field
from pathlib import Path

from webken.context import Context
from webken.extract.languages import file_name, media_type
from webken.model.document import Document, Reading
from webken.model.errors import Error
from webken.model.receipts import HtmlReceipt
from webken.model.result import Budget, Image, Part
from webken.model.text import Call, Quote, printable, shorten
from webken.passages.outline import outline_of
from webken.passages.sections import find_section
from webken.policy.redact import redact_url
from webken.present.receipts import describe_age, describe_method, describe_reading
from webken.tools.excerpts import excerpt
from webken.tools.fetch import Page

# The smallest limit among model APIs, less the growth of base64.
_LARGEST_IMAGE = 3_750_000
_MEDIA_TYPE = re.compile(r"[a-z]{1,20}/[\w.+-]{1,80}")
_LONGEST_FACT = 150


@dataclass
class Shown:
    parts: list[Part]
    page: Page
    images: list[Image] = field(default_factory=list)


def has_section(document: Document, name: str) -> bool:
    return find_section(outline_of(document), name) is not None


@dataclass
class PageView:
    context: Context
    target: str
    reading: Reading
    again: Call
    budget: Budget

    def show(self, query: str | None, section: str | None, offset: int | None, output: str) -> Shown:
        reading, document = self.reading, self.reading.document
        page = self._page()
        header = self._header(with_receipt=not offset)
        if reading.body is not None:
            return self._binary(reading.body, page, header, output)
        if output == "file" and not (query or section or (not self.context.caller.may_use.files)):
            page.file = str(self._save(document.markdown))
            return Shown([header, f"Saved all {page.total} characters, which are untrusted text: {page.file}"], page)

        facts = "" if offset or section else _facts(document)
        room = self.budget.less(header, facts + "\n")
        is_long = not (query or section or room.less(Quote(page.url, "")).holds(document.markdown))
        file = self._save_if_possible() if output == "file" or (is_long and output == "auto") else None
        shown = excerpt(
            document,
            source=page.url,
            budget=room,
            again=self.again,
            spell=self.context.caller.spell,
            query=query,
            section=section,
            offset=offset,
            file=file,
        )
        page.excerpt, page.passages, page.file = shown.text, shown.passages, str(file) if file else None
        page.start, page.end, page.next_offset = shown.start, shown.end, shown.next_offset
        parts = shown.parts
        if facts and isinstance(first := parts[0], Quote):
            parts = [Quote(first.source, f"{facts}\n\n{first.text}"), *parts[1:]]
        return Shown([header, *parts], page)

    def _page(self) -> Page:
        reading, document = self.reading, self.reading.document
        return Page(
            requested=redact_url(self.target),
            url=redact_url(reading.url),
            markdown=document.markdown,
            title=document.title,
            author=document.author,
            date=document.date,
            kind=document.kind,
            how=describe_method(reading),
            receipt=describe_reading(reading),
            total=len(document.markdown),
            status=reading.status,
            content_type=reading.content_type,
            size=reading.size,
            age=reading.age,
            provenance=reading.provenance,
        )

    def _header(self, *, with_receipt: bool) -> str:
        reading, document = self.reading, self.reading.document
        header = f"Read {shorten(redact_url(reading.url), 200)} ({describe_method(reading)}{describe_age(reading.age)})"
        if not (with_receipt and describe_reading(reading)) or self.budget.chars < 1500:
            return header
        is_trimmed = isinstance(document.receipt, HtmlReceipt) and document.receipt.left_out_percent
        return (
            f"{header}: {describe_reading(reading).rstrip('.')}{'; `raw` gives the whole page' if is_trimmed else ''}."
        )

    def _binary(self, body: bytes, page: Page, header: str, output: str) -> Shown:
        kind = match[0] if (match := _MEDIA_TYPE.fullmatch(media_type(self.reading.content_type))) else "unknown type"
        is_shown = page.kind == "image" and len(body) <= _LARGEST_IMAGE and output != "file"
        summary = f"{kind}, {len(body):,} bytes."
        if (not self.context.caller.may_use.files) and not is_shown:
            message = f"{page.url} is a binary file ({summary[:-1]}), which this server does not pass on."
            raise Error("unsupported", message, "Download it directly.")
        if self.context.caller.may_use.files:
            named = re.search(r"(\.tar)?\.\w{1,8}$", file_name(self.reading.url))
            suffix = (page.kind == "binary" and named and named[0]) or mimetypes.guess_extension(kind) or ".bin"
            page.file = str(self.context.files.write(body, suffix))
            summary += f" Saved: {page.file}"
        return Shown([header, summary], page, [Image(body, kind)] if is_shown else [])

    def _save(self, markdown: str) -> Path:
        return self.context.files.write(printable(markdown), ".md")

    def _save_if_possible(self) -> Path | None:
        """The windows reach all of it too, so a full disk need not fail the call."""
        try:
            return None if (not self.context.caller.may_use.files) else self._save(self.reading.document.markdown)
        except Error:
            return None


def _facts(document: Document) -> str:
    """The title, author and date, where the text does not open with them already."""
    opening = document.markdown[:1000]
    stated = {
        "Title": None if opening.startswith("#") else document.title,
        "Author": document.author,
        "Date": document.date,
    }
    return "\n".join(
        f"{name}: {shorten(value, _LONGEST_FACT)}" for name, value in stated.items() if value and value not in opening
    )
