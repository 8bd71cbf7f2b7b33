"""Diffs: of a commit, of a comparison, and of a pull request."""

from hashlib import sha256
from urllib.parse import quote

from msgspec import Struct

from webken.model.document import Document
from webken.model.receipts import Count, SiteReceipt
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import Api
from webken.reading.sites.github.posts import Named
from webken.reading.sites.threads import Code, Thread

_MOST_COMPARED_FILES = 300
_MOST_COMMIT_FILES = 3_000


class Change(Struct):
    filename: str
    status: str | None = None
    previous_filename: str | None = None
    patch: str | None = None


class _Signature(Named):
    date: str | None = None


class _Message(Struct):
    message: str = ""
    author: _Signature | None = None


class _Commit(Struct):
    sha: str
    commit: _Message
    files: list[Change] = []

    @property
    def subject(self) -> str:
        return self.commit.message.partition("\n")[0]

    @property
    def byline(self) -> str:
        author = self.commit.author or _Signature()
        return f"by {author.name or 'an unnamed author'}, {(author.date or '')[:10]}".rstrip(", ")


class _Comparison(Struct):
    status: str
    ahead_by: int
    behind_by: int
    total_commits: int
    commits: list[_Commit]
    files: list[Change] = []


def add_diff(thread: Thread, changes: list[Change]) -> None:
    """File by file, which works at sizes where GitHub refuses a whole diff."""
    thread.post("Diff")
    for change in changes:
        patch = Code(change.patch, "diff") if change.patch else "No patch: it is binary, too large or only moved."
        status = f"{change.status} from {change.previous_filename}" if change.previous_filename else change.status
        anchor = f"diff-{sha256(change.filename.encode()).hexdigest()}"
        thread.post(f"{change.filename} ({status})", patch, anchor=anchor, level=3)


async def read_commit(api: Api, address: Address) -> Document:
    pages = await api.pages(f"repos/{address.repository}/commits/{quote('/'.join(address.rest))}", _Commit)
    commit, changes = pages[0], [change for page in pages for change in page.files]
    thread = Thread(commit.subject or commit.sha)
    thread.add(f"Commit {commit.sha} {commit.byline}.")
    thread.add(commit.commit.message.partition("\n")[2])
    add_diff(thread, changes)
    receipt = SiteReceipt(counts=[Count("changed file", len(changes))], left_out=["comments"])
    if len(changes) >= _MOST_COMMIT_FILES:
        receipt.left_out.append("any further files")
    return await thread.document(address.url.resource, receipt)


async def read_comparison(api: Api, address: Address) -> Document:
    span = "/".join(address.rest)
    pages = await api.pages(f"repos/{address.repository}/compare/{quote(span, safe='/:')}", _Comparison, most_pages=5)
    first, commits = pages[0], [commit for page in pages for commit in page.commits]
    thread = Thread(f"{address.repository}: {span}")
    thread.add(f"Comparison, {first.status}: {first.ahead_by} ahead, {first.behind_by} behind.")
    thread.post("Commits", "\n".join(f"- {each.sha[:10]} {each.subject} ({each.byline})" for each in commits))
    add_diff(thread, first.files)
    counts = [Count("commit", len(commits), first.total_commits), Count("changed file", len(first.files))]
    left_out = ["any further files"] if len(first.files) >= _MOST_COMPARED_FILES else []
    return await thread.document(address.url.resource, SiteReceipt(counts=counts, left_out=left_out))
