"""A query over rows or records: its words as typed, and its `name=value` conditions."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from webken.extract.data.comparing import ANY, has_order, is_pattern, span_of
from webken.passages.queries import parse_query
from webken.passages.terms import token_terms

_QUOTED = r'"[^"]+"|“[^”]+”|`[^`]+`|\'[^\']+\'(?!\w)'
NAME = r"\([^()\s<>=]+\)|[\w.$@%#-]+"
_PART = re.compile(rf"(?:({_QUOTED}|{NAME})\s*([<>!=]?=|[<>])\s*|({_QUOTED}):\s*)?({_QUOTED}|\S+)")
_ABOUT_THE_SEARCH = re.compile(r"many|much|all|every|list|show|find|give|tell|rows?|records?|entry|entries", re.I)
LONGEST_QUERY = 1_000
_MOST_WORDS = 20
_LONGEST_LEAD = 5
_LONGEST_BARE_VALUE = 12
_SHORTEST_STEM = 4
_QUOTES = "\"'`“”"
_NOTHING = ('""', "''")

Part = tuple[str, str, str, str]
"""A name and its relation, or a quoted key, and then the text."""


class Word(NamedTuple):
    text: str
    name: str = ""
    """The column or key whose whole value it must be."""
    is_exact: bool = False
    after: str = ""
    """The word just before it in the query."""
    relation: str = "="
    others: tuple["Word", ...] = ()
    """Those that `or` joins to it."""
    lead: tuple[str, ...] = ()
    """What was typed before it, which may be its name or the start of that name."""

    def __str__(self) -> str:
        if self.is_order:
            return f"{self.name} ({'highest' if self.relation == '>' else 'lowest'} first)"
        text = f'"{self.text}"' if " " in self.text or not self.text else self.text
        return f"{self.name}{self.relation}{text}" if self.name else text

    @property
    def names(self) -> list[str]:
        """What its name may be, longest first: `Body Mass (g)`, `Mass (g)`, `(g)`."""
        return [" ".join([*self.lead[first:], self.name]) for first in range(len(self.lead) + 1)]

    @property
    def alternatives(self) -> list["Word"]:
        return [self._replace(others=()), *self.others]

    @property
    def is_order(self) -> bool:
        """`price>*` asks for all that have a price, the highest first."""
        return self.text == ANY and self.relation in ("<", ">")

    @property
    def is_written(self) -> bool:
        """What meets it has its text."""
        return self.relation == "=" and bool(self.text)

    @property
    def is_general(self) -> bool:
        """It may stand for many values: `auto*`, `1..5`."""
        return is_pattern(self.text) or bool(span_of(self.text))

    @property
    def is_plain(self) -> bool:
        """Neither a name nor a number."""
        return self.text.isalpha() and self.text.islower() and not self.is_exact

    @property
    def stem(self) -> str | None:
        """What its other forms begin with. A name has none: Niger is not Nigeria."""
        if not self.is_plain:
            return None
        stem = token_terms(self.text).partition(" ")[0].removesuffix("i")
        return stem if len(stem) >= _SHORTEST_STEM or self.text == f"{stem}s" else None


def words_of(query: str, file_name: str, is_met: Callable[[Word], bool]) -> list[Word]:
    """`is_met` says whether anything meets a condition.

    Every row of airports.csv is an airport, so the words of the file's name choose none.
    """
    meaningful = " ".join(parse_query(query).words).split()
    subject = token_terms(file_name.rpartition(".")[0] or "_").split()
    words: list[Word] = []
    fillers: list[Word] = []
    before = ""
    parts = _with_whole_values(_PART.findall(query[:LONGEST_QUERY])[: 2 * _MOST_WORDS], is_met)
    for place, (name, relation, key, text) in enumerate(parts):
        is_quoted = bool(re.fullmatch(_QUOTED, text))
        bare = text[1:-1] if is_quoted else bare_word(text)
        is_empty = bare.isalpha() and (bare not in meaningful or _ABOUT_THE_SEARCH.fullmatch(bare))
        is_subject = bare.isalpha() and bare.islower() and token_terms(bare) in subject
        count = len(words)
        lead = _lead(parts[:place])
        if name or key or is_quoted:
            value = "" if text.rstrip(",;") in _NOTHING else bare or text
            if name and text.startswith("*."):
                value = f"*{value}"
            condition = Word(value, (name or key).strip(_QUOTES), is_exact=True, after=before, lead=lead)
            words += _with_relation(condition, relation)
        elif bare == "OR" and words:
            bare = "or"
        # "May" and "Will" are names, unless they open the sentence.
        elif is_subject or (is_empty and (bare.islower() or bare == "I" or (not place and bare.istitle()))):
            fillers.append(Word(bare))
        elif any(map(str.isalnum, bare)):
            words.append(Word(bare, after=before, lead=lead))
        if before == "or" and count and len(words) == count + 1:
            last = words.pop()
            words[-1] = words[-1]._replace(others=(*words[-1].others, last))
        before = before if bare == "is" else bare
    return (words or fillers)[:_MOST_WORDS] or [Word(query.strip(), is_exact=True)]


def bare_word(text: str) -> str:
    """Without a sentence's punctuation, or the star of `*.py`."""
    return re.sub(r"['’]s$|^\*(?=\.\w)", "", text.lstrip("([{\"'").rstrip(".,;:?!)]}\"'"))


def lead_in(text: str) -> tuple[str, ...]:
    """The `lead` of a word that follows this text."""
    return _lead(_PART.findall(text))


def _lead(parts: list[Part]) -> tuple[str, ...]:
    return tuple(part[-1] for part in parts[-_LONGEST_LEAD:])


def _with_whole_values(parts: list[Part], is_met: Callable[[Word], bool]) -> list[Part]:
    """Nobody quotes `country=Korea, Rep.`, so a value runs on as far as one in the file does."""
    joined: list[Part] = []
    while parts:
        (name, relation, key, text), count = parts[0], 1
        if relation in ("=", "==", "!=") and not re.fullmatch(_QUOTED, text):
            plain = takewhile(lambda part: not any(part[:3]), parts[1:_LONGEST_BARE_VALUE])
            condition = Word("", name.strip(_QUOTES), is_exact=True, lead=_lead(joined))
            for value, length in _readings([text, *(part[-1] for part in plain)]):
                if is_met(condition._replace(text=value)):
                    text, count = f"“{value}”", length
                    break
        joined.append((name, relation, key, text))
        parts = parts[count:]
    return joined


def _readings(words: list[str]) -> Iterator[tuple[str, int]]:
    """The values that these words may begin with, longest first, each with its count of words."""
    for length in range(len(words), 0, -1):
        typed = " ".join(words[:length])
        for value in dict.fromkeys((typed, typed.rstrip(",;?"), typed.rstrip(".,;:?!"))):
            # In "year=2020." the point ends the sentence.
            if value and value != bare_word(words[0]) and not (value.endswith(".") and has_order(value)):
                yield value, length


def _with_relation(word: Word, relation: str) -> list[Word]:
    if relation in ("", "=", "=="):
        return [word]
    if relation == "!=" or word.text == ANY or has_order(word.text):
        return [word._replace(relation=relation)]
    # As in "server > port".
    return [Word(word.name, after=word.after), Word(word.text, after=word.name)]
