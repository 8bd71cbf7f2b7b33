"""An issue as a thread. Its number may turn out to be a pull request's or a discussion's."""

from contextlib import suppress

from webken.model.document import Document
from webken.model.errors import Error
from webken.model.receipts import SiteReceipt
from webken.reading.options import Declined
from webken.reading.sites.github.addresses import Address, parse_address
from webken.reading.sites.github.api import Api, Missing
from webken.reading.sites.github.discussions import read_discussion
from webken.reading.sites.github.posts import Opening, read_comments
from webken.reading.sites.github.pulls import get_pull, pull_thread
from webken.reading.sites.threads import Thread


class _Issue(Opening):
    state_reason: str | None = None
    pull_request: dict[str, object] | None = None


async def read_issue(api: Api, address: Address) -> Document:
    try:
        issue = await api.get(f"repos/{address.repository}/issues/{address.rest[0]}", _Issue)
    except Missing as missing:
        return await _as_discussion(api, address, missing)
    if issue.pull_request is not None:
        return await pull_thread(api, address, await get_pull(api, address))
    receipt = SiteReceipt(left_out=["events", "reactions"])
    thread = Thread(f"{issue.title or ''} (#{issue.number or address.rest[0]})")
    reason = f" ({issue.state_reason.replace('_', ' ')})" if issue.state_reason else ""
    closed = f" Closed {issue.closed_at[:10]}." if issue.state == "closed" and issue.closed_at else ""
    thread.add(f"Issue, {issue.state}{reason}. {issue.opened}{closed}")
    if issue.html_url and not issue.html_url.lower().endswith(
        f"/{address.repository}/issues/{address.rest[0]}".lower()
    ):
        thread.add(f"It is now at {issue.html_url}")
    thread.add(issue.body)
    for comment in await read_comments(api, address, issue, receipt):
        thread.post(f"Comment {comment.byline}", comment.body, anchor=f"issuecomment-{comment.id}")
    return await thread.document(address.url.resource, receipt)


async def read_pull(api: Api, address: Address) -> Document:
    try:
        pull = await get_pull(api, address)
    except Missing:
        # The site takes an issue's number here too.
        return await read_issue(api, address)
    return await pull_thread(api, address, pull)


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
