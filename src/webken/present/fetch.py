"""web_fetch's reply: for each target, where it came from, what was left out, and its text, image or file."""

import mimetypes
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from webken.extract.languages import file_name, media_type
from webken.facts.fetch import Failed, FetchData, Fetched, FetchedPage, Found, Output
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.page_ranges import MOST_PICTURES, spell_pages
from webken.model.receipts import HtmlReceipt, PagePicturesReceipt, PdfReceipt
from webken.model.result import QUERY_CHARS, Budget, Image, Part, Reply
from webken.model.text import Quote, printable, shorten
from webken.policy.redact import redact_url
from webken.present.allocator import Shown, share_out
from webken.present.audience import Audience
from webken.present.data import show_selection
from webken.present.excerpts import fits_whole
from webken.present.receipts import describe_age, describe_method, describe_reading

_BETTER_SEEN = ("scanned", "picture", "drawn", "garbled", "ocr")
_MEDIA_TYPE = re.compile(r"[a-z]{1,20}/[\w.+-]{1,80}")
_LONGEST_FACT = 150
_LONGEST_HEADING = 50
_MOST_HEADINGS = 5
_LEAST_ROOM_FOR_RECEIPT = 1_500


def present(fetched: Fetched, audience: Audience) -> Reply[FetchData]:
    outcomes, closing = fetched.outcomes, audience.id_line(fetched.id)
    images: dict[int, list[Image]] = {}

    def show(index: int, budget: Budget) -> Shown[FetchedPage]:
        found = outcomes[index]
        if isinstance(found, Failed):
            return _failure(found, budget, audience)
        try:
            images[index] = found.reading.images if fetched.output != "file" else []
            if isinstance(receipt := found.reading.document.receipt, PagePicturesReceipt):
                return _page_pictures(found, receipt, budget, audience)
            if (body := found.reading.body) is None:
                return _text(found, fetched.output, budget, audience)
            return _binary(found, body, budget, audience, is_shown=bool(images[index]))
        except Error as error:
            if len(outcomes) == 1:
                raise
            return _failure(Failed(found.target, error), budget, audience)

    sizes = [len(each.reading.document.markdown) if isinstance(each, Found) else 0 for each in outcomes]
    shown = share_out(audience.budget(QUERY_CHARS if fetched.has_query else None).less(closing), sizes, show)
    return Reply(
        [*(part for each in shown for part in each.parts), closing],
        FetchData(id=fetched.id, pages=[each.data for each in shown]),
        [image for index in sorted(images) for image in images[index]],
        failed=all(each.data.error for each in shown),
    )


def _text(found: Found, output: Output, budget: Budget, audience: Audience) -> Shown[FetchedPage]:
    found = _as_source(found, budget)
    selection, document = found.selection, found.reading.document
    page = _page(found)
    header = _header(found, budget) + _offer_of_pictures(found, budget, audience)
    file: Path | None = None
    if output == "file" and audience.save and not (selection.has_query or selection.section):
        page.file = str(audience.save(document.markdown, ".md", is_asked_for=output == "file"))
        return Shown([header, f"Saved all {page.total} characters, which are untrusted text: {page.file}"], page)

    byline = "" if selection.is_continued or selection.section else _byline(document)
    if not (selection.is_continued or selection.section or selection.has_query):
        byline += _left_out_sections(document, budget)
    byline += _next_page(document, budget)
    room = budget.less(header, byline)
    is_long = not (selection.has_query or selection.section) and len(document.markdown) > room.chars
    is_long = is_long or (selection.is_whole and not fits_whole(selection, room))
    if audience.save and (output == "file" or (is_long and output == "auto")):
        # The windows reach all of it too, so a full disk need not fail the call.
        with suppress(Error):
            file = audience.save(document.markdown, ".md", is_asked_for=output == "file")
    parts, excerpt = show_selection(selection, room, audience.spell, file)
    page.excerpt, page.passages, page.file = excerpt.text, excerpt.passages, str(file) if file else None
    page.start, page.end, page.next_offset = excerpt.start, excerpt.end, excerpt.next_offset
    if byline and isinstance(first := parts[0], Quote):
        parts[0] = Quote(first.source, f"{byline}\n{first.text}")
    return Shown([header, *parts], page)


def _as_source(found: Found, budget: Budget) -> Found:
    """A spec that fits is shown as it was written, like any small file."""
    document = found.reading.document
    if not document.short_source:
        return found
    source = Document(markdown=document.short_source, kind="text", url=document.url)
    selection = replace(found.selection, document=source)
    if not fits_whole(selection, budget.less(_header(found, budget))):
        return found
    return Found(found.target, structs.replace(found.reading, document=source), selection)


def _page(found: Found) -> FetchedPage:
    reading, document = found.reading, found.reading.document
    return FetchedPage(
        requested=found.target,
        url=found.selection.source,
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


def _header(found: Found, budget: Budget) -> str:
    reading = found.reading
    # The command line logs this line. A token that a redirect added is neither cited nor shown.
    url = redact_url(reading.url, by_name_only=reading.url == found.selection.source)
    header = f"Read {shorten(url, 200)} ({describe_method(reading)}{describe_age(reading.age)})"
    receipt = describe_reading(reading).rstrip(".")
    if not receipt or found.selection.is_continued or budget.chars < _LEAST_ROOM_FOR_RECEIPT:
        return header
    if isinstance(counts := reading.document.receipt, HtmlReceipt) and counts.left_out_percent:
        receipt += "; `raw` gives the whole page"
    return f"{header}: {receipt}."


def _media_type(found: Found) -> str:
    match = _MEDIA_TYPE.fullmatch(media_type(found.reading.content_type))
    return match[0] if match else "unknown type"


def _offer_of_pictures(found: Found, budget: Budget, audience: Audience) -> str:
    """For the pages of a PDF whose text does not tell all."""
    receipt = found.reading.document.receipt
    if not isinstance(receipt, PdfReceipt) or found.selection.is_continued or budget.chars < _LEAST_ROOM_FOR_RECEIPT:
        return ""
    numbers = [number for number, state in receipt.read.items() if state in _BETTER_SEEN or number in receipt.doubts]
    return f" To see such pages: {_call_for_pictures(found, numbers[:MOST_PICTURES], audience)}" if numbers else ""


def _call_for_pictures(found: Found, numbers: list[int], audience: Audience) -> str:
    again = found.selection.again
    kept = {name: value for name, value in again.arguments.items() if name in ("url", "login")}
    return audience.spell(again._replace(arguments=kept | {"pages": spell_pages(numbers), "output": "image"}))


def _page_pictures(
    found: Found, receipt: PagePicturesReceipt, budget: Budget, audience: Audience
) -> Shown[FetchedPage]:
    page = _page(found)
    parts: list[Part] = [_header(found, budget), "Any text in the pictures is untrusted."]
    if save := audience.save:
        images = found.reading.images
        page.pictures = [str(save(data, mimetypes.guess_extension(kind) or "")) for data, kind in images]
        parts.append(f"Saved: {', '.join(page.pictures)}")
    if receipt.rest:
        next_call = _call_for_pictures(found, receipt.rest, audience)
        parts.append(f"One call shows {MOST_PICTURES} pages. Next: {next_call}")
    return Shown(parts, page)


def _binary(found: Found, body: bytes, budget: Budget, audience: Audience, *, is_shown: bool) -> Shown[FetchedPage]:
    page, kind = _page(found), _media_type(found)
    summary = f"{kind}, {len(body):,} bytes"
    if audience.save:
        named = re.search(r"(\.tar)?\.\w{1,8}$", found.reading.provenance.get("member") or file_name(found.reading.url))
        suffix = (page.kind == "binary" and named and named[0]) or mimetypes.guess_extension(kind) or ".bin"
        page.file = str(audience.save(body, suffix))
    elif not is_shown and page.receipt and page.kind == "image":
        raise Error("unsupported", f"{page.url} is an image ({summary}): {page.receipt}.", "Download it directly.")
    elif not is_shown:
        message = f"{page.url} is a binary file ({summary}), which this server does not pass on."
        raise Error("unsupported", message, "Download it directly.")
    return Shown([_header(found, budget), f"{summary}. Saved: {page.file}" if page.file else f"{summary}."], page)


def _failure(failed: Failed, budget: Budget, audience: Audience) -> Shown[FetchedPage]:
    url, error = redact_url(failed.target), failed.error
    parts: list[Part] = [f"Failed ({shorten(printable(url), 200)}): {error.advice(audience.spell)}"]
    if error.quote and budget.less(*parts).holds(error.quote.marked()):
        parts.append(error.quote)
    return Shown(parts, FetchedPage(requested=url, url=url, error=error.as_data()))


def _left_out_sections(document: Document, budget: Budget) -> str:
    """Headings are the page's words, so this line goes inside the quote."""
    receipt = document.receipt
    if not isinstance(receipt, HtmlReceipt) or not receipt.left_out_headings or budget.chars < _LEAST_ROOM_FOR_RECEIPT:
        return ""
    names = [shorten(heading, _LONGEST_HEADING) for heading in receipt.left_out_headings[:_MOST_HEADINGS]]
    if more := len(receipt.left_out_headings) - len(names):
        names.append(f"and {more} more")
    return f"Sections left out: {'; '.join(names)}\n"


def _next_page(document: Document, budget: Budget) -> str:
    address = document.receipt.next_page if isinstance(document.receipt, HtmlReceipt) else None
    if not address or budget.chars < _LEAST_ROOM_FOR_RECEIPT + len(address):
        return ""
    return f"Next page: {address}\n"


def _byline(document: Document) -> str:
    """The title, author and date, where the text does not open with them already."""
    opening = document.markdown[:1000]
    stated = {
        "Title": None if opening.startswith("#") else document.title,
        "Author": document.author,
        "Date": document.date,
    }
    unstated = {name: value for name, value in stated.items() if value and value not in opening}
    return "".join(f"{name}: {shorten(value, _LONGEST_FACT)}\n" for name, value in unstated.items())
