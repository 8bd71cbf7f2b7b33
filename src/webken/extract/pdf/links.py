"""Linked words as Markdown links."""

import re
from itertools import groupby
from operator import attrgetter
from urllib.parse import quote

from webken.extract.escaping import escape
from webken.extract.pdf.lines import Word

_BETWEEN_WORDS = r"-? ?\n?"
_LONGEST_LABEL = 60
"""In words."""


def with_links(text: str, words: list[Word]) -> str:
    """`text` is these words, already joined and escaped."""
    done = ""
    for target, group in groupby(words, attrgetter("link")):
        linked = list(group)
        if target and len(linked) <= _LONGEST_LABEL and (span := _find(linked, text)):
            start, end = span
            done, text = done + text[:start] + _link(text[start:end], target), text[end:]
    return done + text


def _find(words: list[Word], text: str) -> tuple[int, int] | None:
    pieces = [escape(word.text).removesuffix("-") for word in words]
    pattern = _BETWEEN_WORDS.join(map(re.escape, pieces))
    match = re.search(rf"(?<!\S){pattern}(?!\S)", text)
    return match.span() if match else None


def _link(text: str, target: str) -> str:
    before, label, after = _split_punctuation(text)
    address = escape(target)
    # Made for paper, a link is often followed by its address in brackets, which the Markdown link says too.
    name, _, bracketed = label.rpartition("(")
    if name.strip() and "".join(bracketed.split()).rstrip("/") == address.rstrip("/") and after.startswith(")"):
        label, after = name.rstrip(), after[1:]
    elif (squeezed := "".join(label.split())) in address and ("/" in label or "@" in label):
        return before + squeezed + after
    if not label or "://" in label:
        return text
    label = re.sub(r"[\[\]]", r"\\\g<0>", label.replace("\\]", "]").replace("\n", " "))
    return f"{before}[{label}]({quote(target, safe=':/?#@!$&*+,;=%~')}){after}"


def _split_punctuation(text: str) -> tuple[str, str, str]:
    inner = text.lstrip('([“‘"')
    label = inner.rstrip('.,;:)]”’"')
    return text[: len(text) - len(inner)], label, inner[len(label) :]
