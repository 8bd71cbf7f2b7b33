"""Which network an address or a host name belongs to."""

from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Literal

Reach = Literal["public", "vpn", "private", "loopback", "forbidden"]
"""`vpn` is 198.18.0.0/15, from which some VPNs hand out a stand-in address for every public name."""

_SEVERITY: tuple[Reach, ...] = ("public", "vpn", "private", "loopback", "forbidden")

# The first match wins. The ranges are spelled out because `ipaddress.is_global` differs between Python releases.
_RANGES: tuple[tuple[Reach, str], ...] = (
    # Cloud metadata services that sit outside link-local space.
    ("forbidden", "100.100.100.200/32 168.63.129.16/32 fd00:ec2::/32 fd20:ce::254/128 fd00:c1::a9fe:a9fe/128"),
    ("loopback", "127.0.0.0/8 ::1/128"),
    ("private", "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 fc00::/7"),
    ("vpn", "198.18.0.0/15"),
    ("forbidden", "0.0.0.0/8 169.254.0.0/16 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 198.51.100.0/24"),
    ("forbidden", "203.0.113.0/24 224.0.0.0/3 2001::/23 2001:db8::/32 3fff::/20"),
    ("public", "0.0.0.0/0 2000::/3"),
)
_NETWORKS = [(ip_network(network), reach) for reach, networks in _RANGES for network in networks.split()]
_NAT64 = ip_network("64:ff9b::/96")
_METADATA_NAMES = ("metadata.google.internal", "metadata.goog", "instance-data", "instance-data.ec2.internal")
_PRIVATE_SUFFIXES = (".local", ".internal", ".lan", ".home.arpa", ".localdomain")


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


@lru_cache(maxsize=4096)
def reach_of_address(text: str) -> Reach:
    address = ip_address(text)
    if isinstance(address, IPv6Address) and address.scope_id:
        return "forbidden"
    address = _unwrapped(address)
    return next((reach for network, reach in _NETWORKS if address in network), "forbidden")


def reach_of_addresses(addresses: Iterable[str]) -> Reach:
    """A name is as private as its most private address."""
    return max(map(reach_of_address, addresses), key=_SEVERITY.index, default="public")


def is_literal(host: str) -> bool:
    """For a parsed host, where every spelling of an address has become the usual one."""
    return ":" in host or host.rpartition(".")[2].isdigit()


def reach_of_host(host: str) -> Reach:
    """What the host shows with no look-up, and so what a user knows who reads it."""
    if is_literal(host):
        try:
            reach = reach_of_address(host)
        except ValueError:
            return "forbidden"
        # A VPN's stand-in means something only as the answer for a name.
        return "forbidden" if reach == "vpn" else reach
    if host in _METADATA_NAMES or not host:
        return "forbidden"
    if host == "localhost" or host.endswith(".localhost"):
        return "loopback"
    return "private" if "." not in host or host.endswith(_PRIVATE_SUFFIXES) else "public"
