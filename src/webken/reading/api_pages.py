"""Reading the spec behind a Swagger UI or Redoc page, which shows only a little of it at a time."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from urllib.parse import parse_qs

from msgspec import structs

from webken.context import Context
from webken.extract.decoding import decode
from webken.model.document import Reading
from webken.model.errors import Error
from webken.model.text import shorten
from webken.policy.redirects import redirect_target
from webken.policy.urls import parse_url, try_url
from webken.reading.conversion import read_bytes
from webken.reading.downloads import Download, Downloads
from webken.reading.options import ReadOptions

_VIEWER = re.compile(
    rb"swagger-?ui|\bredoc\b|rapi-?doc|elements-api|openapi-explorer|id=.?api-reference|createApiReference", re.I
)
# A page with more text of its own is about a viewer, or has been rendered already.
_LONGEST_SHELL = 600
_MOST_SCRIPTS = _MOST_SPECS = 3
_MOST_NAMED, _LONGEST_URL = 5, 120
# What Swagger UI shows until it is told otherwise.
_DEMONSTRATION = "petstore.swagger.io"


async def spec_behind(context: Context, page: Reading, download: Download, options: ReadOptions) -> Reading | None:
    is_shell = len(page.document.markdown) <= _LONGEST_SHELL and page.document.obstacle in (None, "empty_shell")
    if not (is_shell and _VIEWER.search(download.body)):
        return None
    return await _Viewer(context, page, download, options).spec()


class _Viewer:
    def __init__(self, context: Context, page: Reading, download: Download, options: ReadOptions) -> None:
        self._context, self._page, self._download, self._options = context, page, download, options
        self._url = parse_url(page.url)

    async def spec(self) -> Reading | None:
        from webken.extract.data.api_pages import leads_in

        async for text in self._texts():
            leads = await asyncio.to_thread(leads_in, text)
            if leads.inline:
                return await self._read(leads.inline.encode(), self._download, "application/json; charset=utf-8")
            addresses = leads.specs
            for address in leads.configs[:1]:
                if settings := await self._get(address):
                    addresses = leads_in(decode(settings.body), is_config=True).specs or addresses
            if reading := await self._first_spec(addresses):
                return reading
        return None

    async def _texts(self) -> AsyncIterator[str]:
        """The page, and then its own scripts, the last first."""
        from webken.extract.data.api_pages import leads_in

        html = decode(self._download.body, self._download.headers.get("content-type"))
        yield html
        scripts = [try_url(each, self._page.url) for each in (await asyncio.to_thread(leads_in, html)).scripts]
        for script in [each for each in reversed(scripts) if each and each.origin == self._url.origin][:_MOST_SCRIPTS]:
            download = None
            with suppress(Error):
                download = await self._get(script.href)
            if download:
                yield decode(download.body, download.headers.get("content-type"))

    async def _first_spec(self, addresses: list[str]) -> Reading | None:
        urls = [url for each in addresses if (url := try_url(each, self._page.url))]
        urls = [url for url in urls if url.host != _DEMONSTRATION or self._url.host == _DEMONSTRATION]
        if addresses and (chosen := parse_qs(self._url.query.removeprefix("?")).get("url")):
            urls = [url for url in [try_url(chosen[0], self._page.url)] if url]
        for url in urls[:_MOST_SPECS]:
            download = await self._get(url.href)
            if download and (
                reading := await self._read(download.body, download, download.headers.get("content-type"))
            ):
                notices = [f"this is the spec that {shorten(self._url.shown, _LONGEST_URL)} shows"]
                if others := [shorten(each.shown, _LONGEST_URL) for each in urls if each != url]:
                    notices.append(f"that page names {len(others)} more, not read: {' '.join(others[:_MOST_NAMED])}")
                return structs.replace(reading, notices=notices)
        return None

    async def _read(self, data: bytes, download: Download, content_type: str | None) -> Reading | None:
        private = self._page.private or download.private
        reading = await read_bytes(
            self._context, data, url=download.url, content_type=content_type, private=private, options=self._options
        )
        if reading.document.kind != "openapi":
            return None
        # Whoever asked for the page did not ask for a file, however small.
        document = structs.replace(reading.document, short_source="")
        return structs.replace(reading, document=document, status=download.status, age=download.age)

    async def _get(self, address: str) -> Download | None:
        """A refusal fails the call, since rendering the page would only ask for the same address."""
        url = redirect_target(self._url, address)
        downloads = Downloads(self._context, url, html=True)
        download = await downloads.get(fresh=self._options.fresh)
        if download.status != 200 or not download.body.strip():
            return None
        if not self._page.private or download.private:
            await downloads.keep(download)
        return download
