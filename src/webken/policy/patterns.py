"""The entries of allow and deny lists: `example.com`, `*.example.com`, `http://localhost:*`, `example.com/docs`."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from webken.model.errors import Error
from webken.policy.urls import DEFAULT_PORTS, Url, try_url, without_www

_ENTRY = re.compile(
    r"(?:(?P<scheme>https?)://)?(?P<wild>\*\.)?(?P<host>\[[^\]]+\]|[^/:*@?#\s\\]+)(?::(?P<port>\d+|\*))?(?P<path>/[^*?#]*)?",
    re.IGNORECASE,
)
# Servers disagree on what these mean, so a path that holds one may not be where it seems.
_AMBIGUOUS_PATH = re.compile(r"%2f|%5c|%2e%2e|%25|%00|\.\.;", re.IGNORECASE)


class Pattern(NamedTuple):
    text: str
    scheme: str | None
    host: str
    subdomains: bool
    port: str | None
    path: str


def parse_pattern(text: str) -> Pattern:
    entry = _ENTRY.fullmatch(text.strip())
    url = entry and try_url(f"http://{entry['host']}{entry['path'] or ''}")
    if not entry or not url:
        raise Error(
            "bad_pattern",
            f"{text!r} is not an origin or a host pattern.",
            "Write it like https://example.com, *.example.com, example.com/docs or http://localhost:3000.",
        )
    host = url.host if entry["wild"] else without_www(url.host)
    scheme = entry["scheme"] and entry["scheme"].lower()
    return Pattern(text.strip(), scheme, host, bool(entry["wild"]), entry["port"], url.path.rstrip("/"))


def _is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + "/")


def _plainest(path: str) -> str:
    """The path as the most forgiving server would read it."""
    path = re.sub(r";[^/]*", "", unquote(unquote(path))).replace("\\", "/")
    return posixpath.normpath("/" + path.lstrip("/")).rstrip("/").casefold()


class Patterns:
    """A list of entries. Doubt counts against the URL: it is allowed narrowly and denied widely."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self._by_host: dict[str, list[Pattern]] = defaultdict(list)
        for pattern in map(parse_pattern, entries):
            self._by_host[pattern.host].append(pattern)

    def allowing(self, url: Url) -> Pattern | None:
        for pattern in self._for_host(url.host):
            # HTTPS is never more than what was allowed over HTTP.
            is_upgrade = (url.scheme, url.port) == ("https", 443)
            if (
                (pattern.scheme in (None, url.scheme) or is_upgrade)
                and (pattern.port == "*" or int(pattern.port or DEFAULT_PORTS[url.scheme]) == url.port)
                and (not pattern.path or (_is_under(url.path, pattern.path) and not _AMBIGUOUS_PATH.search(url.path)))
            ):
                return pattern
        return None

    def denying(self, url: Url, *, path_known: bool = True) -> Pattern | None:
        for pattern in self._for_host(url.host):
            on_port = pattern.port in (None, "*") or int(pattern.port or 0) == url.port
            is_anywhere = not (pattern.path and path_known)
            if on_port and (is_anywhere or _is_under(_plainest(url.path), _plainest(pattern.path))):
                return pattern
        return None

    def _for_host(self, host: str) -> Iterator[Pattern]:
        if not self._by_host:
            return
        yield from self._by_host.get(without_www(host), ())
        while host:
            yield from (pattern for pattern in self._by_host.get(host, ()) if pattern.subdomains)
            host = host.partition(".")[2]
