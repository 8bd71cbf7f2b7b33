"""A link to a package's page on npm's web site, which refuses plain clients."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_PAGE = re.compile(
    r"(?:https?://)?(?:www\.)?npmjs\.(?:com|org)/package/((?:@\w[\w.-]*/)?\w[\w.-]*)(?:/v/(\w[\w.+-]{0,63}))?/?(?:[?#].*)?",
    re.ASCII | re.IGNORECASE,
)


class Linked(NamedTuple):
    name: str
    version: str | None


def package_at(address: str) -> Linked | None:
    found = _PAGE.fullmatch(unquote(address.strip()))
    return Linked(found[1], found[2]) if found else None
