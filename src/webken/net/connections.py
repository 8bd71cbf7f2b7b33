"""Kept-alive HTTP connections, each opened to the addresses that the gate checked."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import Any

import httpcore2
import httpx2

from webken.net.network import Network, Route
from webken.net.tls import trusting

_IDLE_SECONDS = 15
# A pool asks its backend only for a host and a port; this carries the checked route to it.
_route: ContextVar[Route] = ContextVar("route")


class NothingListens(OSError):
    """No connection was made, so nothing was sent."""


class Connections:
    def __init__(self, network: Network) -> None:
        self._backend = _PinnedBackend(network)
        self._pools: dict[tuple[bool, str | None], httpcore2.AsyncConnectionPool] = {}

    @asynccontextmanager
    async def open(
        self,
        route: Route,
        method: str,
        headers: Mapping[str, str],
        body: bytes | None,
        *,
        ca_file: str,
        connect_seconds: float | None,
    ) -> AsyncIterator[httpx2.Response]:
        """The response, with its body still to be read."""
        url = route.url
        target = url.path + ("?" + url.query if "?" in url.resource else "")
        # Built from the parts that were checked, so that no second parser can read another host out of the URL.
        parts = httpcore2.URL(scheme=url.scheme, host=url.host, port=url.port, target=target)
        lines = [(name.encode(), value.encode()) for name, value in {"Host": url.authority, **headers}.items()]
        extensions = {"timeout": {"connect": connect_seconds}}
        _route.set(route)
        pool = self._pool(route, ca_file)
        async with pool.stream(method, parts, headers=lines, content=body, extensions=extensions) as response:
            yield httpx2.Response(response.status, headers=response.headers, stream=_Body(response))

    async def aclose(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()

    def _pool(self, route: Route, ca_file: str) -> httpcore2.AsyncConnectionPool:
        # Private connections are kept apart: a name that later resolves as public must not reuse one.
        key = (route.private, ca_file if route.url.scheme == "https" else None)
        if key not in self._pools:
            self._pools[key] = httpcore2.AsyncConnectionPool(
                ssl_context=None if key[1] is None else trusting(ca_file),
                max_connections=None,
                max_keepalive_connections=32,
                keepalive_expiry=_IDLE_SECONDS,
                http2=True,
                network_backend=self._backend,
            )
        return self._pools[key]


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: httpcore2.Response) -> None:
        self._response = response

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._response.aiter_stream()


class _PinnedBackend(httpcore2.AsyncNetworkBackend):
    def __init__(self, network: Network) -> None:
        self._network = network

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore2.AsyncNetworkStream:
        try:
            async with asyncio.timeout(timeout):
                return _Stream(*await self._network.connect(_route.get()))
        except OSError as error:
            raise NothingListens(error.errno, error.strerror or "no answer") from error


class _Stream(httpcore2.AsyncNetworkStream):
    """The call's deadline bounds every read and write, so their own timeouts go unused."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        try:
            return await self._reader.read(max_bytes)
        except OSError as error:
            raise httpcore2.ReadError(error) from error

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        try:
            if buffer:
                self._writer.write(buffer)
                await self._writer.drain()
        except OSError as error:
            raise httpcore2.WriteError(error) from error

    async def aclose(self) -> None:
        self._writer.transport.abort()

    async def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.AsyncNetworkStream:
        try:
            await self._writer.start_tls(ssl_context, server_hostname=server_hostname)
        except BaseException:
            await self.aclose()
            raise
        return self

    def get_extra_info(self, info: str) -> Any:
        if info == "is_readable":
            return self._reader.at_eof() or self._writer.is_closing()
        return self._writer.get_extra_info(info)
