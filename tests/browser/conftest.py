import subprocess
from pathlib import Path

import pytest

from support.chrome import UsersChrome
from webken import Session

TESTS = Path(__file__).parents[1]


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
