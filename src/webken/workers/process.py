"""A worker process, as its owner sees it. Everything here but `kill` blocks, and belongs to one thread."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from webken.model.errors import Error
from webken.workers.child import kill_group
from webken.workers.worker import read_frame, write_frame

_BOOTSTRAP = "import sys; sys.path += sys.argv[1:]; from webken.workers.worker import serve; serve()"
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_PACKAGE = Path(__file__).parents[1]


class WorkerProcess:
    def __init__(self) -> None:
        # -S skips the search for site-packages, which the owner has done; -P keeps the working folder out.
        argv = [sys.executable, "-S", "-P", "-c", _BOOTSTRAP, *_import_path()]
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | _ONE_THREAD
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                argv, cwd=_PACKAGE, env=env, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            message = f"A process to parse the content could not be started: {error.strerror}."
            raise Error("command_not_started", message, "Free some memory or processes, and try again.") from None

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def exchange(self, request: bytes) -> bytes:
        process = self._process
        with suppress(OSError):
            write_frame(cast(IO[bytes], process.stdin), request)
            if answer := read_frame(cast(IO[bytes], process.stdout)):
                return answer
        error = Error(
            "parser_crashed",
            f"The process that was parsing the content crashed or ran out of memory (exit status {process.wait()}).",
            "The content may be damaged. Try raw, fewer pages, or another copy of it.",
        )
        error.add_note(cast(IO[bytes], process.stderr).read().decode(errors="replace"))
        raise error

    def kill(self) -> None:
        if self._process.returncode is None:
            kill_group(self._process.pid)

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:
            pass
        self._process.wait()


def _import_path() -> list[str]:
    """The owner's, without the working folder: a `numpy.py` in someone's repository must not run."""
    folders = [path for path in map(Path, sys.path) if path.is_absolute() and path.exists() and not path.samefile(".")]
    return [str(path) for path in (*folders, _PACKAGE.parent)]
