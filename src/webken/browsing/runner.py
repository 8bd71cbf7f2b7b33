"""Runs steps in order until one fails, each under its approvals and its share of the deadline."""

import asyncio
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from webken.browsing.actions import ACTIONS
from webken.browsing.browser import Browser
from webken.browsing.logs import tally
from webken.browsing.named_secrets import guard_secrets, type_secret
from webken.browsing.page_changes import add_effects, no_page, show_page
from webken.browsing.profile import CdpError
from webken.browsing.running_step import Run
from webken.browsing.steps import Step
from webken.browsing.tasks import spawn
from webken.browsing.validation import validate
from webken.model.errors import Error
from webken.model.text import Quote
from webken.policy.urls import try_url

if TYPE_CHECKING:
    from webken.context import Context

_RESERVE = 1.5
"""Seconds at the end of a call that are kept for saying which steps ran."""
_BEYOND_TIMEOUT = 5.0
"""A step's `timeout` bounds its wait. Starting the browser, settling and the snapshot get this much more."""
_NEWS_SHOWN = 10


async def run_steps(browser: Browser, context: "Context", steps: Sequence[Step]) -> list[Run]:
    for number, step in enumerate(steps, 1):
        validate(step, number, browser.profile)
    context.deadline.extend_to(context.settings.timeout + sum(step.timeout or 0 for step in steps))
    reserve = min(_RESERVE, context.deadline.seconds / 5)
    runs: list[Run] = []
    async with browser.lock:
        await browser.profile.begin(context)
        try:
            with suppress(CdpError):
                await browser.list_tabs()
            for step, following in zip(steps, [*steps[1:], None], strict=True):
                allowed = step.timeout + _BEYOND_TIMEOUT if step.timeout else context.deadline.remaining
                ends_at = max(reserve, context.deadline.remaining - allowed)
                run = Run(context, browser, step, ends_at, ACTIONS[step.action].effect)
                runs.append(run)
                try:
                    await watched(run, _perform(run, following))
                except Error as error:
                    run.error = error
                    await _show_earlier_changes(run, runs[-2] if len(runs) > 1 else None)
                    break
            with suppress(TimeoutError):
                async with asyncio.timeout(context.deadline.remaining / 2):
                    await browser.collect_secrets()
        finally:
            browser.profile.end()
    return runs


async def watched(run: Run, work: Coroutine[Any, Any, None]) -> None:
    """Do the work unless time runs out or the profile interrupts. Every failure comes out as an Error."""
    browser, task = run.browser, spawn(work)
    interruption = browser.interruption = asyncio.get_running_loop().create_future()
    try:
        # The clock stops while a person is asked, so it is read again at every waking.
        while not (task.done() or interruption.done()) and run.remaining > 0:
            await asyncio.wait(
                [task, interruption], timeout=max(run.remaining, 0.02), return_when=asyncio.FIRST_COMPLETED
            )
    finally:
        browser.interruption = None
        is_cut = task.cancel()
        if is_cut and run.effect == "navigate" and (tab := browser.active) and tab.loading and tab.awaits_page:
            # A tab answers nothing while it awaits a page, and the call that wanted that page is over.
            spawn(tab.send("Page.stopLoading"))
    if interruption.done():
        raise interruption.result()
    if is_cut:
        raise _timeout_error(run)
    try:
        task.result()
    except CdpError as error:
        quote = Quote("the browser", str(error)[:1000])
        raise Error("browser_failed", "The browser could not do that.", "Take a snapshot.", quote=quote) from None


def _timeout_error(run: Run) -> Error:
    tab, message = run.browser.active, f"`{run.step.action}` did not finish in time."
    if run.sent_input:
        message += " Its input was sent, so do not repeat it."
    if tab and tab.awaits_page and run.effect != "navigate":
        # Stopping it would hide the outcome of a form that the server has received.
        return Error("timeout", f"{message} The tab still awaits its next page.", "`wait_for` waits longer.")
    if tab and tab.frames:
        spawn(tab.unstick())
    return Error("timeout", message, "Take a snapshot." if run.sent_input else "Give a longer `timeout`.")


async def _perform(run: Run, following: Step | None) -> None:
    browser, step, action = run.browser, run.step, ACTIONS[run.step.action]
    approved: str | None = ""
    # The page may move on while the user is asked.
    while approved != (page := browser.url):
        await browser.profile.before(run.context, step, action.effect, page)
        approved = page
    if action.effect == "navigate" and not browser.active:
        # What a lost browser last logged is no news of the page to come. It stays in the logs.
        browser.logs.forget_news()
    if action.effect == "act" and step.action != "type":
        # It may submit or clear a password that we did not type.
        await browser.collect_secrets()
    if action.effect in ("act", "read") and not step.action.endswith("_logs"):
        await _require_page(run)
    await guard_secrets(run)
    tab = browser.active
    await (type_secret(run) if step.secret else action.run(run))
    if run.sent_input and tab and tab.closed and browser.active:
        run.said.append(f"The tab closed, so the one at index {browser.active.number} is now active.")
    if action.effect != "navigate":
        await browser.profile.after(run.context, step, action.effect, browser.url)
    upcoming = ACTIONS[following.action] if following else None
    # The page is shown once, after the last of several steps that change it.
    run.is_continued = bool(
        action.view == "changes" and upcoming and upcoming.view == "changes" and upcoming.effect in ("act", "read")
    )
    if action.view == "changes" and not run.is_continued:
        await show_page(run, whole=not (upcoming and upcoming.view == "gives"))
    _attach_notes(run, with_news=not (run.is_continued or (following and following.action.endswith("_logs"))))


async def _require_page(run: Run) -> None:
    tab = await run.tab()
    if tab.main.has_failed and not tab.awaits_page:
        raise Error("no_page", no_page(tab), "`reload` it, `go_back`, or navigate elsewhere.")


def _attach_notes(run: Run, *, with_news: bool) -> None:
    """Give the step the notes, downloads and log entries that came while it ran."""
    browser = run.browser
    run.url = browser.active.url if browser.active and browser.active.main.readable else None
    if run.url:
        browser.secrets.arrive(run.url)
    run.said[:0], browser.notes = browser.notes, []
    run.downloads, browser.downloads = browser.downloads, []
    if with_news:
        url = try_url(run.url or "")
        lines = tally(_news(run))
        run.news += [line.replace(f"{url.origin}/", "/") if url else line for line in lines[:_NEWS_SHOWN]]
        if len(lines) > _NEWS_SHOWN:
            run.news.append(f"({len(lines) - _NEWS_SHOWN} more in get_console_logs and get_network_logs)")


def _news(run: Run) -> list[str]:
    """What another page logged is marked as such, and left in the log if the step was to leave that page."""
    tab, lines = run.browser.active, []
    for entry in run.browser.logs.news():
        if tab is None or entry.document in (None, tab.tree.document):
            lines.append(entry.line())
        elif run.effect != "navigate":
            lines.append(f"(on an earlier page or another tab) {entry.line()}")
    return lines


async def _show_earlier_changes(run: Run, previous: Run | None) -> None:
    """After a failure, still show what the steps before it did, and what it did itself."""
    run.text, run.value, run.images, run.said, run.change = "", None, [], [], None
    if previous and previous.is_continued:
        with suppress(Error, CdpError, TimeoutError):
            async with asyncio.timeout(min(3, run.context.deadline.remaining / 2)):
                await show_page(previous)
        previous.url = run.browser.active.url if previous.text and run.browser.active else previous.url
    elif run.sent_input and run.error and run.error.code in ("not_actionable", "no_option"):
        with suppress(Error, CdpError, TimeoutError):
            async with asyncio.timeout(min(3, run.context.deadline.remaining / 2)):
                await add_effects(await run.tab(), run.error)
    _attach_notes(run, with_news=True)
