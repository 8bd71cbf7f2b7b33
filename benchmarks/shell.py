"""One warm snapshot of a small page from a shell, as each tool's own command: wall time from start to exit.

    python benchmarks/shell.py PEERS

PEERS is a folder in which `npm install @playwright/cli agent-browser` was run. The commands take turns.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import harness

ROUNDS = 40
PAGE = """<!doctype html><title>Sign up</title><h1>Sign up</h1><form><label>Name <input></label>
<label>Email <input type=email></label><label><input type=checkbox> I agree</label><button>Create account</button>"""


def commands(peers: Path) -> dict[str, tuple[list[str], str]]:
    """Each tool's command, and its word for opening a page."""
    native = harness.native_agent_browser(peers / "node_modules")
    return {
        "webken do": ([harness.WEBKEN, "do"], "navigate"),
        "playwright-cli": ([str(peers / "node_modules/.bin/playwright-cli")], "open"),
        "agent-browser, native": ([str(native)], "open"),
    }


def variables() -> dict[str, str]:
    chromium = harness.offline_chromium()
    return os.environ | {
        "HOME": str(harness.HOME),
        "NO_UPDATE_NOTIFIER": "1",
        "PLAYWRIGHT_MCP_EXECUTABLE_PATH": str(chromium),
        "AGENT_BROWSER_EXECUTABLE_PATH": str(chromium),
    }


def main(peers: Path) -> None:
    (harness.HOME / "index.html").write_text(PAGE)
    origin, tools, usual = harness.serve_folder(harness.HOME), commands(peers.resolve()), variables()
    # The module that keeps Python on loopback is no part of a warm client, which opens only a Unix socket.
    warm = {name: value for name, value in usual.items() if name != "PYTHONPATH"}

    def run(words: list[str], environment: dict[str, str]) -> str:
        options = {"cwd": harness.HOME, "env": environment, "stdin": subprocess.DEVNULL}
        return subprocess.run(words, capture_output=True, text=True, check=True, **options).stdout

    times: dict[str, list[float]] = {name: [] for name in [*tools, "python -c pass"]}
    try:
        for command, opening in tools.values():
            run([*command, opening, origin], usual)
        for _ in range(ROUNDS):
            for name, taken in times.items():
                words = [*tools[name][0], "snapshot"] if name in tools else [sys.executable, "-c", "pass"]
                start = time.perf_counter()
                said = run(words, warm)
                taken.append(1000 * (time.perf_counter() - start))
                assert "Create account" in said or name not in tools, said
    finally:
        for command, _ in tools.values():
            subprocess.run([*command, "close"], cwd=harness.HOME, env=usual, capture_output=True)
    for name, taken in times.items():
        print(f"{name:<24}median {median(taken):5.0f} ms, fastest {min(taken):5.0f} ms")
    print(f"load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
