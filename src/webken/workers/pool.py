"""Reused worker processes, so that a parser that hangs or crashes ends one call and no more.

There is one pool for all the sessions and event loops of a process. Each worker is minded by a thread of its own.
"""

import asyncio
import atexit
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ParamSpec, TypeVar, cast

from webken.model.errors import Error
from webken.workers.pickling import pickled, unpickled
from webken.workers.process import WorkerProcess
from webken.workers.worker import preload

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
_Answer = tuple[object, Exception | None]

MAX_WORKERS = 32
IDLE_SECONDS = 60.0
CORES = min(os.cpu_count() or 1, 4)
_SLOW_SECONDS = 0.3
_MODEL_IDLE_SECONDS = 300.0


async def run_in_worker(
    function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value:
    """Call a module-level function in a worker. An `Error` passes through; cancelling kills the worker."""
    return cast(Value, await _run(_pool, (function, args, kwargs)))


async def run_in_model_worker(
    function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value:
    """The same, in the one worker that holds the ranking model, so that it is in memory only once."""
    return cast(Value, await _run(_model_pool, (function, args, kwargs)))


async def _run(pool: "_Pool", call: object) -> object:
    job = _Job(call)
    answer = asyncio.wrap_future(job.answer)
    try:
        pool.submit(job)
        while not job.worker:
            await asyncio.wait([answer], timeout=_SLOW_SECONDS / 3)
            pool.hand_out()
        value, error = await answer
    finally:
        answer.cancel()
        pool.withdraw(job)
    if error:
        raise error
    return value


def start_worker_ahead(module: str) -> None:
    """Have a worker import this on another core while we go on. The next job waits for that worker."""
    _pool.start_ahead(module)


def has_worker_ahead() -> bool:
    return _pool.is_ahead


def stop_workers() -> None:
    """End every worker now, instead of when it has been idle for a while. Later jobs start new ones."""
    _pool.stop()
    _model_pool.stop()


@dataclass(eq=False)
class _Job:
    call: object
    answer: Future[_Answer] = field(default_factory=Future)
    worker: "_Worker | None" = None


@dataclass(eq=False)
class _Worker:
    news: threading.Condition
    process: WorkerProcess | None = None
    job: _Job | None = None
    busy_since: float = 0
    is_ending: bool = False

    def end(self) -> None:
        self.is_ending = True
        self.news.notify()
        if self.process:
            self.process.kill()


class _Pool:
    """One lock guards the pool and all of its workers."""

    def __init__(self, *, is_for_model: bool = False) -> None:
        self._is_for_model = is_for_model
        self.is_ahead = False
        self._lock = threading.RLock()
        self._waiting: deque[_Job] = deque()
        self._workers: dict[_Worker, threading.Thread] = {}

    def submit(self, job: _Job) -> None:
        with self._lock:
            self._waiting.append(job)
            self.hand_out()

    def start_ahead(self, module: str) -> None:
        with self._lock:
            self.is_ahead = True
            self._start_worker(module)

    def hand_out(self) -> None:
        """Quick jobs queue for a core, which beats starting a process for each. A slow job gives up its turn."""
        with self._lock:
            while self._waiting:
                now = time.monotonic()
                workers = [worker for worker in self._workers if not worker.is_ending]
                ages = [now - worker.busy_since for worker in workers if worker.job]
                most = 1 if self._is_for_model else MAX_WORKERS
                if len(ages) >= most or sum(age < _SLOW_SECONDS for age in ages) >= CORES:
                    return
                # The one that was used last has its libraries loaded, and the others may retire.
                idle = [worker for worker in workers if not worker.job]
                worker = max(idle, key=lambda worker: worker.busy_since) if idle else self._start_worker()
                worker.job, worker.busy_since = self._waiting.popleft(), now
                worker.job.worker = worker
                worker.news.notify()

    def withdraw(self, job: _Job) -> None:
        with self._lock:
            if not job.worker:
                self._waiting.remove(job)
            elif job.worker.job is job:
                job.worker.end()
                self.hand_out()

    def stop(self) -> None:
        with self._lock:
            threads = list(self._workers.values())
            for worker in self._workers:
                worker.end()
        for thread in threads:
            thread.join()

    def _start_worker(self, module: str | None = None) -> _Worker:
        worker = _Worker(threading.Condition(self._lock))
        thread = threading.Thread(target=self._supervise, args=(worker, module), name="webken worker", daemon=True)
        thread.start()
        self._workers[worker] = thread
        return worker

    def _supervise(self, worker: _Worker, module: str | None) -> None:
        try:
            if module:
                # The first job meets the same fault, and reports it.
                with suppress(Error):
                    self._process_of(worker).exchange(pickled((preload, (module,), {})))
            while self._await_job(worker):
                self._do_job(worker)
        finally:
            if worker.process:
                worker.process.close()
            with self._lock:
                del self._workers[worker]

    def _await_job(self, worker: _Worker) -> bool:
        with self._lock:
            seconds = _MODEL_IDLE_SECONDS if self._is_for_model else IDLE_SECONDS
            if not worker.news.wait_for(lambda: worker.job or worker.is_ending, seconds):
                worker.is_ending = True
            return worker.job is not None

    def _do_job(self, worker: _Worker) -> None:
        job = cast(_Job, worker.job)
        answer: _Answer
        try:
            answer = unpickled(self._process_of(worker).exchange(pickled(job.call)))
        except Exception as error:
            answer = None, error
        with self._lock:
            worker.job = None
            self.hand_out()
        with suppress(InvalidStateError):
            job.answer.set_result(answer)

    def _process_of(self, worker: _Worker) -> WorkerProcess:
        """Linux ends a worker with the thread that started it, so only the one that supervises it may."""
        if worker.process and worker.process.is_alive:
            return worker.process
        if worker.process:
            worker.process.close()
        process = WorkerProcess()
        with self._lock:
            worker.process = process
            if worker.is_ending:
                process.kill()
        return process


def _start_afresh() -> None:
    """A forked child has none of the threads, and must not speak to its parent's workers."""
    global _pool, _model_pool
    _pool, _model_pool = _Pool(), _Pool(is_for_model=True)


_pool, _model_pool = _Pool(), _Pool(is_for_model=True)
atexit.register(stop_workers)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_start_afresh)
