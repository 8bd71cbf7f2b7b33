"""What GitHub's threads have in common."""

from collections.abc import Awaitable
from typing import TypeVar

from msgspec import Struct

from webken.model.errors import Error
from webken.model.receipts import SiteReceipt
from webken.reading.options import Declined

T = TypeVar("T")


class User(Struct):
    login: str | None = None


class Named(Struct):
    name: str | None = None


class Post(Struct):
    id: int | str = 0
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


async def part(receipt: SiteReceipt, name: str, reading: Awaitable[T]) -> T | None:
    """One part that fails is named in the receipt, and the rest still stands."""
    try:
        return await reading
    except (Declined, Error):
        receipt.unread.append(name)
        return None
