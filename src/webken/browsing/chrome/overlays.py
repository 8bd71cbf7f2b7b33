"""Keeping overlay.js on the tabs that the agent is using, and hearing its Stop button."""

import asyncio
import json
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Any

from webken.browsing.frames import result_of
from webken.browsing.profile import CdpError, Json
from webken.browsing.tasks import spawn

Send = Callable[[str, str | None, str, Json], Coroutine[Any, Any, Json]]
# Most hosts do not say when a turn ends.
_LINGER_SECONDS = 30
_NEW_PAGE_SECONDS = 0.1
_REMOVAL_SECONDS = 0.5
_SMALLEST_SCREENCAST = {"maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1_000_000}


@cache
def _script() -> str:
    return Path(__file__).with_name("overlay.js").read_text(encoding="utf-8")


class Overlays:
    def __init__(self, send: Send, on_stop: Callable[[], None]) -> None:
        self.label = "Stop"
        self._send, self._on_stop = send, on_stop
        self._until = 0.0
        self._keeping: dict[str, asyncio.Task[None]] = {}
        self._worlds: dict[str, int] = {}

    def show(self, tab: str) -> None:
        self._until = float("inf")
        if tab not in self._keeping or self._keeping[tab].done():
            self._keeping[tab] = spawn(self._keep(tab))

    def linger(self) -> None:
        self._until = monotonic() + _LINGER_SECONDS

    def forget(self, tab: str) -> None:
        self._worlds.pop(tab, None)
        if keeping := self._keeping.pop(tab, None):
            keeping.cancel()

    def forget_all(self) -> None:
        for tab in list(self._keeping):
            self.forget(tab)

    async def remove_all(self) -> None:
        removals = [spawn(self._call(tab, world, "remove")) for tab, world in self._worlds.items()]
        removals += [spawn(self._send(tab, None, "Page.stopScreencast", {})) for tab in self._worlds]
        self.forget_all()
        if removals:
            # A page with an open dialog answers nothing.
            await asyncio.wait(removals, timeout=_REMOVAL_SECONDS)

    async def tell(self, tab: str, command: str, *arguments: Any) -> None:
        with suppress(CdpError):
            await self._call_overlay(tab, command, *arguments)

    async def _keep(self, tab: str) -> None:
        screencast = spawn(self._screencast(tab))
        try:
            while monotonic() < self._until:
                try:
                    if await self._call_overlay(tab, "watch", self.label):
                        self._on_stop()
                except CdpError:
                    await asyncio.sleep(_NEW_PAGE_SECONDS)
        finally:
            screencast.cancel()
            if tab in self._worlds:
                spawn(self._send(tab, None, "Page.stopScreencast", {}))

    async def _screencast(self, tab: str) -> None:
        """A tab in the background draws one frame a second, and input waits for it, unless the tab has a screencast."""
        while True:
            # Refused while the tab is between two pages.
            with suppress(CdpError):
                await self._send(tab, None, "Page.startScreencast", _SMALLEST_SCREENCAST)
                return
            await asyncio.sleep(_NEW_PAGE_SECONDS)

    async def _call_overlay(self, tab: str, command: str, *arguments: Any) -> Any:
        """In the world that we know, or in a new one if its page has gone."""
        if world := self._worlds.get(tab):
            with suppress(CdpError):
                return await self._call(tab, world, command, *arguments)
        frame = (await self._send(tab, None, "Page.getFrameTree", {}))["frameTree"]["frame"]["id"]
        made = await self._send(
            tab, None, "Page.createIsolatedWorld", {"frameId": frame, "worldName": "webken-overlay"}
        )
        world = self._worlds[tab] = int(made["executionContextId"])
        await self._send(tab, None, "Runtime.evaluate", {"expression": _script(), "contextId": world})
        return await self._call(tab, world, command, *arguments)

    async def _call(self, tab: str, world: int, command: str, *arguments: Any) -> Any:
        params = {
            "expression": f"overlay.{command}(...{json.dumps(arguments)})",
            "contextId": world,
            "awaitPromise": True,
        }
        return result_of(await self._send(tab, None, "Runtime.evaluate", params)).get("value")
