"""A visible browser in which the user signs in by hand. It is under the same guard as the headless one."""

import asyncio
import os
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING

from webken.browsing.actions.navigation import visit
from webken.browsing.browser import Browser
from webken.browsing.isolated.chromium import Chromium, VisibleChromium
from webken.browsing.isolated.profile import IsolatedProfile
from webken.browsing.profile import CdpError
from webken.browsing.runner import watched
from webken.browsing.running_step import Run
from webken.browsing.steps import Step
from webken.model.errors import Error
from webken.model.logins import SiteData
from webken.policy.urls import Url

if TYPE_CHECKING:
    from webken.context import Context

_WATCH_SECONDS = 0.2
_PATIENCE = 3600


class _VisibleProfile(IsolatedProfile):
    viewport = None
    answers_dialogs = False
    watches_console = False

    def _chromium_for(self, context: "Context") -> Chromium:
        return context.shared(VisibleChromium)


async def sign_in_by_hand(context: "Context", url: Url, is_done: Callable[[], Coroutine[None, None, None]]) -> SiteData:
    """Returns once `is_done` does, or the user has closed the last window."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        remedy = "Sign in with `webken do` and add --session default, or add --import with a storage-state file."
        raise Error("no_browser", "There is no screen to show a browser on.", remedy)
    profile, step = _VisibleProfile(), Step(action="navigate", url=url.href)
    run = Run(context, Browser(profile), step, reserve=0)
    await profile.begin(context)
    try:
        await watched(run, _open(run, url))
        context.deadline.extend_to(_PATIENCE)
        await _wait_for_user(run, profile, asyncio.create_task(is_done()))
        return await profile.site_data()
    finally:
        profile.end()
        await profile.aclose()


async def _open(run: Run, url: Url) -> None:
    target = await run.browser.profile.admit(run.context, url.href)
    await visit(run, await run.browser.open_tab(), target)


async def _wait_for_user(run: Run, profile: IsolatedProfile, done: asyncio.Task[None]) -> None:
    """Meanwhile, ask about each origin that the sign-in turns out to need."""
    try:
        while not done.done() and run.browser.tabs:
            await asyncio.wait([done], timeout=_WATCH_SECONDS)
            stopped = ", ".join(profile.guard.wanted)
            with suppress(CdpError):
                if await profile.after(run.context, run.step, "navigate", None):
                    run.context.caller.progress("Granted. Try that step again in the browser.")
                elif stopped:
                    run.context.caller.progress(f"Not granted: {stopped}")
    finally:
        done.cancel()
