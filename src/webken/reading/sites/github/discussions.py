"""Issues, pull requests, releases and gists, as threads."""

import re
from collections import defaultdict
from contextlib import suppress
from urllib.parse import quote

from msgspec import Struct

from webken.extract.languages import language_of_name
from webken.extract.text import fence
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.receipts import Count, SiteReceipt
from webken.reading.options import Declined
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import Api
from webken.reading.sites.threads import Thread

_HUNK_LINES = 6
_RELEASE_PAGES = 3


class _User(Struct):
    login: str | None = None


class _Named(Struct):
    name: str | None = None


class _Post(Struct):
    id: int | str = 0
    user: _User | None = None
    body: str | None = None
    created_at: str | None = None
    submitted_at: str | None = None
    state: str | None = None

    @property
    def author(self) -> str:
        return (self.user and self.user.login) or "ghost"

    @property
    def time(self) -> str:
        return self.submitted_at or self.created_at or ""

    @property
    def byline(self) -> str:
        return f"by {self.author}, {self.time[:10]}".rstrip(", ")


class _Issue(_Post):
    title: str | None = None
    comments: int | None = None
    labels: list[_Named | str] | None = None
    pull_request: dict[str, object] | None = None


class _Branch(Struct):
    ref: str | None = None
    sha: str | None = None


class _Pull(Struct):
    head: _Branch
    base: _Branch
    merged: bool | None = None
    draft: bool | None = None
    changed_files: int | None = None


class _Remark(_Post):
    path: str | None = None
    line: int | None = None
    original_line: int | None = None
    diff_hunk: str | None = None
    in_reply_to_id: int | None = None


class _Change(Struct):
    filename: str
    status: str | None = None
    patch: str | None = None


class _Check(_Named):
    status: str | None = None
    conclusion: str | None = None


class _Checks(Struct):
    total_count: int
    check_runs: list[_Check]


class _Asset(_Named):
    size: int | None = None
    browser_download_url: str | None = None


class _Release(_Named):
    tag_name: str = ""
    body: str | None = None
    published_at: str | None = None
    prerelease: bool | None = None
    assets: list[_Asset] | None = None

    @property
    def heading(self) -> str:
        facts = filter(None, [(self.published_at or "")[:10], "prerelease" if self.prerelease else ""])
        return ", ".join([" ".join(dict.fromkeys(filter(None, [self.tag_name, self.name]))), *facts])


class _GistFile(Struct):
    content: str | None = None
    truncated: bool | None = None
    raw_url: str | None = None


class _Gist(Struct):
    files: dict[str, _GistFile]
    description: str | None = None
    owner: _User | None = None
    comments: int | None = None


async def read_issue(api: Api, address: Address) -> Document:
    repository, number = f"repos/{address.repository}", address.rest[0]
    issue = await api.get(f"{repository}/issues/{number}", _Issue)
    comments = [] if issue.comments == 0 else await api.every(f"{repository}/issues/{number}/comments", list[_Post])
    thread = Thread(f"{issue.title or ''} (#{number})")
    labels = ", ".join(label if isinstance(label, str) else label.name or "" for label in issue.labels or ())
    opened = f"Opened {issue.byline}. Labels: {labels}." if labels else f"Opened {issue.byline}."
    receipt = SiteReceipt(counts=[Count("comment", len(comments), issue.comments)], left_out=["events", "reactions"])
    posts = [(each.time, f"Comment {each.byline}", each.body, f"issuecomment-{each.id}") for each in comments]
    if issue.pull_request is None:
        thread.add(f"Issue, {issue.state}. {opened}")
        thread.add(issue.body)
        for _, heading, body, anchor in posts:
            thread.post(heading, body, anchor=anchor)
    else:
        path = f"{repository}/pulls/{number}"
        pull = await api.get(path, _Pull)
        state = "merged" if pull.merged else "draft" if pull.draft else issue.state
        thread.add(f"Pull request, {state}: `{pull.head.ref}` into `{pull.base.ref}`. {opened}")
        thread.add(issue.body)
        # A review that only carries inline comments says nothing itself.
        reviews = [
            each for each in await api.every(f"{path}/reviews", list[_Post]) if each.body or each.state != "COMMENTED"
        ]
        for each in reviews:
            verdict = (each.state or "").lower().replace("_", " ")
            posts.append((each.time, f"Review {each.byline}: {verdict}", each.body, f"pullrequestreview-{each.id}"))
        for _, heading, body, anchor in sorted(posts, key=lambda post: post[0]):
            thread.post(heading, body, anchor=anchor)
        remarks = await api.every(f"{path}/comments", list[_Remark])
        _add_remarks(thread, remarks)
        receipt.counts += [Count("review", len(reviews)), Count("inline comment", len(remarks))]
        if checks := await _add_checks(thread, api, repository, pull):
            receipt.counts.append(checks)
        else:
            receipt.unread.append("checks")
        receipt.counts.append(await _add_diff(thread, api, path, pull))
    return thread.document(address.url.resource, receipt)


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
        thread.post(heading, hunk and fence(hunk, "diff"), first.body, anchor=f"discussion_r{first.id}")
        for reply in replies:
            thread.post(f"Reply {reply.byline}", reply.body, anchor=f"discussion_r{reply.id}", level=3)


async def _add_checks(thread: Thread, api: Api, repository: str, pull: _Pull) -> Count | None:
    with suppress(Error, Declined):
        checks = await api.get(f"{repository}/commits/{quote(pull.head.sha or '')}/check-runs?per_page=100", _Checks)
        if runs := checks.check_runs:
            thread.post("Checks", "\n".join(f"- {each.name}: {each.conclusion or each.status}" for each in runs))
        return Count("check", len(runs), checks.total_count)
    return None


async def _add_diff(thread: Thread, api: Api, path: str, pull: _Pull) -> Count:
    """File by file, which works at sizes where GitHub refuses a whole diff."""
    changes = await api.every(f"{path}/files", list[_Change])
    thread.post("Diff")
    for change in changes:
        patch = fence(change.patch, "diff") if change.patch else "No patch: it is binary, too large or only moved."
        thread.post(f"{change.filename} ({change.status})", patch, level=3)
    return Count("changed file", len(changes), pull.changed_files)


async def read_release(api: Api, address: Address) -> Document:
    which = f"tags/{quote('/'.join(address.rest), safe='')}" if address.rest else "latest"
    release = await api.get(f"repos/{address.repository}/releases/{which}", _Release)
    thread = Thread(f"{address.repository} {release.heading}")
    thread.add(release.body)
    if assets := release.assets:
        lines = (f"- {each.name}, {each.size or 0:,} bytes: {each.browser_download_url}" for each in assets)
        thread.post("Assets", "\n".join(lines))
    return thread.document(address.url.resource, SiteReceipt())


async def read_releases(api: Api, address: Address) -> Document:
    releases = await api.every(f"repos/{address.repository}/releases", list[_Release], _RELEASE_PAGES)
    thread = Thread(f"Releases of {address.repository}")
    for release in releases:
        thread.post(release.heading, release.body, anchor=release.tag_name)
    receipt = SiteReceipt(counts=[Count("release", len(releases))], left_out=["assets"])
    if len(releases) == 100 * _RELEASE_PAGES:
        receipt.left_out.append("any older releases")
    return thread.document(address.url.resource, receipt)


async def read_gist(api: Api, address: Address) -> Document:
    path = f"gists/{address.rest[0]}"
    gist = await api.get(path, _Gist)
    thread = Thread(gist.description or "Gist")
    for name, file in gist.files.items():
        language = language_of_name(name) or "text"
        content = file.content or ""
        rest = f"GitHub cut this file short. All of it: {file.raw_url}" if file.truncated else None
        anchor = "file-" + re.sub(r"[^\w]+", "-", name.lower()).strip("-")
        thread.post(name, content if language == "markdown" else fence(content, language), rest, anchor=anchor)
    comments = await api.every(f"{path}/comments", list[_Post]) if gist.comments else []
    for comment in comments:
        thread.post(f"Comment {comment.byline}", comment.body, anchor=f"gistcomment-{comment.id}")
    receipt = SiteReceipt(counts=[Count("file", len(gist.files)), Count("comment", len(comments))])
    return thread.document(address.url.resource, receipt, gist.owner.login if gist.owner else None)


READERS = {"issue": read_issue, "release": read_release, "releases": read_releases, "gist": read_gist}
