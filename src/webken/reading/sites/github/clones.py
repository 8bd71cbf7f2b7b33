"""Shallow clones, each made once a session."""

import asyncio
import re
import shutil
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from webken.context import Context
from webken.model.errors import Error
from webken.reading.sites.github.git import Git
from webken.reading.sites.github.trees import LINK_MODE, Entry, Revision
from webken.store.output_files import KEPT_SECONDS
from webken.store.paths import make_private_folder
from webken.workers.off_loop import run_off_loop

_MARK = ".webken"
_HEAD = re.compile(r"^ref: refs/heads/(\S+)\tHEAD$", re.MULTILINE)
_REF = re.compile(r"^([\da-f]{40,64})\t(?:refs/(?:heads|tags)/(\S+?)(?:\^\{\})?|(HEAD))$", re.MULTILINE)
_ENTRY = re.compile(r"(\d+) (\w+) [\da-f]+ +(\d+|-)\t([^\0]+)\0")


@dataclass
class Clone:
    folder: Path
    entries: list[Entry]
    git: Git

    async def content(self, path: str) -> bytes:
        """From git's own store, where a link is only its text and an agent's edits do not show."""
        return await self.git.run(self.folder, "cat-file", "blob", f"HEAD:{path}")


@dataclass
class Refs:
    commits: dict[str, str]
    """By branch or tag, and `HEAD`."""
    default: str


class Clones:
    def __init__(self) -> None:
        self.refs: dict[str, Refs] = {}
        """By the repository's name in the URL."""
        self.names: dict[str, str] = {}
        """What each of those repositories is called now."""
        self.turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._made: dict[str, Clone] = {}
        self._outside: list[Path] = []

    def existing(self, commit: str) -> Clone | None:
        clone = self._made.get(commit)
        return clone if clone and (clone.folder / ".git").is_dir() else None

    async def make(self, context: Context, git: Git, name: str, revision: Revision) -> Clone:
        seconds = context.settings.github_clone_timeout
        context.deadline.extend_to(context.settings.timeout + seconds)
        context.caller.progress(f"Cloning {name}")
        folder = self._new_folder(context, name)
        try:
            async with asyncio.timeout(seconds):
                await git.run(folder, "init", "--quiet", "--template=")
                await git.run(folder, "remote", "add", "--", "origin", git.remote)
                await git.run(folder, "fetch", "--quiet", "--depth=1", "--no-tags", "--", "origin", revision.commit)
                await git.run(folder, "checkout", "--quiet", "--detach", "FETCH_HEAD")
            listing = await git.run(folder, "ls-tree", "-r", "-l", "-z", "HEAD")
        except BaseException as error:
            shutil.rmtree(folder, ignore_errors=True)
            if isinstance(error, TimeoutError):
                remedy = "Read single files by their URLs, or have the user raise `github_clone_timeout`."
                raise Error("clone_failed", f"Cloning {name} took more than {seconds:g} seconds.", remedy) from None
            raise
        entries = await run_off_loop(len(listing), _entries, listing)
        clone = self._made[revision.commit] = Clone(folder, entries, git)
        return clone

    async def aclose(self) -> None:
        for folder in self._outside:
            shutil.rmtree(folder, ignore_errors=True)

    def _new_folder(self, context: Context, name: str) -> Path:
        chosen = context.settings.github_clone_folder
        try:
            parent = make_private_folder(Path(chosen).expanduser()) if chosen else context.files.folder("clones")
            if chosen:
                _sweep(parent)
            folder = Path(tempfile.mkdtemp(_MARK, f"{name.replace('/', '-')}-", parent.absolute()))
        except OSError as error:
            message = f"Could not make a folder for the clone: {error.strerror}."
            raise Error("cannot_write", message, "Check `github_clone_folder`, and the disk's space.") from None
        if chosen and not context.files.keeps:
            self._outside.append(folder)
        return folder


def _entries(listing: bytes) -> list[Entry]:
    return [
        Entry(path, int(size) if kind == "blob" else None, mode == LINK_MODE)
        for mode, kind, size, path in _ENTRY.findall(listing.decode(errors="replace"))
    ]


def _sweep(parent: Path) -> None:
    """Clones that outlived their call, or a crash. The folder is the user's, so only ours are touched."""
    for old in parent.glob(f"*{_MARK}"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(old)


async def list_refs(context: Context, git: Git) -> Refs:
    arguments = ("ls-remote", "--symref", "--", git.remote, "HEAD", "refs/heads/*", "refs/tags/*")
    folder = context.files.scratch("git")
    # Its own repository, or git would take settings from one that happens to lie above it.
    await git.run(folder, "init", "--quiet", "--template=")
    listing = (await git.run(folder, *arguments)).decode(errors="replace")
    head = _HEAD.search(listing)
    # A tag's second line names its commit, and so replaces the first.
    commits = {name or is_head: commit for commit, name, is_head in _REF.findall(listing)}
    return Refs(commits, head[1] if head else "HEAD")
