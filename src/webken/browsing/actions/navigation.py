"""Steps that load a page."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from time import monotonic

from webken.browsing.profile import CdpError
from webken.browsing.running_step import Run
from webken.browsing.settling import settle
from webken.browsing.tab import Tab
from webken.browsing.traffic import REFUSALS
from webken.model.error_codes import Code
from webken.model.errors import Error
from webken.policy.urls import parse_url, try_url

_FIRST_DRAWING_SECONDS = 3.0
_SLOW_START_SECONDS = 7.0
_AFTER_CRASH_SECONDS = 0.5
_MOST_LOADS = 3
"""What a granted origin serves may need yet another origin."""


async def navigate(run: Run) -> None:
    """Load a URL or a local file."""
    url = await run.browser.profile.admit(run.context, run.step.url or "")
    await visit(run, await some_tab(run), url)


async def some_tab(run: Run) -> Tab:
    """No debugger may attach to one of the browser's own pages."""
    if not (run.browser.url or "").startswith(("http", "file:", "about:", "blob:", "data:")):
        await run.browser.open_tab()
    return await run.tab()


async def visit(run: Run, tab: Tab, url: str) -> None:
    await _arrive(run, tab, partial(_load, run, tab, url))


async def reload(run: Run) -> None:
    """Load the page again."""
    tab = await run.tab()
    await run.browser.profile.admit(run.context, tab.url)
    await _arrive(run, tab, partial(_move, run, tab, "Page.reload"))


async def go_back(run: Run) -> None:
    """Go to the earlier page."""
    await _travel(run, -1)


async def go_forward(run: Run) -> None:
    """Go to the later page."""
    await _travel(run, 1)


async def _travel(run: Run, distance: int) -> None:
    tab = await run.tab()
    history = await tab.send("Page.getNavigationHistory")
    index, entries = history["currentIndex"] + distance, history["entries"]
    if not 0 <= index < len(entries) or entries[index]["url"] == "about:blank":
        raise Error(
            "no_history", f"This tab has no {'earlier' if distance < 0 else 'later'} page.", "Navigate instead."
        )
    await run.browser.profile.admit(run.context, entries[index]["url"])
    await _arrive(run, tab, partial(_move, run, tab, "Page.navigateToHistoryEntry", entryId=entries[index]["id"]))


async def _arrive(run: Run, tab: Tab, go: Callable[[], Awaitable[None]]) -> None:
    """Load a page, and again if the user then grants what it was denied."""
    browser = run.browser
    for loads in range(1, _MOST_LOADS + 1):
        mark, earlier, failure = browser.logs.mark(), tab.traffic.document, None
        run.unfinished = None
        try:
            await go()
            await run.settle(tab)
            await _await_first_drawing(run, tab)
        except Error as error:
            failure = error
        document = tab.traffic.document if tab.traffic.document is not earlier else None
        was_granted_more = await browser.profile.after(run.context, run.step, "navigate", (browser.active or tab).url)
        if not was_granted_more or loads == _MOST_LOADS or not document or document.method != "GET":
            break
        browser.logs.forget_since(mark)
        if not failure:
            go = partial(_move, run, tab, "Page.reload")
    if failure:
        # The error says it all.
        browser.logs.forget_news()
        raise failure
    if document and (document.status or 0) >= 400:
        run.said.append(f"HTTP {document.status}.")


async def _await_first_drawing(run: Run, tab: Tab) -> None:
    """An app may be blank until its scripts have loaded, a long timer has run, or its socket has been answered."""
    sockets, started = tab.traffic.sockets, monotonic()
    if tab.closed or not (run.unfinished or run.settled.timer or sockets.were_used(run.started)):
        return
    is_starting = run.unfinished or sockets.were_asked(run.started)
    seconds = min(_SLOW_START_SECONDS if is_starting else _FIRST_DRAWING_SECONDS, run.remaining / 2)
    after_crash = _AFTER_CRASH_SECONDS if is_starting or run.settled.timer else 0
    has_waited = False
    with suppress(CdpError):
        while tab.main.readable and await tab.main.call("showsNothingYet", sockets.were_asked(run.started)):
            if monotonic() - started > (after_crash if has_crashed(tab) else seconds):
                return
            await tab.next_event(0.1)
            await run.settle(tab)
            has_waited = True
    if has_waited and not tab.traffic.pending(run.started):
        run.unfinished = run.settled.unfinished


def has_crashed(tab: Tab) -> bool:
    """A page that is blank after an exception will most likely stay so."""
    entries = tab.browser.logs.since(0, ("console",))
    return any(entry.label == "uncaught" and entry.document == tab.tree.document for entry in entries)


async def _load(run: Run, tab: Tab, url: str) -> None:
    earlier = tab.traffic.document
    reply = await tab.send("Page.navigate", url=url)
    if reply.get("isDownload") or "errorText" not in reply:
        return
    # The error page must be in place before another navigation can follow.
    await settle(tab, run.started, 1)
    document = tab.traffic.document if tab.traffic.document is not earlier else None
    if not (document and document.status):
        raise load_failure(run, url, document.url if document else url, reply["errorText"])


def load_failure(run: Run, url: str, last_hop: str, said: str) -> Error:
    shown, cause = parse_url(url).shown, run.browser.profile.failure(last_hop)
    onward = try_url(last_hop)
    redirected = not onward or onward.resource != parse_url(url).resource
    if cause and cause.code in (*REFUSALS, "dns"):
        lead = f"{shown} redirects elsewhere, and that was not followed. " if redirected else ""
        return Error(cause.code, lead + cause.message, cause.remedy)
    if onward and redirected:
        shown = f"{shown} leads on to {onward.shown}, which"
    if cause:
        remedy = cause.remedy or "Check the address, and that the server is running."
        return Error(cause.code, f"{shown} did not load. {cause.message}", remedy)
    if "CERT" in said or "SSL" in said:
        return Error("tls", f"{shown} did not load: {said}.", "The browser accepts only certificates that it trusts.")
    code: Code = "connection_refused" if "CONNECTION_REFUSED" in said else "network"
    return Error(code, f"{shown} did not load: {said}.", "Check the address, and that the server is running.")


async def _move(run: Run, tab: Tab, method: str, **params: int) -> None:
    """For the commands that answer before their navigation has begun."""
    earlier = tab.traffic.document
    events = [
        tab.expect(name) for name in ("Page.frameStoppedLoading", "Page.frameNavigated", "Page.navigatedWithinDocument")
    ]
    await tab.send(method, **params)
    await asyncio.wait(events, return_when=asyncio.FIRST_COMPLETED)
    document = tab.traffic.document
    if document and document is not earlier and not document.status and document.error:
        with suppress(CdpError):
            await settle(tab, run.started, 1)
        raise load_failure(run, document.url, document.url, document.error)
