"""`check`: load a page at phone and desktop size, and say what is wrong with it."""

import asyncio
import re
from collections import defaultdict
from contextlib import suppress
from html import unescape
from time import monotonic
from typing import NamedTuple

from webken.browsing.actions.navigation import has_crashed, some_tab, visit
from webken.browsing.bodies import response_body, shown_body
from webken.browsing.emulation import SIZES, Device
from webken.browsing.logs import LONGEST_ENTRY, Entry
from webken.browsing.profile import Json
from webken.browsing.running_step import Run
from webken.browsing.settling import Unfinished
from webken.browsing.sources import said_of, source_of
from webken.browsing.tab import Tab
from webken.model.errors import Error
from webken.model.logins import Login
from webken.model.text import shorten
from webken.policy.redact import redact_url
from webken.policy.urls import try_url
from webken.store.logins import Logins, how_to_renew

_DEVICES: tuple[Device, ...] = ("phone", "desktop")
_SIGN_IN = re.compile(r"log-?in|sign[-_]?in|/auth|/sso|/session", re.IGNORECASE)
_TITLE = re.compile(r"<title>([^<]*)</title>", re.IGNORECASE)
_NOT_CHECKED = "not checked"
SERVER_SECONDS = 20
_LATE_SECONDS = 1.5
_START_SECONDS = 0.5
_SHOWN_OF_A_KIND = 8
_LONGEST_TEXT = 600
_LONGEST_ERROR = LONGEST_ENTRY + 2
_KINDS = {"uncaught": "exception", "error": "console error", "failed": "failed request", "blocked": "blocked"}


class Finding(NamedTuple):
    kind: str
    text: str
    source: str = ""


async def check(run: Run) -> None:
    """Load a page at phone and desktop size, and say what is wrong with it."""
    browser = run.browser
    url = await browser.profile.admit(run.context, run.step.url or (await run.tab()).url)
    tab = await some_tab(run)
    await tab.watch_console()
    sizes: dict[Finding, list[str]] = defaultdict(list)
    try:
        for device in _DEVICES:
            await tab.emulate(browser.screen._replace(size=SIZES[device], device=device))
            mark = await _load(run, tab, url)
            await _watch_scripts_start(run, tab, mark)
            faults = await _faults_once_loaded(run, tab)
            for finding in dict.fromkeys(
                [*_state_findings(run, tab, url, faults), *await _findings(tab, mark, faults)]
            ):
                sizes[finding].append(device)
            browser.logs.forget_news()
    finally:
        if not tab.closed:
            await tab.emulate(browser.screen)
    run.unfinished = None
    _report(run, sizes)
    run.value["url"] = redact_url(tab.url)
    run.title = faults["title"]
    if _place(tab.url) != _place(url):
        run.said.append(f"It was redirected, so the page judged is {shorten(redact_url(tab.url), 200)}\n")
    elif faults["asksPassword"]:
        run.said.append("The page judged asks for a password.")
    document = tab.traffic.document
    if any(kind == _NOT_CHECKED for kind, _, _ in sizes) or (document and document.status == 401):
        _advise_on_login(run, url, is_wall=True)
    elif (document and document.status == 403) or (faults["asksPassword"] and not _SIGN_IN.search(url)):
        _advise_on_login(run, url, is_wall=False)


def _advise_on_login(run: Run, url: str, *, is_wall: bool) -> None:
    """A page that only asks for a password, or refuses, may be meant to."""
    profile, origin = run.browser.profile, _origin(url)
    if profile.name != "isolated" or not run.context.caller.may_use.logins or not origin:
        return
    if (login := profile.login()) and origin in login.origins:
        lead = "The site no longer accepts" if is_wall else "The site may have ended"
        run.said.append(f"{lead} the login `{login.name}`. {how_to_renew(login)}\n")
    elif saved := _saved_login(run, origin):
        run.said.append(f"This project has a login for that site: give `{saved.name}` as `login`.")
    elif is_wall:
        run.said.append(f"The user can save a sign-in for `login` by running: webken login {origin}\n")


def _saved_login(run: Run, origin: str) -> Login | None:
    # Only advice is lost; a call that names a login reports a damaged file.
    with suppress(Error):
        return next((each for each in Logins(run.context.cwd).here() if origin in each.origins), None)
    return None


def _place(url: str) -> str:
    return url.partition("#")[0].partition("?")[0].rstrip("/")


async def _watch_scripts_start(run: Run, tab: Tab, mark: int) -> None:
    """Imported code runs some time after its last request, with no sign that it is about to."""
    if any(entry.exchange and entry.exchange.is_script for entry in run.browser.logs.since(mark, ("success",))):
        await asyncio.sleep(min(_START_SECONDS, run.remaining / 8))
        if not run.unfinished:
            await run.settle(tab)


async def _faults_once_loaded(run: Run, tab: Tab) -> Json:
    faults: Json = await tab.main.call("faults")
    if faults["isBlank"] and has_crashed(tab):
        return faults
    end = monotonic() + min(_LATE_SECONDS, run.remaining / 4)
    while (faults["isBlank"] or faults["isUnfinished"]) and not faults["overlays"] and monotonic() < end:
        await asyncio.sleep(0.1)
        await run.settle(tab)
        faults = await tab.main.call("faults")
    return faults


def _state_findings(run: Run, tab: Tab, asked: str, faults: Json) -> list[Finding]:
    """What makes the page that was judged other than the one that was wanted."""
    found = [Finding("build error", text) for text in faults["overlays"]]
    has_moved = _place(tab.url) != _place(asked) or tab.url.partition("#")[2] != asked.partition("#")[2]
    if has_moved and not _SIGN_IN.search(asked) and (faults["asksPassword"] or _SIGN_IN.search(tab.url)):
        found.append(Finding(_NOT_CHECKED, f"it redirects to a sign-in page, {_place(tab.url)}"))
    is_awaiting = run.unfinished is Unfinished.REQUEST and bool(tab.traffic.pending(run.started))
    if faults["isUnfinished"] or is_awaiting:
        awaited = ", ".join(_tidy(each.url, _origin(tab.url)) for each in tab.traffic.pending(run.started)[:3])
        found.append(Finding("still loading", f"awaiting {awaited}" if awaited else "the page shows that it is busy"))
    elif faults["isBlank"]:
        found.append(Finding("blank page", "it shows no text, picture or control"))
    return found + [Finding("error shown", text) for text in faults["alerts"]]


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


async def _findings(tab: Tab, mark: int, faults: Json) -> list[Finding]:
    origin = _origin(tab.url)
    entries = [entry for entry in tab.browser.logs.since(mark, ("console", "network")) if entry.is_news]
    entries = [entry for entry in entries if entry.document in (None, tab.tree.document)]
    blocked = {entry.url for entry in entries if entry.label == "blocked"}
    images = [url for url in faults["images"] if url not in blocked]
    # A broken image is one finding, though it is a failed request too.
    entries = [entry for entry in entries if not (entry.label == "failed" and entry.url in images)]
    found = [
        Finding(_KINDS[entry.label], entry.text + await _reason(tab, entry), await source_of(tab, entry))
        for entry in entries
    ]
    found += [Finding("broken image", url) for url in images]
    found += [Finding("sideways overflow", text) for text in faults["overflow"]]
    found += [Finding("unnamed control", text) for text in faults["unnamed"]]
    return [Finding(kind, _tidy(text, origin), _tidy(source, origin)) for kind, text, source in found]


async def _reason(tab: Tab, entry: Entry) -> str:
    """A dev server says in its reply why it could not build a file or a page."""
    exchange = entry.exchange
    if not exchange or entry.label != "failed":
        return ""
    body = await response_body(tab.browser.profile, exchange)
    if "html" in exchange.media_type:
        return _title_of(body) if body and exchange.status >= 500 else ""
    if not body and exchange.is_script:
        # The browser does not read the body of a script that failed.
        body = await tab.main.call("ownFileText", entry.url)
    return f": {' '.join(shown_body(body).split())}" if body and body.strip() else ""


def _title_of(html: str) -> str:
    """A server in debug mode names the exception there."""
    title = _TITLE.search(shown_body(html))
    return f', a page titled "{" ".join(unescape(title[1]).split())}"' if title and title[1].strip() else ""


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
        where = said_of(source)
        if len(names) == 1:
            where += f" ({names[0]} only)"
        by_kind[kind].append(shorten(text, _LONGEST_ERROR if source else _LONGEST_TEXT) + where)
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
