import pytest

from support.github import GitHub


@pytest.fixture
def github(tmp_path, monkeypatch):
    with GitHub(tmp_path / "github") as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        # Keeps the developer's own login out.
        monkeypatch.setenv("GH_CONFIG_DIR", str(tmp_path / "gh"))
        # A limit lasts as long as the process, and a stand-in may get the port of one that was at it.
        monkeypatch.setattr("webken.reading.sites.github.api._RESETS", {})
        yield server
