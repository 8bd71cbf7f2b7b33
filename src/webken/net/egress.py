"""The SOCKS5 proxy through which all of the isolated browser's traffic passes.

The browser hands over names and can resolve none itself, so it is connected only to addresses that were checked.
"""

import asyncio
import ipaddress
from collections.abc import Awaitable, Callable
from contextlib import suppress

from webken.model.errors import Error
from webken.net.network import Streams

Connector = Callable[[str, int], Awaitable[Streams]]
"""Opens a connection to a host and port, or raises Error or OSError."""

_VERSION, _CONNECT = 5, 1
_NAME, _ADDRESS_SIZES = 3, {1: 4, 4: 16}
_NO_AUTHENTICATION = b"\x05\x00"
_GRANTED, _REFUSED = (b"\x05%c\x00\x01" % code + bytes(6) for code in (0, 2))
_HANDSHAKE_SECONDS = 10
_CHUNK = 2**18


class EgressProxy:
    def __init__(self, connect: Connector) -> None:
        self._connect = connect
        self._server: asyncio.Server | None = None
        self._clients: set[asyncio.Task[None]] = set()

    async def start(self) -> str:
        """Listen on loopback, and return the proxy's URL."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=_CHUNK)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def close(self) -> None:
        if self._server:
            self._server.close()
        for client in self._clients:
            client.cancel()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        client = asyncio.create_task(self._serve(reader, writer))
        self._clients.add(client)
        client.add_done_callback(self._clients.discard)
        client.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                host, port = await _destination(reader, writer)
            far_reader, far_writer = await self._connect(host, port)
        except (Error, OSError, EOFError, ValueError):
            writer.write(_REFUSED)
            return
        writer.write(_GRANTED)
        await asyncio.gather(_relay(reader, far_writer), _relay(far_reader, writer))


async def _destination(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[str, int]:
    """RFC 1928's greeting and request."""
    version, methods = await reader.readexactly(2)
    if version != _VERSION:
        raise ValueError("not SOCKS5")
    await reader.readexactly(methods)
    writer.write(_NO_AUTHENTICATION)
    _, command, _, kind = await reader.readexactly(4)
    if command != _CONNECT or kind not in (_NAME, *_ADDRESS_SIZES):
        raise ValueError("not a request to connect")
    if kind == _NAME:
        (length,) = await reader.readexactly(1)
        host = (await reader.readexactly(length)).decode("ascii")
    else:
        host = str(ipaddress.ip_address(await reader.readexactly(_ADDRESS_SIZES[kind])))
    return host, int.from_bytes(await reader.readexactly(2))


async def _relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Closing this direction's end also ends the other direction's read."""
    try:
        with suppress(OSError):
            while chunk := await reader.read(_CHUNK):
                writer.write(chunk)
                await writer.drain()
    finally:
        writer.close()
