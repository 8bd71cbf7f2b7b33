"""Jina Reader."""

import re

from msgspec import Struct

from webken.context import Context
from webken.policy.urls import Url
from webken.reading.hosted.scrape import Scrape, reply_of
from webken.reading.options import ReadOptions

# From 20 on it waits for the network to fall idle, which is its slowest path.
_LONGEST_TIMEOUT = 19
# Its warnings have no codes. With these the page is still the page.
_CACHED = "cached snapshot"
_NOTICES = {"contains iframe": "its frames were not read", "contains shadow DOM": "its web components were not read"}
_TARGET_STATUS = re.compile(r"Target URL returned error (\d{3})")


class _Data(Struct):
    title: str | None = None
    url: str | None = None
    content: str | None = None
    warning: str | None = None


class _Reply(Struct):
    data: _Data


async def scrape(context: Context, url: Url, options: ReadOptions) -> Scrape:
    key = context.settings.jina_api_key
    headers = {
        "Accept": "application/json",
        "X-Timeout": str(min(max(int(context.deadline.remaining * 0.8), 1), _LONGEST_TIMEOUT)),
        **({"Authorization": f"Bearer {key}"} if key else {}),
        **({"X-No-Cache": "true"} if options.fresh else {}),
        **({"X-Respond-With": "markdown"} if options.raw else {}),
    }
    endpoint = f"{context.settings.jina_url.rstrip('/')}/{url.resource}"
    data = reply_of("Jina Reader", await context.http.service("GET", endpoint, headers=headers), _Reply).data
    warnings = data.warning or ""
    faults = [line for line in warnings.splitlines() if not any(sign in line for sign in (_CACHED, *_NOTICES))]
    status = _TARGET_STATUS.search(warnings)
    return Scrape(
        markdown=data.content or "",
        title=data.title,
        url=data.url,
        status=int(status[1]) if status else None,
        warning="\n".join(faults),
        provenance={"cache_state": "hit"} if _CACHED in warnings else {},
        notices=[notice for sign, notice in _NOTICES.items() if sign in warnings],
    )
