"""Outside programs, run without a shell or a terminal."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from webken.model.errors import Error
from webken.workers.child import Child

# How long the pipes may stay open after the program ends: a daemon that it started can hold them for ever.
_LAST_OUTPUT_SECONDS = 1


class Completed(NamedTuple):
    code: int
    stdout: bytes
    stderr: bytes


async def run_command(
    argv: Sequence[str | Path],
    *,
    cwd: str | Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes | None = None,
    max_output: int = 10_000_000,
) -> Completed:
    """Run a program to its end. `env` is its whole environment. Cancelling kills it and all that it started."""
    name = Path(argv[0]).name
    try:
        child = await Child.start([str(argument) for argument in argv], cwd, env)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        remedy = f"Check that {name} is installed and on the PATH."
        raise Error("command_not_started", f"{name} could not be started: {cause}.", remedy) from error
    try:
        child.stdin.write(stdin or b"")
        child.stdin.close()
        while child.code is None and len(child.stdout) <= max_output:
            await child.changed()
    finally:
        if child.code is None:
            child.kill()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LAST_OUTPUT_SECONDS):
                    await child.wait()
        finally:
            child.kill()
    if child.code is None or len(child.stdout) > max_output:
        raise Error("too_large", f"{name} wrote more than {max_output:,} bytes.", "Ask for less at a time.")
    return Completed(child.code, bytes(child.stdout), bytes(child.stderr))
