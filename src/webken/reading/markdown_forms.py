"""A page's own Markdown, where its site publishes one beside the HTML."""

import asyncio
import re
import time
from contextlib import suppress
from zlib import crc32

from msgspec import Struct

from webken.context import Context
from webken.extract.sniffing import Format, sniff
from webken.extract.twins import twin_of
from webken.model.document import Method, Reading
from webken.model.errors import Error
from webken.policy.urls import Url, parse_url, try_url
from webken.reading.downloads import Download, Downloads
from webken.reading.twin_anchors import with_anchors_of
from webken.workers.off_loop import run_off_loop

_LINK_HEADER = re.compile(r'<([^>]+)>(?=[^<]*rel="?alternate)(?=[^<]*type="?text/markdown)', re.IGNORECASE)
_DECLARED_SECONDS = 5
_GUESS_SECONDS = 1.5
_REMEMBER_SECONDS = 7 * 86_400
_MOST_MISSES = 3
_FORMS = {
    "folder": ("{}.md", "{}/index.md", "{}/README.md"),
    "html": ("{}.md", "{}.html.md", "{}.markdown"),
    "bare": ("{}.md", "{}.markdown", "{}/index.md", "{}/README.md"),
}


class _KnownForms(Struct):
    """What guessing has found on one site."""

    forms: list[str]
    """Those that paid."""
    missed: list[int]
    """A checksum for each page that had no sibling. Guessing stops after a few, unless it has ever paid."""
    learned_at: float


async def markdown_form(context: Context, page: Reading, download: Download, *, fresh: bool) -> Reading | None:
    """The page's declared Markdown alternate, or else a sibling file, if it holds all that the page does."""
    header = _LINK_HEADER.search(download.headers.get("link", ""))
    declared = page.document.markdown_alternate or (header and header[1])
    if declared and (url := try_url(declared, page.url)):
        found = await _first_form(context, [url], page, fresh, is_declared=True)
        return found[1] if found else None
    return None if page.document.obstacle else await _guess(context, page, fresh)


async def _known_forms(context: Context, url: Url, private: bool) -> _KnownForms | None:
    known = await context.cache(private).load(f"siblings {url.origin}", _KnownForms)
    return known if known and time.time() - known.learned_at < _REMEMBER_SECONDS else None


async def _guess(context: Context, page: Reading, fresh: bool) -> Reading | None:
    url = parse_url(page.url)
    known = await _known_forms(context, url, page.private)
    checksum = crc32(url.path.encode())
    if known and not fresh and (checksum in known.missed or len(known.missed) >= _MOST_MISSES):
        return None
    siblings = _siblings(url)
    guesses = {sibling: form for form, sibling in siblings.items() if known and form in known.forms and not fresh}
    guesses = guesses or {sibling: form for form, sibling in siblings.items()}
    guesses = {sibling: form for sibling, form in guesses.items() if context.gate.decide(sibling, "read").allowed}
    if not guesses:
        return None
    found = await _first_form(context, list(guesses), page, fresh, is_declared=False)
    forms, missed = (known.forms, known.missed) if known else ([], [])
    if found:
        forms, missed = list(dict.fromkeys([*forms, guesses[found[0]]])), []
    elif not forms:
        missed = list(dict.fromkeys([*missed, checksum]))[-_MOST_MISSES:]
    if not known or (forms, missed) != (known.forms, known.missed):
        learned = _KnownForms(forms, missed, time.time())
        await context.cache(page.private).save(f"siblings {url.origin}", learned)
    return found[1] if found else None


def _siblings(url: Url) -> dict[str, Url]:
    """A page with a query is not a file, and `item.php` has no source beside it."""
    stem = re.sub(r"\.html?$|/$", "", url.path)
    kind = "folder" if url.path.endswith("/") else "html" if stem != url.path else "bare"
    if url.query or (kind == "bare" and re.search(r"\.[a-z]{2,4}$", stem)):
        return {}
    return {form: parse_url(url.origin + form.format(stem)) for form in _FORMS[kind] if stem or "/" in form}


async def _first_form(
    context: Context, urls: list[Url], page: Reading, fresh: bool, *, is_declared: bool
) -> tuple[Url, Reading] | None:
    seconds = min(_DECLARED_SECONDS if is_declared else _GUESS_SECONDS, context.deadline.remaining / 2)

    async def attempt(url: Url) -> tuple[Url, Reading] | None:
        # The HTML is in hand, so nothing that goes wrong here may fail the call, hold it up or raise a prompt.
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(seconds):
                reading = await _read_form(context, url, page, fresh, is_declared)
                return (url, reading) if reading else None
        return None

    return next(filter(None, await asyncio.gather(*map(attempt, urls))), None)


async def _read_form(context: Context, url: Url, page: Reading, fresh: bool, is_declared: bool) -> Reading | None:
    if page.url.startswith("https:") and url.scheme != "https":
        return None
    downloads = Downloads(context, url, ask=False)
    download = await downloads.get(fresh=fresh)
    content_type = download.headers.get("content-type")
    is_text = sniff(download.body, content_type, download.url) in (Format.MARKDOWN, Format.TEXT)
    if download.status != 200 or not is_text or (download.url != url.resource and not is_declared):
        return None
    size = len(download.body) + len(page.document.markdown)
    # Many sites declare their llms.txt on every page, and it stands for none of them.
    is_own = is_declared and not url.path.endswith(("/llms.txt", "/llms-full.txt"))
    document = await run_off_loop(size, twin_of, page.document, download.body, content_type, is_own)
    if document is None:
        return None
    document = await run_off_loop(size, with_anchors_of, page.document, document)
    await downloads.keep(download)
    return Reading(
        document=document,
        url=page.url,
        method=Method.MARKDOWN_TWIN,
        twin=url.shown,
        private=page.private or download.private,
        age=page.age,
        status=download.status,
        content_type=content_type,
        size=len(download.body),
    )
