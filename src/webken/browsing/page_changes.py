"""Showing the page after a step: what changed on it, or all of it if it is new."""

import asyncio
from time import monotonic

from webken.browsing.diffs import changes
from webken.browsing.profile import CdpError, Json
from webken.browsing.running_step import Change, Run
from webken.browsing.settling import Unfinished
from webken.browsing.snapshots import snapshot
from webken.browsing.steps import Step
from webken.browsing.tab import SETTLE_SECONDS, Tab
from webken.model.errors import Error
from webken.model.text import Quote
from webken.policy.urls import try_url

_SOCKET_SECONDS = 1.5
_PAUSE = 0.1
_EFFECTS_SHOWN = 12
_LONGEST_EFFECT = 300


async def show_page(run: Run, *, whole: bool = True) -> None:
    tab = run.browser.active
    if tab is None or tab.has_dialog or not tab.main.readable or tab.url == "about:blank":
        return
    if tab.main.has_failed:
        run.said.append(no_page(tab))
        return
    earlier_look = tab.tree.look
    lines, changed = await _compare(run, tab)
    # Nothing shows yet, but a long timer or a slow answer may be about to bring it.
    end = monotonic() + _seconds_worth_waiting(run, tab)
    while changed == [] and monotonic() < end:
        if run.browser.downloads or tab.tree.look["canvases"] != earlier_look["canvases"]:
            break
        await asyncio.sleep(_PAUSE)
        await run.settle(tab)
        lines, changed = await _compare(run, tab)
        if changed:
            await run.settle(tab)
            lines, changed = await _compare(run, tab)
    tab.shown = lines
    if changed is not None and sum(map(len, changed)) < sum(map(len, lines)) + 200:
        run.text = "\n".join(changed)
        if not changed and run.settled.timer:
            run.unfinished = run.unfinished or Unfinished.TIMER
        run.change = Change.TEXT if changed else _unseen_change(run, earlier_look, tab.tree.look)
        if changed and tab.tree.look["canvases"] != earlier_look["canvases"]:
            run.said.append("A canvas changed too.")
    elif whole:
        run.text, run.title, run.hidden_chars = "\n".join(lines), tab.title, tab.tree.hidden_chars
        run.resume = Step(action="get_accessibility_snapshot")
        if not lines:
            run.said.append("The page has no visible text.")


async def add_effects(tab: Tab, error: Error) -> None:
    """A click that was to open an editor or a list may have done something else."""
    lines = await snapshot(tab.main)
    if tab.shown is None:
        error.message += " The tab now holds a page that has not been shown yet."
    elif changed := changes(tab.shown, lines):
        # Lines are given whole or not at all, so that a secret in one can still be masked.
        shown = [line for line in changed if len(line) <= _LONGEST_EFFECT][:_EFFECTS_SHOWN]
        if len(shown) < len(changed):
            shown.append(f"… {len(changed) - len(shown)} more lines …")
        earlier = [error.quote.text, ""] if error.quote else []
        error.message += " The page has changed meanwhile, as shown."
        error.quote = Quote(tab.url, "\n".join([*earlier, *shown]))


def no_page(tab: Tab) -> str:
    """The browser's own error page is never shown, since it would pass for the site's."""
    url, document = try_url(tab.url), tab.traffic.document
    cause = "sent an error with no content" if document and document.status else "did not load"
    return f"The tab holds no page: {url.shown if url else 'its address'} {cause}."


async def _compare(run: Run, tab: Tab) -> tuple[list[str], list[str] | None]:
    """The page's lines, and their changes unless the page is new."""
    try:
        lines = await snapshot(tab.main)
    except CdpError:
        # The page moved on by itself just then.
        await run.settle(tab)
        lines = await snapshot(tab.main)
    if tab.shown is None:
        return lines, None
    return lines, changes(tab.shown, lines, with_focus=run.step.action == "press")


def _seconds_worth_waiting(run: Run, tab: Tab) -> float:
    if run.unfinished or run.effect != "act":
        return 0
    # Work that we cannot see, such as a worker's or a database's, gets one pause.
    seconds = run.settled.timer + _PAUSE if run.settled.timer < SETTLE_SECONDS else _PAUSE
    if tab.traffic.sockets.were_used(run.started):
        seconds = max(seconds, _SOCKET_SECONDS)
    return min(seconds, run.remaining / 2)


def _unseen_change(run: Run, earlier: Json, later: Json) -> Change:
    if later["canvases"] != earlier["canvases"]:
        return Change.CANVAS
    if run.unfinished and not later["canvases"]:
        return Change.NOT_YET
    # What WebGL has drawn cannot be read back.
    return Change.LOOK if later["canvases"] or later["styles"] != earlier["styles"] else Change.NONE
