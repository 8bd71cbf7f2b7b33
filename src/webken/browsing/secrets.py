"""Keeping passwords and cookie values out of replies, without rewriting a page's addresses or ordinary words.

A value that no ordinary text would hold is masked anywhere. One that could be a word, such as `admin`, is masked only
where it stands as a secret: after a label that says so, or in what a script or the console gives back.
"""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from webken.model.logins import Secret
from webken.policy.credentials import is_credential, is_token
from webken.policy.spellings import any_spelling, as_word, is_wordlike, may_hold

MASK = "[hidden]"
_MOST_KEPT = 2000
_SHORTEST_WHOLE_VALUE = 6
_LABEL = r"(?i:pass(?:word|wd|phrase|code)?|pwd?|secret|\bpin)(?i:[\w\]]{0,20}\\?[\"']?\s*[:=]| is| was)\s*\\?[\"'`]?"
_PATH = r"(?:https?://|(?<![\w<])/)[^\s\"'<>()?#]*"
_ADDRESS = r"(?:https?://|(?<![\w<])/)[^\s\"'<>()]*|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+"


class Secrets:
    def __init__(self) -> None:
        self._passwords: dict[str, None] = {}
        self._cookies: dict[tuple[str, str], None] = {}
        self.named: dict[str, Secret] = {}
        """The named secrets that were typed, by value."""
        self._may_echo: dict[str, set[str]] = {}
        """For each named secret that is an ordinary word, the pages on which that word is taken to be the secret."""
        self._unanswered: dict[str, str] = {}
        """Those whose page the browser has not left yet, with that page."""
        self._on_pages: set[str] = set()
        """The passwords that pages show as words of their own."""

    def add_passwords(self, passwords: Iterable[str]) -> None:
        self._passwords = _newest(self._passwords | dict.fromkeys(filter(None, passwords)))

    def add_cookies(self, cookies: Iterable[tuple[str, str]]) -> None:
        self._cookies = _newest(self._cookies | {cookie: None for cookie in cookies if cookie[1]})

    def add_named(self, secret: Secret, page: str) -> None:
        """The model has never seen this one, so it is masked in a page's words too."""
        self.named[secret.value] = secret
        if secret.value.isalpha():
            self._may_echo.setdefault(secret.value, set()).add(page)
            self._unanswered[secret.value] = page

    def arrive(self, page: str) -> None:
        """A step has ended on this page. The first one after a secret's own is taken to answer it."""
        for value in [value for value, typed_at in self._unanswered.items() if typed_at != page]:
            self._may_echo[value].add(page)
            del self._unanswered[value]

    def mask(self, text: str, *, is_page: bool = False, at: str | None = None) -> str:
        """`at` is the address of the page that the text came from."""
        for value in sorted({*self._passwords, *self.named}, key=len, reverse=True):
            if may_hold(text, value):
                text = self._without_password(text, value, is_page, at)
        for name, value in sorted(self._cookies, key=lambda cookie: len(cookie[1]), reverse=True):
            for spelling in dict.fromkeys((value, unquote(value))):
                if may_hold(text, spelling):
                    text = _without_cookie(text, name, spelling, is_page)
        return text

    def mask_data(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.mask(value)
        if isinstance(value, dict):
            return {self.mask(key, is_page=True): self.mask_data(each) for key, each in value.items()}
        return [self.mask_data(each) for each in value] if isinstance(value, list) else value

    def _without_password(self, text: str, value: str, is_page: bool, at: str | None) -> str:
        if not is_wordlike(value):
            return re.sub(any_spelling(value), MASK, text)
        word = as_word(value)
        if value in self.named:
            if is_page and at and value in self._may_echo and at not in self._may_echo[value]:
                # Masking a word in the page's own prose would spoil the prose, and give the word away.
                return re.sub(f'({_LABEL}|= "(?={word}")|value="(?={word}")){word}', rf"\g<1>{MASK}", text)
            return _masked(text, word, unless_in=_PATH)
        text = re.sub(f"({_LABEL}){word}", rf"\g<1>{MASK}", text)
        if is_page:
            if _masked(text, word, unless_in=_ADDRESS) != text:
                self._on_pages.add(value)
            return text
        if value in self._on_pages:
            return MASK if text == value else text
        return _masked(text, word, unless_in=_ADDRESS)


def _without_cookie(text: str, name: str, value: str, is_page: bool) -> str:
    """A cookie such as `theme=light` or `project=4f2a9c81d7e3` repeats what pages and addresses say anyway."""
    if is_credential(name, value):
        return re.sub(any_spelling(value), MASK, text)
    if is_token(value) and not is_page:
        return _masked(text, any_spelling(value), unless_in=_ADDRESS)
    if text == value and len(value) >= _SHORTEST_WHOLE_VALUE and not is_page:
        return MASK
    return re.sub(rf"(?<![\w?&/])({re.escape(name)}=){re.escape(value)}(?!\w)", rf"\g<1>{MASK}", text)


def _masked(text: str, pattern: str, *, unless_in: str) -> str:
    return re.sub(f"({unless_in})|{pattern}", lambda found: found[1] or MASK, text)


def _newest(kept: dict[Any, None]) -> dict[Any, None]:
    return kept if len(kept) <= _MOST_KEPT else dict.fromkeys(list(kept)[-_MOST_KEPT:])
