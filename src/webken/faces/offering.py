"""What a host is offered under the user's settings: tools, and the research workflow."""

from pathlib import Path

from webken.faces.toolsets import offers_of
from webken.faces.toolsets.offers import Offer
from webken.model.errors import Error
from webken.store.settings import Settings

__all__ = ["Offer", "find_offer", "offered_tools", "research_skill"]

_SKILL = Path(__file__).parent / "skills" / "web-research" / "SKILL.md"


def offered_tools(settings: Settings) -> list[Offer]:
    """Switching off one of our tools also hides the old tools that stand on it."""
    hidden = {*settings.disabled_tools, *([] if settings.search_enabled else ["web_search"])}
    return [offer for offer in offers_of(settings.toolset) if hidden.isdisjoint((offer.name, offer.stands_on))]


def find_offer(offers: list[Offer], name: str) -> Offer:
    for offer in offers:
        if offer.name == name:
            return offer
    raise Error("unknown_tool", f"There is no tool {name[:80]!r}.", f"Choose from {', '.join(o.name for o in offers)}.")


def research_skill() -> str:
    """The skill's text, without its front matter."""
    return _SKILL.read_text(encoding="utf-8").split("---\n", 2)[2].strip()
