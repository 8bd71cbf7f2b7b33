"""Reading a project's files. One that is missing or damaged says nothing."""

import re
import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from webken.extract.decoding import decode, parse_json
from webken.policy.urls import DEFAULT_PORTS, try_url

T = TypeVar("T")
VERSION = re.compile(r"\w[\w.+!-]{0,63}", re.ASCII)
_LARGEST_FILE = 50 * 2**20
_CODE_HOSTS = ("github.com", "www.github.com", "gitlab.com", "bitbucket.org", "codeberg.org")


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes()) if path.is_file() and path.stat().st_size <= _LARGEST_FILE else ""
    except OSError:
        return ""


def read_as(path: Path, shape: type[T], *, toml: bool = False) -> T | None:
    try:
        text = read_text(path)
        return msgspec.convert(tomllib.loads(text), shape) if toml else parse_json(text, shape)
    except (ValueError, RecursionError):
        return None


def first_site(*addresses: str | None) -> str | None:
    """The first that could be a docs site, which a repository's page is not."""
    urls = (try_url(address) for address in addresses if address)
    return next((url.href for url in urls if url and url.scheme in DEFAULT_PORTS and url.host not in _CODE_HOSTS), None)


def is_repository(address: str) -> bool:
    url = try_url(address)
    return url is not None and url.host in _CODE_HOSTS and not url.path.startswith("/sponsors/")


def normalised(name: str) -> str:
    """Python's rule for when two names are one package's."""
    return re.sub(r"[-_.]+", "-", name).lower()
