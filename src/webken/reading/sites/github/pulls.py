"""A pull request as a thread. A keyless caller has 60 requests an hour, so no empty list is asked for."""

from urllib.parse import quote

from msgspec import Struct

from webken.model.document import Document
from webken.model.receipts import Count, SiteReceipt
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import Api
from webken.reading.sites.github.changes import Change, add_diff
from webken.reading.sites.github.posts import Named, Opening, Post, User, part, read_comments
from webken.reading.sites.github.reviews import Remark, add_conversation
from webken.reading.sites.threads import Thread

_MOST_POSTS_IN_TIMELINE = 50
"""With more, and the events between them, it would take more pages than the two lists that it saves."""


class _Branch(Struct):
    ref: str | None = None
    sha: str | None = None
    label: str | None = None
    """`owner:ref`."""

    @property
    def owner(self) -> str:
        return (self.label or "").rpartition(":")[0]


class Pull(Opening, kw_only=True):
    head: _Branch
    base: _Branch
    merged: bool | None = None
    merged_by: User | None = None
    merge_commit_sha: str | None = None
    draft: bool | None = None
    commits: int | None = None
    review_comments: int | None = None
    changed_files: int | None = None

    @property
    def standing(self) -> str:
        if self.merged:
            return "merged"
        if self.state == "closed":
            return "closed without merging"
        return "draft" if self.draft else "open"

    @property
    def branches(self) -> str:
        is_from_fork = self.head.owner not in ("", self.base.owner)
        return f"`{self.head.label if is_from_fork else self.head.ref}` into `{self.base.ref}`"

    @property
    def ending(self) -> str:
        if self.state != "closed" or not self.closed_at:
            return ""
        if not self.merged:
            return f"Closed {self.closed_at[:10]}."
        merger = f" by {self.merged_by.login}" if self.merged_by else ""
        commit = f" as {self.merge_commit_sha[:10]}" if self.merge_commit_sha else ""
        return f"Merged {self.closed_at[:10]}{merger}{commit}."


class _Event(Post):
    event: str | None = None


class _Check(Named):
    status: str | None = None
    conclusion: str | None = None


class _Checks(Struct):
    check_runs: list[_Check]


class _Status(Struct):
    context: str = ""
    state: str = ""


class _Statuses(Struct):
    statuses: list[_Status]


async def get_pull(api: Api, address: Address) -> Pull:
    return await api.get(f"repos/{address.repository}/pulls/{address.rest[0]}", Pull)


async def pull_thread(api: Api, address: Address, pull: Pull) -> Document:
    path = f"repos/{address.repository}/pulls/{address.rest[0]}"
    receipt = SiteReceipt(left_out=["events", "reactions"])
    thread = Thread(f"{pull.title or ''} (#{address.rest[0]})")
    thread.add(f"Pull request, {pull.standing}: {pull.branches}. {pull.opened} {pull.ending}")
    thread.add(pull.body)
    reviews: list[Post] | None
    if posts := await _from_timeline(api, address, pull):
        comments, reviews = posts
        receipt.counts.append(Count("comment", len(comments)))
    else:
        comments = await read_comments(api, address, pull, receipt)
        reviews = await part(receipt, "reviews", api.every(f"{path}/reviews", list[Post]))
    remarks = None
    if pull.review_comments != 0:
        remarks = await part(receipt, "inline comments", api.every(f"{path}/comments", list[Remark]))
    reviews_shown = add_conversation(thread, comments, reviews or [], remarks or [])
    if reviews is not None:
        receipt.counts.append(Count("review", reviews_shown))
    if remarks is not None:
        receipt.counts.append(Count("inline comment", len(remarks), pull.review_comments))
    await _add_checks(thread, api, f"repos/{address.repository}/commits/{quote(pull.head.sha or '')}", receipt)
    changes = [] if pull.changed_files == 0 else await part(receipt, "diff", api.every(f"{path}/files", list[Change]))
    if changes is not None:
        add_diff(thread, receipt, changes, pull.changed_files)
    return await thread.document(address.url.resource, receipt)


async def _from_timeline(api: Api, address: Address, pull: Pull) -> tuple[list[Post], list[Post]] | None:
    """Comments and reviews in one request. None where that saves nothing, or does not bring every comment."""
    if api.token or not pull.comments or pull.commits is None:
        return None
    if pull.comments + pull.commits + (pull.review_comments or 0) > _MOST_POSTS_IN_TIMELINE:
        return None
    path = f"repos/{address.repository}/issues/{address.rest[0]}/timeline"
    events = await part(SiteReceipt(), "timeline", api.every(path, list[_Event])) or []
    comments: list[Post] = [each for each in events if each.event == "commented"]
    if len(comments) < pull.comments:
        return None
    return comments, [each for each in events if each.event == "reviewed"]


async def _add_checks(thread: Thread, api: Api, commit: str, receipt: SiteReceipt) -> None:
    """The site shows two kinds in one list: check runs, and the statuses that outside services post."""
    runs = await part(receipt, "check runs", api.pages(f"{commit}/check-runs", _Checks))
    statuses = await part(receipt, "commit statuses", api.pages(f"{commit}/status", _Statuses))
    lines = [f"- {each.name}: {each.conclusion or each.status}" for page in runs or () for each in page.check_runs]
    lines += [f"- {each.context}: {each.state}" for page in statuses or () for each in page.statuses]
    if lines:
        thread.post("Checks", "\n".join(lines))
    if lines or (runs and statuses):
        receipt.counts.append(Count("check", len(lines)))
