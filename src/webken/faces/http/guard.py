"""What every request passes before any route sees it: Host, Origin, token, size and load."""

import asyncio
import hmac
from collections.abc import Mapping
from dataclasses import dataclass

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from webken.policy.addresses import is_literal, reach_of_host
from webken.policy.urls import try_url

MAX_BODY_BYTES = 2**20
_BODY_SECONDS = 10
_EVERY_ADDRESS = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class Door:
    host: str
    """The address that the server binds."""
    names: tuple[str, ...]
    token: str
    max_calls: int
    open_path: str
    """Needs no token, and answers however busy the server is."""

    def knows_host(self, header: str) -> bool:
        """A page can make its own name resolve to this server, but it cannot do that with an address."""
        url = try_url(f"http://{header}")
        if not url or url.has_credentials:
            return False
        is_bound = url.host == self.host or (self.host in _EVERY_ADDRESS and is_literal(url.host))
        return is_bound or reach_of_host(url.host) == "loopback" or self._is_named(url.host)

    def knows_origin(self, origin: str, host: str) -> bool:
        """Another port on this machine is another program, and so a stranger."""
        url = try_url(origin)
        return url is not None and (url.authority == host.lower() or self._is_named(url.host))

    def knows_bearer(self, header: str) -> bool:
        scheme, _, token = header.partition(" ")
        is_right = hmac.compare_digest(token.strip().encode("latin-1"), self.token.encode())
        return not self.token or (scheme.lower() == "bearer" and is_right)

    def _is_named(self, host: str) -> bool:
        urls = (try_url(name if "://" in name else f"http://{name}") for name in self.names)
        return any(url and url.host == host for url in urls)


def refusal(status: int, text: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse({"error": text}, status, headers)


class Guard:
    def __init__(self, app: ASGIApp, door: Door) -> None:
        self._app = app
        self._door = door
        self._working = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        if refused := self._refusal(request):
            return await refused(scope, receive, send)
        if scope["path"] == self._door.open_path:
            return await self._app(scope, receive, send)
        self._working += 1
        try:
            body = await _body_of(request)
            if isinstance(body, Response):
                await body(scope, receive, send)
            else:
                await self._while_connected(scope, body, receive, send)
        finally:
            self._working -= 1

    def _refusal(self, request: Request) -> Response | None:
        door, headers = self._door, request.headers
        host = headers.get("host", "")
        if not door.knows_host(host):
            return refusal(421, "That Host is not this server's. Its operator can add it to `serve_names`.")
        if "origin" in headers and not door.knows_origin(headers["origin"], host):
            return refusal(403, "That Origin may not call this server. Its operator can add it to `serve_names`.")
        if request.scope["path"] == door.open_path:
            return None
        if not door.knows_bearer(headers.get("authorization", "")):
            return refusal(401, "This server needs its bearer token.", {"WWW-Authenticate": "Bearer"})
        if self._working >= door.max_calls:
            return refusal(429, f"This server is working on {door.max_calls} calls already.", {"Retry-After": "1"})
        return None

    async def _while_connected(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        """A client that hangs up cancels its call."""
        unread: asyncio.Queue[Message] = asyncio.Queue()
        unread.put_nowait({"type": "http.request", "body": body})
        is_answering = False

        async def answer(message: Message) -> None:
            nonlocal is_answering
            is_answering = True
            await send(message)

        work = asyncio.ensure_future(self._app(scope, unread.get, answer))
        gone = asyncio.ensure_future(receive())
        gone.add_done_callback(lambda _: is_answering or work.cancel())
        try:
            await asyncio.wait([work])
        finally:
            gone.cancel()
            work.cancel()
        if not work.cancelled():
            work.result()


async def _body_of(request: Request) -> bytes | Response:
    declared, body = int(request.headers.get("content-length", 0)), bytearray()
    too_large = refusal(413, f"The body is larger than {MAX_BODY_BYTES:,} bytes.")
    if declared > MAX_BODY_BYTES:
        return too_large
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    return too_large
    except (TimeoutError, ClientDisconnect):
        return refusal(408, f"The body did not arrive within {_BODY_SECONDS} seconds.", {"Connection": "close"})
    return bytes(body)
