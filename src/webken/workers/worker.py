"""The inside of a worker process: run the jobs that arrive on stdin, and end with the owner.

A job and its answer are each one frame: a length, then a pickle.
"""

import os
import pickle
import struct
import sys
import threading
from queue import SimpleQueue
from typing import BinaryIO

LENGTH = struct.Struct("!Q")
_MAX_MEMORY = 2 * 1024**3
_PR_SET_PDEATHSIG, _SIGKILL = 1, 9


def frame(value: object) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A library that prints or reads must not touch the frames.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    _confine()
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while True:
        answers.write(_answer(jobs.get()))
        answers.flush()


def _listen(requests: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    """The pipe closes when the owner ends, however it ends; this thread sees that even in the middle of a job."""
    try:
        while header := requests.read(LENGTH.size):
            jobs.put(requests.read(*LENGTH.unpack(header)))
    finally:
        os._exit(0)


def _confine() -> None:
    """Have Linux stop a job that eats memory, and end an orphan whose job never lets `_listen` run."""
    if sys.platform == "linux":
        import ctypes
        import resource

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, _SIGKILL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))


def _answer(job: bytes) -> bytes:
    try:
        function, args, kwargs = pickle.loads(job)
        return frame((function(*args, **kwargs), None))
    except Exception as failure:
        return frame((None, _as_error(failure)))


def _as_error(failure: Exception) -> Exception:
    import traceback

    from webken.model.errors import Error

    if isinstance(failure, Error):
        return failure
    error = Error(
        "parser_failed",
        f"The content could not be parsed ({type(failure).__name__}).",
        "It may be damaged. Try raw, or another copy of it.",
    )
    error.add_note("".join(traceback.format_exception(failure)))
    return error
