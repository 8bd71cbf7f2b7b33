"""Files in Git LFS, of which a repository holds only a pointer."""

import asyncio
import re
from contextlib import suppress
from hashlib import sha256
from urllib.parse import quote

from msgspec import Struct

from webken.context import Context
from webken.model.errors import Error
from webken.net.http import too_large
from webken.reading.options import Declined
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import open_api
from webken.reading.sites.github.trees import Revision

_POINTER = re.compile(rb"version https://git-lfs\S+\n(?:ext-.*\n)*oid sha256:([\da-f]{64})\nsize (\d{1,15})\n")


class _Contents(Struct):
    download_url: str


async def resolved(context: Context, data: bytes, address: Address, revision: Revision | None = None) -> bytes:
    """The file that `data` points to, or else `data`. A private repository needs the `revision`."""
    if not (pointer := _POINTER.fullmatch(data[:1024])):
        return data
    size, limit = int(pointer[2]), context.settings.max_document_bytes
    if size > limit:
        raise too_large(address.url.shown, limit)
    url, cause = f"{address.url.origin}/{address.repository}/raw/{quote('/'.join(address.rest))}", None
    if revision:
        with suppress(Error, Declined):
            path = f"repos/{address.repository}/contents/{quote(revision.path)}?ref={quote(revision.commit, safe='')}"
            url = (await (await open_api(context)).get(path, _Contents)).download_url
    try:
        body = (await context.http.get(url)).body
        if (await asyncio.to_thread(sha256, body)).hexdigest() == pointer[1].decode():
            return body
    except Error as error:
        cause = error
    message = f"{address.url.shown} is a Git LFS file of {size:,} bytes, and was not downloaded."
    if cause:
        raise Error(cause.code, f"{message} {cause.message}", cause.remedy)
    raise Error("not_found", message, "GitHub did not serve it: its owner's LFS quota may be spent.")
