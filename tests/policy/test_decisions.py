import pytest

from webken.model.caller import Caller
from webken.policy.decisions import Grant, Rules, decide
from webken.policy.patterns import Patterns
from webken.policy.preapproved import PREAPPROVED
from webken.policy.redirects import redirect_fault
from webken.policy.urls import parse_url

NOW = 100
PUBLIC = ["93.184.216.34"]
GRANTS = [
    Grant("https://granted.test", "read", expires=101),
    Grant("https://expired.test", "read", expires=100),
    Grant("https://blocked.test", "read"),
    Grant("http://plain.test", "read"),
    Grant("https://wiki.corp.test", "read", private=True),
    Grant("http://localhost:3000", "read", private=True),
    Grant("http://169.254.169.254", "read", private=True),
    Grant("https://mail.test", "chrome-read"),
]
RULES = Rules(
    deny=Patterns(["blocked.test", "*.ads.test", "docs.python.org/private"]),
    allow={"read": Patterns(["*.corp.test", "https://shared.test/docs", "http://127.0.0.1:*"])},
    allow_private=Patterns(["git.corp.test"]),
    preapproved=Patterns(PREAPPROVED),
    grants=[{(grant.origin, grant.capability): grant for grant in GRANTS}],
    seen={"https://seen.test/page?a=1"},
)


def verdict(url, addresses=(), capability="read", rules=RULES, **caller):
    decision = decide(parse_url(url), capability, rules, Caller(**caller), NOW, addresses)
    return f"{decision.verdict} {decision.reason}"


LOOPBACK_SPELLINGS = [
    *["127.0.0.2", "2130706434", "0177.0.0.2", "0x7f.0.0.2", "0x7f000002", "127.2", "127.0.0.2.", "１２７.０.０.２"],
    *["[::1]", "[::ffff:127.0.0.2]", "[::ffff:7f00:2]", "[64:ff9b::7f00:2]", "[2002:7f00:2::]"],
    *["localhost", "LOCALHOST.", "app.localhost"],
]
PRIVATE = ["10.0.0.1", "172.16.0.1", "192.168.1.1", "100.64.0.1", "[fd12::1]", "[::ffff:10.0.0.1]", "nas", "nas.local"]
RESERVED = [
    *["169.254.169.254", "2852039166", "0251.0376.0251.0376", "0xa9fea9fe", "169.254.43518", "169.254.169.254."],
    *["[::ffff:169.254.169.254]", "[64:ff9b::a9fe:a9fe]", "[2002:a9fe:a9fe::]", "[::a9fe:a9fe]", "[64:ff9b:1::1]"],
    *["[fe80::1]", "[ff02::1]", "[::]", "[2001::1]", "[fd00:ec2::254]", "[::ffff:0:a9fe:a9fe]"],
    *["0.0.0.0", "0", "224.0.0.1", "240.0.0.1", "255.255.255.255", "100.100.100.200", "168.63.129.16", "192.0.0.192"],
    *["198.18.0.1", "metadata.google.internal", "metadata.google.internal."],
]


@pytest.mark.parametrize("host", LOOPBACK_SPELLINGS + PRIVATE)
def test_a_private_address_needs_a_grant_in_any_spelling(host):
    assert verdict(f"http://{host}/") == "ask private"


@pytest.mark.parametrize("host", RESERVED)
def test_a_reserved_address_is_refused_even_when_typed(host):
    url = f"http://{host}/"
    assert verdict(url, typed=frozenset([url]), command_line=True) == "deny reserved_address"


STRICT = {
    "live grant": ("https://granted.test/a", "allow granted"),
    "www is the same site": ("https://www.granted.test/", "allow granted"),
    "trailing dot": ("https://granted.test./", "allow granted"),
    "grant ends on the second": ("https://expired.test/", "ask no_grant"),
    "grant is for one port": ("https://granted.test:8443/", "ask no_grant"),
    "grant does not downgrade": ("http://granted.test/", "ask no_grant"),
    "grant upgrades": ("https://plain.test/", "allow granted"),
    "grant skips subdomains": ("https://api.granted.test/", "ask no_grant"),
    "deny beats grant": ("https://blocked.test/", "deny deny_list"),
    "deny covers every port and dot": ("http://www.blocked.test.:81/", "deny deny_list"),
    "deny wildcard": ("https://a.b.ads.test/", "deny deny_list"),
    "deny path beats preapproval": ("https://docs.python.org/private/x", "deny deny_list"),
    "deny path however spelled": ("https://docs.python.org//x/..%2f%50rivate;a/x", "deny deny_list"),
    "wildcard": ("https://a.b.corp.test/", "allow allow_list"),
    "wildcard stops at a label": ("https://evilcorp.test/", "ask no_grant"),
    "any port": ("http://127.0.0.1:5173/", "allow allow_list"),
    "preapproved": ("https://docs.python.org/3/", "allow preapproved"),
    "preapproved is https only": ("http://docs.python.org/3/", "ask no_grant"),
    "look-alike suffix": ("https://docs.python.org.evil.test/", "ask no_grant"),
    "look-alike letters": ("https://docs.pуthon.org/", "ask no_grant"),
    "userinfo": ("https://docs.python.org@evil.test/", "deny credentials"),
    "backslash": ("https://evil.test\\@docs.python.org/", "ask no_grant"),
    "path scope": ("https://shared.test/docs/a", "allow allow_list"),
    "path scope stops at a segment": ("https://shared.test/docs-evil", "ask no_grant"),
    "dot segments": ("https://shared.test/docs/../x", "ask no_grant"),
    "encoded dot segments": ("https://shared.test/docs/%2e%2e/x", "ask no_grant"),
    "encoded slash": ("https://shared.test/docs%2f..", "ask no_grant"),
    "encoded slash inside": ("https://shared.test/docs/..%2fx", "ask no_grant"),
    "path parameter": ("https://shared.test/docs/..;/x", "ask no_grant"),
    "seen counts only in ask": ("https://seen.test/page?a=1", "ask no_grant"),
    "other scheme": ("ftp://granted.test/", "deny scheme"),
    "too long": ("https://granted.test/" + "a" * 8192, "deny too_long"),
    "no grant opens metadata": ("http://169.254.169.254/", "deny reserved_address"),
}


@pytest.mark.parametrize(("url", "expected"), STRICT.values(), ids=list(STRICT))
def test_strict_mode(url, expected):
    assert verdict(url, mode="strict") == expected


RESOLVED = {
    "public": ("https://any.test/", PUBLIC, "allow public"),
    "one public and one private": ("https://any.test/", [*PUBLIC, "10.0.0.1"], "ask private"),
    "loopback": ("https://any.test/", ["127.0.0.1"], "ask private"),
    "metadata": ("https://wiki.corp.test/", ["10.0.0.1", "169.254.169.254"], "deny reserved_address"),
    "zone id": ("https://any.test/", ["fd12::1%eth0"], "deny reserved_address"),
    "grant given unknowingly": ("https://granted.test/", ["10.0.0.1"], "ask private"),
    "allow list given unknowingly": ("https://a.corp.test/", ["10.0.0.1"], "ask private"),
    "preapproved": ("https://docs.python.org/", ["10.0.0.1"], "ask private"),
    "grant given knowingly": ("https://wiki.corp.test/", ["10.0.0.1"], "allow granted"),
    "allow_private": ("https://git.corp.test/", ["10.0.0.1"], "allow allow_list"),
    "vpn": ("https://any.test/", ["198.19.0.7"], "deny vpn_address"),
}


@pytest.mark.parametrize(("url", "addresses", "expected"), RESOLVED.values(), ids=list(RESOLVED))
def test_a_name_is_judged_by_its_addresses(url, addresses, expected):
    assert verdict(url, addresses) == expected


def test_the_vpn_setting_opens_nothing_else():
    rules = Rules(vpn_addresses=True)
    assert verdict("https://any.test/", ["198.18.0.1"], rules=rules) == "allow public"
    assert verdict("https://any.test/", ["198.18.0.1", "10.0.0.1"], rules=rules) == "ask private"
    assert verdict("https://198.18.0.1/", rules=rules) == "deny reserved_address"


TYPED = frozenset(["http://localhost:8000/a", "http://192.168.1.5/", "https://typed.test/page", "http://nas.local/"])
CALLERS = {
    "typed loopback covers its origin": ("http://localhost:8000/b", "browse", {}, "allow typed"),
    "but not another port": ("http://localhost:8001/", "read", {}, "ask private"),
    "private literal typed to pi": ("http://192.168.1.5/", "read", {}, "ask private"),
    "private literal on the command line": ("http://192.168.1.5/", "read", {"command_line": True}, "allow typed"),
    "private name on the command line": ("http://nas.local/", "read", {"command_line": True}, "ask private"),
    "typed exactly": ("https://typed.test/page#part", "read", {}, "allow seen"),
    "typed, with data added": ("https://typed.test/page?secret=1", "read", {}, "ask no_grant"),
    "typed is for reading": ("https://typed.test/page", "browse", {}, "ask no_grant"),
    "seen exactly": ("http://seen.test/page?a=1", "read", {}, "allow seen"),
    "seen, with data added": ("https://seen.test/page?a=2", "read", {}, "ask no_grant"),
    "grants are per capability": ("https://granted.test/", "browse", {}, "ask no_grant"),
    "chrome in public mode": ("https://docs.python.org/", "chrome-read", {"mode": "public"}, "ask chrome"),
    "chrome when typed": ("http://localhost:8000/a", "chrome-read", {}, "ask chrome"),
    "chrome granted": ("https://mail.test/", "chrome-read", {}, "allow granted"),
    "reading chrome is not acting": ("https://mail.test/", "chrome-act", {}, "ask chrome"),
}


@pytest.mark.parametrize(("url", "capability", "caller", "expected"), CALLERS.values(), ids=list(CALLERS))
def test_ask_mode(url, capability, caller, expected):
    assert verdict(url, (), capability, **{"mode": "ask", "typed": TYPED, **caller}) == expected


CIRCUMSTANCES = {
    "a public page and a granted address": ("http://localhost:3000/", {"from_public": True}, "deny from_public"),
    "a public page and a public address": ("https://granted.test/", {"from_public": True}, "allow granted"),
    "an unseen path and a denied one": ("https://docs.python.org/3/", {"path_known": False}, "deny unseen_path"),
    "an unseen path and an allowed one": ("https://shared.test/docs/a", {"path_known": False}, "ask no_grant"),
    "an unseen path and a whole origin": ("https://granted.test/a", {"path_known": False}, "allow granted"),
}


@pytest.mark.parametrize(("url", "circumstances", "expected"), CIRCUMSTANCES.values(), ids=list(CIRCUMSTANCES))
def test_who_chose_the_url_and_whether_its_path_is_seen(url, circumstances, expected):
    decision = decide(parse_url(url), "read", RULES, Caller(mode="strict"), NOW, **circumstances)
    assert f"{decision.verdict} {decision.reason}" == expected


def test_the_users_mode_overrides_the_faces():
    assert verdict("https://any.test/", rules=Rules(mode="strict"), mode="public") == "ask no_grant"


@pytest.mark.parametrize(
    ("source", "target", "fault"),
    [
        ("https://a.test/", "http://a.test/", "a downgrade to plain HTTP"),
        ("http://a.test/", "http://a.test:25/", "not a web port"),
        ("http://a.test:81/", "http://a.test:81/b", None),
        ("http://a.test/", "https://b.test:8443/", None),
    ],
)
def test_redirect_faults(source, target, fault):
    assert redirect_fault(parse_url(source), parse_url(target)) == fault
