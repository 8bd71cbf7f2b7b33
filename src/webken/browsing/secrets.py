"""Keeping passwords and cookie values out of replies, wherever a page or a script repeats them."""

import html
import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

MASK = "[hidden]"
_MOST_KEPT = 2000
# Anything shorter turns up in ordinary words, so it is masked only where it stands alone.
_SHORTEST_ANYWHERE = 6
_PLAIN = re.compile("[A-Za-z0-9]+")
_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^\s/@]{12,}|[^\s/@]{24,}")


class Secrets:
    def __init__(self) -> None:
        self._passwords: dict[str, None] = {}
        self._cookies: dict[tuple[str, str], None] = {}

    def add_passwords(self, passwords: Iterable[str]) -> None:
        self._passwords = _newest(self._passwords | dict.fromkeys(filter(None, passwords)))

    def add_cookies(self, cookies: Iterable[tuple[str, str]]) -> None:
        self._cookies = _newest(self._cookies | {cookie: None for cookie in cookies if cookie[1]})

    def mask(self, text: str, *, is_page: bool = False) -> str:
        """A page's own words lose only the cookies that look like tokens: `theme=light` must not cost it "light"."""
        values = [*self._passwords]
        for name, value in self._cookies:
            if _TOKEN.fullmatch(value) or (not is_page and len(value) >= _SHORTEST_ANYWHERE):
                values += [value, unquote(value)]
            elif f"{name}={value}" in text:
                text = re.sub(rf"(?<![\w?&])({re.escape(name)}=){re.escape(value)}(?!\w)", rf"\g<1>{MASK}", text)
        for value in sorted(values, key=len, reverse=True):
            if len(value) >= _SHORTEST_ANYWHERE:
                # Looking for its plainest part first is far quicker.
                if max(_PLAIN.findall(value), key=len, default="") in text:
                    text = _in_any_spelling(value).sub(MASK, text)
            elif value in text and (len(value) >= 4 or not is_page):
                text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", MASK, text)
        return text

    def mask_data(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.mask(value)
        if isinstance(value, dict):
            return {self.mask(key): self.mask_data(each) for key, each in value.items()}
        return [self.mask_data(each) for each in value] if isinstance(value, list) else value


@lru_cache(maxsize=256)
def _in_any_spelling(value: str) -> re.Pattern[str]:
    """Forms, scripts and HTML each escape a different set of characters."""

    def spellings(character: str) -> str:
        if _PLAIN.fullmatch(character):
            return character
        encoded = "".join(f"%{byte:02x}" for byte in character.encode(errors="replace"))
        written = {character, html.escape(character), json.dumps(character)[1:-1], character.replace(" ", "+")}
        return f"(?:(?i:{encoded})|{'|'.join(map(re.escape, sorted(written, key=len, reverse=True)))})"

    return re.compile("".join(map(spellings, value)))


def _newest(kept: dict[Any, None]) -> dict[Any, None]:
    return kept if len(kept) <= _MOST_KEPT else dict.fromkeys(list(kept)[-_MOST_KEPT:])
