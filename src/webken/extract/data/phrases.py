"""Conditions that are put in words, as in "depth over 70", rewritten with signs.

A phrase is a condition only if the data has such a name with such values. Otherwise it stays words to look for.
"""

import re
from collections.abc import Callable
from decimal import Decimal

from webken.extract.data.comparing import ANY, MONTH, has_order, is_date, iso_date
from webken.extract.data.queries import LONGEST_QUERY, NAME, Word, bare_word, lead_in

_SIGNS = dict.fromkeys(("over", "above", "after", "more than", "greater than"), ">")
_SIGNS |= dict.fromkeys(("under", "below", "before", "less than", "fewer than"), "<")
_SIGNS |= {"at least": ">=", "since": ">=", "at most": "<=", "not": "!="}
_PATTERNS = {"contains": "*{}*", "containing": "*{}*", "starts with": "{}*", "ends with": "*{}"}
_ENDS = dict.fromkeys(("highest", "largest", "biggest", "max", "maximum", "latest", "newest"), ">")
_ENDS |= dict.fromkeys(("lowest", "smallest", "min", "minimum", "earliest", "oldest"), "<")
_OF_DATES = ("latest", "newest", "earliest", "oldest")
_OFTEN_IN_NAMES = ("max", "maximum", "min", "minimum")
_DAY = r"([0-9]{1,2})(?:st|nd|rd|th)?"
_VALUE = r'"[^"]+"|\S+'
_ANY_NAME = r'[^\s"<>=!,;]+'
_SUBJECT = rf'({_ANY_NAME}|"[^"]+") (?:is |of )?+'
_NAME_AHEAD = rf'("[^"]+"|{_ANY_NAME}(?: {_ANY_NAME}){{0,3}})(?![^\s,;!])'
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_AMOUNT = r"[$£€]?([0-9]{1,9}(?:\.[0-9]{1,9})?)"
_COMPARING = "|".join(word for word in (*_SIGNS, "between", "until") if word != "not")


def with_signs(query: str, is_met: Callable[[Word], bool]) -> str:
    """`is_met` says whether anything meets a condition, or holds a word."""
    query, phrases = query[:LONGEST_QUERY], _Phrases(is_met)
    for pattern, rewrite in (
        (rf"(?:(?:(?<=between )|(?<=from )){_AMOUNT} (and|to) )?{_AMOUNT} ({'|'.join(_SCALES)})\b", phrases.amount),
        (rf"(?:{_DAY} )?({MONTH}) (?:{_DAY},? )?([0-9]{{4}})\b", phrases.date),
        (rf"{_SUBJECT}(?:between|from) (\S+) (?:and|to) (\S+)", phrases.span),
        (rf"{_SUBJECT}(not )?in ?[(\[]([^()\[\]]+)[)\]]", phrases.choice),
        (rf"{_SUBJECT}(not )?(?:empty|null|missing|blank)\b", phrases.emptiness),
        (rf"{_SUBJECT}({'|'.join(_SIGNS)}) (\S+)", phrases.comparison),
        (rf"{_SUBJECT}({'|'.join(_PATTERNS)}) ({_VALUE})", phrases.part),
        (rf"(?:without|missing|(?:with|has|have) no) (?:an? )?{_NAME_AHEAD}", phrases.absence),
        (rf"(?:sort|order)(?:ed)? by {_NAME_AHEAD}", phrases.order),
        (rf"({'|'.join(_ENDS)}) {_NAME_AHEAD}", phrases.superlative),
        (rf"{_ANY_NAME}(?= *(?:[<>=]|!=))", phrases.name),
    ):
        query = _rewritten(query, pattern, rewrite)
    return query


def untested_phrase(signed: str) -> str:
    """A comparison that `with_signs` left in words, so that its number is only looked for."""
    found = re.search(rf"(?<!\S)(?:{_COMPARING}) [-$£€]?[0-9]\S*", re.sub(r'"[^"]*"', '""', signed), re.IGNORECASE)
    return bare_word(found[0]) if found else ""


def _rewritten(query: str, pattern: str, rewrite: Callable[[re.Match[str]], str | None]) -> str:
    def replacement(found: re.Match[str]) -> str:
        is_quoted = query.count('"', 0, found.start()) % 2
        return found[0] if is_quoted else rewrite(found) or found[0]

    return re.sub(rf"(?<![^\s<>=]){pattern}", replacement, query, flags=re.IGNORECASE | re.ASCII)


class _Phrases:
    """Each public method gives its phrase with signs, or None if it is no condition."""

    def __init__(self, is_met: Callable[[Word], bool]) -> None:
        self._is_met = is_met

    def amount(self, found: re.Match[str]) -> str | None:
        """Unless the data spells its amounts so too. In "from 1 to 2 million" both are millions."""
        if self._is_met(Word(f"{found[3]} {found[4]}", is_exact=True)):
            return None
        number, scale = Decimal(found[3]), _SCALES[found[4].lower()]
        high = f"{(number * scale).normalize():f}"
        if not found[1]:
            return high
        low = Decimal(found[1])
        return f"{(low * scale if low < number else low).normalize():f} {found[2]} {high}"

    def name(self, found: re.Match[str]) -> str | None:
        """One with marks in it, as `Name/Alias` or `Current?`, is put in quotes."""
        is_marked = not re.fullmatch(NAME, found[0])
        return f'"{found[0]}"' if is_marked and self._is_met(Word("", found[0], relation="!=")) else None

    def date(self, found: re.Match[str]) -> str | None:
        """Unless the data names its months too, or lacks that month. What is compared with is always a date."""
        is_compared = re.search(rf"(?:[<>]=?|\b(?:{_COMPARING})) *$", found.string[: found.start()], re.IGNORECASE)
        is_named = self._is_met(Word(found[2], is_exact=True))
        is_dated = not is_named and self._is_met(Word(iso_date(found[4], found[2], None)))
        return iso_date(found[4], found[2], found[1] or found[3]) if is_compared or is_dated else None

    def span(self, found: re.Match[str]) -> str | None:
        low, high = bare_word(found[2]), bare_word(found[3])
        return f"{found[1]}={low}..{high}" if has_order(high) and self._compares(found, low) else None

    def choice(self, found: re.Match[str]) -> str | None:
        if not self._holds(found, "!=", ""):
            return None
        values = [value.strip(" \"'") for value in re.findall(r""" *"[^"]+"| *'[^']+'|[^,]+""", found[3])]
        joint, sign = (" ", "!=") if found[2] else (" or ", "=")
        name = self._whole_name(found)
        return joint.join(f'"{name}"{sign}"{value}"' for value in values if value)

    def emptiness(self, found: re.Match[str]) -> str | None:
        """Unless that word is one of its values, as in "status missing"."""
        word = found[0].rpartition(" ")[2].lower()
        if not self._holds(found, "!=", "") or (word != "null" and self._holds(found, "=", word)):
            return None
        return f'{found[1]}!=""' if found[2] else f'{found[1]}=""'

    def comparison(self, found: re.Match[str]) -> str | None:
        sign, bound = _SIGNS[found[2].lower()], bare_word(found[3])
        is_condition = self._holds(found, "=", bound) if sign == "!=" else self._compares(found, bound)
        return f"{found[1]}{sign}{found[3]}" if is_condition else None

    def part(self, found: re.Match[str]) -> str | None:
        pattern = _PATTERNS[found[2].lower()].format(bare_word(found[3]))
        return f'{found[1]}="{pattern}"' if self._holds(found, "!=", "") else None

    def absence(self, found: re.Match[str]) -> str | None:
        if self._is_met(Word(" ".join(found[0].split()[:2]), is_exact=True)):
            return None
        name, rest = self._name_opening(found[1], "!=", "")
        return f'"{name}"="" {rest}' if name else None

    def order(self, found: re.Match[str]) -> str | None:
        name, rest = self._name_opening(found[1], ">", ANY)
        direction = re.match(r"(?:(desc(?:ending)?)|asc(?:ending)?)\b|", rest, re.IGNORECASE)
        if not (name and direction):
            return None
        return f'"{name}"{">" if direction[1] else "<"}{ANY} {rest[direction.end() :]}'

    def superlative(self, found: re.Match[str]) -> str | None:
        word = found[1].lower()
        if word in _OFTEN_IN_NAMES and self._is_met(Word(word, is_exact=True)):
            return None
        # The latest version is not the greatest decimal.
        name, rest = self._name_opening(found[2], ">", "0001-01" if word in _OF_DATES else ANY)
        return f'"{name}"{_ENDS[word]}{ANY} {rest}' if name else None

    def _holds(self, found: re.Match[str], relation: str, value: str) -> bool:
        """Of the name that the phrase opens with."""
        lead = lead_in(found.string[: found.start()])
        return self._is_met(Word(value, found[1].strip('"'), is_exact=True, relation=relation, lead=lead))

    def _compares(self, found: re.Match[str], bound: str) -> bool:
        if is_date(bound):
            # Dates in a form that cannot be read are then counted as not compared.
            return self._holds(found, "!=", "")
        return has_order(bound) and any(self._holds(found, relation, bound) for relation in (">", "<="))

    def _whole_name(self, found: re.Match[str]) -> str:
        names = Word("", found[1].strip('"'), lead=lead_in(found.string[: found.start()])).names
        return next((name for name in names if self._is_met(Word("", name, relation="!="))), names[-1])

    def _name_opening(self, text: str, relation: str, value: str) -> tuple[str, str]:
        """The longest name that the text begins with and that meets the condition, and the rest of the text."""
        words = [text.strip('"')] if text.startswith('"') else text.split()
        for length in range(len(words), 0, -1):
            name = " ".join(words[:length]).rstrip(".?")
            if name and self._is_met(Word(value, name, is_exact=True, relation=relation)):
                return name, " ".join(words[length:])
        return "", text
