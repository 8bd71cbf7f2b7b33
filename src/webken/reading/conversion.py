"""Bytes from anywhere to a Reading, converted once and in a worker when they are large."""

from hashlib import sha256

from webken import __version__
from webken.context import Context
from webken.extract import convert
from webken.extract.sniffing import Format, image_type, sniff
from webken.model.document import Document, Method, Reading
from webken.model.errors import Error
from webken.policy.redact import redact_url
from webken.reading.options import ReadOptions

# Conversion takes time in step with size: below this, less than it takes to start a worker.
_LARGEST_IN_PROCESS = 1_000_000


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
    found = sniff(data, content_type, url)
    if options.pages and found is not Format.PDF:
        message = f"`pages` is for PDFs, and {redact_url(url)} is not one."
        raise Error("bad_arguments", message, "Leave it out, or use `section`, `query` or `offset`.")
    body = None
    if found in (Format.PDF, Format.OFFICE):
        from webken.reading.documents import read_document

        private = private or context.caller.password is not None
        document = await read_document(context, data, url=url, private=private, options=options)
    elif found in (Format.IMAGE, Format.BINARY):
        document = Document(markdown="", kind="image" if found is Format.IMAGE else "binary", url=url)
        body, content_type = data, image_type(data) or content_type
    else:
        key = f"document {__version__} {digest or sha256(data).hexdigest()} {options.raw} {options.abs_links}"
        key += f" {content_type} {url}"
        document = context.cache(private).load(key, Document) or await _convert(
            context, data, url, content_type, options, key, private
        )
    method = Method.WHOLE_PAGE if found is Format.HTML and options.raw else Method.DIRECT
    return Reading(
        document=document, url=url, method=method, private=private, content_type=content_type, size=len(data), body=body
    )


async def _convert(
    context: Context, data: bytes, url: str, content_type: str | None, options: ReadOptions, key: str, private: bool
) -> Document:
    raw, abs_links = options.raw, options.abs_links
    if len(data) <= _LARGEST_IN_PROCESS:
        document = convert(data, url=url, content_type=content_type, raw=raw, abs_links=abs_links)
    else:
        from webken.workers.pool import run_in_worker

        document = await run_in_worker(convert, data, url=url, content_type=content_type, raw=raw, abs_links=abs_links)
    # Only HTML takes longer to convert than to load.
    if options.keep and document.kind == "html" and not document.obstacle:
        context.cache(private).save(key, document)
    return document
