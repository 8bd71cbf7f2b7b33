"""Text to the terms that ranking compares.

A word becomes its stem. A symbol such as `os.EX_OK` or `--dry-run` becomes its words and also itself, with `_`
for its punctuation. Scripts that put no spaces between words become overlapping pairs of characters.
"""

import re
import threading
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer

from webken.passages.inline import LINK_TARGET

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_UNSPACED = f"{_HAN}\u3005\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f\uac00-\ud7af\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_HAN_CHARACTER = re.compile(f"[{_HAN}]")
# Python's \w leaves out the vowel signs of Indic scripts and combining accents.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]"
TOKEN = re.compile(rf"(?:(?<![\w.)\]`-])(?:--?|\.))?{_LETTER}++(?:(?:[.-]|::){_LETTER}++)*+|(?<=`)[^\w\s`]{{1,4}}(?=`)")
_SCOPE = re.compile(r"\.|::")
_WORD = re.compile(r"[^\s_.:-]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_TOKEN = 80
# A stemmer holds state, so threads take turns.
_STEMMER, _STEMMING = Stemmer("english", 0), threading.Lock()


def terms(text: str) -> str:
    """The terms of some Markdown, each with a space on both sides."""
    text = LINK_TARGET.sub(" ", text).replace("\\_", "_")
    if not text.isascii():
        text = _UNSPACED_RUN.sub(lambda run: f" {' '.join(_pairs(run[0]))} ", unicodedata.normalize("NFKC", text))
    return f" {' '.join(map(token_terms, TOKEN.findall(text)))} "


@lru_cache(maxsize=50_000)
def token_terms(token: str) -> str:
    token = token[:_LONGEST_TOKEN]
    # Most tokens are one plain word or number, which has no parts.
    if token.isascii() and token.isalnum() and token[1:] == token[1:].lower():
        with _STEMMING:
            return str(_STEMMER.stemWord(token.lower()))
    if not any(map(str.isalnum, token)):
        return "_" + token.encode().hex()
    words = _WORD.findall(token)
    humps = [part for word in words if len(parts := _HUMP.split(word)) > 1 for part in parts]
    with _STEMMING:
        stems = _STEMMER.stemWords([_fold(word) for word in words + humps])
    compounds = [*spellings(token), *(symbol_key(part) for part in _SCOPE.split(token))]
    return " ".join(dict.fromkeys(stems + [key for key in compounds if "_" in key]))


def symbol_key(symbol: str) -> str:
    """One term for a whole symbol or title."""
    return ("_" if symbol.startswith(("-", ".", "_")) else "") + "_".join(_WORD.findall(_fold(symbol)))


def spellings(symbol: str) -> list[str]:
    """The keys of a symbol with less and less of its scope: `pathlib.Path.glob`, `Path.glob`, `glob`."""
    starts = [0, *(scope.end() for scope in _SCOPE.finditer(symbol))]
    return [symbol_key(symbol[start:]) for start in starts]


def _fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word.casefold())))


def _pairs(run: str) -> list[str]:
    """One Han character is often a word, so those count alone as well."""
    return [run[index : index + 2] for index in range(len(run) - 1)] + _HAN_CHARACTER.findall(run) or [run]
