"""A repository's files, and how a folder of them is shown."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from webken.extract.text import fence

LINK_MODE = "120000"
_TREE_CHARS = 3_000
_README = re.compile(r"readme(\.[a-z]{1,9})?", re.IGNORECASE)


class Entry(NamedTuple):
    path: str
    size: int | None
    """None for a submodule, and for a folder whose files are unknown, whose path ends in a slash."""
    is_link: bool = False


class Revision(NamedTuple):
    name: str
    commit: str
    path: str
    """What the URL names inside it."""


def split_ref(segments: Sequence[str], refs: Container[str]) -> tuple[str, str] | None:
    """A branch may have slashes, so the longest run of segments that names a ref is taken."""
    splits = (("/".join(segments[:end]), "/".join(segments[end:])) for end in range(len(segments), 0, -1))
    return next((split for split in splits if split[0] in refs), None)


def inside(entries: list[Entry], folder: str) -> list[Entry]:
    """With paths that start from that folder."""
    prefix = f"{folder}/" if folder else ""
    return [entry._replace(path=entry.path[len(prefix) :]) for entry in entries if entry.path.startswith(prefix)]


def readme_of(entries: list[Entry], folder: str) -> Entry | None:
    """For the root, GitHub looks in these three places, in this order."""
    for place in [f"{folder}/"] if folder else [".github/", "", "docs/"]:
        files = (entry for entry in entries if entry.size is not None and entry.path.startswith(place))
        if found := [entry for entry in files if _README.fullmatch(entry.path[len(place) :])]:
            return min(found, key=lambda entry: not entry.path.lower().endswith(".md"))
    return None


def show_tree(entries: list[Entry]) -> str:
    """As many levels as fit a short listing, and always the whole first one."""
    shown = _lines(entries, 1)
    for depth in range(2, max((entry.path.count("/") for entry in entries), default=0) + 2):
        if len(deeper := _lines(entries, depth)) > _TREE_CHARS:
            break
        shown = deeper
    return fence(shown, "text")


def _lines(entries: list[Entry], depth: int) -> str:
    labels: dict[tuple[str, ...], str] = {}
    folded: Counter[tuple[str, ...]] = Counter()
    for entry in entries:
        parts = tuple(entry.path.removesuffix("/").split("/"))
        labels.update(dict.fromkeys((parts[:end] for end in range(1, min(len(parts), depth + 1))), "/"))
        if len(parts) > depth:
            folded[parts[:depth]] += 1
        elif entry.path.endswith("/"):
            labels[parts] = "/"
        else:
            labels[parts] = " (submodule)" if entry.size is None else ""
    labels.update({parts: "/ (1 file)" if files == 1 else f"/ ({files} files)" for parts, files in folded.items()})
    return "\n".join(f"{'  ' * (len(parts) - 1)}{parts[-1]}{labels[parts]}" for parts in sorted(labels))
