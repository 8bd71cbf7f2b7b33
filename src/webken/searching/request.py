"""One query and its filters, checked once and put into each provider's form later."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from webken.model.errors import Error
from webken.model.text import shorten
from webken.policy.urls import Url, try_url, without_www

PERIOD_DAYS = {"day": 1, "week": 7, "month": 31, "year": 365}
_PERIODS = {spelling: name for name in PERIOD_DAYS for spelling in (name, f"p{name[0]}")}
_RANGE = re.compile(r"(\d{4}-\d\d-\d\d) *(?:to|\.\.) *(\d{4}-\d\d-\d\d)")
_SITE_PREFIX = re.compile(r"^(?:site:)?(?:https?://)?(?:\*?\.)?", re.IGNORECASE)
_SITE = re.compile(r"[a-z\d][a-z\d_.-]*(?:/[\w.~%@+/-]*)?", re.ASCII)


class Freshness(NamedTuple):
    first: date
    last: date
    period: str | None = None
    """A key of PERIOD_DAYS, unless the caller gave dates."""

    def excludes(self, day: str | None) -> bool:
        # Where the day has already turned, today's pages carry tomorrow's date.
        return day is not None and (day < str(self.first) or (not self.period and day > str(self.last)))


class Domain(NamedTuple):
    host: str
    path: str = ""

    def __str__(self) -> str:
        return self.host + self.path

    def holds(self, url: Url) -> bool:
        return f".{url.host}".endswith(f".{self.host}") and f"{url.path}/".lower().startswith(f"{self.path}/".lower())


class Request(NamedTuple):
    query: str
    size: int = 5
    goal: str | None = None
    freshness: Freshness | None = None
    domains: tuple[Domain, ...] = ()
    timeout: float | None = None
    """Set when the caller chose the call's time, which then binds slow providers too."""

    @property
    def hosts(self) -> list[str]:
        return list(dict.fromkeys(domain.host for domain in self.domains))

    @property
    def site_operators(self) -> str:
        """To append to a query."""
        sites = " OR ".join(f"site:{domain}" for domain in self.domains)
        return f" ({sites})" if len(self.domains) > 1 else sites and f" {sites}"


def today() -> date:
    return datetime.now(UTC).date()


def parse_freshness(text: str | None) -> Freshness | None:
    word = (text or "").strip().lower()
    if word in ("", "any"):
        return None
    if period := _PERIODS.get(word):
        return Freshness(today() - timedelta(PERIOD_DAYS[period]), today(), period)
    cause = "is neither a period nor a range of dates"
    if dates := _RANGE.fullmatch(word):
        try:
            first, last = map(date.fromisoformat, dates.groups())
        except ValueError:
            cause = "names a day that does not exist"
        else:
            if first <= last:
                return Freshness(first, last)
            cause = "ends before it starts"
    remedy = "Give day, week, month, year or YYYY-MM-DDtoYYYY-MM-DD."
    raise Error("bad_arguments", f"web_search: `freshness` {shorten(word, 40)!r} {cause}.", remedy)


def parse_domains(entries: Iterable[str]) -> tuple[Domain, ...]:
    """People also write a whole URL, `*.host`, `site:host`, or several in one entry."""
    return tuple(dict.fromkeys(_domain(word) for entry in entries for word in entry.replace(",", " ").split()))


def _domain(text: str) -> Domain:
    url = try_url("https://" + _SITE_PREFIX.sub("", text))
    domain = url and Domain(without_www(url.host), url.path.rstrip("/*"))
    if not (domain and _SITE.fullmatch(str(domain))):
        message = f"web_search: {shorten(text, 80)!r} in `domains` is not a site."
        raise Error("bad_arguments", message, "Give hosts like docs.python.org, with or without a path.")
    return domain
