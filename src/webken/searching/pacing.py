"""Rate limits. They belong to an account, so every session, thread and event loop of the process shares them."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from webken.searching.failures import Failure

WINDOW_SECONDS = 1.0
_POLL_SECONDS = 0.02
# However long a service says to stay away, its user may have paid for more by then.
_LONGEST_HOLD = 300


class Pace:
    def __init__(self, per_second: int | None) -> None:
        self.per_second = per_second
        self._lock = threading.Lock()
        self._turns: dict[object, float] = {}
        """When each recent request stops counting."""
        self._queue: list[object] = []
        self._held_until = 0.0
        self._held_by = Failure("rate_limited")

    def hold(self, failure: Failure, seconds: float) -> None:
        """Let nothing through for a while."""
        if (until := time.monotonic() + min(seconds, _LONGEST_HOLD)) > self._held_until:
            self._held_until, self._held_by = until, failure

    @asynccontextmanager
    async def turn(self, longest_hold: float, longest_queue: float) -> AsyncIterator[None]:
        """Wait for room in the limit, first come first served. A wait of more than these seconds is refused at once."""
        ticket = object()
        if self.per_second and len(self._queue) / self.per_second * WINDOW_SECONDS > longest_queue:
            raise Failure("rate_limited")
        self._queue.append(ticket)
        try:
            while not self._take(ticket):
                if self._held_until - time.monotonic() > longest_hold:
                    held = self._held_by
                    raise Failure(held.kind, held.said, status=held.status, wait=held.wait, remedy=held.remedy)
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            self._queue.remove(ticket)
        try:
            yield
        finally:
            with self._lock:
                self._turns[ticket] = min(self._turns.get(ticket, 0), time.monotonic() + WINDOW_SECONDS)

    def _take(self, ticket: object) -> bool:
        with self._lock:
            now = time.monotonic()
            self._turns = {each: ends for each, ends in self._turns.items() if ends > now}
            is_full = self.per_second and len(self._turns) + self._queue.index(ticket) >= self.per_second
            if is_full or now < self._held_until:
                return False
            # The service counts from the request's arrival, which a new connection delays by an unknown time.
            self._turns[ticket] = now + 2 * WINDOW_SECONDS
            return True


_PACES: dict[tuple[str, str], Pace] = {}


def pace_of(provider: str, account: str, per_second: int | None) -> Pace:
    return _PACES.setdefault((provider, account), Pace(per_second))
