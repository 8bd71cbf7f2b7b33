import os
import runpy
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from hypothesis import settings

from support.network import Internet
from support.pi import Model, Pi
from support.services import Services
from support.site import Site
from webken import Session

OFFLINE = Path(__file__).parent / "support" / "offline"
runpy.run_path(str(OFFLINE / "sitecustomize.py"))
# Tests that move the home folder still find the ranking model, which scripts/test downloads.
os.environ["HF_HUB_CACHE"] = HF_HUB_CACHE

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test starts as a new user: no settings, grants, keys or proxy, and no way off loopback."""
    for name in list(os.environ):
        if name.upper().startswith(
            ("WEBKEN_", "PI_", "WEB_ACCESS_KIT_", "VIRTUAL_ENV", "CONDA_PREFIX")
        ) or name.upper().endswith(("_PROXY", "_API_KEY", "_TOKEN")):
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WEBKEN_HOME", str(folder))
    monkeypatch.setenv("PYTHONPATH", str(OFFLINE))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return folder


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    with Site() as server:
        yield server


@pytest.fixture
async def web(site):
    """A session that may read and browse `site`."""
    async with Session(allow=[site.origin]) as session:
        yield session


@pytest.fixture
def internet(tmp_path_factory, monkeypatch):
    made_up = Internet(tmp_path_factory.mktemp("internet"))
    monkeypatch.setenv("WEBKEN_CA_FILE", str(made_up.ca_file))
    yield made_up
    made_up.close()


@pytest.fixture
async def online(internet):
    """A session on default settings, on the made-up internet."""
    async with Session(network=internet.network()) as session:
        yield session


@pytest.fixture
def services(tmp_path, monkeypatch):
    """Stand-ins for search and Context7. `services.use("exa")` sets providers up; until then none is."""
    # Limits last as long as the process, and a stand-in may get the port of one that was out of quota.
    monkeypatch.setattr("webken.searching.pacing._PACES", {})
    with Services(tmp_path) as stand_ins:

        def use(*providers, listed=True):
            for name, value in stand_ins.environment(*providers, listed=listed).items():
                monkeypatch.setenv(name, value)

        stand_ins.use = use
        use()
        yield stand_ins


@pytest.fixture
def pi(tmp_path):
    with Model() as model:
        agent = Pi(tmp_path / "project", model)
        yield agent
        agent.stop()
