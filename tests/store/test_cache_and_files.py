import os
import subprocess
import sys

from webken.store import output_files
from webken.store.cache import Cache, clear_cache
from webken.store.database import Database
from webken.store.output_files import OutputFiles


def test_the_oldest_entries_make_room(tmp_path):
    cache = Cache(tmp_path / "c.sqlite", 1_000_000)
    for n in range(100):
        cache.put(str(n), os.urandom(50_000))
    cache.close()
    assert (tmp_path / "c.sqlite").stat().st_size < 1_200_000
    assert cache.get("0") is None
    assert cache.get("99")


def test_damage_is_a_miss_and_then_heals(tmp_path):
    path = tmp_path / "c.sqlite"
    cache = Cache(path, 1_000_000)
    for damage in (
        lambda data: data.replace(b"right", b"wrong"),
        lambda data: b"junk" * 5000,
        lambda data: data[:5000],
    ):
        cache.put("key", b"right" * 2000)
        assert cache.get("key") == b"right" * 2000
        cache.close()
        path.write_bytes(damage(path.read_bytes()))
        assert cache.get("key") is None


def test_clearing_reaches_a_cache_that_is_open(tmp_path):
    cache = Cache(tmp_path / "c.sqlite", 1_000_000)
    cache.put("old", b"1")
    clear_cache(tmp_path)
    cache.put("new", b"2")
    assert (cache.get("old"), cache.get("new")) == (None, b"2")


def test_output_files_are_private_bounded_and_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(output_files, "MAX_FILES", 3)
    output = OutputFiles(tmp_path)
    written = [output.write(str(n), ".md") for n in range(5)]
    assert [path.exists() for path in written] == [False, False, True, True, True]
    assert (written[-1].stat().st_mode & 0o777, written[-1].parent.stat().st_mode & 0o777) == (0o600, 0o700)
    output.close()
    assert list((tmp_path / "sessions").iterdir()) == []


def test_a_sweep_takes_a_crashed_sessions_files_and_leaves_a_live_ones(tmp_path):
    code = "import os, sys, pathlib; from webken.store.output_files import OutputFiles"
    code += "; files = OutputFiles(pathlib.Path(sys.argv[1]))"
    crashed = subprocess.run(
        [sys.executable, "-c", code + "; files.write('x', '.md'); os.kill(os.getpid(), 9)", tmp_path]
    )
    live = OutputFiles(tmp_path)
    kept = live.write("y", ".md")
    assert (crashed.returncode, len(list(tmp_path.rglob("*.md")))) == (-9, 2)
    OutputFiles(tmp_path).sweep()
    assert list(tmp_path.rglob("*.md")) == [kept]


def test_kept_files_stay_a_day_however_many_follow(tmp_path, monkeypatch):
    monkeypatch.setattr(output_files, "MAX_FILES", 1)
    first = OutputFiles(tmp_path, keep=True)
    written = [first.write(text, ".md") for text in "ab"]
    written += [OutputFiles(tmp_path, keep=True).write("c", ".md") for _ in range(120)]
    os.utime(written[-1].parent, (0, 0))
    OutputFiles(tmp_path).sweep()
    assert [path for path in written if not path.exists()] == written[-1:]


def test_a_database_that_is_let_go_closes_its_files_at_once(tmp_path):
    database = Database(tmp_path / "index.sqlite", "CREATE TABLE IF NOT EXISTS rows (id)")
    database.read("SELECT * FROM rows")
    assert (tmp_path / "index.sqlite-wal").exists()
    del database
    assert not (tmp_path / "index.sqlite-wal").exists()
