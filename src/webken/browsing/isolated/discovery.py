"""Finding an installed browser."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from webken.model.errors import Error

# Headless shells come first: they start in half the time.
_COMMANDS = (
    "chrome-headless-shell chromium-headless-shell google-chrome-stable google-chrome chromium chromium-browser "
    "brave-browser brave microsoft-edge-stable microsoft-edge"
)
_LINUX_PATHS = ("/opt/google/chrome/chrome", "/opt/brave.com/brave/brave", "/opt/microsoft/msedge/msedge")
_MAC_APPS = ("Google Chrome", "Chromium", "Brave Browser", "Microsoft Edge")
_PLAYWRIGHT_BUILDS = (
    "chromium_headless_shell-*/*/chrome-headless-shell",
    "chromium_headless_shell-*/*/headless_shell",
    "chromium-*/*/chrome",
    "chromium-*/*/*.app/Contents/MacOS/*",
)


def find_browser(setting: str = "", *, full: bool = False) -> str:
    """The executable that the setting names, or else the first one found.

    With `full`, a headless shell comes last: it has no window, and takes no certificates of the user's.
    """
    if sys.platform == "win32":
        raise Error("no_browser", "The browser runs on Linux and macOS only.", "On Windows, use WSL.")
    if setting:
        if found := shutil.which(Path(setting).expanduser()):
            return str(found)
        message = f"The `browser` setting (WEBKEN_BROWSER) names {setting}, which is not an executable file."
        raise Error("no_browser", message, "Correct it, or unset it to use an installed browser.")
    candidates = sorted(_candidates(), key=is_headless_shell) if full else _candidates()
    if installed := next(filter(None, map(shutil.which, candidates)), None):
        return installed
    command = "brew install --cask google-chrome" if sys.platform == "darwin" else "sudo apt-get install chromium"
    raise Error(
        "no_browser",
        "No Chrome, Chromium, Brave or Edge is installed.",
        f"The user can run `{command}` or `npx playwright install chromium`, or: webken config set browser PATH",
    )


def is_headless_shell(executable: str) -> bool:
    return bool(re.search("headless[-_]shell", Path(executable).name))


def _candidates() -> Iterator[str]:
    yield from _COMMANDS.split()
    yield from _LINUX_PATHS
    home = Path.home()
    for folder in (Path("/Applications"), home / "Applications"):
        yield from (str(folder / f"{app}.app/Contents/MacOS/{app}") for app in _MAC_APPS)
    caches = (Path(os.environ.get("XDG_CACHE_HOME") or home / ".cache"), home / "Library/Caches")
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    for folder in [Path(chosen)] if chosen else [cache / "ms-playwright" for cache in caches]:
        for pattern in _PLAYWRIGHT_BUILDS:
            yield from sorted(map(str, folder.glob(pattern)), key=_numbers_in, reverse=True)


def _numbers_in(path: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", path)]
