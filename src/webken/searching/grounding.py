"""Google's grounding links, which redirect to a source for a while and then expire."""

import asyncio
import re
from contextlib import suppress

from webken.context import Context
from webken.model.errors import Error
from webken.policy.urls import DEFAULT_PORTS, parse_url, try_url

_LINK = re.compile(r"https://vertexaisearch\.cloud\.google\.com/grounding-api-redirect/[\w=%-]+", re.ASCII)
_MOST_LINKS = 40
_SECONDS = 5


async def resolve_links(context: Context, text: str) -> tuple[str, int, int]:
    """The text with each link replaced by where it leads, and how many were and were not resolved."""
    links = list(dict.fromkeys(_LINK.findall(text)))
    context.gate.note_seen(links)
    targets = await asyncio.gather(*(_target_of(context, link) for link in links[:_MOST_LINKS]))
    resolved = {link: target for link, target in zip(links, targets, strict=False) if target}
    context.gate.note_seen(resolved.values())
    return _LINK.sub(lambda link: resolved.get(link[0], link[0]), text), len(resolved), len(links) - len(resolved)


async def _target_of(context: Context, link: str) -> str | None:
    """The redirect is read, not followed."""
    with suppress(Error, TimeoutError):
        async with asyncio.timeout(min(_SECONDS, context.deadline.remaining / 2)):
            route = await context.gate.authorize(parse_url(link), "read", ask=False)
            for method, headers in (("HEAD", {}), ("GET", {"Range": "bytes=0-0"})):
                response = await context.http.send(route, method, headers)
                target = try_url(response.headers.get("location", ""))
                if 300 <= response.status < 400 and target and target.scheme in DEFAULT_PORTS:
                    return target.href
    return None
