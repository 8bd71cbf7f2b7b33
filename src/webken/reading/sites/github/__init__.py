"""GitHub: code from a clone, and discussions from the API."""

from webken.context import Context
from webken.model.document import Method, Reading
from webken.policy.urls import Url
from webken.reading.options import ReadOptions
from webken.reading.sites.github import code, discussions
from webken.reading.sites.github.addresses import parse_address
from webken.reading.sites.github.api import open_api


async def read(context: Context, url: Url, options: ReadOptions) -> Reading | None:
    if not (address := parse_address(url)):
        return None
    if address.kind in ("tree", "blob"):
        return await code.read(context, address, options)
    api = await open_api(context)
    document = await discussions.READERS[address.kind](api, address)
    return Reading(document=document, url=url.resource, method=Method.GITHUB_API, private=bool(api.token))
