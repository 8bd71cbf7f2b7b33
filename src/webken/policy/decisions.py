"""Who may go where: the one function that decides, for every hop of every request.

Time, grants and DNS answers arrive as arguments. The gate resolves, prompts and connects.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from webken.model.caller import Caller, Capability, Mode
from webken.policy.addresses import Reach, is_literal, reach_of_addresses, reach_of_host
from webken.policy.patterns import Patterns
from webken.policy.urls import DEFAULT_PORTS, Url, try_url

LONGEST_URL = 8192
_NO_PATTERNS = Patterns()


class Grant(Struct, frozen=True):
    origin: str
    """As `Url.site` writes it."""
    capability: Capability
    private: bool = False
    """The user knew that the address is private."""
    expires: float | None = None
    """Unix time. None for a grant that ends with its call or session."""


Grants = Mapping[tuple[str, Capability], Grant]


@dataclass(frozen=True)
class Rules:
    mode: Mode | None = None
    """The user's setting, which overrides the caller's default."""
    deny: Patterns = _NO_PATTERNS
    allow: Mapping[Capability, Patterns] = field(default_factory=dict)
    allow_private: Patterns = _NO_PATTERNS
    preapproved: Patterns = _NO_PATTERNS
    grants: Sequence[Grants] = ()
    seen: Container[str] = frozenset()
    """As `seen_key` writes them: URLs from search results and from pages of trusted origins."""
    vpn_addresses: bool = False


class Decision(NamedTuple):
    verdict: Literal["allow", "ask", "deny"]
    reason: str
    private: bool = False
    rule: str = ""
    """The list entry or grant that decided."""

    @property
    def allowed(self) -> bool:
        return self.verdict == "allow"


def seen_key(url: Url) -> str:
    return url.as_https().resource


def decide(
    url: Url,
    capability: Capability,
    rules: Rules,
    caller: Caller,
    now: float,
    addresses: Sequence[str] = (),
    *,
    from_public: bool = False,
    path_known: bool = True,
) -> Decision:
    """Without `addresses`, the host is taken at its word: decide again once it is resolved.

    `from_public`: a public page or server chose this URL. Without `path_known`, the connection could be used for any
    path of the origin, so all of them must be allowed.
    """
    if refusal := _refusal(url, rules, path_known):
        return refusal
    if not path_known:
        url = url._replace(path="/")
    named, resolved = reach_of_host(url.host), reach_of_addresses(addresses)
    if "forbidden" in (named, resolved):
        return Decision("deny", "reserved_address")
    if resolved == "vpn" and not rules.vpn_addresses:
        return Decision("deny", "vpn_address")
    private = named != "public" or resolved in ("private", "loopback")
    if private and from_public:
        return Decision("deny", "from_public", private)

    for reason, rule, knowingly in _permissions(url, capability, rules, now):
        # A host that is plainly private, such as localhost, cannot have been granted unknowingly.
        if not private or knowingly or named != "public":
            return Decision("allow", reason, private, rule)
    if capability in ("chrome-read", "chrome-act"):
        return Decision("ask", "chrome", private)
    if private:
        if _was_typed_knowingly(url, named, caller):
            return Decision("allow", "typed", private)
        return Decision("ask", "private", private)
    return _decide_public(url, capability, rules, caller)


def _refusal(url: Url, rules: Rules, path_known: bool) -> Decision | None:
    """Checked first, so that no grant can undo them."""
    if url.scheme not in DEFAULT_PORTS:
        return Decision("deny", "scheme")
    if url.has_credentials:
        return Decision("deny", "credentials")
    if len(url.href) > LONGEST_URL:
        return Decision("deny", "too_long")
    if pattern := rules.deny.denying(url):
        return Decision("deny", "deny_list", rule=pattern.text)
    if not path_known and (pattern := rules.deny.denying(url, path_known=False)):
        return Decision("deny", "unseen_path", rule=pattern.text)
    return None


def _permissions(url: Url, capability: Capability, rules: Rules, now: float) -> Iterator[tuple[str, str, bool]]:
    """Each thing that the user gave for this URL: its kind, its text, and whether it covers a private address."""
    if pattern := rules.allow.get(capability, _NO_PATTERNS).allowing(url):
        yield "allow_list", pattern.text, bool(rules.allow_private.allowing(url))
    if capability in ("read", "browse") and (pattern := rules.allow_private.allowing(url)):
        yield "allow_list", pattern.text, True
    sites = [url.site]
    if (url.scheme, url.port) == ("https", 443):
        sites.append(sites[0].replace("https", "http", 1))
    for grants in rules.grants:
        for site in sites:
            grant = grants.get((site, capability))
            if grant and (grant.expires is None or now < grant.expires):
                yield "granted", grant.origin, grant.private


def _was_typed_knowingly(url: Url, named: Reach, caller: Caller) -> bool:
    is_plain = named == "loopback" or (caller.command_line and is_literal(url.host))
    return is_plain and url.origin in _typed(caller.typed)


def _decide_public(url: Url, capability: Capability, rules: Rules, caller: Caller) -> Decision:
    if pattern := rules.preapproved.allowing(url):
        return Decision("allow", "preapproved", rule=pattern.text)
    mode = rules.mode or caller.mode
    if mode == "public":
        return Decision("allow", "public")
    if mode == "ask" and capability == "read":
        key = seen_key(url)
        if key in rules.seen or key in _typed(caller.typed):
            return Decision("allow", "seen")
    return Decision("ask", "no_grant")


@lru_cache(maxsize=16)
def _typed(texts: frozenset[str]) -> frozenset[str]:
    """The origin and the `seen_key` of each typed URL. An origin has no path, so the two cannot be confused."""
    urls = [url for url in map(try_url, texts) if url]
    return frozenset([*(url.origin for url in urls), *map(seen_key, urls)])
