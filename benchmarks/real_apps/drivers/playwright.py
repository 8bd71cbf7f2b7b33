"""Playwright MCP, with its defaults: a call an action, but one for a run of form fields."""

from itertools import groupby

import harness

from real_apps import actions as act
from real_apps.drivers.driver import PATIENCE, McpDriver, ToolError


class Playwright(McpDriver):
    name = "Playwright MCP"

    def server(self) -> tuple[list[object], dict[str, str]]:
        options = ["--headless", "--isolated", "--viewport-size", "1280x720", "--caps", "vision"]
        options += ["--timeout-action", 1000 * PATIENCE]
        return [self.modules / ".bin/playwright-mcp", *options, "--executable-path", harness.offline_chromium()], {}

    async def run(self, tool: str, **arguments: object) -> str:
        reply = await self.call(f"browser_{tool}", **arguments)
        self.views = []
        if "[ref=" in reply:
            self.views = [reply]
        return reply

    async def navigate(self, url: str) -> None:
        if "beforeunload" in await self.run("navigate", url=url):
            await self.run("handle_dialog", accept=True)

    async def perform(self, actions: list[tuple[act.Action, str]]) -> None:
        for are_fields, run in groupby(actions, lambda pair: type(pair[0]) is act.Fill):
            if are_fields:
                await self._fill("textbox", [(target, action.text) for action, target in run])
                continue
            for action, target in run:
                try:
                    await self._one(action, target)
                except ToolError:
                    # The target was redrawn, and a model would look again.
                    self.views = []
                    await self._one(action, await self.find(action.target))

    async def _one(self, action: act.Action, target: str) -> None:
        match action:
            case act.DoubleClick():
                await self.run("click", target=target, doubleClick=True)
            case act.RightClick():
                await self.run("click", target=target, button="right")
            case act.Keys(text=text):
                await self.run("type", target=target, text=text, slowly=True)
            case act.EditInMonaco(text=text):
                # Its field holds only a scrap of the text, so filling that replaces nothing.
                await self.run("click", target=".monaco-editor .view-lines")
                await self.run("press_key", key="Control+a")
                await self.run("press_key", key="Delete")
                await self.run("type", target=target, text=text)
            case act.Edit(text=text):
                await self.run("type", target=target, text=text)
            case act.Slide(end=end):
                # Streamlit takes a slider's value only from a key or the mouse.
                await self._fill("slider", [(target, str(end - 1))])
                await self.run("press_key", key="ArrowRight")
            case act.Press(key=key):
                await self.run("press_key", key=key)
            case act.Choose(option=option, searchable=searchable):
                await self.run("click", target=target)
                if searchable:
                    await self.run("type", target="input:focus", text=option, slowly=True)
                await self.run("click", target=f':is([role=option], .item):visible:has-text("{option}") >> nth=0')
            case act.Scroll(pixels=pixels):
                await self.run("hover", target=target)
                await self.run("mouse_wheel", deltaX=0, deltaY=pixels)
            case act.Upload(file=file):
                await self.run("click", target=target)
                await self.run("file_upload", paths=[str(file)])
            case _:
                await self.run("click", target=target)

    async def _fill(self, kind: str, values: list[tuple[str, str]]) -> None:
        fields = [{"name": kind, "type": kind, "target": target, "value": value} for target, value in values]
        await self.run("fill_form", fields=fields)

    async def pause(self) -> None:
        await self.run("wait_for", time=0.3)

    async def look(self, *, whole: bool = False) -> None:
        await self.run("snapshot")

    async def wait_for(self, text: str) -> None:
        await self.run("wait_for", text=text)

    async def follow_tab(self, index: int) -> None:
        if index:
            await self.run("tabs", action="select", index=index)

    async def errors(self, url: str) -> str:
        await self.navigate(url)
        return await self.run("snapshot") + await self.run("console_messages", level="error")
