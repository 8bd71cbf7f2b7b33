import json
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from support.chrome import kill
from support.pages import SENTENCE, article, cli, failure
from support.site import Response, Site
from support.steps import go, step
from support.waiting import eventually, until
from webken import Session
from webken.browsing.browsers import Browsers
from webken.browsing.isolated import discovery
from webken.browsing.isolated.chromium import Chromium
from webken.browsing.isolated.profile import IsolatedProfile
from webken.browsing.logs import Entry


def browser_processes(owner=None):
    found = []
    for process in psutil.Process(owner).children(recursive=True):
        try:
            if any("webken-browser-" in word for word in process.cmdline()):
                found.append(process)
        except psutil.Error:
            continue
    return found


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_without_a_browser_the_error_gives_the_command(web, site, monkeypatch, tmp_path):
    monkeypatch.setattr("webken.browsing.isolated.discovery._candidates", lambda: iter([str(tmp_path / "chrome")]))
    assert "install" in (await failure(web.browser([go(site.origin)]))).remedy


def test_a_full_browser_is_preferred_where_a_headless_shell_would_not_do(tmp_path, monkeypatch):
    for name in ("chrome-headless-shell", "chromium"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert discovery.find_browser() == str(tmp_path / "chrome-headless-shell")
    assert discovery.find_browser(full=True) == str(tmp_path / "chromium")


def test_the_newest_of_playwrights_downloads_is_found(monkeypatch, tmp_path):
    for build in ("999", "1200"):
        (folder := tmp_path / f"chromium-{build}" / "chrome-linux").mkdir(parents=True)
        (folder / "chrome").touch(0o755)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr(discovery, "_LINUX_PATHS", ())
    assert discovery.find_browser() == str(folder / "chrome")


async def test_after_a_crash_or_idleness_the_next_call_works_and_says_so(web, site, monkeypatch):
    url = site.serve("/", article())
    await web.browser([go(url)])
    for process in browser_processes():
        kill(process)
    await eventually(lambda: not web.resources.shared(Chromium).tenants)
    monkeypatch.setenv("WEBKEN_BROWSER_IDLE", "0.2")
    assert "The browser crashed, so its tabs, cookies and refs were lost." in (await web.browser([go(url)])).text
    await eventually(lambda: not browser_processes())
    assert "closed after 0.2 idle seconds" in (await web.browser([go(url)])).text


async def test_a_lost_browsers_failed_load_is_no_news_of_the_next_page(web, site):
    await web.browser([go(site.serve("/", article())), {"action": "close"}])
    browser = web.resources.shared(Browsers).of(web.resources.shared(IsolatedProfile))
    browser.logs.add(Entry("network", "failed", "GET /earlier net::ERR_ABORTED"))
    assert "/earlier" not in (await web.browser([go(site.origin)])).text


def test_the_browser_and_its_profile_end_with_a_killed_owner(site):
    code = f"""import asyncio, webken
async def main():
    await webken.Session(allow={site.origin!r}).browser([{go(site.serve("/", article()))}])
    print(flush=True)
    await asyncio.sleep(60)
asyncio.run(main())"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as owner:
        owner.stdout.readline()
        processes = browser_processes(owner.pid)
        profile = next(Path(word) for word in processes[0].cmdline() if "webken-browser-" in word)
        assert profile.is_dir()
        owner.kill()
    until(lambda: all(map(is_gone, processes)) and not profile.exists())


async def test_dialogs_cookies_and_downloads(web, site):
    site["/report"] = Response(
        "a,b", content_type="text/csv", headers={"Content-Disposition": "attachment; filename=r.csv"}
    )
    site["/"] = "<button onclick=\"this.after(prompt('Name?') ?? 'Dismissed')\">Ask</button><a href=/report>Report</a>"
    cookie = {"name": "sid", "value": "a1b2c3d4e5f6g7", "url": site.origin}
    await web.browser([step("set_cookies", cookies=[cookie]), go(site.origin)])
    assert site.requests[0].headers["Cookie"] == "sid=a1b2c3d4e5f6g7"
    shown = await web.browser([step("get_cookies"), step("evaluate", script="document.cookie")])
    assert "sid" in shown.text
    assert "a1b2c3" not in f"{shown.text}{shown.data}"

    assert "Dismissed" in (await web.browser([step("click", "text=Ask")])).text
    accept = step("set_dialog_behavior", dialog_action="accept", prompt_text="Ada")
    result = await web.browser([accept, step("click", "text=Ask"), step("get_dialog_logs")])
    assert "Ada" in result.text
    assert "Name? (accepted)" in result.text

    (file,) = (await web.browser([step("click", "text=Report")])).data.steps[0].files
    assert (Path(file).name, Path(file).read_text()) == ("r.csv", "a,b")

    async with Session(allow=[site.origin]) as other:
        assert "No cookies" in (await other.browser([go(site.origin), step("get_cookies")])).text


async def test_fetch_renders_an_empty_shell_and_reaches_no_private_address(online, internet, other_site, monkeypatch):
    monkeypatch.setenv("WEBKEN_ALLOW", other_site.origin)
    app, api = internet.host("app.test", scheme="http"), internet.host("api.test", scheme="http")
    api["/"] = Response(SENTENCE, headers={"Access-Control-Allow-Origin": "*"})
    app["/"] = f"""<title>App</title><div id=root></div><script>fetch("{other_site.origin}").catch(() => {{}})
        fetch("{api.origin}").then((reply) => reply.text()).then((text) => root.innerHTML = "<p>" + text)</script>"""
    assert (await failure(online.fetch(app.origin, via="direct"))).code == "needs_javascript"
    result = await online.fetch(app.origin)
    assert SENTENCE in result.text
    assert "rendered in a browser" in result.text
    assert other_site.connections == 0


def test_check_waits_for_the_server_and_maps_errors_to_source(site, other_site, bundle, closed_port):
    folder = bundle("react.jsx")
    for name in ("react.js", "react.js.map"):
        site[f"/{name}"] = Response((folder / name).read_bytes(), content_type="text/javascript")
    site["/"] = f"""<meta name=viewport content="width=device-width"><div id=app></div><script src=/react.js></script>
        <img src=/logo.png alt=Logo><div style="width:700px">Wide</div><button></button>
        <script src={other_site.origin}/ads.js></script><script>fetch("/api")</script>"""
    done = cli("check", f"{site.origin}/?broken")
    assert done.returncode == 1
    findings, blocks = done.stdout.split("Stopped by webken")
    for expected in (
        "no settings",
        "apps/react.jsx:24",
        "GET /api 404",
        "broken image: /logo.png",
        "(phone only)",
        "unnamed",
    ):
        assert expected in findings
    assert "ads.js" in blocks

    late = []
    threading.Timer(2, lambda: late.append(Site(port=closed_port, fallback=article()))).start()
    done = cli("check", f"localhost:{closed_port}")
    late[0].server_close()
    assert (done.returncode, done.stdout.partition(" at ")[0]) == (0, "No findings")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_browse_runs_a_file_of_steps_and_saves_a_screenshot(site, tmp_path, encoding):
    site["/"] = "<button onclick=\"this.textContent = 'Déjà'\">Go</button>"
    (tmp_path / "steps.json").write_text(json.dumps([step("click", "text=Go")]), encoding=encoding)
    done = cli("browse", site.origin, "--steps", tmp_path / "steps.json", "--screenshot", tmp_path / "end.png")
    assert "Déjà" in done.stdout
    assert (tmp_path / "end.png").read_bytes().startswith(b"\x89PNG")
