"""A tab's requests: which are still under way, and how each ended."""

from dataclasses import dataclass, field
from time import monotonic

from webken.browsing.bodies import response_body
from webken.browsing.frames import FrameTree
from webken.browsing.logs import Entry, Exchange, Kind
from webken.browsing.profile import Json
from webken.browsing.sockets import Sockets
from webken.browsing.tasks import spawn
from webken.policy.caching import Caching, caching_of

REFUSALS = ("not_permitted", "refused")
_CONTENT = ("Document", "Fetch", "XHR")
_AWAITED = ("Document", "Fetch", "XHR", "Script", "Stylesheet")
_QUIET_STREAM = 0.3
"""Seconds of silence after which an answered request counts as a stream, or as a body that nobody reads."""
_MOST_TRACKED = 2000
_POLL_SECONDS = 2.0
_POLL_GAP = 0.1
"""A request is a long poll if one like it was open for seconds and has ended only this long ago."""


@dataclass
class Request:
    method: str
    url: str
    type: str
    frame: str | None
    page: str
    exchange: Exchange
    document: int | None
    is_awaited: bool
    started: float = field(default_factory=monotonic)
    last_data: float | None = None
    is_being_read: bool = False
    status: int | None = None
    error: str = ""


class Traffic:
    def __init__(self, tree: FrameTree) -> None:
        self._tree = tree
        self._open: dict[str, Request] = {}
        self.document: Request | None = None
        """The latest request for the tab's page, after its redirects."""
        self.last_active = 0.0
        self.sockets = Sockets()
        self._last_poll = ("", 0.0)
        self.caching = Caching()
        """The strictest of what the tab's documents, and the data that they fetched, allow."""

    def pending(self, since: float) -> list[Request]:
        """Begun after `since`, and likely to change the page when they end."""
        now = monotonic()
        return [
            request
            for request in self._open.values()
            if request.started >= since
            and request.is_awaited
            and request.type in _AWAITED
            and (request.last_data is None or now - request.last_data < _QUIET_STREAM)
        ]

    def is_streaming(self, since: float) -> bool:
        """An answer to an action has begun and not ended. A stream that a new page opens is likelier to have no end."""
        if self.document and self.document.started >= since:
            return False
        return any(
            request.started >= since and request.is_awaited and request.is_being_read and request.type == "Fetch"
            for request in self._open.values()
        )

    def is_idle(self, seconds: float) -> bool:
        waiting = any(request.status is None and request.is_awaited for request in self._open.values())
        return not waiting and monotonic() - self.last_active >= seconds

    def start_document(self) -> None:
        self.sockets.clear()
        self._open = {key: request for key, request in self._open.items() if request is self.document}

    def event(self, session: str | None, method: str, params: Json) -> None:
        if method.startswith("Network.webSocket"):
            self.sockets.event(method, params["requestId"], params.get("response", {}).get("payloadData", ""))
        if method == "Network.requestWillBeSent":
            self._start(
                session, params, params["request"]["method"], params["request"]["url"], params.get("type", "Other")
            )
        elif method == "Network.webSocketCreated":
            self._start(session, params, "GET", params["url"], "WebSocket")
        elif request := self._open.get(params.get("requestId", "")):
            self._advance(request, method, params)

    def _start(self, session: str | None, params: Json, method: str, url: str, kind: str) -> None:
        # The browser asks for the icon by itself, so a missing one is no fault of the page.
        if url.startswith(("data:", "blob:", "chrome-extension:")) or (
            kind == "Other" and url.endswith("/favicon.ico")
        ):
            return
        if (earlier := self._open.get(params["requestId"])) and "redirectResponse" in params:
            earlier.exchange.received = ""
            if earlier.type in _CONTENT:
                self.caching = self.caching.reached_by(_caching_of(params["redirectResponse"]))
            self._log(earlier, "ok", str(params["redirectResponse"]["status"]))
        is_page = kind == "Document" and params.get("frameId") == self._tree.main.id
        frame = self._tree.frames.get(params.get("frameId", ""))
        asker = url if kind == "Document" else frame.url if frame else params.get("documentURL")
        page = url if is_page else self._tree.main.url
        asked = params.get("request", {})
        sent = asked.get("postData") if asked.get("hasPostData") else ""
        exchange = Exchange(self._tree.tab_id, session, params["requestId"], sent, is_script=kind == "Script")
        document = None if is_page else self._tree.document
        request = Request(method, url, kind, asker, page, exchange, document, self._is_awaited(url, kind, params))
        self._open[params["requestId"]] = request
        if is_page:
            self.document = request
        if len(self._open) > _MOST_TRACKED:
            del self._open[next(iter(self._open))]
        self.last_active = monotonic()

    def _is_awaited(self, url: str, kind: str, params: Json) -> bool:
        # A shared or service worker's script is reported as asked for here, and as loaded elsewhere.
        is_worker = kind in ("Script", "Other") and not params.get("loaderId")
        polled, ended = self._last_poll
        is_poll = kind != "Document" and url.partition("?")[0] == polled and monotonic() - ended < _POLL_GAP
        return not (is_worker or is_poll or kind == "WebSocket")

    def _advance(self, request: Request, method: str, params: Json) -> None:
        if method in ("Network.responseReceived", "Network.webSocketHandshakeResponseReceived"):
            request.status = request.exchange.status = status = params["response"]["status"]
            request.last_data = self.last_active = monotonic()
            request.exchange.media_type = params["response"].get("mimeType", "")
            if monotonic() - request.started > _POLL_SECONDS or not request.is_awaited:
                self._last_poll = request.url.partition("?")[0], monotonic()
            if params["response"].get("mimeType") == "text/event-stream":
                request.type = "EventSource"
            if (request.method, status) == ("GET", 200) and request.type in _CONTENT:
                self.caching = self.caching.together_with(_caching_of(params["response"]))
            self._log(request, "failed" if status >= 400 else "ok", str(status))
        elif method == "Network.dataReceived":
            request.last_data, request.is_being_read = monotonic(), True
        elif method in ("Network.loadingFinished", "Network.webSocketClosed"):
            del self._open[params["requestId"]]
            if (request.status or 0) >= 400 and request.type in _AWAITED:
                # The browser forgets it when the page goes.
                spawn(response_body(self._tree.browser.profile, request.exchange))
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
        entry.exchange, entry.document = request.exchange, request.document
        self._tree.browser.logs.add(entry)


def _caching_of(response: Json) -> Caching:
    return caching_of({name.lower(): value for name, value in response.get("headers", {}).items()})
