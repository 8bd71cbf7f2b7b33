"""Downloading through the cache: reuse, revalidation, and one download for simultaneous calls."""

import asyncio
from hashlib import sha256
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from webken.context import Context
from webken.net.https_first import first_form
from webken.net.single_flight import SharedWork
from webken.policy.caching import Caching
from webken.policy.urls import Url, parse_url
from webken.reading.cached import CacheSlot, Stored

if TYPE_CHECKING:
    from webken.net.http import Follows
    from webken.net.response import Response

# Markdown alone draws a 406 from some servers.
_ACCEPT_MARKDOWN = "text/markdown, text/html;q=0.9, */*;q=0.8"
_ACCEPT_HTML = "text/html, application/xhtml+xml, */*;q=0.8"
_KEPT_HEADERS = ("content-type", "link", "location", "cache-control", "cf-mitigated", "www-authenticate")


class Download(Struct, kw_only=True):
    hops: list[str]
    """Every URL that was asked. The last one answered."""
    status: int
    headers: dict[str, str]
    body: bytes
    digest: str
    validators: dict[str, str]
    retry_after: float | None
    private_address: bool
    caching: Caching
    signed: bool
    """Its URL held a signature, or a login was sent."""
    from_public: bool = True
    """A public server gave the last answer."""
    age: float | None = None
    """Seconds, when it came from the cache."""

    @property
    def url(self) -> str:
        return self.hops[-1]

    @property
    def private(self) -> bool:
        """Not to be kept past the session."""
        return self.private_address or self.signed or not self.caching.is_shared


class _Running(SharedWork[Download]):
    """The session's downloads that are under way."""


class Downloads:
    """One URL's place in the cache. A download is stored only when its reader has found it to be content."""

    def __init__(self, context: Context, url: Url, *, html: bool = False, ask: bool = True) -> None:
        self._context = context
        self._url = url
        self._html = html
        self._ask = ask
        self._key = f"download {html} {url.resource}"
        self._slot = CacheSlot(context, self._key, Stored[Download])

    async def get(self, *, fresh: bool = False) -> Download:
        gate = self._context.gate
        # Asked here, so that a call that joins another's download waits for the user off its own clock.
        await gate.permit(first_form(gate, self._url), "read", ask=self._ask)
        stored = None if fresh else await self._slot.load()
        if stored and not stored.value.private_address and self._slot.is_fresh(stored):
            download = structs.replace(stored.value, age=stored.age)
        else:
            running = self._context.shared_by_reader(_Running)
            earlier = stored.value if stored else None
            download = await running.run((self._key, self._ask, gate.from_public), lambda: self._revalidate(earlier))
        # Another call may have made this download, under grants that this one lacks.
        for hop in download.hops:
            await gate.permit(parse_url(hop), "read", ask=self._ask)
        return download

    async def keep(self, download: Download) -> None:
        if download.caching.no_store:
            await self.forget()
        elif download.age is None and (download.validators or not download.private_address):
            await self._slot.keep(download, private=download.private, lifetime=download.caching.lifetime)

    async def forget(self) -> None:
        await self._slot.forget()

    async def _revalidate(self, stored: Download | None) -> Download:
        validators = {stored.url: stored.validators} if stored else {}
        download = await request(self._context, self._url, html=self._html, ask=self._ask, validators=validators)
        if stored and download.status == 304:
            kept = {name: getattr(stored, name) for name in ("status", "headers", "body", "digest", "validators")}
            if "cache-control" not in download.headers:
                kept["caching"] = stored.caching.together_with(download.caching)
            return structs.replace(download, **kept)
        return download


async def request(
    context: Context,
    url: Url,
    *,
    html: bool,
    ask: bool,
    validators: dict[str, dict[str, str]] | None = None,
    follows: "Follows | None" = None,
) -> Download:
    """Past the cache. `validators` are by URL. What nobody may be asked about is not retried either."""
    accept = {"Accept": _ACCEPT_HTML if html else _ACCEPT_MARKDOWN}
    response = await context.http.get(url, accept, ask=ask, headers_at=validators, retry=ask, follows=follows)
    return Download(
        hops=[hop.resource for hop in response.hops],
        status=response.status,
        headers={name: response.headers[name] for name in _KEPT_HEADERS if name in response.headers},
        body=response.body,
        digest=await digest_of(response.body),
        validators=_validators(response),
        retry_after=response.retry_after,
        private_address=response.private,
        caching=response.caching,
        signed=context.login is not None or any(hop.is_signed for hop in response.hops),
        from_public=response.from_public,
    )


async def digest_of(data: bytes) -> str:
    return (await asyncio.to_thread(sha256, data)).hexdigest()


def _validators(response: "Response") -> dict[str, str]:
    if etag := response.headers.get("etag"):
        return {"If-None-Match": etag}
    # A date counts whole seconds, so it would miss a local page that is edited twice in one.
    if (modified := response.headers.get("last-modified")) and not response.private:
        return {"If-Modified-Since": modified}
    return {}
