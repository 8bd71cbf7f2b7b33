"""Fifteen tasks on six real apps, beside Playwright MCP and agent-browser. Each is checked against the app's own state.

python benchmarks/apps.py FOLDER [APP...] [--rounds N] [--tool NAME]

The apps and peers are installed in FOLDER with pip, npm and micromamba. FOLDER/calls.log gets every call and reply.
"""

import argparse
import asyncio
import logging
import os
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

import harness

from real_apps import django, gitea, jupyter, streamlit, swagger, vite
from real_apps.app import App
from real_apps.drivers.agent_browser import AgentBrowser
from real_apps.drivers.driver import Driver, ToolError
from real_apps.drivers.playwright import Playwright
from real_apps.drivers.webken import Webken
from real_apps.install import install

APPS = (vite.Vite, jupyter.Jupyter, streamlit.Streamlit, django.Django, gitea.Gitea, swagger.Swagger)
TOOLS = (Webken, Playwright, AgentBrowser)
BLANK_PAGE = harness.serve_folder(Path(tempfile.mkdtemp(dir=harness.HOME)))


class Attempt(NamedTuple):
    right: bool
    calls: int
    characters: int
    seconds: float


Attempts = dict[str, dict[str, list[Attempt]]]


async def try_tasks(app: App, driver: Driver, attempts: Attempts) -> None:
    app.reset()
    async with driver.started(BLANK_PAGE):
        for task in app.tasks():
            name = f"{app.name}: {task.__name__.replace('_', ' ')}"
            driver.begin_task()
            try:
                right = await task(driver)
            except ToolError:
                right = False
            attempt = Attempt(right, len(driver.replies), sum(map(len, driver.replies)), driver.seconds)
            attempts[name][driver.name].append(attempt)
            logging.getLogger("calls").info("=== %s, %s: %s", name, driver.name, attempt)


def cell(tasks: list[list[Attempt]]) -> str:
    """Sums each task's medians."""
    calls, characters, seconds = (sum(median(run[n] for run in task) for task in tasks) for n in (1, 2, 3))
    verdicts = [run.right for task in tasks for run in task]
    return f"{sum(verdicts)}/{len(verdicts)}; {calls:.0f}; {characters:,.0f}; {seconds:.1f}"


def report(attempts: Attempts, tools: list[str]) -> None:
    rows = {name: [task] for name, task in attempts.items()}
    rows["All"] = list(attempts.values())
    shared = [task for task in attempts.values() if all(run.right for runs in task.values() for run in runs)]
    rows[f"The {len(shared)} that every tool always got right"] = shared
    print("| Right; calls; characters; seconds |", " | ".join(tools), "|")
    for name, tasks in rows.items():
        print(f"| {name} |", " | ".join(cell([task[tool] for task in tasks]) for tool in tools), "|")


async def main(folder: Path, apps: list[str], tools: list[str], rounds: int) -> None:
    attempts, loads, start = defaultdict(lambda: defaultdict(list)), [], time.monotonic()
    for kind in (kind for kind in APPS if kind.name in apps):
        with kind(folder) as app:
            for _ in range(rounds):
                for tool in (tool for tool in TOOLS if tool.name in tools):
                    await try_tasks(app, tool(app.modules, harness.HOME), attempts)
                    loads.append(os.getloadavg()[0])
    report(attempts, tools)
    print(f"Load {min(loads):.1f} to {max(loads):.1f} on {os.cpu_count()} cores, {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("apps", nargs="*", default=[app.name for app in APPS])
    parser.add_argument("--tool", action="append", choices=[tool.name for tool in TOOLS])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    install(options.folder)
    logging.basicConfig(filename=options.folder / "calls.log", filemode="w", format="%(message)s", level=logging.ERROR)
    logging.getLogger("calls").setLevel(logging.INFO)
    asyncio.run(main(options.folder, options.apps, options.tool or [tool.name for tool in TOOLS], options.rounds))
