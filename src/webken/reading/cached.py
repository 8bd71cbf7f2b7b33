"""What was read before, and whether it still stands for the page."""

import time
from typing import Generic, TypeVar

from msgspec import Struct

from webken.context import Context

T = TypeVar("T")


class Stored(Struct, Generic[T]):
    value: T
    made_at: float
    lifetime: float | None

    @property
    def age(self) -> float:
        return time.time() - self.made_at


class CacheSlot(Generic[T]):
    """One key, in the session's memory for what is private and on disk for the rest."""

    def __init__(self, context: Context, key: str, kind: type[Stored[T]]) -> None:
        self._context = context
        self._key = key
        self._kind = kind

    async def load(self) -> Stored[T] | None:
        in_memory = await self._context.cache(private=True).load(self._key, self._kind)
        return in_memory or await self._context.cache(private=False).load(self._key, self._kind)

    def is_fresh(self, stored: Stored[T]) -> bool:
        return is_fresh(self._context, stored.age, stored.lifetime)

    async def keep(self, value: T, *, private: bool, lifetime: float | None = None) -> None:
        await self._context.cache(private).save(self._key, Stored(value, time.time(), lifetime))
        await self._context.cache(not private).forget(self._key)

    async def forget(self) -> None:
        for private in (True, False):
            await self._context.cache(private).forget(self._key)


def is_fresh(context: Context, age: float, lifetime: float | None) -> bool:
    """Within the user's limit, and within the server's if it gave one."""
    return 0 <= age < context.settings.cache_seconds and (lifetime is None or age < lifetime)
