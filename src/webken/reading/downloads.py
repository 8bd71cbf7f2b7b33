"""Downloading through the cache: reuse, revalidation, and one download for simultaneous calls."""

import time
from hashlib import sha256
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from webken.context import Context
from webken.net.single_flight import SharedWork
from webken.policy.redact import is_signed
from webken.policy.urls import Url, parse_url

if TYPE_CHECKING:
    from webken.net.response import Response

# Markdown alone draws a 406 from some servers.
_ACCEPT_MARKDOWN = "text/markdown, text/html;q=0.9, */*;q=0.8"
_ACCEPT_HTML = "text/html, application/xhtml+xml, */*;q=0.8"
_KEPT_HEADERS = ("content-type", "link", "retry-after", "cf-mitigated")


class Download(Struct, kw_only=True):
    hops: list[str]
    """Every URL that was asked. The last one answered."""
    status: int
    headers: dict[str, str]
    body: bytes
    digest: str
    validators: dict[str, str]
    fetched_at: float
    private_address: bool
    no_store: bool
    signed: bool
    from_cache: bool = False

    @property
    def url(self) -> str:
        return self.hops[-1]

    @property
    def private(self) -> bool:
        """Not to be kept past the session."""
        return self.private_address or self.no_store or self.signed


class _Running(SharedWork[Download]):
    """The session's downloads that are under way."""


class Downloads:
    """One URL's place in the cache. A download is stored only when its reader has found it to be content."""

    def __init__(self, context: Context, url: Url, *, html: bool = False, ask: bool = True) -> None:
        self._context = context
        self._url = url
        self._ask = ask
        self._accept = _ACCEPT_HTML if html else _ACCEPT_MARKDOWN
        self._key = f"download {self._accept} {url.resource}"

    async def get(self, *, fresh: bool = False) -> Download:
        gate = self._context.gate
        # Asked here, so that a call that joins another's download waits for the user off its own clock.
        first = self._url.as_https() if gate.decide(self._url.as_https(), "read").allowed else self._url
        await gate.permit(first, "read", ask=self._ask)
        stored = None if fresh else self._stored()
        if stored and not stored.private_address and 0 <= time.time() - stored.fetched_at < self._lifetime:
            download = structs.replace(stored, from_cache=True)
        else:
            running = self._context.shared(_Running)
            download = await running.run((self._key, self._ask), lambda: self._request(stored))
        # Another call may have made this download, under grants that this one lacks.
        for hop in download.hops:
            await gate.permit(parse_url(hop), "read", ask=self._ask)
        return download

    def keep(self, download: Download) -> None:
        if download.no_store:
            self.forget()
        elif not download.from_cache and (download.validators or not download.private_address):
            self._context.cache(download.private).save(self._key, download)

    def forget(self) -> None:
        for private in (True, False):
            if self._context.cache(private).get(self._key):
                self._context.cache(private).delete(self._key)

    @property
    def _lifetime(self) -> float:
        return self._context.settings.cache_seconds

    def _stored(self) -> Download | None:
        in_memory = self._context.cache(private=True).load(self._key, Download)
        return in_memory or self._context.cache(private=False).load(self._key, Download)

    async def _request(self, stored: Download | None) -> Download:
        response = await self._context.http.get(
            self._url,
            {"Accept": self._accept},
            ask=self._ask,
            headers_at={stored.url: stored.validators} if stored else None,
            retry=self._ask,
        )
        download = _download_of(response)
        if stored and response.status == 304:
            kept = {name: getattr(stored, name) for name in ("status", "headers", "body", "digest", "validators")}
            return structs.replace(download, **kept)
        return download


def _download_of(response: "Response") -> Download:
    return Download(
        hops=[hop.resource for hop in response.hops],
        status=response.status,
        headers={name: response.headers[name] for name in _KEPT_HEADERS if name in response.headers},
        body=response.body,
        digest=sha256(response.body).hexdigest(),
        validators=_validators(response),
        fetched_at=time.time(),
        private_address=response.private,
        no_store="no-store" in response.headers.get("cache-control", "").lower(),
        signed=any(map(is_signed, response.hops)),
    )


def _validators(response: "Response") -> dict[str, str]:
    if etag := response.headers.get("etag"):
        return {"If-None-Match": etag}
    # A date counts whole seconds, so it would miss a local page that is edited twice in one.
    if (modified := response.headers.get("last-modified")) and not response.private:
        return {"If-Modified-Since": modified}
    return {}
