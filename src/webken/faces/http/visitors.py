"""Keeping the server's callers apart.

A caller with a handle has a session of its own, with its own browser and stored results. The others share one, in
which nothing can be reached without its URL or its unguessable id.
"""

import asyncio
import hmac
import logging
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from webken.faces.offering import Offer
from webken.model.caller import Caller
from webken.model.errors import Error
from webken.model.result import Result
from webken.session import Session
from webken.tools.declaration import Tool

HANDLE = "session"
MOST_SESSIONS = 256
MOST_BROWSERS = 8
_OPERATORS_FAULTS = ("bad_settings", "bad_grants", "cannot_write")
_log = logging.getLogger("uvicorn.error")


class _RemoteSession(Session):
    is_shared = False

    async def run(self, tool: Tool, arguments: Mapping[str, Any] | None, caller: Caller | None) -> Result[Any]:
        if self.is_shared and tool.name == "web_recall" and not (arguments or {}).get("id"):
            message = "On this server, web_recall needs the `id` of a result."
            raise Error("bad_arguments", message, "Give it with your `query`.")
        try:
            return await super().run(tool, arguments, caller)
        except Error as error:
            if error.code not in _OPERATORS_FAULTS:
                raise
            # These name the operator's files.
            _log.error("%s", error)
            raise Error(error.code, "This server has a fault of its own.", "Its log names the cause.") from None


@dataclass
class _Visitor:
    session: Session = field(default_factory=_RemoteSession)
    calls: int = 0
    browsing_calls: int = 0

    @property
    def has_browser(self) -> bool:
        from webken.browsing.browsers import Browsers

        return self.browsing_calls > 0 or self.session.resources.shared(Browsers).status().open


class Visitors:
    def __init__(self) -> None:
        self._key = secrets.token_bytes(32)
        self._visitors: dict[str, _Visitor] = {}
        """The least recently used comes first."""
        self.shared = _RemoteSession()
        self.shared.is_shared = True

    def new_handle(self) -> str:
        """Signed, so that it costs nothing until it is used and nobody can choose a guessable one."""
        return self._signed(secrets.token_hex(12))

    def issued(self, handle: object) -> bool:
        return isinstance(handle, str) and handle.isascii() and hmac.compare_digest(handle, self._signed(handle[:24]))

    async def run(self, offer: Offer, arguments: Mapping[str, Any], caller: Caller, handle: str | None) -> Result[Any]:
        """`handle` is the one that the connection carries, if any. One among the arguments comes first."""
        arguments = dict(arguments)
        handle = arguments.pop(HANDLE, None) or handle
        if handle is None and offer.read_only:
            return await offer.run(self.shared, arguments, caller)
        is_new, handle = handle is None, handle or self.new_handle()
        async with self._session_of(handle, browsing=not offer.read_only) as session:
            result = await offer.run(session, arguments, replace(caller, reserve=is_new))
        note = f'To keep this browser, pass "{HANDLE}": "{handle}"'
        return replace(result, text=f"{result.text}\n{note}") if is_new else result

    async def end(self, handle: str) -> None:
        if visitor := self._visitors.pop(handle, None):
            await visitor.session.aclose()

    async def aclose(self) -> None:
        await asyncio.gather(self.shared.aclose(), *map(self.end, list(self._visitors)))

    @asynccontextmanager
    async def _session_of(self, handle: str, *, browsing: bool) -> AsyncIterator[Session]:
        if not self.issued(handle):
            raise Error("bad_arguments", f"This server did not issue that `{HANDLE}`.", "Leave it out to start anew.")
        if browsing and self._browsers_of_others(handle) >= MOST_BROWSERS:
            raise Error("busy", f"This server has {MOST_BROWSERS} browsers open already.", "Try again later.")
        known = self._visitors.pop(handle, None)
        visitor = self._visitors[handle] = known or _Visitor()
        visitor.calls += 1
        visitor.browsing_calls += browsing
        try:
            if len(self._visitors) > MOST_SESSIONS:
                await self.end(next((name for name, each in self._visitors.items() if not each.calls), ""))
            yield visitor.session
        finally:
            visitor.calls -= 1
            visitor.browsing_calls -= browsing

    def _browsers_of_others(self, handle: str) -> int:
        return sum(each.has_browser for name, each in self._visitors.items() if name != handle)

    def _signed(self, nonce: str) -> str:
        return nonce + hmac.digest(self._key, nonce.encode(), "sha256")[:8].hex()
