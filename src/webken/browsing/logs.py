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
_serials = count(1)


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

    def add(self, entry: Entry) -> None:
        if len(entry.text) > LONGEST_ENTRY:
            # At a break if there is one: half a secret would no longer be recognised and masked.
            entry.text = re.sub(r"[\w%.+-]{1,300}$", "", entry.text[:LONGEST_ENTRY]) + "…"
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

    def drain(self, *kinds: Kind) -> tuple[list[Entry], int]:
        """The entries, and how many older ones there was no room for."""
        entries = self.since(0, kinds)
        for kind in kinds:
            self._kept[kind].clear()
        return entries, sum(self._dropped.pop(kind, 0) for kind in kinds)


def tally(lines: Iterable[str]) -> list[str]:
    """Each line once, with how often it came."""
    return [line if times == 1 else f"{line} (×{times})" for line, times in Counter(lines).items()]
