"""Bytes from anywhere to a Reading, converted once and off the event loop."""

import asyncio
from functools import partial
from urllib.parse import quote

from msgspec import structs

from webken import __version__
from webken.context import Context
from webken.extract import convert
from webken.extract.sniffing import Format, image_type, sniff
from webken.model.document import Document, Method, Reading
from webken.model.errors import Error
from webken.model.result import DEFAULT_CHARS
from webken.model.text import shorten
from webken.policy.redact import redact_url
from webken.reading.data_files import MEMBER_PART, Parsed, open_archive
from webken.reading.downloads import digest_of
from webken.reading.options import ReadOptions
from webken.workers.off_loop import LARGEST_IN_THREAD, import_off_loop, run_off_loop
from webken.workers.pool import has_worker_ahead, run_in_worker

TEXT_FORMATS = (Format.HTML, Format.MARKDOWN, Format.TEXT)
_DEEPEST_ARCHIVE = 3


async def read_bytes(
    context: Context,
    data: bytes,
    *,
    url: str,
    content_type: str | None,
    private: bool,
    options: ReadOptions,
    digest: str | None = None,
) -> Reading:
    """`digest` is the data's SHA-256, if that is known already."""
    if len(data) < 1024 and not data.strip():
        raise Error("empty", f"{redact_url(url)} is empty.", "Check the address, or try another source.")
    found = await asyncio.to_thread(sniff, data, content_type, url)
    if found is Format.ARCHIVE and (options.section or not (options.raw or options.as_file)):
        return await _read_archive(context, data, url, content_type, private, options)
    if options.pages and found is not Format.PDF:
        message = f"`pages` is for PDFs, and {redact_url(url)} is not one."
        raise Error("bad_arguments", message, "Leave it out, or use `section`, `query` or `offset`.")
    if found is Format.IMAGE:
        from webken.reading.pictures import read_image

        return await read_image(data, url=url, content_type=image_type(data), private=private)
    if found is Format.PDF and options.as_pictures:
        from webken.reading.pictures import read_page_pictures

        return await read_page_pictures(context, data, url=url, private=private, options=options)
    body = None
    if found in (Format.PDF, Format.OFFICE):
        await import_off_loop("webken.reading.documents")
        from webken.reading.documents import read_document

        private = private or context.caller.password is not None
        document = await read_document(
            context, data, is_pdf=found is Format.PDF, url=url, private=private, options=options
        )
    elif found in (Format.BINARY, Format.ARCHIVE):
        document, body = Document(markdown="", kind="binary", url=url), data
    else:
        key = f"document {__version__} {digest or await digest_of(data)} {options.raw} {options.abs_links}"
        key += f" {content_type} {url}"
        make = partial(_convert, context, data, url, content_type, options, key, private)
        if found is Format.TEXT:
            document = await context.shared(Parsed).get(key, len(data), make)
        else:
            document = await context.cache(private).load(key, Document) or await make()
    method = Method.WHOLE_PAGE if found is Format.HTML and options.raw else Method.DIRECT
    return Reading(
        document=document, url=url, method=method, private=private, content_type=content_type, size=len(data), body=body
    )


async def _read_archive(
    context: Context, data: bytes, url: str, content_type: str | None, private: bool, options: ReadOptions
) -> Reading:
    if options.unpacked == _DEEPEST_ARCHIVE:
        message = f"{redact_url(url)} holds archives more than {_DEEPEST_ARCHIVE} deep."
        raise Error("too_large", message, "Save it with `raw`, and unpack it yourself.")
    found = await open_archive(context, data, url, options.section)
    if isinstance(found, Document):
        return Reading(document=found, url=url, private=private, content_type=content_type, size=len(data))
    section = (options.section or "").partition(MEMBER_PART)[2] if found.is_named else options.section
    inside = options._replace(section=section or None, abs_links=False, unpacked=options.unpacked + 1)
    name = f"{url.partition('?')[0]}/{quote(found.name)}"
    if found.data.strip():
        reading = await read_bytes(context, found.data, url=name, content_type=None, private=private, options=inside)
    else:
        reading = Reading(
            document=Document(markdown="", kind="text"), url=url, private=private, notices=["it is empty"]
        )
    # A page in an archive is no obstacle, and sends nobody on.
    members = reading.document.members + found.is_named
    document = structs.replace(reading.document, url=url, members=members, obstacle=None, moved_to=None)
    notice = f'one member: for a part of it, add "{MEMBER_PART}" and a heading or path to its `section`'
    is_long = members == 1 and not section and len(document.markdown) > DEFAULT_CHARS
    notices = [*reading.notices, notice] if is_long else reading.notices
    if found.is_named and found.name != (options.section or "").partition(MEMBER_PART)[0]:
        # Spelt as in a URL, since this line stands outside the quoted text.
        notices = [f"member {shorten(quote(found.name), 200)}", *notices]
    provenance = {"member": found.name} | reading.provenance
    return structs.replace(reading, document=document, url=url, notices=notices, provenance=provenance)


class _TurnAtWorker(asyncio.Lock):
    """Small pages queue for the worker that has the extractor loaded: another would take longer to start."""


async def _convert(
    context: Context, data: bytes, url: str, content_type: str | None, options: ReadOptions, key: str, private: bool
) -> Document:
    conversion = partial(
        convert, data, url=url, content_type=content_type, raw=options.raw, abs_links=options.abs_links
    )
    if options.crawling:
        # In threads, page after page would take the interpreter from every other call.
        return await run_in_worker(conversion)
    if has_worker_ahead() and len(data) <= LARGEST_IN_THREAD:
        async with context.shared(_TurnAtWorker):
            document = await run_in_worker(conversion)
    else:
        document = await run_off_loop(len(data), conversion)
    # Only HTML takes longer to convert than to load.
    if document.kind == "html" and not document.obstacle:
        await context.cache(private).save(key, document)
    return document
