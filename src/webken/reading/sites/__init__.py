"""Sites that are read better through their API than from their pages."""

import time
from collections.abc import Awaitable, Callable
from importlib import import_module

from msgspec import Struct, structs

from webken.context import Context
from webken.model.document import Reading
from webken.policy.urls import Url, try_url, without_www
from webken.reading.options import ReadOptions
from webken.reading.sites.declining import Declined

PageReader = Callable[[Context, Url, ReadOptions], Awaitable[Reading]]
SiteReader = Callable[[Context, Url, ReadOptions], Awaitable[Reading | None]]
"""Returns None for an address that it has no better way to read."""

_STACK_EXCHANGE = (
    ".stackoverflow.com",
    ".stackexchange.com",
    ".superuser.com",
    ".serverfault.com",
    ".askubuntu.com",
    ".mathoverflow.net",
)


class _Stored(Struct):
    reading: Reading
    made_at: float


async def read_site(context: Context, url: Url, options: ReadOptions, read_page: PageReader) -> Reading:
    module = None if options.via == "direct" or options.raw else _module_for(context, url)
    if module is None:
        return await read_page(context, url, options)
    await context.gate.permit(url, "read")
    try:
        reading = await _read_cached(context, url, options, import_module(f"{__name__}.{module}").read)
    except Declined as declined:
        reading = await read_page(context, url, options)
        return structs.replace(reading, declined=str(declined))
    return reading or await read_page(context, url, options)


def _module_for(context: Context, url: Url) -> str | None:
    own_github = try_url(context.settings.github_url)
    if without_www(url.host) in ("github.com", "gist.github.com") or (own_github and own_github.origin == url.origin):
        return "github"
    return "stackexchange" if f".{url.host}".endswith(_STACK_EXCHANGE) else None


async def _read_cached(context: Context, url: Url, options: ReadOptions, read: SiteReader) -> Reading | None:
    """The APIs allow few calls an hour, and a long thread is read in several windows."""
    key = f"site {url.resource} {options.pages} {options.section if '/blob/' in url.path else ''}"
    for private in () if options.fresh else (True, False):
        stored = context.cache(private).load(key, _Stored)
        if stored and 0 <= (age := time.time() - stored.made_at) < context.settings.cache_seconds:
            return structs.replace(stored.reading, age=age)
    reading = await read(context, url, options)
    # A clone is its own cache, and a repository that was too large may yet be cloned.
    if reading and "repository" not in reading.provenance and context.caller.password is None:
        context.cache(reading.private).save(key, _Stored(reading, time.time()))
    return reading
