"""What a session keeps of the data files that it has parsed, and opening an archive."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from webken.context import Context
from webken.extract.sniffing import is_binary
from webken.model.document import Document

T = TypeVar("T")

MEMBER_PART = " > "
"""In `section`, what stands between an archive's member and a part of that member."""
_MOST_KEPT, _MOST_KEPT_CHARS = 16, 48 * 2**20


class Parsed:
    """The latest results, up to a total size of their sources. A large file is often read in many calls."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    async def get(self, key: Hashable, size: int, make: Callable[[], Awaitable[T]]) -> T:
        value: T = self._kept.pop(key)[0] if key in self._kept else await make()
        self._kept[key] = value, size
        while len(self._kept) > _MOST_KEPT or sum(size for _, size in self._kept.values()) > _MOST_KEPT_CHARS:
            self._kept.popitem(last=False)
        return value


class Unpacked(NamedTuple):
    name: str
    data: bytes
    is_named: bool
    """`section` chose it. A compressed file has nothing to choose from."""


async def open_archive(context: Context, data: bytes, url: str, section: str | None) -> Document | Unpacked:
    """Its listing, or one member."""
    from webken.extract.data import convert_archive
    from webken.extract.data.archives import is_one_file, read_member
    from webken.net.http import too_large
    from webken.workers.pool import run_in_worker

    settings = context.settings
    is_one = await run_in_worker(is_one_file, data)
    if not (is_one or section):
        return await run_in_worker(convert_archive, data, url=url)
    wanted = None if is_one else (section or "").partition(MEMBER_PART)[0]
    limit = max(settings.max_document_bytes, settings.max_page_bytes)
    name, body = await run_in_worker(read_member, data, url, wanted, limit)
    if len(body) > settings.max_page_bytes and not is_binary(body[:1024]):
        raise too_large("The unpacked file", settings.max_page_bytes)
    return Unpacked(name, body, not is_one)
