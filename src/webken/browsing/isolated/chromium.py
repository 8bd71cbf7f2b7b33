"""The one browser process of a session, in which the browser tool and each rendering have a context of their own."""

import asyncio
from typing import Protocol

from webken.browsing.isolated.discovery import find_browser, is_headless_shell
from webken.browsing.isolated.process import Process
from webken.browsing.profile import Json
from webken.browsing.tasks import spawn
from webken.model.errors import Error
from webken.store.settings import Settings


class Tenant(Protocol):
    def receive(self, session: str | None, method: str, params: Json) -> None: ...

    def evicted(self, reason: str) -> None: ...


# A frame from another origin is then a target of its own, whose requests are judged as its own.
_ISOLATION = "--enable-features=StrictOriginIsolation"
_HEADLESS = ("--headless", "--hide-scrollbars")


class Chromium:
    flags: tuple[str, ...] = (*_HEADLESS, _ISOLATION)

    def __init__(self) -> None:
        self.tenants: dict[str, Tenant] = {}
        """By the id of their context."""
        self._owners: dict[str, Tenant] = {}
        """By CDP session."""
        self._process: Process | None = None
        self._starting = asyncio.Lock()
        self._ca_file = ""
        self._calls = 0
        self._idle: asyncio.TimerHandle | None = None
        self._closing: set[asyncio.Task[None]] = set()

    async def running(self, settings: Settings) -> Process:
        async with self._starting:
            if self._process is None:
                executable = self._executable(settings)
                process = Process(self._route, lambda: self._stop("The browser crashed"))
                await process.start(executable, settings.ca_file, self.flags)
                self._process, self._ca_file = process, settings.ca_file
            return self._process

    def _executable(self, settings: Settings) -> str:
        return find_browser(settings.browser, full=bool(settings.ca_file))

    def apply(self, settings: Settings) -> None:
        """A browser takes its certificates as it starts."""
        if self._process and settings.ca_file != self._ca_file:
            self._stop("The browser started anew for another `ca_file`")

    def hold(self) -> None:
        self._calls += 1
        if self._idle:
            self._idle.cancel()

    def release(self, idle_seconds: float) -> None:
        self._calls -= 1
        if not self._calls and self._process:
            reason = f"The browser closed after {idle_seconds:g} idle seconds"
            self._idle = asyncio.get_running_loop().call_later(idle_seconds, self._stop, reason)

    async def close_if_empty(self) -> None:
        if not self.tenants and self._calls <= 1:
            await self.aclose()

    async def aclose(self) -> None:
        self._stop("The browser was closed")
        await asyncio.shield(asyncio.gather(*self._closing))

    def _stop(self, cause: str) -> None:
        if self._idle:
            self._idle.cancel()
        process, tenants = self._process, list(self.tenants.values())
        self._process, self.tenants, self._owners = None, {}, {}
        for tenant in tenants:
            tenant.evicted(f"{cause}, so its tabs, cookies and refs were lost.")
        if process:
            closing = spawn(process.aclose())
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)

    def _route(self, message: Json) -> None:
        session, method, params = message.get("sessionId"), message["method"], message.get("params", {})
        tenant = self._owners.get(session or "")
        if method == "Target.attachedToTarget":
            tenant = tenant or self.tenants.get(params["targetInfo"].get("browserContextId"))
            if tenant:
                self._owners[params["sessionId"]] = tenant
        elif method == "Target.detachedFromTarget":
            tenant = self._owners.pop(params["sessionId"], None)
        if tenant:
            tenant.receive(session, method, params)
        elif not session and not method.startswith("Target."):
            # An event of the browser itself, such as a download's progress, names no context.
            for each in self.tenants.values():
                each.receive(session, method, params)
        if self._process and method in ("Target.detachedFromTarget", "Inspector.targetCrashed"):
            self._process.abandon(params.get("sessionId", session))


class SignedInChromium(Chromium):
    """For saved logins. Browsers usually send a cookie to every port of its host, which some dev set-ups rely on."""

    flags = (*_HEADLESS, f"{_ISOLATION},EnablePortBoundCookies")


class VisibleChromium(Chromium):
    """For a person who signs in by hand."""

    flags = (_ISOLATION,)

    def _executable(self, settings: Settings) -> str:
        executable = find_browser("" if is_headless_shell(settings.browser) else settings.browser, full=True)
        if is_headless_shell(executable):
            remedy = "Install Chrome, Chromium, Brave or Edge, or add --session or --import."
            raise Error("no_browser", "The only browser here is a headless shell, which has no window.", remedy)
        return executable
