"""For an address that is not there: the page of an indexed site that was probably meant."""

import asyncio
import re
from difflib import SequenceMatcher
from urllib.parse import unquote

from webken.context import Context
from webken.libraries.site.catalog import MOST_PAGES
from webken.libraries.site.data import SitePage
from webken.libraries.site.scope import folders_above, page_key, path_in
from webken.libraries.site.sites import Sites
from webken.model.errors import Error
from webken.model.text import Call
from webken.policy.urls import Url, parse_url

_LEAST_LIKENESS = 0.6
# Pages move between folders more often than they are renamed.
_SHARE_OF_NAME = 0.7
_LONGEST_PATH = 200


async def offer_nearest_page(context: Context, url: Url, error: Error) -> Error:
    """The error, with that page as its remedy if there is one. No request is made."""
    for root in dict.fromkeys([*folders_above(url), *folders_above(url.as_https())]):
        if site := await Sites.of(context).existing(context, root):
            pages = await site.catalog.main_pages(None, MOST_PAGES)
            asked = (url.as_https() if root.startswith("https:") else url).page
            nearest = await asyncio.to_thread(_nearest, root, asked, pages)
            if nearest and context.gate.decide(parse_url(nearest), "read").allowed:
                remedy, call = "The nearest page in that site's index:", Call("web_fetch", {"url": nearest})
                return Error(error.code, error.message, remedy, call, error.quote, error.status)
    return error


def _nearest(root: str, asked: str, pages: list[SitePage]) -> str | None:
    path = _path(root, asked)
    by_name, by_path = SequenceMatcher(b=path.rpartition("/")[2]), SequenceMatcher(b=path)
    nearest, best = None, _LEAST_LIKENESS
    for page in pages:
        other = _path(root, page.url)
        by_name.set_seq1(other.rpartition("/")[2])
        if page.url == asked or _SHARE_OF_NAME * by_name.quick_ratio() + 1 - _SHARE_OF_NAME <= best:
            continue
        by_path.set_seq1(other)
        likeness = _SHARE_OF_NAME * by_name.ratio() + (1 - _SHARE_OF_NAME) * by_path.ratio()
        if likeness > best:
            nearest, best = page.url, likeness
    return nearest


def _path(root: str, url: str) -> str:
    return re.sub(r"\.html?$", "", unquote(path_in(root, page_key(url))).lower())[-_LONGEST_PATH:]
