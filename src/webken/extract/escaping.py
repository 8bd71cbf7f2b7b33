"""Keeping a document's text from being taken for Markdown, with as few backslashes as will do."""

import re

_INLINE_MARKUP = re.compile(r"\\(?=[!-/:-@\[-`{-~])|`|<(?=[A-Za-z/!?])|&(?=#?\w+;)|\](?=\()|_(?<![^\W_]_)(?=\S)|~(?=~)")
_STAR = re.compile(r"\*(?! )|(?<! )\*")
_BLOCK_MARKUP = re.compile(r"#+( |$)|>|[-=_+*][-=_* ]*$|--- Page |[-:| ]+$|\[[^\]]*\]:")


def escape(text: str, *, every_star: bool = False) -> str:
    """So that what looks like inline markup stays text."""
    text = _INLINE_MARKUP.sub(r"\\\g<0>", text)
    if every_star:
        return text.replace("*", r"\*")
    return _STAR.sub(r"\\*", text) if text.count("*") > 1 else text


def escape_line(line: str) -> str:
    """So that it starts no heading, quotation, rule or page either."""
    return escape_start(escape(line))


def escape_start(line: str) -> str:
    """For a line that is Markdown already."""
    return f"\\{line}" if _BLOCK_MARKUP.match(line) else line
