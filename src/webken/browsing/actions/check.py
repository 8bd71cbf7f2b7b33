"""`check`: load a page at phone and desktop size, and say what is wrong with it."""

import re
from collections import defaultdict
from typing import NamedTuple

from webken.browsing.actions.navigation import some_tab, visit
from webken.browsing.logs import Entry
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.model.errors import Error
from webken.model.text import shorten
from webken.policy.redact import redact_url
from webken.policy.urls import try_url

SIZES = {"phone": (390, 844), "desktop": (1280, 720)}
SERVER_SECONDS = 20
_SHOWN_OF_A_KIND = 8
_KINDS = {"uncaught": "exception", "error": "console error", "failed": "failed request", "blocked": "blocked"}


class Finding(NamedTuple):
    kind: str
    text: str
    source: str = ""


async def check(run: Run) -> None:
    browser = run.browser
    url = await browser.profile.admit(run.context, run.step.url or (await run.tab()).url)
    tab = await some_tab(run)
    await tab.watch_console()
    sizes: dict[Finding, list[str]] = defaultdict(list)
    try:
        for name, size in SIZES.items():
            await tab.resize(size, mobile=name == "phone")
            mark = await _load(run, tab, url)
            for finding in dict.fromkeys(await _findings(tab, mark)):
                sizes[finding].append(name)
            browser.logs.forget_news()
    finally:
        if not tab.closed:
            await tab.resize(browser.viewport)
    _report(run, sizes)


async def _load(run: Run, tab: Tab, url: str) -> int:
    """Wait for the server, then load the page. Returns the mark in the logs at which that load began."""
    failure = None
    async for _ in run.attempts(min(SERVER_SECONDS, run.remaining * 0.8), longest_pause=0.5):
        # Only a fragment's change would not load the page again.
        if "#" in url and tab.url != "about:blank":
            await tab.send("Page.navigate", url="about:blank")
        mark = run.browser.logs.mark()
        try:
            await visit(run, tab, url)
        except Error as error:
            if error.code not in ("connection_refused", "network"):
                raise
            run.browser.logs.forget_since(mark)
            run.context.caller.progress("Waiting for the server")
            failure = error
        else:
            return mark
    assert failure
    raise failure


async def _findings(tab: Tab, mark: int) -> list[Finding]:
    faults, origin = await tab.main.call("faults"), _origin(tab.url)
    entries = [entry for entry in tab.browser.logs.since(mark, ("console", "network")) if entry.is_news]
    blocked = {entry.url for entry in entries if entry.label == "blocked"}
    images = [url for url in faults["images"] if url not in blocked]
    # A broken image is one finding, though it is a failed request too.
    entries = [entry for entry in entries if not (entry.label == "failed" and entry.url in images)]
    found = [Finding(_KINDS[entry.label], entry.text, await _source(tab, entry)) for entry in entries]
    found += [Finding("broken image", url) for url in images]
    found += [Finding("sideways overflow", text) for text in faults["overflow"]]
    found += [Finding("unnamed control", text) for text in faults["unnamed"]]
    return [Finding(kind, _tidy(text, origin), _tidy(source, origin)) for kind, text, source in found]


async def _source(tab: Tab, entry: Entry) -> str:
    if not (place := entry.stack and await tab.main.call("blame", entry.stack)):
        return ""
    path = re.sub(r"^(webpack://[^/]*/|\.\.?/)+", "", place["url"]).partition("?")[0]
    return f"{path}:{place['line'] + 1}"


def _origin(text: str) -> str:
    url = try_url(text)
    return url.origin if url and url.host else ""


def _tidy(text: str, origin: str) -> str:
    """Without refs, which differ from one load to the next, and without the page's own origin."""
    text = re.sub(r"\[e\d+ ", "[", redact_url(text))
    return text.replace(f"{origin}/", "/") if origin else text


def _report(run: Run, sizes: dict[Finding, list[str]]) -> None:
    by_kind: dict[str, list[str]] = defaultdict(list)
    for (kind, text, source), names in sizes.items():
        where = f" at {source}" if source else ""
        if len(names) == 1:
            where += f" ({names[0]} only)"
        by_kind[kind].append(shorten(text, 300) + where)
    blocked = by_kind.pop("blocked", [])
    lines = [line for kind, texts in by_kind.items() for line in _listed(kind, texts)]
    if blocked:
        lines += ["Stopped by webken, not faults of the page:", *_listed("blocked", blocked)]
    count = sum(map(len, by_kind.values()))
    run.said = [
        f"{count or 'No'} {'finding' if count == 1 else 'findings'} at phone (390×844) and desktop (1280×720) size."
    ]
    run.text = "\n".join(lines)
    run.value = {
        "findings": [each._asdict() | {"sizes": names} for each, names in sizes.items() if each.kind != "blocked"],
        "blocked": [each.text for each in sizes if each.kind == "blocked"],
    }


def _listed(kind: str, texts: list[str]) -> list[str]:
    lines = [f"{kind}: {text}" for text in texts[:_SHOWN_OF_A_KIND]]
    if len(texts) > _SHOWN_OF_A_KIND:
        lines.append(f"{kind}: {len(texts) - _SHOWN_OF_A_KIND} more")
    return lines
