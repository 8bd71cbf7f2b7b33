"""A public http URL is tried as HTTPS, and as typed only if nothing listens there."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from webken.model.caller import Capability
from webken.model.errors import Error
from webken.net.gate import Gate
from webken.net.network import Route
from webken.policy.urls import Url

T = TypeVar("T")
_CONNECT_SECONDS = 4


def first_form(gate: Gate, url: Url, capability: Capability = "read") -> Url:
    """The form that needs permission first: leave for HTTPS is enough to start on an http URL."""
    secure = url.as_https()
    return secure if gate.decide(secure, capability).allowed else url


async def https_first(
    gate: Gate,
    url: Url,
    capability: Capability,
    use: Callable[[Route, float | None], Awaitable[T]],
    *,
    ask: bool = True,
) -> T:
    """`use` gets a route and, while HTTPS is only being tried, the seconds that connecting may take."""
    secure = url.as_https()
    if secure != url and not (await gate.authorize(first_form(gate, url, capability), capability, ask=ask)).private:
        try:
            return await use(await gate.authorize(secure, capability, ask=ask), _CONNECT_SECONDS)
        except Error as error:
            if error.code != "connection_refused":
                raise
    return await use(await gate.authorize(url, capability, ask=ask), None)
