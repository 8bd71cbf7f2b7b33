"""The browser beside its peers, all over MCP on one Chromium, taking turns. webken's egress control is on.

python benchmarks/browser.py PEERS PAGES

PEERS is a folder in which `npm install @playwright/mcp chrome-devtools-mcp agent-browser` was run. PAGES holds
signup.html, a form that posts to /api/signup, and table.html, which has 2,000 rows.
"""

import asyncio
import logging
import os
import re
import shutil
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import harness

import mcp

from support.site import Response, Site
from support.steps import go, step

COLD_ROUNDS, WARM_ROUNDS = 5, 3
RESULT = "Server error 500"


class Driver:
    """`open` reads a page. `sign_up` fills the form, submits it, and reads the result, the console and the failures."""

    def __init__(self, name: str, *command: object, **variables: str) -> None:
        self.name, self.said = name, []
        environment = os.environ | variables
        self.server = mcp.StdioServerParameters(
            command=str(command[0]), args=list(map(str, command[1:])), env=environment, cwd=harness.HOME
        )

    async def call(self, tool: str, **arguments: object) -> str:
        result = await self.client.call_tool(tool, arguments)
        self.said.append(text := "\n".join(part.text for part in result.content if part.type == "text"))
        assert not result.is_error, f"{self.name} {tool}: {text}"
        return text

    def refs(self, snapshot: str, pattern: str) -> list[str]:
        lines = (next(line for line in snapshot.splitlines() if control in line) for control in CONTROLS)
        return [re.search(pattern, line)[1] for line in lines]

    async def close(self) -> None:
        pass


CONTROLS = ('textbox "Name', 'textbox "Email', 'checkbox "', 'button "Sign up')


class Webken(Driver):
    async def open(self, url: str) -> str:
        return await self.call("web_browser", steps=[go(url)])

    async def sign_up(self, snapshot: str) -> str:
        name, email, terms, submit = self.refs(snapshot, r"\[(e\d+) ")
        typing = [step("type", name, text="Ada"), step("type", email, text="ada@kit.test")]
        return await self.call("web_browser", steps=[*typing, step("click", terms), step("click", submit)])


class Playwright(Driver):
    async def open(self, url: str) -> str:
        await self.call("browser_navigate", url=url)
        return await self.call("browser_snapshot")

    async def sign_up(self, snapshot: str) -> str:
        name, email, terms, submit = self.refs(snapshot, r"ref=(\w+)")
        await self.call("browser_type", target=name, text="Ada")
        await self.call("browser_type", target=email, text="ada@kit.test")
        await self.call("browser_click", target=terms)
        result = await self.call("browser_click", target=submit)
        await self.call("browser_console_messages", level="error")
        await self.call("browser_network_requests", static=False)
        return result


class DevTools(Driver):
    async def open(self, url: str) -> str:
        await self.call("navigate_page", pageId=1, url=url)
        return await self.call("take_snapshot", pageId=1)

    async def sign_up(self, snapshot: str) -> str:
        name, email, terms, submit = self.refs(snapshot, r"uid=(\w+)")
        await self.call("fill", pageId=1, uid=name, value="Ada")
        await self.call("fill", pageId=1, uid=email, value="ada@kit.test")
        await self.call("click", pageId=1, uid=terms)
        result = await self.call("click", pageId=1, uid=submit, includeSnapshot=True)
        await self.call("list_console_messages", pageId=1)
        await self.call("list_network_requests", pageId=1)
        return result


class AgentBrowser(Driver):
    async def open(self, url: str) -> str:
        await self.call("agent_browser_open", url=url)
        return await self.call("agent_browser_snapshot", interactive=False)

    async def sign_up(self, snapshot: str) -> str:
        name, email, terms, submit = (f"@{ref}" for ref in self.refs(snapshot, r"ref=(\w+)"))
        await self.call("agent_browser_fill", selector=name, text="Ada")
        await self.call("agent_browser_fill", selector=email, text="ada@kit.test")
        await self.call("agent_browser_click", selector=terms)
        await self.call("agent_browser_click", selector=submit)
        result = await self.call("agent_browser_snapshot", interactive=False)
        await self.call("agent_browser_console")
        await self.call("agent_browser_network_requests")
        return result

    async def close(self) -> None:
        await self.call("agent_browser_close")


def drivers(peers: Path) -> list[Driver]:
    chromium, programs = harness.offline_chromium(), peers / "node_modules/.bin"
    playwright = [programs / "playwright-mcp", "--headless", "--isolated", "--executable-path", chromium]
    devtools = [programs / "chrome-devtools-mcp", "--headless", "--isolated", "--executable-path", chromium]
    quiet = ["--no-usage-statistics", "--no-performance-crux"]
    agent_browser = [programs / "agent-browser", "mcp", "--tools", "all"]
    return [
        Webken("webken", harness.WEBKEN, "mcp", WEBKEN_BROWSER=shutil.which("chromium")),
        Playwright("Playwright MCP", *playwright),
        Playwright("  with no settling", *playwright, "--timeout-settle", "0"),
        DevTools("chrome-devtools-mcp", *devtools, *quiet, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS="1"),
        AgentBrowser(
            "agent-browser", *agent_browser, AGENT_BROWSER_EXECUTABLE_PATH=str(chromium), HOME=str(harness.HOME)
        ),
    ]


async def one_session(driver: Driver, origin: str, figures: dict[str, list[float]]) -> None:
    start = time.perf_counter()
    async with mcp.Client(driver.server, mode="legacy") as driver.client:
        await driver.open(f"{origin}/signup.html")
        figures["cold ms"].append(1000 * (time.perf_counter() - start))
        # A browser that has just started is still busy with itself.
        await asyncio.sleep(1)
        for _ in range(WARM_ROUNDS):
            driver.said, start = [], time.perf_counter()
            result = await driver.sign_up(await driver.open(f"{origin}/signup.html"))
            figures["journey ms"].append(1000 * (time.perf_counter() - start))
            figures["result seen"].append(RESULT in result)
            figures["calls"].append(len(driver.said))
            figures["characters"].append(sum(map(len, driver.said)))
        figures["table ms"].append(await harness.milliseconds(lambda: driver.open(f"{origin}/table.html")))
        await driver.close()


def serve(pages: Path) -> Site:
    site = Site()
    for page in pages.glob("*.html"):
        site[f"/{page.name}"] = page.read_text()
    site["/api/signup"] = lambda _: time.sleep(0.05) or Response("", 500)
    return site


async def main(peers: Path, pages: Path) -> None:
    contenders = {driver: defaultdict(list) for driver in drivers(peers)}
    with serve(pages) as site:
        for _ in range(COLD_ROUNDS):
            for driver, figures in contenders.items():
                await one_session(driver, site.origin, figures)
    for driver, figures in contenders.items():
        seen = figures.pop("result seen")
        medians = ", ".join(f"{name} {median(values):.0f}" for name, values in figures.items())
        print(f"{driver.name:<22}{medians}, result seen {sum(seen)}/{len(seen)}")


if __name__ == "__main__":
    # The client complains of each tool that is not on the first page of agent-browser's list.
    logging.disable(logging.WARNING)
    asyncio.run(main(*map(Path, sys.argv[1:])))
