"""The `chrome` profile: the action layer's transport and approvals for the user's own browser."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, ClassVar

from webken.browsing.chrome.approvals import approve_page, approve_script, check_script, web_url
from webken.browsing.chrome.link import CONNECT_SECONDS, Link, cancelled_error
from webken.browsing.chrome.overlays import Overlays
from webken.browsing.profile import Effect, Json, Profile, TabInfo
from webken.browsing.steps import Step
from webken.browsing.tasks import spawn
from webken.model.errors import Error
from webken.model.text import printable, shorten
from webken.policy.targets import interpret
from webken.policy.urls import Url

if TYPE_CHECKING:
    from webken.context import Context

_POPUP_SECONDS = 0.5
_COOKIES = "The user's cookies are out of reach."


class ChromeProfile(Profile):
    name = "chrome"
    refused: ClassVar[Mapping[str, str]] = {
        "get_cookies": _COOKIES,
        "set_cookies": _COOKIES,
        "set_dialog_behavior": "Dialogs are left for the user.",
    }
    answers_dialogs = False
    watches_console = False
    when_closed = "Chrome is released. Its tabs stay open."

    def __init__(self) -> None:
        self.link: Link | None = None
        self.group = ""
        """Its title and colour."""
        self._overlays = Overlays(self.send, self._stop)
        self._others = 0
        self._is_stopped = self._is_working = False
        self._popup_due: asyncio.Event | None = None

    async def begin(self, context: "Context") -> None:
        if not context.caller.ask:
            message = "The user's Chrome needs their approval, and nobody can be asked here."
            raise Error("not_permitted", message, "Leave out `profile`, or use a client that shows prompts.")
        if self._is_stopped:
            self._is_stopped = False
            raise _stopped_error()
        await self.connect(context)
        self._is_working = True

    async def connect(self, context: "Context") -> None:
        self._context = context
        self._name = shorten(printable(context.session_name), 40)
        self._overlays.label = f"Stop webken · {self._name}"
        self.link = self.link or Link(context.session_id, self._event, self._lose)
        await self.link.connect(min(CONNECT_SECONDS, context.deadline.remaining / 2))

    def end(self) -> None:
        self._is_working = False
        self._overlays.linger()

    async def end_turn(self) -> None:
        self._is_stopped = False
        await self._overlays.remove_all()

    async def send(self, tab: str, session: str | None, method: str, params: Json) -> Json:
        assert self.link
        reply = await self.link.request("cdp", tab=int(tab), child=session, method=method, params=params)
        if due := self._popup_due:
            # The extension hears of a new tab later than the page that opens it.
            with suppress(TimeoutError):
                await asyncio.wait_for(due.wait(), _POPUP_SECONDS)
            self._popup_due = None
        return reply

    async def open_tab(self) -> str:
        assert self.link
        return str((await self.link.request("open"))["tab"])

    async def list_tabs(self) -> list[TabInfo]:
        assert self.link
        listed = await self.link.request("tabs", name=self._name)
        self._others, self.group = listed["others"], "{title} ({color})".format(**listed["group"])
        return [TabInfo(str(tab["id"]), tab["url"], tab["title"], tab.get("number")) for tab in listed["tabs"]]

    async def close_tab(self, tab: str) -> None:
        assert self.link
        self._overlays.forget(tab)
        await self.link.request("close", tab=int(tab))

    async def aclose(self) -> None:
        await self._overlays.remove_all()
        if self.link:
            await self.link.aclose()

    async def admit(self, context: "Context", target: str) -> str:
        url = interpret(target, lambda _: False)
        if not (isinstance(url, Url) and web_url(url.href)):
            raise Error("refused", "Only http and https pages are opened in the user's Chrome.", "Give such a URL.")
        await approve_page(context.gate, url.href, "chrome-read")
        try:
            await context.gate.authorize(url, "chrome-read")
        except Error as error:
            # Chrome may have a proxy or a resolver that we lack.
            if error.code != "dns":
                raise
        return url.href

    async def before(self, context: "Context", step: Step, effect: Effect, page: str | None) -> None:
        if page is None or effect in ("navigate", "manage"):
            return
        if step.action == "evaluate":
            check_script(step.script or "")
        await approve_page(context.gate, page, "chrome-act" if effect == "act" else "chrome-read")
        if step.action == "evaluate":
            await approve_script(context.gate, page, step.script or "")

    async def after(self, context: "Context", step: Step, effect: Effect, page: str | None) -> bool:
        if step.action == "list_tabs":
            self.listener.note(f"{self._others} other tab{'s are' if self._others != 1 else ' is'} out of reach.")
        elif page and (effect != "manage" or step.action == "switch_tab"):
            if web_url(page):
                await approve_page(context.gate, page, "chrome-read")
            else:
                self.listener.note("The tab shows no http or https page.")
        return False

    def may_read(self, page: str, frame: str) -> bool:
        urls = (web_url(page), web_url(frame))
        return all(url and self._context.gate.decide(url, "chrome-read").allowed for url in urls)

    def using(self, tab: str) -> None:
        self._overlays.show(tab)

    async def point(self, tab: str, x: float, y: float, *, click: bool) -> None:
        await self._overlays.tell(tab, "point", x, y, click)

    @asynccontextmanager
    async def photographing(self, tab: str) -> AsyncIterator[None]:
        assert self.link
        await self.link.request("front", tab=int(tab))
        await self._overlays.tell(tab, "hide", True)
        try:
            yield
        finally:
            spawn(self._overlays.tell(tab, "hide", False))

    def _event(self, message: Json) -> None:
        event, tab = message["event"], str(message.get("tab"))
        if event == "cdp":
            if message["method"] == "Page.windowOpen":
                self._popup_due = asyncio.Event()
            self.listener.event(tab, message.get("child"), message["method"], message["params"])
        elif event == "opened":
            self.listener.tab_opened(tab)
            if self._popup_due:
                self._popup_due.set()
        elif event == "closed":
            self._overlays.forget(tab)
            self.listener.tab_closed(tab)
        else:
            self.listener.interrupt(cancelled_error())
            self._lose("The user stopped Chrome's debugging, so refs are stale.")

    def _lose(self, reason: str = "The link to Chrome broke, so refs are stale. The tabs are still open.") -> None:
        self._overlays.forget_all()
        self.listener.lost(reason)

    def _stop(self) -> None:
        # Between calls, the next one is refused instead.
        self._is_stopped = not self._is_working
        self.listener.interrupt(_stopped_error())
        spawn(self._overlays.remove_all())
        self._context.caller.stop_turn()


def _stopped_error() -> Error:
    return Error("stopped", "The user pressed Stop in Chrome.", "Do no more there until they say so.")
