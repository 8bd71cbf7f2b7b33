"""What a GitHub URL names."""

import re
from typing import Literal, NamedTuple
from urllib.parse import parse_qs, unquote

from webken.model.errors import Error
from webken.policy.urls import Url

Kind = Literal[
    "tree", "blob", "issue", "pull", "pull commits", "discussion", "commit", "compare", "release", "releases", "run",
    "job", "gist",
]  # fmt: skip

_NAME = re.compile(r"(?!\.\.?$)[\w.-]{1,100}", re.ASCII)
_GIST = re.compile(r"/(?:[\w-]+/)?([\da-f]{5,40})(?:/([\da-f]{40}))?/?")
_THREADS: dict[Kind, str] = {
    "issue": r"issues/(\d{1,10})(?:/.*)?",
    "commit": r"(?:commit|pull/\d+/(?:commits|files|changes))/([\da-f]{7,64})",
    "compare": r"compare/((?!.*\.(?:diff|patch)$).+\.\.\..+)",
    "pull": r"pull/(\d{1,10})(?:/(?:files|changes|checks))?",
    "pull commits": r"pull/(\d{1,10})/commits",
    "discussion": r"discussions/(\d{1,10})",
    "release": r"releases/(?:latest|tag/(.+))",
    "releases": r"releases",
    "job": r"actions/runs/\d+/jobs?/(\d{1,19})",
    "run": r"actions/runs/(\d{1,19}(?:/attempts/\d+)?)",
}
"""What follows a repository's name. Other addresses, such as a range of a pull request's commits, are web pages."""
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
    is_blame: bool = False


def parse_address(url: Url) -> Address | None:
    if url.host == "gist.github.com":
        gist = _GIST.fullmatch(url.path)
        return Address(url, "gist", "", tuple(filter(None, gist.groups()))) if gist else None
    segments = [part for segment in url.path.split("/") for part in unquote(segment).split("/") if part]
    if len(segments) < 2 or segments[0].lower() in _SITE_PAGES or not all(map(_NAME.fullmatch, segments[:2])):
        return None
    repository, (section, *rest) = f"{segments[0]}/{segments[1].removesuffix('.git')}", segments[2:] or ["tree"]
    if any(part in (".", "..") or part.lower() == ".git" or "\\" in part or not part.isprintable() for part in rest):
        raise Error("bad_url", f"{url.shown} is not a path inside a repository.", "Check the URL.")
    if section in _CODE:
        is_spelled_out = rest[:2] in (["refs", "heads"], ["refs", "tags"]) and len(rest) > 2
        return Address(url, _CODE[section], repository, tuple(rest[2:] if is_spelled_out else rest), section == "blame")
    query = parse_qs(url.query)
    if section == "releases" and ("q" in query or "after" in query or query.get("page", ["1"]) != ["1"]):
        # The API cannot search them, and its pages are not the site's.
        return None
    for kind, pattern in _THREADS.items():
        if found := re.fullmatch(pattern, "/".join(segments[2:])):
            named = found[1] if found.lastindex else None
            return Address(url, kind, repository, tuple(named.split("/")) if named else ())
    return None
