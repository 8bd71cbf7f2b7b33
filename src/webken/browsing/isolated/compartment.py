"""A fresh browser context behind its own proxy, with every tab, frame and worker in it put under guard."""

import asyncio
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from webken.browsing.isolated.chromium import Chromium
from webken.browsing.isolated.downloads import Downloads
from webken.browsing.isolated.guard import Guard
from webken.browsing.isolated.process import Process
from webken.browsing.isolated.provenance import Provenance
from webken.browsing.isolated.requests import Request, paused_request
from webken.browsing.isolated.site_data import SiteStorage
from webken.browsing.profile import CdpError, Json, Listener
from webken.browsing.tasks import spawn
from webken.net.egress import EgressProxy
from webken.policy.urls import Url, try_url
from webken.store.output_files import OutputFiles

_UNREAD_KINDS = ("Image", "Media", "Font")
_LOADS_BETWEEN_SWEEPS = 25


class Compartment:
    storage: SiteStorage
    """Set once it is open."""

    def __init__(self, chromium: Chromium, process: Process, guard: Guard, listener: Listener) -> None:
        self.id = ""
        self.process = process
        self.guard = guard
        self.downloads: Downloads | None = None
        self.closed = False
        self.tabs: dict[str, str] = {}
        """The CDP session of each tab."""
        self._chromium = chromium
        self._listener = listener
        self._provenance = guard.provenance = Provenance()
        self._proxies = EgressProxy(guard.connect), EgressProxy(guard.connect_socket)
        self._targets: dict[str, tuple[str, str | None]] = {}
        """For each CDP session, its target and its tab."""
        self._has_private_service_worker = False
        self._unused_popups: set[str] = set()
        self._loads = count(1)

    async def open(self, files: OutputFiles | None) -> None:
        """Without `files` it only reads: it loads no pictures and keeps no downloads."""
        try:
            web, sockets = [await each.start() for each in self._proxies]
            # WebSockets take the `socks` rule. Without the bypass list, requests to loopback would skip the proxies.
            proxy = {"proxyServer": f"http={web};https={web};socks={sockets}", "proxyBypassList": "<-loopback>"}
            self.id = (await self.command("Target.createBrowserContext", **proxy))["browserContextId"]
        except BaseException:
            self._close_proxies()
            raise
        self._chromium.tenants[self.id] = self
        self.storage = SiteStorage(self.process, self.id)
        behavior: Json = {"behavior": "deny"}
        if files:
            folder = Path(self.process.folder, "downloads")
            self.downloads = Downloads(folder, files, self._listener, self._cancel_download)
            behavior = {"behavior": "allowAndName", "downloadPath": str(folder), "eventsEnabled": True}
        await self.command("Browser.setDownloadBehavior", browserContextId=self.id, **behavior)

    async def command(self, method: str, **params: Any) -> Json:
        return await self.process.send(None, method, params)

    async def close_tab(self, tab: str) -> None:
        if session := self.tabs.get(tab):
            self._detach(session)
            await self.command("Target.closeTarget", targetId=tab)

    async def aclose(self) -> None:
        self.closed = True
        self._close_proxies()
        if self._chromium.tenants.pop(self.id, None):
            with suppress(CdpError):
                await asyncio.shield(spawn(self.command("Target.disposeBrowserContext", browserContextId=self.id)))

    def evicted(self, reason: str) -> None:
        self.closed = True
        self._close_proxies()
        self._listener.lost(reason)

    def _close_proxies(self) -> None:
        for proxy in self._proxies:
            proxy.close()

    def _cancel_download(self, guid: str) -> None:
        spawn(self.command("Browser.cancelDownload", guid=guid, browserContextId=self.id))

    def order(self, tab: str, url: str | None) -> None:
        """A step sends the tab to this URL, or with None loads its page again."""
        self._provenance.order(self.tabs[tab], url)

    def receive(self, session: str | None, method: str, params: Json) -> None:
        if self.storage.takes(session, method, params):
            return
        if method == "Target.attachedToTarget":
            self._attach(session, params["sessionId"], params["targetInfo"])
        elif method == "Target.detachedFromTarget":
            self._detach(params["sessionId"])
        elif method.startswith("Browser.download") and self.downloads:
            self.downloads.event(method, params)
        if self.closed or session is None or session not in self._targets:
            return
        target, tab = self._targets[session]
        if method == "Fetch.requestPaused":
            spawn(self._judge(paused_request(session, target, target == tab, params)))
            return
        self._observe(session, method, params)
        if tab:
            self._listener.event(tab, None if target == tab else session, method, params)

    def _observe(self, session: str, method: str, params: Json) -> None:
        target, tab = self._targets[session]
        if method == "Network.webSocketCreated":
            self.guard.announce_socket(Request(params["requestId"], session, params["url"], "WebSocket"))
        elif method == "Network.webSocketClosed":
            self.guard.sockets.close(params["requestId"])
        elif method in ("Page.frameRequestedNavigation", "Page.windowOpen"):
            self._provenance.announce(session, params["url"])
        elif method == "Page.frameNavigated" and (frame := params["frame"])["id"] == target:
            self._commit(session, frame.get("unreachableUrl") or frame["url"], tab if target == tab else None)
        elif method == "Page.navigatedWithinDocument" and params["frameId"] == target:
            self._provenance.realms[session].url = params["url"]
        elif method == "Page.frameStoppedLoading" and params["frameId"] == target:
            self._provenance.stop_loading(session)

    def _attach(self, parent: str | None, session: str, target: Json) -> None:
        kind, target_id = target["type"], target["targetId"]
        tab = target_id if kind == "page" else self._targets[parent][1] if parent in self._targets else None
        self._targets[session] = target_id, tab
        if "openerId" in target:
            # Its URL is only where it is going, and the frame that opened it need not be the tab's own.
            opener = next(
                (key for key, (each, _) in self._targets.items() if each == target.get("openerFrameId")), None
            )
            self._provenance.attach(session, "", opener)
        else:
            self._provenance.attach(session, target["url"], parent if kind == "worker" else None)
        commands: dict[str, Json] = {"Fetch.enable": {}}
        if tab is None:
            commands |= {"Network.enable": {"maxTotalBufferSize": 0}, "Runtime.runIfWaitingForDebugger": {}}
        for method, params in commands.items():
            spawn(self.process.send(session, method, params))
        if kind == "page":
            self.tabs[target_id] = session
            if "openerId" in target:
                self._unused_popups.add(target_id)
        if kind == "service_worker" and self._provenance.realms[session].is_local:
            self._has_private_service_worker = True
        self._bypass_service_workers()
        if kind == "page":
            self._listener.tab_opened(target_id)

    def _bypass_service_workers(self) -> None:
        """A private origin's service worker would take a public page's navigation, and send it on as its own."""
        if self._has_private_service_worker and self._provenance.has_public:
            for session in self.tabs.values():
                spawn(self.process.send(session, "Network.setBypassServiceWorker", {"bypass": True}))

    def _detach(self, session: str) -> None:
        target, tab = self._targets.pop(session, ("", None))
        self._provenance.detach(session)
        self.guard.sockets.close_all_of(session)
        if target == tab:
            for inner in [each for each, (_, owner) in self._targets.items() if owner == tab]:
                self._detach(inner)
            del self.tabs[target]
            self._unused_popups.discard(target)
            self._listener.tab_closed(target)

    def _commit(self, session: str, url: str, tab: str | None) -> None:
        if tab and url.startswith(("blob:", "data:", "filesystem:")):
            self._listener.blocked(url[:100], "a tab shows only http, https and file pages")
            if not self._close_if_unused(tab):
                spawn(self.process.send(session, "Runtime.evaluate", {"expression": "history.back()"}))
        elif url != "about:blank" or tab not in self._unused_popups:
            self._unused_popups.discard(tab or "")
            self._provenance.commit(session, url)
            self.guard.sockets.close_all_of(session)
            # With memory to spare, a renderer keeps hundreds of its dead documents.
            if tab and next(self._loads) % _LOADS_BETWEEN_SWEEPS == 0:
                spawn(self.process.send(session, "HeapProfiler.collectGarbage", {}))

    def _close_if_unused(self, tab: str) -> bool:
        if tab not in self._unused_popups:
            return False
        self._listener.tab_closed(tab)
        spawn(self.close_tab(tab))
        return True

    async def _judge(self, request: Request) -> None:
        """If this fails in any way, the request stays paused."""
        session, paused = request.session, {"requestId": request.id}
        source = self._provenance.source_of(request) if request.is_page else None
        if secure := _upgraded(source, request.url):
            self._provenance.pass_on(request, secure)
            redirect = {"responseCode": 307, "responseHeaders": [{"name": "Location", "value": secure.href}]}
            await self.process.send(session, "Fetch.fulfillRequest", paused | redirect)
        elif (self.downloads or request.kind not in _UNREAD_KINDS) and await self.guard.allows(request):
            if request.kind == "Document":
                self._bypass_service_workers()
            await self.process.send(session, "Fetch.continueRequest", paused)
        else:
            # An aborted navigation leaves the tab on the page that it was on, where any other shows an error page.
            reason = "Aborted" if request.is_page else "BlockedByClient"
            await self.process.send(session, "Fetch.failRequest", paused | {"errorReason": reason})
            if request.is_page and session in self._targets:
                self._close_if_unused(self._targets[session][0])


def _upgraded(source: Url | None, target: str) -> Url | None:
    """Servers behind a proxy often redirect to http:// for their own HTTPS pages."""
    url = try_url(target)
    if source and url and (source.scheme, url.scheme, source.host) == ("https", "http", url.host):
        return url.as_https() if url.as_https().resource not in (source.resource, url.resource) else None
    return None
