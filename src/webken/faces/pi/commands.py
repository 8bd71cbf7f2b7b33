"""pi's slash commands. Each returns what to tell the user, and its docstring is its description."""

import shlex
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from webken.extract.decoding import decode
from webken.model.caller import Caller, Question
from webken.model.errors import Error
from webken.store import paths
from webken.store.cache import clear_cache
from webken.store.grants import SavedGrants, describe_grant
from webken.store.settings import Provider
from webken.store.settings_file import known_key, load_settings, override_notice, set_setting, settings_path

if TYPE_CHECKING:
    from webken.session import Session

_SWITCHES = {"search_enabled": "Web search", "firecrawl": "Firecrawl", "jina": "Jina Reader"}
_PROVIDERS = get_args(Provider)
_SETTINGS_USAGE = "/web-settings [project] KEY VALUE changes any setting."


async def _choose(caller: Caller, title: str, choices: dict[str, str]) -> str | None:
    return await caller.ask(Question(title, choices)) if caller.ask else None


async def browser(session: "Session", caller: Caller, words: list[str]) -> str:
    """Show the state of the browser, and of your Chrome. `/browser setup` connects Chrome."""
    from webken.browsing.browsers import Browsers

    status = session.resources.shared(Browsers).status()
    lines = ["Headless browser: closed"]
    if status.open:
        unread = f"{status.console} console, {status.network} network and {status.dialogs} dialog entries unread"
        lines = [f"Headless browser: {status.url} ({status.title})", f"{status.tabs} tabs; {unread}"]
    permissions = session.resources.permissions
    granted = [len({origin for origin, _ in grants}) for grants in (permissions.session, permissions.saved.current())]
    lines.append(f"Origins granted: {granted[0]} for this session, {granted[1]} saved")
    return "\n".join([*lines, await _chrome_status(session, caller, sets_up=words == ["setup"])])


async def _chrome_status(session: "Session", caller: Caller, *, sets_up: bool) -> str:
    from webken.browsing.browsers import Browsers
    from webken.browsing.chrome import installing
    from webken.browsing.chrome.profile import ChromeProfile
    from webken.browsing.profile import CdpError

    context = session.context(caller)
    try:
        # As pi-browser's own command did.
        for folder in installing.browser_folders() if sets_up or context.settings.toolset == "pi-browser" else ():
            installing.install(folder)
        if not installing.launcher().exists():
            return "Chrome: not set up. Run /browser setup."
        chrome = context.shared(ChromeProfile)
        context.shared(Browsers).of(chrome)
        await chrome.connect(context)
        with suppress(CdpError):
            await chrome.list_tabs()
    except Error as error:
        return f"Chrome: {error.message}\nIn chrome://extensions, Load unpacked (or reload): {installing.EXTENSION}"
    return f"Chrome: connected to {chrome.link and chrome.link.browser}. Your group: {chrome.group}"


async def browser_close(session: "Session", caller: Caller, words: list[str]) -> str:
    """Close the headless browser."""
    return (await session.call("web_browser", {"steps": [{"action": "close"}]}, caller=caller)).text


async def browser_screenshot(session: "Session", caller: Caller, words: list[str]) -> str:
    """Save a full-page screenshot of the headless browser."""
    step = {"action": "screenshot", "full_page": True, "to_file": True}
    return (await session.call("web_browser", {"steps": [step]}, caller=caller)).text


async def permissions(session: "Session", caller: Caller, words: list[str]) -> str:
    """List and revoke grants."""
    saved, in_session = SavedGrants(), session.resources.permissions.session
    grants = [*saved.read(), *in_session.values()]
    if not grants:
        return f"No grants. Those that never end are in {settings_path()}."
    labels = {str(number): describe_grant(grant) for number, grant in enumerate(grants)}
    answer = await _choose(caller, "Revoke a grant?", {**labels, "all": "Revoke all", "": "Keep them all"})
    if not answer:
        return "\n".join(labels.values())
    revoked = {(each.origin, each.capability) for each in (grants if answer == "all" else [grants[int(answer)]])}
    saved.revoke(lambda grant: (grant.origin, grant.capability) in revoked)
    for key in revoked:
        in_session.pop(key, None)
    return f"Revoked {len(revoked)}."


async def settings(session: "Session", caller: Caller, words: list[str]) -> str:
    """Switch search, its provider or a hosted reader, for this project or everywhere."""
    cwd = session.resources.cwd
    if words:
        for_project = words[0] == "project"
        words = words[for_project:]
        return _change(words[0], " ".join(words[1:]), cwd, for_project) if len(words) > 1 else _SETTINGS_USAGE
    current = load_settings(cwd)
    labels = {key: f"{label}: {'on' if getattr(current, key) else 'off'}" for key, label in _SWITCHES.items()}
    labels["search"] = f"Search providers: {', '.join(current.search) or 'automatic'}"
    key = await _choose(caller, "Change which setting?", labels)
    choices = {"": "Automatic"} | {name: name for name in _PROVIDERS} if key == "search" else {"on": "On", "off": "Off"}
    value = await _choose(caller, labels[key], choices) if key else None
    scopes = {"project": f"In {cwd}", "global": "Everywhere"}
    scope = await _choose(caller, "Where?", scopes) if value is not None else None
    if not (key and scope) or value is None:
        return "\n".join([*labels.values(), _SETTINGS_USAGE])
    return _change(key, value, cwd, scope == "project")


def _change(key: str, value: str, cwd: Path, for_project: bool) -> str:
    set_setting(key := known_key(key), value, cwd if for_project else None)
    saved = f"Saved `{key}` in {settings_path()}. {override_notice(key, cwd, for_project=for_project)}".strip()
    changes_tools = key in ("search_enabled", "toolset", "disabled_tools")
    return f"{saved} Run /reload to change the tools." if changes_tools else saved


async def cache_clear(session: "Session", caller: Caller, words: list[str]) -> str:
    """Clear webken's cache of pages, documents and docs."""
    clear_cache(paths.cache_folder())
    session.context(caller).cache(private=True).clear()
    return "The cache is cleared."


async def command_line(session: "Session", caller: Caller, words: list[str]) -> str:
    """Run webken's command line, as in `/webken doctor` or `/webken migrate --yes`."""
    from webken.faces.offering import PROGRAM
    from webken.workers.commands import run_command

    done = await run_command([*PROGRAM, *(shlex.split(" ".join(words)) or ["--help"])], cwd=session.resources.cwd)
    said = "\n".join(decode(output).strip() for output in (done.stdout, done.stderr)).strip()
    if words and not done.code:
        return said
    return f"{said}\nIn a terminal, where it can ask you, the command is: {shlex.join([*PROGRAM, *words])}"


COMMANDS: dict[str, Callable[["Session", Caller, list[str]], Awaitable[str]]] = {
    "webken": command_line,
    "browser": browser,
    "browser-close": browser_close,
    "browser-screenshot": browser_screenshot,
    "web-permissions": permissions,
    "web-settings": settings,
    "web-cache-clear": cache_clear,
    "clear-fetch-markdown-cache": cache_clear,
    "clear-pdf-extract-cache": cache_clear,
}
