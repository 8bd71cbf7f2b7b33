"""What a query asks for: weighted terms, pairs of neighbouring words, and the symbols that it names."""

import re
from itertools import pairwise
from typing import NamedTuple

from webken.passages.synonyms import synonyms_of
from webken.passages.terms import TOKEN, symbol_key, terms

# Manuals seldom say "how" or "my", so their rarity would pass for importance.
_FUNCTION_WORDS = frozenset(
    terms(
        """a about after also am an and any are as at be been being but by can could d did didn do does doesn doing
        don for from had has have how i if in into is isn it its just ll m me my of on or our really s should so some
        still t than that the their them then there these they this those to ve vs was we were what when where whether
        which while who why will with won would you your"""
    ).split()
)
_LOOKS_LIKE_CODE = re.compile(r"^[-.]|_|\w(?:\.|::)\w|[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_OPERATOR = re.compile(r"(?<!\S)[^\w\s`]{1,4}(?!\S)")
_MOST_WORDS = 40
_SYNONYM_WEIGHT = 0.5
_NAME_AMONG_WORDS = 0.25


class Query(NamedTuple):
    words: dict[str, list[str]]
    """Each word that carries meaning, as typed, with its terms."""
    weights: dict[str, float]
    pairs: list[tuple[str, str]]
    names: dict[str, float]
    """The keys under which a definition of what is asked for would be filed."""
    text: str = ""
    is_sentence: bool = False

    @property
    def plain_words(self) -> list[str]:
        """Those that are no symbols or numbers."""
        return [word for word in self.words if word.isalpha() and not looks_like_code(word)]

    @property
    def compounds(self) -> list[str]:
        """The symbols that are made of several words."""
        return [word for word in self.words if looks_like_code(word) and "_" in symbol_key(word).strip("_")]

    @property
    def symbols(self) -> dict[str, str]:
        """Each word that looks like code, with the term that stands for all of it."""
        wholes = {word: found[0] for word, found in self.words.items() if found and looks_like_code(word)}
        return wholes | {word: symbol_key(word.lstrip("-.")) for word in self.compounds}


def parse_query(text: str) -> Query:
    text = _OPERATOR.sub(lambda operator: f"`{operator[0]}`" if len(operator[0]) > 1 else operator[0], text[:1_000])
    tokens = TOKEN.findall(text)[:_MOST_WORDS] or [text.strip()[:4]]
    every = {token: terms(f"`{token}`").split() for token in tokens}
    words = {token: found for token, found in every.items() if not _is_function_word(token, found)} or every
    weights: dict[str, float] = {}
    for token, found in words.items():
        # A symbol's words share its weight; pairs of characters each stand for a word.
        share = max(len(found), 1) ** -0.5 if token.isascii() else 1.0
        for term in found:
            weights[term] = max(weights.get(term, 0), 1.0 if term == symbol_key(token) else share)
        if token.startswith(("-", ".")) and len(found) > 1:
            # Only a backtick before `--dry-run` takes its dashes off: in a command line it is filed with them.
            weights.setdefault(symbol_key(token), share)
    # A question is in the asker's words. Keywords and symbols are usually in the manual's own.
    is_sentence = len(words) < len(every)
    for term in list(weights) if is_sentence else ():
        weights = dict.fromkeys(synonyms_of(term), _SYNONYM_WEIGHT) | weights
    sequence = [term for found in words.values() for term in found if "_" not in term]
    names = {symbol_key(token): _NAME_AMONG_WORDS for token in tokens if looks_like_code(token)}
    if len(tokens) <= 4:
        names[symbol_key(" ".join(tokens))] = 1.0
    return Query(words, weights, list(pairwise(sequence)), names, text, is_sentence)


def looks_like_code(word: str) -> bool:
    return bool(_LOOKS_LIKE_CODE.search(word))


def _is_function_word(token: str, found: list[str]) -> bool:
    """`FROM` and `OR` in capitals are a language's keywords."""
    return _FUNCTION_WORDS.issuperset(found) and not (len(token) > 1 and token.isupper())
