"""Making what providers return alike: cleaned, filtered, and each page once."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from email.utils import parsedate_to_datetime
from itertools import zip_longest

from msgspec import structs

from webken.model.text import printable, shorten
from webken.policy.decisions import LONGEST_URL
from webken.policy.urls import DEFAULT_PORTS, parse_url, try_url
from webken.searching.findings import Source
from webken.searching.request import Request

_LONGEST_TITLE = 200
_TRACKING = re.compile(r"(?:utm_\w+|gclid|fbclid|msclkid|srsltid)=")


def source_of(url: str | None, title: str | None, day: str | None, *excerpts: str | None) -> Source:
    """Any field may be missing. The URL is left empty unless it is a web address."""
    place = try_url(printable(url or ""))
    is_web = place and place.scheme in DEFAULT_PORTS and not place.has_credentials and len(place.href) <= LONGEST_URL
    texts = (printable(text).strip() for text in excerpts if text)
    return Source(
        title=shorten(printable(title or ""), _LONGEST_TITLE) or (place.host if place else ""),
        url=place.href if place and is_web else "",
        date=iso_day(day),
        excerpts=list(dict.fromkeys(filter(None, texts))),
    )


def iso_day(text: str | None) -> str | None:
    if not text:
        return None
    try:
        return str(date.fromisoformat(text[:10]) if text[:4].isdigit() else parsedate_to_datetime(text).date())
    except (ValueError, OverflowError):
        return None


def page_key(href: str) -> str:
    """The same for the spellings of one page."""
    url = parse_url(href)
    query = "&".join(part for part in url.query.split("&") if not _TRACKING.match(part))
    route = url.fragment if url.fragment.startswith(("/", "!")) else ""
    return f"{url.site.partition('://')[2]}{url.path.rstrip('/')}?{query}#{route}"


def merged(rankings: Iterable[Sequence[Source]]) -> list[Source]:
    """Each ranking's first, then each one's second, and so on. A page found again adds its new excerpts."""
    pages: dict[str, Source] = {}
    for source in (each for rank in zip_longest(*rankings) for each in rank if each and each.url):
        first = pages.setdefault(page_key(source.url), structs.replace(source))
        first.date = first.date or source.date
        first.excerpts = list(dict.fromkeys([*first.excerpts, *source.excerpts]))
    return list(pages.values())


def filtered(sources: list[Source], request: Request, *, by_date: bool) -> tuple[list[Source], list[str]]:
    """The sources that the request allows, and notes on what that took."""
    notes = []
    if request.domains:
        inside = [each for each in sources if any(domain.holds(parse_url(each.url)) for domain in request.domains)]
        if len(inside) < len(sources):
            notes.append(f"`domains` was applied here: {len(sources) - len(inside)} from elsewhere left out.")
        sources = inside
    if by_date and request.freshness:
        fresh = [each for each in sources if not request.freshness.excludes(each.date)]
        # Those known to be in the range come before those that only may be.
        fresh.sort(key=lambda each: each.date is None)
        note = f"`freshness` was applied here, by each source's date: {len(sources) - len(fresh)} left out"
        undated = sum(each.date is None for each in fresh[: request.size])
        notes.append(f"{note}; {undated} with no date may be outside it." if undated else f"{note}.")
        sources = fresh
    return sources[: request.size], notes
