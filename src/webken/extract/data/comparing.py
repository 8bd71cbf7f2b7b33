"""The conditions of a query that compare values and not their spelling: `depth>70`, `date=2020-03`, `state!=TX`."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import Any

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,4})?", re.IGNORECASE)
_AMOUNT = re.compile(r"([-+]?)([$£€¥]?) ?([-+]?[0-9][0-9,.]*) ?[%€]?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,(?:[0-9]{1,2}|[0-9]{4,}) ?[%€]?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}(?:-[0-9]{2})?")
_YEAR_FIRST = re.compile(r"([0-9]{4})([/-])([0-9]{1,2})\2([0-9]{1,2})(?![0-9])")
_MONTH_NAMES = ["january", "february", "march", "april", "may", "june"]
_MONTH_NAMES += ["july", "august", "september", "october", "november", "december"]
MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in _MONTH_NAMES)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_MONTH_NAMED = re.compile(
    rf"{_WEEKDAY}(?:([0-9]{{1,2}})[ -])?({MONTH})\.?[ -](?:([0-9]{{1,2}}),? )?([0-9]{{4}})(?![0-9])"
)
_ANY_DATE = re.compile(r"[0-9]{1,2}([/. -])(?:[0-9]{1,2}|[a-z]{3,9})\1[0-9]{2}")
OTHER_DATE = re.compile(
    r"(?<![\w./-])(?:[0-9]{1,4}([/-])[0-9]{1,2}\1[0-9]{1,4}"
    r"|[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{4}|[0-9]{2}\.[0-9]{2}\.[0-9]{2}"
    rf"|(?:[0-9]{{1,2}}[ -])?(?:{MONTH})\.?[ -](?:[0-9]{{1,2}},? )?[0-9]{{2,4}})(?![0-9/])"
)
"""What may be a date within a longer text."""
_YEAR = re.compile(r"[0-9]{4}")
_YEAR_LAST = re.compile(r"([0-9]{1,2})[/.-]([0-9]{1,2})[/.-]([0-9]{4})(?![0-9])")
_TIME = re.compile(r"[ t]([0-9]{1,2})(:[0-9:.]+)(?: ?([ap])m)?")
_MONTHS = 12
_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
ANY = "*"
_NO_VALUE = ("", "null")
# As R, pandas, spreadsheets and database dumps write an empty value.
_MARKS_OF_NO_VALUE = {"na": "NA", "n/a": "N/A", "#n/a": "#N/A", "nan": "NaN", "\\n": "\\N"}
_THOUSANDS = re.compile(r"[0-9]+(?:\.[0-9]+)?k", re.IGNORECASE)
_SPAN = re.compile(r"(.+?)\.\.(.+)|([0-9]{1,18})[-–]([0-9]{1,18})")
# An array, an object, and the colon that opens a block of YAML.
_COLLECTIONS = ("[", "{", ":")


def is_date(bound: str) -> bool:
    return bool(_DATE.fullmatch(bound))


def as_iso(text: str) -> str:
    """`2014-7-4` and `2014/07/04` are `2014-07-04`."""
    found = _YEAR_FIRST.match(text)
    return f"{found[1]}-{found[3]:0>2}-{found[4]:0>2}{text[found.end() :]}" if found else text


def iso_date(year: str, month_name: str, day: str | None) -> str:
    month = [name[:3] for name in _MONTH_NAMES].index(month_name[:3].lower()) + 1
    return f"{year}-{month:02}-{day:0>2}" if day else f"{year}-{month:02}"


def has_order(bound: str) -> bool:
    return is_date(as_iso(bound)) or _number(bound, is_typed=True) is not None


def is_pattern(bound: str) -> bool:
    return ANY in bound and bound != ANY


def span_of(bound: str) -> tuple[str, str] | None:
    """The two ends of `1.5..3`, or of `2010-2012`."""
    if is_date(bound) or not (found := _SPAN.fullmatch(bound)):
        return None
    low, high = filter(None, found.groups())
    is_rising = found[1] or int(low) < int(high)
    return (low, high) if is_rising and has_order(low) and has_order(high) else None


def marks_of_no_value(values: set[str]) -> dict[str, str]:
    """Each with its usual spelling. Among other codes of two letters, NA is Namibia or North America."""
    marks = {mark: spelling for mark, spelling in _MARKS_OF_NO_VALUE.items() if mark in values}
    if "na" in marks:
        others = values.difference(marks, _NO_VALUE)
        if others and all(len(value) == len("na") and value.isalpha() for value in others):
            del marks["na"]
    return marks


def ranks_of(values: set[str]) -> dict[str, int]:
    """The place of each number from the lowest, or of each date if there are more of those."""
    numbers = _as_numbers(values)
    dates = {value: date + _time_of(value) for value, date in _as_iso_dates(values).items()}
    keys: dict[str, Any] = numbers if len(numbers) >= len(dates) else dates
    places = {key: place for place, key in enumerate(sorted(set(keys.values())))}
    return {value: places[key] for value, key in keys.items()}


def _time_of(value: str) -> str:
    time = _TIME.search(value)
    if not time:
        return ""
    hour = int(time[1]) % 12 + (12 if time[3] == "p" else 0) if time[3] else int(time[1])
    return f" {hour:02}{time[2]}"


def compare(values: set[str], relation: str, bound: str) -> dict[str, bool | None]:
    """For the values of one column or key. None where there is no telling: `1,005` may be a thousand or one."""
    empty = {*_NO_VALUE, *marks_of_no_value(values)}
    if bound == ANY and relation in ("<", ">"):
        ranks = ranks_of(values)
        return {value: value in ranks or (False if value in empty else None) for value in values}
    if relation in ("=", "!=") and is_pattern(bound):
        pattern, is_wanted = re.sub(r"[\[?]", r"[\g<0>]", bound), relation == "="
        return {
            value: None if value.startswith(_COLLECTIONS) else fnmatchcase(value, pattern) == is_wanted
            for value in values
        }
    if relation == "=" and (span := span_of(bound)):
        from_low, to_high = compare(values, ">=", span[0]), compare(values, "<=", span[1])
        return {value: from_low[value] and to_high[value] for value in values}
    if _YEAR_FIRST.fullmatch(bound):
        bound = as_iso(bound)
    holds, limit = _RELATIONS[relation], _number(bound, is_typed=True)
    is_equality = relation in ("=", "!=")
    numbers = _as_numbers(values) if limit is not None else {}
    dates = _as_iso_dates(values) if is_date(bound) or _YEAR.fullmatch(bound) else {}

    def verdict(value: str) -> bool | None:
        if not bound:
            return None if value.startswith(":") else holds(value in empty, True)
        if value in numbers:
            return holds(numbers[value], limit)
        if len(date := dates.get(value, "")) >= len(bound):
            # A year or a month stands for all of its days.
            return holds(date[: len(bound)], bound)
        if value.startswith(_COLLECTIONS) or (is_date(bound) and _ANY_DATE.match(value)):
            return None
        if is_equality:
            return holds(value, bound)
        return False if value in empty else None

    return {value: verdict(value) for value in values}


def _as_numbers(values: set[str]) -> dict[str, Decimal]:
    """A comma is the decimal mark if it cannot group thousands in several of them, and none has a point."""
    is_decimal = sum(1 for value in values if "," in value and _DECIMAL_COMMA.fullmatch(value)) > 1
    if is_decimal and not any("." in value or value.count(",") > 1 for value in values):
        numbers = {value: _number(value.replace(",", ".")) for value in values}
    else:
        numbers = {value: _number(value) for value in values}
    return {value: number for value, number in numbers.items() if number is not None}


def _number(text: str, *, is_typed: bool = False) -> Decimal | None:
    """Also a price or a percentage. A single comma groups thousands only in a query, or after `$` or `£`."""
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    if is_typed and _THOUSANDS.fullmatch(text):
        return Decimal(text[:-1]) * 1_000
    if not (amount := _AMOUNT.fullmatch(text)):
        return None
    sign, currency, digits = amount.groups()
    if _GROUPED.fullmatch(digits) and (is_typed or currency in ("$", "£") or "." in digits or digits.count(",") > 1):
        digits = digits.replace(",", "")
    return Decimal(sign + digits) if _NUMBER.fullmatch(sign + digits) else None


def _as_iso_dates(values: set[str]) -> dict[str, str]:
    """`03/04/2020` may be March or April, so it is read only if its neighbours show which number is the day."""
    dates = {value: found[0] for value in values if (found := _DATE.match(as_iso(value)))}
    for value in values:
        if found := _MONTH_NAMED.match(value):
            dates[value] = iso_date(found[4], found[2], found[1] or found[3])
    others = {value: found.groups() for value in values if (found := _YEAR_LAST.match(value))}
    days = [place for place in (0, 1) if any(int(parts[place]) > _MONTHS for parts in others.values())]
    if len(days) == 1:
        day, month = days[0], 1 - days[0]
        dates |= {value: f"{parts[2]}-{parts[month]:0>2}-{parts[day]:0>2}" for value, parts in others.items()}
    return dates
