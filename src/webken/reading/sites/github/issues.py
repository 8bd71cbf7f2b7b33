"""Issues and pull requests, as threads. A keyless caller has 60 requests an hour, so no empty list is asked for."""

from collections import defaultdict
from contextlib import suppress
from urllib.parse import quote

from msgspec import Struct

from webken.model.document import Document
from webken.model.errors import Error
from webken.model.receipts import Count, SiteReceipt
from webken.reading.options import Declined
from webken.reading.sites.github.addresses import Address, parse_address
from webken.reading.sites.github.api import Api, Missing
from webken.reading.sites.github.changes import Change, add_diff
from webken.reading.sites.github.discussions import read_discussion
from webken.reading.sites.github.posts import Named, Post, part
from webken.reading.sites.threads import Code, Thread

_HUNK_LINES = 6


class _Opening(Post):
    number: int = 0
    title: str | None = None
    comments: int | None = None
    comments_url: str = ""
    html_url: str = ""
    labels: list[Named | str] | None = None

    @property
    def opened(self) -> str:
        labels = ", ".join(label if isinstance(label, str) else label.name or "" for label in self.labels or ())
        return f"Opened {self.byline}. Labels: {labels}." if labels else f"Opened {self.byline}."


class _Issue(_Opening):
    state_reason: str | None = None
    pull_request: dict[str, object] | None = None


class _Branch(Struct):
    ref: str | None = None
    sha: str | None = None


class _Pull(_Opening, kw_only=True):
    head: _Branch
    base: _Branch
    merged: bool | None = None
    draft: bool | None = None
    review_comments: int | None = None
    changed_files: int | None = None

    @property
    def standing(self) -> str:
        if self.merged:
            return "merged"
        if self.state == "closed":
            return "closed without merging"
        return "draft" if self.draft else "open"


class _Remark(Post):
    path: str | None = None
    line: int | None = None
    original_line: int | None = None
    diff_hunk: str | None = None
    in_reply_to_id: int | None = None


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


async def read_issue(api: Api, address: Address) -> Document:
    try:
        issue = await api.get(f"repos/{address.repository}/issues/{address.rest[0]}", _Issue)
    except Missing as missing:
        return await _as_discussion(api, address, missing)
    if issue.pull_request is not None:
        return await _pull_thread(api, address, await _pull(api, address))
    receipt = SiteReceipt(left_out=["events", "reactions"])
    thread = Thread(f"{issue.title or ''} (#{issue.number or address.rest[0]})")
    reason = f" ({issue.state_reason.replace('_', ' ')})" if issue.state_reason else ""
    thread.add(f"Issue, {issue.state}{reason}. {issue.opened}")
    if issue.html_url and not issue.html_url.lower().endswith(
        f"/{address.repository}/issues/{address.rest[0]}".lower()
    ):
        thread.add(f"It is now at {issue.html_url}")
    thread.add(issue.body)
    for comment in await _comments(api, address, issue, receipt):
        thread.post(f"Comment {comment.byline}", comment.body, anchor=f"issuecomment-{comment.id}")
    return await thread.document(address.url.resource, receipt)


async def read_pull(api: Api, address: Address) -> Document:
    try:
        pull = await _pull(api, address)
    except Missing:
        # The site takes an issue's number here too.
        return await read_issue(api, address)
    return await _pull_thread(api, address, pull)


async def _pull(api: Api, address: Address) -> _Pull:
    return await api.get(f"repos/{address.repository}/pulls/{address.rest[0]}", _Pull)


async def _as_discussion(api: Api, address: Address, missing: Missing) -> Document:
    """The API takes an issue that became a discussion for gone. Only the site redirects to it."""
    with suppress(Error):
        response = await api.context.http.get(address.url, method="HEAD", retry=False)
        if (moved := parse_address(response.url)) and moved.kind == "discussion":
            return await read_discussion(api, moved._replace(url=address.url))
    if api.token:
        # The site shows a stranger nothing of a private repository.
        with suppress(Error, Declined):
            return await read_discussion(api, address)
    raise missing


async def _comments(api: Api, address: Address, opening: _Opening, receipt: SiteReceipt) -> list[Post]:
    # A transferred issue has another repository and number.
    path = api.path_of(opening.comments_url) or f"repos/{address.repository}/issues/{address.rest[0]}/comments"
    comments = [] if opening.comments == 0 else await part(receipt, "comments", api.every(path, list[Post]))
    if comments is not None:
        receipt.counts.append(Count("comment", len(comments), opening.comments))
    return comments or []


async def _pull_thread(api: Api, address: Address, pull: _Pull) -> Document:
    path = f"repos/{address.repository}/pulls/{address.rest[0]}"
    receipt = SiteReceipt(left_out=["events", "reactions"])
    thread = Thread(f"{pull.title or ''} (#{address.rest[0]})")
    thread.add(f"Pull request, {pull.standing}: `{pull.head.ref}` into `{pull.base.ref}`. {pull.opened}")
    thread.add(pull.body)
    comments = await _comments(api, address, pull, receipt)
    posts = [(each.time, f"Comment {each.byline}", each.body, f"issuecomment-{each.id}") for each in comments]
    if (reviews := await part(receipt, "reviews", api.every(f"{path}/reviews", list[Post]))) is not None:
        # A review that only carries inline comments says nothing itself.
        reviews = [each for each in reviews if each.body or each.state != "COMMENTED"]
        receipt.counts.append(Count("review", len(reviews)))
        for each in reviews:
            verdict = (each.state or "").lower().replace("_", " ")
            posts.append((each.time, f"Review {each.byline}: {verdict}", each.body, f"pullrequestreview-{each.id}"))
    for _, heading, body, anchor in sorted(posts, key=lambda post: post[0]):
        thread.post(heading, body, anchor=anchor)
    if pull.review_comments != 0:
        remarks = await part(receipt, "inline comments", api.every(f"{path}/comments", list[_Remark]))
        if remarks is not None:
            receipt.counts.append(Count("inline comment", len(remarks), pull.review_comments))
            _add_remarks(thread, remarks)
    await _add_checks(thread, api, f"repos/{address.repository}/commits/{quote(pull.head.sha or '')}", receipt)
    if (changes := await part(receipt, "diff", api.every(f"{path}/files", list[Change]))) is not None:
        receipt.counts.append(Count("changed file", len(changes), pull.changed_files))
        add_diff(thread, changes)
    return await thread.document(address.url.resource, receipt)


def _add_remarks(thread: Thread, remarks: list[_Remark]) -> None:
    conversations: defaultdict[int | str, list[_Remark]] = defaultdict(list)
    for remark in remarks:
        conversations[remark.in_reply_to_id or remark.id].append(remark)
    for first, *replies in conversations.values():
        line = first.line or first.original_line
        place = f"{first.path}:{line}" if line else f"{first.path}"
        if line and not first.line:
            place += " (outdated)"
        hunk = "\n".join((first.diff_hunk or "").splitlines()[-_HUNK_LINES:])
        heading = f"Inline comment on {place} {first.byline}"
        thread.post(heading, hunk and Code(hunk, "diff"), first.body, anchor=f"discussion_r{first.id}")
        for reply in replies:
            thread.post(f"Reply {reply.byline}", reply.body, anchor=f"discussion_r{reply.id}", level=3)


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
