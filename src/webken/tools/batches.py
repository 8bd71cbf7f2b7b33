"""Working on several URLs at once, each with an outcome of its own."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from webken.context import Context
from webken.model.errors import Error
from webken.model.text import shorten
from webken.policy.redact import redact_url

T = TypeVar("T")
_AT_ONCE = 6


async def each_in_time(
    context: Context, targets: Sequence[str], work: Callable[[str], Awaitable[T]], *, spare: float
) -> list[T | Error]:
    """Stops `spare` seconds early, which keeps what is ready and lets an error name the URL that was slow."""
    outcomes: dict[str, T | Error] = {}
    places = asyncio.Semaphore(_AT_ONCE)

    async def one(target: str) -> None:
        try:
            async with places:
                outcomes[target] = await work(target)
        except Error as error:
            if error.code != "timeout":
                outcomes[target] = error
        except Exception as fault:
            outcomes[target] = _faulted(target, fault)

    working = asyncio.gather(*map(one, targets))
    late: asyncio.Future[Any] = asyncio.ensure_future(context.deadline.nearly_up(spare))
    try:
        await asyncio.wait([working, late], return_when=asyncio.FIRST_COMPLETED)
    finally:
        late.cancel()
        if working.cancel():
            await asyncio.gather(working, return_exceptions=True)
        else:
            await working
    return [outcomes[target] if target in outcomes else _too_slow(target, context) for target in targets]


def _faulted(target: str, fault: Exception) -> Error:
    # The exception's own text may hold a page's words or a secret.
    message = f"{shorten(redact_url(target), 300)} was not read: webken failed on it with {type(fault).__name__}."
    error = Error("internal", message, "This is a fault in webken. Try `raw`, another `via`, or another source.")
    error.__cause__ = fault
    return error


def _too_slow(target: str, context: Context) -> Error:
    message = (
        f"{shorten(redact_url(target), 300)} was not read: it timed out after {context.deadline.seconds:g} seconds."
    )
    return Error("timeout", message, "Try again, give a longer `timeout`, or use another source.")
