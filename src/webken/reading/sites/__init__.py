"""Sites that are read better through their API than from their pages."""

from typing import Protocol

from msgspec import structs

from webken.context import Context
from webken.model.document import Method, Reading
from webken.model.receipts import SiteReceipt
from webken.net.https_first import first_form
from webken.policy.urls import Url, try_url, without_www
from webken.reading.cached import CacheSlot, Stored
from webken.reading.options import ReadOptions

_PARTIAL_SECONDS = 60
_STACK_EXCHANGE = (
    ".stackoverflow.com",
    ".stackexchange.com",
    ".superuser.com",
    ".serverfault.com",
    ".askubuntu.com",
    ".mathoverflow.net",
)


class SiteReader(Protocol):
    """A module."""

    def subject(self, url: Url, options: ReadOptions) -> str:
        """The key under which the Reading is cached."""

    async def read(self, context: Context, url: Url, options: ReadOptions) -> Reading | None: ...


async def read_site(context: Context, url: Url, options: ReadOptions) -> Reading | None:
    """None for an address that has no better way to be read. Raises Declined when its API cannot serve now."""
    if not (site := _reader_for(context, url)):
        return None
    await context.gate.permit(first_form(context.gate, url), "read")
    reading = await _read_cached(context, site, url, options)
    if reading and reading.method is Method.GITHUB_API and options.section:
        from webken.reading.sites.github.fragments import with_place

        return with_place(reading, options.section.removeprefix("#"))
    return reading


async def _read_cached(context: Context, site: SiteReader, url: Url, options: ReadOptions) -> Reading | None:
    # The APIs allow few calls an hour, and a long thread is read in several windows.
    slot = CacheSlot(context, f"site {site.subject(url, options)}", Stored[Reading])
    stored = None if options.fresh else await slot.load()
    if stored and slot.is_fresh(stored):
        document = structs.replace(stored.value.document, url=url.resource)
        return structs.replace(stored.value, document=document, url=url.resource, age=stored.age)
    reading = await site.read(context, url, options)
    # A clone is its own cache, and a repository that was too large may yet be cloned.
    if reading and "repository" not in reading.provenance and context.caller.password is None:
        receipt = reading.document.receipt
        is_partial = isinstance(receipt, SiteReceipt) and receipt.unread
        await slot.keep(reading, private=reading.private, lifetime=_PARTIAL_SECONDS if is_partial else None)
    return reading


async def read_with_site_login(context: Context, url: Url, options: ReadOptions) -> Reading | None:
    """For a page that was not found, which is how GitHub's file host answers for a private file."""
    if url.host != "raw.githubusercontent.com":
        return None
    from webken.reading.sites.github.code import read_private_raw

    return await read_private_raw(context, url, options)


def _reader_for(context: Context, url: Url) -> SiteReader | None:
    own_github = try_url(context.settings.github_url)
    if without_www(url.host) in ("github.com", "gist.github.com") or (own_github and own_github.origin == url.origin):
        from webken.reading.sites import github

        return github
    if f".{url.host}".endswith(_STACK_EXCHANGE):
        from webken.reading.sites import stackexchange

        return stackexchange
    return None
