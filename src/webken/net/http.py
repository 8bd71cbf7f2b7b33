"""The one HTTP client: resolve, check, and connect to the checked address, on every hop."""

import asyncio
import json as jsonlib
import os
import re
import ssl
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from io import BytesIO
from urllib.parse import urlencode

import httpcore2
import httpx2

from webken.extract.sniffing import is_binary
from webken.model.errors import Error
from webken.model.logins import Login
from webken.net.connections import Connections, NothingListens
from webken.net.contact import user_agent
from webken.net.gate import Gate
from webken.net.https_first import https_first
from webken.net.network import Route
from webken.net.response import Response
from webken.policy.credentials import cookies_for
from webken.policy.redirects import MAX_REDIRECTS, redirect_target, too_many_redirects
from webken.policy.urls import Url, parse_url

Headers = Mapping[str, str]
Follows = Callable[[Url], Awaitable[bool]]

_REDIRECTS = (301, 302, 303, 307, 308)
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
# Brotli and deflate are read too but not asked for, since their decoders do not notice a truncated body.
_ENCODINGS = "gzip, zstd"
_CONTENT_RANGE = re.compile(r"bytes 0-[0-9]+/([0-9]{1,18})")
_RETRY_PAUSE = 0.25
_ERROR_BODY_BYTES = 2**20
_BROKEN = (httpcore2.NetworkError, httpcore2.RemoteProtocolError, OSError)


@dataclass
class Http:
    connections: Connections
    gate: Gate
    login: Login | None = None

    async def get(
        self,
        url: Url | str,
        headers: Headers | None = None,
        *,
        ask: bool = True,
        method: str = "GET",
        headers_at: Mapping[str, Headers] | None = None,
        retry: bool = True,
        follows: Follows | None = None,
    ) -> Response:
        """Read a URL, following the redirects that are allowed. Error statuses are returned, not raised.

        `headers` go to every hop, so they must hold no secret; `headers_at` adds some for exactly one URL.
        A redirect that `follows` turns down is the response.
        """
        retries = self.gate.settings.retries if retry else 0
        chain = _Chain(self, method, headers or {}, headers_at or {}, ask, retries, follows)
        return await chain.follow(parse_url(url) if isinstance(url, str) else url)

    async def service(
        self,
        method: str,
        url: str,
        *,
        headers: Headers | None = None,
        params: Mapping[str, object] | None = None,
        json: object = None,
        limit: int = 0,
    ) -> Response:
        """Call a service whose base URL is a setting, and so the user's own. No redirect and no retry.

        `limit` is the largest reply in bytes, where that is not a page's.
        """
        target = parse_url(url + ("&" if "?" in url else "?") + urlencode(params, doseq=True) if params else url)
        if target.scheme not in ("http", "https"):
            raise Error("bad_settings", f"{target.shown} is not an http or https URL.", "Check the service's setting.")
        proxy_resolves = self.gate.settings.proxy_resolves_names
        addresses = await self.gate.network.addresses_of(target, proxy_resolves=proxy_resolves)
        body = None if json is None else jsonlib.dumps(json).encode()
        sent = {**({"Content-Type": "application/json"} if body else {}), **(headers or {})}
        # Pooled with the private connections, since nothing has checked where it leads.
        route = Route(target, addresses, private=True)
        return replace(await self.send(route, method, sent, body, limit=limit), private=False)

    async def send(
        self,
        route: Route,
        method: str,
        headers: Headers,
        body: bytes | None = None,
        *,
        connect_seconds: float | None = None,
        limit: int = 0,
    ) -> Response:
        """One request on a checked route."""
        settings, url = self.gate.settings, route.url
        sent = {"User-Agent": user_agent(settings, url), "Accept-Encoding": _ENCODINGS, **headers}
        try:
            async with self.connections.open(
                route, method, sent, body, ca_file=settings.ca_file, connect_seconds=connect_seconds
            ) as response:
                content = await self._read(response, url, method, limit)
        except (*_BROKEN, httpx2.DecodingError, httpcore2.LocalProtocolError) as error:
            raise _failure(url, error) from None
        if response.status_code == 206 and method != "HEAD" and "Range" not in headers:
            _require_whole(url, response)
        return Response(url, response.status_code, response.headers, content, route.private, (url,), not route.private)

    async def _read(self, response: httpx2.Response, url: Url, method: str, limit: int) -> bytes:
        settings = self.gate.settings
        length = response.headers.get("content-length", "")
        declared = int(length) if length.isdigit() and method != "HEAD" else 0
        # Unlike a bytearray, this gives up its bytes without a copy.
        body = BytesIO()
        async for chunk in response.aiter_bytes():
            body.write(chunk)
            if response.status_code >= 300:
                # Nobody reads far into an error or a redirect.
                if body.tell() > _ERROR_BODY_BYTES:
                    break
            elif body.tell() >= 1024 or limit:
                limit = limit or (
                    settings.max_document_bytes if is_binary(body.getvalue()[:1024]) else settings.max_page_bytes
                )
                if max(declared, body.tell()) > limit:
                    raise too_large(url.shown, limit)
        return body.getvalue()


@dataclass
class _Chain:
    """One request and its redirects."""

    http: Http
    method: str
    headers: Headers
    headers_at: Mapping[str, Headers]
    ask: bool
    retries: int
    follows: Follows | None
    cookies: dict[tuple[str, str], str] = field(default_factory=dict)

    async def follow(self, first: Url) -> Response:
        response = await https_first(self.http.gate, first, "read", self._send, ask=self.ask)
        hops, private, redirects = [response.url], response.private, []
        while response.status in _REDIRECTS and "location" in response.headers:
            if len(hops) > MAX_REDIRECTS:
                raise too_many_redirects(first)
            target = redirect_target(response.url, response.headers["location"])
            if self.follows and not await self.follows(target):
                break
            self._keep_cookies(response)
            redirects.append(response.caching)
            response = await self._next(response, target)
            hops.append(response.url)
            private |= response.private
        return replace(response, hops=tuple(hops), private=private, redirects=tuple(redirects))

    async def _next(self, redirect: Response, target: Url) -> Response:
        source, gate = redirect.url, self.http.gate
        if redirect.from_public:
            gate = replace(gate, from_public=True)
        try:
            route = await gate.authorize(target, "read", ask=self.ask)
        except Error as error:
            message = f"{source.shown} redirects elsewhere, and that was not followed. {error.message}"
            raise Error(error.code, message, error.remedy) from None
        return await self._send(route)

    async def _send(self, route: Route, connect_seconds: float | None = None) -> Response:
        headers = {**self.headers, **self.headers_at.get(route.url.resource, {}), **self._cookies_for(route.url)}
        while True:
            try:
                response = await self.http.send(route, self.method, headers, connect_seconds=connect_seconds)
            except Error as error:
                if error.code != "connection_lost" or not await self._wait_to_retry(None):
                    raise
            else:
                if response.status not in _PASSING_STATUSES or not await self._wait_to_retry(response.retry_after):
                    return response

    async def _wait_to_retry(self, asked_pause: float | None) -> bool:
        pause = _RETRY_PAUSE if asked_pause is None else asked_pause
        if self.retries <= 0 or pause > self.http.gate.deadline.remaining * 0.75:
            return False
        self.retries -= 1
        await asyncio.sleep(pause)
        return True

    def _keep_cookies(self, redirect: Response) -> None:
        """Some sites redirect until they get their cookie back. These last for this chain alone."""
        for line in redirect.headers.get_list("set-cookie"):
            name, _, value = line.partition(";")[0].partition("=")
            self.cookies[redirect.url.origin, name.strip()] = value.strip()

    def _cookies_for(self, url: Url) -> Headers:
        given = {name: value for (origin, name), value in self.cookies.items() if origin == url.origin}
        saved = cookies_for(self.http.login, url, time.time()) if self.http.login else []
        pairs = [f"{cookie.name}={cookie.value}" for cookie in saved if cookie.name not in given]
        pairs += [f"{name}={value}" for name, value in given.items()]
        return {"Cookie": "; ".join(pairs)} if pairs else {}


def _require_whole(url: Url, response: httpx2.Response) -> None:
    """Some servers and proxies answer with a range although none was asked for."""
    found = _CONTENT_RANGE.fullmatch(response.headers.get("content-range", ""))
    received = response.num_bytes_downloaded
    if not found or int(found[1]) != received:
        part = f"{received:,} of its {int(found[1]):,} bytes" if found else f"{received:,} bytes"
        message = f"{url.shown} was not read: the server sent only part of it (HTTP 206, {part})."
        raise Error("bad_response", message, "Try again later, or use another source.", status=206)


def too_large(source: str, limit: int) -> Error:
    size = f"{limit / 2**20:.3g} MB" if limit >= 2**20 else f"{limit:,} bytes"
    remedy = "Look for a smaller page, or have the user raise `max_page_bytes` or `max_document_bytes`."
    return Error("too_large", f"{source} was not read: it is larger than the limit of {size}.", remedy)


def _failure(url: Url, error: Exception) -> Error:
    unread = f"{url.shown} was not read"
    if isinstance(error, NothingListens):
        cause = os.strerror(error.errno) if error.errno else error.strerror
        message = f"{unread}: could not connect to {url.host} on port {url.port} ({cause})."
        return Error("connection_refused", message, "Check the address, and that the server is running.")
    if isinstance(error, ssl.SSLCertVerificationError):
        remedy = "If the user's network has its own certificate authority, they can set `ca_file`."
        return Error("tls", f"{unread}: its certificate is not trusted ({error.verify_message}).", remedy)
    if isinstance(error, ssl.SSLError):
        return Error("tls", f"{unread}: TLS failed ({error.reason}).", "If that port speaks plain HTTP, use http://.")
    if isinstance(error, httpx2.DecodingError):
        return Error("bad_response", f"{unread}: its compressed body is damaged or truncated.", "Try again later.")
    if isinstance(error, httpcore2.LocalProtocolError):
        return Error(
            "bad_request", f"{unread}: a header holds a character that HTTP forbids.", "Check keys and settings."
        )
    message = f"{unread}: the connection broke, or the response was truncated or was not HTTP."
    return Error("connection_lost", message, "Try again later.")
