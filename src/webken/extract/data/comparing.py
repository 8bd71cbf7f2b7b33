"""The conditions of a query that compare values and not their spelling: `depth>70`, `date=2020-03`, `state!=TX`."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,4})?", re.IGNORECASE)
_AMOUNT = re.compile(r"([-+]?)([$£€¥]?) ?([-+]?[0-9][0-9,.]*) ?[%€]?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}(?:-[0-9]{2})?")
_YEAR = re.compile(r"[0-9]{4}")
_YEAR_LAST = re.compile(r"([0-9]{1,2})[/.-]([0-9]{1,2})[/.-]([0-9]{4})(?![0-9])")
_MONTHS = 12
_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
_NO_VALUE = ("", "null")
# An array, an object, and the colon that opens a block of YAML.
_COLLECTIONS = ("[", "{", ":")


def is_date(bound: str) -> bool:
    return bool(_DATE.fullmatch(bound))


def has_order(bound: str) -> bool:
    return is_date(bound) or _number(bound, is_typed=True) is not None


def compare(values: set[str], relation: str, bound: str) -> dict[str, bool | None]:
    """For the values of one column or key. None where there is no telling: `1,005` may be a thousand or one."""
    holds, limit = _RELATIONS[relation], _number(bound, is_typed=True)
    is_equality = relation in ("=", "!=")
    dates = _as_iso_dates(values) if is_date(bound) or _YEAR.fullmatch(bound) else {}

    def verdict(value: str) -> bool | None:
        if not bound:
            return None if value.startswith(":") else holds(value in _NO_VALUE, True)
        if limit is not None and (number := _number(value)) is not None:
            return holds(number, limit)
        if len(date := dates.get(value, "")) >= len(bound):
            # A year or a month stands for all of its days.
            return holds(date[: len(bound)], bound)
        if value.startswith(_COLLECTIONS) or (is_date(bound) and _YEAR_LAST.match(value)):
            return None
        if is_equality:
            return holds(value, bound)
        return False if value in _NO_VALUE else None

    return {value: verdict(value) for value in values}


def _number(text: str, *, is_typed: bool = False) -> Decimal | None:
    """Also a price or a percentage. A single comma groups thousands only in a query, or after `$` or `£`."""
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    if not (amount := _AMOUNT.fullmatch(text)):
        return None
    sign, currency, digits = amount.groups()
    if _GROUPED.fullmatch(digits) and (is_typed or currency in ("$", "£") or "." in digits or digits.count(",") > 1):
        digits = digits.replace(",", "")
    return Decimal(sign + digits) if _NUMBER.fullmatch(sign + digits) else None


def _as_iso_dates(values: set[str]) -> dict[str, str]:
    """`03/04/2020` may be March or April, so it is read only if its neighbours show which number is the day."""
    dates = {value: found[0] for value in values if (found := _DATE.match(value))}
    others = {value: found.groups() for value in values if (found := _YEAR_LAST.match(value))}
    days = [place for place in (0, 1) if any(int(parts[place]) > _MONTHS for parts in others.values())]
    if len(days) == 1:
        day, month = days[0], 1 - days[0]
        dates |= {value: f"{parts[2]}-{parts[month]:0>2}-{parts[day]:0>2}" for value, parts in others.items()}
    return dates
