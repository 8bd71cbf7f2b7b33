"""What every app shares: a new data folder, a server on a free loopback port, and a list of tasks."""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import time
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from pathlib import Path

import httpx2

SOURCES = Path(__file__).with_name("sources")
PASSWORD = "plum-Tree-4711"
NEW_CODE = "def tax(price):\n    if price < 0:\n        return 0\n    return price * 0.25\n"


class App:
    name: str

    def __init__(self, installed: Path) -> None:
        self.installed, self.folder = installed, installed / "data" / self.name
        self.python, self.modules = installed / "python/bin/python", installed / "node/node_modules"
        self.variables = {"HOME": str(self.folder)}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.origin = f"http://127.0.0.1:{self.port}"

    def prepare(self) -> list[object]:
        """Fills the data folder, and returns the server's command."""
        raise NotImplementedError

    def tasks(self) -> list[Callable[..., Awaitable[bool]]]:
        """Each takes a driver, and returns whether the app's own state is then right. They share one browser."""
        raise NotImplementedError

    def reset(self) -> None:
        """Undoes what the last tool did, so that each meets the same app."""

    def __enter__(self) -> "App":
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        if (SOURCES / self.name).exists():
            shutil.copytree(SOURCES / self.name, self.folder, dirs_exist_ok=True)
        command = list(map(str, self.prepare()))
        with (self.folder.with_suffix(".log")).open("w") as log:
            options = {"cwd": self.folder, "env": os.environ | self.variables, "stdout": log, "stderr": log}
            self.server = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
        self.http = httpx2.Client(base_url=self.origin, trust_env=False, timeout=60)
        while self.server.poll() is None:
            with suppress(httpx2.TransportError):
                self.http.get("/")
                return self
            time.sleep(0.2)
        raise RuntimeError(f"{self.name} did not start: see {log.name}")

    def __exit__(self, *_: object) -> None:
        self.http.close()
        os.killpg(self.server.pid, signal.SIGTERM)
        self.server.wait()

    def run(self, *command: object) -> str:
        options = {"cwd": self.folder, "env": os.environ | self.variables, "stdout": subprocess.PIPE, "text": True}
        return subprocess.run(list(map(str, command)), check=True, **options).stdout

    def sql(self, statement: str) -> list[tuple]:
        with closing(sqlite3.connect(self.folder / "db.sqlite")) as database, database:
            return database.execute(statement).fetchall()


def sales_file(folder: Path) -> Path:
    (file := folder / "sales.csv").write_text("item,price,count\nbolt,7,13\nnut,3,4111\n")
    return file


def soon(holds: Callable[[], bool]) -> bool:
    """Lets the app finish what it was asked to do. Only the tool's own calls are timed."""
    deadline = time.monotonic() + 5
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.1)
    return holds()
