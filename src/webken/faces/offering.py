"""What a host is offered under the user's settings: tools, and the research workflow."""

from pathlib import Path

from webken.faces.toolsets import offers_of
from webken.faces.toolsets.offers import Offer
from webken.store.settings import Settings

__all__ = ["Offer", "offered_tools", "research_skill"]

_SKILL = Path(__file__).parent / "skills" / "web-research" / "SKILL.md"


def offered_tools(settings: Settings) -> list[Offer]:
    """Switching off one of our tools also hides the old tools that stand on it."""
    hidden = {*settings.disabled_tools, *([] if settings.search_enabled else ["web_search"])}
    return [offer for offer in offers_of(settings.toolset) if hidden.isdisjoint((offer.name, offer.stands_on))]


def research_skill() -> str:
    """The skill's text, without its front matter."""
    return _SKILL.read_text(encoding="utf-8").split("---\n", 2)[2].strip()
