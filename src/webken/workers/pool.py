"""Reused worker processes, so that a parser that hangs or crashes ends one call and no more."""

import asyncio
import os
import pickle
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

from webken.model.errors import Error
from webken.workers.child import Child
from webken.workers.worker import LENGTH, frame

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

MAX_WORKERS = 16
IDLE_SECONDS = 120.0
CORES = min(os.cpu_count() or 1, 4)
_SLOW_SECONDS = 0.5
_BOOTSTRAP = "import sys; sys.path[:] = sys.argv[1:]; from webken.workers.worker import serve; serve()"
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Workers:
    def __init__(self) -> None:
        self._children: set[Child] = set()
        self._idle: dict[Child, asyncio.TimerHandle] = {}
        self._places = asyncio.Semaphore(MAX_WORKERS)
        self._cores = asyncio.Semaphore(CORES)

    async def run(
        self, function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Value:
        """Call a module-level function in a worker. An `Error` passes through; cancelling kills the worker."""
        job = frame((function, args, kwargs))
        async with self._places, self._turn():
            child = await self._take()
            try:
                child.stdin.write(job)
                value, error = await _receive(child)
            except BaseException:
                child.kill()
                raise
            self._idle[child] = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._retire, child)
        if error:
            raise error
        return cast(Value, value)

    async def aclose(self) -> None:
        for child in list(self._idle):
            self._retire(child)
        for child in self._children:
            child.kill()
        while self._children:
            await self._children.pop().wait()

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """Quick jobs queue for a core, which beats starting a process for each. A slow job gives up its turn."""
        await self._cores.acquire()
        loop = asyncio.get_running_loop()
        over = loop.create_future()
        over.add_done_callback(lambda _: self._cores.release())
        timer = loop.call_later(_SLOW_SECONDS, over.cancel)
        try:
            yield
        finally:
            timer.cancel()
            over.cancel()

    async def _take(self) -> Child:
        """The worker that was used last, whose libraries are loaded, or else a new one."""
        while self._idle:
            child, timer = self._idle.popitem()
            timer.cancel()
            if child.code is None:
                return child
        # -S skips the search for site-packages, which the owner has done; -P keeps the working folder out.
        argv = [sys.executable, "-S", "-P", "-c", _BOOTSTRAP, *_import_path()]
        child = await Child.start(argv, None, {**os.environ, **_ONE_THREAD})
        self._children = {child, *(other for other in self._children if not other.finished)}
        return child

    def _retire(self, child: Child) -> None:
        self._idle.pop(child).cancel()
        child.kill()


def _import_path() -> list[str]:
    """The owner's, without the working folder: a `json.py` in someone's repository must not run."""
    folders = [path for path in map(Path, sys.path) if path.is_absolute() and path.exists() and not path.samefile(".")]
    return [str(path) for path in (*folders, Path(__file__).parents[2])]


async def _receive(child: Child) -> tuple[object, Error | None]:
    output = child.stdout
    while len(output) < LENGTH.size or len(output) < LENGTH.size + LENGTH.unpack_from(output)[0]:
        if child.finished:
            error = Error(
                "parser_crashed",
                f"The process that was parsing the content crashed or ran out of memory (exit status {child.code}).",
                "The content may be damaged. Try raw, fewer pages, or another copy of it.",
            )
            error.add_note(child.stderr.decode(errors="replace"))
            raise error
        await child.changed()
    child.stdout = bytearray()
    return cast(tuple[object, Error | None], pickle.loads(memoryview(output)[LENGTH.size :]))
