import socket
import subprocess
from pathlib import Path

import pytest

from support.chrome import UsersChrome
from support.site import Response
from webken import Session

TESTS = Path(__file__).parents[1]

LONG_WAITS = (
    "settling.SETTLE_SECONDS",
    "browser.SETTLE_SECONDS",
    "running_step.PARSE_SECONDS",
    "runner._BEYOND_TIMEOUT",
    "actions.navigation._SLOW_START_SECONDS",
)


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """A step stops waiting after some seconds. On a slow machine, that must not decide a test."""
    monkeypatch.setenv("WEBKEN_TIMEOUT", "90")
    for name in LONG_WAITS:
        monkeypatch.setattr(f"webken.browsing.{name}", 30)


@pytest.fixture
def stop_waiting(monkeypatch):
    """Call it before a step that starts what never ends."""

    def stop():
        for module in ("settling", "browser"):
            monkeypatch.setattr(f"webken.browsing.{module}.SETTLE_SECONDS", 0)

    return stop


@pytest.fixture(scope="module")
def running_chrome(tmp_path_factory):
    home = tmp_path_factory.mktemp("user")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WEBKEN_HOME", str(home))
        chrome = UsersChrome(home / "profile")
    with chrome:
        yield chrome


@pytest.fixture
def chrome(running_chrome, monkeypatch):
    monkeypatch.setenv("WEBKEN_HOME", str(running_chrome.folder.parent))
    return running_chrome


@pytest.fixture(params=["isolated", "chrome"])
async def run(request, site, tmp_path):
    """Runs steps in each profile, for a user who agrees to everything. `run.open` serves a page and goes there."""
    if request.param == "chrome":
        request.getfixturevalue("chrome")
    async with Session(cwd=tmp_path, ask=lambda question: "session" if "session" in question.choices else "yes") as web:

        async def steps(*steps, **arguments):
            return await web.browser(steps, profile=request.param, **arguments)

        async def open_page(html, *more, **arguments):
            url = site.serve("/", f"<!doctype html><title>Test</title>{html}")
            return await steps({"action": "navigate", "url": url}, *more, **arguments)

        steps.open, steps.profile, steps.web = open_page, request.param, web
        yield steps


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    """Builds one of the apps, and returns the folder that holds NAME.js and its source map."""
    folder = tmp_path_factory.mktemp("bundles")

    def build(name):
        options = ["--bundle", "--minify", "--sourcemap", "--jsx=automatic", f"--outdir={folder}", "--log-level=error"]
        subprocess.run([TESTS / "node_modules/.bin/esbuild", TESTS / "browser/apps" / name, *options], check=True)
        return folder

    return build


class Driver:
    """One page in the isolated profile, for tests of what does not differ between profiles."""

    def __init__(self, web, site):
        self.web, self.site = web, site

    async def __call__(self, *steps, **arguments):
        return await self.web.browser(steps, **arguments)

    async def open(self, html, *more, libraries=()):
        """`libraries` are scripts and style sheets in node_modules."""
        head = "<!doctype html><meta charset=utf-8><title>Test</title><body>"
        for path in libraries:
            is_style = path.endswith(".css")
            body = (TESTS / "node_modules" / path).read_bytes()
            self.site[f"/{path}"] = Response(body, content_type="text/css" if is_style else "text/javascript")
            head += f"<link rel=stylesheet href=/{path}>" if is_style else f"<script src=/{path}></script>"
        return await self({"action": "navigate", "url": self.site.serve("/", head + html)}, *more)

    async def value(self, script):
        return (await self({"action": "evaluate", "script": script})).data.steps[0].value

    async def changes(self, *steps):
        """The page's text in the last step's report. Every step must succeed."""
        result = await self(*steps)
        assert not result.failed, result.text
        return result.data.steps[-1].text


@pytest.fixture
def browse(web, site):
    return Driver(web, site)


@pytest.fixture
def closed_port():
    """A port that refuses connections. It stays bound, so that only a server which asks for it by number gets it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]
