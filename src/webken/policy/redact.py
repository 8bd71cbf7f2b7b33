"""Keeping secrets out of logs and messages: those in URLs, and the user's keys."""

import re
from collections.abc import Iterable

from webken.policy.spellings import any_spelling, may_hold

_MASK = "REDACTED"
_USERINFO = re.compile(r"(?<=://)[^/?#\s]*@")
_PARAMETER = re.compile(r"(?<=[?&#;])([^=&#?;\s]{1,64})=([^&#;\s]+)")
_SECRET_NAME = re.compile(
    r"(token|secret|passw(or)?d|passphrase|signature|credentials?|(api|access|secret|private)[-_]?key|sess(ion)?[-_]?id"
    r"|jwt|authorization|hmac|(^|[-_.])(pwd|pass|otp))$",
    re.IGNORECASE,
)
# `key=alpha`, `ticket=1234` and `state=open` are no secrets, so these names are judged by their values.
_DOUBTFUL_NAME = re.compile(
    r"token|secret|passw|session|(^|[-_.])(key|sig|auth|sid|ticket|policy|code|state|nonce)$", re.IGNORECASE
)
_WORD = r"(?:[A-Z]?[a-z]{1,19}(?:[A-Z][a-z]{2,19}){0,3}\d{0,2}|[A-Z]{1,12}\d{0,2}|\d{1,9})"
_ORDINARY_VALUE = re.compile(rf"{_WORD}(?:(?:[-_.,+/]|%20){_WORD}){{0,7}}")
_SECRET_VALUE = re.compile(r"eyJ[\w-]+\.[\w-]+\.[\w-]*|(?=[^\d]*\d)(?=[^A-Za-z]*[A-Za-z])[A-Za-z\d_]{32,}(%3D|=)*")


def _is_named_secret(name: str, value: str) -> bool:
    return bool(_SECRET_NAME.search(name) or (_DOUBTFUL_NAME.search(name) and not _ORDINARY_VALUE.fullmatch(value)))


def is_secret(name: str, value: str) -> bool:
    return _is_named_secret(name, value) or bool(_SECRET_VALUE.fullmatch(value))


def redact_url(text: str, *, by_name_only: bool = False) -> str:
    """The URL without its user name and password, and with the values of token-like parameters masked.

    For logs and messages only: what it returns may lead nowhere, and two addresses may come out the same.
    `by_name_only` spares a value that merely looks random, such as a commit's id.
    """
    hides = _is_named_secret if by_name_only else is_secret
    return _PARAMETER.sub(
        lambda match: f"{match[1]}={_MASK}" if hides(match[1], match[2]) else match[0], _USERINFO.sub("", text)
    )


def address_to_cite(asked: str, found: str) -> str:
    """Where a thing was found, unless a redirect added a token there. The address that was asked leads to it too."""
    secrets = (value for name, value in _PARAMETER.findall(found) if is_secret(name, value))
    return found if all(value in asked for value in secrets) else asked.strip().partition("#")[0]


def without_keys(text: str, keys: Iterable[str]) -> str:
    """The text keeps its length, so offsets into it hold. A short key is a placeholder, and would mask plain words."""
    for key in keys:
        if len(key) >= len(_MASK) and may_hold(text, key):
            text = re.sub(any_spelling(key), lambda found: _MASK.ljust(len(found[0]), "."), text)
    return text
