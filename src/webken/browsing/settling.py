"""Waiting for what a step started, and for nothing else."""

from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from time import monotonic

from webken.browsing.frames import Frame
from webken.browsing.profile import CdpError, Json
from webken.browsing.tab import SETTLE_SECONDS, Tab


class Unfinished(Enum):
    REQUEST = auto()
    SOCKET = auto()
    SPINNER = auto()
    TIMER = auto()


@dataclass
class Settled:
    unfinished: Unfinished | None = None
    timer: float = 0
    """Seconds until the last of the timers that were too long to wait for."""


async def settle(tab: Tab, since: float, seconds: float, frame: Frame | None = None) -> Settled:
    """Wait up to `seconds` for the loads, requests, answers, timers and animations begun after `since`."""
    started = monotonic()

    def is_late() -> bool:
        # A new document gets longer to parse, since half of one is no use.
        return monotonic() > min(max(started + SETTLE_SECONDS, tab.parsing_until), started + seconds)

    def awaited() -> Unfinished | None:
        if tab.loading or tab.traffic.pending(since):
            return Unfinished.REQUEST
        return Unfinished.SOCKET if tab.traffic.sockets.are_awaited(since) else None

    while not tab.closed:
        frames = [tab.main, frame] if frame and frame.parent and frame.id in tab.frames else [tab.main]
        states = [await _activity(tab, each) for each in frames]
        unfinished = awaited() or (Unfinished.SPINNER if any(state["spinner"] for state in states) else None)
        if is_late():
            await _give_up(tab, frames)
        if is_late() or not (unfinished or any(state["busy"] for state in states)):
            return Settled(unfinished, max(state["timer"] for state in states))
        while awaited() and not (tab.closed or is_late()):
            await tab.next_event()
    return Settled()


async def _activity(tab: Tab, frame: Frame) -> Json:
    try:
        state: Json = await frame.call("activity")
    except CdpError:
        # The document was replaced meanwhile.
        await tab.next_event()
        return {"busy": True, "spinner": False, "timer": 0}
    return state


async def _give_up(tab: Tab, frames: list[Frame]) -> None:
    """So that the next step does not wait for the same things."""
    tab.traffic.sockets.give_up()
    if not tab.traffic.pending(0):
        tab.loading = False
    for frame in frames:
        with suppress(CdpError):
            await frame.call("ignoreSpinners")
