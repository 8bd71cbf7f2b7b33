"""Decides each request of an isolated context, and each connection that its proxies are asked for.

The proxies are the boundary. They see only a host and a port, so they connect to those that a page's request was
approved for. The browser's own requests are not among them.
"""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from webken.browsing.isolated.confinement import Confinement
from webken.browsing.isolated.file_pages import may_load
from webken.browsing.isolated.provenance import Provenance
from webken.browsing.isolated.requests import Place, Request, as_http, remember
from webken.browsing.isolated.sockets import Sockets
from webken.browsing.tasks import spawn
from webken.model.caller import Capability
from webken.model.errors import Error
from webken.net import refusals
from webken.net.gate import Gate
from webken.net.network import Route, Streams
from webken.policy.redirects import redirect_fault
from webken.policy.targets import interpret
from webken.policy.urls import Url, parse_url, try_url

_EARLY_CONNECTION_SECONDS = 2


class Guard:
    page_gate: Gate
    """For the documents of tabs. Both gates are those of the latest call."""
    resource_gate: Gate

    def __init__(self, capability: Capability, report: Callable[[str, str], None]) -> None:
        self.capability = capability
        self.provenance = Provenance()
        self.sockets = Sockets()
        self.confinement = Confinement()
        self.visited: dict[str, None] = {}
        """The origins whose pages tabs have shown."""
        self.files: set[Path] = set()
        """The local documents that were approved."""
        self.wanted: dict[str, Url] = {}
        """By origin, what was stopped only for want of a grant."""
        self.reached_private = False
        self.is_in_call = False
        self.question: asyncio.Task[bool] | None = None
        """The prompt that a request waits for."""
        self._report = report
        self._refusals: dict[str, Error] = {}
        self._outages: dict[Place, Error] = {}

    def failure(self, text: str) -> Error | None:
        url = try_url(as_http(text))
        return url and (self._refusals.get(url.resource) or self._outages.get((url.host, url.port)))

    async def allows(self, request: Request) -> bool:
        url = try_url(request.url)
        if url and url.scheme == "file":
            return self._allows_file(request, url)
        return bool(url and await self._route(request, url))

    def announce_socket(self, request: Request) -> None:
        if url := try_url(as_http(request.url)):
            self.sockets.announce(request.id, request.session, (url.host, url.port), spawn(self._route(request, url)))

    async def _route(self, request: Request, url: Url) -> Route | None:
        self._refusals.pop(url.resource, None)
        self._outages.pop((url.host, url.port), None)
        try:
            return await self._check(request, url)
        except Error as error:
            self._refuse(request, url, error)
            return None

    async def _check(self, request: Request, url: Url) -> Route:
        gate = self.page_gate if request.is_page else self.resource_gate
        if request.kind == "WebSocket":
            gate = replace(gate, path_known=False)
        self.confinement.check(request, url)
        # Before a missing grant is noticed, so that a public page cannot make us ask for a private one.
        is_plainly_private = gate.decide(url, self.capability).private
        started_privately = is_plainly_private and await self._check_starter(gate, request, url)
        route = await gate.authorize(url, self.capability, ask=False)
        if route.private and not is_plainly_private:
            started_privately = await self._check_starter(gate, request, url)
        source = self.provenance.source_of(request) if request.is_page else None
        if source and not route.private and (cause := redirect_fault(source, url)):
            raise Error("refused", f"The redirect to {url.shown} was not followed: that is {cause}.")
        self.provenance.approve(request, route, started_privately=started_privately)
        if request.is_page:
            remember(self.visited, url.origin, None)
        return route

    async def _check_starter(self, gate: Gate, request: Request, url: Url) -> bool:
        """For a private address. True if nothing public led here, and False at the end of a sign-in."""
        is_return = self.capability == "browse" and self.provenance.is_return(request, url)
        if is_return and request.method == "GET":
            return False
        if await self.provenance.started_privately(request, url):
            return True
        if not is_return:
            raise refusals.from_public(url)
        if not await self._confirm_return(gate, request, url):
            raise refusals.return_not_confirmed(url, request.method)
        return False

    async def _confirm_return(self, gate: Gate, request: Request, url: Url) -> bool:
        if not self.is_in_call or (self.question and not self.question.done()):
            return False
        title = f"Let a public page send a {request.method} request to this private address? Some sign-ins end so."
        self.question = spawn(gate.confirm(title, url.shown, yes="Send it"))
        return await self.question

    def _allows_file(self, request: Request, url: Url) -> bool:
        self._refusals.pop(url.resource, None)
        realm = self.provenance.realms.get(request.session)
        asker = realm and try_url(realm.url)
        try:
            page = _real_path(asker) if asker and asker.scheme == "file" else None
            if not may_load(_real_path(url), request.kind, page, self.files, self.page_gate.cwd, Path.home().resolve()):
                raise Error("refused", "This local file is not approved.", "Navigate to it to approve it.")
        except Error as error:
            self._refuse(request, url, error)
            return False
        return True

    def _refuse(self, request: Request, url: Url, error: Error) -> None:
        remember(self._refusals, url.resource, error)
        if isinstance(error, refusals.Refused):
            self._report(request.url, error.cause)
        elif error.code == "not_permitted":
            if request.is_page or self.capability == "browse":
                remember(self.wanted, url.site, url)
            self._report(request.url, "its origin is not granted")
        elif error.code != "dns":
            self._report(request.url, error.message.rstrip("."))

    async def connect(self, host: str, port: int) -> Streams:
        """For the proxy that carries HTTP."""
        place, routes = _place(host, port), self.provenance.routes
        # The browser may connect before it tells us of the request.
        await self.provenance.until(lambda: place in routes, _EARLY_CONNECTION_SECONDS)
        route = routes.get(place)
        if route and route.private and not self.provenance.wants_private:
            route = None
        return await self._connect(route)

    async def connect_socket(self, host: str, port: int) -> Streams:
        """For the proxy that carries WebSockets."""
        return await self._connect(await self.sockets.take(_place(host, port)))

    async def _connect(self, route: Route | None) -> Streams:
        if route is None or not self.resource_gate.decide(route.url, self.capability, route.addresses).allowed:
            raise Error("refused", "No approved request is for this host.")
        place = (route.url.host, route.url.port)
        self.reached_private |= route.private
        try:
            return await self.page_gate.connect(route)
        except OSError as error:
            refused = isinstance(error, ConnectionRefusedError)
            message = "Nothing listens there." if refused else f"No connection: {error.strerror or 'timed out'}."
            remember(self._outages, place, Error("connection_refused" if refused else "network", message))
            raise
        except Error as error:
            remember(self._outages, place, error)
            raise


def _place(host: str, port: int) -> Place:
    url = parse_url(f"http://{f'[{host}]' if ':' in host and '[' not in host else host}:{port}")
    return url.host, url.port


def _real_path(url: Url) -> Path:
    try:
        return Path(str(interpret(url.href, lambda _: False))).resolve()
    except (OSError, RuntimeError, ValueError):
        raise Error("refused", "That is not a valid path.") from None
