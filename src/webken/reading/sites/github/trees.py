"""A repository's files, and how a folder of them is shown."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from webken.extract.text import fence

LINK_MODE = "120000"
_TREE_CHARS = 3_000
_MOST_LICENCES = 10
_README = r"readme(\.[a-z]{1,9})?"
_TAB = re.compile(r"(?:^|&)tab=([\w.-]+)-ov-file(?:&|$)")
_TAB_FILES = {
    "readme": _README,
    "coc": r"code[_-]of[_-]conduct(\.[a-z]{1,9})?",
    "contributing": r"contributing(\.[a-z]{1,9})?",
    "security": r"security(\.[a-z]{1,9})?",
}
_LICENCES = r"(\w+-)?((un)?licen[cs]e|copying|copyright)([._-][\w.-]+)?"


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


def tab_of(query: str) -> str:
    """The tab under a repository's files. One for a licence has that licence's name."""
    found = _TAB.search(query)
    return found[1] if found else "readme"


def files_of_tab(entries: list[Entry], folder: str, tab: str) -> list[Entry]:
    """For the root, GitHub looks in these three places, in this order. A repository may have several licences."""
    name = re.compile(_TAB_FILES.get(tab, _LICENCES), re.IGNORECASE)
    for place in [f"{folder}/"] if folder else [".github/", "", "docs/"]:
        files = (entry for entry in entries if entry.size is not None and entry.path.startswith(place))
        if found := [entry for entry in files if name.fullmatch(entry.path[len(place) :])]:
            found.sort(key=lambda entry: not entry.path.lower().endswith(".md"))
            return found[:1] if tab in _TAB_FILES else found[:_MOST_LICENCES]
    return []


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
