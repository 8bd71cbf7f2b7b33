"""Going on with a site after a call has its answer, for as long as the session lasts."""

import asyncio
import time
from contextlib import suppress

from webken.context import Context
from webken.libraries.site.crawler import Crawler
from webken.libraries.site.opening import survey_again
from webken.libraries.site.sites import Site, Sites
from webken.policy.urls import parse_url
from webken.store.folders import make_room

_MOST_SITES = 3
_LONGEST_SECONDS = 15 * 60
_PAGES_IN_ROUND = 4
_ROUND_SECONDS = 60
_GIVE_WAY_SECONDS = 0.2


def keep_indexing(context: Context, site: Site) -> None:
    busy = sum(each.is_indexing for each in Sites.of(context).open.values())
    if not site.is_indexing and busy < _MOST_SITES:
        site.background = asyncio.create_task(_index(context, site))


async def _index(context: Context, site: Site) -> None:
    crawler, ends = Crawler(context, site), time.monotonic() + _LONGEST_SECONDS
    sites = Sites.of(context)
    while not crawler.stopped and time.monotonic() < ends:
        # The versions of a site share their host's pace.
        is_wanted = any(each.callers for each in sites.open.values() if each.pace is site.pace)
        await asyncio.sleep(_GIVE_WAY_SECONDS if is_wanted else 0)
        if is_wanted or site.callers:
            continue
        # Under the settings and grants as they stand now, so that a revocation ends this too.
        later = crawler.visitor.context = crawler.visitor.context.after_the_call(_ROUND_SECONDS)
        if not later.gate.decide(parse_url(site.facts.root), "read").allowed:
            break
        if not site.facts.is_listed:
            with suppress(TimeoutError):
                await asyncio.wait_for(survey_again(later, crawler, site), _ROUND_SECONDS)
        count = 1 if site.is_drawn else _PAGES_IN_ROUND
        waiting = await site.catalog.next_pages(None, None, count + len(crawler.postponed))
        pages = [page for page in waiting if page.id not in crawler.postponed][:count]
        if not pages:
            break
        try:
            await asyncio.wait_for(crawler.read(pages), _ROUND_SECONDS)
        except TimeoutError:
            crawler.postponed.update(page.id for page in pages)
    if path := site.catalog.database.path:
        await asyncio.to_thread(make_room, path, context.settings.cache_mb * 2**20)
