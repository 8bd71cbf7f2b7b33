"""From any address on a site to that site, surveyed."""

import asyncio
from functools import partial

from webken.context import Context
from webken.libraries.site.crawler import Crawler
from webken.libraries.site.data import Trouble
from webken.libraries.site.nearest import offer_nearest_page
from webken.libraries.site.scope import Link, folder_of, is_under, page_at, page_key, page_named_by_query
from webken.libraries.site.sites import Site, Sites
from webken.libraries.site.survey import Survey, find_site, get_list
from webken.model.errors import Error
from webken.model.text import Call
from webken.net.https_first import first_form
from webken.passages.queries import Query
from webken.policy.urls import Url, parse_url
from webken.reading.walls import require_origin, with_login_advice


async def open_site(context: Context, url: Url) -> Site:
    gate, sites = context.gate, Sites.of(context)
    if context.login:
        require_origin(context.login, url)
    await gate.permit(first_form(gate, url), "read")
    # Leave to read one URL is not leave to read its site.
    await gate.permit(first_form(gate, parse_url("/robots.txt", url.href)), "read")
    key = f"root of the site at {url.resource}"
    root = await context.cache(private=True).load(key, str) or await context.cache(private=False).load(key, str)
    site = await _existing(context, root or folder_of(url))
    if site and not await site.catalog.variant_holding(site.facts.root, url.resource):
        if not root:
            await _add_given(site, url.resource)
        return site
    survey = await find_site(context, url, sites.pace_of(url.href))
    site = await _existing(context, survey.facts.root)
    if survey.start.status in (404, 410) and not (site or survey.front.root):
        # Some sites have no page at their root, only lists of their pages.
        await survey.list_pages()
        if not survey.links:
            raise await _no_site(context, survey)
    if not site or site.facts.private != survey.facts.private:
        site = await _create(context, survey)
    elif survey.start.status == 200:
        await _add_given(site, survey.start.url)
    if folder := await site.catalog.variant_holding(site.facts.root, survey.start.url):
        # It is a version or a translation that this index leaves out, and so it gets one of its own.
        site = await _existing(context, folder) or await _create(context, survey.narrowed_to(folder))
    await context.cache(private=not site.catalog.database.path).save(key, site.facts.root)
    return site


async def _add_given(site: Site, url: str) -> None:
    """No link or list may name the page that the caller has."""
    facts = site.facts
    if facts.docsify or facts.is_storybook or not (page := page_at(facts.root, url)):
        return
    page = page_named_by_query(page)
    if page and page_key(page) != page_key(facts.root):
        await site.catalog.add_pages(facts, site.robots, [Link(page)], 0)


async def _create(context: Context, survey: Survey) -> Site:
    site = await Sites.of(context).create(context, survey.facts, survey.robots, in_memory=survey.start.private)
    await _take_in(Crawler(context, site), site, survey, in_haste=not survey.facts.private)
    return site


async def survey_again(context: Context, crawler: Crawler, site: Site) -> None:
    """Of all its lists."""
    try:
        survey = await find_site(context, parse_url(site.facts.root), site.pace)
        if survey.start.status != 200 and site.facts.entrance:
            survey = await find_site(context, parse_url(site.facts.entrance), site.pace)
        if is_under(site.facts.root, survey.start.url) and survey.facts.private == site.facts.private:
            survey, site.robots = survey.narrowed_to(site.facts.root), survey.robots
            await _take_in(crawler, site, survey)
            site.facts = survey.facts
    except Error as error:
        # A site that has no page at its root is still there.
        if not error.status:
            crawler.trouble, crawler.stopped = Trouble.UNREACHABLE, True
            return
    site.facts.is_listed = True


async def ask_search_index(context: Context, site: Site, query: Query) -> list[str]:
    """The pages that the site's Pagefind index names for this query, if it has one."""
    facts = site.facts
    if not facts.pagefind:
        return []
    from webken.libraries.site.pagefind import ask_pagefind

    get = partial(get_list, context.led_by(public=not facts.private), facts, site.robots, site.pace)
    links = await ask_pagefind(get, facts.pagefind, facts.root, facts.language, query)
    await site.catalog.add_pages(facts, site.robots, links, 1)
    return [link.url for link in links]


async def _existing(context: Context, root: str) -> Site | None:
    site = await Sites.of(context).existing(context, root)
    if site:
        await context.gate.permit(parse_url(root), "read")
    return site


async def _take_in(crawler: Crawler, site: Site, survey: Survey, *, in_haste: bool = False) -> None:
    """The first page is indexed while the lists arrive, which also starts the worker that the others need."""
    facts, catalog, start = survey.facts, site.catalog, survey.start

    async def index_first_page() -> None:
        if start.status == 200 and not (facts.docsify or facts.is_storybook):
            await catalog.add_pages(facts, site.robots, [Link(start.url)], 0)
            for page in await catalog.pages_at([start.url]):
                await crawler.attempt(page, partial(crawler.visitor.visit, page, start))

    first_page = asyncio.create_task(index_first_page())
    try:
        if not survey.links:
            await survey.list_pages(in_haste=in_haste)
        await first_page
    finally:
        first_page.cancel()
    if start.status >= 400 and not survey.links:
        raise await _no_site(crawler.visitor.context, survey)
    if not await catalog.record_survey(facts, site.robots, survey.links, survey.symbols):
        await catalog.move_to_memory()
        await index_first_page()
        await catalog.record_survey(facts, site.robots, survey.links, survey.symbols)


async def _no_site(context: Context, survey: Survey) -> Error:
    url, status = parse_url(survey.start.url), survey.start.status
    message = f"{url.shown} answered HTTP {status}, and lists no pages."
    error = Error("http_error", message, "Check the address of the documentation.", status=status)
    error = with_login_advice(context, url, error)
    if status not in (404, 410) or error.call:
        return error
    error = await offer_nearest_page(context, url, error)
    # Only offered, since what lies above a mistyped address may be another project's docs.
    if not error.call and (root := await survey.site_above()):
        remedy, call = "There is a docs site above it:", Call("web_docs", {"library": root})
        return Error("http_error", message, remedy, call, status=status)
    return error
