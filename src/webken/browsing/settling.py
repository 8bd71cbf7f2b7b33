"""Waiting for what a step started, and for nothing else."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from time import monotonic

from webken.browsing.frames import Frame
from webken.browsing.profile import CdpError, Json
from webken.browsing.tab import SETTLE_SECONDS, Tab

_TIMERS = ("short", "long", "loose")
"""The kinds that script/main/timers.js tells apart."""
_LOOK_SECONDS = 0.05
_LONGEST_LINGER = 0.3
_MOST_LINGERS = 3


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
        if tab.loading or tab.traffic.pending(since) or tab.traffic.is_streaming(since):
            return Unfinished.REQUEST
        return Unfinished.SOCKET if tab.traffic.sockets.are_awaited(since) else None

    was_answered, lingers = False, 0
    while not tab.closed:
        while awaited() and not (tab.closed or is_late()):
            was_answered = True
            await tab.next_event()
        frames = [tab.main, frame] if frame and frame.parent and frame.id in tab.frames else [tab.main]
        states = [await _activity(tab, each) for each in frames]
        short, long, loose = (max(state["timers"][kind] for state in states) for kind in _TIMERS)
        unfinished = awaited() or (Unfinished.SPINNER if any(state["spinner"] for state in states) else None)
        if is_late():
            await _give_up(tab, frames)
            return Settled(unfinished, long)
        if any(state["busy"] for state in states) or awaited():
            continue
        if short or unfinished:
            # Looking at every frame would take the page's own time.
            await tab.next_event(min(short or _LOOK_SECONDS, _LOOK_SECONDS))
        elif loose and was_answered and lingers < _MOST_LINGERS:
            # The page may have put off drawing its answer. Not for ever, or a poll would hold us.
            lingers += 1
            await asyncio.sleep(min(loose, _LONGEST_LINGER))
        else:
            return Settled(None, long)
    return Settled()


async def _activity(tab: Tab, frame: Frame) -> Json:
    try:
        state: Json = await frame.call("activity", tab.traffic.sockets.any_open)
    except CdpError:
        # The document was replaced meanwhile.
        await tab.next_event()
        return {"busy": True, "spinner": False, "timers": dict.fromkeys(_TIMERS, 0)}
    return state


async def _give_up(tab: Tab, frames: list[Frame]) -> None:
    """So that the next step does not wait for the same things."""
    tab.traffic.sockets.give_up()
    if not tab.traffic.pending(0):
        tab.loading = False
    for frame in frames:
        with suppress(CdpError):
            await frame.call("ignoreSpinners")
