"""A tab's WebSockets: which of them owe an answer to what a step sent."""

import re
from collections import deque
from dataclasses import dataclass, field
from time import monotonic

_QUIET = 0.3
"""Seconds of silence after which an answer of several messages counts as whole."""
_GREETING = 0.05
_IN_VAIN = 1.0
_REFLEX = 0.1
"""A message that is sent this soon after one came may only acknowledge it."""


@dataclass
class _Socket:
    created: float = field(default_factory=monotonic)
    opened: float | None = None
    sent: float = 0
    received: float = 0
    is_ticking: bool = False
    """Messages were coming unasked, so silence will not mark the end of an answer."""
    is_one_way: bool = False
    """It was waited for in vain, and has not answered since."""
    reflex: int | None = None
    """The shape of the last message sent, if that may have been an acknowledgement."""

    def is_awaited(self, since: float, now: float) -> bool:
        if self.sent < since:
            return self.created >= since and (self.opened is None or now - self.opened < _GREETING)
        if self.is_ticking or self.is_one_way:
            return now - self.sent < _QUIET
        return self.received < self.sent or now - self.received < _QUIET


def _shape(payload: str) -> int:
    """The same for messages that differ only in their numbers."""
    return hash(re.sub(r"\d+", "0", payload[:1000]))


class Sockets:
    def __init__(self) -> None:
        self._open: dict[str, _Socket] = {}
        self._acknowledgements: deque[int] = deque(maxlen=20)
        """Shapes of reflexes that were waited for in vain. They outlast the page, since the next sends them too."""

    def event(self, method: str, socket_id: str, payload: str) -> None:
        now = monotonic()
        if method == "Network.webSocketCreated":
            self._open[socket_id] = _Socket()
        elif not (socket := self._open.get(socket_id)):
            return
        elif method == "Network.webSocketHandshakeResponseReceived":
            socket.opened = now
        elif method == "Network.webSocketFrameSent":
            reflex = _shape(payload) if now - socket.received < _REFLEX else None
            if reflex not in self._acknowledgements:
                socket.sent, socket.reflex = now, reflex
        elif method == "Network.webSocketFrameReceived":
            if socket.received < socket.sent:
                socket.is_one_way = False
            elif now - max(socket.sent, socket.created) > 3:
                socket.is_ticking = now - socket.received < _QUIET
            socket.received = now
        elif method in ("Network.webSocketClosed", "Network.webSocketFrameError"):
            del self._open[socket_id]

    def are_awaited(self, since: float) -> bool:
        now = monotonic()
        for socket in self._open.values():
            socket.is_ticking &= now - socket.received < 2 * _QUIET
        return any(socket.is_awaited(since, now) for socket in self._open.values())

    @property
    def any_open(self) -> bool:
        return bool(self._open)

    def were_used(self, since: float) -> bool:
        return any(
            max(socket.sent, socket.created) >= since and not socket.is_one_way for socket in self._open.values()
        )

    def were_asked(self, since: float) -> bool:
        return any(socket.sent >= since and not socket.is_one_way for socket in self._open.values())

    def give_up(self) -> None:
        for socket in self._open.values():
            socket.is_one_way = socket.received < socket.sent
            is_in_vain = socket.is_one_way and monotonic() - socket.sent > _IN_VAIN
            if is_in_vain and socket.reflex is not None and socket.reflex not in self._acknowledgements:
                self._acknowledgements.append(socket.reflex)

    def clear(self) -> None:
        self._open.clear()
