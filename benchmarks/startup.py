"""A cold `webken fetch` beside Defuddle, `webken mcp` beside an empty server, and one permission decision.

python benchmarks/startup.py PEERS PAGE.html

PEERS is a folder in which `npm install defuddle` was run. PAGE.html is a real page of about 150 KB.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import timeit
from pathlib import Path
from statistics import median

import harness

from webken.model.caller import Caller
from webken.net.permissions import Permissions
from webken.policy.decisions import Grant, decide
from webken.policy.urls import parse_url
from webken.store.grants import SavedGrants
from webken.store.settings import Settings

ROUNDS = 9
EMPTY_SERVER = """
import anyio, mcp_types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
async def tools(*_): return mcp_types.ListToolsResult(tools=[])
async def main():
    server = Server("empty", on_list_tools=tools)
    async with stdio_server() as streams: await server.run(*streams, server.create_initialization_options())
anyio.run(main)
"""
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}


def run_cold(command: list[str]) -> tuple[float, ...]:
    """Milliseconds, those of CPU in all its processes, and the peak megabytes of the largest.

    A small process starts it, since a child's peak begins at its parent's.
    """
    shutil.rmtree(harness.HOME / "cache", ignore_errors=True)
    code = (
        "import resource as r, subprocess as s, sys, time; start = time.perf_counter(); s.check_output(sys.argv[1:]);"
        "wall, used = time.perf_counter() - start, r.getrusage(r.RUSAGE_CHILDREN);"
        "print(1000 * wall, 1000 * (used.ru_utime + used.ru_stime), used.ru_maxrss / 1000)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, *command], stderr=subprocess.DEVNULL)
    return tuple(map(float, printed.split()))


def list_tools(command: list[str]) -> float:
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": HELLO},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/list"},
        ):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            reply = "id" in message and server.stdout.readline()
        assert '"tools"' in reply
        return 1000 * (time.perf_counter() - start)


def time_decision() -> float:
    SavedGrants().add(Grant(f"https://site{number}.test", "read", False, time.time() + 99) for number in range(500))
    permissions, settings, url = Permissions(), Settings(), parse_url("https://other.test/docs/page")
    caller = Caller(mode="ask")

    def one() -> None:
        decide(url, "read", permissions.rules(settings, {}, uses_grants=True), caller, time.time(), ["93.184.216.34"])

    return min(timeit.repeat(one, number=1000, repeat=5)) * 1000


def main(peers: Path, page: Path) -> None:
    url = f"{harness.serve_folder(page.parent)}/{page.name}"
    commands = {
        "webken fetch": [harness.WEBKEN, "fetch", url],
        "defuddle parse": [os.fspath(peers / "node_modules/.bin/defuddle"), "parse", "--markdown", url],
    }
    rounds = [[run_cold(command) for command in commands.values()] for _ in range(ROUNDS)]
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        wall, cpu, megabytes = zip(*runs, strict=True)
        print(f"{name:<16}{median(wall):6.0f} ms, {median(cpu):.0f} ms of CPU, largest process {max(megabytes):.0f} MB")
    servers = [[harness.WEBKEN, "mcp"], [sys.executable, "-c", EMPTY_SERVER]]
    ours, empty = map(median, zip(*([list_tools(each) for each in servers] for _ in range(ROUNDS)), strict=True))
    print(f"tools/list: {ours:.0f} ms; an empty server {empty:.0f} ms ({ours / empty:.2f}x)")
    print(f"a decision with 500 saved grants: {time_decision():.0f} microseconds")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
