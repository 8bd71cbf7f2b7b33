"""Every tool through every face: the first call of a new session, and a warm one. Milliseconds.

python benchmarks/faces.py /usr/share/doc/python3.11/html LONG_PDF

Search and Context7 are stand-ins on loopback, so their rows show our own share of the time.
"""

import asyncio
import json
import os
import shutil
import sys
import time
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from statistics import median

import harness

import mcp

from support.network import Internet
from support.pages import cli
from support.pi import Model, Pi
from support.server import Server, stdio_client
from support.services import Services
from support.steps import go
from webken import Session

ROUNDS = 9
# pi's own events are timed in pi, around the tool's `execute`.
PI_CLOCK = """export default (pi) => { let start;
  pi.on("tool_call", () => { start = performance.now() });
  pi.on("tool_result", () => pi.appendEntry("ms", performance.now() - start)) }"""


def timed(call):
    return lambda tool, arguments: harness.milliseconds(partial(call, tool, arguments))


@asynccontextmanager
async def python():
    async with Session() as web:
        yield timed(web.call)


@asynccontextmanager
async def mcp_stdio():
    async with stdio_client() as client:
        yield timed(partial(call_over_mcp, client))


@asynccontextmanager
async def mcp_http():
    with Server() as server:
        async with mcp.Client(f"{server.url}/mcp", mode="legacy") as client:
            yield timed(partial(call_over_mcp, client))


async def call_over_mcp(client, tool, arguments):
    assert not (await client.call_tool(tool, arguments)).is_error


@asynccontextmanager
async def http_api():
    async def call(tool, arguments):
        server.call(tool, arguments, **handle).raise_for_status()

    with Server() as server:
        handle = {"Mcp-Session-Id": server.http.post("/mcp", json={}).headers["Mcp-Session-Id"]}
        yield timed(call)


@asynccontextmanager
async def pi():
    async def call(tool, arguments):
        agent.turn("go", (tool, arguments))
        assert not any(event.get("isError") for event in agent.events)
        entries = [event["entry"] for event in agent.events if event["type"] == "entry_appended"]
        agent.events.clear()
        return next(entry["data"] for entry in entries if entry["customType"] == "ms")

    with Model() as model:
        agent = Pi(harness.HOME / f"pi-{time.time_ns()}", model)
        (agent.folder / "clock.ts").write_text(PI_CLOCK)
        (agent.folder / ".venv").symlink_to(sys.prefix)
        agent.options += ["-e", agent.folder / "clock.ts"]
        yield call
        agent.stop()


@asynccontextmanager
async def command_line():
    async def call(tool, arguments):
        cli("call", tool, json.dumps(arguments)).check_returncode()

    yield timed(call)


def data_files() -> str:
    """A table of 20,000 rows and a spec of 2,000 operations, served. Returns their origin."""
    (folder := harness.HOME / "data").mkdir()
    (folder / "ships.csv").write_text("id,name\n" + "".join(f"{number},ship{number}\n" for number in range(20_000)))
    paths = {f"/ships{number}": {"get": {"summary": f"List fleet {number}", "responses": {}}} for number in range(2000)}
    (folder / "spec.json").write_text(json.dumps({"openapi": "3.1.0", "info": {"title": "Ships"}, "paths": paths}))
    return harness.serve_folder(folder)


def cases(manual: str, pdf: str, data: str) -> dict[str, tuple[str, dict]]:
    small, large = f"{manual}/library/keyword.html", f"{manual}/library/stdtypes.html"
    return {
        "fetch, 13 KB page": ("web_fetch", {"url": small}),
        "fetch, 700 KB page": ("web_fetch", {"url": large}),
        "fetch, query on it": ("web_fetch", {"url": large, "query": "split a string on whitespace"}),
        "fetch, in other words": ("web_fetch", {"url": large, "query": "how do I break a sentence into pieces"}),
        "fetch, a CSV's row": ("web_fetch", {"url": f"{data}/ships.csv", "query": "name=ship777"}),
        "fetch, an operation": ("web_fetch", {"url": f"{data}/spec.json", "section": "GET /ships777"}),
        "fetch, PDF page": ("web_fetch", {"url": pdf, "pages": "1200"}),
        "search": ("web_search", {"query": "kit"}),
        "docs, Context7": ("web_docs", {"library": "kit", "query": "retry"}),
        "docs, small site": ("web_docs", {"library": f"{manual}/tutorial/", "query": "list comprehensions"}),
        "docs, a package": ("web_docs", {"library": "click", "query": "Context.invoke", "via": "package"}),
        "recall": ("web_recall", {"query": "list comprehensions"}),
        "browser, navigate": ("web_browser", {"steps": [go(small)]}),
    }


async def cached_public_pages(manual: Path) -> None:
    """A loopback page is revalidated at every call, so these come from a made-up public host."""
    internet = Internet(harness.HOME)
    os.environ["WEBKEN_CA_FILE"] = str(internet.ca_file)
    site = internet.host("docs.test")
    async with Session(network=internet.network()) as web:
        for name in ("keyword", "threading", "stdtypes"):
            page = (manual / f"library/{name}.html").read_bytes()
            times = [await harness.milliseconds(partial(web.fetch, site.serve(f"/{name}", page))) for _ in range(50)]
            print(f"a cached page of {len(page) // 1000} KB: {median(times):.1f}")
    internet.close()


async def main(manual: Path, pdf: Path) -> None:
    faces = (python, mcp_stdio, pi, mcp_http, http_api, command_line)
    calls = cases(harness.serve_folder(manual), f"{harness.serve_folder(pdf.parent)}/{pdf.name}", data_files())
    print(f"{'first / warm':<20}" + "".join(f"{face.__name__:>15}" for face in faces))
    with Services(harness.HOME) as services:
        os.environ.update(services.environment("tavily"), WEBKEN_SERVE_BROWSER="true", VIRTUAL_ENV=sys.prefix)
        for name, call in calls.items():
            row = ""
            for face in faces:
                shutil.rmtree(harness.HOME / "cache", ignore_errors=True)
                if face in (mcp_http, http_api) and "via" in call[1]:
                    # A server's visitors do not get its packages.
                    row += f"{'':15}"
                    continue
                async with face() as measure:
                    first, *warm = [await measure(*call) for _ in range(4 if face is command_line else ROUNDS)]
                row += f"{first:7.0f} /{median(warm):6.1f}"
            print(f"{name:<20}{row}", flush=True)
    await cached_public_pages(manual)


if __name__ == "__main__":
    asyncio.run(main(*map(Path, sys.argv[1:])))
