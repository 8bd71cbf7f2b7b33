"""A page as it stands once its scripts have run, for `web_fetch`."""

import asyncio
import json
from typing import TYPE_CHECKING, NamedTuple

from webken.browsing.actions.navigation import load_failure, visit
from webken.browsing.browser import Browser
from webken.browsing.isolated.profile import IsolatedProfile
from webken.browsing.runner import watched
from webken.browsing.running_step import Run
from webken.browsing.steps import Step
from webken.model.errors import Error
from webken.policy.caching import Caching
from webken.policy.urls import Url

if TYPE_CHECKING:
    from webken.context import Context

_AT_ONCE = 4
_EMPTY_SECONDS = 2.0
_AWAITED_SECONDS = 20.0
_LITTLE_TEXT = 40
# A parser gives this tag's attribute to the root. It tells the reader that what is not marked as hidden is shown.
_RENDERED_MARK = "<html data-webken-rendered>"


class RenderedPage(NamedTuple):
    html: str
    url: str
    status: int
    private: bool
    caching: Caching


class _Turns(asyncio.Semaphore):
    def __init__(self) -> None:
        super().__init__(_AT_ONCE)


async def render_page(context: "Context", url: Url, awaited: str | None = None) -> RenderedPage:
    """In a context that is thrown away, with no cookie from any other.

    `awaited` is CSS for what an app shows when it is done, if it is known to show placeholder text until then.
    """
    profile = IsolatedProfile("read")
    run = Run(context, Browser(profile), Step(action="navigate"), reserve=0.1)
    async with context.shared(_Turns):
        await profile.begin(context)
        try:
            await watched(run, _render(run, url, awaited))
        finally:
            profile.end()
            await profile.discard()
    html, final, status, caching = run.value
    return RenderedPage(html, final, status, profile.guard.reached_private or context.login is not None, caching)


async def _render(run: Run, url: Url, awaited: str | None) -> None:
    target = await run.browser.profile.admit(run.context, url.href)
    tab = await run.browser.open_tab()
    await visit(run, tab, target)
    if awaited:
        probe = f"document.querySelector({json.dumps(awaited)}) !== null"
        async for _ in run.attempts(_AWAITED_SECONDS):
            if (await tab.send("Runtime.evaluate", expression=probe))["result"].get("value"):
                break
        await run.settle(tab)
    # Some apps start on a long timer, with nothing under way that we could wait for.
    has_text = False
    async for _ in run.attempts(_EMPTY_SECONDS):
        if has_text := len(await tab.main.call("visibleText", None)) > _LITTLE_TEXT:
            break
    document = tab.traffic.document
    if document and document.error and not document.status and (tab.main.has_failed or not has_text):
        # The page only sent the browser on, to an address that was refused or did not load.
        raise load_failure(run, url.href, document.url, document.error)
    if not tab.url.startswith("http") or not document:
        raise Error("unsupported", f"{url.shown} is not a page that a browser shows.", 'Read it with via "direct".')
    html, limit = await tab.main.call("markup", None, "flat"), run.context.settings.max_page_bytes
    if len(html) > limit:
        raise Error("too_large", f"{url.shown} renders to more than {limit:,} characters.", "Use `web_browser`.")
    run.value = html + _RENDERED_MARK, tab.url, document.status or 200, tab.traffic.caching
