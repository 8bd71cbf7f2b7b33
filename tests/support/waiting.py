"""Waiting for what another process does."""

import asyncio
import time


def until(condition, seconds=40):
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "it did not happen in time"
        time.sleep(0.05)
    return value


async def eventually(condition):
    """`until`, while the event loop goes on."""
    return await asyncio.to_thread(until, condition)
