"""Matches each WebSocket's connection to its verdict.

The browser cannot hold a WebSocket for us, but it reports each one and sends them all to a proxy of their own. That
proxy sees a host and a port, so it cannot tell two sockets to one place apart: while one is refused, all are.
"""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from webken.browsing.isolated.requests import Place
from webken.net.network import Route

_ANNOUNCEMENT_SECONDS = 2
"""A connection can overtake the event that tells us of it."""


class _Socket(NamedTuple):
    session: str
    place: Place
    verdict: asyncio.Task[Route | None]


class Sockets:
    def __init__(self) -> None:
        self._waiting: dict[str, _Socket] = {}
        """By request id, those that are neither connected nor closed."""
        self._announced = asyncio.Event()

    def announce(self, request_id: str, session: str, place: Place, verdict: asyncio.Task[Route | None]) -> None:
        self._waiting[request_id] = _Socket(session, place, verdict)
        self._announced.set()

    def close(self, request_id: str) -> None:
        self._waiting.pop(request_id, None)

    def close_all_of(self, session: str) -> None:
        self._waiting = {key: each for key, each in self._waiting.items() if each.session != session}

    async def take(self, place: Place) -> Route | None:
        """An approval serves one connection."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_ANNOUNCEMENT_SECONDS):
                while not self._for(place):
                    self._announced.clear()
                    await self._announced.wait()
        while undecided := [each.verdict for each in self._for(place).values() if not each.verdict.done()]:
            await asyncio.wait(undecided)
        waiting = self._for(place)
        if not waiting or not all(each.verdict.result() for each in waiting.values()):
            return None
        return self._waiting.pop(next(iter(waiting))).verdict.result()

    def _for(self, place: Place) -> dict[str, _Socket]:
        return {key: each for key, each in self._waiting.items() if each.place == place}
