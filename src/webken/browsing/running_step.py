"""One step while it runs: what an action is given, and what it fills in."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from webken.browsing.browser import Browser
from webken.browsing.frames import INLINE, Frame
from webken.browsing.profile import CdpError, Effect, Json
from webken.browsing.settling import Settled, Unfinished, settle
from webken.browsing.steps import Step
from webken.browsing.tab import PARSE_SECONDS, Tab, dialog_error
from webken.model.errors import Error
from webken.model.result import Image

if TYPE_CHECKING:
    from webken.context import Context

_SPARE = 0.3
"""Seconds before a step is cut off at which its waits give up, so that they can say what they waited for."""


class Change(Enum):
    TEXT = auto()
    CANVAS = auto()
    LOOK = auto()
    """No text or control changed, but a style or a picture may have."""
    NOT_YET = auto()
    NONE = auto()


@dataclass
class Run:
    context: "Context"
    browser: Browser
    step: Step
    reserve: float
    """The step ends when this many seconds of the call remain. Time spent on a prompt does not count."""
    effect: Effect = "navigate"
    started: float = field(default_factory=monotonic)
    sent_input: bool = False
    awaited_since: float | None = None
    unfinished: Unfinished | None = None
    """What the step started and had to stop waiting for."""

    said: list[str] = field(default_factory=list)
    """Our own sentences."""
    text: str = ""
    """The page's."""
    title: str = ""
    """Set when `text` is a whole page that is new."""
    hidden_chars: int = 0
    """How much text that nobody can see was left out of `text`."""
    settled: Settled = field(default_factory=Settled)
    change: Change | None = None
    """Set when `text` is what changed on the page."""
    is_continued: bool = False
    """The next step shows what this one changed."""
    resume: Step | None = None
    """A step that gives `text` again and takes an offset. Without one, long text is kept for `web_recall`."""
    news: list[str] = field(default_factory=list)
    """Errors, failed requests and dialogs."""
    value: Any = None
    images: list[Image] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    downloads: list[Path] = field(default_factory=list)
    url: str | None = None
    error: Error | None = None

    @property
    def remaining(self) -> float:
        return self.context.deadline.remaining - self.reserve

    def patience(self, usual: float) -> float:
        """Seconds for which to wait."""
        return max(0, min(self.step.timeout or usual, self.remaining - _SPARE))

    async def attempts(self, usual: float, longest_pause: float = 0.1) -> AsyncIterator[None]:
        """Yields at once, then at growing intervals until the step's patience ends."""
        end, pause = monotonic() + self.patience(usual), 0.01
        yield
        while (left := end - monotonic()) > 0:
            await asyncio.sleep(min(pause, left))
            pause = min(pause * 2, longest_pause)
            yield

    async def tab(self) -> Tab:
        tab = self.browser.active
        if tab is None:
            raise Error("no_page", "No page is open.", "Begin with a `navigate` step.")
        if tab.has_dialog:
            raise dialog_error()
        await asyncio.shield(tab.prepare())
        self.browser.profile.using(tab.id)
        return tab

    async def approve(self, frame: Frame) -> None:
        """A frame of another origin needs an approval of its own."""
        while frame.parent and frame.url.startswith(INLINE):
            frame = frame.parent
        if frame.parent and self.effect in ("read", "act"):
            await self.browser.profile.before(self.context, self.step, self.effect, frame.url)

    async def send_input(self, tab: Tab, *commands: Awaitable[Json]) -> None:
        """All at once and in order. The input may close its own tab before it is acknowledged."""
        self.sent_input = True
        try:
            await asyncio.gather(*commands)
        except CdpError:
            await tab.next_event()
            if not tab.closed:
                raise

    async def settle(self, tab: Tab, frame: Frame | None = None) -> None:
        seconds = max(0, min(PARSE_SECONDS, self.remaining - 2 * _SPARE))
        # What this step has waited for once in vain, it does not wait for again.
        self.settled = await settle(tab, self.awaited_since or self.started, seconds, frame)
        if self.settled.unfinished:
            self.awaited_since, self.unfinished = monotonic(), self.settled.unfinished
        await self.browser.follow_popups()
