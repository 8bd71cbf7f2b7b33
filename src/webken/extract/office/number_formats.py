"""A stored number as its Excel format shows it.

Two things differ from Excel, since plain text would mislead: a date in figures is written year first, and a negative
number that is only coloured gets its sign.
"""

import math
import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

_DATE, _TIME = "yyyy-mm-dd", "h:mm:ss"
BUILT_IN_FORMATS = {
    **dict(enumerate(("General", "0", "0.00", "#,##0", "#,##0.00"))),
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    **{9: "0%", 10: "0.00%", 11: "0.00E+00", 14: _DATE, 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy"},
    **{18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: _TIME, 22: f"{_DATE} h:mm"},
    **{32: _TIME, 33: _TIME, 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "0.0E+0"},
    # East Asian dates.
    **dict.fromkeys((*range(27, 32), *range(34, 37), *range(50, 59)), _DATE),
}

SIGN = re.compile(r"[-−–(▲△▼↓]|\b[CD]R\b", re.IGNORECASE)
"""What may show that a number is negative."""

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]0+|y+|m+|d+|h+|s+(?:\.0+)?|.', re.IGNORECASE | re.DOTALL
)
# A year of a Japanese era, which is given as the common year.
_ERA_YEAR = re.compile(r'g{1,3}e{1,2}(?=["\\年./-])')
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+\.?\d*)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_TIME_PART = re.compile(r"y+|m+|d+|h+|s+(\.0+)?|\[(h+|m+|s+)\]|am/pm|a/p", re.IGNORECASE)
_PLACES = ("0", "#", "?")
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_DAYS_FROM_1900_TO_1904 = 1462
_FALSE_LEAP_DAY = 60  # Excel takes 1900 for a leap year.
_LAST_DAY = 2_958_465
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


class Shown(NamedTuple):
    text: str
    is_rounded: bool = False


@lru_cache(1024)
def number_format(code: str, *, from_1904: bool = False) -> "NumberFormat":
    return NumberFormat(code, from_1904)


class NumberFormat:
    def __init__(self, code: str, from_1904: bool) -> None:
        sections: list[list[str]] = [[]]
        for token in _TOKEN.findall(_ERA_YEAR.sub("yyyy", code) or "General"):
            if token == ";":
                sections.append([])
            else:
                sections[-1].append(token)
        self.hides_text = len(sections) > 3 and not sections[3]
        self._sections = [_Section(tokens, from_1904) for tokens in sections[:3]]
        self._is_general = code.lower() in ("", "general", "@")

    def show(self, stored: str) -> Shown:
        try:
            value = float(stored)
        except ValueError:
            return Shown(stored)
        if not math.isfinite(value):
            return Shown(stored)
        if self._is_general:
            return Shown(_general(value))
        section = self._section_for(value)
        if section.is_time:
            return Shown(section.show_time(value))
        text, is_rounded = section.show_number(abs(value))
        first = self._sections[0]
        # Other words than a positive number has, such as "under" for "over", stand for the sign.
        is_worded = first.letters and section.letters not in ("", first.letters)
        is_signed = section is not first and (section.marks_sign or is_worded)
        return Shown(f"-{text.strip()}" if value < 0 and text and not is_signed else text.strip(), is_rounded)

    def _section_for(self, value: float) -> "_Section":
        sections = self._sections
        if any(section.condition for section in sections):
            return next((section for section in sections if section.applies_to(value)), sections[-1])
        if value < 0 and len(sections) > 1 and "@" not in sections[1].tokens:
            return sections[1]
        return sections[2] if value == 0 and len(sections) > 2 else sections[0]


class _Section:
    """One of a format's parts, for positive numbers, negative ones or zero."""

    def __init__(self, tokens: list[str], from_1904: bool) -> None:
        self.condition = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        self.is_time = any(map(_TIME_PART.fullmatch, tokens))
        self.tokens = _with_year_first(tokens) if self.is_time else tokens
        self.marks_sign = bool(SIGN.search("".join(map(_literal, tokens))))
        self._from_1904 = from_1904
        self._texts = list(map(_literal, tokens))
        words = "".join(_literal(token) for token in tokens if token.startswith(('"', "\\")))
        self.letters = "" if self.condition else "".join(filter(str.isalpha, words))
        places = [index for index, token in enumerate(tokens) if token in _PLACES]
        point = tokens.index(".") if "." in tokens and places else len(tokens)
        self._whole = [index for index in places if index < point]
        self._fraction = [index for index in places if index > point]
        self._point = point
        self._exponent = next((token for token in tokens if token[:2].lower() in ("e+", "e-")), None)
        commas = [index for index, token in enumerate(tokens) if token == "," and places and index > places[0]]
        for index in commas:
            self._texts[index] = ""
        # A comma between digits groups them; one after them divides by a thousand.
        grouping = [index for index in commas if self._whole and index < self._whole[-1]]
        self._is_grouped = bool(grouping)
        self._scale = 2 * tokens.count("%") - 3 * (len(commas) - len(grouping))

    def applies_to(self, value: float) -> bool:
        return not self.condition or bool(_COMPARISONS[self.condition[1]](value, float(self.condition[2])))

    def show_number(self, value: float) -> Shown:
        tokens, texts = self.tokens, self._texts[:]
        if not self._whole and not self._fraction:
            pairs = zip(tokens, texts, strict=True)
            return Shown(
                "".join(_general(value) if token.lower() in ("general", "@") else text for token, text in pairs)
            )
        if "/" in tokens and "?" in tokens:
            # A fraction only comes near the value.
            return Shown(_general(value))
        exact = Decimal(f"{value:.15g}").scaleb(self._scale)
        if self._exponent:
            power = exact.adjusted() if exact else 0
            exact = exact.scaleb(-power)
            texts[tokens.index(self._exponent)] = f"E{power:+0{len(self._exponent) - 1}}"
        rounded = exact.quantize(Decimal(1).scaleb(-len(self._fraction)), context=_EXACT)
        whole, _, fraction = f"{rounded:f}".partition(".")
        self._write_whole(texts, whole.lstrip("0"))
        fraction = fraction.rstrip("0")
        for position, index in enumerate(self._fraction):
            texts[index] = fraction[position : position + 1] or ("0" if tokens[index] == "0" else "")
        if self._point < len(texts) and not any(texts[index] for index in self._fraction):
            texts[self._point] = ""
        if not self._whole:
            texts[self._point] = whole.lstrip("0") + texts[self._point]
        return Shown("".join(texts), rounded != exact)

    def _write_whole(self, texts: list[str], digits: str) -> None:
        """From the right, around any dashes or spaces between the places. The first place takes all that is left."""
        places = "".join([self.tokens[index] for index in self._whole])
        # A `0` is filled even with a `#` to its right: `0#` shows 1 as 01.
        digits = digits.zfill(len(places.lstrip("#?")) if digits else places.count("0"))
        for index in reversed(self._whole):
            if index == self._whole[0]:
                texts[index] = f"{int(digits):,}" if self._is_grouped and digits else digits
            elif self._is_grouped:
                texts[index] = ""
            else:
                digits, texts[index] = digits[:-1], digits[-1:]

    def show_time(self, value: float) -> str:
        days = value + _DAYS_FROM_1900_TO_1904 if self._from_1904 else value
        has_date = any(token[0] in "yYdD" for token in self.tokens)
        if abs(days) > _LAST_DAY or (has_date and days < 0):
            return _general(value)
        if not has_date and not any(token.lower().startswith("mmm") for token in self.tokens):
            days = abs(value)
        decimals = max(len(token.partition(".")[2]) for token in self.tokens if _TIME_PART.fullmatch(token))
        seconds = round(days * 86_400, min(decimals, 6))
        moment = datetime(1899, 12, 31 if days < _FALSE_LEAP_DAY else 30) + timedelta(seconds=seconds)
        parts = [token.lower() for token in self.tokens if _TIME_PART.fullmatch(token)]
        texts = iter([_time_part(parts, index, moment, seconds) for index in range(len(parts))])
        text = "".join(next(texts) if _TIME_PART.fullmatch(token) else _literal(token) for token in self.tokens)
        return f"-{text}" if value < 0 and not has_date else text


def _general(value: float) -> str:
    """To the 15 digits that Excel keeps."""
    text = f"{value:.15g}"
    if "e" in text and -10 < (exact := Decimal(text)).adjusted() < 21:
        return f"{exact:f}"
    return text


def _literal(token: str) -> str:
    match token[0]:
        case '"':
            return token[1:-1]
        case "\\":
            return token[1:]
        case "_" | "*":
            return ""
        case "[":
            # A currency with its locale, or else a colour or a condition.
            return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token


def _with_year_first(tokens: list[str]) -> list[str]:
    """01/02/03 is three different days."""
    positions = [index for index, token in enumerate(tokens) if _TIME_PART.fullmatch(token)][:3]
    parts = [tokens[index].lower() for index in positions]
    if sorted(part[0] for part in parts) != ["d", "m", "y"] or any(part[:3] in ("mmm", "ddd") for part in parts):
        return tokens
    if parts[0].startswith("yyy"):
        return tokens
    return [*tokens[: positions[0]], "yyyy", "-", "mm", "-", "dd", *tokens[positions[-1] + 1 :]]


def _time_part(parts: list[str], index: int, moment: datetime, seconds: float) -> str:
    part = parts[index]
    letters, _, decimals = part.partition(".")
    width = min(len(letters), 2)
    if part[0] == "[":
        return f"{int(seconds // _SECONDS_IN[part[1]]):0{len(part) - 2}}"
    match part[0]:
        case "a":
            return "AM" if moment.hour < 12 else "PM"
        case "y":
            return f"{moment.year % 100:02}" if len(part) <= 2 else str(moment.year)
        case "d" if len(part) > 2:
            return _DAYS[moment.weekday()][: 3 if len(part) == 3 else None]
        case "d":
            return f"{moment.day:0{width}}"
        case "h":
            on_twelve_hour_clock = "am/pm" in parts or "a/p" in parts
            return f"{(moment.hour % 12 or 12) if on_twelve_hour_clock else moment.hour:0{width}}"
        case "s":
            return f"{moment.second:0{width}}.{f'{moment.microsecond:06}'[: len(decimals)]}".removesuffix(".")
    if len(part) > 2:
        return _MONTHS[moment.month - 1][: None if len(part) == 4 else 3]
    follows_hours = index > 0 and "h" in parts[index - 1]
    leads_seconds = index + 1 < len(parts) and "s" in parts[index + 1]
    return f"{moment.minute if follows_hours or leads_seconds else moment.month:0{width}}"
