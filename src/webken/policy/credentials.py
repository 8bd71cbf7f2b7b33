"""Which of a login's cookies a URL gets, and which cookies are credentials."""

import re

from webken.model.logins import Cookie, Login
from webken.policy.addresses import reach_of_host
from webken.policy.urls import Url

_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^\s/@]{12,}|[^\s@]{24,}")
_CREDENTIAL_NAME = re.compile(r"sess|sid\b|token|auth(?!or)|[cx]srf|jwt|secret|key\b|remember|^__(host|secure)-", re.I)
_SHORTEST_CREDENTIAL = 8
_LONGEST_ID = 36
"""A UUID. Pages and addresses repeat such ids, but nothing longer."""


def cookies_for(login: Login, url: Url, now: float) -> list[Cookie]:
    """As a browser would send them, but only to the login's own origins."""
    if url.origin not in login.origins:
        return []
    found = [each for each in cookies_of_host(login.cookies, url, now) if _is_under(url.path, each.path)]
    return sorted(found, key=lambda cookie: -len(cookie.path))


def cookies_of_host(cookies: list[Cookie], url: Url, now: float) -> list[Cookie]:
    is_secure = url.scheme == "https" or reach_of_host(url.host) == "loopback"
    return [
        cookie
        for cookie in cookies
        if _covers(cookie.domain, url.host) and (is_secure or not cookie.secure) and not 0 < cookie.expires <= now
    ]


def is_token(value: str) -> bool:
    return bool(_TOKEN.fullmatch(value))


def is_credential(name: str, value: str) -> bool:
    """Whether a cookie or a stored item is one that signs its holder in, as far as its look can tell."""
    if _CREDENTIAL_NAME.search(name):
        is_name = value.isalpha() or "@" in value
        return is_token(value) or (len(value) >= _SHORTEST_CREDENTIAL and not is_name)
    return len(value) > _LONGEST_ID and is_token(value)


def credentials_of(login: Login) -> list[str]:
    pairs = [(cookie.name, cookie.value) for cookie in login.cookies]
    pairs += [item for items in login.storage.values() for item in items.items()]
    return [value for name, value in pairs if is_credential(name, value)]


def _covers(domain: str, host: str) -> bool:
    """A leading dot takes in subdomains."""
    domain = domain.lower().strip("[]")
    return host == domain.removeprefix(".") or (domain.startswith(".") and host.endswith(domain))


def _is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder if folder.endswith("/") else f"{folder}/")
