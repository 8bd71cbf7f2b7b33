"""What a site lets us read, and how fast."""

import asyncio
import time
from dataclasses import dataclass, field

from protego import Protego

AGENT = "webken"
POLITE_SECONDS = 0.25


class Robots:
    def __init__(self, text: str) -> None:
        self.text = text
        self._rules = Protego.parse(text)
        self.sitemaps = list(self._rules.sitemaps)

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, AGENT)

    def pause(self, private: bool) -> float:
        """Seconds between requests. A server on the user's own network gets none unless it asks."""
        return max(self._rules.crawl_delay(AGENT) or 0.0, 0.0 if private else POLITE_SECONDS)


async def parse_robots(text: str) -> Robots:
    return await asyncio.to_thread(Robots, text)


@dataclass
class Pace:
    """Spaces the requests to one origin, across calls."""

    _next: float = 0.0
    _queue: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def wait(self, pause: float) -> None:
        """First come, first served, so that the likeliest page is not overtaken."""
        async with self._queue:
            while (early := self._next - time.monotonic()) > 0:
                await asyncio.sleep(early)
            self._next = time.monotonic() + pause

    def hold(self, seconds: float) -> None:
        self._next = max(self._next, time.monotonic() + seconds)
