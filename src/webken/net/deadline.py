"""One clock for a whole call, which stops while a person is asked."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager


class Deadline:
    def __init__(self, seconds: float, *, fixed: bool = False) -> None:
        """`fixed` is for a time that the caller chose, which no tool may lengthen."""
        self.seconds = seconds
        self._fixed = fixed
        self._ends = time.monotonic() + seconds
        self._paused_at = 0.0
        self._pauses = 0
        self._timeout: asyncio.Timeout | None = None

    @property
    def remaining(self) -> float:
        return max(0.0, self._ends - (self._paused_at if self._pauses else time.monotonic()))

    def extend_to(self, seconds: float) -> None:
        if not self._fixed and seconds > self.seconds:
            self._ends += seconds - self.seconds
            self.seconds = seconds
            self._reschedule()

    @contextmanager
    def paused(self) -> Iterator[None]:
        if not self._pauses:
            self._paused_at = time.monotonic()
        self._pauses += 1
        self._reschedule()
        try:
            yield
        finally:
            self._pauses -= 1
            if not self._pauses:
                self._ends += time.monotonic() - self._paused_at
            self._reschedule()

    @asynccontextmanager
    async def enforced(self) -> AsyncIterator[None]:
        """Cancel the block, and raise TimeoutError, when the time is up."""
        try:
            async with asyncio.timeout(self.remaining) as self._timeout:
                yield
        finally:
            self._timeout = None

    async def nearly_up(self, margin: float) -> None:
        """Return shortly before the end, so that a tool can answer with what it has."""
        while (left := self.remaining - min(margin, self.seconds / 10)) > 0 or self._pauses:
            await asyncio.sleep(max(left, 0.01))

    def _reschedule(self) -> None:
        if self._timeout and not self._timeout.expired():
            self._timeout.reschedule(None if self._pauses else asyncio.get_running_loop().time() + self.remaining)
