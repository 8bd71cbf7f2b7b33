"""Work that grows with its input, kept off the event loop."""

import asyncio
from collections.abc import Callable
from importlib import import_module
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

# A thread cannot be killed, so it gets only what ends within a second or two at the very worst.
LARGEST_IN_THREAD = 250_000


async def import_off_loop(module: str) -> None:
    """For one that brings NumPy or the like, and would stop every call for a tenth of a second."""
    await asyncio.to_thread(import_module, module)


async def run_off_loop(
    size: int, function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value:
    """Call a module-level function on `size` bytes: in a worker, unless starting one would take longer than the job."""
    if size <= LARGEST_IN_THREAD:
        return await asyncio.to_thread(function, *args, **kwargs)
    from webken.workers.pool import run_in_worker

    return await run_in_worker(function, *args, **kwargs)
