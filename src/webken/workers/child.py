"""A child process that is killed together with everything it started."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast

_STDIN, _STDOUT, _STDERR = 0, 1, 2
_KEPT_STDERR = 64_000


def kill_group(pid: int) -> None:
    """A process that leads a session of its own, and all that it started."""
    with suppress(OSError):
        if sys.platform == "win32":
            taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
            subprocess.run([taskkill, "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
        else:
            os.killpg(pid, signal.SIGKILL)


class Child(asyncio.SubprocessProtocol):
    """What a process has written so far, and whether it has ended."""

    _transport: asyncio.SubprocessTransport

    def __init__(self) -> None:
        self.stdout = bytearray()
        self.stderr = bytearray()
        """Its end only, which is where programs say what went wrong."""
        self.finished = False
        """It has exited and all of its output has arrived."""
        self._news = asyncio.Event()

    @classmethod
    async def start(cls, argv: Sequence[str], cwd: str | Path | None, env: Mapping[str, str] | None) -> "Child":
        # Its own session has no terminal to prompt on, and is a process group to kill.
        _, child = await asyncio.get_running_loop().subprocess_exec(
            cls, *argv, cwd=cwd, env=env, start_new_session=True
        )
        return child

    @property
    def code(self) -> int | None:
        return self._transport.get_returncode()

    @property
    def stdin(self) -> asyncio.WriteTransport:
        return cast(asyncio.WriteTransport, self._transport.get_pipe_transport(_STDIN))

    async def changed(self) -> None:
        """Wait for more output, or for the end."""
        self._news.clear()
        await self._news.wait()

    def kill(self) -> None:
        """The transport is closed only once the process has ended: closing it sooner races asyncio for the status."""
        if self.code is None:
            kill_group(self._transport.get_pid())
        for fd in (_STDIN, _STDOUT, _STDERR):
            if pipe := self._transport.get_pipe_transport(fd):
                pipe.close()

    async def wait(self) -> None:
        while not self.finished:
            await self.changed()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == _STDOUT:
            self.stdout += data
        else:
            self.stderr += data
            del self.stderr[:-_KEPT_STDERR]
        self._news.set()

    def process_exited(self) -> None:
        # What it left running would hold the pipes open. Windows cannot find that once the parent has gone.
        if sys.platform != "win32":
            kill_group(self._transport.get_pid())
        self._news.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.finished = True
        self._transport.close()
        self._news.set()
