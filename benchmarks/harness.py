"""What the timed benchmarks share. Importing it gives this process and its children a new home, on loopback only."""

import atexit
import compileall
import os
import platform
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import psutil

TESTS = Path(__file__).parents[1] / "tests"
HOME = Path(tempfile.mkdtemp(prefix="webken-bench-"))
WEBKEN = str(Path(sys.executable).with_name("webken"))

atexit.register(shutil.rmtree, HOME, ignore_errors=True)
# As an install does. Where PYTHONDONTWRITEBYTECODE is set, each start would otherwise compile the checkout anew.
for folder in (TESTS.parent / "src", TESTS / "support/offline"):
    compileall.compile_dir(folder, quiet=1)
sys.path.append(str(TESTS))
runpy.run_path(str(TESTS / "support/offline/sitecustomize.py"))
os.environ.update(WEBKEN_HOME=str(HOME), WEBKEN_ALLOW="127.0.0.1:*", PYTHONPATH=str(TESTS / "support/offline"))


def serve_folder(folder: Path) -> str:
    """From a process of its own, so that it takes none of our time. Returns its origin."""
    code = (
        "from http.server import SimpleHTTPRequestHandler as handler, ThreadingHTTPServer, test;"
        "handler.disable_nagle_algorithm = True;"
        "ThreadingHTTPServer.request_queue_size = 256; test(handler, protocol='HTTP/1.1', port=0, bind='127.0.0.1')"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen([sys.executable, "-uc", code], cwd=folder, text=True, **pipes)
    atexit.register(server.kill)
    return re.search(r"http://[^/]+", server.stdout.readline())[0]


def offline_chromium() -> Path:
    """A Chromium for the peers, which can resolve no outside name."""
    from support.chrome import OFFLINE

    script = HOME / "chromium"
    script.write_text(f'#!/bin/sh\nexec {shutil.which("chromium")} --no-sandbox "{OFFLINE}" "$@"\n')
    script.chmod(0o755)
    return script


def native_agent_browser(modules: Path) -> Path:
    """Its own client, without the script that npm puts before it."""
    machine = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    native = modules / f"agent-browser/bin/agent-browser-{sys.platform}-{machine}"
    native.chmod(0o755)
    return native


async def milliseconds(work: Callable[[], Awaitable[object]]) -> float:
    start = time.perf_counter()
    await work()
    return 1000 * (time.perf_counter() - start)


def megabytes(*processes: psutil.Process) -> float:
    """Counting shared pages once."""
    total = 0
    for process in processes:
        try:
            total += process.memory_full_info().pss
        except psutil.Error:
            continue
    return total / 1e6


def family(pid: int | None = None) -> list[psutil.Process]:
    """A process and all that it started, but for the benchmark's own file server."""
    processes = [owner := psutil.Process(pid), *owner.children(recursive=True)]
    return [process for process in processes if "-uc" not in process.as_dict(["cmdline"], ad_value=[])["cmdline"]]
