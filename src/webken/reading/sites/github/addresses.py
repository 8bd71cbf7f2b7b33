"""What a GitHub URL names."""

import re
from typing import Literal, NamedTuple
from urllib.parse import unquote

from webken.model.errors import Error
from webken.policy.urls import Url

Kind = Literal["tree", "blob", "issue", "release", "releases", "gist"]

_NAME = re.compile(r"(?!\.\.?$)[\w.-]{1,100}", re.ASCII)
_GIST = re.compile(r"/(?:[\w-]+/)?([\da-f]{5,40})/?")
_SITE_PAGES = frozenset(
    """about account apps codespaces collections contact customer-stories enterprise enterprises events explore
    features issues login marketplace notifications organizations orgs pricing pulls readme resources search security
    sessions settings site solutions sponsors stars topics trending user-attachments users advisories""".split()  # noqa: SIM905
)
_CODE: dict[str, Kind] = {"tree": "tree", "blob": "blob", "raw": "blob", "blame": "blob"}


class Address(NamedTuple):
    url: Url
    kind: Kind
    repository: str
    """`owner/name`."""
    rest: tuple[str, ...] = ()
    """A ref and a path, a number, a tag, or a gist's id, by segment."""


def parse_address(url: Url) -> Address | None:
    if url.host == "gist.github.com":
        return Address(url, "gist", "", (gist[1],)) if (gist := _GIST.fullmatch(url.path)) else None
    segments = [part for segment in url.path.split("/") for part in unquote(segment).split("/") if part]
    if len(segments) < 2 or segments[0].lower() in _SITE_PAGES or not all(map(_NAME.fullmatch, segments[:2])):
        return None
    repository, (section, *rest) = f"{segments[0]}/{segments[1].removesuffix('.git')}", segments[2:] or ["tree"]
    if section in _CODE:
        if any(
            part in (".", "..") or part.lower() == ".git" or "\\" in part or not part.isprintable() for part in rest
        ):
            raise Error("bad_url", f"{url.shown} is not a path inside a repository.", "Check the URL.")
        return Address(url, _CODE[section], repository, tuple(rest))
    if section in ("issues", "pull") and rest and (number := re.fullmatch(r"(\d{1,10})(\.diff|\.patch)?", rest[0])):
        return None if number[2] else Address(url, "issue", repository, (number[1],))
    if section == "releases" and (rest == ["latest"] or (rest[:1] == ["tag"] and rest[1:])):
        return Address(url, "release", repository, tuple(rest[1:]))
    return Address(url, "releases", repository) if section == "releases" and not rest else None
