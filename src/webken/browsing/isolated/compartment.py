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
from webken.browsing.profile import CdpError, Json, Listener
from webken.browsing.tasks import spawn
from webken.net.egress import EgressProxy
from webken.policy.urls import try_url
from webken.store.output_files import OutputFiles

_UNREAD_KINDS = ("Image", "Media", "Font")
_LOADS_BETWEEN_SWEEPS = 25


class Compartment:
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
        self._proxy = EgressProxy(guard.connect)
        self._targets: dict[str, tuple[str, str | None]] = {}
        """For each CDP session, its target and its tab."""
        self._asked: dict[str, tuple[str, str]] = {}
        """For each tab, the id and URL of its latest request for a page."""
        self._unused_popups: set[str] = set()
        self._loads = count(1)

    async def open(self, files: OutputFiles | None) -> None:
        """Without `files` it only reads: it loads no pictures and keeps no downloads."""
        try:
            # Without the bypass list, requests to loopback would skip the proxy.
            proxy = {"proxyServer": await self._proxy.start(), "proxyBypassList": "<-loopback>"}
            self.id = (await self.command("Target.createBrowserContext", **proxy))["browserContextId"]
        except BaseException:
            self._proxy.close()
            raise
        self._chromium.tenants[self.id] = self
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
        self._proxy.close()
        if self._chromium.tenants.pop(self.id, None):
            with suppress(CdpError):
                await asyncio.shield(spawn(self.command("Target.disposeBrowserContext", browserContextId=self.id)))

    def evicted(self, reason: str) -> None:
        self.closed = True
        self._proxy.close()
        self._listener.lost(reason)

    def _cancel_download(self, guid: str) -> None:
        spawn(self.command("Browser.cancelDownload", guid=guid, browserContextId=self.id))

    def receive(self, session: str | None, method: str, params: Json) -> None:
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
            spawn(self._judge(session, params))
            return
        if method in ("Network.webSocketCreated", "Network.webTransportCreated"):
            spawn(self.guard.allows(session, params["url"], "WebSocket"))
        elif method == "Page.frameNavigated" and params["frame"]["id"] == target:
            self._commit(session, params["frame"]["url"], tab if target == tab else None)
        if tab:
            self._listener.event(tab, None if target == tab else session, method, params)

    def _attach(self, parent: str | None, session: str, target: Json) -> None:
        kind, target_id = target["type"], target["targetId"]
        tab = target_id if kind == "page" else self._targets[parent][1] if parent in self._targets else None
        self._targets[session] = target_id, tab
        maker = self.tabs.get(target.get("openerId", "")) if kind == "page" else parent if kind == "worker" else None
        self.guard.commit(session, self.guard.documents.get(maker or "", target["url"]))
        commands: dict[str, Json] = {"Fetch.enable": {}}
        if tab is None:
            commands |= {"Network.enable": {"maxTotalBufferSize": 0}, "Runtime.runIfWaitingForDebugger": {}}
        for method, params in commands.items():
            spawn(self.process.send(session, method, params))
        if kind == "page":
            self.tabs[target_id] = session
            if "openerId" in target:
                self._unused_popups.add(target_id)
            self._listener.tab_opened(target_id)

    def _detach(self, session: str) -> None:
        target, tab = self._targets.pop(session, ("", None))
        self.guard.commit(session, None)
        if target == tab:
            for inner in [each for each, (_, owner) in self._targets.items() if owner == tab]:
                self._detach(inner)
            del self.tabs[target]
            self._asked.pop(target, None)
            self._unused_popups.discard(target)
            self._listener.tab_closed(target)

    def _commit(self, session: str, url: str, tab: str | None) -> None:
        if tab and url.startswith(("blob:", "data:", "filesystem:")):
            self._listener.blocked(url[:100], "a tab shows only http, https and file pages")
            if not self._close_if_unused(tab):
                spawn(self.process.send(session, "Runtime.evaluate", {"expression": "history.back()"}))
        elif url != "about:blank" or tab not in self._unused_popups:
            self._unused_popups.discard(tab or "")
            self.guard.commit(session, url)
            # With memory to spare, a renderer keeps hundreds of its dead documents.
            if tab and next(self._loads) % _LOADS_BETWEEN_SWEEPS == 0:
                spawn(self.process.send(session, "HeapProfiler.collectGarbage", {}))

    def _close_if_unused(self, tab: str) -> bool:
        if tab not in self._unused_popups:
            return False
        self._listener.tab_closed(tab)
        spawn(self.close_tab(tab))
        return True

    async def _judge(self, session: str, paused: Json) -> None:
        """If this fails in any way, the request stays paused."""
        url, kind, tab = paused["request"]["url"], paused["resourceType"], paused.get("frameId", "")
        is_page, source = kind == "Document" and tab in self.tabs, ""
        request = {"requestId": paused["requestId"]}
        if is_page:
            earlier, source = self._asked.get(tab, ("", ""))
            source = source if earlier == paused.get("redirectedRequestId") else ""
            self._asked[tab] = paused["requestId"], url
        if secure := _upgraded(source, url):
            redirect = {"responseCode": 307, "responseHeaders": [{"name": "Location", "value": secure}]}
            self._asked[tab] = paused["requestId"], ""
            await self.process.send(session, "Fetch.fulfillRequest", request | redirect)
        elif (self.downloads or kind not in _UNREAD_KINDS) and await self.guard.allows(
            session, url, kind, is_page=is_page, source=source
        ):
            await self.process.send(session, "Fetch.continueRequest", request)
        else:
            # An aborted navigation leaves the tab on the page that it was on, where any other shows an error page.
            reason = "Aborted" if is_page else "BlockedByClient"
            await self.process.send(session, "Fetch.failRequest", request | {"errorReason": reason})
            self._close_if_unused(tab if is_page else "")


def _upgraded(source: str, target: str) -> str | None:
    """Servers behind a proxy often redirect to http:// for their own HTTPS pages."""
    origin, url = try_url(source), try_url(target)
    if origin and url and (origin.scheme, url.scheme, origin.host) == ("https", "http", url.host):
        return url.as_https().href if url.as_https().resource not in (origin.resource, url.resource) else None
    return None
