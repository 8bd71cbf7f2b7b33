"""What GitHub's threads have in common."""

from collections.abc import Awaitable
from typing import TypeVar

from msgspec import Struct

from webken.model.errors import Error
from webken.model.receipts import Count, SiteReceipt
from webken.reading.options import Declined
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import Api

T = TypeVar("T")


class User(Struct):
    login: str | None = None


class Named(Struct):
    name: str | None = None


class Post(Struct):
    id: int | str | None = 0
    user: User | None = None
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


class Opening(Post):
    number: int = 0
    title: str | None = None
    comments: int | None = None
    comments_url: str = ""
    html_url: str = ""
    closed_at: str | None = None
    labels: list[Named | str] | None = None

    @property
    def opened(self) -> str:
        labels = ", ".join(label if isinstance(label, str) else label.name or "" for label in self.labels or ())
        return f"Opened {self.byline}. Labels: {labels}." if labels else f"Opened {self.byline}."


async def part(receipt: SiteReceipt, name: str, reading: Awaitable[T]) -> T | None:
    """One part that fails is named in the receipt, and the rest still stands."""
    try:
        return await reading
    except (Declined, Error):
        receipt.unread.append(name)
        return None


async def read_comments(api: Api, address: Address, opening: Opening, receipt: SiteReceipt) -> list[Post]:
    # A transferred issue has another repository and number.
    path = api.path_of(opening.comments_url) or f"repos/{address.repository}/issues/{address.rest[0]}/comments"
    comments = [] if opening.comments == 0 else await part(receipt, "comments", api.every(path, list[Post]))
    if comments is not None:
        receipt.counts.append(Count("comment", len(comments), opening.comments))
    return comments or []
