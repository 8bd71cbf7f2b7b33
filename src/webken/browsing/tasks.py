"""Work that an event starts and nobody awaits."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from webken.browsing.profile import CdpError
from webken.model.errors import Error

Value = TypeVar("Value")
_running: set[asyncio.Task[Any]] = set()


def spawn(work: Coroutine[Any, Any, Value]) -> asyncio.Task[Value]:
    """Run to the end. It is no fault if the tab or frame that the work was for has gone by then."""
    task = asyncio.create_task(work)
    _running.add(task)
    task.add_done_callback(_finish)
    return task


def _finish(task: asyncio.Task[Any]) -> None:
    _running.discard(task)
    if not task.cancelled() and not isinstance(task.exception(), CdpError | Error):
        task.result()
