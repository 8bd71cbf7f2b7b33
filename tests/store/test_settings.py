import shutil
from pathlib import Path

import pytest

from webken import Error
from webken.store.settings_file import load_settings, mistyped_variables, set_setting

VERSION_1 = 'version = 1\nmode = "strict"  # café\nallow = ["http://localhost:3000"]\nfirecrawl = true\n'


def test_a_version_1_file_opens_whole(home):
    shutil.copy(Path(__file__).parent / "formats/settings-1.toml", home / "settings.toml")
    settings = load_settings(Path("/srv/harbour"))
    assert (settings.mode, settings.allow) == ("strict", ("http://localhost:3000", "*.example.com"))
    assert (settings.firecrawl, settings.search, settings.cache_seconds) == (True, ("exa", "tavily"), 60)
    assert (settings.toolset, load_settings(home).toolset) == ("supi-web", "webken")


@pytest.mark.parametrize(
    "content",
    [
        VERSION_1.encode(),
        VERSION_1.encode("utf-8-sig"),
        VERSION_1.encode("utf-16"),
        VERSION_1.encode("cp1252"),
        VERSION_1.replace("\n", "\r\n").encode(),
        b'Mode = "STRICT"\nALLOW = "http://localhost:3000"\nfirecrawl = "on"',
    ],
    ids=["plain", "bom", "utf-16", "windows-1252", "crlf", "loose"],
)
def test_the_file_as_people_save_it(home, content):
    (home / "settings.toml").write_bytes(content)
    settings = load_settings(home)
    assert (settings.mode, settings.allow, settings.firecrawl) == ("strict", ("http://localhost:3000",), True)


def test_a_variable_wins_over_a_project_which_wins_over_the_file(home, tmp_path, monkeypatch):
    set_setting("timeout", 5)
    set_setting("timeout", 6, tmp_path)
    set_setting("retries", 3)
    assert (load_settings(home).timeout, load_settings(tmp_path / "inner").timeout) == (5, 6)
    monkeypatch.setenv("PI_WEB_FETCH_TIMEOUT", "7")
    assert load_settings(tmp_path).timeout == 7
    monkeypatch.setenv("WEBKEN_TIMEOUT", "8")
    assert (load_settings(tmp_path).timeout, load_settings(tmp_path).retries) == (8, 3)


def test_no_list_of_denials_lifts_another(home, tmp_path, monkeypatch):
    set_setting("deny", "a.test")
    set_setting("deny", "b.test", tmp_path)
    monkeypatch.setenv("WEBKEN_DENY", "c.test")
    assert load_settings(tmp_path).deny == ("a.test", "b.test", "c.test")


def test_a_change_keeps_comments_projects_and_links(home, tmp_path):
    real = tmp_path / "dotfiles.toml"
    real.write_text(VERSION_1 + '[projects."/p"]\njina = true\n', encoding="utf-8")
    (home / "settings.toml").symlink_to(real)
    set_setting("retries", "2")
    assert "# café" in real.read_text(encoding="utf-8")
    assert (load_settings(home).retries, load_settings(home).jina) == (2, False)
    assert real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("timeuot = 5", "Did you mean `timeout`"),
        ('mode = "open"', "Choose from public, ask, strict"),
        ('allow = ["*"]', "not an origin"),
        ("mode = strict", "line 1"),
        ("version = 2", "Upgrade webken"),
    ],
)
def test_a_bad_file_is_named_and_never_overwritten(home, content, expected):
    path = home / "settings.toml"
    path.write_text(content)
    for action in (lambda: load_settings(home), lambda: set_setting("jina", True)):
        with pytest.raises(Error, match=expected) as caught:
            action()
        assert str(path) in caught.value.message
    assert path.read_text() == content


def test_a_mistyped_variable_has_a_nearest_one(monkeypatch):
    monkeypatch.setenv("WEBKEN_ALOW", "x")
    assert mistyped_variables() == {"WEBKEN_ALOW": "WEBKEN_ALLOW"}
