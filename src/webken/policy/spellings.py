"""Finding a secret in a text, however it is escaped there."""

import html
import json
import re
from functools import lru_cache

_PLAIN = re.compile("[A-Za-z0-9]+")
_WORDLIKE = re.compile(r"[A-Z]?[a-z]{1,13}|[A-Z]{1,13}|\d{1,8}|.{1,4}")


def is_wordlike(value: str) -> bool:
    return bool(_WORDLIKE.fullmatch(value))


def may_hold(text: str, value: str) -> bool:
    """Looking for its plainest part first is far quicker than for its spellings."""
    return max(_PLAIN.findall(value), key=len, default="") in text


def as_word(value: str) -> str:
    return rf"(?<!\w){any_spelling(value)}(?!\w)"


@lru_cache(maxsize=256)
def any_spelling(value: str) -> str:
    """A pattern. Forms, scripts, HTML and Markdown each escape a different set of characters."""

    def spellings(character: str) -> str:
        if _PLAIN.fullmatch(character):
            return character
        encoded = "".join(f"%{byte:02x}" for byte in character.encode(errors="replace"))
        written = {character, html.escape(character), json.dumps(character)[1:-1], f"\\{character}"}
        if character == " ":
            written.add("+")
        return f"(?>(?i:{encoded})|{'|'.join(map(re.escape, sorted(written, key=len, reverse=True)))})"

    # Atomic, since a page chooses its cookies and a run of backslashes could be read in very many ways.
    return f"(?:{''.join(map(spellings, value))}|{re.escape(value)})"
