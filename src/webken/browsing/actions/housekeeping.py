"""Steps on tabs, logs, cookies and settings."""

import json

from webken.browsing.actions.navigation import visit
from webken.browsing.logs import Kind, tally
from webken.browsing.profile import CdpError, Json
from webken.browsing.running_step import Run
from webken.browsing.steps import Cookie
from webken.browsing.tab import Tab
from webken.model.errors import Error
from webken.policy.redact import redact_url
from webken.policy.urls import try_url

_COOKIE_FACTS = {
    "name": "name",
    "domain": "domain",
    "path": "path",
    "httpOnly": "http_only",
    "secure": "secure",
    "sameSite": "same_site",
}


async def list_tabs(run: Run) -> None:
    browser, lines, run.value = run.browser, [], []
    for index, info in enumerate(await browser.list_tabs()):
        active = browser.tabs[info.id] is browser.active
        url, title = redact_url(info.url), info.title
        if not browser.profile.may_read(info.url, info.url):
            parsed = try_url(info.url)
            url, title = (parsed.host or f"{parsed.scheme}:") if parsed else "", "(not approved)"
        run.value.append({"index": index, "url": url, "title": redact_url(title), "active": active})
        lines.append(f"{index}{' (active)' * active}: {url} {redact_url(title)}")
    run.text = "\n".join(lines)
    run.said += ["No tab is open."] * (not lines)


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


async def set_viewport(run: Run) -> None:
    browser = run.browser
    browser.viewport = (run.step.width or 0, run.step.height or 0)
    for tab in [tab for tab in browser.tabs.values() if tab.frames]:
        await tab.resize(browser.viewport)
    if browser.active:
        await run.settle(await run.tab())


async def set_dialog_behavior(run: Run) -> None:
    run.browser.dialog_action, run.browser.prompt_text = run.step.dialog_action or "dismiss", run.step.prompt_text


async def get_console_logs(run: Run) -> None:
    if run.browser.active:
        await (await run.tab()).watch_console()
    _drain(run, "console")


async def get_network_logs(run: Run) -> None:
    if run.step.all:
        _drain(run, "network", "success")
    else:
        _drain(run, "network")


async def get_dialog_logs(run: Run) -> None:
    _drain(run, "dialog")


def _drain(run: Run, *kinds: Kind) -> None:
    entries, dropped = run.browser.logs.drain(*kinds)
    run.text = "\n".join(tally(entry.line() for entry in entries))
    run.value = [
        {"level": entry.label, "text": redact_url(entry.text), "page": redact_url(entry.page)} for entry in entries
    ]
    run.said += ["No entries."] * (not entries) + [f"{dropped} older entries were dropped."] * bool(dropped)


async def get_cookies(run: Run) -> None:
    cookies = await run.browser.profile.cookies()
    run.value = [
        {ours: cookie[theirs] for theirs, ours in _COOKIE_FACTS.items() if theirs in cookie} for cookie in cookies
    ]
    run.text = "\n".join(json.dumps(cookie, ensure_ascii=False) for cookie in run.value)
    run.said.append("Values are never shown." if cookies else "No cookies.")


async def set_cookies(run: Run) -> None:
    cookies = run.step.cookies or []
    run.browser.secrets.add_cookies((cookie.name, cookie.value) for cookie in cookies)
    try:
        await run.browser.profile.set_cookies(run.context, [_for_cdp(cookie) for cookie in cookies])
    except CdpError:
        remedy = "Each needs an http(s) `url`, or a `domain`; a name or value cannot hold `;`."
        raise Error("bad_arguments", "The browser refused these cookies.", remedy) from None


def _for_cdp(cookie: Cookie) -> Json:
    fields = {theirs: getattr(cookie, ours) for theirs, ours in _COOKIE_FACTS.items()}
    fields |= {"value": cookie.value, "url": cookie.url, "path": cookie.path or "/"}
    return {name: value for name, value in fields.items() if value is not None}
