"""One tab: its frames and loading state, kept up to date from CDP's events."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Any

from webken.browsing.console import FloodMeter, console_entry
from webken.browsing.emulation import Screen
from webken.browsing.frames import Frame, FrameTree, main_world_script
from webken.browsing.logs import Entry
from webken.browsing.profile import CdpError, Json
from webken.browsing.state import BrowserState
from webken.browsing.tasks import spawn
from webken.browsing.traffic import Traffic
from webken.model.errors import Error
from webken.model.text import Quote

SETTLE_SECONDS = 3.0
PARSE_SECONDS = 10.0
_CONSOLE_EVENTS = ("Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded")
_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
_BODY_BYTES = {"maxTotalBufferSize": 10_000_000, "maxResourceBufferSize": 1_000_000, "maxPostDataSize": 64_000}
_CHILDREN = [{"type": "iframe"}, {"type": "worker"}]


class Tab:
    def __init__(self, browser: BrowserState, tab_id: str, number: int) -> None:
        self.browser = browser
        self.id = tab_id
        self.number = number
        """What steps call it. No other tab ever has it."""
        self.tree = FrameTree(browser, tab_id)
        self.main = self.tree.main
        self.traffic = Traffic(self.tree)
        self.closed = False
        self.loading = False
        self.has_dialog = False
        self.shown: list[str] | None = None
        """The last snapshot shown, with which the next is compared. None until this document has had one."""
        self.parsing_until = 0.0
        self._screen = Screen()
        self._flood = FloodMeter()
        self._muted: set[str | None] = set()
        """The sessions whose console is off until their next page."""
        self._watches_console = browser.profile.watches_console
        self._sessions: dict[str | None, str] = {None: ""}
        """The address of each attached frame or worker."""
        self._contexts: dict[tuple[str | None, int], str] = {}
        """The frame of each script context, so that a console line is known by the frame that wrote it."""
        self._expected: dict[str, asyncio.Future[Json]] = {}
        self._prepared: asyncio.Task[None] | None = None
        self._event_came = asyncio.Event()

    @property
    def url(self) -> str:
        return self.main.url

    @property
    def title(self) -> str:
        return self.tree.title

    @property
    def frames(self) -> dict[str, Frame]:
        return self.tree.frames

    @property
    def awaits_page(self) -> bool:
        return self.loading and self.traffic.document is not None and self.traffic.document.status is None

    async def send(self, method: str, **params: Any) -> Json:
        return await self.browser.profile.send(self.id, None, method, params)

    def prepare(self) -> asyncio.Future[None]:
        """Subscribe to the tab's events, once."""
        if self._prepared is None or (self._prepared.done() and self._prepared.exception()):
            self._prepared = spawn(self._enable(None, is_worker=False))
        return self._prepared

    async def _enable(self, session: str | None, *, is_worker: bool) -> None:
        commands: dict[str, Json] = {}
        if not is_worker:
            commands |= {"Page.enable": {}, "Page.getFrameTree": {}}
            commands["Page.addScriptToEvaluateOnNewDocument"] = {"source": main_world_script(), "runImmediately": True}
        commands["Network.enable"] = _BODY_BYTES
        if self._watches_console:
            commands |= {"Runtime.enable": {}, "Log.enable": {}}
        if session is None:
            # A tab in the background draws no frames and answers no wheel without this.
            commands["Emulation.setFocusEmulationEnabled"] = {"enabled": True}
            commands |= self.browser.screen.commands(Screen())
            self._screen = self.browser.screen
        commands["Target.setAutoAttach"] = _ATTACH | {"filter": _CHILDREN}
        commands["Runtime.runIfWaitingForDebugger"] = {}

        async def run(method: str) -> None:
            reply = await self.browser.profile.send(self.id, session, method, commands[method])
            if "frameTree" in reply:
                self.tree.learn(session, reply["frameTree"])

        await asyncio.gather(*map(run, commands))

    async def watch_console(self) -> None:
        """The browser then repeats what the page has logged so far."""
        if not self._watches_console:
            self._watches_console = True
            send, methods = self.browser.profile.send, ("Runtime.enable", "Log.enable")
            sent = [send(self.id, session, method, {}) for session in self._sessions for method in methods]
            await asyncio.gather(*sent, return_exceptions=True)

    async def emulate(self, screen: Screen) -> None:
        commands, self._screen = screen.commands(self._screen), screen
        await asyncio.gather(*(self.send(method, **params) for method, params in commands.items()))

    def expect(self, method: str) -> asyncio.Future[Json]:
        """The next event of this name."""
        future = self._expected[method] = asyncio.get_running_loop().create_future()
        return future

    async def next_event(self, seconds: float = 0.05) -> None:
        """Wait for any event, or briefly."""
        self._event_came.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._event_came.wait()

    async def unstick(self) -> None:
        """After a step ran out of time: stop the navigation or the script that may be holding the tab."""
        if self.awaits_page:
            await self.send("Page.stopLoading")
            return
        probe = spawn(self.send("Runtime.evaluate", expression="0"))
        answered, _ = await asyncio.wait([probe], timeout=1)
        if not answered:
            try:
                await self.send("Runtime.terminateExecution")
            except CdpError:
                # An extension may not do that.
                await asyncio.wait([probe], timeout=1)
                if not probe.done():
                    self.browser.note("The tab's script is stuck and cannot be stopped: use `close_tab`.")

    def event(self, session: str | None, method: str, params: Json) -> None:
        if method.startswith("Network."):
            self.traffic.event(session, method, params)
        elif method.startswith("Page."):
            self._page_event(session, method, params)
        elif method in _CONSOLE_EVENTS:
            self._log(session, method, params)
        elif method == "Runtime.executionContextCreated":
            context = params["context"]
            self._contexts[session, context["id"]] = context.get("auxData", {}).get("frameId", "")
        elif method == "Runtime.executionContextDestroyed":
            self._contexts.pop((session, params["executionContextId"]), None)
        elif method == "Runtime.executionContextsCleared":
            self._contexts = {key: frame for key, frame in self._contexts.items() if key[0] != session}
        elif method == "Target.attachedToTarget":
            self._attach(params["sessionId"], params["targetInfo"])
        elif method == "Target.detachedFromTarget":
            self._sessions.pop(params["sessionId"], None)
            self.event(params["sessionId"], "Runtime.executionContextsCleared", {})
        if (future := self._expected.pop(method, None)) and not future.done():
            future.set_result(params)
        self._event_came.set()

    def _attach(self, session: str, target: Json) -> None:
        self._sessions[session] = target["url"]
        if frame := self.frames.get(target["targetId"]):
            frame.start_document(target["url"] or frame.url, session)
            frame.has_navigated = False
        spawn(self._enable(session, is_worker=target["type"] != "iframe"))

    def _page_event(self, session: str | None, method: str, params: Json) -> None:
        frame = self.frames.get(params.get("frameId", ""))
        if method == "Page.frameNavigated":
            self._navigate(session, params["frame"])
        elif method == "Page.frameAttached":
            self.tree.attach(params["frameId"], params["parentFrameId"])
        elif method == "Page.frameDetached" and frame and params.get("reason") != "swap":
            self.tree.detach(frame)
        elif method == "Page.navigatedWithinDocument" and frame:
            frame.url = params["url"]
        elif method == "Page.frameRequestedNavigation" and frame is self.main:
            self.loading |= params["disposition"] == "currentTab" and params["url"].startswith(("http", "file"))
        elif method in ("Page.frameStartedLoading", "Page.frameStoppedLoading") and frame is self.main:
            self.loading = method == "Page.frameStartedLoading"
        elif method == "Page.domContentEventFired" and session is None:
            self.parsing_until = min(self.parsing_until, monotonic() + SETTLE_SECONDS)
        elif method == "Page.javascriptDialogOpening":
            self._handle_dialog(session, params)
        elif method == "Page.javascriptDialogClosed":
            self.has_dialog = False

    def _navigate(self, session: str | None, described: Json) -> None:
        if self.tree.navigate(session, described) is self.main:
            while self._muted:
                self._switch_console(self._muted.pop(), "enable")
            self.shown = None
            self.parsing_until = monotonic() + PARSE_SECONDS
            self.traffic.start_document()
            if self.browser.interruption and self.main.readable:
                # A step is under way and will need our script, which can be compiled while the page loads.
                self.main.start_world()

    def _log(self, session: str | None, method: str, params: Json) -> None:
        if session in self._muted:
            return
        if self._flood.is_flooded():
            # Its messages would fill the pipe, and every answer would wait behind them.
            self._muted.add(session)
            self._switch_console(session, "disable")
            self.browser.note("The page floods its console, which is not read again until the next page.")
        elif entry := console_entry(method, params):
            context = params.get("exceptionDetails", params).get("executionContextId")
            frame = self.frames.get(self._contexts.get((session, context), ""))
            if frame is None:
                # The browser's own warnings name no frame, so one that may not be read gets the blame.
                frame = next(
                    (each for each in self.frames.values() if each.session == session and not each.readable), None
                )
            entry.page, entry.document = self.url, self.tree.document
            entry.frame = frame.url if frame else self._sessions.get(session) or self.url
            self.browser.logs.add(entry)

    def _switch_console(self, session: str | None, how: str) -> None:
        for domain in ("Runtime", "Log"):
            spawn(self.browser.profile.send(self.id, session, f"{domain}.{how}", {}))

    def _handle_dialog(self, session: str | None, params: Json) -> None:
        browser, outcome = self.browser, "left for the user"
        if browser.profile.answers_dialogs:
            # Refusing to leave a page would only undo the step that asked to leave it.
            accept = browser.dialog_action == "accept" or params["type"] == "beforeunload"
            text = params.get("defaultPrompt", "") if browser.prompt_text is None else browser.prompt_text
            answer = {"accept": accept, "promptText": text}
            spawn(browser.profile.send(self.id, session, "Page.handleJavaScriptDialog", answer))
            outcome = "accepted" if accept else "dismissed"
        else:
            self.has_dialog = True
            readable = browser.profile.may_read(self.url, params["url"])
            browser.interrupt(dialog_error(Quote(params["url"], params["message"]) if readable else None))
        default = f", default {params['defaultPrompt']!r}" if params.get("defaultPrompt") else ""
        text = f"{params['message'][:800]} ({outcome}{default})"
        browser.logs.add(Entry("dialog", params["type"], text, self.url, params["url"]))


def dialog_error(quote: Quote | None = None) -> Error:
    return Error(
        "dialog_open", "The page has opened a dialog.", "Ask the user to answer it in the browser.", quote=quote
    )
