"""Choosing how to read a target: a local file, a site's API, the page itself, a browser or a hosted reader."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from msgspec import structs

from webken.context import Context
from webken.extract.sniffing import is_binary
from webken.model.document import Reading
from webken.model.errors import Error
from webken.net.contact import with_contact_advice
from webken.policy.decisions import seen_key
from webken.policy.targets import interpret, urls_in
from webken.policy.urls import Url, try_url
from webken.reading.conversion import read_bytes
from webken.reading.data_files import Parsed
from webken.reading.direct import read_page
from webken.reading.hosted import fall_back, read_hosted, require_reader
from webken.reading.options import Declined, ReadOptions
from webken.reading.rendered import read_rendered
from webken.reading.sites import read_site, read_with_site_login
from webken.reading.walls import require_origin, with_login_advice
from webken.workers.off_loop import run_off_loop

_LINKS_AT_ONCE = 500
_DEFAULTS = ReadOptions()
_TRUSTED = ("preapproved", "allow_list", "granted")


def locate(context: Context, target: str) -> Url | str:
    """The URL that the text names, or else the path of a local file."""

    def exists(text: str) -> bool:
        with suppress(OSError, ValueError):
            return context.caller.may_use.files and (context.cwd / text).is_file()
        return False

    return interpret(target, exists)


async def read(context: Context, target: str, options: ReadOptions = _DEFAULTS) -> Reading:
    place = locate(context, target)
    if isinstance(place, str):
        return await _read_file(context, place, options)
    if context.login:
        require_origin(context.login, place)
    attempt = _Attempt(context, place, options)
    try:
        reading = await _read_url(attempt)
    except Error as error:
        advised = with_login_advice(context, place, with_contact_advice(context.settings, place, error))
        raise _with_why_declined(advised, attempt.declined) from None
    await _note_links(context, reading)
    return reading


@dataclass
class _Attempt:
    """One URL on its way down the list of readers."""

    context: Context
    url: Url
    options: ReadOptions
    declined: Declined | None = None
    """Why the site's API passed it on."""
    failure: Error | None = None
    """Why the page itself was not read."""


def _with_why_declined(error: Error, declined: Declined | None) -> Error:
    """The page of what is private is "not found", though the site's API would give it later."""
    if not declined:
        return error
    message = f"{error.message} The web page was tried since {declined}."
    return Error(error.code, message, error.remedy, error.call, error.quote, error.status)


async def _read_url(attempt: _Attempt) -> Reading:
    """The first reader that gives a Reading wins. One that raises ends the attempt."""
    readers = (
        _as_the_call_asks,
        _through_site_api,
        _as_web_page,
        _with_site_login,
        _render_empty_shell,
        _through_hosted_fallback,
    )
    for reader in readers:
        if reading := await reader(attempt):
            if attempt.declined:
                return structs.replace(reading, declined=str(attempt.declined))
            return reading
    assert attempt.failure
    raise attempt.failure


async def _as_the_call_asks(attempt: _Attempt) -> Reading | None:
    context, url, options = attempt.context, attempt.url, attempt.options
    if context.login and options.via not in ("auto", "direct", "render"):
        raise Error("refused", "What needs a login is never sent to a hosted reader.", "Leave `via` out.")
    if options.via in ("firecrawl", "jina"):
        return await read_hosted(context, url, options, options.via)
    if options.via == "firecrawl_fallback":
        require_reader(context, "firecrawl")
    return await read_rendered(context, url, options) if options.via == "render" else None


async def _through_site_api(attempt: _Attempt) -> Reading | None:
    if attempt.options.via == "direct" or attempt.options.raw or attempt.context.login:
        return None
    try:
        return await read_site(attempt.context, attempt.url, attempt.options)
    except Declined as declined:
        attempt.declined = declined
        return None


async def _as_web_page(attempt: _Attempt) -> Reading | None:
    context, url, options = attempt.context, attempt.url, attempt.options
    try:
        if context.caller.forwards and context.settings.server_url and not context.login:
            from webken.reading.forwarded import read_through_server

            if reading := await read_through_server(context, url, options):
                return reading
        return await read_page(context, url, options)
    except Error as error:
        attempt.failure = error
        return None


async def _with_site_login(attempt: _Attempt) -> Reading | None:
    if attempt.failure and attempt.failure.status == 404 and attempt.options.via != "direct":
        return await read_with_site_login(attempt.context, attempt.url, attempt.options)
    return None


async def _render_empty_shell(attempt: _Attempt) -> Reading | None:
    shell = attempt.failure
    if not shell or shell.code != "needs_javascript" or attempt.options.via != "auto":
        return None
    try:
        return await read_rendered(attempt.context, attempt.url, attempt.options)
    except Error as error:
        attempt.failure = error
        if error.code == "no_browser":
            attempt.failure = Error(shell.code, f"{shell.message} {error.message}", error.remedy)
        return None


async def _through_hosted_fallback(attempt: _Attempt) -> Reading | None:
    if not attempt.failure or attempt.context.login:
        return None
    return await fall_back(attempt.context, attempt.url, attempt.options, attempt.failure)


async def _read_file(context: Context, path: str, options: ReadOptions) -> Reading:
    if options.via not in ("auto", "direct", "firecrawl_fallback"):
        remedy = "Leave `via` out. To run its scripts, open it with web_browser."
        raise Error("bad_arguments", f"`via` {options.via} is for web pages, and {path} is a local file.", remedy)
    real = await context.gate.authorize_file(path)
    settings = context.settings
    try:
        with real.open("rb") as file:
            limit = settings.max_document_bytes if is_binary(file.peek(1024)[:1024]) else settings.max_page_bytes
            if real.stat().st_size > limit:
                from webken.net.http import too_large

                raise too_large(str(real), limit)
            data = await asyncio.to_thread(file.read, limit)
    except OSError as error:
        raise Error("file_not_found", f"{real} cannot be read: {error.strerror}.", "Check its permissions.") from None
    reading = await read_bytes(context, data, url=real.as_uri(), content_type=None, private=True, options=options)
    if reading.document.kind == "html" and not reading.document.markdown.strip():
        raise Error("empty", f"{real} has no readable text.", "If scripts fill it in, open it with web_browser.")
    return reading


class _Links(Parsed):
    """Of the latest pages: finding them takes longer than all the rest of a second read."""


async def _note_links(context: Context, reading: Reading) -> None:
    """A link on a page that the user trusts may be read with no prompt."""
    gate, markdown = context.gate, reading.document.markdown
    if gate.tracks_seen_urls and (url := try_url(reading.url)) and gate.decide(url, "read").reason in _TRUSTED:
        find = partial(run_off_loop, len(markdown), _links_in, markdown)
        links = await context.shared_by_reader(_Links).get(markdown, len(markdown), find)
        for start in range(0, len(links), _LINKS_AT_ONCE):
            gate.permissions.note_seen(links[start : start + _LINKS_AT_ONCE])
            await asyncio.sleep(0)


def _links_in(markdown: str) -> list[str]:
    return [seen_key(url) for url in urls_in(markdown)]
