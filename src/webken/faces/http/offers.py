"""The tools that the server offers."""

from dataclasses import replace
from typing import Annotated

import msgspec

from webken.faces.http.visitors import HANDLE
from webken.faces.offering import Offer, offered_tools
from webken.faces.toolsets import web_access_kit
from webken.store.settings import Settings

_Handle = Annotated[str, msgspec.Meta(description="From an earlier reply, to keep its browser.")]


def served_tools(settings: Settings) -> list[Offer]:
    """Whatever `toolset` is, since the server's clients may have another."""
    own = offered_tools(msgspec.structs.replace(settings, toolset="webken"))
    offers = {offer.name: offer for offer in own if offer.read_only or settings.serve_browser}
    # For web-access-kit's clients. Its search takes our arguments too, and answers with both sets of details.
    if ours := offers.get("web_search"):
        offers[ours.name] = replace(ours, run=web_access_kit.web_search.run, output=web_access_kit.SearchDetails)
    if "web_fetch" in offers:
        description = "web_fetch, under the name and arguments that web-access-kit's clients know."
        kit = replace(web_access_kit.web_fetch_page, description=description, output=web_access_kit.FetchDetails)
        offers[kit.name] = kit
    return [offer if offer.read_only else _with_handle(offer) for offer in offers.values()]


def _with_handle(offer: Offer) -> Offer:
    args = msgspec.defstruct("Args", [(HANDLE, _Handle, "")], bases=(offer.args,), kw_only=True)
    return replace(offer, args=args)
