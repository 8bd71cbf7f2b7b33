"""What all the tabs and frames of one browser share."""

import asyncio
from collections import deque

from webken.browsing.emulation import Screen
from webken.browsing.logs import Logs
from webken.browsing.profile import Profile
from webken.model.errors import Error


class BrowserState:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.logs = Logs(profile.may_read)
        self.next_ref = 1
        self.recent_snapshots: deque[str] = deque(maxlen=4)
        """For saying what a stale ref used to be."""
        self.notes: list[str] = []
        self.interruption: asyncio.Future[Error] | None = None
        self.reset_settings()

    def reset_settings(self) -> None:
        self.screen = Screen(self.profile.viewport)
        self.dialog_action = "dismiss"
        self.prompt_text: str | None = None

    def interrupt(self, error: Error) -> None:
        if self.interruption and not self.interruption.done():
            self.interruption.set_result(error)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
