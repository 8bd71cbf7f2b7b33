"""Markdown, which is returned as it is, and other text, which is fenced."""

import re

from webken.model.document import Document

_TITLE = re.compile(r"^(?:# +|title: *)(\S.*)", re.MULTILINE)
_NOT_FOUND = re.compile(r"(404\W*)?(page )?not found\W*|404", re.IGNORECASE)
# A carriage return is never shown, so alone it would run two lines together.
_OLD_LINE_END = re.compile(r"\r(?!\n)")
_LINK_LINE = re.compile(r"^.*\]\(.*$", re.MULTILINE)
# Code other than an address, a table, or the words of a reference.
_EXPLAINS = re.compile(r"```|^\||^ {4}\S|`[A-Za-z_][\w.()]*`|\b(?:rais|thrown|return|status|exception)", re.MULTILINE)
_LONGEST_APOLOGY = 600
_TITLE_WITHIN = 2_000
_LONGEST_NOTICE = 3_000


def convert_markdown(text: str, *, url: str | None = None) -> Document:
    text = _OLD_LINE_END.sub("\n", text)
    heading = _TITLE.search(text[:_TITLE_WITHIN].partition("```")[0])
    title = heading[1].strip().strip("\"'") if heading else None
    is_notice = title is not None and _NOT_FOUND.fullmatch(title) and _is_only_an_apology(text)
    return Document(markdown=text, kind="markdown", url=url, title=title, obstacle="not_found" if is_notice else None)


def _is_only_an_apology(text: str) -> bool:
    """As against a page of a manual that is about the error of that name."""
    if len(text) > _LONGEST_NOTICE:
        return False
    prose = _LINK_LINE.sub("", text)
    return len(prose) < _LONGEST_APOLOGY and not _EXPLAINS.search(prose)


def convert_text(text: str, language: str, *, url: str | None = None) -> Document:
    return Document(markdown=fence(_OLD_LINE_END.sub("\n", text), language), kind="text", url=url)


def inside_fence(markdown: str) -> tuple[int, str]:
    """Where the text that was given to `fence` starts, and that text."""
    start = markdown.index("\n") + 1
    return start, markdown[start : markdown.rindex("\n", 0, -1) + 1]


def fence(text: str, language: str = "") -> str:
    """In a fence that the text cannot close."""
    marks = "`" * max([3, *(len(run) + 1 for run in re.findall("```+", text))])
    ending = "" if text.endswith("\n") else "\n"
    return f"{marks}{language}\n{text}{ending}{marks}\n"
