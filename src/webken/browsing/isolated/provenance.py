"""Who started a request: a step, a private page, or a public page or server, which may reach no private address.

Each origin has a process, and so a CDP session, of its own, which tells who asks for a subresource. A navigation shows
only in the frame that it moves, and another frame or window may have started it. So once a public page has been shown,
a navigation counts as private only on evidence that a public page cannot forge.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

from webken.browsing.isolated.requests import Place, Request, remember
from webken.net.network import Route
from webken.policy.urls import Url, try_url

_EVIDENCE_SECONDS = 1
"""A request can overtake the news of the document, or of the click, that it came from."""
_ANNOUNCEMENT_LASTS = 5


class Hop(NamedTuple):
    url: Url
    is_private: bool
    """This hop, each before it, and whoever started them."""
    passed_public: bool


@dataclass
class Realm:
    """A tab, a frame of another origin, or a worker."""

    url: str = ""
    is_local: bool = False
    """Its document came from a private address or a file."""
    arriving: Route | None = None
    """The document that it was last allowed to ask for, until that is in place."""
    ordered: str = ""
    """The URL that a step has sent this tab to."""
    homes: set[str] = field(default_factory=set)
    """The private origins that this tab has been on since a step last sent it somewhere."""


class Provenance:
    def __init__(self) -> None:
        self.realms: dict[str, Realm] = {}
        """By CDP session."""
        self.routes: dict[Place, Route] = {}
        """The latest approved request to each place."""
        self.has_public = False
        """Some tab or frame has been given a public page."""
        self._hops: dict[str, Hop] = {}
        self._announced: dict[str, float] = {}
        """When a private page last said that it would navigate to each URL."""
        self._changed = asyncio.Event()

    # What the browser reports.

    def attach(self, session: str, url: str, maker: str | None) -> None:
        """A pop-up or a dedicated worker starts as what made it."""
        if made_by := self.realms.get(maker or ""):
            homes = set(made_by.homes) if made_by.is_local else set()
            self.realms[session] = Realm(made_by.url, made_by.is_local, homes=homes)
        else:
            self.realms[session] = Realm()
            self.commit(session, url)

    def detach(self, session: str) -> None:
        self.realms.pop(session, None)
        self._changed.set()

    def commit(self, session: str, url: str) -> None:
        realm = self.realms[session]
        realm.url = url.removeprefix("blob:")
        realm.is_local = url.startswith("file:") or self._is_private(realm.url)
        self.stop_loading(session)

    def stop_loading(self, session: str) -> None:
        self.realms[session].arriving = None
        self._changed.set()

    def announce(self, session: str, text: str) -> None:
        """A script, link or form in this session asks for a navigation, of any frame or window."""
        if self._is_local(session) and (url := try_url(text)):
            remember(self._announced, url.resource, monotonic())
            self._changed.set()

    def order(self, session: str, text: str | None) -> None:
        """A step sends the tab to this URL, which ends any sign-in, or with None loads its page again."""
        realm = self.realms[session]
        url = try_url(text or realm.url)
        realm.ordered = url.resource if url else ""
        if text:
            realm.homes.clear()

    # What the guard asks.

    def source_of(self, request: Request) -> Url | None:
        hop = self._hops.get(request.redirect_of)
        return hop.url if hop else None

    async def started_privately(self, request: Request, url: Url) -> bool:
        if request.redirect_of:
            hop = self._hops.get(request.redirect_of)
            return bool(hop and hop.is_private)
        realm = self.realms.get(request.session)
        if realm is None:
            return False
        if request.is_page and realm.ordered == url.resource:
            realm.ordered = ""
            return True
        if not self.has_public:
            return True
        patience = _EVIDENCE_SECONDS if self.wants_private else 0
        is_started = await self.until(lambda: self._has_evidence(request, url), patience)
        self._announced.pop(url.resource, None)
        return is_started

    def _has_evidence(self, request: Request, url: Url) -> bool:
        if request.kind == "Document" and monotonic() - self._announced.get(url.resource, -1e9) < _ANNOUNCEMENT_LASTS:
            return True
        has_private_referrer = self._is_private(request.header("referer"))
        if request.is_page:
            # A step back in history repeats the referrer, whichever page takes that step.
            return has_private_referrer and self._is_local(request.session)
        return has_private_referrer or self._is_local(request.session)

    def is_return(self, request: Request, url: Url) -> bool:
        """Whether a tab that left this private origin for a public one is coming back, as a sign-in ends."""
        realm, hop = self.realms.get(request.session), self._hops.get(request.redirect_of)
        if not (request.is_page and realm and url.origin in realm.homes):
            return False
        return not realm.is_local or bool(hop and hop.passed_public)

    def approve(self, request: Request, route: Route, *, started_privately: bool) -> None:
        url, earlier = route.url, self._hops.get(request.redirect_of)
        passed_public = not route.private or bool(earlier and earlier.passed_public)
        remember(self._hops, request.id, Hop(url, started_privately and route.private, passed_public))
        remember(self.routes, (url.host, url.port), route)
        if request.kind == "Document" and not route.private:
            self.has_public = True
        if request.is_root and (realm := self.realms.get(request.session)):
            realm.arriving = route
            if request.is_page and route.private:
                realm.homes.add(url.origin)
        self._changed.set()

    def pass_on(self, request: Request, url: Url) -> None:
        """We answer this request ourselves, with a redirect to the same host."""
        if hop := self._hops.get(request.redirect_of):
            remember(self._hops, request.id, hop._replace(url=url))

    @property
    def wants_private(self) -> bool:
        """Whether anything is open that may have a use for a private connection."""
        return any(each.is_local or (each.arriving and each.arriving.private) for each in self.realms.values())

    async def until(self, condition: Callable[[], bool], seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._changed.clear()
                    await self._changed.wait()
        return condition()

    def _is_local(self, session: str) -> bool:
        realm = self.realms.get(session)
        return bool(realm and realm.is_local and (realm.arriving is None or realm.arriving.private))

    def _is_private(self, text: str) -> bool:
        url = try_url(text)
        route = url and self.routes.get((url.host, url.port))
        return bool(route and route.private)
