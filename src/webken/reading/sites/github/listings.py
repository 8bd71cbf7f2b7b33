"""A repository's refs and files through the API, for when it is not cloned."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import quote

from msgspec import Struct

from webken.reading.options import Declined
from webken.reading.sites.github.api import Api, Missing
from webken.reading.sites.github.trees import LINK_MODE, Entry

_MOST_SEGMENTS = 3


class _Node(Struct):
    path: str
    type: str
    sha: str = ""
    mode: str = ""
    size: int | None = None


class _Tree(Struct):
    tree: list[_Node]
    truncated: bool = False


class _Branch(Struct):
    name: str


async def renamed_branch(api: Api, repository: str, segments: Sequence[str]) -> tuple[str, str] | None:
    """The present name of the branch that the segments start with, and the path after it."""
    for end in range(1, min(len(segments), _MOST_SEGMENTS) + 1):
        with suppress(Missing, Declined):
            branch = await api.get(f"repos/{repository}/branches/{quote('/'.join(segments[:end]))}", _Branch)
            api.notices.append("the branch has been renamed")
            return branch.name, "/".join(segments[end:])
    return None


async def list_files(api: Api, repository: str, ref: str, folder: str) -> list[Entry]:
    """At least those in the folder. GitHub cuts a long listing short, and then it is found a level at a time."""

    async def tree(name: str, *, is_deep: bool) -> _Tree:
        depth = "?recursive=1" if is_deep else ""
        return await api.get(f"repos/{repository}/git/trees/{quote(name, safe='')}{depth}", _Tree)

    listing, prefix = await tree(ref, is_deep=True), ""
    if listing.truncated and folder:
        for name in folder.split("/"):
            node = next((each for each in (await tree(ref, is_deep=False)).tree if each.path == name), None)
            if not node or node.type != "tree":
                return _entries([node], prefix) if node else []
            ref, prefix = node.sha, f"{prefix}{name}/"
        listing = await tree(ref, is_deep=True)
    if not listing.truncated:
        return await asyncio.to_thread(_entries, listing.tree, prefix)
    api.notices.append("it has too many files to list, so only its first level is shown")
    nodes = (await tree(ref, is_deep=False)).tree
    return await asyncio.to_thread(_first_level, nodes, prefix)


def _first_level(nodes: list[_Node], prefix: str) -> list[Entry]:
    return _entries(nodes, prefix) + [Entry(f"{prefix}{node.path}/", None) for node in nodes if node.type == "tree"]


def _entries(nodes: list[_Node], prefix: str) -> list[Entry]:
    return [Entry(prefix + node.path, node.size, node.mode == LINK_MODE) for node in nodes if node.type != "tree"]
