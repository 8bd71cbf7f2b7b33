"""Resolving names and opening connections, directly or through the user's proxy."""

import asyncio
import socket
import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from webken.model.errors import Error
from webken.net import proxy
from webken.policy.addresses import is_literal, reach_of_host
from webken.policy.urls import Url

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Resolver = Callable[[str], Awaitable[list[str]]]
Dialer = Callable[[str, int], Awaitable[Streams]]

_ANSWER_SECONDS = 30
_MOST_ANSWERS = 1024
_NEXT_ADDRESS_AFTER = 3


class Route(NamedTuple):
    """Where a connection for this URL may go."""

    url: Url
    addresses: tuple[str, ...]
    """Empty when only the user's proxy can resolve the name."""
    private: bool


async def _resolve(host: str) -> list[str]:
    answers = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(answer[4][0]) for answer in answers]


async def _dial(address: str, port: int) -> Streams:
    return await asyncio.open_connection(address, port, limit=2**18)


class Network:
    def __init__(self, resolve: Resolver = _resolve, dial: Dialer = _dial) -> None:
        self._resolve = resolve
        self._dial = dial
        self._answers: dict[str, tuple[float, tuple[str, ...]]] = {}
        self._proxies = proxy.Proxies()

    async def addresses_of(self, url: Url, *, proxy_resolves: bool) -> tuple[str, ...]:
        host = url.host
        if is_literal(host):
            return (host,)
        if reach_of_host(host) == "loopback":
            return ("127.0.0.1", "::1")
        has_proxy = self._proxies.for_url(url) is not None
        if has_proxy and proxy_resolves:
            return ()
        expires, addresses = self._answers.get(host, (0.0, ()))
        if time.monotonic() >= expires:
            try:
                # IPv4 first: a missing IPv4 route fails at once, while a broken IPv6 one hangs.
                addresses = tuple(sorted(dict.fromkeys(await self._resolve(host)), key=lambda each: ":" in each))
            except (OSError, UnicodeError):
                addresses = ()
            if not addresses:
                raise _unknown_name(url, has_proxy)
            if len(self._answers) >= _MOST_ANSWERS:
                self._answers.clear()
            self._answers[host] = (time.monotonic() + _ANSWER_SECONDS, addresses)
        return addresses

    async def connect(self, route: Route) -> Streams:
        """Raises OSError when nothing answers, and Error when the user's proxy is at fault."""
        *others, last = route.addresses or (route.url.host,)
        for address in others:
            try:
                async with asyncio.timeout(_NEXT_ADDRESS_AFTER):
                    return await self._connect_to(address, route.url)
            except OSError:
                continue
        return await self._connect_to(last, route.url)

    async def reach_proxy(self, url: Url) -> str | None:
        """The name of the proxy that this URL would go through, if it can be reached."""
        if not (through := self._proxies.for_url(url)):
            return None
        (await proxy.reach(through, self._dial))[1].close()
        return proxy.name_of(through)

    async def _connect_to(self, address: str, url: Url) -> Streams:
        if through := self._proxies.for_url(url):
            return await proxy.tunnel(through, self._dial, address, url.port)
        return await self._dial(address, url.port)


def _unknown_name(url: Url, has_proxy: bool) -> Error:
    remedy = "Check its spelling and the network."
    if has_proxy:
        remedy += " If only your proxy can resolve names, the user can run: webken config set proxy_resolves_names true"
    return Error("dns", f"{url.shown} was not read: the name {url.host} could not be resolved.", remedy)
