"""Asking a site's Pagefind index, which is cut into small files so that a query downloads only its own words."""

import asyncio
import json
import math
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable
from itertools import accumulate
from typing import Any

import cbor2

from webken.libraries.site.listings import inflate
from webken.libraries.site.scope import Link, page_at
from webken.passages.queries import Query
from webken.workers.off_loop import run_off_loop

GetFile = Callable[[str], Awaitable[bytes]]
"""Gives nothing for a file that is not to be had."""

_SIGNATURE = b"pagefind_dcd"
_NAME = re.compile(r"[\w-]+")
_MOST_CHUNKS = 4
_MOST_PAGES = 4
# Pagefind's weight for ordinary text, and BM25's usual constants.
_PLAIN_WEIGHT, _SATURATION, _LENGTH_SHARE = 24, 1.2, 0.75


async def ask_pagefind(get: GetFile, site: str, root: str, language: str, query: Query) -> list[Link]:
    """The best pages under `root`, each with its text. `site` is the folder that holds `pagefind/`."""

    async def file(path: str, name: str) -> bytes:
        body = await get(f"{site}pagefind/{path.format(name)}") if _NAME.fullmatch(name) else b""
        if not body.startswith(_SIGNATURE):
            body = await run_off_loop(len(body), inflate, body)
        return body.removeprefix(_SIGNATURE)

    try:
        languages = json.loads(await get(f"{site}pagefind/pagefind-entry.json"))["languages"]
        own = next((each for each in languages if each.partition("-")[0] == language), None) or min(languages)
        meta = await file("pagefind.{}.pf_meta", languages[own]["hash"])
        _, pages, chunks, *_ = await run_off_loop(len(meta), cbor2.loads, meta)
        words = [term.strip("_") for terms in query.words.values() for term in terms]
        names = dict.fromkeys(name for word in words for first, last, name in chunks if first <= word <= last)
        bodies = await asyncio.gather(*(file("index/{}.pf_index", name) for name in list(names)[:_MOST_CHUNKS]))
        lengths = [page[1] for page in pages]
        best = await run_off_loop(sum(map(len, bodies)), _best_pages, bodies, set(words), lengths)
        fragments = await asyncio.gather(*(file("fragment/{}.pf_fragment", pages[number][0]) for number in best))
        records = [await run_off_loop(len(each), json.loads, each) for each in fragments if each]
        return [link for record in records if (link := _link(record, site, root))]
    except (cbor2.CBORError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        return []


def _best_pages(chunks: list[bytes], words: set[str], lengths: list[int]) -> list[int]:
    scores: defaultdict[int, float] = defaultdict(float)
    usual = sum(lengths) / len(lengths)
    for word, postings, *_ in (entry for chunk in chunks if chunk for entry in cbor2.loads(chunk)[0]):
        if word in words:
            rarity = math.log(1 + len(lengths) / (len(postings) or 1))
            for page, posting in zip(_page_numbers(postings), postings, strict=True):
                count = _weighted_count(posting[1])
                damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * lengths[page] / usual)
                scores[page] += rarity * count / (count + damping)
    return sorted(scores, key=lambda page: -scores[page])[:_MOST_PAGES]


def _page_numbers(postings: list[list[Any]]) -> list[int]:
    """Since version 1.5, which also added a third field, each is the step from the one before."""
    numbers = [posting[0] for posting in postings]
    return list(accumulate(numbers)) if postings and len(postings[0]) > 2 else numbers


def _weighted_count(places: list[int]) -> float:
    """A negative number sets the weight of the places that follow, which is higher in headings."""
    total, weight = 0, _PLAIN_WEIGHT
    for place in places:
        if place < 0:
            weight = -place - 1
        else:
            total += weight
    return total / _PLAIN_WEIGHT


def _link(record: dict[str, Any], site: str, root: str) -> Link | None:
    """Its address counts from the site's folder, though it begins with a slash."""
    page = page_at(root, f"./{record['url'].lstrip('/')}", site)
    headings = [str(each.get("text") or "") for each in record.get("anchors", ())]
    return Link(page, " ".join([record["meta"].get("title", ""), *headings]), str(record["content"])) if page else None
