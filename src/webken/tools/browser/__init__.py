"""The declaration of `web_browser`."""

from typing import Annotated, Literal

from msgspec import Meta

from webken.browsing.steps import Step
from webken.facts.browser import BrowserData
from webken.tools.declaration import Args, LoginName, MaxChars, Stages, Timeout, Tool


class BrowserArgs(Args):
    steps: Annotated[list[Step], Meta(min_length=1, max_length=200)]
    profile: Annotated[
        Literal["isolated", "chrome"] | None, Meta(description="chrome: the user's signed-in browser.")
    ] = None
    max_chars: MaxChars | None = None
    login: LoginName | None = None
    timeout: Timeout | None = None


def _load() -> Stages:
    from webken.present.browser import present
    from webken.tools.browser.run import run

    return run, present


TOOL = Tool(
    name="web_browser",
    description=(
        "Drive a browser: use or test a web app. To only read a page, use web_fetch. Steps run in order until one "
        "fails, so batch them. navigate returns a snapshot with refs. Actions wait for their target and for the page "
        "to settle, then return what changed, new errors and failed requests. check tests a url at phone and "
        "desktop size."
    ),
    args=BrowserArgs,
    data=BrowserData,
    load=_load,
    read_only=False,
)
