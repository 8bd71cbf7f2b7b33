"""Decides each request of an isolated context, and each connection that its proxy is asked for.

The proxy is the boundary. It sees only a host and a port, so it connects to those that a page's request was approved
for, and to origins that the user granted by name. The browser's own requests are neither.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from webken.browsing.isolated.file_pages import may_load
from webken.model.caller import Capability
from webken.model.errors import Error
from webken.net.gate import Gate
from webken.net.network import Route, Streams
from webken.net.refusals import Refused
from webken.policy.redirects import redirect_fault
from webken.policy.targets import interpret
from webken.policy.urls import Url, parse_url, try_url

Place = tuple[str, int]
Key = TypeVar("Key")
Value = TypeVar("Value")
_MOST_REMEMBERED = 1000
_ANNOUNCEMENT_SECONDS = 2
_COMMIT_SECONDS = 1


class Guard:
    page_gate: Gate
    """For the documents of tabs. Both gates are those of the latest call."""
    resource_gate: Gate

    def __init__(self, capability: Capability, report: Callable[[str, str], None]) -> None:
        self.capability = capability
        self.files: set[Path] = set()
        """The local documents that were approved."""
        self.wanted: dict[str, Url] = {}
        """By origin, what was stopped only for want of a grant."""
        self.documents: dict[str, str] = {}
        """For each CDP session, the URL of the page, frame or worker that makes its requests."""
        self.reached_private = False
        self._report = report
        self._routes: dict[Place, Route] = {}
        self._refusals: dict[str, Error] = {}
        self._outages: dict[Place, Error] = {}
        self._destinations: dict[str, Url] = {}
        """For each tab's session, where it was last allowed to navigate."""
        self._changed = asyncio.Event()

    def commit(self, session: str, url: str | None) -> None:
        """The session holds a new document, or with None has ended."""
        self._destinations.pop(session, None)
        if url is None:
            self.documents.pop(session, None)
        else:
            self.documents[session] = url.removeprefix("blob:")
        self._changed.set()

    def failure(self, text: str) -> Error | None:
        url = try_url(_as_http(text))
        return url and (self._refusals.get(url.resource) or self._outages.get((url.host, url.port)))

    async def allows(self, session: str, text: str, kind: str, *, is_page: bool = False, source: str = "") -> bool:
        """Whether a request may go. `source` is the URL that redirected here. Never asks the user."""
        url = try_url(_as_http(text))
        if url is None:
            return False
        self._refusals.pop(url.resource, None)
        self._outages.pop((url.host, url.port), None)
        try:
            if url.scheme == "file":
                self._check_file(session, url, kind)
            else:
                await self._check(session, url, is_page, source)
        except Error as error:
            _remember(self._refusals, url.resource, error)
            if error.code != "dns":
                self._report(text, self._reason(url, error, is_page))
            return False
        finally:
            self._changed.set()
        return True

    async def _check(self, session: str, url: Url, is_page: bool, source: str) -> None:
        gate = self.page_gate if is_page else self.resource_gate
        is_private = gate.decide(url, self.capability).private
        if is_private and not is_page:
            await self._check_asker(session)
        route = await gate.authorize(url, self.capability, ask=False)
        if route.private and not is_private and not is_page:
            await self._check_asker(session)
        if source and not route.private and (cause := redirect_fault(parse_url(source), url)):
            raise Error("refused", f"The redirect to {url.shown} was not followed: that is {cause}.")
        if is_page:
            self._destinations[session] = url
        _remember(self._routes, (url.host, url.port), route)

    async def _check_asker(self, session: str) -> None:
        # A new document's first requests can overtake the news that it is there.
        await self._until(lambda: self._is_local(session) or session not in self._destinations, _COMMIT_SECONDS)
        if not self._is_local(session):
            raise Error("refused", "A public page may not reach a private address.")

    def _is_local(self, session: str) -> bool:
        url = try_url(self.documents.get(session, ""))
        route = url and self._routes.get((url.host, url.port))
        return bool(url and (url.scheme == "file" or (route and route.private)))

    def _check_file(self, session: str, url: Url, kind: str) -> None:
        asker = try_url(self.documents.get(session, ""))
        page = _real_path(asker) if asker and asker.scheme == "file" else None
        if not may_load(_real_path(url), kind, page, self.files, self.page_gate.cwd, Path.home().resolve()):
            raise Error("refused", "This local file is not approved.", "Navigate to it to approve it.")

    def _reason(self, url: Url, error: Error, is_page: bool) -> str:
        if isinstance(error, Refused):
            return error.cause
        if error.code != "not_permitted":
            return error.message.rstrip(".")
        if is_page or self.capability == "browse":
            _remember(self.wanted, url.site, url)
        return "its origin is not granted"

    async def connect(self, host: str, port: int) -> Streams:
        """For the proxy."""
        url = parse_url(f"http://{f'[{host}]' if ':' in host and '[' not in host else host}:{port}")
        place = (url.host, url.port)
        route = self._routes.get(place) or await self._granted_route(url)
        if route is None:
            # A WebSocket or an early connection can overtake the event that tells us of it.
            await self._until(lambda: place in self._routes, _ANNOUNCEMENT_SECONDS)
            route = self._routes.get(place)
        if route is None or not self._still_allowed(route):
            raise Error("refused", "No approved request is for this host.")
        self.reached_private |= route.private
        try:
            return await self.page_gate.connect(route)
        except OSError as error:
            refused = isinstance(error, ConnectionRefusedError)
            message = "Nothing listens there." if refused else f"No connection: {error.strerror or 'timed out'}."
            _remember(self._outages, place, Error("connection_refused" if refused else "network", message))
            raise
        except Error as error:
            _remember(self._outages, place, error)
            raise

    async def _granted_route(self, plain: Url) -> Route | None:
        secure = parse_url(f"https://{plain.authority}:80" if plain.port == 80 else f"https://{plain.authority}")
        for url in (plain, secure):
            if self.resource_gate.decide(url, self.capability).reason in ("allow_list", "granted"):
                return await self.resource_gate.authorize(url, self.capability, ask=False)
        return None

    def _still_allowed(self, route: Route) -> bool:
        if not self.resource_gate.decide(route.url, self.capability, route.addresses).allowed:
            return False
        is_destination = any(
            (url.host, url.port) == (route.url.host, route.url.port) for url in self._destinations.values()
        )
        return not route.private or is_destination or any(map(self._is_local, self.documents))

    async def _until(self, condition: Callable[[], bool], seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._changed.clear()
                    await self._changed.wait()


def _as_http(url: str) -> str:
    return "http" + url.removeprefix("ws") if url.startswith(("ws:", "wss:")) else url


def _real_path(url: Url) -> Path:
    try:
        return Path(str(interpret(url.href, lambda _: False))).resolve()
    except (OSError, RuntimeError, ValueError):
        raise Error("refused", "That is not a valid path.") from None


def _remember(kept: dict[Key, Value], key: Key, value: Value) -> None:
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > _MOST_REMEMBERED:
        del kept[next(iter(kept))]
