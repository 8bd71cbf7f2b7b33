"""The tools that a host is shown: our own, or those of a pi extension that webken replaces. One module each."""

from importlib import import_module

from webken.faces.toolsets.offers import Offer
from webken.store.settings import Toolset


def offers_of(toolset: Toolset) -> tuple[Offer, ...]:
    module = "own" if toolset == "webken" else toolset.replace("-", "_")
    offers: tuple[Offer, ...] = import_module(f"{__name__}.{module}").OFFERS
    return offers
