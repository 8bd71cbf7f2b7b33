"""Ways in which other tools fail their users, where no test of one area covers them already."""

import os
import subprocess
import sys
import time

from support.pages import article, cli, failure, manual
from support.server import stdio_client
from support.site import Response
from support.steps import go, step
from webken import Session


async def test_tools_can_be_switched_off(monkeypatch):
    monkeypatch.setenv("WEBKEN_DISABLED_TOOLS", "web_browser,web_docs")
    async with stdio_client() as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["web_fetch", "web_search", "web_recall"]
        assert (await client.call_tool("web_browser", {"steps": [step("close")]})).is_error


async def test_a_wait_does_not_return_the_page_and_a_failed_navigation_does_not_pass_for_the_new_one(
    web, site, other_site
):
    await web.browser([go(site.serve("/manual", manual()))])
    assert len((await web.browser([step("wait_for", networkidle=True)])).text) < 100
    await failure(web.browser([go(other_site.origin)]))
    assert f'source="{site.origin}/manual"' in (await web.browser([step("get_text", "h1")])).text


async def test_a_blocked_fetch_says_that_the_page_was_not_read_and_what_to_do(web, site):
    error = await failure(web.fetch(site.serve("/", Response("<title>Just a moment...</title><p>Wait", 429))))
    assert (error.code, "was not read" in error.message) == ("blocked", True)
    assert "llms.txt" in error.remedy
    assert 'profile "chrome"' in error.remedy


def test_a_blocked_fetch_opens_no_browsers_cookie_store(site, tmp_path):
    stores = (".config/google-chrome/Default/Cookies", ".mozilla/firefox/a.default/cookies.sqlite")
    for name in stores:
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    url = site.serve("/", Response("<title>Just a moment...</title><p>Wait", 403))
    code = f"""import sys, webken
WATCHED = ("open", "os.listdir", "os.scandir", "sqlite3.connect", "subprocess.Popen")
sys.addaudithook(lambda event, arguments: event in WATCHED and print(event, arguments[:2]))
webken.fetch({url!r}, allow=[{site.origin!r}])"""
    environment = os.environ | {"HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert "was not read" in done.stderr
    assert "sqlite3.connect" in done.stdout, "the hook must see what is opened"
    assert not any(word in done.stdout for word in ("google-chrome", ".mozilla", "subprocess.Popen"))


async def test_one_deadline_covers_all_the_retries(web, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_RETRIES", "50")
    site["/"] = lambda _: time.sleep(0.3) or Response("", 503)
    await failure(web.fetch(site.origin, timeout=1))
    assert len(site.requests) <= 3


def test_reading_a_page_needs_no_other_program(site):
    assert "harbour pilot" in cli("fetch", site.serve("/", article()), env=os.environ | {"PATH": ""}).stdout


def test_a_wildcard_rule_decides_and_is_named():
    cli("config", "set", "allow", "*.kit.test")
    explain = ("permissions", "explain", "--mode", "strict")
    assert cli(*explain, "https://docs.kit.test/a").stdout == "allow: the settings allow *.kit.test.\n"
    assert cli(*explain, "https://docskit.test/a").stdout.startswith("ask")


async def test_a_lasting_grant_covers_one_origin_and_one_capability(site, other_site):
    async with Session(ask=lambda _: "month") as asked:
        await asked.fetch(site.serve("/", article()))
    async with Session() as later:
        assert "harbour pilot" in (await later.fetch(site.origin)).text
        assert (await failure(later.fetch(other_site.origin))).code == "not_permitted"
        assert (await failure(later.browser([go(site.origin)]))).code == "not_permitted"
