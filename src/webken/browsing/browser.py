"""What a session's browser holds between calls: its tabs, logs and settings."""

import asyncio
from contextlib import suppress
from pathlib import Path
from time import monotonic

from webken.browsing.frames import CHILD_PATIENCE, Frame
from webken.browsing.logs import Entry
from webken.browsing.profile import CdpError, Json, Profile, TabInfo
from webken.browsing.secrets import Secrets
from webken.browsing.settling import settle
from webken.browsing.state import BrowserState
from webken.browsing.steps import Status
from webken.browsing.tab import SETTLE_SECONDS, Tab
from webken.browsing.tasks import spawn
from webken.model.errors import Error

_BLANK_POPUP_SECONDS = 1.0


class Browser(BrowserState):
    """Its profile's `Listener`."""

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile)
        profile.listener = self
        self.lock = asyncio.Lock()
        self.tabs: dict[str, Tab] = {}
        self.secrets = Secrets()
        self.downloads: list[Path] = []
        self._by_last_use: list[str] = []
        """Tab ids, the active one last."""
        self._popups: list[Tab] = []
        self._numbers: dict[str, int] = {}
        """Of every tab that there has been, so that none is given twice."""

    @property
    def active(self) -> Tab | None:
        ids = (tab_id for tab_id in [*reversed(self._by_last_use), *self.tabs] if tab_id in self.tabs)
        return self.tabs.get(next(ids, ""))

    @property
    def url(self) -> str | None:
        return self.active.url if self.active else None

    def activate(self, tab: Tab) -> None:
        others = [tab_id for tab_id in self._by_last_use if tab_id != tab.id and tab_id in self.tabs]
        self._by_last_use = [*others, tab.id]

    def status(self) -> Status:
        tab, count = self.active, self.logs.count
        readable = tab if tab and tab.main.readable else None
        return Status(
            open=tab is not None,
            url=self.secrets.mask(readable.url, is_page=True) if readable else None,
            title=self.secrets.mask(readable.title, is_page=True) if readable else None,
            tabs=len(self.tabs),
            console=count("console"),
            network=count("network"),
            dialogs=count("dialog"),
        )

    async def list_tabs(self) -> list[TabInfo]:
        """Also brings `tabs` into line with the profile, whose user may have opened or closed some."""
        known = set(self.tabs)
        listed = {info.id: info for info in await self.profile.list_tabs()}
        for tab_id in known - listed.keys():
            self.tab_closed(tab_id)
        for info in listed.values():
            tab = self._tab(info.id)
            if info.number is not None:
                tab.number = self._numbers[tab.id] = info.number
            if not tab.frames:
                tab.main.url = info.url or tab.url
        return [listed.get(tab.id) or TabInfo(tab.id, tab.url, tab.title) for tab in self.tabs.values()]

    def _tab(self, tab_id: str) -> Tab:
        if tab_id not in self.tabs:
            number = self._numbers.setdefault(tab_id, max(self._numbers.values(), default=-1) + 1)
            self.tabs[tab_id] = Tab(self, tab_id, number)
        return self.tabs[tab_id]

    async def open_tab(self) -> Tab:
        tab_id = await self.profile.open_tab()
        tab = self._tab(tab_id)
        self._popups = [popup for popup in self._popups if popup is not tab]
        self.activate(tab)
        await asyncio.shield(tab.prepare())
        return tab

    async def close_tab(self, tab: Tab) -> None:
        await self.profile.close_tab(tab.id)
        self.tab_closed(tab.id)

    async def close(self) -> None:
        await self.profile.aclose()
        self._forget_tabs()
        self._numbers.clear()
        self.reset_settings()

    async def follow_popups(self) -> None:
        """Make the newest tab that a page has opened the active one, once it holds a document."""
        while self._popups:
            popup, started = self._popups.pop(0), monotonic()
            # A tab answers nothing while its first request is unanswered.
            await asyncio.wait([popup.prepare()], timeout=SETTLE_SECONDS)
            while popup.url == "about:blank" and not popup.closed:
                if monotonic() - started > (SETTLE_SECONDS if popup.loading else _BLANK_POPUP_SECONDS):
                    break
                await popup.next_event()
            if popup.url != "about:blank":
                await settle(popup, 0, SETTLE_SECONDS)
            if popup.closed:
                continue
            await self.list_tabs()
            index = popup.number
            if popup.url == "about:blank":
                self.note(f"A tab opened, at index {index}, and is blank so far.")
            else:
                self.activate(popup)
                self.note(f"A new tab opened, at index {index}, and is now active.")

    async def collect_secrets(self) -> None:
        async def collect(frame: Frame) -> None:
            with suppress(CdpError, Error, TimeoutError):
                async with asyncio.timeout(CHILD_PATIENCE):
                    found = await frame.call("secrets")
                self.secrets.add_passwords(found["passwords"])
                self.secrets.add_cookies(pair.partition("=")[::2] for pair in found["cookies"].split("; "))

        async def collect_cookies() -> None:
            with suppress(CdpError):
                self.secrets.add_cookies((cookie["name"], cookie["value"]) for cookie in await self.profile.cookies())

        tab = self.active
        frames = [frame for frame in tab.frames.values() if frame.readable] if tab and not tab.has_dialog else []
        # A tab that awaits its next page answers nothing.
        await asyncio.gather(collect_cookies(), *map(collect, [] if tab and tab.awaits_page else frames))

    def _forget_tabs(self) -> None:
        for tab_id in list(self.tabs):
            self.tab_closed(tab_id)

    def event(self, tab: str, session: str | None, method: str, params: Json) -> None:
        if tab not in self.tabs:
            return
        if method == "Inspector.targetCrashed" and session is None:
            was_active = self.tabs[tab] is self.active
            self.tab_closed(tab)
            spawn(self.profile.close_tab(tab))
            self._report_loss("A tab crashed and its page was lost.", interrupts=was_active)
        else:
            self.tabs[tab].event(session, method, params)

    def tab_opened(self, tab: str) -> None:
        if tab not in self.tabs:
            popup = self._tab(tab)
            popup.prepare()
            self._popups.append(popup)

    def tab_closed(self, tab: str) -> None:
        if closed := self.tabs.pop(tab, None):
            closed.closed = True

    def lost(self, reason: str) -> None:
        had_tabs = bool(self.tabs)
        self._forget_tabs()
        if had_tabs or self.interruption:
            self._report_loss(reason, interrupts=True)

    def _report_loss(self, reason: str, *, interrupts: bool) -> None:
        if interrupts and self.interruption:
            self.interrupt(Error("browser_lost", reason, "Navigate again."))
        else:
            self.note(reason)

    def blocked(self, url: str, reason: str) -> None:
        self.logs.add(Entry("network", "blocked", f"{url} blocked by egress policy: {reason}", url=url))

    def downloaded(self, path: Path) -> None:
        self.downloads.append(path)
