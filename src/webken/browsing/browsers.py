"""A session's browsers, one for each profile that it has used."""

from typing import TYPE_CHECKING

from webken.browsing.browser import Browser
from webken.browsing.steps import Status

if TYPE_CHECKING:
    from webken.browsing.profile import Profile


class Browsers:
    def __init__(self) -> None:
        self._by_name: dict[str, Browser] = {}

    def of(self, profile: "Profile") -> Browser:
        if profile.name not in self._by_name:
            self._by_name[profile.name] = Browser(profile)
        return self._by_name[profile.name]

    def status(self, profile: str = "isolated") -> Status:
        browser = self._by_name.get(profile)
        return browser.status() if browser else Status()

    async def end_turn(self) -> None:
        for browser in self._by_name.values():
            await browser.profile.end_turn()
