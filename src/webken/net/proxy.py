"""Tunnels through the proxy that the user's variables name, over HTTP CONNECT or SOCKS5.

Not python-socks: it opens its own connections, past our dialer, and takes a CONNECT reply from a single read.
"""

import asyncio
import base64
import os
from collections.abc import Awaitable, Callable
from ipaddress import ip_address
from urllib.parse import SplitResult, unquote, urlsplit

from webken.model.errors import Error
from webken.net.tls import trusting
from webken.policy.addresses import is_literal, reach_of_host
from webken.policy.urls import Url

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_DEFAULT_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}
_TARGET_UNREACHABLE = (b"502", b"503", b"504")
_REMEDY = "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY."


class Proxies:
    def __init__(self) -> None:
        self._variables: dict[str, str] = {}
        if any(name.lower().endswith("_proxy") for name in os.environ):
            from urllib.request import getproxies_environment

            self._variables = getproxies_environment()

    def for_url(self, url: Url) -> SplitResult | None:
        if not (text := self._variables.get(url.scheme) or self._variables.get("all")):
            return None
        from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

        if proxy_bypass_environment(url.authority, self._variables):
            return None
        try:
            proxy = urlsplit(text if "://" in text else f"http://{text}")
            is_usable = proxy.scheme in _DEFAULT_PORTS and proxy.hostname and proxy.port != 0
        except ValueError:
            is_usable = False
        if not is_usable:
            raise Error("proxy", "The proxy variable is not an http, https or socks5 URL.", _REMEDY)
        # Loopback means this machine, which a proxy on another one cannot reach.
        is_out_of_reach = reach_of_host(url.host) == "loopback" != reach_of_host(proxy.hostname or "")
        return None if is_out_of_reach else proxy


def name_of(proxy: SplitResult) -> str:
    return f"The proxy {proxy.hostname}:{proxy.port or _DEFAULT_PORTS[proxy.scheme]}"


async def reach(proxy: SplitResult, dial: Callable[[str, int], Awaitable[Streams]]) -> Streams:
    try:
        return await dial(proxy.hostname or "", proxy.port or _DEFAULT_PORTS[proxy.scheme])
    except OSError as error:
        raise Error("proxy", f"{name_of(proxy)} cannot be reached: {error.strerror or error}.", _REMEDY) from None


async def tunnel(proxy: SplitResult, dial: Callable[[str, int], Awaitable[Streams]], host: str, port: int) -> Streams:
    name = name_of(proxy)
    reader, writer = await reach(proxy, dial)
    try:
        if proxy.scheme == "https":
            await writer.start_tls(trusting(""), server_hostname=proxy.hostname)
        handshake = _socks if proxy.scheme.startswith("socks") else _connect
        if refusal := await handshake(reader, writer, proxy, host, port):
            by_name = "If it only accepts host names, the user can run: webken config set proxy_resolves_names true"
            raise Error("proxy", f"{name} refused to connect to {host}: {refusal}.", f"{_REMEDY} {by_name}")
    except BaseException as error:
        writer.close()
        if isinstance(error, asyncio.IncompleteReadError | asyncio.LimitOverrunError):
            raise Error("proxy", f"{name} did not answer as a {proxy.scheme} proxy.", _REMEDY) from None
        raise
    return reader, writer


def _login(proxy: SplitResult) -> tuple[bytes, bytes]:
    return unquote(proxy.username or "").encode(), unquote(proxy.password or "").encode()


async def _connect(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, proxy: SplitResult, host: str, port: int
) -> str | None:
    target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    lines = [f"CONNECT {target} HTTP/1.1", f"Host: {target}"]
    if proxy.username:
        lines.append("Proxy-Authorization: Basic " + base64.b64encode(b":".join(_login(proxy))).decode())
    writer.write("\r\n".join([*lines, "", ""]).encode())
    status = (await reader.readuntil(b"\r\n\r\n")).partition(b" ")[2][:3]
    if status in _TARGET_UNREACHABLE:
        raise ConnectionRefusedError(0, f"the proxy could not reach it (HTTP {status.decode()})")
    return None if status.startswith(b"2") else f"HTTP {int(status) if status.isdigit() else 'error'}"


async def _socks(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, proxy: SplitResult, host: str, port: int
) -> str | None:
    """RFC 1928, with the password method of RFC 1929."""
    writer.write(b"\x05\x02\x00\x02" if proxy.username else b"\x05\x01\x00")
    method = (await reader.readexactly(2))[1]
    if method == 2:
        writer.write(b"\x01" + b"".join(bytes([len(part)]) + part for part in _login(proxy)))
        method = (await reader.readexactly(2))[1]
    if method:
        return "it did not accept the login"
    if is_literal(host):
        target = (b"\x04" if ":" in host else b"\x01") + ip_address(host).packed
    else:
        target = bytes([3, len(host)]) + host.encode()
    writer.write(b"\x05\x01\x00" + target + port.to_bytes(2))
    _, reply, _, kind = await reader.readexactly(4)
    if reply in (3, 4, 5):
        raise ConnectionRefusedError(0, "the proxy could not reach it")
    if reply:
        return f"SOCKS reply {reply}"
    await reader.readexactly(({1: 4, 4: 16}.get(kind) or (await reader.readexactly(1))[0]) + 2)
    return None
