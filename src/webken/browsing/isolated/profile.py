"""The isolated profile: who is asked what, around a compartment that starts on first use."""

import asyncio
import os
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

import msgspec

from webken.browsing.isolated.chromium import Chromium, SignedInChromium
from webken.browsing.isolated.compartment import Compartment
from webken.browsing.isolated.guard import Guard
from webken.browsing.profile import CdpError, Effect, Json, Profile, TabInfo
from webken.browsing.steps import Step
from webken.model.caller import Capability
from webken.model.errors import Error
from webken.model.logins import Login, Secret, SiteData
from webken.model.text import Quote, counted
from webken.net.gate import Gate
from webken.net.https_first import https_first
from webken.net.network import Route
from webken.policy.decisions import Grant
from webken.policy.targets import interpret
from webken.policy.urls import DEFAULT_PORTS, Url, parse_url, try_url
from webken.store.logins import Logins

if TYPE_CHECKING:
    from webken.context import Context

_DOWNLOAD_SECONDS = 10
_MOST_ASKED = 20


class IsolatedProfile(Profile):
    name = "isolated"
    viewport: ClassVar[tuple[int, int] | None] = (1280, 720)

    def __init__(self, capability: Capability = "browse") -> None:
        """With `read`, it renders pages for `web_fetch`."""
        self.guard = Guard(capability, lambda url, reason: self.listener.blocked(url, reason))
        self._compartment: Compartment | None = None
        self._chromium: Chromium | None = None
        self._once: list[Grant] = []
        """A page goes on making requests, so "once" lasts until the browser closes."""
        self._passed_over: set[str] = set()
        """Origins that were asked about and not granted."""
        self._admitted = ""
        """Where the latest step asked to go."""

    async def begin(self, context: "Context") -> None:
        self._context = context
        await self._take_login(context)
        self._chromium = self._chromium_for(context)
        self._chromium.hold()
        self._chromium.apply(context.settings)
        self.guard.is_in_call = True
        if self.guard.capability == "browse":
            self.guard.page_gate = self.guard.resource_gate = context.gate.keeping(self._once)
        else:
            self.guard.page_gate, self.guard.resource_gate = context.gate, _for_rendering(context.gate)

    def _chromium_for(self, context: "Context") -> Chromium:
        has_login = self.guard.confinement.login is not None
        if self._open and self._chromium:
            return self._chromium
        return context.shared(SignedInChromium) if has_login else context.shared(Chromium)

    async def _take_login(self, context: "Context") -> None:
        """A login holds until `close`, or until it is revoked. The browser starts afresh for each."""
        confinement, wanted = self.guard.confinement, context.login
        if not (wanted or confinement.login):
            return
        confinement.store = Logins(context.cwd)
        if confinement.login and not wanted:
            try:
                wanted = confinement.store.get(confinement.login.name)
            except Error:
                await self.discard()
                raise
        if wanted and wanted != confinement.login and self._open:
            await self._open.aclose()
            self.listener.note(f"The browser started afresh with the login `{wanted.name}`, so earlier tabs are gone.")
        confinement.login = wanted

    def end(self) -> None:
        self.guard.is_in_call = False
        if self._chromium:
            self._chromium.release(self._context.settings.browser_idle)

    @property
    def _open(self) -> Compartment | None:
        return self._compartment if self._compartment and not self._compartment.closed else None

    async def _opened(self) -> Compartment:
        if self._open:
            return self._open
        assert self._chromium
        process = await self._chromium.running(self._context.settings)
        compartment = Compartment(self._chromium, process, self.guard, self.listener)
        self.guard.visited.clear()
        try:
            await compartment.open(self._context.files if self.guard.capability == "browse" else None)
            await self._sign_in(compartment)
        except BaseException:
            await compartment.aclose()
            raise
        self._compartment = compartment
        return compartment

    async def _sign_in(self, compartment: Compartment) -> None:
        # After a `close`, the call's later steps are still to have its login.
        login = self.guard.confinement.login = self.guard.confinement.login or self._context.login
        if login:
            self.guard.visited |= dict.fromkeys(login.origins)
            if lost := await compartment.storage.restore(login):
                self.listener.note(f"The browser refused {counted(lost, 'cookie')} of the login `{login.name}`.")

    async def site_data(self) -> SiteData:
        """For `webken login`, which saves the part that the user confirms."""
        if not self._open:
            raise Error("no_page", "The browser is closed, so it holds no sign-in.", "Sign in first.")
        try:
            return await self._open.storage.read(self.guard.visited)
        except CdpError as error:
            quote = Quote("the browser", str(error))
            raise Error("browser_failed", "The sign-in could not be read.", "Try again.", quote=quote) from None

    def login(self) -> Login | None:
        return self.guard.confinement.login

    def confine(self, secret: Secret) -> None:
        self.guard.confinement.secrets[secret.value] = secret

    async def send(self, tab: str, session: str | None, method: str, params: Json) -> Json:
        if not (self._open and tab in self._open.tabs):
            raise CdpError("The tab has closed")
        if method in ("Page.navigate", "Page.navigateToHistoryEntry"):
            self._open.order(tab, params.get("url", self._admitted))
        elif method == "Page.reload":
            self._open.order(tab, None)
        return await self._open.process.send(session or self._open.tabs[tab], method, params)

    async def open_tab(self) -> str:
        compartment = await self._opened()
        made = await compartment.command("Target.createTarget", url="about:blank", browserContextId=compartment.id)
        return str(made["targetId"])

    async def list_tabs(self) -> list[TabInfo]:
        if not (compartment := self._open):
            return []
        targets = (await compartment.command("Target.getTargets"))["targetInfos"]
        return [
            TabInfo(each["targetId"], each["url"], each["title"])
            for each in targets
            if each["targetId"] in compartment.tabs
        ]

    async def close_tab(self, tab: str) -> None:
        if self._open:
            await self._open.close_tab(tab)

    async def discard(self) -> None:
        """Drop the context, and leave the process for the next one."""
        if self._open:
            await self._open.aclose()
        self.guard.confinement.login = None
        self._once.clear()
        self._passed_over.clear()
        self.guard.files.clear()

    async def aclose(self) -> None:
        await self.discard()
        if self._chromium:
            await self._chromium.close_if_empty()

    async def admit(self, context: "Context", target: str) -> str:
        self._admitted = target
        if target == "about:blank":
            return target
        gate = self.guard.page_gate
        url = interpret(target, lambda path: context.caller.may_use.files and os.path.lexists(context.cwd / path))
        if isinstance(url, Url):
            return await https_first(gate, url, self.guard.capability, self._reach)
        file = await gate.authorize_file(url, verb="open in the browser")
        self.guard.files.add(file)
        written = parse_url(target) if target.startswith("file:") else parse_url(file.as_uri())
        query = f"?{written.query}" if written.query else ""
        fragment = f"#{written.fragment}" if written.fragment else ""
        return file.as_uri() + query + fragment

    async def _reach(self, route: Route, connect_seconds: float | None) -> str:
        """The browser cannot say that nothing listens for HTTPS, so we try that ourselves."""
        if connect_seconds:
            try:
                _, writer = await asyncio.wait_for(self.guard.page_gate.connect(route), connect_seconds)
            except OSError:
                raise Error("connection_refused", f"Nothing listens at {route.url.origin}.") from None
            writer.close()
        return route.url.href

    async def before(self, context: "Context", step: Step, effect: Effect, page: str | None) -> None:
        """The page may have been opened under a grant or a mode that this call lacks."""
        url = try_url(page or "")
        if effect in ("read", "act") and url and url.scheme in DEFAULT_PORTS:
            await self.guard.page_gate.permit(url, self.guard.capability)

    async def after(self, context: "Context", step: Step, effect: Effect, page: str | None) -> bool:
        if self.guard.question:
            await asyncio.wait([self.guard.question])
        if self._open and self._open.downloads:
            await self._open.downloads.finish(min(_DOWNLOAD_SECONDS, context.deadline.remaining / 2))
        gate, capability = self.guard.page_gate, self.guard.capability
        stopped = [url for site, url in self.guard.wanted.items() if site not in self._passed_over]
        wanted = [url for url in stopped if gate.decide(url, capability).verdict == "ask"][:_MOST_ASKED]
        self.guard.wanted.clear()
        if not wanted:
            return False
        if not await gate.authorize_all(wanted, capability):
            self._passed_over.update(url.site for url in wanted)
            if context.caller.may_use.grants and not context.caller.ask:
                self.listener.note("The user can grant a blocked origin by running: webken allow ORIGIN")
            return False
        if effect != "navigate":
            self.listener.note("The user has now granted the blocked origins. Nothing was sent again.")
        return True

    def may_read(self, page: str, frame: str) -> bool:
        return not page.startswith(("blob:", "data:", "filesystem:"))

    def failure(self, url: str) -> Error | None:
        return self.guard.failure(url)

    async def cookies(self) -> list[Json]:
        if not (compartment := self._open):
            return []
        return list((await compartment.command("Storage.getCookies", browserContextId=compartment.id))["cookies"])

    async def set_cookies(self, context: "Context", cookies: list[Json]) -> None:
        compartment = await self._opened()
        await compartment.command("Storage.setCookies", cookies=cookies, browserContextId=compartment.id)


def _for_rendering(gate: Gate) -> Gate:
    """A page that may be read may load public resources, unless the mode is strict."""
    if (gate.settings.mode or gate.caller.mode) == "strict":
        return gate
    return replace(gate, settings=msgspec.structs.replace(gate.settings, mode="public"))
