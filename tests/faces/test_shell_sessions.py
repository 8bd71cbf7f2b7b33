"""`webken do` and `webken login`, as a shell runs them."""

import json
import os
import pty
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

import webken
from support.pages import cli
from support.signing_in import PASSWORD, SESSION, add_login_form, files_holding
from support.waiting import until
from webken.faces.cli import do
from webken.faces.shell.client import socket_folder

PAGE = "<title>Counter</title><label>Name <input></label><button onclick='this.textContent++'>0</button>"
COMMAND = [sys.executable, "-m", "webken"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    for process in sessions():
        process.kill()


def sessions():
    """The background processes of this test's user."""
    found = []
    for process in psutil.process_iter(["cmdline", "environ"]):
        is_ours = (process.info["environ"] or {}).get("WEBKEN_HOME") == os.environ["WEBKEN_HOME"]
        if is_ours and "webken.faces.shell.server" in (process.info["cmdline"] or ()):
            found.append(process)
    return found


def run(*words, **options):
    done = cli(*words, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def have_ended(processes):
    return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)


def test_refs_last_between_commands_and_sessions_are_apart(site, project):
    url = site.serve("/", PAGE)
    assert '[e2 button "0"]' in run("do", "navigate", url)
    assert '= "--session x"' in run("do", "type", "e1", "--", "--session x")
    assert 'button "1"' in run("do", "click", "e2")
    assert json.loads(run("do", "snapshot", "--json"))["status"]["url"] == url
    more = run("do", "evaluate", "'word '.repeat(200) + 'last'", "--max-chars", "500").rpartition("More: webken ")[2]
    assert "last" in run(*more.split())
    assert "No page is open" in cli("do", "--session", "other", "click", "e2").stderr
    (project / "elsewhere").mkdir()
    assert "No page is open" in cli("do", "click", "e2", cwd=project / "elsewhere").stderr
    assert run("do") == f"default  {project}  {url}\n"
    assert [cli("do", *words).returncode for words in (["clik"], ["navigate"], ["click", "--help"])] == [2, 2, 0]

    assert stat.S_IMODE(Path(socket_folder()).stat().st_mode) == 0o700
    until(lambda: len(sessions()) == 1)
    family = [*sessions(), *sessions()[0].children(recursive=True)]
    run("do", "close")
    until(lambda: have_ended(family))


def test_a_folder_that_others_can_enter_is_not_used(monkeypatch):
    with TemporaryDirectory(dir="/tmp") as short:
        monkeypatch.setenv("WEBKEN_HOME", short)
        (folder := Path(socket_folder())).mkdir()
        folder.chmod(0o755)
        assert "not a folder that only you can enter" in cli("do", "list_tabs").stderr
        assert list(folder.iterdir()) == []


def test_the_client_imports_next_to_nothing(site):
    run("do", "navigate", site.serve("/", PAGE))

    def imports(code):
        done = subprocess.run([sys.executable, "-X", "importtime", "-c", code, "do", "snapshot"], capture_output=True)
        return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}

    added = imports("from webken.faces.cli import main; main()") - imports("pass")
    assert {name for name in added if not name.startswith("webken")} <= {"_blake2", "_socket"}
    assert "webken.faces.shell.client" in added


def test_twenty_commands_at_once_make_one_browser_and_a_killed_session_leaves_none(site):
    words = [*COMMAND, "do", "navigate", site.serve("/", PAGE)]
    commands = [subprocess.Popen(words, stdout=subprocess.DEVNULL) for _ in range(20)]
    assert [each.wait() for each in commands] == [0] * 20
    (session,) = sessions()
    assert len(session.children()) == 1
    family = session.children(recursive=True)
    session.send_signal(signal.SIGKILL)
    until(lambda: have_ended(family))
    assert "Counter" in run(*words[3:])


def test_each_command_brings_its_own_settings_and_terminal(site, other_site):
    variables = os.environ | {"WEBKEN_ALLOW": other_site.origin}
    other_site["/"] = "Other page"
    run("do", "navigate", site.serve("/", f"<a href={other_site.origin}>Out</a>"), env=variables)
    assert "deny list" in cli("do", "snapshot", env=os.environ | {"WEBKEN_DENY": site.origin}).stderr
    assert "blocked" in run("do", "click", "e1")
    assert "Other page" in run("do", "click", "e1", env=variables)
    assert "not allowed" in cli("do", "snapshot").stderr

    ours, theirs = pty.openpty()
    os.write(ours, b"1\n")
    asked = subprocess.run([*COMMAND, "do", "snapshot"], stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, text=True)
    assert "Other page" in asked.stdout
    assert b"Allow once" in os.read(ours, 4096)
    os.close(ours), os.close(theirs)


def test_it_ends_when_idle_and_after_an_upgrade(site, project):
    run("do", "set_dialog_behavior", "accept", env=os.environ | {"WEBKEN_BROWSER_IDLE": "0.1"})
    until(lambda: not sessions())

    installed = project / "installed"
    shutil.copytree(Path(webken.__file__).parent, installed / "webken")
    variables = os.environ | {"PYTHONPATH": f"{installed}{os.pathsep}{os.environ['PYTHONPATH']}"}
    run("do", "set_dialog_behavior", "accept", env=variables)
    old = sessions()
    (installed / "webken/__init__.py").touch()
    run("do", "list_tabs", env=variables)
    until(lambda: have_ended(old))


def test_sign_in_with_a_secret_save_the_login_and_use_it_anew(site, home, project):
    add_login_form(site)
    outputs = [
        run("secret", "set", "admin", "--origin", site.origin, input=f"{PASSWORD}\n"),
        run("do", "navigate", site.origin),
        run("do", "type", "label=Password", "--secret", "admin"),
        run("do", "click", "button"),
        run("login", site.origin, "--name", "app", "--session", "default"),
        run("do", "close"),
        run("permissions"),
    ]
    assert "login `app`" in outputs[-1]
    assert "Visit 2" in run("do", "navigate", site.origin, "--login", "app", "--session", "new")
    assert "Members" in run("browse", site.origin, "--session", "new")
    assert "harbour pilot" in run("fetch", site.origin, "--login", "app")
    assert not any("Tr0ub4" in each or SESSION in each for each in outputs)
    assert files_holding("Tr0ub4", home, project, socket_folder()) == ["secrets.json"]


def test_a_storage_state_file_gives_only_the_origins_that_were_named(site, home, project):
    add_login_form(site)
    cookie = {"name": "sid", "value": SESSION, "domain": "127.0.0.1", "path": "/", "expires": -1, "sameSite": "Lax"}
    state = {"cookies": [cookie, cookie | {"domain": ".mail.test", "value": "another-site"}], "origins": []}
    (project / "state.json").write_text(json.dumps(state), encoding="utf-16")
    assert "Left out: https://mail.test" in cli("login", site.origin, "--import", "state.json").stderr
    assert "harbour pilot" in run("fetch", site.origin, "--login", site.origin.removeprefix("http://"))
    assert files_holding("another-site", home) == []
    assert "Nothing was saved" in cli("login", "https://wiki.test", "--import", "state.json").stderr


@pytest.fixture
def screen(monkeypatch):
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True)
    with server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield
        server.terminate()


def test_a_person_signs_in_in_a_visible_browser(site, screen):
    def xdotool(*words):
        return subprocess.run(["xdotool", *words], capture_output=True, text=True).stdout.split()

    def window(title):
        return xdotool("search", "--onlyvisible", "--name", title)

    add_login_form(site)
    with subprocess.Popen([*COMMAND, "login", site.origin, "--name", "app"], stdin=subprocess.DEVNULL) as login:
        try:
            until(lambda: window("Log in"))
            xdotool("windowfocus", "--sync", window("Log in")[0])
            xdotool("type", f"{PASSWORD}\n")
            until(lambda: window("Members"))
            xdotool("key", "ctrl+w")
            assert login.wait(60) == 0
        finally:
            login.kill()
    assert "Visit 2" in run("fetch", site.origin, "--login", "app", "--via", "render", "--raw")


def test_install_offers_the_skill(monkeypatch, project):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(project))
    skill = project / "skills/webken/SKILL.md"
    assert "--skill" in cli("install", "claude-code", "--yes").stderr
    assert not skill.exists()
    run("install", "claude-code", "--yes", "--skill")
    assert skill.read_text().startswith("---\nname: webken\n")


def test_the_sessions_process_leaves_help_to_the_command_line(capsys):
    assert do.parse(["click", "--help"]) is None
    assert capsys.readouterr().out == ""


def test_one_word_may_name_several_options(site):
    run("do", "navigate", site.serve("/", "<select multiple><option>C<option>Go<option>Rust</select>"))
    run("do", "select_option", "select", "C,Rust")
    chosen = "[...document.querySelector('select').selectedOptions].map(each => each.text).join('+')"
    assert "C+Rust" in run("do", "evaluate", chosen)
