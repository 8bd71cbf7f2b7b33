"""The conditions of a query that compare: `depth>70`, `date<=2020-03`, `state!=TX`."""

import operator
import re
from decimal import Decimal

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,4})?", re.IGNORECASE)
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}(?:-[0-9]{2})?")
_YEAR = re.compile(r"[0-9]{4}")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_NO_VALUE = ("", "null")
# An array, an object, and the colon that opens a block of YAML.
_COLLECTIONS = ("[", "{", ":")


def has_order(bound: str) -> bool:
    return bool(_NUMBER.fullmatch(bound) or _DATE.fullmatch(bound))


def compare(value: str, relation: str, bound: str) -> bool | None:
    """None if there is no telling: `1,005` may be a thousand or one, and `03/04/2020` March or April."""
    if value.startswith(_COLLECTIONS):
        return None
    are_numbers = _NUMBER.fullmatch(value) and _NUMBER.fullmatch(bound)
    if relation == "!=":
        return Decimal(value) != Decimal(bound) if are_numbers else value != bound
    if are_numbers:
        return bool(_ORDERS[relation](Decimal(value), Decimal(bound)))
    if (date := _DATE.match(value)) and (_DATE.fullmatch(bound) or _YEAR.fullmatch(bound)) and date.end() >= len(bound):
        # A year or a month stands for all of its days.
        return bool(_ORDERS[relation](value[: len(bound)], bound))
    return False if value in _NO_VALUE else None
