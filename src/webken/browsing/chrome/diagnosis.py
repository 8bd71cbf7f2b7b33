"""Testing each link between a session and the user's Chrome, in order."""

import asyncio
import json
from collections.abc import AsyncIterator
from pathlib import Path

from webken.browsing.chrome import installing
from webken.browsing.chrome.link import CONNECT_SECONDS, Link
from webken.model.errors import Error
from webken.workers.commands import run_command

_SET_UP = "Run: webken chrome"


async def check_links(folders: list[Path]) -> AsyncIterator[str]:
    """A line for each link that works. The first that does not is raised."""
    if not folders:
        remedy = (
            "Start Chrome, Brave or Chromium once, or give --user-data-dir. Snap and Flatpak builds cannot be used."
        )
        raise Error("no_chrome", "No browser's user data folder was found.", remedy)
    registered = [folder for folder in folders if _names_our_launcher(installing.manifest_in(folder))]
    if not registered:
        raise Error("no_chrome", "No browser has the native host's manifest.", _SET_UP)
    yield f"Native host registered in {', '.join(map(str, registered))}"

    if not installing.launcher().exists() or (await run_command([installing.launcher()])).code:
        raise Error("no_chrome", f"The native host, {installing.launcher()}, does not start.", _SET_UP)
    yield "Native host starts"

    link = Link(f"check {id(asyncio.current_task())}", lambda _: None, lambda: None)
    try:
        await link.connect(CONNECT_SECONDS)
        yield f"Extension connected, in {link.browser}"
    except Error as error:
        load = f"In chrome://extensions, turn on Developer mode, then Load unpacked (or reload): {installing.EXTENSION}"
        raise Error(error.code, error.message, f"{load}\nIf it is loaded, click its icon to reconnect.") from None
    finally:
        await link.aclose()


def _names_our_launcher(manifest: Path) -> bool:
    try:
        return bool(json.loads(manifest.read_bytes())["path"] == str(installing.launcher()))
    except (OSError, ValueError, LookupError, TypeError):
        return False
