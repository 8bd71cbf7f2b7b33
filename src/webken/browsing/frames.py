"""The frames of a tab, and the script that we run inside each."""

import asyncio
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from webken.browsing.profile import CdpError, Json
from webken.browsing.state import BrowserState
from webken.browsing.tasks import spawn
from webken.model.errors import Error

SCRIPTS = Path(__file__).parent / "script"
CHILD_PATIENCE = 2.0
"""Seconds. A frame that hangs, as an advert may, must not take its page with it."""
INLINE = ("about:", "data:", "blob:")
"""Such a frame holds what its parent put there."""
_NOT_CODE = re.compile(r"^import [^;]*;|^export |^ *//.*\n|^/\*\*(?s:.*?)\*/\n|^ +", re.MULTILINE)
_REVEAL_NOTHING = ("activity", "endPress", "hasMovedAway", "ignoreSpinners", "nextFrame")


@cache
def _bundle() -> str:
    """The modules as one script. They share a scope, so their names differ, and only index.js runs anything."""
    files = sorted(SCRIPTS.glob("*.js"), key=lambda file: (file.name == "index.js", file.name != "roles.js", file))
    modules = "".join(file.read_text(encoding="utf-8") for file in files)
    return "(() => {" + _NOT_CODE.sub("", modules) + "})()"


@cache
def main_world_script() -> str:
    """timers.js comes first, so that its listeners are not counted as the page's."""
    names = ("timers.js", "drawing.js", "listeners.js")
    return "".join((SCRIPTS / "main" / name).read_text(encoding="utf-8") for name in names)


class Frame:
    def __init__(self, tree: "FrameTree", frame_id: str, parent: "Frame | None") -> None:
        self.tree = tree
        self.id = frame_id
        self.parent = parent
        self.session: str | None = parent.session if parent else None
        self.url = "about:blank"
        self.has_navigated = False
        self.has_failed = False
        """Its address did not load, so it holds the browser's own error page."""
        self._world: asyncio.Task[int] | None = None

    def start_document(self, url: str, session: str | None) -> None:
        self.url, self.session, self._world = url, session, None

    @property
    def readable(self) -> bool:
        return self._may_read(self.url)

    def _may_read(self, url: str) -> bool:
        may_read = self.tree.browser.profile.may_read
        if self.parent is None:
            return may_read(url, url)
        # A blank frame in a process of its own is on its way to another site.
        is_inline = url.startswith(INLINE) and (url != "about:blank" or self.session == self.parent.session)
        return self.parent.readable and (is_inline or may_read(self.tree.main.url, url))

    async def send(self, method: str, **params: Any) -> Json:
        return await self.tree.browser.profile.send(self.tree.tab_id, self.session, method, params)

    async def world(self) -> int:
        """The isolated world that holds our script, made once for each document."""
        return await asyncio.shield(self.start_world())

    def start_world(self) -> asyncio.Task[int]:
        if self._world is None or (self._world.done() and self._world.exception()):
            self._world = spawn(self._make_world())
        return self._world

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
        browser, world = self.tree.browser, await self.world()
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
        frame = self.tree.frames.get(described["node"].get("frameId"))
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
        browser = self.tree.browser
        spare, browser.next_ref = browser.next_ref, browser.next_ref + 1
        return str(await self.call_on_owner(f"function () {{ return webken.adopt(this, {spare}) }}"))


class FrameTree:
    """A tab's frames, kept up to date from CDP's events."""

    def __init__(self, browser: BrowserState, tab_id: str) -> None:
        self.browser = browser
        self.tab_id = tab_id
        self.main = Frame(self, "", None)
        self.frames: dict[str, Frame] = {}
        """Empty until a step uses the tab."""
        self.title = ""
        self.hidden_chars = 0
        """Of the text that the last snapshot left out."""
        self.look: Json = {"canvases": [], "styles": ""}
        """From the last snapshot of the whole page: values that change when its looks do."""
        self.document = browser.logs.mark()
        """A number for the page that is loaded, which no other page of any tab has."""

    def learn(self, session: str | None, tree: Json) -> None:
        """Take in the answer to Page.getFrameTree."""
        frame = self._frame_for(tree["frame"])
        # An event that was sent after this answer may have been handled before it.
        if not frame.has_navigated:
            frame.session, frame.url = session, _url_of(tree["frame"])
            frame.has_failed = bool(tree["frame"].get("unreachableUrl"))
        for child in tree.get("childFrames", ()):
            self.learn(session, child)

    def attach(self, frame_id: str, parent_id: str) -> None:
        if frame_id not in self.frames and (parent := self.frames.get(parent_id)):
            self.frames[frame_id] = Frame(self, frame_id, parent)

    def detach(self, frame: Frame) -> None:
        self._detach_children(frame)
        del self.frames[frame.id]

    def navigate(self, session: str | None, described: Json) -> Frame:
        frame = self._frame_for(described)
        frame.start_document(_url_of(described), session)
        frame.has_navigated, frame.has_failed = True, bool(described.get("unreachableUrl"))
        self._detach_children(frame)
        if frame is self.main:
            self.title, self.document = "", self.browser.logs.mark()
        return frame

    def _detach_children(self, parent: Frame) -> None:
        for child in [frame for frame in self.frames.values() if frame.parent is parent]:
            self.detach(child)

    def _frame_for(self, described: Json) -> Frame:
        if "parentId" not in described and described["id"] not in self.frames:
            self.main.id = described["id"]
            self.frames = {self.main.id: self.main}
        parent = self.frames.get(described.get("parentId", ""), self.main)
        return self.frames.setdefault(described["id"], Frame(self, described["id"], parent))


def _url_of(frame: Json) -> str:
    return str(frame.get("unreachableUrl") or frame["url"] + frame.get("urlFragment", "")).lstrip(":") or "about:blank"


def result_of(reply: Json) -> Json:
    if details := reply.get("exceptionDetails"):
        raise CdpError(details.get("exception", {}).get("description") or details["text"])
    result: Json = reply["result"]
    return result
