import json
import os
import pty
import signal
import subprocess
import sys
import tomllib

import pytest

from support.pages import article, cli, manual
from support.site import redirect
from support.waiting import until
from webken.faces.setup.variables import all_variables


def at_a_terminal(typed, *arguments):
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    done = subprocess.run(
        [sys.executable, "-m", "webken", *arguments], stdin=theirs, stderr=theirs, stdout=subprocess.PIPE
    )
    shown = os.read(ours, 100_000).decode()
    os.close(ours)
    os.close(theirs)
    return done.stdout.decode(), shown


def test_fetch_prints_the_whole_bare_document(site):
    url = site.serve("/", manual(200))
    done = cli("fetch", url)
    assert done.stdout.startswith("# Port manual\n")
    assert "Berth199" in done.stdout
    assert done.stderr.startswith(f"Read {url}")
    assert "\x1b" not in done.stderr
    assert json.loads(cli("fetch", url, "--json").stdout)["pages"][0]["markdown"] == done.stdout.rstrip("\n")


@pytest.mark.parametrize(("arguments", "code"), [(["missing.pdf"], 1), ([], 2), (["x.test", "--max-chars", "1"], 2)])
def test_exit_codes(arguments, code):
    done = cli("fetch", *arguments)
    assert (done.returncode, done.stdout) == (code, "")
    assert "Traceback" not in done.stderr


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "webken", "--help"], capture_output=True, text=True
    )
    assert "Examples:" in done.stdout
    assert not {"numpy", "httpx2", "mcp", "msgspec", "asyncio"} & set(done.stderr.split())


def test_a_fetch_leaves_the_extractor_to_its_worker(site):
    urls = [site.serve(f"/{number}", article(text=f"Berth{number} is free.")) for number in range(3)]
    command = [sys.executable, "-X", "importtime", "-m", "webken", "fetch", *urls]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(f"Berth{number} is free." in done.stdout for number in range(3))
    assert not {"numpy", "turbohtml"} & set(done.stderr.split())


def test_completion():
    words = {"_WEBKEN_COMPLETE": "bash_complete", "COMP_WORDS": "webken config set fire", "COMP_CWORD": "3"}
    assert "plain,firecrawl_api_key" in cli(env=os.environ | words).stdout


def test_a_closed_pipe_and_ctrl_c_are_quiet(site):
    site["/"], site["/slow"] = manual(2000), lambda _: site.closing.wait()
    command = [sys.executable, "-m", "webken", "fetch"]
    with subprocess.Popen([*command, site.origin], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as piped:
        piped.stdout.close()
        assert b"Error" not in piped.stderr.read()
    with subprocess.Popen([*command, f"{site.origin}/slow"], stderr=subprocess.PIPE) as waiting:
        until(lambda: "/slow" in site.paths)
        waiting.send_signal(signal.SIGINT)
        assert (waiting.stderr.read(), waiting.wait()) == (b"", 130)


def test_allow_confirms_on_a_terminal_and_permissions_explains_and_revokes():
    assert cli("allow", "localhost:3000", input="y\n").returncode == 1
    assert "a private address" in at_a_terminal("y\n", "allow", "localhost:3000", "--for", "day")[1]
    assert "http://localhost:3000  browse  until" in cli("permissions").stdout
    assert cli("permissions", "explain", "localhost:3000/a").stdout.startswith("allow: there is a saved grant")
    cli("permissions", "revoke", "localhost:3000")
    assert cli("permissions", "explain", "localhost:3000/a").stdout.startswith("ask: ")


def test_a_redirect_is_asked_about_at_the_terminal(site, other_site):
    printed, shown = at_a_terminal("1\n", "fetch", site.serve("/", redirect(other_site.serve("/", article()))))
    assert f"{other_site.origin}/" in shown
    assert "harbour pilot" in printed


CLIENT_FILES = {
    "claude-code": (".claude.json", '{"mcpServers": {"other": {"command": "x"}}, "theme": "dark"}'),
    "codex": (".codex/config.toml", '# mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"\n'),
    "cursor": (".cursor/mcp.json", ""),
    "vscode": (".config/Code/User/mcp.json", '{\r\n  // mine\r\n  "servers": {\r\n    "other": {},\r\n  },\r\n}'),
    "gemini": (".gemini/settings.json", '{"theme": "dark"}'),
    "opencode": (".config/opencode/opencode.jsonc", '{ /* mine */ "mcp": {} }'),
}


@pytest.mark.parametrize("client", CLIENT_FILES)
def test_install_shows_the_change_and_keeps_the_rest(client, tmp_path):
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "WEBKEN_HOME")} | {"HOME": str(tmp_path)}
    name, before = CLIENT_FILES[client]
    path = tmp_path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(before.encode())
    assert "webken" in cli("install", client, env=environment).stdout
    assert path.read_bytes() == before.encode()

    done = cli("install", client, "--yes", env=environment)
    after = iter(path.read_bytes().decode())
    assert all(character in after for character in "".join(before.split()))
    assert "has webken already" in cli("install", client, env=environment).stderr
    assert ("--allow-loopback" in done.stderr) == (client in ("gemini", "opencode"))
    assert cli("permissions").stdout == ""


def test_install_can_grant_loopback(tmp_path):
    cli("install", "gemini", "--yes", "--allow-loopback", env=os.environ | {"HOME": str(tmp_path)})
    assert cli("permissions", "explain", "localhost:5173", "--to", "browse").stdout.startswith("allow")


def test_doctor_passes_and_then_gives_each_fix(services, home, monkeypatch):
    services.use("exa")
    done = cli("doctor")
    assert (done.returncode, services.called) == (0, [])
    assert "ok    Browser: " in done.stdout

    (home / "grants.json").write_text("{")
    faults = {"WEBKEN_BROWSR": "x", "WEBKEN_BROWSER": "/nowhere", "WEBKEN_OCR_LANGUAGE": "xyz", "EXA_API_KEY": "wrong"}
    done = cli("doctor", "--online", env=os.environ | faults)
    assert done.returncode == 1
    for fix in ("Did you mean WEBKEN_BROWSER?", "grants.json cannot be read", "/nowhere", "lacks xyz", "exa_api_key"):
        assert fix in done.stdout
    assert "ok    Context7" in done.stdout


@pytest.mark.parametrize(
    "before",
    [
        '[mcp_servers.a]\ncommand = "x"\n[projects."/p"]\ntrusted = true\n[mcp_servers.b]\ncommand = "y"\n',
        'mcp_servers.a.command = "x"\nmodel = "o"\n',
        'mcp_servers = {a = {command = "x"}}\nmodel = "o"\n',
        '[mcp_servers.webken]\nurl = "http://localhost:3000/mcp"\n',
    ],
)
def test_install_changes_nothing_else_in_any_shape_of_toml(before, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    (tmp_path / "config.toml").write_text(before)
    assert cli("install", "codex", "--yes").returncode == 0
    expected = tomllib.loads(before)
    expected["mcp_servers"]["webken"] = {"command": sys.executable, "args": ["-P", "-m", "webken", "mcp"]}
    expected["mcp_servers"]["webken"] |= {"env_vars": all_variables(), "tool_timeout_sec": 600}
    assert tomllib.loads((tmp_path / "config.toml").read_text()) == expected


def test_a_path_is_granted_as_a_path_and_a_projects_entry_is_revoked():
    at_a_terminal("y\n", "allow", "a.test/docs", "--for", "always")
    verdicts = [cli("permissions", "explain", f"a.test/{path}", "--mode", "strict").stdout for path in ("docs/x", "x")]
    assert [verdict.partition(":")[0] for verdict in verdicts] == ["allow", "ask"]
    cli("config", "set", "--project", "allow", "b.test")
    assert "wins there" in cli("config", "set", "allow", "b.test").stderr
    assert "Revoked 2." in cli("permissions", "revoke", "b.test").stderr
    assert cli("permissions", "explain", "b.test", "--mode", "strict").stdout.startswith("ask")
    assert cli("permissions", "explain", "./report.pdf").stdout.startswith("allow: it is a document")


def test_a_value_that_would_do_nothing_is_named():
    assert "Did you mean web_browser?" in cli("config", "set", "disabled_tools", "browser").stderr
    assert "not a URL" in cli("config", "set", "server_url", "tools.test").stderr
