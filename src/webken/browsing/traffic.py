"""A tab's requests: which are still under way, and how each ended."""

from dataclasses import dataclass, field
from time import monotonic

from webken.browsing.frames import FrameTree
from webken.browsing.logs import Entry, Kind
from webken.browsing.profile import Json
from webken.policy.caching import Caching, caching_of

REFUSALS = ("not_permitted", "refused")
_AWAITED = ("Document", "Fetch", "XHR", "Script", "Stylesheet")
_QUIET_STREAM = 0.3
"""Seconds of silence after which an answered request counts as a stream, or as a body that nobody reads."""
_MOST_TRACKED = 2000


@dataclass
class Request:
    method: str
    url: str
    type: str
    frame: str | None
    page: str
    started: float = field(default_factory=monotonic)
    last_data: float | None = None
    status: int | None = None
    error: str = ""


class Traffic:
    def __init__(self, tree: FrameTree) -> None:
        self._tree = tree
        self._open: dict[str, Request] = {}
        self.document: Request | None = None
        """The latest request for the tab's page, after its redirects."""
        self.last_active = 0.0
        self.caching = Caching()
        """The strictest of what the tab's documents, and the data that they fetched, allow."""

    def pending(self, since: float) -> list[Request]:
        """Begun after `since`, and likely to change the page when they end."""
        now = monotonic()
        return [
            request
            for request in self._open.values()
            if request.started >= since
            and request.type in _AWAITED
            and (request.last_data is None or now - request.last_data < _QUIET_STREAM)
        ]

    def is_idle(self, seconds: float) -> bool:
        waiting = any(request.status is None and request.type != "WebSocket" for request in self._open.values())
        return not waiting and monotonic() - self.last_active >= seconds

    def start_document(self) -> None:
        self._open = {key: request for key, request in self._open.items() if request is self.document}

    def event(self, method: str, params: Json) -> None:
        if method == "Network.requestWillBeSent":
            self._start(params, params["request"]["method"], params["request"]["url"], params.get("type", "Other"))
        elif method == "Network.webSocketCreated":
            self._start(params, "GET", params["url"], "WebSocket")
        elif request := self._open.get(params.get("requestId", "")):
            self._advance(request, method, params)

    def _start(self, params: Json, method: str, url: str, kind: str) -> None:
        # The browser asks for the icon by itself, so a missing one is no fault of the page.
        if url.startswith(("data:", "blob:", "chrome-extension:")) or (
            kind == "Other" and url.endswith("/favicon.ico")
        ):
            return
        if (earlier := self._open.get(params["requestId"])) and "redirectResponse" in params:
            self._log(earlier, "ok", str(params["redirectResponse"]["status"]))
        is_page = kind == "Document" and params.get("frameId") == self._tree.main.id
        frame = self._tree.frames.get(params.get("frameId", ""))
        asker = url if kind == "Document" else frame.url if frame else params.get("documentURL")
        request = self._open[params["requestId"]] = Request(
            method, url, kind, asker, url if is_page else self._tree.main.url
        )
        if is_page:
            self.document = request
        if len(self._open) > _MOST_TRACKED:
            del self._open[next(iter(self._open))]
        self.last_active = monotonic()

    def _advance(self, request: Request, method: str, params: Json) -> None:
        if method in ("Network.responseReceived", "Network.webSocketHandshakeResponseReceived"):
            request.status = status = params["response"]["status"]
            request.last_data = self.last_active = monotonic()
            if params["response"].get("mimeType") == "text/event-stream":
                request.type = "EventSource"
            if (request.method, status) == ("GET", 200) and request.type in ("Document", "Fetch", "XHR"):
                headers = {name.lower(): value for name, value in params["response"].get("headers", {}).items()}
                self.caching = self.caching.together_with(caching_of(headers))
            self._log(request, "failed" if status >= 400 else "ok", str(status))
        elif method == "Network.dataReceived":
            request.last_data = monotonic()
        elif method in ("Network.loadingFinished", "Network.webSocketClosed"):
            del self._open[params["requestId"]]
        elif method in ("Network.loadingFailed", "Network.webSocketFrameError"):
            del self._open[params["requestId"]]
            self._fail(request, params)

    def _fail(self, request: Request, params: Json) -> None:
        request.error = params.get("errorText") or params.get("errorMessage") or params.get("blockedReason", "")
        cause = self._tree.browser.profile.failure(request.url)
        already_logged = (cause and cause.code in REFUSALS) or (request.status or 0) >= 400
        if params.get("canceled") or already_logged:
            return
        cors = params.get("corsErrorStatus", {}).get("corsError")
        self._log(request, "failed", cause.message if cause else f"CORS {cors}" if cors else request.error)

    def _log(self, request: Request, label: str, outcome: str) -> None:
        text = f"{request.method} {request.url} {outcome}"
        kind: Kind = "success" if label == "ok" else "network"
        entry = Entry(kind, label, text, request.page, request.frame or request.page, request.url)
        self._tree.browser.logs.add(entry)
