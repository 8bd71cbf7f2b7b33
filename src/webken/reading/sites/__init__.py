"""Sites that are read better through their API than from their pages."""

from collections.abc import Awaitable, Callable

from msgspec import structs

from webken.context import Context
from webken.model.document import Reading
from webken.net.https_first import first_form
from webken.policy.urls import Url, try_url, without_www
from webken.reading.cached import CacheSlot, Stored
from webken.reading.options import ReadOptions

SiteReader = Callable[[Context, Url, ReadOptions], Awaitable[Reading | None]]

_STACK_EXCHANGE = (
    ".stackoverflow.com",
    ".stackexchange.com",
    ".superuser.com",
    ".serverfault.com",
    ".askubuntu.com",
    ".mathoverflow.net",
)


async def read_site(context: Context, url: Url, options: ReadOptions) -> Reading | None:
    """None for an address that has no better way to be read. Raises Declined when its API cannot serve now."""
    if not (read := _reader_for(context, url)):
        return None
    await context.gate.permit(first_form(context.gate, url), "read")
    # The APIs allow few calls an hour, and a long thread is read in several windows.
    key = f"site {url.resource} {options.pages} {options.section if '/blob/' in url.path else ''}"
    slot = CacheSlot(context, key, Stored[Reading])
    stored = None if options.fresh else await slot.load()
    if stored and slot.is_fresh(stored):
        return structs.replace(stored.value, age=stored.age)
    reading = await read(context, url, options)
    # A clone is its own cache, and a repository that was too large may yet be cloned.
    if reading and "repository" not in reading.provenance and context.caller.password is None:
        await slot.keep(reading, private=reading.private)
    return reading


def _reader_for(context: Context, url: Url) -> SiteReader | None:
    own_github = try_url(context.settings.github_url)
    if without_www(url.host) in ("github.com", "gist.github.com") or (own_github and own_github.origin == url.origin):
        from webken.reading.sites import github

        return github.read
    if f".{url.host}".endswith(_STACK_EXCHANGE):
        from webken.reading.sites import stackexchange

        return stackexchange.read
    return None
