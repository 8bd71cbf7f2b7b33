import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.pages import article, failure
from webken import Error, Session
from webken.policy.decisions import Grant
from webken.store.grants import SavedGrants

PRELUDE = """
import sys, time
from webken.policy.decisions import Grant
from webken.store.grants import SavedGrants
from webken.store.settings_file import add_to_list
saved, later = SavedGrants(), time.time() + 600
"""


def grant(origin, seconds=600):
    return Grant(origin, "read", True, time.time() + seconds)


def test_a_version_1_file_opens_whole(home):
    shutil.copy(Path(__file__).parent / "formats/grants-1.json", home / "grants.json")
    assert SavedGrants().read() == [
        Grant("https://example.com", "read", False, 4102444800.5),
        Grant("http://localhost:5173", "browse", True, 4102444800.5),
    ]


def test_expired_grants_are_pruned_and_the_file_is_private(home):
    saved = SavedGrants()
    saved.add([grant("https://old.test", -1)])
    saved.add([grant("https://new.test")])
    assert "old.test" not in saved.path.read_text()
    assert saved.path.stat().st_mode & 0o777 == 0o600


def test_eight_processes_lose_nothing(home):
    work = """
for n in range(10):
    origin = f"https://p{sys.argv[1]}-{n}.test"
    saved.add([Grant(origin, "read", False, later)])
    if n % 2:
        saved.revoke(lambda grant: grant.origin == origin)
add_to_list("allow", (f"p{sys.argv[1]}.test",))
"""
    processes = [subprocess.Popen([sys.executable, "-c", PRELUDE + work, str(n)]) for n in range(8)]
    assert [process.wait() for process in processes] == [0] * 8
    expected = {f"https://p{process}-{n}.test" for process in range(8) for n in range(0, 10, 2)}
    assert {each.origin for each in SavedGrants().read()} == expected
    assert all(f'"p{n}.test"' in (home / "settings.toml").read_text() for n in range(8))


def test_a_kill_in_mid_write_leaves_the_file_whole():
    SavedGrants().add([grant("https://kept.test")])
    work = """
import os
os.fsync = lambda _: os.kill(os.getpid(), 9)
saved.add([Grant("https://lost.test", "read", False, later)])
"""
    assert subprocess.run([sys.executable, "-c", PRELUDE + work]).returncode == -9
    SavedGrants().add([grant("https://next.test")])
    assert [each.origin for each in SavedGrants().read()] == ["https://kept.test", "https://next.test"]


@pytest.mark.parametrize("content", ['{"version": 1, "grants": [{"origin', '{"version": 2, "other": 1}', ""])
async def test_an_unreadable_file_grants_nothing_is_kept_and_is_named(home, site, content):
    path = home / "grants.json"
    path.write_text(content)
    async with Session() as web:
        assert str(path) in str(await failure(web.fetch(site.origin)))
    with pytest.raises(Error, match=r"grants\.json"):
        SavedGrants().add([grant("https://a.test")])
    assert path.read_text() == content


async def test_a_grant_starts_and_ends_at_once_in_a_running_session(site):
    url = site.serve("/", article())
    async with Session() as web:
        assert (await failure(web.fetch(url))).code == "not_permitted"
        SavedGrants().add([grant(site.origin)])
        assert "harbour pilot" in (await web.fetch(url)).text
        SavedGrants().revoke(lambda _: True)
        assert (await failure(web.fetch(url))).code == "not_permitted"
