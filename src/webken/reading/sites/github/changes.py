"""Diffs: of a commit, of a comparison, and of a pull request."""

from hashlib import sha256
from urllib.parse import quote

from msgspec import Struct

from webken.model.document import Document
from webken.model.receipts import Count, SiteReceipt
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import Api
from webken.reading.sites.github.posts import Named, Post, part
from webken.reading.sites.threads import Code, Thread

_MOST_COMPARED_FILES = 300
_MOST_COMMIT_FILES = 3_000
_MOST_PULL_COMMITS = 250


class Change(Struct):
    filename: str
    status: str | None = None
    previous_filename: str | None = None
    patch: str | None = None
    additions: int | None = None
    deletions: int | None = None

    @property
    def is_withheld(self) -> bool:
        """Lines changed, and GitHub does not give them."""
        return not self.patch and bool(self.additions or self.deletions)

    @property
    def body(self) -> Code | str:
        if self.is_withheld:
            return f"No patch: it is too large for GitHub's API (+{self.additions or 0} -{self.deletions or 0} lines)."
        return Code(self.patch, "diff") if self.patch else "No patch: it is binary, too large or only moved."


class _Signature(Named):
    date: str | None = None


class _Message(Struct):
    message: str = ""
    author: _Signature | None = None
    comment_count: int = 0


class _Commit(Struct):
    sha: str
    commit: _Message
    files: list[Change] = []

    @property
    def subject(self) -> str:
        return self.commit.message.partition("\n")[0]

    @property
    def details(self) -> str:
        return self.commit.message.partition("\n")[2]

    @property
    def byline(self) -> str:
        author = self.commit.author or _Signature()
        return f"by {author.name or 'an unnamed author'}, {(author.date or '')[:10]}".rstrip(", ")


class _CommitComment(Post):
    path: str | None = None


class _Comparison(Struct):
    status: str
    ahead_by: int
    behind_by: int
    total_commits: int
    commits: list[_Commit]
    files: list[Change] = []


def add_diff(thread: Thread, receipt: SiteReceipt, changes: list[Change], total: int | None = None) -> None:
    """File by file, which works at sizes where GitHub refuses a whole diff."""
    receipt.counts.append(Count("changed file", len(changes), total))
    if any(change.is_withheld for change in changes):
        receipt.left_out.append("the largest patches")
    if changes:
        thread.post("Diff")
    for change in changes:
        status = f"{change.status} from {change.previous_filename}" if change.previous_filename else change.status
        anchor = f"diff-{sha256(change.filename.encode()).hexdigest()}"
        thread.post(f"{change.filename} ({status})", change.body, anchor=anchor, level=3)


async def read_commit(api: Api, address: Address) -> Document:
    pages = await api.pages(f"repos/{address.repository}/commits/{quote('/'.join(address.rest))}", _Commit)
    commit, changes = pages[0], [change for page in pages for change in page.files]
    thread = Thread(commit.subject or commit.sha)
    thread.add(f"Commit {commit.sha} {commit.byline}.")
    thread.add(commit.details)
    receipt = SiteReceipt()
    if commit.commit.comment_count:
        path = f"repos/{address.repository}/commits/{quote(commit.sha)}/comments"
        comments = await part(receipt, "comments", api.every(path, list[_CommitComment])) or []
        receipt.counts.append(Count("comment", len(comments), commit.commit.comment_count))
        for each in comments:
            heading = f"Comment on {each.path}" if each.path else "Comment"
            thread.post(f"{heading} {each.byline}", each.body, anchor=f"commitcomment-{each.id}")
    add_diff(thread, receipt, changes)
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
    receipt = SiteReceipt(counts=[Count("commit", len(commits), first.total_commits)])
    add_diff(thread, receipt, first.files)
    if len(first.files) >= _MOST_COMPARED_FILES:
        receipt.left_out.append("any further files")
    return await thread.document(address.url.resource, receipt)


async def read_pull_commits(api: Api, address: Address) -> Document:
    commits = await api.every(f"repos/{address.repository}/pulls/{address.rest[0]}/commits", list[_Commit])
    thread = Thread(f"Commits of {address.repository}#{address.rest[0]}")
    for each in commits:
        thread.post(f"{each.sha[:10]} {each.subject} ({each.byline})", each.details, anchor=each.sha)
    left_out = ["any further commits"] if len(commits) >= _MOST_PULL_COMMITS else []
    receipt = SiteReceipt(counts=[Count("commit", len(commits))], left_out=left_out)
    return await thread.document(address.url.resource, receipt)
