"""Steps that list, open, choose and close tabs."""

from webken.browsing.actions.navigation import visit
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.model.errors import Error
from webken.policy.redact import redact_url
from webken.policy.urls import try_url


async def list_tabs(run: Run) -> None:
    """List the tabs by number."""
    browser, lines, run.value = run.browser, [], []
    for info in await browser.list_tabs():
        index = browser.tabs[info.id].number
        active = browser.tabs[info.id] is browser.active
        url, title = redact_url(info.url), info.title
        if not browser.profile.may_read(info.url, info.url):
            parsed = try_url(info.url)
            url, title = (parsed.host or f"{parsed.scheme}:") if parsed else "", "(not approved)"
        run.value.append({"index": index, "url": url, "title": redact_url(title), "active": active})
        lines.append(f"{index}{' (active)' if active else ''}: {url} {redact_url(title)}")
    run.text = "\n".join(lines)
    if not lines:
        run.said.append("No tab is open.")


async def new_tab(run: Run) -> None:
    """Open a tab."""
    url = run.step.url and await run.browser.profile.admit(run.context, run.step.url)
    await run.browser.open_tab()
    tab = await run.tab()
    await run.browser.list_tabs()
    run.said.append(f"Opened tab {tab.number}.")
    if url:
        await visit(run, tab, url)


async def _tab_at(run: Run, index: int) -> Tab:
    await run.browser.list_tabs()
    numbered = {tab.number: tab for tab in run.browser.tabs.values()}
    if index not in numbered:
        open_now = f"These are open: {', '.join(map(str, sorted(numbered)))}." if numbered else "None is open."
        raise Error("no_tab", f"There is no tab {index}. {open_now}", "Use `list_tabs`.")
    return numbered[index]


async def switch_tab(run: Run) -> None:
    """Make a tab the active one."""
    run.browser.activate(await _tab_at(run, run.step.index or 0))
    (await run.tab()).shown = None


async def close_tab(run: Run) -> None:
    """Close a tab: the active one, unless a number is given."""
    browser = run.browser
    tab = (browser.active or await run.tab()) if run.step.index is None else await _tab_at(run, run.step.index)
    await browser.close_tab(tab)
    active = browser.active
    run.said.append(f"Closed. Tab {active.number} is active." if active else "Closed the last tab.")


async def close(run: Run) -> None:
    """Close the browser."""
    await run.browser.close()
    run.said.append(run.browser.profile.when_closed)
