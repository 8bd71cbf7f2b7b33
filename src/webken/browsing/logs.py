"""What pages said and asked for. Bounded, and kept across navigations until it is read."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from webken.browsing.profile import Json
from webken.policy.redact import redact_url

Kind = Literal["console", "network", "success", "dialog"]
KEPT = 200
LONGEST_ENTRY = 1000
_WORD = re.compile(r"^[\w%.+-]{1,300}")
_serials = count(1)


@dataclass
class Exchange:
    """A request's bodies, and where to ask the browser for the one that it received."""

    tab_id: str
    session: str | None
    request_id: str | None
    sent: str | None
    status: int = 0
    media_type: str = ""
    is_script: bool = False
    received: str | None = None
    index: int = 0


@dataclass
class Entry:
    kind: Kind
    label: str
    """A console level, "uncaught", "failed", "blocked", "ok" or a dialog's type."""
    text: str
    page: str = ""
    frame: str = ""
    url: str = ""
    """Of a request."""
    exchange: Exchange | None = None
    document: int | None = None
    """Which load of which tab it belongs to. None for the request that loads a page."""
    stack: list[Json] = field(default_factory=list)
    """Places as script/sourcemaps.js takes them, innermost first."""
    serial: int = field(default_factory=_serials.__next__)

    @property
    def is_news(self) -> bool:
        """Worth saying unasked."""
        return self.kind == "dialog" or self.label in ("error", "uncaught", "failed", "blocked")

    def line(self) -> str:
        return f"{self.label}: {redact_url(self.text)}"


class Logs:
    def __init__(self, may_read: Callable[[str, str], bool]) -> None:
        self._may_read = may_read
        self._kept: dict[Kind, deque[Entry]] = {kind: deque() for kind in ("console", "network", "success", "dialog")}
        self._dropped: Counter[Kind] = Counter()
        self._told = 0
        self._requests: deque[Entry] = deque(maxlen=2 * KEPT)
        """Kept after the log is read, for their bodies."""
        self._indexes = count(1)

    def add(self, entry: Entry) -> None:
        if len(entry.text) > LONGEST_ENTRY:
            entry.text = _without_middle(entry.text)
        if entry.exchange and not entry.exchange.index:
            entry.exchange.index = next(self._indexes)
            self._requests.append(entry)
        kept = self._kept[entry.kind]
        kept.append(entry)
        if len(kept) > KEPT:
            # Chatter must not push out the errors.
            kept.remove(next((each for each in kept if not each.is_news), kept[0]))
            self._dropped[entry.kind] += 1

    def count(self, kind: Kind) -> int:
        return len(self._kept[kind])

    def mark(self) -> int:
        return next(_serials)

    def since(self, mark: int, kinds: Iterable[Kind] = ("console", "network", "dialog")) -> list[Entry]:
        entries = (entry for kind in kinds for entry in self._kept[kind] if entry.serial > mark)
        return sorted((each for each in entries if self._may_read(each.page, each.frame)), key=lambda each: each.serial)

    def forget_since(self, mark: int) -> None:
        for kept in self._kept.values():
            while kept and kept[-1].serial > mark:
                kept.pop()

    def news(self) -> list[Entry]:
        """The errors, failures and dialogs that have not been mentioned yet."""
        told, self._told = self._told, self.mark()
        return [entry for entry in self.since(told) if entry.is_news]

    def forget_news(self) -> None:
        self._told = self.mark()

    def drain(self, kinds: tuple[Kind, ...], wanted: Callable[[Entry], bool]) -> tuple[list[Entry], int]:
        """Take out the wanted entries. Also gives how many older ones there was no room for."""
        entries = [entry for entry in self.since(0, kinds) if wanted(entry)]
        for kind in kinds:
            self._kept[kind] = deque(entry for entry in self._kept[kind] if not wanted(entry))
        return entries, sum(self._dropped.pop(kind, 0) for kind in kinds)

    def request(self, index: int) -> Entry | None:
        numbered = (entry for entry in self._requests if entry.exchange and entry.exchange.index == index)
        return next((entry for entry in numbered if self._may_read(entry.page, entry.frame)), None)


def _without_middle(text: str) -> str:
    """A long error often gives general advice first, and what went wrong last."""
    # From a line's start, since a value is masked by the name before it.
    end = text[-LONGEST_ENTRY // 2 :].partition("\n")[2]
    # At a break if there is one: half a secret would no longer be recognised and masked.
    start = _WORD.sub("", text[: LONGEST_ENTRY - len(end)][::-1])[::-1]
    return f"{start}…\n{end}".rstrip()


def tally(lines: Iterable[str]) -> list[str]:
    """Each line once, with how often it came."""
    return [line if times == 1 else f"{line} (×{times})" for line, times in Counter(lines).items()]
