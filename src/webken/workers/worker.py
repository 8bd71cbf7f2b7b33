"""The inside of a worker process: run the jobs that arrive on stdin, and end with the owner.

A job and its answer are each one frame: a length, then a pickle.
"""

import gc
import os
import pickle
import struct
import sys
import threading
from importlib import import_module
from queue import SimpleQueue
from typing import IO

_LENGTH = struct.Struct("!Q")
_MAX_MEMORY = 2 * 1024**3
_PR_SET_PDEATHSIG, _SIGKILL = 1, 9


def write_frame(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(_LENGTH.pack(len(data)))
    pipe.write(data)
    pipe.flush()


def read_frame(pipe: IO[bytes]) -> bytes | None:
    """None when the other side has gone."""
    if len(header := pipe.read(_LENGTH.size)) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(header)
    return data if len(data := pipe.read(length)) == length else None


def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A library that prints or reads must not touch the frames, or fill a pipe that nobody empties.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    _confine()
    # A parser makes millions of objects and few cycles: at the usual pace, collecting takes a fifth of its time.
    gc.set_threshold(100_000)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while True:
        write_frame(answers, _answer(jobs.get()))


def preload(module: str) -> None:
    import_module(module)


def end_with_parent() -> None:
    """For Linux, which does it even in the middle of native code."""
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, _SIGKILL)


def _listen(requests: IO[bytes], jobs: SimpleQueue[bytes]) -> None:
    """The pipe closes when the owner ends, however it ends; this thread sees that even in the middle of a job."""
    try:
        while job := read_frame(requests):
            jobs.put(job)
    finally:
        os._exit(0)


def _confine() -> None:
    """Have Linux stop a job that eats memory, and end an orphan whose job never lets `_listen` run."""
    if sys.platform == "linux":
        import resource

        end_with_parent()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))


def _answer(job: bytes) -> bytes:
    try:
        function, args, kwargs = pickle.loads(job)
        return pickle.dumps((function(*args, **kwargs), None), pickle.HIGHEST_PROTOCOL)
    except Exception as failure:
        return pickle.dumps((None, _as_error(failure)))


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
