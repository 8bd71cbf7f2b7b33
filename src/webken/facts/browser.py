"""What web_browser found."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import Struct

from webken.browsing.steps import Status, StepRecord

if TYPE_CHECKING:
    from webken.browsing.running_step import Run


class BrowserData(Struct, kw_only=True):
    steps: list[StepRecord]
    """The steps that ran. Only the last can have failed."""
    status: Status


@dataclass
class Browsed:
    runs: "list[Run]"
    total: int
    """How many steps the call had."""
    profile: str | None
    status: Status
    kept: dict[int, str]
    """By a run's index, the id under which web_recall has its text."""
