"""Markdown's inline markup, taken off."""

import re

LINK_TARGET = re.compile(r"\]\((?:[^()\n]|\([^()\n]*+\))*+\)")
LINK = re.compile(r"\[((?:[^\[\]\n\\]|\\.)*+)" + LINK_TARGET.pattern)
# A NUL stands where a link's target was. Other brackets are text, as in `sign(key[, options])`.
_UNBRACKETED = r"[^\[\]\0\\]|\\."
_BRACKETED = rf"\[(?:{_UNBRACKETED}|\[(?:{_UNBRACKETED})*+[\]\0])*+[\]\0]"
_LINK_OPENING = rf"!?\[(?=(?:{_UNBRACKETED}|{_BRACKETED})*+\0)"
_MARKUP = re.compile(
    rf"\\([!-/:-@\[-`{{-~])|(`++)([^`]++)\2|{_LINK_OPENING}|\*++|(?<!\w)_(?=[^\W_])|(?<=[^\W_])_(?!\w)|[¶\0]"
)
# A term often links to its own anchor.
_OPENING_SELF_LINK = re.compile(r"^(\*\*)?\[(`[^`]++`)(?=\]\(<?#)" + LINK_TARGET.pattern)
_LONGEST_TERM = 200
_MARKER = re.compile(r"(?:[\s>]|[-*+:] )*+")


def plain(line: str) -> str:
    """What a reader sees of one line."""
    marker = _MARKER.match(line)
    line = LINK_TARGET.sub("\0", line[marker.end() :] if marker else line)
    return " ".join(_MARKUP.sub(lambda match: match[1] or match[3] or "", line).split())


def linked_share(markdown: str) -> float:
    """How much of what a reader sees is the text of links."""
    linked = sum(map(len, LINK.findall(markdown)))
    return linked / (linked + len(LINK.sub("", markdown)) + 1)


def term_in(line: str) -> str:
    """The words of a short line in bold or code that stands where a heading would, or nothing."""
    if not line.startswith(("**", "`", "[")) or len(line) > 5 * _LONGEST_TERM:
        return ""
    line = _OPENING_SELF_LINK.sub(r"\1\2", line)
    if line.startswith(("```", "[")):
        return ""
    words = plain(line)
    is_sentence = words.endswith((".", ":")) and not words.endswith("...") and words.count(" ") > 3
    return "" if is_sentence or len(words) > _LONGEST_TERM or linked_share(line) > 0.5 else words
