"""What a host is offered under the user's settings: tools, and the research workflow."""

import shlex
import shutil
import sys
from difflib import get_close_matches
from pathlib import Path

from webken.faces.toolsets import offers_of
from webken.faces.toolsets.offers import Offer
from webken.model.errors import Error
from webken.store.settings import Settings

__all__ = ["PROGRAM", "Offer", "check_disabled_tools", "find_offer", "offered_tools", "program_name", "research_skill"]

# -P keeps the folder that a host starts in, which may be a stranger's repository, off the import path.
PROGRAM = (sys.executable, "-P", "-m", "webken")
_SKILL = Path(__file__).parent / "skills" / "web-research" / "SKILL.md"


def offered_tools(settings: Settings) -> list[Offer]:
    """Switching off one of our tools also hides the old tools that stand on it."""
    hidden = {*settings.disabled_tools, *([] if settings.search_enabled else ["web_search"])}
    return [offer for offer in offers_of(settings.toolset) if hidden.isdisjoint((offer.name, offer.stands_on))]


def check_disabled_tools(settings: Settings) -> None:
    names = [offer.name for offer in (*offers_of("webken"), *offers_of(settings.toolset))]
    for name in set(settings.disabled_tools).difference(names):
        (nearest,) = get_close_matches(name, names, n=1, cutoff=0)
        raise Error("bad_settings", f"`disabled_tools` has {name!r}, which is no tool.", f"Did you mean {nearest}?")


def find_offer(offers: list[Offer], name: str) -> Offer:
    for offer in offers:
        if offer.name == name:
            return offer
    raise Error("unknown_tool", f"There is no tool {name[:80]!r}.", f"Choose from {', '.join(o.name for o in offers)}.")


def program_name() -> dict[str, str]:
    """For a Caller's `names`. A host may have set webken up where the user's shell does not find it."""
    return {} if shutil.which("webken") else {"webken": shlex.join(PROGRAM)}


def research_skill() -> str:
    """The skill's text, without its front matter."""
    return _SKILL.read_text(encoding="utf-8").split("---\n", 2)[2].strip()
