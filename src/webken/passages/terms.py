"""Text to the terms that ranking compares."""

import re

from webken.passages.inline import LINK_TARGET

_WORD = re.compile(r"[^\W_]+")


def terms(text: str) -> list[str]:
    return _WORD.findall(LINK_TARGET.sub(" ", text).lower())
