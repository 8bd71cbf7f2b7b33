"""A whole HTTP response."""

import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cached_property, reduce
from typing import TYPE_CHECKING, TypeVar

from webken.extract.decoding import decode, parse_json
from webken.policy.caching import Caching, caching_of
from webken.policy.urls import Url

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")
_LONGEST_PAUSE = 7 * 86_400


@dataclass
class Response:
    url: Url
    status: int
    headers: "httpx2.Headers"
    body: bytes
    private: bool = False
    """Some hop was a private address."""
    hops: tuple[Url, ...] = ()
    """Every URL that was asked, the last one included."""
    from_public: bool = True
    """A public server gave this answer."""
    redirects: tuple[Caching, ...] = ()
    """What each redirect on the way here allowed."""

    @property
    def caching(self) -> Caching:
        return reduce(Caching.reached_by, self.redirects, caching_of(self.headers))

    @cached_property
    def text(self) -> str:
        return decode(self.body, self.headers.get("content-type"))

    def json(self, shape: type[T]) -> T:
        """Raises ValueError for a body that is not JSON of this shape."""
        return parse_json(self.text, shape)

    @property
    def retry_after(self) -> float | None:
        """In seconds, whether the header gives a number or a date."""
        value = self.headers.get("retry-after", "").strip()
        if value.isascii() and value.isdigit():
            return min(float(value), _LONGEST_PAUSE)
        try:
            return min(max(0.0, parsedate_to_datetime(value).timestamp() - time.time()), _LONGEST_PAUSE)
        except (ValueError, OverflowError):
            return None
