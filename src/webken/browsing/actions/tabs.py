"""Steps that list, open, choose and close tabs."""

from webken.browsing.actions.navigation import visit
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.model.errors import Error
from webken.policy.redact import redact_url
from webken.policy.urls import try_url


async def list_tabs(run: Run) -> None:
    browser, lines, run.value = run.browser, [], []
    for index, info in enumerate(await browser.list_tabs()):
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
    url = run.step.url and await run.browser.profile.admit(run.context, run.step.url)
    await run.browser.open_tab()
    tab = await run.tab()
    run.said.append(f"Opened tab {list(run.browser.tabs).index(tab.id)}.")
    if url:
        await visit(run, tab, url)


async def _tab_at(run: Run, index: int) -> Tab:
    tabs = await run.browser.list_tabs()
    if index >= len(tabs):
        raise Error("no_tab", f"There is no tab {index}: {len(tabs)} are open, counted from 0.", "Use `list_tabs`.")
    return run.browser.tabs[tabs[index].id]


async def switch_tab(run: Run) -> None:
    run.browser.activate(await _tab_at(run, run.step.index or 0))
    (await run.tab()).shown = None


async def close_tab(run: Run) -> None:
    browser = run.browser
    tab = (browser.active or await run.tab()) if run.step.index is None else await _tab_at(run, run.step.index)
    await browser.close_tab(tab)
    active = browser.active
    run.said.append(
        f"Closed. Tab {list(browser.tabs).index(active.id)} is active." if active else "Closed the last tab."
    )


async def close(run: Run) -> None:
    await run.browser.close()
    run.said.append(run.browser.profile.when_closed)
