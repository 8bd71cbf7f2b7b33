"""What a response's headers let a cache do with it."""

import re
import time
from collections.abc import Mapping
from typing import NamedTuple

_DIRECTIVE = re.compile(r'([\w-]+)(?:\s*=\s*("[^"]*"|[^\s,;]*))?')
_SECONDS = re.compile(r"[0-9]{1,12}")


class Caching(NamedTuple):
    no_store: bool = False
    personal: bool = False
    """Meant for one reader, so it stays off the disk, which every session shares."""
    lifetime: float | None = None
    """Seconds for which it may be used unchecked. None when the server does not say."""

    @property
    def is_shared(self) -> bool:
        """It may go on disk."""
        return not (self.no_store or self.personal)

    def together_with(self, other: "Caching") -> "Caching":
        """For a page that was made from both responses."""
        lifetimes = [each for each in (self.lifetime, other.lifetime) if each is not None]
        return Caching(self.no_store or other.no_store, self.personal or other.personal, min(lifetimes, default=None))

    def reached_by(self, redirect: "Caching") -> "Caching":
        """A page is no secret for the way that led to it, but that way may lead elsewhere next time."""
        return self.together_with(Caching(lifetime=redirect.lifetime if redirect.is_shared else 0))


def caching_of(headers: Mapping[str, str]) -> Caching:
    """`headers` are looked up in lower case."""
    directives = dict(_DIRECTIVE.findall((headers.get("cache-control") or headers.get("pragma") or "").lower()))
    lifetime: float | None = None
    if "no-cache" in directives:
        lifetime = 0
    elif "max-age" in directives:
        lifetime = max(_seconds(directives["max-age"]) - _seconds(headers.get("age", "")), 0)
    elif "expires" in headers:
        sent = _moment(headers.get("date", "")) or time.time()
        lifetime = max(_moment(headers["expires"]) - sent - _seconds(headers.get("age", "")), 0)
    return Caching("no-store" in directives, "private" in directives, lifetime)


def _seconds(text: str) -> int:
    """What is no number counts as none, which makes a page stale (RFC 9111, 4.2.1)."""
    number = _SECONDS.fullmatch(text.strip('" '))
    return int(number[0]) if number else 0


def _moment(text: str) -> float:
    """What is no date, such as `0`, lies in the past (RFC 9111, 5.3)."""
    from email.utils import parsedate_to_datetime

    try:
        return parsedate_to_datetime(text).timestamp()
    except (ValueError, OverflowError):
        return 0
