"""Stands in for a model that makes no mistakes, and looks at the page only when it must."""

import logging
import os
import re
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path

import mcp

from real_apps.actions import Action, Control

PATIENCE = 30
LOOKS = 3


class ToolError(Exception):
    """The tool refused, or never showed what the task needs."""


class Driver:
    name: str
    # Matches a control in a snapshot, given its {role} and {name}. The group is its ref.
    control_pattern = r'- (?:{role}) "{name}"[^\n]*?ref=(\w+)'

    def __init__(self, modules: Path, home: Path) -> None:
        self.modules, self.folder = modules, Path(tempfile.mkdtemp(dir=home))
        self.views: list[str] = []
        self.begin_task()

    def begin_task(self) -> None:
        self.replies: list[str] = []
        self.seconds = 0.0

    def started(self, blank_page: str) -> AbstractAsyncContextManager[None]:
        """With its browser open on a blank page. Starting is not timed."""
        raise NotImplementedError

    def record(self, call: object, start: float, reply: str, *, failed: bool) -> str:
        self.seconds += (seconds := time.perf_counter() - start)
        self.replies.append(reply)
        logging.getLogger("calls").info(">>> %.1f s %s\n%s", seconds, call, reply)
        if failed:
            raise ToolError(reply)
        return reply

    async def open(self, url: str, *, then: str = "") -> None:
        self.views = []
        await self.navigate(url)
        await self._expect(then)

    async def do(self, *actions: Action, then: str = "") -> None:
        """Actions that can be chosen from one look at the page, and the text that shows that they have worked."""
        await self.perform([(action, await self.find(action.target)) for action in actions])
        await self._expect(then)

    async def reads(self, answer: str, *, wait: bool = True) -> bool:
        """Whether the tool shows this text. A wait that succeeds is not enough: a model would not know the answer."""
        if wait:
            await self._expect(answer)
        for look in range(LOOKS):
            if self._shows(answer):
                break
            if look:
                await self.pause()
            await self.look(whole=True)
        return self._shows(answer)

    async def find(self, target: object) -> str:
        if target is None:
            return ""
        if not isinstance(target, Control):
            return f"text={target.words}"
        if not self.views:
            await self.look()
        if found := self._ref(target) or target.css:
            return found
        await self.wait_for(target.name.partition("[")[0])
        await self.look()
        if found := self._ref(target):
            return found
        raise ToolError(f"No {target}")

    def _ref(self, control: Control) -> str:
        pattern = self.control_pattern.format(role=control.role, name=rf"\s*(?:{control.name})[\s:*]*")
        matches = (re.search(pattern, view, re.IGNORECASE) for view in reversed(self.views))
        return next((match[1] for match in matches if match), "")

    def _shows(self, text: str) -> bool:
        return bool(self.views) and text in self.views[-1]

    async def _expect(self, text: str) -> None:
        if text and not self._shows(text):
            await self.wait_for(text)

    async def navigate(self, url: str) -> None:
        raise NotImplementedError

    async def perform(self, actions: list[tuple[Action, str]]) -> None:
        """Each action comes with the ref or selector of its target."""
        raise NotImplementedError

    async def look(self, *, whole: bool = False) -> None:
        """Adds a snapshot to `views`."""
        raise NotImplementedError

    async def pause(self) -> None:
        """For what no wait of the tool's can name."""
        raise NotImplementedError

    async def wait_for(self, text: str) -> None:
        raise NotImplementedError

    async def follow_tab(self, index: int) -> None:
        """Goes to a pop-up that has opened, or back from one that has closed."""
        raise NotImplementedError

    async def errors(self, url: str) -> str:
        """All that the tool says is wrong with a page."""
        raise NotImplementedError


class McpDriver(Driver):
    def server(self) -> tuple[list[object], dict[str, str]]:
        """Its command and variables."""
        raise NotImplementedError

    @asynccontextmanager
    async def started(self, blank_page: str) -> AsyncIterator[None]:
        command, variables = self.server()
        program, *arguments = map(str, command)
        server = mcp.StdioServerParameters(command=program, args=arguments, env=os.environ | variables, cwd=self.folder)
        async with mcp.Client(server, mode="legacy") as self.client:
            await self.navigate(blank_page)
            yield

    async def call(self, tool: str, **arguments: object) -> str:
        start = time.perf_counter()
        result = await self.client.call_tool(tool, arguments)
        reply = "\n".join(part.text for part in result.content if part.type == "text")
        return self.record((tool, arguments), start, reply, failed=result.is_error)
