"""Sites that are read better through their API than from their pages."""

from collections.abc import Awaitable, Callable

from webken.context import Context
from webken.model.document import Reading
from webken.policy.urls import Url
from webken.reading.options import ReadOptions

PageReader = Callable[[Context, Url, ReadOptions], Awaitable[Reading]]


async def read_site(context: Context, url: Url, options: ReadOptions, read_page: PageReader) -> Reading:
    return await read_page(context, url, options)
