"""agent-browser, as its guide teaches: a snapshot of the controls, actions on refs, and a wait for what is expected.

It is driven through its native command line, whose replies are far shorter than those of its MCP server.
"""

import os
import re
import subprocess
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import harness

from real_apps import actions as act
from real_apps.drivers.driver import Driver, ToolError

RETRIES = 5


class AgentBrowser(Driver):
    name = "agent-browser"

    @asynccontextmanager
    async def started(self, blank_page: str) -> AsyncIterator[None]:
        self.program = harness.native_agent_browser(self.modules)
        self.variables = {"AGENT_BROWSER_EXECUTABLE_PATH": str(harness.offline_chromium()), "HOME": str(self.folder)}
        try:
            self.run("open", blank_page)
            self.run("set", "viewport", 1280, 720)
            yield
        finally:
            self.run("close")

    def run(self, *words: object) -> str:
        self.views, start = [], time.perf_counter()
        command, variables = [self.program, *map(str, words)], os.environ | self.variables
        done = subprocess.run(command, env=variables, cwd=self.folder, capture_output=True, text=True, check=False)
        return self.record(words, start, done.stdout + done.stderr, failed=done.returncode != 0)

    async def navigate(self, url: str) -> None:
        self.run("open", url)

    async def perform(self, actions: list[tuple[act.Action, str]]) -> None:
        for action, target in actions:
            await self._insist(action, target)

    async def _insist(self, action: act.Action, target: str) -> None:
        """It fails at once if the target is covered, redrawn or not there yet. A model would look and try again."""
        for _ in range(RETRIES):
            with suppress(ToolError):
                await self._one(action, _selector(target))
                return
            await self.pause()
            target = await self.find(action.target)
        await self._one(action, _selector(target))

    async def _one(self, action: act.Action, selector: str) -> None:
        match action:
            case act.DoubleClick():
                self.run("dblclick", selector)
            case act.RightClick():
                self.run("hover", selector)
                self.run("mouse", "down", "right")
                self.run("mouse", "up", "right")
            case act.Keys(text=text):
                self.run("keyboard", "type", text)
            case act.Edit(text=text):
                self.run("focus", selector)
                self.run("press", "Control+a")
                # Monaco indents text that is inserted, but not text that is pasted.
                self.run("clipboard", "write", text)
                self.run("press", "Control+v")
            case act.Fill(text=text):
                self.run("fill", selector, text)
            case act.Slide(start=start, end=end):
                self.run("focus", selector)
                for _ in range(start, end):
                    self.run("press", "ArrowRight")
            case act.Press(key=key):
                self.run("press", key)
            case act.Choose():
                await self._choose(action, selector)
            case act.Scroll(pane=pane, pixels=pixels):
                self.run("scroll", "down", pixels, "--selector", pane)
            case act.Upload(file=file):
                self.run("upload", "input[type=file]", file)
            case act.Download():
                self.run("download", selector, self.folder / "totals.csv")
            case _:
                self.run("click", selector)

    async def _choose(self, choice: act.Choose, selector: str) -> None:
        self.run("click", selector)
        if choice.searchable:
            self.run("keyboard", "type", choice.option)
        await self.wait_for(choice.option)
        self.run(
            "click", _selector(await self.find(act.Control("option|menuitem", f'{choice.option}[^"]*', choice.css)))
        )

    async def look(self, *, whole: bool = False) -> None:
        if whole:
            self.views = [self.run("snapshot")]
        else:
            self.views = [self.run("snapshot", "-i")]

    async def pause(self) -> None:
        self.run("wait", 300)

    async def wait_for(self, text: str) -> None:
        self.run("wait", "--text", text)

    async def follow_tab(self, index: int) -> None:
        self.run("tab", f"t{index + 1}")

    async def errors(self, url: str) -> str:
        self.run("open", url)
        self.run("wait", "--load", "networkidle")
        return self.run("snapshot") + self.run("errors", "--json") + self.run("console")


def _selector(target: str) -> str:
    if re.fullmatch(r"e\d+", target):
        return f"@{target}"
    if target.startswith("text="):
        return f"xpath=//*[text()='{target.removeprefix('text=')}']"
    return target
