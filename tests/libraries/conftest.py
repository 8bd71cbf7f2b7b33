import pytest


@pytest.fixture(autouse=True)
def brisk_and_patient(monkeypatch):
    """Sites are read quickly, and no call gives up on a page because the machine is slow."""
    monkeypatch.setattr("webken.libraries.site.robots.POLITE_SECONDS", 0.01)
    for name in (
        "lookup._FIRST_SECONDS",
        "lookup._LATER_SECONDS",
        "lookup._BRIEF_SECONDS",
        "crawler._PATIENCE_SECONDS",
        "survey._LISTING_SECONDS",
    ):
        monkeypatch.setattr(f"webken.libraries.site.{name}", 55)
