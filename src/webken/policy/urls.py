"""URLs, parsed once by the rules that browsers use. Every other layer takes a `Url`, or its `href`."""

import re
from typing import NamedTuple
from urllib.parse import quote

import ada_url

from webken.model.errors import Error
from webken.model.text import shorten
from webken.policy.redact import redact_url

DEFAULT_PORTS = {"http": 80, "https": 443}
_USERINFO = re.compile(r"(?<=//)[^/?#]*@")


class Url(NamedTuple):
    href: str
    """The whole URL, normalised, with its host in punycode."""
    scheme: str
    host: str
    """Without brackets or a trailing dot."""
    port: int
    path: str
    query: str
    fragment: str
    has_credentials: bool

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == DEFAULT_PORTS.get(self.scheme) else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def site(self) -> str:
        """The origin that grants are kept under: bare and `www.` count as one."""
        return self._replace(host=without_www(self.host)).origin

    @property
    def resource(self) -> str:
        """What a server is asked for: all but the fragment."""
        return self.href.partition("#")[0]

    @property
    def route(self) -> str:
        """The fragment, when it is an app's page (`#/limits`, `#!limits`) and not a place on a page."""
        return self.fragment if self.fragment.startswith(("/", "!")) else ""

    @property
    def page(self) -> str:
        """The address of what a reader sees: the resource, and its route without a place on it (`#/limits#size`)."""
        return f"{self.resource}#{self.route.partition('#')[0]}" if self.route else self.resource

    @property
    def shown(self) -> str:
        """For messages: short, with no password or token, and one word, since a page may have chosen it."""
        return shorten(redact_url(self.href.replace(" ", "%20")), 300)

    @property
    def is_signed(self) -> bool:
        """Whether holding this URL is itself a credential."""
        return redact_url(self.href) != self.href

    def as_https(self) -> "Url":
        """The HTTPS form of an `http:` URL on the default port. A stated port speaks one protocol, so it stays."""
        if (self.scheme, self.port) != ("http", 80):
            return self
        return self._replace(href="https" + self.href.removeprefix("http"), scheme="https", port=443)


def link_to(page: str, anchor: str) -> str:
    """The address of a place on a page. Under a route it is `?id=`, which Docsify follows and other routers ignore."""
    route = page.partition("#")[2]
    if not route:
        return f"{page}#{anchor.replace(' ', '%20')}"
    return page if "?" in route else f"{page}?id={quote(anchor)}"


def without_www(host: str) -> str:
    bare = host.removeprefix("www.")
    # www.com is not com, and www.127.0.0.1.x is no address.
    return bare if "." in bare else host


def parse_url(text: str, base: str | None = None) -> Url:
    try:
        parsed = ada_url.URL(text.strip(), base=base)
    except ValueError:
        shown = shorten(redact_url(_USERINFO.sub("", text)), 200)
        raise Error("bad_url", f"{shown!r} is not a valid URL.", "Give one like https://example.com/page.") from None
    scheme = parsed.protocol.removesuffix(":")
    return Url(
        href=parsed.href,
        scheme=scheme,
        host=parsed.hostname.strip("[]").rstrip("."),
        port=int(parsed.port) if parsed.port else DEFAULT_PORTS.get(scheme, 0),
        path=parsed.pathname,
        query=parsed.search.removeprefix("?"),
        fragment=parsed.hash.removeprefix("#"),
        has_credentials=bool(parsed.username or parsed.password),
    )


def try_url(text: str, base: str | None = None) -> Url | None:
    """For links found in outside text, where a bad one is nobody's error."""
    try:
        return parse_url(text, base)
    except Error:
        return None
