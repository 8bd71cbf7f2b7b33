import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.pages import cli
from webken import Error
from webken.model.logins import Cookie, Login, Secret
from webken.policy.credentials import cookies_for
from webken.policy.urls import parse_url
from webken.store.logins import Logins, NamedSecrets

FORMATS = Path(__file__).parent / "formats"
PROJECT = Path("/srv/harbour")


def test_files_of_format_1_open_whole_and_survive_a_change(home):
    for name in ("logins", "secrets"):
        shutil.copy(FORMATS / f"{name}-1.json", home / f"{name}.json")
    logins, secrets = Logins(PROJECT), NamedSecrets(PROJECT)
    logins.remove(lambda _: False)
    secrets.save(Secret(name="other", project=str(PROJECT), origins=["https://port.test"], value="x"))
    cookie = Cookie(
        name="session", value="made-up-0123456789", domain=".port.test", http_only=True, secure=True, same_site="Lax"
    )
    origin = "https://wiki.port.test"
    saved = {"origins": [origin], "cookies": [cookie], "storage": {origin: {"theme": "dark"}}}
    assert logins.get("wiki") == Login(name="wiki", project=str(PROJECT), expires=4102444800, **saved)
    assert (secrets.get("admin").origins, secrets.get("admin").value) == (["http://localhost:8000"], "made-up pässword")
    assert {stat.S_IMODE(store.path.stat().st_mode) for store in (logins, secrets)} == {0o600}


@pytest.mark.parametrize("content", ['{"version": 1, "entries": [{"na', '{"version": 2, "entries": {}}'])
def test_an_unreadable_file_is_named_and_never_overwritten(home, content):
    (home / "secrets.json").write_text(content)
    done = cli("secret", "set", "admin", "--origin", "localhost:8000", input="s3cret-value")
    assert done.returncode == 1
    assert "secrets.json" in done.stderr
    assert (home / "secrets.json").read_text() == content


def test_writers_at_the_same_time_lose_nothing(tmp_path):
    def save(number):
        store = NamedSecrets(tmp_path)
        store.save(Secret(name=f"s{number}", project=store.project, origins=["https://port.test"], value="x"))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(save, range(16)))
    assert len(NamedSecrets(tmp_path).here()) == 16


def test_a_secret_belongs_to_its_git_work_tree(tmp_path):
    for folder in ("app/.git", "app/src", "other"):
        (tmp_path / folder).mkdir(parents=True)
    done = cli(
        "secret", "set", "admin", "--origin", "localhost:8000", input="\ufeff s3cret \r\n", cwd=tmp_path / "app/src"
    )
    assert done.returncode == 0
    assert NamedSecrets(tmp_path / "app").get("admin").value == " s3cret "
    for elsewhere in (tmp_path, tmp_path / "other"):
        with pytest.raises(Error, match="has no secret `admin`"):
            NamedSecrets(elsewhere).get("admin")


COOKIES = [
    Cookie(name="host", value="1", domain="wiki.port.test"),
    Cookie(name="domain", value="1", domain=".port.test"),
    Cookie(name="secure", value="1", domain="wiki.port.test", secure=True),
    Cookie(name="admin", value="1", domain="wiki.port.test", path="/admin"),
    Cookie(name="old", value="1", domain="wiki.port.test", expires=50),
]
ORIGINS = ["https://wiki.port.test", "http://wiki.port.test", "https://api.port.test"]
SENT = {
    "https://wiki.port.test/": ["host", "domain", "secure"],
    "https://wiki.port.test/admin/users": ["admin", "host", "domain", "secure"],
    "https://wiki.port.test/administrator": ["host", "domain", "secure"],
    "http://wiki.port.test/": ["host", "domain"],
    "https://api.port.test/": ["domain"],
    "https://blog.port.test/": [],
    "https://wiki.port.test:8443/": [],
}


@pytest.mark.parametrize("url, names", SENT.items())
def test_which_cookies_a_url_gets(url, names):
    login = Login(name="wiki", project="/", origins=ORIGINS, expires=200, cookies=COOKIES, storage={})
    assert [cookie.name for cookie in cookies_for(login, parse_url(url), now=100)] == names
