"""What the user must approve before anything happens in their Chrome."""

import re

from webken.model.caller import Capability
from webken.model.errors import Error
from webken.net.gate import Gate
from webken.policy.urls import DEFAULT_PORTS, Url, try_url

MOST_LINES = 20
MOST_CHARS = 1500
_TWO_BLANK_LINES = re.compile(r"\n[ \t]*\n[ \t]*\n")
# Letters and marks that draw nothing, which `isprintable` lets through.
_BLANK_GLYPHS = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")


def web_url(page: str | None) -> Url | None:
    url = try_url(page or "")
    return url if url and url.scheme in DEFAULT_PORTS else None


async def approve_page(gate: Gate, page: str, capability: Capability) -> None:
    """The user sees the whole URL. The model learns only the origin of a page that it may not read."""
    if not (url := web_url(page)):
        message = "This tab does not show an http or https page, so there is no site to approve."
        raise Error("refused", message, "Navigate it to use it again.")
    try:
        await gate.permit(url, capability)
    except Error as error:
        raise Error(error.code, error.message.replace(url.shown, url.origin), error.remedy) from None


def check_script(script: str) -> None:
    """Code must fit a prompt whole, with nothing that a reader could miss."""
    fault = None
    if script.count("\n") >= MOST_LINES or len(script) > MOST_CHARS:
        fault = f"is over {MOST_LINES} lines or {MOST_CHARS:,} characters"
    elif _TWO_BLANK_LINES.search(script):
        fault = "has two blank lines in a row"
    elif not script.replace("\n", "").replace("\t", "").isprintable() or _BLANK_GLYPHS.search(script):
        fault = "holds an invisible or control character"
    if fault:
        raise Error("refused", f"The script was not shown to the user or run: it {fault}.", "Make it short and plain.")


async def approve_script(gate: Gate, page: str, script: str) -> None:
    lines, url = script.count("\n") + 1, web_url(page)
    run = f"Run all {lines} lines" if lines > 1 else "Run this 1 line"
    if not await gate.confirm(f"Run this script in your Chrome, on {url and url.origin}?", script, yes=run):
        raise Error("declined", "The user did not approve the script.", "Do it with other actions, or ask them.")
