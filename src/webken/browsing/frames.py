"""A frame of a page, and the script that we run inside it."""

import asyncio
import json
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from webken.browsing.profile import CdpError, Json
from webken.browsing.tasks import spawn
from webken.model.errors import Error

if TYPE_CHECKING:
    from webken.browsing.tab import Tab

SCRIPTS = Path(__file__).parent / "script"
CHILD_PATIENCE = 2.0
"""Seconds. A frame that hangs, as an advert may, must not take its page with it."""
INLINE = ("about:", "data:", "blob:")
"""Such a frame holds what its parent put there."""
_REVEAL_NOTHING = ("endPress", "hasMovedAway", "isBusy", "nextFrame")


@cache
def _bundle() -> str:
    """The modules as one script. They share a scope, so their names differ, and only index.js runs anything."""
    files = sorted(SCRIPTS.glob("*.js"), key=lambda file: (file.name == "index.js", file.name != "roles.js", file))
    modules = "".join(file.read_text(encoding="utf-8") for file in files)
    return "(() => {" + re.sub(r"^import [^;]*;|^export ", "", modules, flags=re.MULTILINE) + "})()"


@cache
def main_world_script() -> str:
    return "".join(file.read_text(encoding="utf-8") for file in sorted(SCRIPTS.glob("main/*.js")))


class Frame:
    def __init__(self, tab: "Tab", frame_id: str, parent: "Frame | None") -> None:
        self.tab = tab
        self.id = frame_id
        self.parent = parent
        self.session: str | None = parent.session if parent else None
        self.url = "about:blank"
        self.has_navigated = False
        self._world: asyncio.Task[int] | None = None

    def start_document(self, url: str, session: str | None) -> None:
        self.url, self.session, self._world = url, session, None

    @property
    def readable(self) -> bool:
        return self._may_read(self.url)

    def _may_read(self, url: str) -> bool:
        may_read = self.tab.browser.profile.may_read
        if self.parent is None:
            return may_read(url, url)
        # A blank frame in a process of its own is on its way to another site.
        is_inline = url.startswith(INLINE) and (url != "about:blank" or self.session == self.parent.session)
        return self.parent.readable and (is_inline or may_read(self.tab.url, url))

    async def send(self, method: str, **params: Any) -> Json:
        return await self.tab.browser.profile.send(self.tab.id, self.session, method, params)

    async def world(self) -> int:
        """The isolated world that holds our script, made once for each document."""
        if self._world is None or (self._world.done() and self._world.exception()):
            self._world = spawn(self._make_world())
        return await asyncio.shield(self._world)

    async def _make_world(self) -> int:
        made = await self.send("Page.createIsolatedWorld", frameId=self.id, worldName="webken")
        world: int = made["executionContextId"]
        result_of(await self.send("Runtime.evaluate", expression=_bundle(), contextId=world))
        return world

    async def call(self, command: str, *parameters: Any) -> Any:
        """Run one of script/index.js's commands."""
        # Shielded, so that the refs which a cancelled command gave out are still counted.
        reply = await asyncio.shield(spawn(self._call(command, parameters)))
        # The address comes with the answer: the frame may have moved on since it was approved.
        url = self.url if reply["url"].startswith("chrome-error:") else reply["url"]
        if command not in _REVEAL_NOTHING and not self._may_read(url):
            raise Error("not_permitted", "This page or frame is not one that is approved.", "Navigate to approve it.")
        return reply.get("value")

    async def _call(self, command: str, parameters: tuple[Any, ...]) -> Json:
        browser, world = self.tab.browser, await self.world()
        expression = f"webken.run({json.dumps(command)}, {json.dumps(parameters)}, {browser.next_ref})"
        sent = self.send(
            "Runtime.evaluate", expression=expression, contextId=world, awaitPromise=True, returnByValue=True
        )
        reply: Json = result_of(await sent)["value"]
        browser.next_ref = max(browser.next_ref, reply["nextRef"])
        return reply

    async def handle(self, ref: str) -> str:
        """CDP's name for an element."""
        expression = f"webken.elementOf({json.dumps(ref)})"
        found = await self.send("Runtime.evaluate", expression=expression, contextId=await self.world())
        return str(result_of(found)["objectId"])

    async def child(self, ref: str) -> "Frame | None":
        """The frame that an <iframe> element holds."""
        described = await self.send("DOM.describeNode", objectId=await self.handle(ref))
        frame = self.tab.frames.get(described["node"].get("frameId"))
        return frame if frame is not self else None

    async def call_on_owner(self, function: str) -> Any:
        """Run a function on this frame's <iframe> element, which is `this`, in the parent's world."""
        assert self.parent
        owner = await self.parent.send("DOM.getFrameOwner", frameId=self.id)
        world = await self.parent.world()
        node = await self.parent.send("DOM.resolveNode", backendNodeId=owner["backendNodeId"], executionContextId=world)
        called = await self.parent.send(
            "Runtime.callFunctionOn",
            objectId=node["object"]["objectId"],
            functionDeclaration=function,
            returnByValue=True,
        )
        return result_of(called).get("value")

    async def owner(self) -> str:
        """The ref of this frame's <iframe> element."""
        browser = self.tab.browser
        spare, browser.next_ref = browser.next_ref, browser.next_ref + 1
        return str(await self.call_on_owner(f"function () {{ return webken.adopt(this, {spare}) }}"))


def result_of(reply: Json) -> Json:
    if details := reply.get("exceptionDetails"):
        raise CdpError(details.get("exception", {}).get("description") or details["text"])
    result: Json = reply["result"]
    return result
