"""Secrets in URLs: knowing them, and keeping them out of logs and messages."""

import re

_USERINFO = re.compile(r"(?<=://)[^/?#\s]*@")
_PARAMETER = re.compile(r"(?<=[?&#;])([^=&#?;\s]{1,64})=([^&#;\s]+)")
_SECRET_NAME = re.compile(
    r"token|secret|passw|signature|credential|api[-_]?key|access[-_]?key|session|jwt|authorization|hmac"
    r"|(^|[-_.])(key|sig|auth|pwd|pass|otp|sid|ticket|policy)$",
    re.IGNORECASE,
)
# `code=404` and `state=open` are no secrets, so any other name is judged by its value.
_SECRET_VALUE = re.compile(r"eyJ[\w-]+\.[\w-]+\.[\w-]*|(?=[^\d]*\d)(?=[^A-Za-z]*[A-Za-z])[A-Za-z\d_]{32,}(%3D|=)*")
_OAUTH_NAMES = ("code", "state", "nonce")


def _is_secret(name: str, value: str) -> bool:
    is_oauth = name.lower() in _OAUTH_NAMES and len(value) >= 12
    return is_oauth or bool(_SECRET_NAME.search(name) or _SECRET_VALUE.fullmatch(value))


def redact_url(text: str) -> str:
    """The URL without its user name and password, and with the values of token-like parameters masked."""
    return _PARAMETER.sub(
        lambda match: f"{match[1]}=REDACTED" if _is_secret(match[1], match[2]) else match[0], _USERINFO.sub("", text)
    )
