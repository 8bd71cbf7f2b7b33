"""What was read before, and whether it still stands for the page."""

import time
from typing import Generic, TypeVar

from msgspec import Struct

from webken.context import Context

T = TypeVar("T")


class Stored(Struct, Generic[T]):
    value: T
    made_at: float

    @property
    def age(self) -> float:
        return time.time() - self.made_at


class CacheSlot(Generic[T]):
    """One key, in the session's memory for what is private and on disk for the rest."""

    def __init__(self, context: Context, key: str, kind: type[Stored[T]]) -> None:
        self._context = context
        self._key = key
        self._kind = kind

    def load(self) -> Stored[T] | None:
        in_memory = self._context.cache(private=True).load(self._key, self._kind)
        return in_memory or self._context.cache(private=False).load(self._key, self._kind)

    def is_fresh(self, stored: Stored[T]) -> bool:
        return 0 <= stored.age < self._context.settings.cache_seconds

    def keep(self, value: T, *, private: bool) -> None:
        self._context.cache(private).save(self._key, Stored(value, time.time()))

    def forget(self) -> None:
        for private in (True, False):
            if self._context.cache(private).get(self._key):
                self._context.cache(private).delete(self._key)
