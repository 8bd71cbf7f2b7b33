"""Firecrawl's scrape API."""

import re

from msgspec import Struct, field

from webken.context import Context
from webken.policy.urls import Url
from webken.reading.hosted.scrape import Scrape, failure_of, reply_of
from webken.reading.options import ReadOptions

_TIMEOUTS_MS = (1000, 300_000)
_PLAIN_FACT = re.compile(r"[\w:.+-]{1,40}", re.ASCII)


class _Metadata(Struct, rename="camel"):
    title: str | list[str] | None = None
    url: str | None = None
    status_code: int | None = None
    error: str | None = None
    cache_state: str | None = None
    cached_at: str | None = None


class _Data(Struct):
    markdown: str | None = None
    warning: str | None = None
    metadata: _Metadata = field(default_factory=_Metadata)


class _Reply(Struct):
    success: bool
    data: _Data | None = None
    warning: str | None = None


async def scrape(context: Context, url: Url, options: ReadOptions) -> Scrape:
    key = context.settings.firecrawl_api_key
    body = {
        "url": url.resource,
        "formats": ["markdown"],
        "onlyMainContent": not options.raw,
        "skipTlsVerification": False,
        "timeout": min(max(round(context.deadline.remaining * 1000), _TIMEOUTS_MS[0]), _TIMEOUTS_MS[1]),
        **({"maxAge": 0} if options.fresh else {}),
    }
    endpoint = f"{context.settings.firecrawl_url.rstrip('/')}/v2/scrape"
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    response = await context.http.service("POST", endpoint, headers=headers, json=body)
    reply = reply_of("Firecrawl", response, _Reply)
    if not (reply.success and reply.data):
        raise failure_of("Firecrawl", response)
    metadata = reply.data.metadata
    facts = {"cache_state": metadata.cache_state, "cached_at": metadata.cached_at}
    return Scrape(
        markdown=reply.data.markdown or "",
        title=next(iter(metadata.title), None) if isinstance(metadata.title, list) else metadata.title,
        url=metadata.url,
        status=metadata.status_code,
        warning=metadata.error or reply.data.warning or reply.warning,
        provenance={name: value for name, value in facts.items() if value and _PLAIN_FACT.fullmatch(value)},
    )
