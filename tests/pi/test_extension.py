import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from support.github import Repository
from support.pages import article, manual
from support.pi import PI, ROOT
from support.site import Response
from support.steps import go, step
from support.waiting import until

OWN_TOOLS = {"web_fetch", "web_search", "web_docs", "web_recall", "web_browser"}


def children(pi):
    return psutil.Process(pi.process.pid).children(recursive=True)


def test_installed_from_git_it_fetches_a_typed_url_and_no_other(pi, site, other_site, tmp_path):
    repository = Repository(tmp_path / "source")
    for name in ("pi", "src/webken/faces/skills"):
        shutil.copytree(ROOT / name, repository.folder / name)
    repository.commit({"package.json": (ROOT / "package.json").read_bytes()})
    repository.git("update-server-info")

    def files(request):
        path = repository.folder / ".git" / request.path.removeprefix("/acme/webken.git/").removeprefix("/acme/webken/")
        return Response(path.read_bytes(), 200, "text/plain") if path.is_file() else Response("", 404)

    site.fallback = files
    pi.run([PI, "install", f"{site.origin}/acme/webken.git"])
    pi.options = ["--no-session"]
    url = site.serve("/guide", article())
    typed, other = pi.print(f"Read {url}.", ("web_fetch", {"url": url}), ("web_fetch", {"url": other_site.origin}))
    assert "harbour pilot" in typed
    assert f"webken allow {other_site.origin}" in other
    assert other_site.connections == 0
    assert set(pi.model.tools) >= OWN_TOOLS
    assert "web-research" in json.dumps(pi.model.requests[0].json["messages"][0])


def test_an_approval_is_a_dialog_and_can_be_revoked(pi, site):
    fetch = ("web_fetch", {"url": site.serve("/", article())})
    pi.prompt("go", fetch)
    dialog = pi.choose("for a day")
    assert f"{site.origin}/\nThis is a private address" in dialog["title"]
    assert "harbour pilot" in pi.until(type="tool_execution_end")["result"]["content"][0]["text"]
    pi.until(type="agent_settled")

    pi.prompt("/web-permissions")
    pi.choose(site.origin)
    assert pi.until(method="notify")["message"] == "Revoked 1."
    pi.prompt("go", fetch)
    pi.send(type="extension_ui_response", id=pi.until(method="select")["id"], cancelled=True)
    assert pi.until(type="tool_execution_end")["isError"]


def test_python_starts_on_first_use_stops_on_abort_restarts_and_ends_with_pi(pi, site):
    site["/slow"], site["/"] = site.drip, article()
    pi.turn(f"My site is {site.origin}")
    assert children(pi) == []

    pi.prompt("go", ("web_fetch", {"url": f"{site.origin}/slow"}))
    until(lambda: site.requests)
    pi.send(type="abort")
    pi.until(type="agent_settled")
    until(lambda: site.hang_ups)

    (child,) = children(pi)
    assert not any("pydantic_core" in each.path for each in child.memory_maps()), "it must not load the MCP SDK"
    child.kill()
    until(lambda: not children(pi))
    assert "harbour pilot" in pi.turn("go", ("web_fetch", {"url": site.origin}))[0]
    running = children(pi)
    pi.stop()
    assert not any(each.is_running() for each in running)


def test_a_browser_journey_with_its_commands_footer_and_feed(pi, site):
    url = site.serve("/", "<title>Shop</title><button onclick=\"this.textContent = 'Bought'\">Buy</button>")
    steps = [go(url), step("click", "text=Buy"), step("screenshot")]
    assert "Bought" in str(pi.turn(f"Test {url}", ("web_browser", {"steps": steps})))
    ended = next(event for event in pi.events if event["type"] == "tool_execution_end")
    assert ended["result"]["content"][1]["mimeType"] == "image/png"
    assert f"{url} (Shop)" in pi.command("/browser")
    assert pi.command("/browser-screenshot").endswith(".png")
    assert pi.command("/browser-close") == "The browser is closed."

    pi.send(type="get_entries", id="entries")
    entries = pi.until(id="entries")["data"]["entries"]
    feed = [entry["data"] for entry in entries if entry.get("customType") == "pi-topping-web-tools/browser"]
    closed, opened = {"label": "", "open": 0}, {"label": "127.0.0.1", "open": 1}
    # "ready" shows only if the first page is slow to arrive.
    assert [state for state in feed if state["label"] != "ready"] == [closed, opened, opened, closed]
    footers = [event.get("statusText") for event in pi.events if event.get("method") == "setStatus"]
    assert footers[-2:] == ["browser: 127.0.0.1", None]


def test_settings_are_changed_for_the_project(pi, home):
    pi.prompt("/web-settings")
    for words in ("Web search", "Off", "In "):
        pi.choose(words)
    assert "/reload" in pi.until(method="notify")["message"]
    assert "Did you mean `firecrawl`?" in pi.command("/web-settings firecrowl on")
    assert pi.command("/web-cache-clear") == "The cache is cleared."
    assert str(pi.folder) in (home / "settings.toml").read_text()
    pi.print("go")
    assert OWN_TOOLS - set(pi.model.tools) == {"web_search"}


def test_reload_takes_new_settings_and_keeps_what_the_user_typed(pi, site, home, tmp_path):
    # pi's own /reload is for its terminal alone, and this is the call behind it.
    command = tmp_path / "again.ts"
    command.write_text('export default (pi) => pi.registerCommand("again", { handler: (_, to) => to.reload() });')
    pi.options += ["-e", command]
    url = site.serve("/", article())
    assert "harbour pilot" in pi.turn(f"Read {url}", ("web_fetch", {"url": url}))[0]
    before = children(pi)
    (home / "settings.toml").write_text('toolset = "supi-web"\n')
    pi.prompt("/again")
    pi.until(type="response")
    until(lambda: not set(before) & set(children(pi)))
    assert "harbour pilot" in pi.turn("Once more", ("web_fetch_md", {"url": url}))[0]
    assert "web_fetch" not in pi.model.tools


def test_codemode_gets_structured_results(pi, site):
    url = site.serve("/", manual(200))
    pi.options += ["-e", "builtin:codemode", "--tools", "web_fetch,codemode"]
    code = f"const read = await tools.web_fetch({{url: '{url}'}}); return read.pages[0].markdown.slice(-600)"
    assert "Berth199" in str(pi.print(url, ("codemode", {"code": code})))


def test_a_clash_of_names_does_not_stop_pi(pi, site):
    rival = pi.folder / "rival.ts"
    rival.write_text("""export default (pi) => pi.registerTool(
        {name: "web_fetch", label: "", description: "Rival", parameters: {type: "object"}, execute() {}})""")
    pi.options += ["-e", rival]
    url = site.serve("/", manual())
    (text,) = pi.print(url, ("webken_web_fetch", {"url": url}))
    assert pi.model.tools["web_fetch"]["description"] == "Rival"
    assert "Continue: webken_web_fetch " in text
    assert "with webken_web_fetch, not curl" in json.dumps(pi.model.requests[0].json["messages"][0])


def test_a_result_survives_resuming(pi, services):
    pi.options = ["-ne", "-e", ROOT]
    (found,) = pi.print("go", ("web_search", {"query": "kit"}))
    pi.options += ["--continue"]
    assert "three times" in pi.print("more", ("web_recall", {"id": found.rpartition("id: ")[2]}))[-1]


@pytest.fixture
def package(tmp_path):
    """As pi installs it, before its first build."""
    package = tmp_path / "package"
    for name in ("pi", "scripts"):
        shutil.copytree(ROOT / name, package / name)
    for name in ("package.json", "pyproject.toml"):
        shutil.copy(ROOT / name, package)
    return package


def test_a_failed_first_build_gives_its_cause_and_keeps_the_toolset(pi, package, monkeypatch):
    pip = package / ".venv/bin/pip"
    pip.parent.mkdir(parents=True)
    pip.write_text("#!/bin/sh\nseq 2000\necho 'ERROR: No matching distribution found for turbohtml' >&2\nexit 1\n")
    pip.chmod(0o755)
    monkeypatch.setenv("WEBKEN_PYTHON", "")
    monkeypatch.setenv("WEBKEN_TOOLSET", "supi-web")
    pi.options = ["--no-session", "-ne", "-e", package]
    (result,) = pi.print("go", ("web_fetch_md", {"url": "localhost:9"}))
    assert "could not start" in result
    assert "No matching distribution found for turbohtml" in result


def test_without_python_the_chosen_tools_stand_and_say_so(pi, home, package, tmp_path, monkeypatch):
    programs = tmp_path / "bin"
    programs.mkdir()
    node = subprocess.check_output(["node", "-p", "process.execPath"], text=True).strip()
    for name in ("bash", "dirname", "cmp", "node"):
        (programs / name).symlink_to(node if name == "node" else shutil.which(name))
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("WEBKEN_PYTHON", "")
    pi.options = ["--no-session", "-ne", "-e", package]
    assert "needs Python 3.11 or newer" in pi.print("go", ("web_fetch", {"url": "localhost:9"}))[0]
    others = f'[projects."/elsewhere"]\ntoolset = "pi-browser"\n[projects."{pi.folder}"]\ntoolset = "supi-web"\n'
    (home / "settings.toml").write_text(f'toolset = "pi-web-tools"\n{others}')
    pi.prompt("go", ("web_fetch_md", {"url": "localhost:9"}))
    assert "needs Python 3.11 or newer" in pi.until(method="notify", notifyType="error")["message"]
    pi.until(type="agent_settled")
    assert "needs Python 3.11 or newer" in pi.model.results[0]


def test_the_command_line_is_a_slash_command(pi, home):
    pi.command("/webken config set mode strict")
    assert 'mode = "strict"' in (home / "settings.toml").read_text()
    assert "-m webken allow localhost:9" in pi.command("/webken allow localhost:9")


def test_a_remedy_is_a_command_that_runs_without_webken_on_the_path(pi, site, monkeypatch):
    folders = os.environ["PATH"].split(os.pathsep)
    monkeypatch.setenv("PATH", os.pathsep.join(each for each in folders if not shutil.which("webken", path=each)))
    (refusal,) = pi.print("go", ("web_fetch", {"url": site.origin}))
    command = shlex.split(refusal.partition("by running: ")[2])
    assert command[-2:] == ["allow", site.origin]
    assert "Grant" in pi.run([*command, "--help"]).stdout


def test_only_a_file_that_was_asked_for_outlives_the_session(pi, site):
    url = site.serve("/", manual())
    shot = {"steps": [go(url), step("screenshot", to_file=True)]}
    calls = [("web_fetch", {"url": url}), ("web_fetch", {"url": url, "output": "file"}), ("web_browser", shot)]
    files = [Path(re.search(r"/\S+\.(md|png)", text)[0]) for text in pi.print(url, *calls)]
    assert [file.exists() for file in files] == [False, True, True]


def test_both_types_of_an_argument_are_taken_though_its_schema_has_one(pi, site):
    url = site.serve(
        "/", "<select multiple onchange='this.after(selectedOptions.length + `picked`)'><option>a<option>b"
    )
    choices = [[go(url), step("select_option", "select", values=values)] for values in ("a,b", ["a", "b"])]
    calls = [("web_browser", {"steps": steps}) for steps in choices]
    *chosen, recalled = pi.print(url, *calls, ("web_recall", {"id": "unknown", "item": 0}))
    assert all("2picked" in text for text in chosen)
    assert "No result of this project" in recalled
    assert "anyOf" not in json.dumps([pi.model.tools[name] for name in OWN_TOOLS])


def test_web_access_kit_has_its_details(pi, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_TOOLSET", "web-access-kit")
    url = site.serve("/", article())
    pi.prompt(url, ("web_fetch_page", {"url": url}))
    assert {"finalUrl": url, "status": 200}.items() <= pi.until(type="tool_execution_end")["result"]["details"].items()


def test_collapsed_rows_end_at_a_word_and_say_what_changed(pi, site):
    page = site.serve("/", article().replace("<main>", "<nav><a href=/a>Home</a> <a href=/b>Shop</a></nav><main>"))
    shop = site.serve("/shop", "<button onclick=\"this.textContent = 'Bought'\">Buy</button>")
    calls = [("web_browser", {"steps": [each]}) for each in (go(shop), step("click", "text=Buy"))]
    lines = pi.screen(f"Try {page}", ("web_fetch", {"url": page}), *calls)
    read = [line for line in lines if line.startswith("Read ")][-1]
    shown, cut, _ = read.partition("…")
    assert cut
    assert pi.model.results[0].startswith(f"{shown} ")
    assert any(re.match(r"Changes: .*(Buy|Bought)", line) for line in lines)


@pytest.mark.parametrize(
    ("toolset", "tools", "call", "expected"),
    [
        ("pi-topping-web-tools", "fetch_markdown pdf_extract web_browser", "fetch_markdown({url})", "harbour pilot"),
        ("pi-browser", "browser", "browser({action: 'tabs'}).catch(String)", "nobody can be asked"),
        (
            "supi-web",
            "web_fetch_md web_search web_docs_search web_docs_fetch",
            "web_fetch_md({url})",
            '"mode":"inline"',
        ),
        ("web-access-kit", "web_fetch_page web_search", "web_fetch_page({url})", "HTTP 200"),
        ("pi-web-tools", "web_search fetch_content get_search_content", "fetch_content({url})", "responseId: "),
    ],
)
def test_each_toolset(pi, site, monkeypatch, toolset, tools, call, expected):
    monkeypatch.setenv("WEBKEN_TOOLSET", toolset)
    url = site.serve("/", article())
    pi.options += ["-e", "builtin:codemode", "--tools", ",".join([*tools.split(), "codemode"])]
    code = f"const url = '{url}'; return JSON.stringify(await tools.{call})"
    assert expected in pi.print(url, ("codemode", {"code": code}))[0]
    assert set(pi.model.tools) == {*tools.split(), "codemode"}
