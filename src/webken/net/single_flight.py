"""Simultaneous calls that need the same thing, such as a download or a prompt, get it once."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from webken.model.errors import Error

T = TypeVar("T")


class SharedWork(Generic[T]):
    def __init__(self) -> None:
        self._running: dict[Hashable, asyncio.Future[T | Error]] = {}

    async def run(self, key: Hashable, work: Callable[[], Awaitable[T]]) -> T:
        """The first caller does the work, under its own deadline. If it is cancelled, the next one takes over."""
        while running := self._running.get(key):
            await asyncio.wait([running])
            if not running.cancelled():
                outcome = running.result()
                if isinstance(outcome, Error):
                    raise outcome
                return outcome

        running = self._running[key] = asyncio.get_running_loop().create_future()
        try:
            result = await work()
        except Error as error:
            running.set_result(error)
            raise
        else:
            running.set_result(result)
            return result
        finally:
            running.cancel()
            del self._running[key]
