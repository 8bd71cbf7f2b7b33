"""webken: a list of steps in one call, whose reply shows what changed."""

import shutil

import harness

from real_apps import actions as act
from real_apps.drivers.driver import PATIENCE, McpDriver, ToolError
from support.steps import go, step


class Webken(McpDriver):
    name = "webken"
    control_pattern = r'(?m)^(?!- \[e\d+ ).*?\[(e\d+) (?:{role}) "{name}"'

    def server(self) -> tuple[list[object], dict[str, str]]:
        variables = {"WEBKEN_BROWSER": shutil.which("chromium"), "WEBKEN_HOME": str(self.folder / "home")}
        return [harness.WEBKEN, "mcp"], variables | {"WEBKEN_MODE": "strict", "WEBKEN_PREAPPROVED": "false"}

    async def run(self, *steps: dict) -> str:
        self.views.append(await self.call("web_browser", steps=steps, timeout=2 * PATIENCE))
        return self.views[-1]

    async def navigate(self, url: str) -> None:
        await self.run(go(url))

    async def perform(self, actions: list[tuple[act.Action, str]]) -> None:
        await self.run(*(_step(action, target) for action, target in actions))

    async def look(self, *, whole: bool = False) -> None:
        await self.run(step("get_accessibility_snapshot"))

    async def pause(self) -> None:
        raise ToolError("webken must do without sleeps.")

    async def wait_for(self, text: str) -> None:
        await self.run(step("wait_for", text=text, timeout=PATIENCE))

    async def follow_tab(self, index: int) -> None:
        """webken follows by itself."""

    async def errors(self, url: str) -> str:
        return await self.run(step("check", url=url))


def _step(action: act.Action, target: str) -> dict:
    match action:
        case act.DoubleClick():
            return step("click", target, count=2)
        case act.RightClick():
            return step("click", target, button="right")
        case act.Fill(text=text):
            return step("type", target, text=text)
        case act.Slide(end=end):
            return step("type", target, text=str(end))
        case act.Press(key=key):
            return step("press", key=key)
        case act.Choose(option=option):
            return step("select_option", target, values=[option])
        case act.Scroll(pixels=pixels):
            return step("scroll", target, delta_y=pixels)
        case act.Upload(file=file):
            return step("upload_file", target, files=[str(file)])
    return step("click", target)
