"""Work that grows with its input, kept off the event loop."""

import asyncio
from collections.abc import Callable
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

# A thread cannot be killed, so it gets only what ends within a second or two at the very worst.
_LARGEST_IN_THREAD = 250_000


async def run_off_loop(
    size: int, function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value:
    """Call a module-level function on `size` bytes: in a worker, unless starting one would take longer than the job."""
    if size <= _LARGEST_IN_THREAD:
        return await asyncio.to_thread(function, *args, **kwargs)
    from webken.workers.pool import run_in_worker

    return await run_in_worker(function, *args, **kwargs)
